"""What `fill` predicted is never taken for a fact."""

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import lexspace


def wide_table():
    random = np.random.default_rng(0)
    size = random.normal(size=200)
    table = pl.DataFrame(
        {
            "name": [f"thing {number}" for number in range(200)],
            "size": size.round(2),
            "weight|kg": (3 * size + random.normal(0, 0.3, 200)).round(2),
            "kind": np.where(size > 0, "big", "small"),
            "tags": np.where(size > 0, "tall|wide", "low|thin"),
        }
    )
    hidden = {name: pl.Series(random.random(200) < 0.15) for name in table.columns[1:]}
    return table.with_columns(pl.when(~rows).then(name) for name, rows in hidden.items())


def long_table():
    table = wide_table().cast(pl.String).unpivot(index="name", variable_name="attribute").drop_nulls()
    return table.with_columns(pl.col("value").str.split("|")).explode("value").sort("name", maintain_order=True)


@pytest.mark.parametrize("table", [wide_table, long_table])
@pytest.mark.parametrize("kind", ["csv", "parquet", "xlsx"])
def test_a_filled_table_is_filled_as_the_given_one_was(tmp_path, table, kind):
    first = lexspace.fill_table(table(), output=tmp_path / f"once.{kind}")
    second = lexspace.fill_table(tmp_path / f"once.{kind}", output=tmp_path / f"twice.{kind}")
    assert first.cells.height > 50
    assert_frame_equal(second.cells, first.cells)
    assert second.table.shape == first.table.shape
    assert second.table["predicted"].equals(first.table["predicted"])


def test_a_marked_cell_has_no_say_and_an_unmarked_one_stays(caplog):
    first = lexspace.fill(wide_table())
    predicted = pl.col("predicted") == "size"
    tampered = first.with_columns(size=pl.when(predicted).then(1e6).otherwise("size"))
    assert_frame_equal(lexspace.fill(tampered), first)
    assert "as earlier predictions" in caplog.text
    confirmed = tampered.with_columns(pl.when(~predicted).then("predicted"))
    assert (lexspace.fill(confirmed)["size"] == 1e6).sum() == first.filter(predicted).height


def test_marks_are_known_among_other_columns_of_a_pandas_frame():
    first = lexspace.fill(wide_table().to_pandas()).drop(columns="tags").assign(remark="checked")
    marked = first["predicted"] == "size"
    first.loc[marked, "size"] = 1e6
    second = lexspace.fill(first)
    assert list(second.columns) == list(first.columns) and set(second["remark"]) == {"checked"}
    assert marked.any() and second["size"].max() < 10


def test_probe_does_not_score_against_predictions():
    space = lexspace.Space.from_arrays(wide_table()["name"], np.random.default_rng(1).normal(size=(200, 5)))
    given, filled = (lexspace.probe(space, table) for table in (wide_table(), lexspace.fill(wide_table())))
    assert_frame_equal(filled.attributes, given.attributes)


@pytest.mark.parametrize("table", [wide_table, long_table])
def test_an_excluded_column_keeps_its_predictions_and_their_marks(table):
    first = lexspace.fill(table())
    second = lexspace.fill(first, exclude=["size"])
    own = pl.col("attribute") == "size" if "attribute" in first else pl.lit(True)
    column = "value" if "attribute" in first else "size"
    cells = pl.col(column), pl.col("predicted").str.contains(column).fill_null(False)
    assert first.filter(own).select(cells)["predicted"].sum() > 10
    assert_frame_equal(second.filter(own).select(cells), first.filter(own).select(cells))


def test_a_column_whose_name_looks_like_a_formula_keeps_its_marks(tmp_path):
    first = lexspace.fill_table(wide_table().rename({"size": "-ed"}), output=tmp_path / "once.csv")
    assert lexspace.fill_table(tmp_path / "once.csv").cells.height == first.cells.height
