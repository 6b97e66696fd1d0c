"""`fill` from the rest of the row, and back into the user's own workbook."""

import datetime
import zipfile

import numpy as np
import openpyxl
import polars as pl
import pytest
import xlsxwriter
from threadpoolctl import threadpool_limits

from lexspace import Space, fill_table
from lexspace.cli import main

SIZE = 400
GAPS = list(range(0, SIZE, 10))


def table_with_gaps(*blanked, **columns):
    table = pl.DataFrame({"name": [f"thing {row}" for row in range(SIZE)], **columns})
    return table.with_columns(pl.when(~pl.int_range(pl.len()).is_in(GAPS)).then(column) for column in blanked)


def test_a_curved_relation_is_learnt_by_trees_whatever_the_threads():
    x = np.random.default_rng(0).uniform(-9, 9, SIZE)
    cells = fill_table(table_with_gaps("y", x=x, y=x**2)).cells
    assert cells["number"].to_numpy() == pytest.approx(x[GAPS] ** 2, abs=3)
    assert set(cells["model"]) == {"trees"}
    with threadpool_limits(1):
        assert fill_table(table_with_gaps("y", x=x, y=x**2)).cells.equals(cells)


def test_rare_labels_tell_and_a_year_is_shown_as_one(tmp_path, capsys):
    random = np.random.default_rng(0)
    creators = np.arange(SIZE) // 4
    years = random.integers(1900, 2020, 100)[creators] + random.integers(-2, 3, SIZE)
    table_with_gaps("released", creator=[f"maker {own}" for own in creators], released=years).write_csv(
        tmp_path / "in.csv"
    )
    assert main(["fill", str(tmp_path / "in.csv"), "-o", str(tmp_path / "out.csv")]) == 0
    assert np.abs(pl.read_csv(tmp_path / "out.csv")["released"].to_numpy() - years)[GAPS].mean() < 5
    assert "1,9" not in capsys.readouterr().out


def test_what_another_column_determines_is_copied_however_rare():
    states = np.arange(SIZE) // 4
    columns = {
        "code": [f"S{own}" for own in states],
        "state": [f"State {own}" for own in states],
        "tax": states * 0.137,
    }
    result = fill_table(table_with_gaps("state", "tax", **columns))
    assert result.table.select(list(columns)).equals(pl.DataFrame(columns))
    assert set(result.cells["basis"]) == {"same code"} and result.abstentions.is_empty()


def test_the_words_of_a_description_tell_and_identifiers_are_never_invented():
    random = np.random.default_rng(0)
    things = {"pan": "kitchen", "knife": "kitchen", "laptop": "tech", "cable": "tech", "rake": "garden"}
    kinds = random.choice(list(things), SIZE)
    rows = np.arange(SIZE)
    identifiers = {
        "invoiceId": 7000 + 3 * rows,
        "Order no.": 10 + rows,
        "phone": 5550100 + 7 * rows,
        "x": 880_000 + rows,
    }
    columns = {"description": [f"A fine {kind}, model {row}" for row, kind in enumerate(kinds)], "weight": 5 + rows}
    table = table_with_gaps(
        "dept",
        "number of parts",
        *identifiers,
        dept=[things[kind] for kind in kinds],
        **columns,
        **identifiers,
        **{"number of parts": 2 * rows},
    )
    result = fill_table(table)
    assert result.table["dept"].to_list() == [things[kind] for kind in kinds]
    assert set(result.cells["attribute"]) == {"dept", "number of parts"}
    assert set(result.abstentions["reason"]) == {"the column is left out: identifiers"}
    assert "phone" in fill_table(table, kinds={"phone": "number"}).cells["attribute"]


@pytest.mark.parametrize("known", [3, 40])
def test_a_table_whose_names_mostly_lack_vectors_is_filled_from_its_rows(known):
    x = np.random.default_rng(0).normal(size=SIZE)
    space = Space.from_arrays([f"thing {row}" for row in range(known)], np.column_stack([x, np.ones(SIZE)])[:known])
    result = fill_table(space, table_with_gaps("y", x=x, y=np.exp(x)))
    assert result.cells.height == len(GAPS)
    assert ("vector and known cells" in result.cells["basis"]) == (known == 40)


