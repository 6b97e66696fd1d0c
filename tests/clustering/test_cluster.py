import os
import subprocess
import sys
from itertools import product
from math import log
from pathlib import Path

import numpy as np
import pytest
from corpus_samples import CLASSES, NOUNS, build_text, conllu, themed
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
            assert found[name][0]["context"] == f"c{top}"
            assert found[name][0]["share"] == pytest.approx(unit(direction)[top] ** 2, abs=1e-5)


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


def commonest_nouns(size):
    starter = lexspace.load("starter")
    vocabulary = starter.counts.vocabulary
    nouns = np.flatnonzero((vocabulary.pos == 0) & (np.diff(starter.counts.row_starts) > 0))
    return vocabulary.spell(nouns[np.argsort(-vocabulary.frequencies[nouns], kind="stable")[:size]]).to_list()


@pytest.mark.parametrize("recipe", ["default", "paper"])
def test_the_order_of_a_list_decides_nothing(recipe):
    words = commonest_nouns(300)
    expected = lexspace.cluster("starter", words, 20, recipe=recipe)
    for seed in range(2):
        shuffled = np.random.default_rng(seed).permutation(words).tolist()
        found = lexspace.cluster("starter", shuffled, 20, recipe=recipe)
        assert found.clusters.equals(expected.clusters)
        assert found.words["word"].to_list() == [word for word in shuffled if word not in found.missing]


def test_nor_does_the_number_of_threads(tmp_path):
    (tmp_path / "words.txt").write_text("\n".join(["word", *commonest_nouns(300)]))
    table = Path(lexspace.__file__).with_name("data") / "countries.csv"
    commands = [
        ["cluster", "starter", "words.txt", "-k", "20"],
        ["similar", "starter", "tea"],
        ["probe", "starter", str(table)],
        ["fill", "starter", str(table), "-o", "filled.csv"],
    ]
    script = f"from lexspace.cli import main\nfor command in {commands}: assert not main([*command, '--json'])"
    answers = []
    for threads in "12":  # each makes the SVD anew
        environment = os.environ | {"OPENBLAS_NUM_THREADS": threads, "XDG_CACHE_HOME": str(tmp_path / threads)}
        answers.append(subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment))
    assert answers[0] == answers[1]


def test_what_one_member_alone_has_does_not_describe_a_class(tmp_path):
    odd = ["odd/ADJ/2/amod quince/NOUN/0/root"] * 30 + ["peel/VERB/0/root quince/NOUN/1/obj"]
    space = build_text(tmp_path, conllu(*themed(300), *odd))
    cluster = lexspace.cluster(space, ["pear", "plum", "quince"], k=1, features=50).clusters.row(0, named=True)
    features = {feature["context"]: feature for feature in cluster["descriptive"] + cluster["discriminating"]}
    assert "adjective:odd" not in features
    assert (features["object_of:peel"]["members"], features["adjective:ripe"]["members"]) == (3, 2)
    assert set(features["adjective:ripe"]["words"]) == {"pear", "plum"}
