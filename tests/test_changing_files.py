"""Files that change while lexspace has them open give an error, never a mix of two versions."""

import os
import shutil
import urllib.request

import numpy as np
import polars as pl
import pytest
from corpus_samples import build_text, conllu, stored_counts, themed

import lexspace
from lexspace import LexspaceError
from lexspace.building import build as building

FIRST, SECOND = conllu(*themed(300)), conllu(*themed(300, seed=1, swap=("cat", "plum")))


def test_a_space_that_is_open_during_a_rebuild_gives_no_other_sentences(tmp_path, small_parts):
    space = build_text(tmp_path, FIRST)
    opening, unused = lexspace.lines(space, "cat", limit=1).lines, lexspace.load(space.store.folder)
    neighbours = lexspace.load(space.store.folder).most_similar("cat").neighbours
    build_text(tmp_path, SECOND)
    assert lexspace.lines(space, "cat", limit=1).lines.equals(opening)
    for ask in (lambda: lexspace.lines(unused, "cat"), lambda: lexspace.sketch(space, "pear")):
        with pytest.raises(LexspaceError, match=r"was rebuilt.*Load it again"):
            ask()
    assert space.most_similar("cat").neighbours.equals(neighbours)
    assert not list(space.store.folder.glob("cache/*/"))


def test_a_rebuild_that_changes_nothing_does_not_disturb(tmp_path):
    space = build_text(tmp_path, FIRST)
    shutil.rmtree(tmp_path / "built.space.work")
    assert lexspace.lines(space, "cat").lines.equals(lexspace.lines(build_text(tmp_path, FIRST), "cat").lines)


def test_a_space_stays_itself_when_the_program_changes_its_folder(tmp_path, monkeypatch):
    for name, text in (("a", FIRST), ("b", SECOND)):
        (tmp_path / name).mkdir()
        build_text(tmp_path / name, text)
    monkeypatch.chdir(tmp_path / "a")
    space = lexspace.load("built.space")
    monkeypatch.chdir(tmp_path / "b")
    assert lexspace.lines(space, "cat").lines.equals(lexspace.lines(tmp_path / "a" / "built.space", "cat").lines)


def test_the_explorer_follows_a_rebuild(tmp_path):
    with lexspace.explore(build_text(tmp_path, FIRST), port=0, open_browser=False) as explorer:
        build_text(tmp_path, SECOND)
        page = urllib.request.urlopen(f"{explorer.url}sketch?word=cat").read().decode()
    assert "ripe" in page and "hungry" not in page


@pytest.mark.parametrize("way", ["replace", "overwrite", "shorten", "remove"])
def test_a_corpus_file_that_changes_during_a_build_stops_it(tmp_path, small_parts, monkeypatch, way):
    corpus, count_shard, calls = tmp_path / "corpus.conllu", building.count_shard, []

    def count_and_change(*arguments):
        calls.append(arguments)
        if len(calls) == 3 and way == "replace":
            (tmp_path / "new").write_text(FIRST.replace("cat", "cow"))
            (tmp_path / "new").replace(corpus)
        elif len(calls) == 3 and way == "remove":
            corpus.unlink()
        elif len(calls) == 3:
            times = corpus.stat()
            corpus.write_text(FIRST.replace("cat", "cow") if way == "overwrite" else SECOND[:9000])
            os.utime(corpus, ns=(times.st_atime_ns, times.st_mtime_ns))
        return count_shard(*arguments)

    monkeypatch.setattr(building, "count_shard", count_and_change)
    with pytest.raises(LexspaceError, match=r"corpus\.conllu changed while it was being read"):
        build_text(tmp_path, FIRST, workers=1)
    assert not (tmp_path / "built.space").exists()
    (tmp_path / "fresh").mkdir()
    assert stored_counts(build_text(tmp_path, SECOND)) == stored_counts(build_text(tmp_path / "fresh", SECOND))


def write_vectors(path, seed):
    matrix = np.random.default_rng(seed).normal(size=(50, 8)).astype(np.float32)
    names = [str(number) for number in range(50)]
    if path.suffix == ".npy":
        np.save(path, matrix)
    elif path.suffix == ".parquet":
        pl.DataFrame({"word": names, "vector": matrix}).write_parquet(path)
    else:
        lexspace.export(lexspace.Space.from_arrays(names, matrix), path.with_stem("source"))
        shutil.copyfile(path.with_stem("source"), path)
    return matrix


@pytest.mark.parametrize("kind", ["npy", "npz", "txt", "bin", "parquet"])
def test_vectors_whose_file_changes_are_the_first_ones_or_an_error(tmp_path, kind):
    path = tmp_path / f"v.{kind}"
    matrix, space = write_vectors(path, 0), lexspace.load(path)
    write_vectors(tmp_path / f"new.{kind}", 1)
    (tmp_path / f"new.{kind}").replace(path)
    np.testing.assert_array_equal(space["7"], matrix[7])

    space = lexspace.load(path)
    write_vectors(path, 2)
    with pytest.raises(LexspaceError, match="written over after it was opened"):
        space["7"]
