"""Questions about hundreds of words of a space, with every answer checked against the sentences behind it.

The tests run them on a space drawn at random. To run them on another, and on a comparison with a second:

    python tests/sweeps.py SPACE [OTHER_SPACE] [--words N]
"""

import argparse
import tempfile
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl

import lexspace
from lexspace import LexspaceError
from lexspace.space.recipe import choose_recipe
from lexspace.views.data import to_json
from lexspace.views.pages import page_of
from lexspace.views.terminal import Terminal

ROWS_CHECKED = 12  # of each answer
MOST_LINES_READ = 300  # of a count; beyond that, only its last lines are read


def draw_words(space, size, seed=0):
    """Keys such as `run/VERB`, as many from each order of magnitude and part of speech as there are to be had."""
    vocabulary = space.counts.vocabulary
    words = np.random.default_rng(seed).permutation(len(vocabulary))
    bands = np.log2(np.maximum(vocabulary.frequencies[words], 1)).astype(int) // 2
    table = pl.DataFrame({"word": words, "band": bands, "pos": vocabulary.pos[words]})
    turn = pl.int_range(pl.len()).over("band", "pos")
    # Function words have few questions to answer, so content words take four turns for each of theirs.
    chosen = table.sort(turn * pl.when(pl.col("pos") < 5).then(1).otherwise(4), maintain_order=True).head(size)
    return vocabulary.keys(chosen["word"].to_numpy()).to_list()


def shown(result):
    """Every view of a result must work too."""
    to_json(result)
    result._repr_html_()
    Terminal().render(page_of(result))
    return result


def some_rows(table, seed):
    return table.sample(min(ROWS_CHECKED, table.height), seed=seed).iter_rows(named=True)


def lines_behind(space, word, relation, collocate=None):
    """How many lines can really be read, not only how many are announced."""
    first = lexspace.lines(space, word, relation=relation, collocate=collocate, limit=MOST_LINES_READ)
    if collocate in first.approximate and collocate != word:  # the corpus has this spelling in no part of speech
        return 0
    read = first.lines.height
    if first.total > MOST_LINES_READ:
        offset = first.total - 3
        last = lexspace.lines(space, word, relation=relation, collocate=collocate, offset=offset, limit=9)
        read = offset + last.lines.height
    assert read == first.total, (word, relation, collocate)
    assert set(first.lines["relation"]) <= {relation}
    return read


def split_context(space, context):
    relation = max((own.name for own in space.counts.relations if context.startswith(f"{own.name}:")), key=len)
    return relation, context[len(relation) + 1 :]


def sweep_sketches(space, words):
    checked = Counter()
    for seed, word in enumerate(words):
        found = shown(lexspace.lines(space, word, limit=5))
        assert found.lines.height == min(found.total, 5) > 0, word
        if word not in space:
            continue
        sketch = shown(lexspace.sketch(space, word))
        assert sketch.frequency == found.total, word
        for row in some_rows(sketch.collocates, seed):
            assert row["count"] == lines_behind(space, word, row["relation"], row["collocate"]), (word, row)
            assert row["total"] == lines_behind(space, word, row["relation"]), (word, row)
            assert row["example"] is not None, (word, row)
            checked["sketch counts"] += 1
    return checked


def sweep_neighbours(space, words):
    checked = Counter()
    for word in filter(space.__contains__, words):
        try:
            neighbours = shown(space.most_similar(word, 3)).neighbours
        except LexspaceError as error:
            assert "has no vector" in str(error)
            continue
        for context in neighbours["shared"].explode().drop_nulls().head(3):
            assert lines_behind(space, word, *split_context(space, context)) > 0, (word, context)
            checked["shared contexts"] += 1
    return checked


def by_part_of_speech(space, words):
    groups = {}
    for word in filter(space.__contains__, words):
        groups.setdefault(word.rpartition("/")[2], []).append(word)
    return groups.values()