def test_a_very_wide_table_is_filled_block_by_block():
    random = np.random.default_rng(0)
    truth = random.normal(size=(100, 6))[:, random.integers(6, size=1200)] + random.normal(0, 0.3, (100, 1200))
    hidden = random.random(truth.shape) < 0.02
    table = pl.DataFrame(np.where(hidden, np.nan, truth), [f"m{column:x}_" for column in range(1200)]).fill_nan(None)
    result = fill_table(table)
    errors = np.abs(result.table.drop("predicted").to_numpy() - truth)[hidden]
    assert np.isnan(errors).mean() < 0.05 and np.nanmean(errors) < 0.3


@pytest.fixture
def workbook(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "stock.xlsx") as book:
        sheet, money, day = (
            book.add_worksheet("Stock"),
            *(book.add_format({"num_format": own}) for own in ("0.00 €", "d mmm yy")),
        )
        sheet.write("B1", "Stock report")
        sheet.write_row("B3", ["name", "price", "cost", "added", "kind", "margin"], book.add_format({"bold": True}))
        for row in range(3, 83):
            price, is_gap = 10.5 + row, row == 40
            sheet.write_row(row, 1, [f"item {row}", price])
            sheet.write_formula(row, 6, f"=C{row + 1}-D{row + 1}", None, price if is_gap else price / 2)
            if not is_gap:
                sheet.write(row, 3, "n/a" if row == 50 else price / 2, money)
                sheet.write(row, 4, datetime.date(2020, 1, 1) + datetime.timedelta(days=7 * row), day)
                sheet.write_string(row, 5, "=low" if row < 60 else "high")
        chart = book.add_chart({"type": "line"})
        chart.add_series({"values": "=Stock!$C$4:$C$83"})
        sheet.insert_chart("K3", chart)
        sheet.write_comment("C4", "checked")
        book.add_worksheet("Notes").write_formula("A1", "=SUM(Stock!D4:D83)")
    return tmp_path / "stock.xlsx"


def test_a_workbook_comes_back_whole(workbook, tmp_path):
    result = fill_table(workbook, output=tmp_path / "out.xlsx")
    before, after = (zipfile.ZipFile(path) for path in (workbook, tmp_path / "out.xlsx"))
    changed = {name for name in before.namelist() if before.read(name) != after.read(name)}
    assert not any(part in name for name in changed for part in ("chart", "drawing", "comment", "sheet2"))

    old, book = openpyxl.load_workbook(workbook)["Stock"], openpyxl.load_workbook(tmp_path / "out.xlsx")
    sheet = book["Stock"]
    new = {cell.coordinate for row in sheet for cell in row if cell.value != old[cell.coordinate].value}
    assert new == {"D41", "E41", "F41", "D51", "H3", "H41", "H51"}
    assert (sheet["D41"].value, sheet["D41"].number_format) == (pytest.approx(25.25, abs=1), "0.00 €")
    assert abs(sheet["E41"].value - datetime.datetime(2020, 10, 7)).days < 10
    assert (sheet["F41"].value, sheet["F41"].data_type) == ("=low", "s")
    assert sheet["D41"].fill.fgColor.rgb != sheet["D42"].fill.fgColor.rgb
    assert (sheet["H3"].value, sheet["H3"].font.b, book.calculation.fullCalcOnLoad) == ("predicted", True, True)
    assert book.sheetnames == ["Stock", "Notes", "lexspace predictions"]
    assert [row[4] for row in book.worksheets[-1].values][1:] == result.cells["low"].to_list()

    again = fill_table(tmp_path / "out.xlsx", output=tmp_path / "again.xlsx")
    assert again.cells.equals(result.cells)
    assert openpyxl.load_workbook(tmp_path / "again.xlsx").sheetnames == book.sheetnames


