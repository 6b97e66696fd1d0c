"""`fill` on series: an entity's own history comes first, in the column's own units."""

import datetime

import numpy as np
import polars as pl
import pytest

from lexspace import fill, fill_table

SIZES = 100 * 1.3 ** np.arange(30)


def panel(periods, value_of, entities=30, **columns):
    """`value_of` takes an entity's size and a period's place. The last period is unknown."""
    rows = [
        {"name": f"firm {at}", **period, "sales": None if step == len(periods) - 1 else float(value_of(size, step))}
        for at, size in enumerate(SIZES[:entities])
        for step, period in enumerate(periods)
    ]
    return pl.DataFrame(rows).with_columns(**columns)


def years(count):
    return [{"year": 2010 + step} for step in range(count)]


@pytest.mark.parametrize("entities", [1, 3, 30])
@pytest.mark.parametrize("value_of", [lambda size, step: size * 1.1**step, lambda size, step: size * (3 + step)])
def test_growth_goes_on_into_a_wholly_new_year_and_past_the_known_range(value_of, entities):
    cells = fill_table(panel(years(9), value_of, entities)).cells
    assert cells["number"].to_numpy() == pytest.approx(value_of(SIZES[:entities], 8), rel=0.01)
    assert set(cells["basis"]) == {"own history"} and set(cells["model"]) == {"series"}


def test_a_constant_stays_and_is_certain_only_where_nothing_ever_changes():
    constant = fill_table(panel(years(5), lambda size, step: round(size))).cells
    assert (
        constant["number"].to_list() == constant["low"].to_list() == constant["high"].to_list() == list(SIZES.round())
    )
    mixed = fill_table(panel(years(5), lambda size, step: round(size + (size > 9000) * step**2 * 99))).cells
    assert mixed["number"][:10].to_list() == list(SIZES.round()[:10])
    assert (mixed["low"] < mixed["high"]).all()


