"""Where a table starts below its titles, and whether its first row names the columns."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import TypeAlias

import polars as pl

from lexspace.inputs.tables.numbers import is_number, is_unknown

Row: TypeAlias = Sequence[str]
SAMPLE_ROWS = 200
_MOST_TITLES = 20
_YEAR = re.compile(r"(18|19|20)\d\d")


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
    filled = [sum(map(bool, row)) for row in rows[:_MOST_TITLES]]
    width = max(filled)
    if not width or (_all_headings(rows[0]) and 2 * filled[0] > width):
        return 0
    gaps = [after > before + 1 for before, after in pairwise(lines)] + [False]
    for at in range(1, min(len(rows) - 1, _MOST_TITLES if width > 1 else 4)):
        set_apart = (gaps[at - 1] and not all(gaps[: at + 2])) or filled[at] > max(filled[:at])
        if set_apart and _all_headings(rows[at]) and has_header(rows[at:]):
            return at
    if not rows[0][0] and filled[0] == width - 1:  # the header over an unnamed index
        return 0
    start = next(at for at, count in enumerate(filled) if count == width or (2 * count > width and not gaps[at]))
    if start and not rows[start - 1][0] and filled[start - 1] == width - 1:
        return start - 1
    if start == 0 or has_header(rows[start:]):
        return start
    # With no header below them, short rows may as well be data with gaps.
    titled = gaps[start - 1] or all(
        count == 1 and " " in row[0] for count, row in zip(filled[:start], rows, strict=False)
    )
    return start if titled and not (filled[0] > 1 and has_header(rows)) else 0


def has_header(rows: Sequence[Row]) -> bool:
    top, body = rows[0][:50], [row for row in rows[1:] if row != rows[0]]
    if len(top) == 1:  # a list may well begin with "city" or "group"
        name = plain_name(top[0]) if not re.search(r"\d", top[0]) else ""
        return name in WORD_NAMES | ENTITY_NAMES or (name in PLACE_NAMES and not any(r[0].islower() for r in body))
    columns = [Counter(row[at] for row in body if row[at]) for at in range(len(top))]
    cells = pl.Series(top, dtype=pl.String)
    numbers = cells.filter(is_number(cells)).to_list()
    words = [(top[at], columns[at]) for at in (~is_number(cells) & ~is_unknown(cells)).arg_true()]
    headed = plain_name(top[0]) in _HEADINGS
    over_numbers = sum(_is_numeric(column) for _, column in words)
    # A heading seldom comes again in its column, though a list may hold "word", and a table "coastal" or nothing.
    surely_headed = over_numbers > 1 or (headed and (over_numbers or len(top) > 2))
    if sum(column[word] for word, column in words[: 1 if surely_headed else None]) > headed:
        return False
    if _all_headings(top) or (numbers and _labels_columns(numbers, top[0])):
        return True
    if over_numbers or numbers:
        return over_numbers > (0 if headed else sum(not _YEAR.fullmatch(number) for number in numbers))
    if body and (len(top) > 2 or not top[0] or plain_name(top[0]) in WORD_NAMES | ENTITY_NAMES):
        return True
    # Two columns of words: a header stands apart from classes that all have several members.
    return any(len(body) > 3 and column and min(column.values()) > 1 for column in columns)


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
    if all(map(_YEAR.fullmatch, numbers)):
        return labelled or (len(values) > 1 and (min(steps) > 0 or max(steps) < 0))
    return steps == {1} and values[0] <= 1 and (labelled or len(values) > 3)
