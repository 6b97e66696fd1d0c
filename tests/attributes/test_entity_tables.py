"""Entity tables, as users lay them out and spell them."""

import numpy as np
import pytest

from lexspace import LexspaceError
from lexspace.attributes import entity_names
from lexspace.attributes.filling.fill import fill_table
from lexspace.inputs.entities.layouts import find_table_layout
from lexspace.inputs.entities.matrix import read_entities
from lexspace.inputs.tables.reading import read_table

NAMES = [f"Land {letter}{other}" for letter in "abcdef" for other in "abcde"]
FACTS = [
    (name, kind, year, 100 * row + year % 10 + len(kind))
    for row, name in enumerate(NAMES)
    for kind in ("gdp", "area")
    for year in (2000, 2001, 2002)
]
SERIES = [(*FACTS[at][:2], *(fact[3] for fact in FACTS[at : at + 3])) for at in range(0, len(FACTS), 3)]
WORLD_BANK = [
    '"Data Source","World Development Indicators",\n\n"Last Updated Date","2024-01-01",\n',
    '"Country Name","Country Code","Indicator Name","Indicator Code","2000","2001","2002",',
    *(
        f'"{name}","{name[-2:].upper()}X","{kind}","X.{kind.upper()}","{a}","{b}","{c}",'
        for name, kind, a, b, c in SERIES
    ),
]
LAYOUTS = {
    "long": ["entity,attribute,value", *(f"{name},{kind}::{year},{value}" for name, kind, year, value in FACTS)],
    "long, reordered": [
        "Value;Attribute;Entity",
        *(f"{value};{kind}::{year};{name}" for name, kind, year, value in FACTS),
    ],
    "long, no header": [f"{name}\t{kind}::{year}\t{value}" for name, kind, year, value in FACTS],
    "with years": ["country,indicator,year,value", *(",".join(map(str, fact)) for fact in FACTS)],
    "world bank": WORLD_BANK,
    "panel": [
        "country,year,gdp,area",
        *(f"{name},{year},{value},{value + 1}" for name, kind, year, value in FACTS if kind == "gdp"),
    ],
    "wide": [
        ",country," + ",".join(f"{kind}::{year}" for _, kind, year, _ in FACTS[:6]),
        *(
            f"{row}, {name} ," + ",".join(str(fact[3]) for fact in FACTS if fact[0] == name)
            for row, name in enumerate(NAMES)
        ),
    ],
}


