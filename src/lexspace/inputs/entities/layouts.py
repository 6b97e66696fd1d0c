"""Where a table keeps its entities and their values: wide, long, or as the World Bank serves them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from lexspace.arrays import Ints
from lexspace.errors import examples
from lexspace.inputs.entities.marks import find_mark_column, without_predictions
from lexspace.inputs.entities.roles import Roles, find_roles, further_keys, is_distinct, is_statistical_area
from lexspace.inputs.tables.reading import read_table
from lexspace.inputs.tables.spellings import usual_spellings
from lexspace.inputs.tables.table import Table
from lexspace.inputs.tables.workbooks import SheetChoice
from lexspace.notes import note

_TOTAL = re.compile(r"(grand )?totals?:?", re.I)
_LAST_ROWS = 20
NO_ENTITY = -1


@dataclass(frozen=True, eq=False)
class AttributeCells:
    """The cells of one attribute: some rows of one column, picked out by their values in the `keys` columns."""

    name: str
    column: str
    rows: Ints
    keys: dict[str, str] = field(default_factory=dict)

    @property
    def group(self) -> str:
        return group_of(self.name)


@dataclass(frozen=True, eq=False)
class TableLayout:
    table: Table
    entity_column: str | None
    """None if the rows are only numbered."""
    names: list[str]
    entity_of_row: Ints
    """NO_ENTITY for a note, or a row of units or totals."""
    sources: list[AttributeCells]
    mark_column: str
    """Where `fill` says which cells it predicted."""

    @cached_property
    def long(self) -> bool:
        return any(source.keys for source in self.sources)


class _Keying(NamedTuple):
    """How a table with several rows for an entity tells them apart."""

    keys: list[str]
    headings: dict[str, str]  # the columns of values, with what each adds to an attribute's name
    constants: Sequence[str] = ()  # the columns of labels that never change within an entity


def group_of(attribute: str) -> str:
    """An attribute's name up to the first `::`."""
    return attribute.partition("::")[0]


def entity_names(table: Any, entity: str | None = None) -> list[str]:
    """The entities of a table, in the order in which the rows of a `.npy` file are matched to them.

    Parameters
    ----------
    table
        A file, or a pandas or Polars frame.
    entity
        The column of names, if it is not to be inferred.

    Returns
    -------
    list of str

    Examples
    --------
    >>> entity_names("countries.csv")[:2]
    ['Afghanistan', 'Albania']
    """
    return find_table_layout(read_table(table, sheet=SheetChoice(None)), entity).names


def find_table_layout(table: Table, entity: str | None = None) -> TableLayout:
    mark = find_mark_column(table)
    table = without_predictions(table, mark)
    columns = [column for column in table.data_columns if column != mark]
    roles = find_roles(table, columns, entity)
    columns = [column for column in columns if column != roles.entity]
    if roles.entity and (keying := _find_keying(table, roles, columns)):
        return _keyed_layout(table, roles.entity, keying, roles, mark)
    if roles.is_one_series:
        keying = _Keying(roles.times, {column: column for column in columns if column != roles.year})
        return _keyed_layout(table, None, keying, roles, mark)
    return _wide_layout(table, roles.entity, columns, mark)


def _find_keying(table: Table, roles: Roles, columns: list[str]) -> _Keying | None:
    repeats = roles.entity is not None and not is_distinct(table, roles.entity)
    if repeats and is_statistical_area(roles.entity or "") and (keying := _sdmx_keying(table, roles, columns)):
        return keying
    if roles.attribute and roles.names_attributes:
        keys = [roles.attribute, *roles.times]
        if roles.value:
            return _Keying(keys, {roles.value: ""})
        has_more_than_years = len(columns) > len(roles.years) + 1
        if repeats or "indicator" in roles.attribute.lower() or has_more_than_years:
            return _Keying(keys, roles.years)
    if repeats and roles.year:  # a panel
        keys = [*further_keys(table, [roles.entity or "", *roles.times], columns), *roles.times]
        others = [column for column in columns if column not in keys]
        constants = [
            column for column in others if table.holds_text(column) and _is_constant(table, roles.entity, column)
        ]
        constants = constants if len(constants) < len(others) else []
        return _Keying(keys, {column: column for column in others if column not in constants}, constants)
    if repeats and len(columns) == 2 and table.holds_text(columns[0]):  # triples under any headings
        return _Keying([columns[0]], {columns[1]: ""})
    return None


def _is_constant(table: Table, entity: str | None, column: str) -> bool:
    pairs = pl.DataFrame({"entity": table.text(entity or ""), "cell": table.text(column)}).drop_nulls().unique()
    return bool(pairs["entity"].is_unique().all())


