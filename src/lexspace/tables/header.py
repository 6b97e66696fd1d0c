"""Where a table starts below its titles, and whether its first row names the columns."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import TypeAlias

import polars as pl

from lexspace.tables.numbers import is_number, is_unknown

Row: TypeAlias = Sequence[str]
SAMPLE_ROWS = 200
_MOST_TITLES = 20


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


WORD_NAMES = _names("word words lemma lemmas term terms token noun nouns verb verbs concept item target wort mot")
ENTITY_NAMES = _names("entity entities name names countryname entityname cityname")
PLACE_NAMES = _names("country city")
CLASS_NAMES = _names("class classes category categories label group gold goldclass cluster type klasse kategorie")
RATING_NAMES = _names("rating similarity sim score simlex relatedness humanmean mean human gold average")
_HEADINGS = WORD_NAMES | ENTITY_NAMES | PLACE_NAMES | CLASS_NAMES | RATING_NAMES
_HEADINGS |= _names("attribute value context count frequency freq pos id indicator year")


def plain_name(cell: str) -> str:
    """A heading's letters alone.

    >>> plain_name("# Word 1"), plain_name("Human (mean)")
    ('word', 'humanmean')
    """
    return re.sub(r"[\W\d_]", "", cell).lower()


def count_titles(rows: Sequence[Row], lines: Sequence[int]) -> int:
    """How many of the first rows are titles or notes. Cells are stripped, and no row is empty."""
    filled = [sum(map(bool, row)) for row in rows]
    width = max(filled[:_MOST_TITLES])
    if _all_headings(rows[0]) and 2 * filled[0] > width:
        return 0
    for at in range(1, min(len(rows) - 1, _MOST_TITLES if width > 1 else 4)):
        after_gap = lines[at] > lines[at - 1] + 1
        if _all_headings(rows[at]) and (after_gap or (filled[at] > 1 and _is_header(rows[at], rows[at + 1 :]))):
            return at
    for at, row in enumerate(rows[:_MOST_TITLES]):
        unnamed_index = not row[0] and filled[at] == width - 1
        before_gap = at + 1 < len(rows) and lines[at + 1] > lines[at] + 1
        if unnamed_index or filled[at] == width or (2 * filled[at] > width and not before_gap):
            sparse_data = at and _is_header(rows[0], rows[1:]) and filled[0] > 1 and not _is_header(row, rows[at + 1 :])
            return 0 if sparse_data else at
    return 0


def has_header(rows: Sequence[Row]) -> bool:
    return _is_header(rows[0], rows[1:])


def column_names(header: Row) -> list[str]:
    """Unique names for the cells of a header."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = cell.strip() or f"column_{number}"
        while name in names:
            name += f"_{number}"
        names[name] = None
    return list(names)


def _all_headings(row: Row) -> bool:
    return all(plain_name(cell) in _HEADINGS for cell in row if cell)


def _is_header(top: Row, body: Sequence[Row]) -> bool:
    if len(top) == 1:  # a list may well begin with "city" or "group"
        name = plain_name(top[0])
        return name in WORD_NAMES | ENTITY_NAMES or (name in PLACE_NAMES and not any(r[0].islower() for r in body))
    columns = [Counter(row[at] for row in body if row[at]) for at in range(min(len(top), 50))]
    numbers = is_number(pl.Series(top[:50], dtype=pl.String)).to_list()
    unknown = is_unknown(pl.Series(top[:50], dtype=pl.String)).to_list()
    recurs = any(cell in column for cell, column, number in zip(top, columns, numbers, strict=False) if not number)
    if _all_headings(top) and not recurs:
        return True
    for column, number, gap in zip(columns, numbers, unknown, strict=True):
        if not (number or gap) and _is_numeric(column):
            return True
    if any(numbers):
        numbered = [cell for cell, number in zip(top, numbers, strict=False) if number]
        return not recurs and _labels_columns(numbered, top[0])
    if recurs:
        return False
    if len(top) > 2 or not top[0] or plain_name(top[0]) in WORD_NAMES | ENTITY_NAMES:
        return True
    # Two columns of words: a header stands apart from classes that all have several members.
    return any(len(body) > 3 and column and min(column.values()) > 1 for column in columns)


def _is_numeric(column: Counter[str]) -> bool:
    cells = pl.Series(list(column.elements()), dtype=pl.String)
    known = cells.filter(~is_unknown(cells))
    return len(known) > 0 and is_number(known).sum() >= 0.9 * len(known)


def _labels_columns(numbers: Row, corner: str) -> bool:
    """Whether the numbers in a first row are years, or count the columns."""
    if not all(cell.isdecimal() and len(cell) < 5 for cell in numbers):
        return False
    values = [int(cell) for cell in numbers]
    steps = {after - before for before, after in pairwise(values)}
    labelled = not corner or plain_name(corner) in _HEADINGS
    if all(1800 <= value <= 2100 for value in values):
        return labelled or (len(values) > 1 and (min(steps) > 0 or max(steps) < 0))
    return steps == {1} and values[0] <= 1 and (labelled or len(values) > 3)
