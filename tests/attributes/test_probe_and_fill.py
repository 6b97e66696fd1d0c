"""`probe` and `fill` on a made-up world, whose vectors encode some attributes and not others."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy.sparse import csr_array

from lexspace import LexspaceError, Space
from lexspace.attributes.filling.fill import fill, fill_table
from lexspace.attributes.probing.probe import probe
from lexspace.space.imported import ImportedSpace

SIZE = 300
NAMES = [f"land{row}" for row in range(SIZE)]
VECTORS = np.random.default_rng(0).normal(size=(SIZE, 12))
SPACE = Space.from_arrays(NAMES, VECTORS)


@pytest.fixture(scope="module")
def world():
    noise = np.random.default_rng(1).normal(size=(6, SIZE))
    return pl.DataFrame(
        {
            "name": NAMES,
            "latitude": 20 * VECTORS[:, 0],
            "longitude": 40 * VECTORS[:, 1],
            "wealth": np.exp(8 + VECTORS[:, 2] + 0.3 * noise[0]).round().astype(int),
            "coastal": VECTORS[:, 3] + 0.3 * noise[1] > 0,
            "region": np.array(["north", "south", "east"])[VECTORS[:, 4:7].argmax(axis=1)],
            "height": noise[2],
            "weight": noise[2] + 0.2 * noise[3],
            "lottery": np.exp(3 * noise[4]),
        }
    )


@pytest.fixture(scope="module")
def probed(world):
    return probe(SPACE, world, splits=2)


def blank(table, rows, *columns):
    return table.with_columns(pl.when(~pl.int_range(pl.len()).is_in(list(rows))).then(pl.col(columns)))


def test_the_models_rank_as_in_the_paper(probed):
    nrs = {model: scores["nrs"] for model, scores in probed.models.items()}
    assert nrs["ref2ref"] < nrs["dist2ref"] < nrs["baseline"]
    assert probed.models["default"]["distance_r"] > 0.9
    assert probed.models["default"]["f1"] > 0.8
    assert probed.comparisons.filter(model="default", other="baseline")["p_value"].max() < 0.001
    assert probed.geolocation.positions["error_km"].median() < 1000


def test_only_encoded_attributes_are_supported(probed):
    assert probed.attributes.filter(~pl.col("supported"))["name"].to_list() == ["height", "weight", "lottery"]
    assert probed.groups.filter(group="region").select("size", "coverage", "worse").row(0) == (3, SIZE, False)


def test_shuffled_names_support_nothing(world):
    assert not probe(Space.from_arrays(NAMES[::-1], VECTORS), world).attributes["supported"].any()


def test_twins_and_groups_do_not_vouch_for_each_other(world):
    twins = pl.concat([world.head(100)] * 2).with_columns(family=pl.int_range(200) % 100)
    assert not probe(SPACE, twins).attributes.filter(name="lottery")["supported"].item()
    cousins = Space.from_arrays(NAMES[:200], np.tile(VECTORS[:100], (2, 1)) + 0.01 * VECTORS[100:])
    result = probe(cousins, twins.with_columns(name=pl.Series(NAMES[:200])), group_by="family")
    assert not result.attributes.filter(name="lottery")["supported"].item()
    tested = {NAMES.index(name) for name in result.predictions["entity"]}
    assert tested == {(row + 100) % 200 for row in tested}


def test_a_split_column_names_the_test_entities(world):
    table = world.with_columns(part=pl.Series(["Test"] * 30 + ["train"] * 270))
    assert set(probe(SPACE, table, split_column="part").predictions["entity"]) == set(NAMES[:30])
    with pytest.raises(LexspaceError, match="must say train, validation or test"):
        probe(SPACE, world, split_column="region")


def test_names_without_vectors_are_listed_aliased_or_refused(world):
    table = world.with_columns(pl.col("name").replace({"land0": "Atlantis", "land1": "LAND1", "land2": "Zwei"}))
    result = probe(SPACE, table, aliases={"Zwei": "land2"})
    assert (result.missing, result.approximate, result.entities) == (["Atlantis"], {"LAND1": "land1"}, SIZE - 1)
    with pytest.raises(LexspaceError, match=r"only 100 of the 300 .*'land100'"):
        probe(Space.from_arrays(NAMES[:100], VECTORS[:100]), world)
    with pytest.raises(LexspaceError, match=r"too small.*'land0'"):
        probe(SPACE, world.head(8))


def test_vectors_without_names_are_matched_by_row(world, probed):
    assert probe(ImportedSpace(None, VECTORS), world.drop("name"), splits=2).models == probed.models
    with pytest.raises(LexspaceError, match="matched in order"):
        probe(ImportedSpace(None, VECTORS[1:]), world)


def test_dense_evidence_names_entities_on_the_predicted_side(world, probed):
    wealth = dict(world.select("name", "wealth").iter_rows())
    richest = probed.predictions.filter(attribute="wealth").sort("predicted").row(-1, named=True)
    assert probed.evidence_kind == "entities"
    assert [wealth[name] > world["wealth"].median() for name in richest["because"]] == [True] * 3


def test_named_contexts_explain_attributes_and_predictions(world):
    counts = (np.random.default_rng(2).random((SIZE, 400)) < 0.05) * 1.0
    counts[:, 7] = 2 * world["coastal"].to_numpy()
    space = ImportedSpace(NAMES, csr_array(counts), columns=["harbour" if n == 7 else f"c{n}" for n in range(400)])
    assert probe(space, world).evidence.filter(attribute="coastal")["source"][0] == "harbour"
    cells = fill_table(space, blank(world, world["coastal"].arg_true()[:5], "coastal")).cells
    assert cells["because"].list.first().to_list() == ["harbour"] * 5


def test_fill_predicts_what_it_can_and_abstains_from_the_rest(world):
    result = fill_table(SPACE, blank(blank(world, [0], "wealth", "weight", "lottery"), [1], *world.columns[1:]))
    assert result.abstentions.select("entity", "attribute").rows() == [
        ("land0", "lottery"),
        *(("land1", name) for name in ("height", "weight", "lottery")),
    ]
    cells = {(cell["entity"], cell["attribute"]): cell for cell in result.records()}
    assert cells["land0", "weight"]["value"] == pytest.approx(world["weight"][0], abs=0.5)
    assert cells["land1", "region"]["value"] == world["region"][1]
    assert cells["land1", "region"]["basis"] == "vector"
    assert result.table["predicted"].to_list()[:3] == [
        "wealth|weight",
        "latitude|longitude|wealth|coastal|region",
        None,
    ]
    assert_frame_equal(result.table.drop("predicted")[2:], world[2:])
    gains = dict(result.attributes.select("name", "vector_gain").iter_rows())
    assert gains["wealth"] > 0.7 > 0.1 > gains["weight"]


def test_fill_needs_no_vector(world):
    table = blank(blank(world, [0], "weight"), [1], *world.columns[1:])
    for space in (None, Space.from_arrays(NAMES[2:], VECTORS[2:])):
        result = fill_table(space, table)
        assert result.cells.select("entity", "attribute", "basis").rows() == [("land0", "weight", "known cells")]
        assert set(result.abstentions["reason"]) == {"the row has no vector and no known cell"}


@pytest.mark.parametrize("whole_rows", [False, True])
def test_intervals_and_probabilities_are_calibrated(world, whole_rows):
    table, random = world, np.random.default_rng(3)
    for column in world.columns[1:]:
        table = blank(table, range(100) if whole_rows else random.choice(SIZE, 70), column)
    cells = fill_table(SPACE, table).records()
    truth = [world[cell["attribute"]][NAMES.index(cell["entity"])] for cell in cells]
    pairs = list(zip(cells, truth, strict=True))
    assert (
        0.72 < np.mean([cell["low"] <= true <= cell["high"] for cell, true in pairs if not cell["probability"]]) < 0.88
    )
    chances = [(cell["probability"], cell["value"] == str(true).lower()) for cell, true in pairs if cell["probability"]]
    claimed, right = np.mean(chances, axis=0)
    assert claimed == pytest.approx(right, abs=0.07)


def test_a_missing_year_of_a_smooth_series_is_interpolated(world):
    table = world.select("name", **{f"gdp_{2000 + n}": pl.col("wealth") * (10 + n) for n in range(5)})
    richest = world["wealth"].arg_max()
    (cell,) = fill_table(blank(table, [richest], "gdp_2002")).records()
    assert (cell["value"], cell["basis"]) == (table["gdp_2002"][richest], "neighbouring years")


def test_a_likely_rare_category_is_left_empty(world):
    kind = pl.when(pl.col("latitude") > 0).then(pl.lit("common")).otherwise(pl.col("name"))
    table = blank(world.with_columns(kind=kind), [world["latitude"].arg_min(), world["latitude"].arg_max()], "kind")
    result = fill_table(SPACE, table)
    assert [cell["value"] for cell in result.records()] == ["common"]
    assert result.abstentions["reason"].to_list() == ["most likely a rare value"]


def test_pandas_comes_back_with_its_index_and_types(world):
    frame = pd.DataFrame(blank(world, [0], "latitude", "region").to_dict(as_series=False))
    frame = frame.astype({"region": "category"}).set_index("name")
    filled = fill(SPACE, frame)
    pd.testing.assert_frame_equal(filled.drop(columns="predicted").iloc[1:], frame.iloc[1:])
    assert filled.loc["land0", ["region", "predicted"]].tolist() == [world["region"][0], "latitude|region"]
    assert frame.isna().sum().sum() == 2


def test_a_long_table_gains_marked_rows(world):
    long = world.select("name", "height", "weight").unpivot(index="name")[1:]
    for given in (long, pd.DataFrame(long.to_dict(as_series=False))):
        filled = fill(given)
        assert type(filled) is type(given)
        assert [list(filled[name])[-1] for name in filled.columns] == [
            *("land0", "height", pytest.approx(world["height"][0], abs=0.5), "value")
        ]


def test_the_written_file_keeps_given_cells_and_their_style(world, tmp_path):
    lines = [
        f"{name};{f'{a:.1f}%'.replace('.', ',')};{'Yes' if a > 0 else 'No'}" for name, a in world[:, :2].iter_rows()
    ]
    north = world["latitude"].arg_max()
    lines[north] = f"land{north};..;"
    lines.append("=cmd();1,0%;Yes")
    source, output = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_text("\n".join(["name;share;north", *lines]))
    (share, _) = fill_table(SPACE, source, output=output).records()
    expected = [f"{line};" for line in lines]
    expected[north] = f"land{north};{share['value']:g}%;Yes;share|north".replace(".", ",")
    expected[-1] = "'" + expected[-1]
    assert output.read_text().splitlines() == ["name;share;north;predicted", *expected]
    assert fill_table(SPACE, output).table.columns == ["name", "share", "north", "predicted"]
    with pytest.raises(LexspaceError, match="overwrite"):
        fill_table(SPACE, source, output=source)


def test_a_table_without_gaps_comes_back_as_it_was(world):
    result = fill_table(SPACE, world)
    assert result.cells.is_empty()
    assert_frame_equal(result.table.drop("predicted"), world)


def test_longitudes_are_not_averaged_across_the_date_line():
    random = np.random.default_rng(0)
    region = np.arange(SIZE) % 3
    longitude = (np.array([180, 20, 100])[region] + random.normal(0, 8, SIZE) + 180) % 360 - 180
    columns = {"region": np.array(["Pacific", "Europe", "Asia"])[region], "latitude": random.normal(0, 20, SIZE)}
    table = pl.DataFrame({"name": NAMES, **columns, "longitude": longitude})
    cells = fill_table(blank(table, range(0, 90, 3), "longitude")).cells
    assert cells.height == 30 and cells["number"].abs().is_between(170, 180).all()
    assert (cells["high"] - cells["low"]).is_between(5, 40).all()
