"""Which of a table's columns names its entities, and which hold attributes' names, values and years."""

import re
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from lexspace.errors import LexspaceError, examples
from lexspace.inputs.entities.periods import PERIOD, find_series
from lexspace.inputs.tables.headings import (
    ATTRIBUTE_NAMES,
    ENTITY_NAMES,
    PLACE_NAMES,
    VALUE_NAMES,
    WORD_NAMES,
    YEAR_NAMES,
    plain_name,
)
from lexspace.inputs.tables.sequences import as_table
from lexspace.inputs.tables.table import Table

_MOSTLY_DISTINCT = 0.6  # of a column's cells
_CELLS_JUDGED = 500
_ROWS_PER_PERIOD = 2
_LONGEST_NAMES = 45  # characters, on average; longer cells are descriptions
_PERIOD_NAMES = ("date", "month", "quarter", "period", "week", "day", "yearmonth", "datum")
_YEAR_COLUMN = re.compile(r"(?:X|YR)?((?:1[5-9]|2[01])\d\d)(?: \[YR\d+\])?")


class Roles(NamedTuple):
    entity: str | None
    """None if the rows are only numbered."""
    attribute: str | None
    value: str | None
    year: str | None
    """Or whatever else its periods are."""
    years: dict[str, str]
    """The columns that are named after a year, each with that year."""
    part_of_year: str | None = None
    """A column of months or quarters beside that of the years."""
    is_one_series: bool = False

    @property
    def times(self) -> list[str]:
        return [column for column in (self.year, self.part_of_year) if column]

    @property
    def names_attributes(self) -> bool:
        """Whether a column says which attribute a row's values belong to."""
        return bool(self.attribute and (self.value or self.years))


def find_roles(table: Table, columns: list[str], entity: str | None = None) -> Roles:
    """The roles among `columns`. The user may have named the `entity` column."""
    if entity is not None and entity not in table.cells.columns:
        raise LexspaceError(f"{table.name} has no column {entity!r}. It has: {examples(table.cells.columns, 12)}.")
    others = [column for column in columns if column != entity]
    roles = Roles(
        entity=entity,
        attribute=_first_named(others, ATTRIBUTE_NAMES),
        value=_first_named(others, VALUE_NAMES),
        year=_first_named(others, YEAR_NAMES),
        years={column: found[1] for column in columns if (found := _YEAR_COLUMN.fullmatch(column))},
    )
    if roles.year:
        part = _first_named(others, ("month", "quarter"))
        roles = roles._replace(
            part_of_year=part if part and _is_a_key(table, others, [roles.year, part], entity) else None
        )
    elif period := _first_named(others, _PERIOD_NAMES):
        are_periods = all(PERIOD.search(cell) for cell in table.text(period).drop_nulls().head(_CELLS_JUDGED))
        roles = roles._replace(year=period if are_periods and _is_a_key(table, others, [period], entity) else None)
    if entity:
        return roles
    if period := _period_of_one_series(table, columns):
        return roles._replace(year=period, part_of_year=None, is_one_series=True)
    taken = [*roles.times, roles.attribute, roles.value] if roles.names_attributes else [*roles.times]
    may_repeat = roles.names_attributes or bool(roles.year) or len(columns) == 3
    return roles._replace(entity=_entity_column(table, [own for own in columns if own not in taken], may_repeat))


def read_names(source: Any) -> list[str]:
    """The distinct names of a list, or the entities of a table."""
    table = as_table(source, ("name",), "the names")
    column = find_roles(table, table.data_columns).entity or (table.text_columns or table.data_columns)[0]
    return table.text(column).drop_nulls().unique(maintain_order=True).to_list()


