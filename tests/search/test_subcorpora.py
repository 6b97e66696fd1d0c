"""A question under `--where` is answered as by a space that was built with it."""

import datetime

import pytest
from corpus_samples import build_text, conllu, zipfian

import lexspace
from lexspace import LexspaceError


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    documents = zipfian(3000, capitals=0.45).split("# newdoc\n")[1:]
    path = tmp_path_factory.mktemp("subcorpora") / "corpus.conllu"
    path.write_text(
        "".join(f"# newdoc\n# genre = g{at % 3}\n# year = {1900 + at}\n{own}" for at, own in enumerate(documents))
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("lexspace.building.settings.LARGEST_PART", 100_000)
        return path, lexspace.build(path, path.with_name("whole.space"))


@pytest.mark.parametrize(
    "where", ["genre=g1", "genre!=g1", ["year>=1930", "year<1960", "genre=g0", "genre=g2"]], ids=str
)
def test_sketches_and_lists_equal_those_of_a_space_built_so(tmp_path, corpus, where):
    path, whole = corpus
    built = lexspace.build(path, tmp_path / "part.space", where=where)
    listed = lexspace.words(built, top=10**6).words
    assert lexspace.words(whole, where=where, top=10**6).words.equals(listed)
    assert lexspace.words(whole, where=where, phrases=True).words.equals(lexspace.words(built, phrases=True).words)
    words = [word for word in listed["word"].gather([*range(12), *range(12, listed.height, 19)]) if word in built]
    for at, word in enumerate([*words, '[pos="ADJ"] [pos="NOUN"]']):
        weight = ["logdice", "t", "ppmi"][at % 3]
        found, expected = (
            lexspace.sketch(whole, word, where=where, weight=weight),
            lexspace.sketch(built, word, weight=weight),
        )
        assert (found.pos, found.frequency, found.per_million) == (
            expected.pos,
            expected.frequency,
            expected.per_million,
        )
        assert found.collocates.equals(expected.collocates) and found.readings.equals(expected.readings), word
    assert len(words) > 20


def test_comparisons_and_keywords_equal_those_of_two_built_spaces(tmp_path, corpus):
    path, whole = corpus
    sides = {"where": "year<1950", "against": "year>=1950"}
    early, late = (lexspace.build(path, tmp_path / name, where=where) for name, where in sides.items())
    for word in lexspace.words(whole, pos="NOUN", top=4).words["word"]:
        found = lexspace.compare(whole, whole, word, **sides).collocates
        assert found.equals(lexspace.compare(early, late, word).collocates) and found.height
    found, expected = lexspace.compare(whole, whole, **sides).words, lexspace.compare(early, late).words
    assert found["word"].equals(expected["word"]) and found["change"].to_list() == pytest.approx(
        expected["change"].to_list()
    )
    found, expected = lexspace.words(whole, **sides).words, lexspace.words(early, against=late).words
    assert found["word"].equals(expected["word"]) and found["keyness"].to_list() == pytest.approx(
        expected["keyness"].to_list()
    )


METADATA = {
    "a": {"year": "999", "date": "31/12/2009", "level": "A2", "code": "007", "day": "2009-12-31", "score": "0.5"},
    "b": {"year": "2010", "date": "01/02/2010", "level": "B1", "code": "7", "day": "2010-02-01", "score": "10.5"},
    "c": {"year": "2011", "date": "June 2010", "level": "C1", "code": "8", "day": "2010-06-15", "score": "2.5"},
    "d": {},
}


def described(metadata):
    return "".join(
        f"# newdoc id = {name}\n"
        + "".join(f"# {key} = {value}\n" for key, value in own.items())
        + conllu("old/ADJ/2/amod cat/NOUN/0/root")
        for name, own in metadata.items()
    )


@pytest.mark.parametrize(
    ("where", "documents"),
    [
        ("year>=2010", "bc"),
        ("year < 2010", "a"),
        ("year!=2010", "acd"),
        (["year=999", "year=2011"], "ac"),
        ({"year>": 999, "level": ["A2", "B1"]}, "b"),
        ("date>=2010", "bc"),
        ("date=2010", "bc"),
        ("date<=2010-02", "ab"),
        ("day>1 February 2010", "c"),
        ("level>=B1", "bc"),
        ("code=007", "a"),
        ("score>2", "bc"),
    ],
    ids=str,
)
def test_a_build_and_a_question_read_a_condition_alike(tmp_path, where, documents):
    asked = lexspace.lines(build_text(tmp_path, described(METADATA)), "cat", where=where).lines["document"]
    built = lexspace.lines(build_text(tmp_path, described(METADATA), where=where), "cat").lines["document"]
    assert "".join(asked) == "".join(built) == documents


def test_metadata_has_types_where_that_loses_nothing(tmp_path):
    first = lexspace.lines(build_text(tmp_path, described(METADATA)), "cat").lines["metadata"][0]
    assert (first["year"], first["code"], first["day"], first["score"]) == (
        999,
        "007",
        datetime.date(2009, 12, 31),
        0.5,
    )


def test_a_condition_that_cannot_be_meant_is_explained(tmp_path):
    space = build_text(tmp_path, described(METADATA))
    for where, cause in [
        ("yaer=2010", "Did you mean: year"),
        ("level=D1", "'A2', 'B1', 'C1'"),
        ("year>3000", "from 999 to 2011"),
        ("year>=201o", "neither"),
        ("news", "KEY=VALUE"),
        ("date>=2010-13", "neither"),
    ]:
        with pytest.raises(LexspaceError, match=cause):
            lexspace.lines(space, "cat", where=where)
    assert lexspace.lines(space, "cat", where="Level=b1").total == 1
    assert "leaves out 1 document with no year" in lexspace.lines(space, "cat", where="year>0").notes[0]
    with pytest.raises(LexspaceError, match="only in the rest"):
        lexspace.sketch(
            build_text(tmp_path, described(METADATA) + "# newdoc id = e\n" + conllu("dog/NOUN/0/root")),
            "dog",
            where="id=a",
        )
    space = build_text(tmp_path, described(METADATA))
    assert "share 2 tokens" in lexspace.words(space, against="level=B1").notes[0]

    unclear = build_text(tmp_path, described({"a": {"date": "01/02/2010"}, "b": {"date": "03/04/2011"}}))
    assert lexspace.lines(unclear, "cat", where="year=2011").total == 1
    with pytest.raises(LexspaceError, match="day or the month first"):
        lexspace.lines(unclear, "cat", where="date>2010-01")
