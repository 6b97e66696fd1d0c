import random

import polars as pl
import pytest

from lexspace import LexspaceError
from lexspace.inputs.tables.numbers import parse_numbers
from lexspace.inputs.tables.reading import read_table


def parse(*cells, **options):
    numbers = parse_numbers(pl.Series("size", cells), **options)
    return None if numbers is None else numbers.to_list()


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,125", "12"], [1125, 12]),
        (["1,125", "1,5"], [1.125, 1.5]),
        (["1.125", "1.125,5"], [1125, 1125.5]),
        (["1.125", "2"], [1.125, 2]),
        (["0,125", "3,125"], [0.125, 3.125]),
        (["1 125,5", "1\u202f000", "1'000"], [1125.5, 1000, 1000]),
        (["12,34,567"], [1234567]),
        (["12%", "$40", "-$4", "$-4", "4 €", "(4)", "−4", " 1e6 ", "+.5"], [12, 40, -4, -4, 4, -4, -4, 1e6, 0.5]),
        (["1", "..", "-", "n/a", "NA", "#N/A", " ", None, "NaN", "inf"], [1] + [None] * 9),
        ([1.5, float("nan"), float("inf")], [1.5, None, None]),
        (["5"] * 5000 + ["1,125"], [5] * 5000 + [1125]),
        (["NA", "FR", "12"], None),
        (["2020-01-31", "1.2.2020"], None),
        (["..", None], None),
        ([True, False], None),
    ],
)
def test_a_column_is_read_as_a_whole(cells, numbers):
    assert parse(*cells) == numbers


def test_a_bad_cell_among_numbers_is_named():
    with pytest.raises(LexspaceError, match="row 3: '1O' in column 'size' is not a number"):
        parse("1", "2", "1O", "4", "5")


def test_two_decimal_marks_are_refused():
    with pytest.raises(LexspaceError, match=r"row 3: '3,5'.*another decimal mark"):
        parse("1.5", "2.5", "3,5")


def test_other_columns_settle_an_ambiguous_one(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("name;size;share\nChad;1.125;0,5\n")
    assert read_table(path).numbers("size").to_list() == [1125]
    path.write_text("name;size;share\nChad;1.125;5\n")
    with pytest.raises(LexspaceError, match=r"line 2: '1\.125'.*decimal mark or a thousands mark"):
        read_table(path).numbers("size")


@pytest.mark.parametrize("marks", [",.", ".,", " ,", "'."])
def test_formatted_numbers_read_back(marks):
    rng = random.Random(0)
    numbers = [round(rng.uniform(-1, 1) * 10 ** rng.randrange(9), 2) for _ in range(200)]
    assert parse(*(f"{number:,.2f}".translate(str.maketrans(",.", marks)) for number in numbers)) == numbers