def further_keys(table: Table, keys: list[str], columns: list[str]) -> list[str]:
    """If rows share their keys, the columns of labels that tell them apart, as `product` may beside `region`."""
    further: list[str] = []
    distinct = table.cells.n_unique(keys)
    for column in (own for own in columns if own not in keys and distinct < table.cells.height):
        if not table.holds_text(column) or is_distinct(table, column) or table.cells[column].has_nulls():
            continue
        if (with_it := table.cells.n_unique([*keys, *further, column])) >= 1.5 * distinct:
            further, distinct = [*further, column], with_it
    return further if distinct == table.cells.height else []


def is_statistical_area(column: str) -> bool:
    """Whether a column is named as Eurostat and SDMX name that of the places."""
    return column in ("geo", "GEO", "REF_AREA")


def is_distinct(table: Table, column: str) -> bool:
    """Whether a column's cells seldom repeat."""
    return table.text(column).n_unique() > _MOSTLY_DISTINCT * table.cells.height


def _period_of_one_series(table: Table, columns: list[str]) -> str | None:
    """A column of evenly spaced periods, in a table that has no names."""
    period = _first_named(columns, YEAR_NAMES + _PERIOD_NAMES)
    period = period or next((own for own in columns[:1] if table.cells[own].dtype.is_temporal()), None)
    if period is None or any(table.holds_text(own) for own in columns if own != period):
        return None
    found = find_series(table.text(period).drop_nulls().to_list())
    if len(found) != 1 or len(found[0].times) < table.cells.height:
        return None
    return period if np.mean(np.diff(found[0].times) == 1) > 0.6 else None


def _is_a_key(table: Table, columns: list[str], times: list[str], entity: str | None) -> bool:
    """Whether these times tell apart the rows of names that repeat. If not, they are an attribute, as a birthday is."""
    attribute = _first_named(columns, ATTRIBUTE_NAMES)
    names = [entity] if entity else [own for own in columns if own not in (*times, attribute) and table.holds_text(own)]
    for name in (own for own in names if not is_distinct(table, own)):
        further = further_keys(table, [own for own in (name, attribute, *times) if own], columns)
        keys = pl.DataFrame([table.text(own) for own in (name, attribute, *further, *times) if own]).drop_nulls()
        if keys.height < _ROWS_PER_PERIOD * keys[times[0]].n_unique() and further:  # events, each with its own date
            continue
        is_needed = len(times) == 1 or keys.drop(times[-1]).is_duplicated().any()
        if is_needed and not keys.is_duplicated().any():
            return True
    return False


def _first_named(columns: list[str], names: tuple[str, ...]) -> str | None:
    unnumbered = [column for column in columns if not re.search(r"\d", column)]
    return next((column for name in names for column in unnumbered if plain_name(column) == name), None)


class _Merit(NamedTuple):
    """What speaks for a column of text as that of the entities, the weightiest first."""

    is_named_as_entities: bool
    is_named_as_things: bool
    is_distinct_enough: bool
    is_short: bool
    is_worded: bool  # rather than coded


def _entity_column(table: Table, columns: list[str], may_repeat: bool) -> str | None:
    if named := [column for column in columns if column.lower() == "entity" or is_statistical_area(column)]:
        return named[0]
    merits = {column: _merit(table, column, may_repeat) for column in columns if table.holds_text(column)}
    best = max(merits, key=merits.__getitem__, default=None)
    if best and (merits[best].is_named_as_entities or merits[best].is_distinct_enough):
        return best
    return next(iter(table.named(ENTITY_NAMES | {"id"})), None)


def _merit(table: Table, column: str, may_repeat: bool) -> _Merit:
    cells = table.text(column).head(_CELLS_JUDGED)
    is_distinct_enough = may_repeat or is_distinct(table, column)
    return _Merit(
        is_named_as_entities=plain_name(column) in ENTITY_NAMES,
        is_named_as_things=plain_name(column) in PLACE_NAMES | WORD_NAMES and is_distinct_enough,
        is_distinct_enough=is_distinct_enough,
        is_short=cells.str.len_chars().sum() <= _LONGEST_NAMES * len(cells),
        is_worded=2 * cells.str.contains(r"\p{Ll}|\p{Lo}").sum() > len(cells),
    )
