"""Where a table starts below its titles, and whether its first row names the columns."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import TypeAlias

import polars as pl

from lexspace.inputs.tables.headings import ENTITY_NAMES, HEADINGS, PLACE_NAMES, WORD_NAMES, plain_name
from lexspace.inputs.tables.numbers import is_number, is_unknown

Row: TypeAlias = Sequence[str]
SAMPLE_ROWS = 200
MOST_TITLES = 20
_MOST_LIST_TITLES = 4  # above a single column, where a title looks like any other row
_COLUMNS_JUDGED = 50
_COMMON_WORDS = ("name", "target", "item", "term", "token", "concept", "entity")
YEAR = re.compile(r"(18|19|20)\d\d")


def count_titles(rows: Sequence[Row], lines: Sequence[int]) -> int:
    """How many of the first rows are titles or notes. Cells are stripped, and no row is empty."""
    filled = [sum(map(bool, row)) for row in rows[:MOST_TITLES]]
    width = max(filled)
    if not width or (_all_headings(rows[0]) and 2 * filled[0] > width):
        return 0
    gap_follows = [after > before + 1 for before, after in pairwise(lines)] + [False]

    # Usual headings, set apart from what is above them.
    for at in range(1, min(len(rows) - 1, MOST_TITLES if width > 1 else _MOST_LIST_TITLES)):
        after_lone_gap = gap_follows[at - 1] and not all(gap_follows[: at + 2])
        is_widest_yet = filled[at] > max(filled[:at])
        if (after_lone_gap or is_widest_yet) and _all_headings(rows[at]) and has_header(rows[at:]):
            return at

    def heads_an_index(at: int) -> bool:
        return not rows[at][0] and filled[at] == width - 1

    if heads_an_index(0):
        return 0
    # Otherwise the table starts at the first row that is full, or mostly so and followed by another.
    start = next(at for at, count in enumerate(filled) if count == width or (2 * count > width and not gap_follows[at]))
    if start and heads_an_index(start - 1):
        return start - 1
    if start == 0 or has_header(rows[start:]):
        return start

    # With no header below them, short rows may as well be data with gaps.
    are_phrases = all(filled[at] == 1 and " " in rows[at][0] for at in range(start))
    are_headed = filled[0] > 1 and has_header(rows)
    return start if (gap_follows[start - 1] or are_phrases) and not are_headed else 0


def has_header(rows: Sequence[Row]) -> bool:
    top = rows[0][:_COLUMNS_JUDGED]
    body = [row for row in rows[1:] if row != rows[0]]
    if len(top) == 1:
        return _heads_a_list(top[0], body)

    columns = [Counter(row[at] for row in body if row[at]) for at in range(len(top))]
    cells = pl.Series(top, dtype=pl.String)
    numbers = cells.filter(is_number(cells)).to_list()
    words = [(top[at], columns[at]) for at in (~is_number(cells) & ~is_unknown(cells)).arg_true()]
    opens_with_heading = plain_name(top[0]) in HEADINGS
    words_over_numbers = sum(_is_numeric(column) for _, column in words)

    # A heading seldom comes again in its column, though a list may hold "word", and a table "coastal".
    surely_headed = words_over_numbers > 1 or (opens_with_heading and (words_over_numbers > 0 or len(top) > 2))
    repeats = sum(column[word] for word, column in (words[:1] if surely_headed else words))
    if repeats > (1 if opens_with_heading else 0):
        return False
    if _all_headings(top) or (numbers and _labels_columns(numbers, top[0])):
        return True
    if words_over_numbers or numbers:
        values = 0 if opens_with_heading else sum(not YEAR.fullmatch(number) for number in numbers)
        return words_over_numbers > values
    if body and (len(top) > 2 or not top[0] or plain_name(top[0]) in WORD_NAMES | ENTITY_NAMES):
        return True
    # Two columns of words: a header stands apart from classes that all have several members.
    return len(body) > 3 and any(column and min(column.values()) > 1 for column in columns)


def column_names(header: Row) -> list[str]:
    """Unique names for the cells of a header."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = cell.strip() or f"column_{number}"
        while name in names:
            name += f"_{number}"
        names[name] = None
    return list(names)


def _heads_a_list(first: str, body: Sequence[Row]) -> bool:
    """A list may well begin with "city" or "word1"."""
    if re.search(r"\d", first):
        return False
    if plain_name(first) in PLACE_NAMES:
        return not any(row[0].islower() for row in body)
    if plain_name(first) in _COMMON_WORDS:  # then only its case can set it apart
        return 2 * sum(row[0].islower() == first.islower() for row in body) < len(body)
    return plain_name(first) in WORD_NAMES | ENTITY_NAMES


def _all_headings(row: Row) -> bool:
    return all(plain_name(cell) in HEADINGS for cell in row if cell)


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
    has_heading = not corner or plain_name(corner) in HEADINGS
    if all(map(YEAR.fullmatch, numbers)):
        in_order = len(values) > 1 and (min(steps) > 0 or max(steps) < 0)
        return has_heading or in_order
    counts_up = steps == {1} and values[0] <= 1
    return counts_up and (has_heading or len(values) > 3)
