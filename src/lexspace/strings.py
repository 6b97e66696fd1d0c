"""Many strings as a column, or as one array of bytes with a line each, which compiled loops and memory maps can use."""

import unicodedata
from collections.abc import Iterable

import numpy as np
import polars as pl

from lexspace.arrays import Bytes, Ints

NEWLINE = ord("\n")


def composed(text: str) -> str:
    """With each accent and its letter as one character, however they were typed."""
    return unicodedata.normalize("NFC", text)


def as_strings(items: Iterable[object]) -> pl.Series:
    """Any values as text. None and NaN, which differs from itself, become null."""
    return pl.Series([None if item is None or item != item else str(item) for item in items], dtype=pl.String)


def to_lines(strings: pl.Series) -> Bytes:
    if strings.is_empty():
        return np.frombuffer(b"", np.uint8)
    return np.frombuffer(strings.str.join("\n").cast(pl.Binary).item() + b"\n", np.uint8)


def from_lines(text: Bytes) -> pl.Series:
    """Raises Polars's ComputeError if they are not UTF-8."""
    return pl.Series([text.tobytes()]).cast(pl.String).str.split("\n")[0][:-1]


def line_starts(text: Bytes) -> Ints:
    """Where each line starts, and where the last ends."""
    return np.concatenate([[0], np.flatnonzero(text == NEWLINE) + 1])


def tidied(spellings: pl.Expr) -> pl.Expr:
    """Composed, and without the byte-order marks that joined files leave inside columns too."""
    return spellings.str.replace("^\ufeff+(.)", "${1}").str.normalize("NFC")


def without_accents(strings: pl.Series) -> pl.Series:
    return strings.str.normalize("NFD").str.replace_all(r"[\u0300-\u036f]", "")
