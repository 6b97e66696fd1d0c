"""What a typed word or phrase means, wherever it is typed."""

import numpy as np
import pytest
from corpus_samples import build_text, conllu, themed

import lexspace
from lexspace import UnknownWordError


def noun(word, times):
    return [f"feed/VERB/0/root the/DET/3/det {word}/1/obj"] * times


def verb(word, times):
    return [f"{word}/VERB/0/root the/DET/3/det cat/NOUN/1/obj"] * times


SENTENCES = [
    *themed(300),
    *noun("children=child/NOUN", 600),
    *noun("children/NOUN", 1),
    *noun("the/NOUN", 1),
    *noun("building/NOUN", 10),
    *noun("école/NOUN", 9),
    *noun("physics/NOUN", 9),
    *noun("Wells/PROPN", 1),
    *noun("wells=well/NOUN", 40),
    *noun("Leeds/PROPN", 9),
    *noun("York/PROPN", 9),
    *noun("IT/PROPN", 1),
    *noun("it/PRON", 900),
    *noun("US/PROPN", 30),
    *noun("us=we/PRON", 10),
    *["feed/VERB/0/root Guinea/PROPN/3/compound Fowl/PROPN/1/obj"] * 6,
    *["feed/VERB/0/root guinea/NOUN/3/compound fowl/NOUN/1/obj"] * 2,
    *verb("building=build", 90),
    *verb("went=go", 20),
    *verb("saw=see", 3000),
    *verb("receive", 80),
    *verb("recieve", 2),
    *["gave=give/VERB/0/root up/ADP/1/compound:prt pears=pear/NOUN/1/obj"] * 5,
    *["gave=give/VERB/0/root pears=pear/NOUN/1/obj up/ADP/1/compound:prt"] * 2,
    *["feed/VERB/0/root tame/ADJ/4/amod guinea/NOUN/4/compound pigs=pig/NOUN/1/obj and/CCONJ/6/cc cat/NOUN/4/conj"] * 6,
    *["peel/VERB/0/root guinea/NOUN/1/obj", "oil/VERB/0/root pig/NOUN/1/obj"],
    *["visit/VERB/0/root Bosnia/PROPN/1/obj and/CCONJ/4/cc Herzegovina/PROPN/2/conj"] * 3,
    *["take/VERB/0/root X/NOUN/4/compound -/PUNCT/4/punct rays=ray/NOUN/1/obj"] * 4,
]


@pytest.fixture(scope="module")
def space(tmp_path_factory):
    return build_text(tmp_path_factory.mktemp("typed"), conllu(*SENTENCES))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("went", "go/VERB"),
        ("WENT", "go/VERB"),
        ("children", "child/NOUN"),
        ("children/NOUN", "child/NOUN"),
        ("the", "the/DET"),
        ("the/NOUN", "the/NOUN"),
        ("building", "building/NOUN"),
        ("building/VERB", "build/VERB"),
        ("saw", "see/VERB"),
        ("saw/NOUN", "saw/NOUN"),
        ("IT", "IT/PROPN"),
        ("it", "it/PRON"),
        ("us", "we/PRON"),
        ("Guinea Fowl", "Guinea Fowl/PROPN"),
        ("gave up", "give up/VERB"),
    ],
)
def test_a_word_is_what_its_tokens_mostly_belong_to(space, typed, meant):
    chosen = lexspace.sketch(space, typed).readings.filter("chosen").row(0, named=True)
    assert f"{chosen['word']}/{chosen['pos']}" == meant


def test_the_result_names_the_reading_and_the_others(space):
    found = lexspace.sketch(space, "building")
    assert found.readings.select("word", "count").rows() == [("build", 90), ("building", 10)]
    assert "build/VERB" in found._repr_html_()
    assert lexspace.sketch(space, "children").collocates.equals(lexspace.sketch(space, "child").collocates)
    assert space.most_similar("children").approximate == {"children": "child"}
    assert lexspace.sketch(space, "the").collocates.is_empty() and "the" not in space


