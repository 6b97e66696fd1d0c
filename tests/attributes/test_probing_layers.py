"""Several spaces and layers in one `probe`, on made-up activations whose middle layer knows most."""

import json

import numpy as np
import polars as pl
import pytest
from sklearn.linear_model import RidgeCV
from sklearn.utils.estimator_checks import parametrize_with_checks

import lexspace
from lexspace import LexspaceError, Space
from lexspace.cli import main

SIZE = 300
NAMES = [f"town{row}" for row in range(SIZE)]
RANDOM = np.random.default_rng(0)
FACTS = RANDOM.normal(size=(SIZE, 2))
LAYERS = np.stack([RANDOM.normal(size=(SIZE, 30)) + s * FACTS @ RANDOM.normal(size=(2, 30)) for s in (0, 0.15, 1, 0.3)])
IS_TEST = np.arange(SIZE) % 4 == 0
TABLE = pl.DataFrame({"name": NAMES, "height": FACTS[:, 0], "wealth": FACTS[:, 1]})
SPLIT = TABLE.with_columns(is_test=IS_TEST)


def entities_tested(result):
    return set(result.predictions["entity"])


def test_each_layer_scores_as_ridge_regression_does_and_its_control_near_zero():
    result = lexspace.probe(LAYERS, SPLIT, split_column="is_test")
    peer = RidgeCV(np.logspace(-1, 5, 13))
    expected = [peer.fit(own[~IS_TEST], FACTS[~IS_TEST]).score(own[IS_TEST], FACTS[IS_TEST]) for own in LAYERS]
    assert result.spaces["r2"].to_list() == pytest.approx(expected, abs=0.04)  # each attribute has its own penalty
    assert result.spaces["control_r2"].to_list() == pytest.approx([result.models["baseline"]["r2"]] * 4, abs=0.07)
    assert result.spaces.filter("best")["layer"].to_list() == [2]
    assert result.models["ridge"]["r2"] == pytest.approx(result.spaces["r2"][2])
    assert result.space_comparisons.filter(measure="r2")["p_value"].max() < 0.001
    assert result.curves.group_by("layer").agg(pl.mean("r2")).sort("layer")["r2"].to_list() == pytest.approx(
        result.spaces["r2"].to_list()
    )


def test_an_outlier_that_one_dimension_marks_does_not_mislead_a_large_probe():
    random = np.random.default_rng(1)
    vectors = np.hstack([random.normal(size=(2000, 20)), np.zeros((2000, 300))])
    vectors[np.arange(2000), 20 + np.minimum(np.arange(2000), 299)] = 3  # rare tokens, as in the embeddings
    sizes = np.where(np.arange(2000) == 1, 500, vectors[:, 0] + random.normal(size=2000))
    table = pl.DataFrame({"size": sizes, "is_test": np.arange(2000) % 4 == 0})
    is_test = table["is_test"].to_numpy()
    peer = RidgeCV(np.logspace(-1, 6, 15)).fit(vectors[~is_test], sizes[~is_test])
    r2 = lexspace.probe(vectors, table, split_column="is_test").spaces["r2"].item()
    assert r2 > peer.score(vectors[is_test], sizes[is_test]) - 0.05


def test_a_long_tail_is_probed_as_its_logarithm():
    result = lexspace.probe(LAYERS, TABLE.with_columns((pl.col("wealth") * 3).exp()))
    assert result.spaces["r2"].to_list() == pytest.approx(lexspace.probe(LAYERS, TABLE).spaces["r2"].to_list())
    assert any("logarithms of 1 long-tailed attribute: 'wealth'" in note for note in result.notes)


def test_the_test_rows_do_not_choose_the_layer():
    layers = LAYERS[[2, 3]].copy()
    layers[0, IS_TEST] = LAYERS[0, IS_TEST]
    spaces = lexspace.probe(layers, SPLIT, split_column="is_test").spaces
    assert spaces["best"].to_list() == [True, False] and spaces["r2"][0] < 0.1 < spaces["r2"][1]


def test_a_file_an_array_and_a_named_space_agree(tmp_path, capsys):
    np.save(tmp_path / "layers.npy", LAYERS)
    np.savez(tmp_path / "layers.npz", words=NAMES[::-1], vectors=LAYERS[:, ::-1])
    TABLE.write_csv(tmp_path / "towns.csv")
    expected = lexspace.probe(LAYERS, TABLE).spaces["r2"].gather([0, 2, 3]).to_list()
    for name in ("layers.npy", "layers.npz"):
        assert main(["probe", str(tmp_path / name), str(tmp_path / "towns.csv"), "--layers", "2-3,0", "--json"]) == 0
        spaces = json.loads(capsys.readouterr().out)["spaces"]
        assert [row["layer"] for row in spaces] == [0, 2, 3]
        assert [row["r2"] for row in spaces] == pytest.approx(expected)
    np.testing.assert_array_equal(lexspace.load(Space.from_arrays(NAMES, LAYERS), layer=1)["town7"], LAYERS[1, 7])


