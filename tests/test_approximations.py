"""Each method that takes over past some size, against the exact result."""

import numpy as np
import polars as pl
import pytest
from scipy.sparse import random_array

import lexspace
from lexspace.attributes.matching import narrowed
from lexspace.attributes.models import kernels
from lexspace.notes import collecting


def cosines(matrix):
    unit = matrix / np.linalg.norm(matrix, axis=1, keepdims=True)
    return unit @ unit.T


def test_the_randomised_svd_is_near_the_exact_one(tmp_path):
    random = np.random.default_rng(0)
    topics = random.dirichlet(np.full(900, 0.03), 25)
    counts = random.poisson(300 * random.dirichlet(np.full(25, 0.1), 700) @ topics)
    rows, columns = np.nonzero(counts)
    triples = {"word": [f"w{row}" for row in rows], "context": [f"c{column}" for column in columns]}
    pl.DataFrame(triples | {"count": counts[rows, columns]}).write_csv(tmp_path / "counts.csv")
    space = lexspace.load(tmp_path / "counts.csv")
    words = list(space)

    full = space.vectors(words, lexspace.Recipe(kin=0, dimensions=0)).matrix.toarray()
    left, values, _ = np.linalg.svd(full / np.linalg.norm(full, axis=1, keepdims=True), full_matrices=False)
    reduced = space.vectors(words, lexspace.Recipe(kin=0, dimensions=25, first_order=0)).matrix
    assert cosines(reduced) == pytest.approx(cosines(left[:, :25] * values[:25]), abs=0.01)


def test_sampled_nystrom_features_give_the_kernel():
    points = np.random.default_rng(0).normal(size=(1500, 6))
    with collecting() as notes:
        features = kernels.RadialFeatures(points, seed=0)
    distances = ((points[:300, None] - points[None, :300]) ** 2).sum(axis=-1)
    mapped = features(points[:300])
    assert len(features.landmarks) < 500 and "Nyström" in notes[0]
    assert np.abs(mapped @ mapped.T - np.exp(-features.sharpness * distances)).mean() < 1e-3


def test_the_model_is_as_good_with_nystrom_features_as_with_the_exact_kernel(monkeypatch):
    random = np.random.default_rng(0)
    vectors = random.normal(size=(1900, 8))
    target = np.sin(vectors[:, 0]) + vectors[:, 1] * vectors[:, 2] + random.normal(0, 0.2, 1900)

    def score():
        return lexspace.AttributeRegressor().fit(vectors[:1400], target[:1400]).score(vectors[1400:], target[1400:])

    sampled = score()
    monkeypatch.setattr(kernels, "EXACT_ROWS", 1400)
    exact = score()
    assert exact > 0.7 and sampled == pytest.approx(exact, abs=0.03)


def test_hashed_features_keep_cosines():
    random = np.random.default_rng(0)
    topics = random_array((30, 20_000), density=0.005, rng=random, format="csr")
    matrix = (random_array((3100, 30), density=0.1, rng=random) @ topics).tocsr()
    with collecting() as notes:
        hashed = narrowed(matrix)
    assert hashed.shape == (3100, 2048) and "hashed" in notes[0]
    some = np.flatnonzero(np.diff(matrix.indptr))[:300]
    errors = cosines(hashed[some]) - cosines(matrix[some].toarray())
    assert np.sqrt((errors**2).mean()) < 1.2 / np.sqrt(2048)


def test_a_large_table_is_filled_with_the_conditional_means():
    random = np.random.default_rng(0)
    a, b, noise = random.normal(size=(3, 9000))
    mean = 0.8 * a - 0.5 * b
    is_gap = random.random(9000) < 0.1
    true = mean + 0.3 * noise
    table = pl.DataFrame({"name": [f"thing {row}" for row in range(9000)], "a": a, "b": b, "c": true})
    filled = lexspace.fill_table(table.with_columns(pl.when(~pl.Series(is_gap)).then("c")))

    cells = filled.cells
    assert cells.height == is_gap.sum() and any("4,000 of the 9,000 rows" in note for note in filled.notes)
    assert np.abs(cells["number"].to_numpy() - mean[is_gap]).mean() < 0.3 / 6  # a sixth of the noise
    covered = (cells["low"].to_numpy() <= true[is_gap]) & (true[is_gap] <= cells["high"].to_numpy())
    assert covered.mean() == pytest.approx(0.8, abs=0.05)
