from itertools import product
from math import log

import numpy as np
import pytest
from corpus_samples import CLASSES, NOUNS
from scipy import sparse

import lexspace
from lexspace import LexspaceError, Recipe, Space

PLAIN = Recipe(centre=False, restarts=1)


def unit(matrix):
    return matrix / np.linalg.norm(matrix, axis=-1, keepdims=True)


def i2(rows, labels):
    return sum(np.linalg.norm(rows[labels == label].sum(axis=0)) for label in set(labels))


def space_of(matrix):
    return Space.from_arrays([f"w{row}" for row in range(matrix.shape[0])], matrix)


def groups(result):
    return {frozenset(words) for words in result.clusters["words"]}


@pytest.mark.parametrize("recipe", ["paper", "default"])
@pytest.mark.parametrize("k", [3, None])
def test_classes_are_found_and_explained(themed_space, recipe, k):
    result = lexspace.cluster(themed_space, list(CLASSES), k, recipe=recipe)
    assert groups(result) == set(map(frozenset, NOUNS.values()))
    assert result.chose_k == (k is None) and result.tree.height == 2
    fruit = next(row for row in result.clusters.iter_rows(named=True) if "pear" in row["words"])
    assert fruit["descriptive"][0]["context"].partition(":")[2] in {"ripe", "sweet", "peel", "pick", "eat"}


def test_scores_match_a_worked_example(themed_space):
    listed = CLASSES | {"Cat": "fruit", "quokka": "animal"}
    del listed["cat"]
    result = lexspace.cluster(themed_space, listed)
    assert (result.purity, result.purity_found) == pytest.approx((14 / 16, 14 / 15))
    assert result.entropy == pytest.approx(-(0.8 * log(0.8) + 0.2 * log(0.2)) / log(3) / 3)
    assert result.missing == ["quokka"]
    assert result.words.filter("misplaced")["word"].to_list() == ["Cat"]


def test_the_order_of_a_list_does_not_matter(themed_space):
    words = list(CLASSES)
    assert groups(lexspace.cluster(themed_space, words, 7)) == groups(lexspace.cluster(themed_space, words[::-1], 7))


@pytest.mark.parametrize("seed", range(4))
def test_a_small_problem_is_solved_exactly(seed):
    rows = unit(np.random.default_rng(seed).normal(size=(8, 4)))
    best = max(i2(rows, np.array((0, *labels))) for labels in product(range(3), repeat=7))
    assert lexspace.cluster(space_of(rows), k=3, recipe=PLAIN).i2 == pytest.approx(best, abs=1e-4)


@pytest.mark.parametrize(
    ("shape", "density"), [((60, 40), None), ((300, 5), None), ((400, 300), 0.02)], ids=["gram", "dense", "sparse"]
)
def test_no_single_move_improves_the_result(shape, density):
    draw = np.random.default_rng(0)
    matrix = draw.normal(size=shape) if density is None else draw.random(shape) * (draw.random(shape) < density)
    matrix = matrix[matrix.any(axis=1)]
    result = lexspace.cluster(space_of(sparse.csr_array(matrix) if density else matrix), k=5, recipe=PLAIN)
    rows, labels = unit(matrix), result.words["cluster"].to_numpy()
    assert result.i2 == pytest.approx(i2(rows, labels), rel=1e-5)
    for row, label in product(range(len(rows)), range(1, 6)):
        assert i2(rows, np.where(np.arange(len(rows)) == row, label, labels)) <= result.i2 + 1e-3


def test_a_cluto_matrix_is_scaled_and_described_as_cluto_does(tmp_path):
    draw = np.random.default_rng(3)
    matrix = np.round(draw.random((30, 12)) * (draw.random((30, 12)) < 0.5), 3)
    lines = [" ".join(f"{c + 1} {v}" for c, v in enumerate(row) if v) for row in matrix]
    (tmp_path / "m.mat").write_text("\n".join([f"30 12 {np.count_nonzero(matrix)}", *lines, ""]))
    (tmp_path / "m.mat.clabel").write_text("".join(f"c{column}\n" for column in range(12)))
    result = lexspace.cluster(tmp_path / "m.mat", k=3)
    rows, labels = unit(matrix * np.log2(30 / (matrix > 0).sum(axis=0))), result.words["cluster"].to_numpy()
    assert result.i2 == pytest.approx(i2(rows, labels), rel=1e-5)
    for found in result.clusters.iter_rows(named=True):
        centroid, rest = rows[labels == found["cluster"]].mean(axis=0), rows[labels != found["cluster"]].mean(axis=0)
        assert (found["isim"], found["esim"]) == pytest.approx((centroid @ centroid, centroid @ rest), abs=1e-5)
        for name, direction in (("descriptive", centroid), ("discriminating", unit(centroid) - unit(rest))):
            top = direction.argmax()
            assert found[name][0] == {"context": f"c{top}", "share": pytest.approx(unit(direction)[top] ** 2, abs=1e-5)}


def test_many_words():
    draw = np.random.default_rng(0)
    classes = draw.integers(6, size=12_000)
    space = space_of(draw.normal(size=(6, 20))[classes] + 0.3 * draw.normal(size=(len(classes), 20)))
    result = lexspace.cluster(space)
    assert groups(result) == {frozenset(f"w{row}" for row in np.flatnonzero(classes == c)) for c in range(6)}
    assert not result.explained


@pytest.mark.parametrize("k", [1, 2, 4, None])
def test_identical_vectors_and_extreme_k(k):
    result = lexspace.cluster(space_of(np.ones((4, 3))), k=k)
    assert result.clusters.height == (k or 2)
    assert result.i2 == pytest.approx(4, abs=1e-4)


def test_what_cannot_be_clustered_is_refused(themed_space):
    for words, k, cause in [
        (["cat", "quokka"], 2, "'quokka'"),
        (["cat", "dog"], 3, "k must be"),
        (None, 2, "name the words"),
    ]:
        with pytest.raises(LexspaceError, match=cause):
            lexspace.cluster(themed_space, words, k)