@pytest.mark.parametrize(
    ("given", "options", "message"),
    [
        (LAYERS, {"layers": "4"}, "layers 0 to 3, and no layer 4"),
        (LAYERS, {"layers": "middle"}, "layers are all, or numbers"),
        (LAYERS, {"template": "Where is {}"}, "needs an hf: model"),
        (LAYERS[0], {"layers": "all"}, "has no layers"),
        (LAYERS.swapaxes(0, 1), {}, "put the layers first"),
        ([], {}, "at least one space"),
    ],
)
def test_a_mistake_is_named(given, options, message):
    with pytest.raises(LexspaceError, match=message):
        lexspace.probe(given, TABLE, **options)


def test_a_layer_with_holes_is_judged_on_the_same_entities():
    layers = LAYERS.copy()
    layers[1, :9, 3] = np.inf
    result = lexspace.probe(layers, TABLE)
    assert result.missing == NAMES[:9] and "Layer 1 " in " ".join(result.notes)
    assert result.spaces["r2"].equals(lexspace.probe(Space.from_arrays(NAMES[9:], LAYERS[:, 9:]), TABLE).spaces["r2"])


def test_a_given_split_that_parts_groups_or_twins_says_so():
    grouped = SPLIT.with_columns(county=pl.int_range(SIZE) // 10)
    notes = lexspace.probe(LAYERS[2], grouped, split_column="is_test", group_by="county").notes
    assert any("75 test entities" in note for note in notes)
    assert not lexspace.probe(LAYERS[2], SPLIT, split_column="is_test").notes


def test_spaces_share_their_entities_and_splits_together_or_apart():
    whole, part = Space.from_arrays(NAMES, LAYERS[2]), Space.from_arrays(NAMES[40:], LAYERS[3, 40:])
    together = lexspace.probe({"whole": whole, "part": part}, TABLE)
    assert (together.entities, together.missing) == (SIZE - 40, NAMES[:40])
    assert together.spaces["space", "layer", "best"].rows() == [("whole", None, True), ("part", None, False)]
    apart = [entities_tested(lexspace.probe(space, TABLE)) - set(NAMES[:40]) for space in (whole, part)]
    assert entities_tested(together) == apart[0] == apart[1]


def test_the_users_test_rows_can_refute_support():
    spoilt = SPLIT.with_columns(height=np.where(IS_TEST, np.random.default_rng(2).normal(size=SIZE), FACTS[:, 0]))
    attributes = lexspace.probe(LAYERS[2], spoilt, split_column="is_test").attributes
    assert attributes["supported"].to_list() == [False, True] and attributes["gain"][0] < 0


@pytest.mark.parametrize("seed", range(3))
def test_nothing_is_supported_beside_a_worse_score(seed):
    noisy = FACTS[:, :1] + np.random.default_rng(seed).normal(0, 2.5, (SIZE, 60))
    table = (
        pl.DataFrame({"name": NAMES})
        .hstack(pl.DataFrame(noisy[:, :30]))
        .hstack(pl.DataFrame(noisy[:, 30:] > 2, [f"flag{number}x" for number in range(30)]))
    )
    attributes = lexspace.probe(LAYERS[2], table, seed=seed).attributes
    is_worse = (pl.col("nrs") > pl.col("baseline_nrs")) | (pl.col("accuracy") < pl.col("baseline_accuracy"))
    assert attributes.filter("supported").height > 10 and attributes["contradicted"].any()
    assert attributes.filter("supported", is_worse).is_empty()


@pytest.mark.parametrize("layer", range(4))
def test_the_names_latitude_and_longitude_do_no_harm(layer):
    degrees = {"latitude": 60 * np.tanh(FACTS[:, 0]), "longitude": 170 * np.tanh(FACTS[:, 1])}
    table = pl.DataFrame({"name": NAMES, **degrees})
    named = lexspace.probe(LAYERS[layer], table, splits=3)
    plain = lexspace.probe(LAYERS[layer], table.rename({"latitude": "up", "longitude": "across"}), splits=3)
    assert named.models["default"]["r2"] > plain.models["default"]["r2"] - 0.02
    assert named.geolocation.positions["error_km"].is_sorted(descending=True)


@parametrize_with_checks([lexspace.AttributeRegressor()])
def test_the_estimator_follows_scikit_learn(estimator, check):
    check(estimator)


def test_the_estimator_scores_the_known_targets():
    holed = np.where(np.random.default_rng(3).random(FACTS.shape) < 0.3, np.nan, FACTS)
    model = lexspace.AttributeRegressor().fit(LAYERS[2, ~IS_TEST], holed[~IS_TEST])
    true, predicted = holed[IS_TEST], model.predict(LAYERS[2, IS_TEST])
    expected = 1 - np.nanmean((true - predicted) ** 2, axis=0) / np.nanvar(true, axis=0)
    assert model.score(LAYERS[2, IS_TEST], true) == pytest.approx(expected.mean())


def test_the_estimator_makes_up_nothing_for_a_target_that_it_never_saw():
    model = lexspace.AttributeRegressor().fit(LAYERS[2], np.column_stack([FACTS[:, 0], np.full(SIZE, np.nan)]))
    assert np.isnan(model.predict(LAYERS[2])).mean(axis=0).tolist() == [0, 1]


def test_only_the_named_columns_are_probed():
    assert lexspace.probe(LAYERS, TABLE, only=["wealth"]).attributes["name"].to_list() == ["wealth"]
    with pytest.raises(LexspaceError, match="'health'"):
        lexspace.probe(LAYERS, TABLE, only=["health"])