MONTHS = [datetime.date(2020 + step // 12, 1 + step % 12, 1) for step in range(36)]
SPELLINGS = {
    "dates": lambda day: {"date": day},
    "ISO": lambda day: {"month": f"{day:%Y-%m}"},
    "day first": lambda day: {"date": f"{day:%d/%m/%Y}"},
    "month first": lambda day: {"date": f"{day:%m/%d/%Y}"},
    "names": lambda day: {"period": f"{day:%b %Y}"},
    "Eurostat": lambda day: {"time": f"{day:%YM%m}"},
    "two columns": lambda day: {"year": day.year, "month": f"{day:%B}"},
    "two columns of numbers": lambda day: {"year": day.year, "month": day.month},
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_december_is_like_other_decembers_however_months_are_spelt(spelling):
    def value_of(size, step):
        return size * 1.01**step * (2 if step % 12 == 11 else 1 + step % 3 / 10)

    table = panel(list(map(SPELLINGS[spelling], MONTHS)), value_of, 8).sample(fraction=1, shuffle=True, seed=0)
    assert fill_table(table).cells["number"].sort().to_numpy() == pytest.approx(value_of(SIZES[:8], 35), rel=0.03)


def test_quarters_in_headings_follow_time_and_not_the_order_of_columns():
    quarters = {f"Q{1 + step % 4} {2020 + step // 4}": SIZES * (10 + step) for step in (5, 0, 3, 1, 4, 2, 6)}
    table = pl.DataFrame({"name": [f"firm {at}" for at in range(30)], **quarters})
    table[4, "Q4 2020"] = None
    assert fill(table)["Q4 2020"][4] == pytest.approx(SIZES[4] * 13, rel=1e-3)


def test_a_series_that_moves_with_another_follows_it_and_intervals_hold():
    random = np.random.default_rng(0)
    prices = np.exp(random.normal(0, 0.2, (150, 10)).cumsum(axis=1))
    truth = (prices * np.exp(random.normal(0, 0.02, prices.shape)) * np.geomspace(1, 1e9, 150)[:, None]).ravel()
    hidden = random.random(truth.shape) < 0.2
    keys = {"name": np.repeat([f"land {at}" for at in range(150)], 10), "year": np.tile(range(2000, 2010), 150)}
    table = pl.DataFrame(keys | {"price": prices.ravel(), "exports": np.where(hidden, np.nan, truth)}).fill_nan(None)
    cells = fill_table(table).cells
    assert np.mean(np.abs(np.log(cells["number"].to_numpy() / truth[hidden]))) < 0.04
    covered = ((cells["low"].to_numpy() <= truth[hidden]) & (truth[hidden] <= cells["high"].to_numpy())).astype(float)
    assert [0.7 < half.mean() < 0.92 for half in np.array_split(covered, 2)] == [True, True]


def test_an_added_row_carries_what_is_constant_for_its_entity():
    table = panel(years(6), lambda size, step: size + step, code=pl.col("name").str.replace("firm ", "F-"))
    filled = fill(table.filter((pl.col("name") != "firm 3") | (pl.col("year") != 2012)))
    assert filled.row(-1) == ("firm 3", 2012, pytest.approx(SIZES[3] + 2), "F-3", "sales")


def test_a_history_reaches_only_so_far_and_none_goes_by_the_row():
    table = panel(years(14), lambda size, step: size + step, staff=pl.col("sales") / 7)
    is_gone = ((pl.col("name") == "firm 0") & (pl.col("year") > 2011)) | (pl.col("name") == "firm 15")
    result = fill_table(table.with_columns(pl.when(~is_gone).then("sales")))
    too_far = result.abstentions.filter(entity="firm 0")
    assert too_far["attribute"].to_list() == [f"sales::{year}" for year in range(2017, 2024)]
    from_row = result.cells.filter(pl.col("attribute").str.starts_with("sales"), entity="firm 15")
    assert set(from_row["basis"]) == {"known cells"}
    assert from_row["number"].to_numpy() == pytest.approx(SIZES[15], rel=0.3)


def test_a_birthday_is_an_attribute_and_no_period():
    days = [datetime.date(1990, 1, 1) + datetime.timedelta(days=100 * at) for at in range(40)]
    table = pl.DataFrame({"name": [f"member {at}" for at in range(40)], "date": days, "age": range(80, 40, -1)})
    table[20, "date"] = None
    result = fill_table(table)
    assert abs(result.table["date"][20] - days[20]).days < 150
    assert result.cells["value"][0] == str(result.table["date"][20])
    assert result.intervals(result.cells).str.contains(r"^199\d-\d\d-\d\d to 199\d-").all()


def test_growth_passes_100_but_a_percentage_does_not():
    assert fill_table(panel(years(9), lambda size, step: 63 + 5 * step, 1)).cells["number"][0] == 103
    shares = fill_table(panel(years(9), lambda size, step: min(100, 70 + np.log(size) + 3 * step))).cells
    assert shares["high"].max() == 100


@pytest.mark.parametrize("periods", [{"year": range(2001, 2013)}, {"month": MONTHS[:12]}, {"": MONTHS[:12]}])
def test_one_series_needs_no_name(periods):
    table = pl.DataFrame(periods | {"revenue": [*range(100, 200, 10), None, None]})
    assert fill(table)["revenue"].to_list()[-2:] == [200, 210]


@pytest.mark.parametrize("spelling", ["%b", "%b-%y", "%Y%m", "FY%m"])
def test_short_headings_are_periods(spelling):
    steps = {day.strftime(spelling): [10.0 + at, 50.0 + 2 * at, 7.0 + at] for at, day in enumerate(MONTHS[:8])}
    table = pl.DataFrame({"name": ["north", "south", "west"], **steps})
    table[1, table.columns[-1]] = None
    assert fill(table)[1, table.columns[-1]] == 64


def test_a_panel_may_have_two_keys_and_seasons_that_add():
    rows = [
        (region, product, 2020 + at // 4, f"Q{1 + at % 4}", None if at == 15 else 100 + 5 * at + size * (at % 4 == 3))
        for region in ("north", "south")
        for product, size in (("tea", 80), ("rice", 30))
        for at in range(16)
    ]
    table = pl.DataFrame(rows, ["region", "product", "year", "quarter", "sales"], orient="row")
    assert fill_table(table).cells["number"].to_list() == [255, 205, 255, 205]


def test_a_written_percentage_stops_at_100():
    table = pl.DataFrame({"year": range(2001, 2009), "cover": [*(f"{80 + 3 * at}.0%" for at in range(7)), None]})
    assert fill(table)["cover"][-1] == "100%"


@pytest.mark.parametrize("seed", range(4))
def test_one_noisy_series_keeps_its_december_peak(seed):
    months = [f"{2020 + at // 12}-{1 + at % 12:02}" for at in range(48)]
    truth = 1000 + 10 * np.arange(48) + 600 * (np.arange(48) % 12 == 11) + np.random.default_rng(seed).normal(0, 10, 48)
    table = pl.DataFrame({"month": months, "sales": truth})
    table[[20, 35, 47], "sales"] = None
    assert fill(table)["sales"].to_numpy() == pytest.approx(truth, rel=0.07)