def _sdmx_keying(table: Table, roles: Roles, columns: list[str]) -> _Keying | None:
    """The dimensions stand before the values, and those that vary tell the attributes apart."""
    values = {roles.value: ""} if roles.value and roles.year else roles.years
    if not values:
        return None
    before = columns[: columns.index(next(iter(values)))]
    varying = [own for own in before if own not in (roles.year, "LAST UPDATE") and table.cells[own].n_unique() > 1]
    keys = [*varying, roles.year] if roles.year else varying
    return _Keying(keys, values) if keys else None


def _wide_layout(table: Table, entity: str | None, columns: list[str], mark: str) -> TableLayout:
    spelt = table.text(entity).to_list() if entity else [None] * table.cells.height
    names = [name or f"row {row}" for row, name in enumerate(spelt, 1)]
    first, stop = 0, len(names)
    if entity and spelt[0] is None and not re.search(r"\b\d", str(table.cells[columns].row(0))):
        note(f"{table.place(0)}: took this row, which has no name and no number, for the units.")
        first += 1
    # Below a total there may still be notes, which have no other cells.
    last = next((row for row in range(stop - 1, max(stop - _LAST_ROWS, 0), -1) if _TOTAL.fullmatch(names[row])), None)
    if last is not None and not any(cells.count() for cells in table.cells[columns][last + 1 :]):
        note(f"{table.place(last)}: took {names[last]!r} for the sum of the rows, and not for an entity.")
        stop = last
    rows = np.arange(first, stop)
    entity_of_row = np.full(len(names), NO_ENTITY)
    entity_of_row[rows] = np.arange(len(rows))
    sources = [AttributeCells(column, column, rows) for column in columns]
    return TableLayout(table, entity, names[first:stop], entity_of_row, sources, mark)


def _keyed_layout(table: Table, entity: str | None, keying: _Keying, roles: Roles, mark: str) -> TableLayout:
    written = table.text(entity) if entity else pl.repeat("the series", table.cells.height, eager=True)
    spellings = written.str.normalize("NFKC")
    keys = pl.DataFrame([usual_spellings(table.text(key)) for key in keying.keys])
    is_complete = spellings.is_not_null() & keys.select(pl.all_horizontal(pl.all().is_not_null())).to_series()
    # A row with no value and no key is a note, such as those under a World Bank download.
    has_value = table.cells[list(keying.headings)].select(pl.any_horizontal(pl.all().is_not_null())).to_series()
    if len(lost := (has_value & ~is_complete).arg_true()):
        raise table.error(lost[0], f"this row has a value, but lacks one of {examples([entity, *keying.keys])}.")

    # Beside a column of values, a name alone asks for that entity's attributes.
    is_named = spellings.is_not_null() if "" in keying.headings.values() else is_complete
    named = spellings.filter(is_named)
    is_first = named.is_first_distinct()
    entity_of_row = np.full(table.cells.height, NO_ENTITY)
    entity_of_row[is_named.to_numpy()] = named.cast(pl.Enum(named.filter(is_first))).to_physical().to_numpy()
    names = written.filter(is_named).filter(is_first).to_list()
    sources = _keyed_sources(keys.filter(is_complete), is_complete.arg_true(), keying, roles)
    sources += [AttributeCells(column, column, is_complete.arg_true().to_numpy()) for column in keying.constants]
    return TableLayout(table, entity, names, entity_of_row, sources, mark)


def _keyed_sources(keys: pl.DataFrame, rows: pl.Series, keying: _Keying, roles: Roles) -> list[AttributeCells]:
    """An attribute for each combination of keys and each column of values, named as in `gdp::2019`."""
    numbered = keys.select(pl.nth(at).alias(f"key {at}") for at in range(keys.width))
    groups = numbered.with_columns(rows=rows).group_by(numbered.columns, maintain_order=True).agg("rows")
    sources = []
    for values, own_rows in zip(groups.drop("rows").iter_rows(), groups["rows"], strict=True):
        found = dict(zip(keying.keys, values, strict=True))
        labels = [value for key, value in found.items() if key not in roles.times]
        period = "-".join(_period_part(key, found[key], roles) for key in roles.times if key in found)
        rows_of_group = own_rows.to_numpy()
        for column, heading in keying.headings.items():
            name = "::".join(filter(None, [*labels, heading, period]))
            sources.append(AttributeCells(name, column, rows_of_group, found))
    return sources


def _period_part(key: str, value: str, roles: Roles) -> str:
    value = value.removesuffix(".0").removesuffix(" 00:00:00.000000").removesuffix(" 00:00:00.000000000")
    is_bare_quarter = key == roles.part_of_year and key.lower().startswith("q") and value.isdecimal()
    return f"Q{value}" if is_bare_quarter else value
