"""What all results and spaces offer in Python."""

import json

import numpy as np
import polars as pl
import pytest
from corpus_samples import CLASSES, build_text, conllu

import lexspace
from lexspace.cli import main

CALLS = {
    "sketch": lambda space: lexspace.sketch(space, "cat"),
    "contrast": lambda space: lexspace.sketch(space, "cat", "dog"),
    "lines": lambda space: lexspace.lines(space, "cat"),
    "similar": lambda space: space.most_similar("cat"),
    "class": lambda space: space.most_similar(["cat", "dog"]),
    "senses": lambda space: lexspace.senses(space, "cat", 2),
    "own senses": lambda space: lexspace.senses(space, "cat", sentences=["Feed the cat.", "No."]),
    "cluster": lambda space: lexspace.cluster(space, CLASSES),
    "compare": lambda space: lexspace.compare(space, space, "cat"),
    "changes": lambda space: lexspace.compare(space, space),
    "info": lambda space: space.info(),
}


@pytest.mark.parametrize("call", CALLS)
def test_a_result_saves_itself_by_extension(themed_space, tmp_path, call):
    result = CALLS[call](themed_space)
    assert type(result) is getattr(lexspace, type(result).__name__)
    for extension in ("json", "html", "csv", "parquet"):
        result.save(tmp_path / f"result.{extension}")
    assert json.loads((tmp_path / "result.json").read_text("utf-8")) == json.loads(result.to_json())
    assert "<h1" in (tmp_path / "result.html").read_text("utf-8")
    height = getattr(result, result.main_table).height
    assert pl.read_csv(tmp_path / "result.csv").height == pl.read_parquet(tmp_path / "result.parquet").height == height
    with pytest.raises(lexspace.LexspaceError, match=r"\.html, \.json"):
        result.save(tmp_path / "result.doc")


def test_to_json_is_what_the_command_prints(capsys):
    assert main(["sketch", "starter", "tea", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == json.loads(lexspace.sketch("starter", "tea").to_json())


def test_every_view_shows_the_notes(tmp_path, capsys):
    (tmp_path / "list.txt").write_text("cat\ndog\ncat\nviolin\n#cello\n")
    notes = lexspace.cluster("starter", tmp_path / "list.txt", 2).notes
    assert len(notes) == 2
    command = ["cluster", "starter", str(tmp_path / "list.txt"), "-k", "2"]
    assert main([*command, "--json", "--report", str(tmp_path / "report.html")]) == 0
    assert json.loads(capsys.readouterr().out)["notes"] == notes
    assert main(command) == 0
    assert "#cello" in capsys.readouterr().out
    assert "#cello" in (tmp_path / "report.html").read_text("utf-8")


def test_how_a_file_of_vectors_was_read_is_noted_in_every_answer(tmp_path):
    (tmp_path / "v.txt").write_text("a 1 0.5\nb 0.5 1\na 2 2\nc 1 1.5\n")
    space = lexspace.load(tmp_path / "v.txt")
    answers = space.info(), space.most_similar("a"), lexspace.cluster(space, k=2)
    for answer in (*answers, lexspace.export(space, tmp_path / "v.npz")):
        assert ["come again" in note for note in answer.notes] == [True]


def test_a_method_that_changes_with_size_is_noted():
    vectors = np.random.default_rng(0).normal(size=(2001, 4))
    space = lexspace.Space.from_arrays([f"w{row}" for row in range(2001)], vectors)
    assert "without centring or voting" in lexspace.cluster(space, k=3).notes[0]
    assert lexspace.cluster(space, list(space)[:50], k=3).notes == []


@pytest.mark.parametrize("recipe", ["default", "paper"])
def test_a_column_means_the_same_in_every_call(themed_space, recipe):
    alone = themed_space.vectors("cat", recipe)
    together = themed_space.vectors(["plum", "cat", "dog"], recipe)
    assert alone.names == ["cat"]
    assert alone.matrix.toarray()[0] == pytest.approx(together.matrix.toarray()[1], abs=1e-6)

    compact = together.compact()
    assert compact.named.shape[1] < together.named.shape[1]
    assert compact.contexts(compact.named[[1]].indices) == alone.contexts(alone.named.indices)


def test_a_space_reads_like_a_mapping(themed_space):
    words = list(themed_space)
    assert len(set(words)) == len(themed_space) and all(word in themed_space for word in words)
    assert themed_space[["cat", "dog"]] == pytest.approx(np.array([themed_space["cat"], themed_space["dog"]]), abs=1e-6)
    with pytest.raises(lexspace.UnknownWordError, match="qwerty"):
        themed_space[["cat", "qwerty"]]


def test_triples_do_not_make_up_frequencies(themed_space, tmp_path, capsys):
    lexspace.export(themed_space, tmp_path / "counts.tsv")
    found = lexspace.sketch(tmp_path / "counts.tsv", "cat")
    assert (found.frequency, found.per_million) == (None, None) and found.collocates.height
    assert lexspace.compare(tmp_path / "counts.tsv", themed_space, "cat").frequency_a is None
    for words in (["cat"], ["cat", "dog"]):
        assert main(["sketch", str(tmp_path / "counts.tsv"), *words]) == 0
        assert "occurrence" not in capsys.readouterr().out


def test_no_lines_for_one_reading_names_the_other(tmp_path):
    sentences = ["men/NOUN/2/nsubj work/VERB/0/root"] * 5 + ["hard/ADJ/2/amod work/NOUN/0/root"] * 2
    found = lexspace.lines(build_text(tmp_path, conllu(*sentences)), "work", collocate="hard")
    assert (found.total, found.pos, found.notes) == (0, "VERB", ["There are none as work/VERB, but 2 as work/NOUN."])


def test_a_result_is_never_saved_over_its_input(tmp_path):
    (tmp_path / "list.csv").write_text("cat\ndog\nviolin\n")
    (tmp_path / "vectors.csv").write_text("cat,1,0.5\ndog,0.5,1\nviolin,1,1.5\n")
    classes = lexspace.cluster(lexspace.load(tmp_path / "vectors.csv"), tmp_path / "list.csv", 2)
    for name in ("list.csv", "vectors.csv"):
        with pytest.raises(lexspace.LexspaceError, match="overwrite"):
            classes.save(tmp_path / name)
        assert (tmp_path / name).read_text().startswith("cat")


def test_a_spaces_own_words_mean_the_same_in_any_list():
    starter = lexspace.load("starter")
    words = list(starter)
    assert {"use/NOUN", "use/VERB"} <= set(words)
    assert len({match.entries[0].row for match in starter.lookup(words)}) == len(words) == len(starter)


def test_what_was_matched_approximately_or_not_at_all_is_named(themed_space, tmp_path):
    classes = {word.upper() if word == "cat" else word: name for word, name in CLASSES.items()}
    assert lexspace.ablate(themed_space, classes, seeds=1).approximate == {"CAT": "cat"}
    space = build_text(
        tmp_path, conllu("New/PROPN/2/compound York/PROPN/3/nsubj grows/VERB/0/root"), names=["New York", "Qwzx Foo"]
    )
    assert space.info().notes == [
        "Read 1 CoNLL file. The metadata at their start: 'file'.",
        "1 of the names do not occur in this corpus: 'Qwzx Foo'.",
    ]


def test_help_names_the_columns_of_a_result():
    assert "heading" in lexspace.Sketch.__doc__ and "runner_up" in lexspace.Classes.__doc__
