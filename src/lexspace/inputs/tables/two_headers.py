"""A header of two rows, in which a heading of the upper spans several of the lower."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from lexspace.inputs.tables.header import MOST_TITLES, YEAR, Row
from lexspace.inputs.tables.numbers import is_number


class TwoHeaders(NamedTuple):
    start: int
    """The place of the upper row, below any titles."""
    names_index: bool
    """Whether a third row has only the first column's heading, as pandas writes it."""


def find_two_headers(rows: Sequence[Row]) -> TwoHeaders | None:
    """Cells are stripped, and no row is empty."""
    start = next((at for at, row in enumerate(rows[:MOST_TITLES]) if any(row[1:])), len(rows))
    if len(rows) < start + 4:
        return None
    upper, lower, third, fourth = rows[start : start + 4]
    names_index = not upper[0] and not any(third[1:])
    first_values = fourth if names_index else third
    return TwoHeaders(start, names_index) if _spans(upper, lower, names_index) and _numbers(first_values[1:]) else None


def joined(upper: Sequence[str | None], lower: Sequence[str | None]) -> list[str]:
    """
    >>> joined(["Country", "Exports", None], [None, "2020", "2021"])
    ['Country', 'Exports 2020', 'Exports 2021']
    """
    own = [(cell or "").strip() for cell in upper]
    headings = []
    wide = ""
    for above, cell in zip(own, lower, strict=True):
        wide = above or wide
        below = (cell or "").strip()
        headings.append(f"{wide} {below}".strip() if below and below != above else above)
    return headings


def _spans(upper: Row, lower: Row, names_index: bool) -> bool:
    # The columns of names come first, and have one heading each.
    labels = next((at for at in range(1, len(upper)) if upper[at] and lower[at] not in ("", upper[at])), len(upper))
    groups, parts = upper[labels:], [cell for cell in lower[labels:] if cell]
    has_wide_heading = len(set(filter(None, groups))) < len(groups)
    if not has_wide_heading or _numbers(upper) or len(parts) < 2:
        return False
    if _numbers(parts) and not all(map(YEAR.fullmatch, parts)):
        return False
    is_headed_below = not upper[0] and (names_index or len(set(parts)) < len(parts))
    headings = joined(upper, lower)[1:]
    return (lower[0] in ("", upper[0]) or is_headed_below) and all(headings) and len(set(headings)) == len(headings)


def _numbers(cells: Row) -> bool:
    return bool(is_number(pl.Series(cells, dtype=pl.String)).any())