def sweep_contrasts(space, words):
    checked = Counter()
    for group in by_part_of_speech(space, words):
        for seed, (word, other) in enumerate(pairwise(group)):
            for row in some_rows(shown(lexspace.sketch(space, word, other)).collocates, seed):
                context = row["relation"], row["collocate"]
                assert row["count"] == lines_behind(space, word, *context), (word, row)
                assert row["other_count"] == lines_behind(space, other, *context), (other, row)
                checked["contrast counts"] += 2
    return checked


def sweep_comparisons(space, other, words):
    checked = Counter()
    shown(lexspace.compare(space, other))
    for seed, word in enumerate(words):
        if word not in space or word not in other:
            continue
        comparison = shown(lexspace.compare(space, other, word))
        for row in some_rows(comparison.collocates, seed):
            for side, own in (("a", space), ("b", other)):
                try:
                    count = lines_behind(own, word, row["relation"], row["collocate"])
                except LexspaceError:  # this corpus lacks the collocate, or the preposition, altogether
                    count = 0
                assert row[f"count_{side}"] == count, (word, side, row)
                checked["comparison counts"] += 1
    return checked


def sweep_classes(space, words):
    checked = Counter()
    for group in by_part_of_speech(space, words):
        if len(group) < 8 or len(space.vectors(group).names) < 8:
            continue
        classes = shown(lexspace.cluster(space, group, k=len(group) // 8 + 1))
        for cluster in classes.clusters.iter_rows(named=True):
            for feature in cluster["descriptive"][:2] + cluster["discriminating"][-1:]:
                context = split_context(space, feature["context"])
                holders = [word for word in cluster["words"] if lines_behind(space, word, *context)]
                assert sorted(feature["words"]) == sorted(holders), feature
                assert feature["members"] == len(holders) >= min(2, cluster["size"]), feature
                checked["class features"] += 1
    return checked


def labelled(matrix, row_names, name_columns):
    """A sparse matrix as its rows' (label, value) pairs. Columns of one spelling may share a label."""
    rows = (matrix[[at]] for at in range(len(row_names)))
    return {
        name: sorted(zip(name_columns(row.indices), row.data.astype(np.float32).tolist(), strict=True))
        for name, row in zip(row_names, rows, strict=True)
    }


def sweep_exports(space, words, folder):
    checked = Counter()
    words = list(filter(space.__contains__, words))
    for name in ("v.txt", "v.bin", "v.npz", "v.vec.gz"):
        written = shown(lexspace.export(space, folder / name, words=words))
        loaded = lexspace.load(folder / name)
        exported = [word for word in words if word not in written.missing]
        assert len(loaded) == written.words == len(exported)
        for word in exported:
            np.testing.assert_allclose(loaded[word], space[word], atol=1e-5, err_msg=word)
            checked["exported vectors"] += 1

    for recipe in ("default", "paper"):
        expected = space.vectors(words, choose_recipe(recipe))
        lexspace.export(space, folder / f"{recipe}.mat", words=words, recipe=recipe)
        loaded = lexspace.load(folder / f"{recipe}.mat").vectors(expected.names)
        assert labelled(loaded.named, loaded.names, loaded.contexts) == labelled(
            expected.named, expected.names, expected.contexts
        )
        checked["exported matrix rows"] += len(expected.names)

    lexspace.export(space, folder / "t.tsv", words=words)
    expected, loaded = (
        pl.concat(triples).sort("word", "context")
        for triples in (space.triples(words=words), lexspace.load(folder / "t.tsv").triples())
    )
    assert loaded.equals(expected)
    checked["exported triples"] += loaded.height
    return checked


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("space")
    parser.add_argument("other", nargs="?")
    parser.add_argument("--words", type=int, default=400)
    given = parser.parse_args()
    space = lexspace.load(given.space)
    words = draw_words(space, given.words)
    for sweep in (sweep_sketches, sweep_neighbours, sweep_contrasts, sweep_classes):
        print(dict(sweep(space, words)), flush=True)
    with tempfile.TemporaryDirectory() as folder:
        print(dict(sweep_exports(space, words, Path(folder))), flush=True)
    if given.other:
        print(dict(sweep_comparisons(space, lexspace.load(given.other), words)))


if __name__ == "__main__":
    main()
