"""A header of two rows, in which a heading of the upper spans several of the lower."""

from collections.abc import Sequence

import polars as pl

from lexspace.inputs.tables.header import MOST_TITLES, YEAR, Row
from lexspace.inputs.tables.numbers import is_number


def find_two_headers(rows: Sequence[Row]) -> int | None:
    """The place of the upper row, below any titles. Cells are stripped, and no row is empty."""
    for at, upper in enumerate(rows[: min(MOST_TITLES, len(rows) - 2)]):
        if any(upper[1:]):
            return at if _spans(upper, rows[at + 1]) and _numbers(rows[at + 2][1:]) else None
    return None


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


def _spans(upper: Row, lower: Row) -> bool:
    groups, parts = upper[1:], [cell for cell in lower[1:] if cell]
    has_wide_heading = len(set(filter(None, groups))) < len(groups)
    if not has_wide_heading or _numbers(groups) or len(parts) < 2:
        return False
    if _numbers(parts) and not all(map(YEAR.fullmatch, parts)):
        return False
    has_one_corner = lower[0] in ("", upper[0]) or (not upper[0] and len(set(parts)) < len(parts))
    headings = joined(upper, lower)[1:]
    return has_one_corner and all(headings) and len(set(headings)) == len(headings)


def _numbers(cells: Row) -> bool:
    return bool(is_number(pl.Series(cells, dtype=pl.String)).any())
