"""The numerical parts, against worked examples and naive implementations."""

import numpy as np
import polars as pl
import pytest
from sklearn.linear_model import RidgeCV
from sklearn.utils.estimator_checks import check_estimator

from lexspace import probe
from lexspace.attributes.models import paper
from lexspace.attributes.models.estimator import AttributeRegressor
from lexspace.attributes.models.gaussian import Gaussian
from lexspace.attributes.models.ridge import fit_ridge
from lexspace.attributes.models.sphere import kilometres
from lexspace.attributes.probing.scores import Scorer
from lexspace.attributes.probing.splits import Split, random_split, units


def linear_problem(rows, dimensions, unknown_shares, noise=0.5):
    random = np.random.default_rng(0)
    features = random.normal(size=(rows, dimensions))
    targets = features @ random.normal(size=(dimensions, len(unknown_shares))) / dimensions**0.5
    targets += 3 + noise * random.normal(size=targets.shape)
    return features, np.where(random.random(targets.shape) < unknown_shares, np.nan, targets)


def naive_ridge(features, target, rows, penalty):
    centred = features - features.mean(axis=0)
    unit = (centred**2).sum(axis=1).mean()
    design = np.column_stack([centred, np.full(len(features), unit**0.5)])
    gram = design[rows].T @ design[rows] + penalty * unit * np.eye(design.shape[1])
    return design @ np.linalg.solve(gram, design[rows].T @ (target[rows] - np.nanmean(target))) + np.nanmean(target)


@pytest.mark.parametrize(("rows", "dimensions", "tolerance"), [(40, 60, 1e-4), (60, 5, 1e-4), (1500, 20, 0.02)])
def test_ridge_equals_refitting_without_unknown_and_held_out_rows(rows, dimensions, tolerance):
    features, targets = linear_problem(rows, dimensions, [0, 0.2, 0.7])
    fitted = fit_ridge(features, targets, penalties=np.ones(3), held_out=True)
    for column, target in enumerate(targets.T):
        known = np.flatnonzero(~np.isnan(target))
        assert fitted.predict(features)[:, column] == pytest.approx(
            naive_ridge(features, target, known, 1), abs=tolerance
        )
        without_first = naive_ridge(features, target, known[1:], 1)[known[0]]
        assert fitted.held_out[known[0], column] == pytest.approx(without_first, abs=tolerance)


@pytest.mark.parametrize("rows", [150, 1500])
def test_ridge_chooses_penalties_as_well_as_scikit_learn(rows):
    features, targets = linear_problem(rows + 1000, 100, [0] * 6, noise=np.geomspace(0.1, 5, 6))
    theirs = RidgeCV(np.logspace(-2, 6, 17), alpha_per_target=True).fit(features[:rows], targets[:rows])
    ours = fit_ridge(features[:rows], targets[:rows])
    errors = [((model.predict(features[rows:]) - targets[rows:]) ** 2).mean(axis=0) for model in (ours, theirs)]
    assert (errors[0] < 1.1 * errors[1]).all()


def test_nrs_is_the_median_share_of_entities_between_prediction_and_truth():
    random = np.random.default_rng(0)
    values = np.where(random.random((50, 4)) < 0.3, np.nan, random.integers(20, size=(50, 4)))
    predicted = random.integers(20, size=(15, 4)).astype(float)
    scores = Scorer(values, np.zeros(4, bool)).score(np.arange(15), predicted).measures["nrs"]
    for column, guesses, score in zip(values.T, predicted.T, scores, strict=True):
        pairs = [sorted(pair) for pair in zip(column[:15], guesses, strict=True) if not np.isnan(pair[0])]
        between = [((low < column) & (column < high)).sum() for low, high in pairs]
        assert score == pytest.approx(np.median(between) / (~np.isnan(column)).sum())


