from math import log2

import numpy as np
import pytest
from corpus_samples import build_text, conllu, triples
from scipy.stats import spearmanr

import lexspace
from lexspace import LexspaceError


def marked(line, spans):
    return [line["text"][start:stop] for start, stop in line[spans]]


def test_a_sketch_ranks_by_log_dice(themed_space):
    counts, result = triples(themed_space), lexspace.sketch(themed_space, "cat")
    table = result.collocates.filter(relation="object_of")
    row_total = sum(n for (word, context), n in counts.items() if word == "cat" and context.startswith("object_of:"))
    for row in table.iter_rows(named=True):
        context = f"object_of:{row['collocate']}"
        column_total = sum(n for (_, own), n in counts.items() if own == context)
        assert row["count"] == counts["cat", context]
        assert row["score"] == pytest.approx(14 + log2(2 * row["count"] / (row_total + column_total)))
        assert row["per_million"] == pytest.approx(1e6 * row["count"] / themed_space.info().tokens)
        assert marked(row["example"], "collocate_spans") == [row["collocate"]]
    assert table.height == 3 and table["score"].is_sorted(descending=True)
    assert table["heading"][0] == "verbs with X as object"


@pytest.mark.parametrize(("word", "contexts"), [("cat", None), ("peel", None), ("old", None), ("saw", "window")])
def test_every_count_has_as_many_lines(themed_space, word, contexts):
    table = lexspace.sketch(themed_space, word, contexts=contexts).collocates
    assert table.height > 3
    for relation, collocate, count in table.select("relation", "collocate", "count").iter_rows():
        found = lexspace.lines(themed_space, word, relation=relation, collocate=collocate)
        assert found.total == found.lines.height == count
        for line in found.lines.iter_rows(named=True):
            assert (marked(line, "word_spans"), marked(line, "collocate_spans")) == ([word], [collocate])


def test_a_collocate_in_two_parts_of_speech_is_one_row(tmp_path):
    space = build_text(
        tmp_path, conllu(*(f"work/{pos}/0/root in/ADP/3/case town/NOUN/1/obl" for pos in ("VERB", "NOUN", "VERB")))
    )
    assert lexspace.sketch(space, "town").collocates.select("relation", "collocate", "count").rows() == [
        ("in_X", "work", 3)
    ]
    assert lexspace.lines(space, "town", relation="in_X", collocate="work").total == 3
    assert lexspace.lines(space, "town", collocate="work/NOUN").lines.height == 1


def test_lines_of_a_word_come_in_pages(themed_space):
    whole = lexspace.lines(themed_space, "cat", limit=10_000)
    assert whole.total == whole.lines.height == lexspace.sketch(themed_space, "cat").frequency
    assert lexspace.lines(themed_space, "cat", limit=7, offset=30).lines.equals(whole.lines[30:37])
    assert lexspace.lines(themed_space, "the").total == 900
    assert lexspace.lines(themed_space, "cat", collocate="peel").total == 0


def test_the_example_is_the_readable_one(tmp_path):
    clean = "We/PRON/2/nsubj feed/VERB/0/root cats=cat/NOUN/2/obj " + "daily/ADV/2/dep " * 5 + "./PUNCT/2/punct"
    space = build_text(tmp_path, conllu(clean.replace("daily", "(1987)"), "feed/VERB/0/root cat/NOUN/1/obj", clean))
    assert lexspace.sketch(space, "cat").collocates["example"][0]["text"].startswith("We feed cats daily")


def test_a_contrast(themed_space):
    table = lexspace.sketch(themed_space, "cat", "pear").collocates.filter(relation="adjective")
    assert dict(table.select("collocate", "side").iter_rows()) == {
        "tame": "word", "hungry": "word", "old": "both", "ripe": "other", "sweet": "other"
    }  # fmt: skip
    with pytest.raises(LexspaceError, match="one part of speech"):
        lexspace.sketch(themed_space, "cat", "peel")


def test_a_contrast_shows_a_count_that_the_other_words_sketch_leaves_out(tmp_path):
    lists = [f"{first}/NOUN/0/root and/CCONJ/3/cc tea/NOUN/1/conj" for first in ["tea"] * 200 + ["coffee"] * 9]
    table = lexspace.sketch(build_text(tmp_path, conllu(*lists)), "tea", "coffee").collocates
    assert table.filter(collocate="tea").select("count", "other_count").row(0) == (400, 9)


def test_a_count_that_was_pruned_is_unknown_and_takes_no_side():
    table = lexspace.sketch("starter", "begin", "start").collocates
    unknown = table["count"].is_null() | table["other_count"].is_null()
    assert 20 < unknown.sum() < table.height
    assert table["side"].is_null().equals(unknown, check_names=False)
    zeros = table.filter(count=0)["relation"]
    assert set(zeros).isdisjoint(lexspace.sketch("starter", "begin").collocates["relation"])


def test_a_relation_wins_over_the_group_of_its_name(tmp_path):
    appositions = ["city/NOUN/0/root town/NOUN/1/appos"] * 2 + ["town/NOUN/0/root city/NOUN/1/appos"] * 5
    space = build_text(tmp_path, conllu(*appositions))
    assert lexspace.lines(space, "city", relation="apposition", collocate="town").total == 2
    assert lexspace.lines(space, "city", relation="Apposition_of").total == 5
    assert lexspace.sketch(space, "city", contexts="apposition").collocates["count"].to_list() == [2, 5]


def test_a_preposition_does_not_take_the_name_of_another_relation(tmp_path):
    (tmp_path / "own.paths").write_text("done_by: VERB >subj NOUN\ndone_{}: VERB >prep NOUN")
    sentence = "dog/NOUN/2/nsubj sit/VERB/0/root by/ADP/4/case dog/NOUN/2/obl"
    space = build_text(tmp_path, conllu(sentence), contexts=tmp_path / "own.paths")
    for relation in ("done_by", "done_by_2"):
        assert lexspace.lines(space, "sit", relation=relation, collocate="dog").total == 1


def test_dense_vectors_have_no_sketch():
    with pytest.raises(LexspaceError, match="needs named contexts"):
        lexspace.sketch(lexspace.Space.from_arrays(["cat"], np.ones((1, 2))), "cat")


def test_evaluate_gives_spearmans_correlation_and_the_coverage(themed_space):
    matrix, ratings = np.random.default_rng(0).normal(size=(6, 3)), [3, 1, 4, 1, 5]
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
    pairs = [("a", other, rating) for other, rating in zip("bcdef", ratings, strict=True)] + [("a", "quokka", 2)]
    result = lexspace.evaluate(lexspace.Space.from_arrays(list("abcdef"), matrix), pairs)
    assert result.spearman == pytest.approx(spearmanr(ratings, matrix[1:] @ matrix[0]).statistic)
    assert (result.coverage, result.missing) == (5 / 6, ["quokka"])
    rated = [("cat-n", "dog-n", 9), ("peel", "eat", 9), ("cat", "saw", 1), ("peel", "oil", 1)]
    assert lexspace.evaluate(themed_space, rated).spearman > 0.85