def test_a_list_is_read_as_a_whole(space):
    assert [match.key for match in space.lookup(["saw", "children", "drill"])] == ["saw", "child", "drill"]
    assert [match.key for match in space.lookup(["Wells", "Leeds", "York"])] == ["Wells", "Leeds", "York"]
    assert [match.key for match in space.lookup(["Wells", "Children", "Cat"])] == ["well", "child", "cat"]


def test_forms_are_kept_without_sentences_and_with_targets(tmp_path):
    small = build_text(tmp_path, conllu(*SENTENCES), sentences=False, targets=["children", "went"])
    assert [match.key for match in small.lookup(["children", "went"])] == ["child", "go"]
    assert lexspace.load("starter").most_similar("mice").approximate == {"mice": "mouse"}


@pytest.mark.parametrize(("typed", "meant"), [("fysics", "physics"), ("ecole", "école"), ("hcildren", "children")])
def test_a_miss_suggests_words_whatever_letter_differs(space, typed, meant):
    imported = lexspace.Space.from_arrays(["cat", "physics", "école", "children"], np.eye(4))
    for ask in (space.most_similar, imported.most_similar, lambda word: lexspace.lines(space, word)):
        with pytest.raises(UnknownWordError, match=f"Did you mean: {meant}"):
            ask(typed)


def test_a_rare_spelling_beside_a_common_one_is_doubted(space):
    answers = (
        lexspace.sketch(space, "recieve"),
        lexspace.lines(space, "recieve"),
        lexspace.cluster(space, ["recieve", "go", "see"], 2),
    )
    assert all("'recieve' (2) beside 'receive' (80)" in answer.notes[0] for answer in answers)
    assert not lexspace.sketch(space, "receive").notes


def test_a_phrase_has_the_collocates_of_its_head_outside_itself(space):
    for query in ("guinea pig", "Guinea_Pigs", "guinea p*", '"guinea" [lemma="p.*"]'):
        found = lexspace.sketch(space, query)
        counts = found.collocates.select("relation", "collocate", "count").rows()
        assert (
            counts == [("object_of", "feed", 6), ("adjective", "tame", 6), ("and_or", "cat", 6)]
            and found.frequency == 6
        )
    lines = lexspace.lines(space, "guinea pig", collocate="feed").lines
    assert lines["node"].to_list() == ["guinea pigs"] * 6
    assert lexspace.compare(space, space, "guinea pig").tested == 3
    assert lexspace.sketch(space, "guinea pig", "pear").frequency == 6


def test_any_phrase_that_occurs_has_a_vector(space, tmp_path):
    found = space.vectors(["Bosnia and Herzegovina", "cat", "X-ray", "Bosnia and York"], "paper")
    assert found.missing == ["Bosnia and York"]
    assert [found.contexts(row.indices) for row in found.named[[0, 2]]] == [["object_of:visit"], ["object_of:take"]]
    classes = lexspace.cluster(space, ["guinea pig", "dog", "goat", "pear", "plum"], k=2).clusters["words"]
    assert {"guinea pig", "dog", "goat"} in list(map(set, classes))
    assert {"dog", "goat", "horse", "sheep"} <= set(dict(iter(space.most_similar("guinea pig"))))
    lexspace.export(space, tmp_path / "own.tsv", words=["X-ray"])
    assert (tmp_path / "own.tsv").read_text().splitlines()[1:] == ["X-ray/NOUN\tobject_of:take/VERB\t4"]


def test_a_suffix_narrows_lines_to_one_word(space):
    totals = [lexspace.lines(space, query).total for query in ("building", "building/NOUN", "give up", "give up/VERB")]
    assert totals == [100, 10, 5, 7]
    assert [lexspace.sketch(space, f"guinea fowl{tag}").frequency for tag in ("", "/NOUN", "/PROPN")] == [8, 2, 6]
    assert lexspace.frequency(space, "give up/VERB").rows.select("value", "count").rows() == [("gave up", 7)]
    assert lexspace.lines(space, "feed", collocate="wells").total == 40