def test_binary_measures_skip_unknown_cells_and_attributes_with_no_true_case():
    values = np.array([[1, 1, 1, 0, np.nan], [0, 0, 0, 0, 0]]).T
    predicted = np.array([[0.9, 0.1, 0.2, 0.8, 0.9], [1, 0, 0, 0, 0]]).T
    measures = Scorer(values, np.ones(2, bool)).score(np.arange(5), predicted).measures
    assert [measures[name][0] for name in ("accuracy", "precision", "recall", "f1")] == pytest.approx(
        [1 / 4, 1 / 2, 1 / 3, 0.4]
    )
    assert measures["accuracy"][1] == 0.8
    assert np.isnan(measures["f1"][1])


def test_dist2ref_recovers_a_logistic_curve_in_its_own_units():
    vectors = np.random.default_rng(0).normal(size=(300, 6))
    values = 100 + 50 / (1 + np.exp(-6 * vectors[:, :1] / np.linalg.norm(vectors, axis=1, keepdims=True)))
    split = random_split(np.arange(300), 0)
    assert paper.dist2ref(vectors, values, np.zeros(1, bool), split) == pytest.approx(values[split.test], abs=1)


def test_no_test_row_reaches_a_fitted_step():
    vectors, values = linear_problem(80, 10, [0, 0, 0.2, 0])
    values[:, 3] = values[:, 3] > 3
    is_test = np.arange(80) < 16

    def first_entity():
        table = pl.DataFrame(values, ["a", "b", "c", "d"]).with_columns(is_test=is_test)
        predictions = probe(vectors, table, split_column="is_test").predictions
        split = Split(np.arange(32, 80), np.arange(16, 32), np.arange(16))
        binary = np.arange(4) == 3
        return [
            *predictions.filter(entity=predictions["entity"][0])["predicted"],
            *paper.dist2ref(vectors, values, binary, split)[0],
            *paper.ref2ref(values, binary, split)[0],
        ]

    before = first_entity()
    vectors[1:16] *= -3
    values[1:16] = 1
    assert first_entity() == pytest.approx(before, rel=1e-3)


def test_splits_keep_tied_entities_together():
    unit = units([[row // 2, f"group {(row + 1) // 2}"] if row < 10 else [row] for row in range(100)])
    for seed in range(10):
        split = random_split(unit, seed)
        assert sorted([*split.seen, *split.test]) == list(range(100))
        assert sorted(np.isin(np.arange(10), part).sum() for part in vars(split).values()) == [0, 0, 10]
        assert 15 <= len(split.test) <= 25


@pytest.mark.parametrize("gaps", [1, 4, 6])
def test_gaussian_conditions_by_the_textbook_formula(gaps):
    random = np.random.default_rng(0)
    model = Gaussian(random.normal(size=(50, 6)) @ random.normal(size=(6, 6)), 0, smooth=False)
    row = np.where(np.arange(6) < gaps, np.nan, random.normal(size=6))
    slopes = model.covariance[:gaps, gaps:] @ np.linalg.inv(model.covariance[gaps:, gaps:])
    whole, variance = model.complete(row[None])
    assert whole[0, :gaps] == pytest.approx(model.mean[:gaps] + slopes @ (row - model.mean)[gaps:])
    assert variance[0, :gaps] == pytest.approx(
        np.diag(model.covariance[:gaps, :gaps] - slopes @ model.covariance[gaps:, :gaps])
    )


def test_positions_cross_the_date_line():
    assert kilometres(np.array([[0, 179.5]]), np.array([[0, -179.5]])) == pytest.approx(111.2, abs=0.1)
    random = np.random.default_rng(0)
    vectors = random.normal(size=(200, 5))
    positions = np.column_stack([10 * vectors[:, 0], (10 * vectors[:, 1] + 360) % 360 - 180])
    predicted = AttributeRegressor(position=(0, 1)).fit(vectors[:150], positions[:150]).predict(vectors[150:])
    assert np.median(kilometres(predicted, positions[150:])) < 200


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_the_estimator_keeps_scikit_learns_conventions():
    expected = {"check_supervised_y_no_nan": "NaN is an unknown cell"}
    results = check_estimator(AttributeRegressor(), expected_failed_checks=expected, on_fail=None)
    assert {each["check_name"]: each["exception"] for each in results if each["status"] == "failed"} == {}