@pytest.fixture
def write(tmp_path):
    def write(lines):
        (tmp_path / "table.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
        return tmp_path / "table.csv"

    return write


def read(path, exclude=(), kinds=None, filling=False):
    return read_entities(find_table_layout(read_table(path)), exclude, kinds or {}, 5, reserved=(), filling=filling)


def one_column(cells):
    return ["name\tsize\tcolumn", *(f"{name}\t{row}\t{cells[row % len(cells)]}" for row, name in enumerate(NAMES))]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_attributes(write, layout):
    path = write(LAYOUTS[layout])
    entities = read(path)
    assert entity_names(path) == NAMES
    assert entities.values.size == len(FACTS)
    for name, kind, year, value in FACTS:
        assert entities.values[NAMES.index(name), entities.attributes.index(f"{kind}::{year}")] == value


@pytest.mark.parametrize(
    ("cells", "kind", "attributes"),
    [
        (["1,125", "12%", "$40", "..", "1e6"], "number", {"": [1125, 12, 40, np.nan, 1e6]}),
        (["Yes", "no", "n/a", "TRUE"], "boolean", {"": [1, 0, np.nan, 1]}),
        (["2000-01-01", "2010-07-02"], "date", {"": [2000, 2010.5]}),
        (["01/07/2000", "31/12/2009"], "date", {"": [2000.5, 2010]}),
        (["NA", "DE", ""], "category", {"::DE": [0, 1, np.nan], "::NA": [1, 0, np.nan]}),
        (["NA", "red", "none"], "category", {"::none": [np.nan, 0, 1], "::red": [np.nan, 1, 0]}),
        (["007", "7"], "category", {"::007": [1, 0], "::7": [0, 1]}),
        (["en | fr", "fr", "en"], "categories", {"::en": [1, 0, 1], "::fr": [1, 1, 0]}),
        (["café", "café", "Cafe\u0301.", "tea"], "category", {"::café": [1, 1, 1, 0], "::tea": [0, 0, 0, 1]}),
        (["5"], "left out", {}),
        ([f"id-{row}" for row in range(30)], "left out", {}),
    ],
)
def test_kinds_are_inferred(write, cells, kind, attributes):
    entities = read(write(one_column(cells)))
    assert entities.summary["kind"].to_list() == ["number", kind]
    assert entities.attributes[1:] == [f"column{name}" for name in attributes]
    for found, expected in zip(entities.values.T[1:], attributes.values(), strict=True):
        assert found[: len(cells)] == pytest.approx(expected, abs=0.01, nan_ok=True)


def test_kinds_can_be_set_and_columns_excluded(write):
    entities = read(write(one_column(["1", "2"])), exclude=["size"], kinds={"column": "category"})
    assert entities.attributes == ["column::1", "column::2"]
    assert read(write(LAYOUTS["long"]), exclude=["gdp"]).attributes == ["area::2000", "area::2001", "area::2002"]


def test_an_unlisted_category_is_false_to_probe_and_unknown_to_fill(write):
    path = write(LAYOUTS["long"] + [f"{name},club,{'AB'[row % 2]}" for row, name in enumerate(NAMES[1:])])
    assert read(path).values[0, -2:].tolist() == [0, 0]
    assert np.isnan(read(path, filling=True).values[0, -2:]).all()


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        ([*LAYOUTS["long"], "Land aa,gdp::2000,7"], {}, r"line 182: 'Land aa' has a second value.*line 2\."),
        ([*LAYOUTS["long"], ",gdp::2000,7"], {}, "line 182: this row has a value, but lacks"),
        (one_column(["01/02/2000", "03/04/2001"]), {}, "line 2: '01/02/2000' .* the day or the month first"),
        (one_column(["2000-01-01"] * 9 + ["2000-13-45"]), {}, "line 11: '2000-13-45' .* not a date"),
        (one_column(["yes", "maybe"]), {"kinds": {"column": "boolean"}}, "line 3: 'maybe'"),
        (one_column(["1"]), {"kinds": {"column": "colour"}}, "no kind 'colour'"),
        (one_column(["1"]), {"exclude": ["sise"]}, "no column 'sise'"),
        (one_column(["1"]), {"exclude": ["size"]}, "no attribute to learn"),
    ],
)
def test_a_mistake_is_named(write, lines, options, message):
    with pytest.raises(LexspaceError, match=message):
        read(write(lines), **options)


def test_a_last_row_of_totals_is_no_entity(write):
    entities = read(write([*one_column(["1", "2"]), "Total\t435\t45"]))
    assert (entities.names, entities.values.max()) == (NAMES, 29)


def test_a_name_alone_is_an_entity_of_a_long_table(write):
    assert entity_names(write([*LAYOUTS["long"], "Narnia,,"])) == [*NAMES, "Narnia"]


def test_a_world_bank_file_gains_one_row_for_a_missing_indicator(write):
    filled = fill_table(write(WORLD_BANK[:32] + WORLD_BANK[33:])).table
    assert filled.height == len(SERIES)
    assert filled.row(-1)[:4] == ("Land da", "DAX", "gdp", "X.GDP")
    assert [float(cell) for cell in filled.row(-1)[4:7]] == pytest.approx(SERIES[30][2:], abs=100)
    assert filled["predicted"][-1] == "2000|2001|2002"


def test_a_row_of_units_is_no_entity(tmp_path):
    rows = [f"town{at},{at},{'' if at == 9 else 2 * at + 1}" for at in range(40)]
    (tmp_path / "t.csv").write_text("\n".join(["name,area,people", ",km2,thousands", *rows]))
    result = fill_table(tmp_path / "t.csv")
    assert result.cells["entity"].to_list() == ["town9"]
    assert result.table.row(0)[:3] == (None, "km2", "thousands")
    assert abs(float(result.table["people"][10]) - 19) < 4