def test_a_long_sheet_gets_its_new_rows_below_everything(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["name", "year", "sales"])
    for row in (
        [f"firm {at}", 2010 + year, 100 * at + year] for at in range(1, 9) for year in range(5) if (at, year) != (2, 2)
    ):
        book.active.append(row)
    book.save(tmp_path / "in.xlsx")
    fill_table(tmp_path / "in.xlsx", output=tmp_path / "out.xlsx")
    assert list(openpyxl.load_workbook(tmp_path / "out.xlsx").worksheets[0].values)[-1] == (
        "firm 2",
        2012,
        202,
        "sales",
    )


def test_a_part_follows_exactly_from_the_total():
    one, other, noise = np.random.default_rng(0).integers(1000, size=(3, SIZE))
    result = fill_table(table_with_gaps("rent", rent=one, food=other, noise=noise, total=one + other))
    assert result.table["rent"].to_list() == one.tolist() and set(result.cells["model"]) == {"equation"}


def test_nothing_is_invented_for_a_kind_without_the_attribute_nor_for_a_total():
    x = np.random.default_rng(0).normal(size=SIZE)
    kinds = ["book" if row in GAPS else "film" for row in range(SIZE)]
    table = table_with_gaps("length", kind=kinds, x=x, length=np.exp(x))
    table = pl.concat([table, pl.DataFrame({"name": ["Total", "Source: a survey"], "x": [9.0, None]})], how="diagonal")
    result = fill_table(table)
    assert result.cells.is_empty() and result.abstentions["reason"].str.contains("of its kind").sum() == len(GAPS)
    assert fill_table(table, exclude=["kind"]).cells.height == len(GAPS)


def test_a_new_name_gets_no_other_names_code():
    states = np.arange(SIZE) // 40
    names = [f"State {own}" if row else "Unheard" for row, own in enumerate(states)]
    result = fill_table(table_with_gaps("code", state=names, code=[f"S{own}" for own in states], x=states + 0.5))
    assert result.abstentions["entity"].to_list() == ["thing 0"]


def test_a_cover_sheet_is_passed_over_and_any_sheet_can_be_named(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        book.add_worksheet("About").write_row(0, 0, ["Made for the board in", 2024])
        for title, factor in (("North", 2), ("South", 3)):
            sheet = book.add_worksheet(title)
            sheet.write_row(0, 0, ["name", "units", "takings"])
            for row in range(1, 31):
                sheet.write_row(row, 0, [f"shop {row}", row * row, None if row == 7 else factor * row * row])
    assert fill_table(path).cells["number"].to_list() == [98]
    fill_table(path, sheet="south", output=tmp_path / "out.xlsx")
    filled = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert (filled["North"]["C8"].value, filled["South"]["C8"].value) == (None, 147)
    with pytest.raises(ValueError, match=r"no sheet 'East'\. It has: 'About', 'North'"):
        fill_table(path, sheet="East")


def test_a_total_is_found_though_its_parts_are_rounded():
    parts = np.random.default_rng(0).lognormal(15, 2, (100, 2))
    rounded = np.vectorize(lambda number: round(float(f"{number:.7g}")))(np.column_stack([parts, parts.sum(axis=1)]))
    table = pl.DataFrame(rounded, ["urban", "rural", "total"]).with_columns(
        name=pl.format("land {}", pl.int_range(100))
    )
    cell = fill_table(table.with_columns(pl.when(pl.col("name") != "land 3").then("rural"))).cells.row(0, named=True)
    assert (cell["model"], cell["number"]) == ("equation", pytest.approx(rounded[3, 1], rel=1e-4))


def test_a_record_holder_may_pass_the_known_range():
    random = np.random.default_rng(0)
    size = np.append(random.normal(1000, 100, 99), 1700)
    table = pl.DataFrame(
        {"name": [f"land {row}" for row in range(100)], "size": size, "yield": size + random.normal(0, 10, 100)}
    )
    cell = fill_table(table.with_columns(pl.when(pl.col("size") < 1700).then("yield"))).cells.row(0, named=True)
    assert cell["low"] < cell["high"] and cell["high"] > table["yield"][:99].max()
