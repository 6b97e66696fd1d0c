"""Each command gives what its Python call gives, under the keys that scripts depend on."""

import csv
from pathlib import Path

import pytest
from text_samples import ENGLISH, needs
from view_samples import CLASSES, FORMULA, corpus

import lexspace


def test_build_prints_what_info_prints(ask, samples):
    built = ask("build", samples.corpus, "-o", "new.space", "--workers", 1)
    assert built["notes"] == ["Read 1 CoNLL file. The metadata at their start: 'file', 'id', 'half'."]
    assert built | {"notes": []} == ask("info", "new.space")
    assert built["tokens"] == sum(line[:1].isdigit() for line in corpus(0).splitlines())
    assert built["sentences"] == 1500
    assert type(built["words"]) is type(built["contexts"]) is int


def test_build_takes_repeated_contexts_and_conditions(ask, samples):
    contexts = "--contexts", "paper,patterns", "--contexts", "window"
    where = "--where", "half=0", "--where", "id=story-3"
    built = ask("build", samples.corpus, "-o", "new.space", *contexts, *where, "--no-sentences", "--workers", 1)
    assert built["sentences"] == 10
    assert built["details"]["contexts"] == ["paper", "patterns", "window"]
    assert not built["details"]["keeps_sentences"]


def test_skip_bad_drops_the_sentence_that_stopped_a_build(run, ask):
    Path("bad.conllu").write_text(corpus(0) + "1\tcat\tcat\tNOUN\t_\t_\t7\tnsubj\t_\t_\n", "utf-8")
    assert "bad.conllu, line" in run("build", "bad.conllu", "-o", "new.space", "--workers", 1, status=2).err
    assert ask("build", "bad.conllu", "-o", "new.space", "--skip-bad", "--workers", 1)["sentences"] == 1500


@needs("en_core_web_sm")
def test_parse_counts_tokens_and_sentences(run, ask):
    Path("story.txt").write_text(ENGLISH[7])
    parsed = ask("parse", "story.txt", "-o", "parsed")
    assert (parsed["tokens"], parsed["sentences"]) == (11, 1)
    assert "1 kept from an earlier run" in run("parse", "story.txt", "-o", "parsed").out


def test_similar_lists_the_neighbours_of_the_python_call(ask, samples):
    found = ask("similar", samples.space, "violin", "-n", 3)["neighbours"]
    expected = lexspace.load(samples.space).most_similar("violin", 3)
    assert [(row["word"], row["similarity"]) for row in found] == list(expected)
    assert {row["word"] for row in found} < set(CLASSES["instrument"][0])


def test_each_count_of_a_sketch_is_a_number_of_lines(ask, samples):
    relations = ask("sketch", samples.space, "violin")["relations"]
    assert {row["collocate"] for row in relations["object_of"]} == {"tune", "play", "hear"}
    for relation, rows in relations.items():
        for row in rows:
            lines = ask("lines", samples.space, "violin", "--relation", relation, "--collocate", row["collocate"])
            assert len(lines["lines"]) == row["count"]
            assert all(row["collocate"] in line["text"] for line in lines["lines"])


@pytest.mark.parametrize("command", ["sketch", "compare"])
def test_two_sided_answers_have_relations_with_counts_and_scores(ask, samples, command):
    arguments = ("violin", "cat") if command == "sketch" else (samples.other, "violin")
    rows = ask(command, samples.space, *arguments)["relations"]["object_of"]
    assert {"tune", "feed"} <= {row["collocate"] for row in rows}
    assert all({"count", "score"} <= set(row) for row in rows)


def test_compare_ranks_swapped_words_first(ask, samples):
    words = ask("compare", samples.space, samples.other, "-n", 2)["words"]
    assert {row["word"] for row in words} == {"cat", "violin"}
    assert words[0]["change"] >= words[1]["change"] > 0


def test_lines_page_through_all(ask, samples):
    everything = ask("lines", samples.space, "cat", "--all")["lines"]
    assert len(everything) == corpus(0).count("\tcat\tcat\t")
    assert ask("lines", samples.space, "cat")["lines"] == everything[:20]
    assert ask("lines", samples.space, "cat", "--offset", 30, "--limit", 5)["lines"] == everything[30:35]


def test_cluster_scores_and_explains(ask, samples):
    found = ask("cluster", samples.space, samples.words, "--recipe", "paper", "--features", 2)
    assert sorted(sorted(row["words"]) for row in found["clusters"]) == sorted(sorted(c[0]) for c in CLASSES.values())
    assert (found["missing"], found["purity"], found["entropy"]) == (["unicorn"], pytest.approx(18 / 19), 0)
    assert found["i2"] > 0
    assert all(len(row["descriptive"]) == len(row["discriminating"]) == 2 for row in found["clusters"])


def test_ablate_and_evaluate(ask, samples):
    rows = ask("ablate", samples.space, samples.words, "--seeds", 1)["rows"]
    alone = {row["contexts"]: row["purity"] for row in rows if row["study"] == "alone" and row["weight"] == "t+"}
    assert alone["II"] == pytest.approx(18 / 19)
    evaluation = ask("evaluate", samples.space, samples.pairs, "--recipe", "paper")
    assert evaluation["spearman"] > 0.7
    assert evaluation["missing"] == ["unicorn"]


def test_probe_takes_its_table_options(ask, samples):
    found = ask("probe", samples.vectors, samples.table, "--exclude", "noise", "--kind", "side=category")
    assert list(found["models"]) == ["baseline", "dist2ref", "ref2ref", "ridge", "default"]
    assert all({"nrs", "r2", "accuracy", "f1", "distance_r"} <= set(scores) for scores in found["models"].values())
    attributes = {row["name"]: (row["kind"], row["supported"]) for row in found["attributes"]}
    assert attributes["size"] == ("numeric", True)
    assert "noise" not in attributes
    assert found["missing"] == ["Atlantis"]


def test_fill_gives_plain_values_with_their_uncertainty(ask, samples):
    cells = ask("fill", samples.vectors, samples.table, "-o", "filled.csv", "--csv", "cells.csv")["cells"]
    assert {cell["attribute"] for cell in cells} == {"size", "side"}
    for cell in cells:
        if cell["attribute"] == "size":
            assert cell["low"] <= cell["value"] <= cell["high"]
        else:
            assert cell["value"] in ("east", "west")
            assert 0.5 <= cell["probability"] <= 1
    saved = csv.DictReader(Path("cells.csv").read_text().splitlines())
    assert [row["value"] for row in saved] == [str(cell["value"]).removesuffix(".0") for cell in cells]
    assert Path("filled.csv").read_text().count("\n") == 122


def test_fill_needs_no_space(run, samples):
    assert "side" in run("fill", samples.table, "-o", "filled.csv").out


def test_an_export_opens_as_a_space(run, ask, samples):
    assert "unicorn" in run("export", samples.space, "out", "--format", "triples", "--words", samples.words).out
    assert ask("info", "out")["words"] == 18


def test_a_saved_table_holds_sentences_and_no_formula(run, samples):
    assert "Wrote sketch.csv" in run("sketch", samples.space, "peel", "--csv", "sketch.csv").err
    rows = {row["collocate"]: row for row in csv.DictReader(Path("sketch.csv").read_text("utf-8").splitlines())}
    assert f"'{FORMULA}" in rows
    assert " peel the " in rows["pear"]["example"]
    run("lines", samples.space, "peel", "--csv", "lines.tsv")
    line = next(csv.DictReader(Path("lines.tsv").read_text("utf-8").splitlines(), delimiter="\t"))
    assert line["text"][slice(*map(int, line["word_spans"].split(":")))] == "peel"
