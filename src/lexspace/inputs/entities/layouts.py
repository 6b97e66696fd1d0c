"""Where a table keeps its entities and their values: wide, long, or as the World Bank serves them."""

import re
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from lexspace.arrays import Ints
from lexspace.errors import LexspaceError, examples
from lexspace.inputs.entities.marks import find_mark_column, without_predictions
from lexspace.inputs.tables.header import ENTITY_NAMES, PLACE_NAMES, WORD_NAMES, plain_name
from lexspace.inputs.tables.numbers import is_number
from lexspace.inputs.tables.spellings import usual_spellings
from lexspace.inputs.tables.table import Table

_ATTRIBUTE_NAMES = (
    *("attribute", "property", "variable", "relation", "predicate"),
    *("indicatorname", "indicator", "seriesname", "series", "indicatorcode", "seriescode"),
)
_VALUE_NAMES = ("value", "obsvalue", "object")
_YEAR_NAMES = ("year", "time", "timeperiod")
_FOOTER = re.compile(r"(grand )?totals?:?", re.I)
_YEAR_COLUMN = re.compile(r"(?:X|YR)?((?:1[5-9]|2[01])\d\d)(?: \[YR\d+\])?")


@dataclass(frozen=True, eq=False)
class AttributeCells:
    """The cells of one attribute: some rows of one column, picked out by their values in the `keys` columns."""

    name: str
    column: str
    rows: Ints
    keys: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class TableLayout:
    table: Table
    entity_column: str | None
    """None if the rows are only numbered."""
    names: list[str]
    entity_of_row: Ints
    """-1 for a note, or a row of units or totals."""
    sources: list[AttributeCells]
    mark_column: str
    """Where `fill` says which cells it predicted."""

    @property
    def long(self) -> bool:
        return any(source.keys for source in self.sources)


def find_table_layout(table: Table, entity: str | None = None) -> TableLayout:
    mark = find_mark_column(table)
    table = without_predictions(table, mark)
    columns = [column for column in table.data_columns if column != mark]
    if entity is not None and entity not in table.cells.columns:
        raise LexspaceError(f"{table.name} has no column {entity!r}. It has: {examples(table.cells.columns, 12)}.")
    attribute, value, year = (_first(columns, names, entity) for names in (_ATTRIBUTE_NAMES, _VALUE_NAMES, _YEAR_NAMES))
    years = {column: found[1] for column in columns if (found := _YEAR_COLUMN.fullmatch(column))}
    keyed = bool(attribute and (value or years))
    others = [column for column in columns if column not in (year, *((attribute, value) if keyed else ()))]
    entity = entity or _entity_column(table, others, repeats=keyed or bool(year) or len(columns) == 3)
    columns = [column for column in columns if column != entity]
    repeated = entity is not None and table.text(entity).n_unique() <= 0.6 * table.cells.height

    keys: list[str | None] = []
    headings = {column: column for column in columns}
    if (
        keyed
        and entity
        and (value or repeated or "indicator" in str(attribute).lower() or len(columns) > len(years) + 1)
    ):
        keys, headings = [attribute, year], {value: ""} if value else years
    elif repeated and year:
        keys, headings = [year], {column: column for column in columns if column != year}
    elif repeated and len(columns) == 2 and _holds_text(table, columns[0]):
        keys, headings = [columns[0]], {columns[1]: ""}
    if entity is None or not any(keys):
        spelt = table.text(entity) if entity else [None] * table.cells.height
        names = [name or f"row {row}" for row, name in enumerate(spelt, 1)]
        units = entity is not None and spelt[0] is None and not re.search(r"\b\d", str(table.cells[columns].row(0)))
        first, stop = int(units), len(names) - bool(_FOOTER.fullmatch(names[-1]))
        owners = np.pad(np.arange(stop - first), (first, len(names) - stop), constant_values=-1)
        sources = [AttributeCells(column, column, np.arange(first, stop)) for column in columns]
        return TableLayout(table, entity, names[first:stop], owners, sources, mark)
    return _keyed_layout(table, entity, [key for key in keys if key], headings, year, mark)


def _keyed_layout(
    table: Table, entity: str, keys: list[str], headings: dict[str, str], year: str | None, mark: str
) -> TableLayout:
    frame = pl.DataFrame(
        [table.text(entity).str.normalize("NFKC"), *(usual_spellings(table.text(key)) for key in keys)]
    )
    # A row with no value and no key is a note, such as those under a World Bank download.
    complete = frame.select(pl.all_horizontal(pl.all().is_not_null())).to_series()
    valued = table.cells.select(pl.any_horizontal(pl.nth([*map(table.cells.columns.index, headings)]).is_not_null()))
    if (lost := ~complete & valued.to_series()).any():
        raise table.error(lost.arg_true()[0], f"this row has a value, but lacks one of {examples(frame.columns)}.")
    rows = complete.arg_true().to_numpy()
    # Beside a column of values, a name alone asks for that entity's attributes.
    named = frame[entity].is_not_null().arg_true().to_numpy() if "" in headings.values() else rows
    spellings = frame[entity].gather(named)
    first = spellings.is_first_distinct()
    entity_of_row = np.full(frame.height, -1)
    entity_of_row[named] = spellings.cast(pl.Enum(spellings.filter(first))).to_physical().to_numpy()

    numbered = frame[rows].select(pl.nth(at + 1).alias(str(at)) for at in range(len(keys))).with_columns(row=rows)
    parts = numbered.group_by(numbered.columns[:-1], maintain_order=True).agg("row")
    sources = []
    for values, own in zip(parts.drop("row").iter_rows(), parts["row"], strict=True):
        found = dict(zip(keys, values, strict=True))
        for column, heading in headings.items():
            name = [*(found[key] for key in keys if key != year), heading, found.get(year or "", "").removesuffix(".0")]
            sources.append(AttributeCells("::".join(filter(None, name)), column, own.to_numpy(), found))
    names = table.text(entity).gather(named).filter(first).to_list()
    return TableLayout(table, entity, names, entity_of_row, sources, mark)


def _first(columns: list[str], names: tuple[str, ...], entity: str | None) -> str | None:
    plain = {
        plain_name(column): column for column in columns[::-1] if column != entity and not re.search(r"\d", column)
    }
    return next((plain[name] for name in names if name in plain), None)


def _holds_text(table: Table, column: str) -> bool:
    return table.cells[column].dtype == pl.String and 2 * is_number(table.cells[column].head(500)).sum() < min(
        table.cells[column].head(500).count(), 500
    )


def _entity_column(table: Table, columns: list[str], repeats: bool) -> str | None:
    """The column named as names are; else the first whose cells are distinct, and words rather than codes."""

    def merit(column: str) -> tuple[bool, ...]:
        cells, plain = table.text(column), plain_name(column)
        distinct = cells.n_unique() > 0.6 * len(cells)
        worded = 2 * cells.head(500).str.contains(r"\p{Ll}|\p{Lo}").sum() > min(len(cells), 500)
        short = cells.head(500).str.len_chars().to_numpy().astype(float)
        named = plain in PLACE_NAMES | WORD_NAMES and (distinct or repeats)
        return plain in ENTITY_NAMES, named, distinct or repeats, not np.nansum(short) > 45 * len(short), worded

    if named := [column for column in columns if column.lower() == "entity"]:
        return named[0]
    merits = {column: merit(column) for column in columns if _holds_text(table, column)}
    if merits and any(merits[best := max(merits, key=merits.__getitem__)][:3]):
        return best
    numbered = [column for column in table.cells.columns if plain_name(column) in ENTITY_NAMES | {"id"}]
    return numbered[0] if numbered else None
