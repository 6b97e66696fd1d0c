"""A space that a release stored opens, whole. Each under `released/` is that release's build of the demo's sample."""

import shutil
from pathlib import Path

import pytest
from corpus_samples import triples

import lexspace

RELEASED = sorted(Path(__file__).with_name("released").glob("*.space"))
SAMPLE = Path(lexspace.__file__).with_name("data") / "sample.conllu"


@pytest.mark.parametrize("stored", RELEASED, ids=lambda path: path.stem)
def test_it_answers_as_a_new_build_does(tmp_path, stored):
    old = lexspace.load(shutil.copytree(stored, tmp_path / "old.space"))
    new = lexspace.build(SAMPLE, tmp_path / "new.space")
    assert len(triples(old)) == old.facts["files"]["counts.npy"][0] // 4 - 32 > 500  # less the file's header
    for word in ("violin", "apple", "ripe"):
        assert lexspace.sketch(old, word).collocates.equals(lexspace.sketch(new, word).collocates)
        assert lexspace.lines(old, word).lines.equals(lexspace.lines(new, word).lines)
    assert old.most_similar("violin")[0][0] == new.most_similar("violin")[0][0]


def test_version_1_is_searched_in_place_and_says_what_it_lacks(tmp_path):
    folder = shutil.copytree(RELEASED[0], tmp_path / "old.space")
    (folder / "cache").touch()  # as if it were read-only: nothing can be written into it
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    old, new = lexspace.load(folder), lexspace.build(SAMPLE, tmp_path / "new.space")
    for query in ("the", "apples", "ripe apple", "vio*", '"[Tt]he" []'):
        assert lexspace.lines(old, query, sort="right").lines.equals(lexspace.lines(new, query, sort="right").lines)
    where = "file=sample"
    assert lexspace.words(old, where=where).words.equals(lexspace.words(new, where=where).words)
    assert lexspace.sketch(old, "apples", where=where).approximate == {"apples": "apple"}
    for ask in (
        lambda: lexspace.lines(old, '[tag="NN"]'),
        lambda: lexspace.frequency(old, "apple", "deprel"),
        lambda: lexspace.sketch(old, "ripe apple"),
        lambda: lexspace.sketch(old, '"ripe" []'),
    ):
        with pytest.raises(lexspace.LexspaceError, match=r"version 1.* never stored"):
            ask()
    assert before == {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_there_is_one_of_each_format_version():
    assert [path.stem for path in RELEASED] == ["version-1"]
