"""Many strings as one array of bytes, a line each: the form that compiled loops and memory maps can use."""

import numpy as np
import polars as pl

from lexspace.arrays import Bytes, Ints


def to_lines(strings: pl.Series) -> Bytes:
    return np.frombuffer(strings.str.join("\n").cast(pl.Binary).item() + b"\n" if len(strings) else b"", np.uint8)


def from_lines(text: Bytes) -> pl.Series:
    return pl.Series([str(text.data, "utf-8")]).str.split("\n")[0][:-1]


def line_starts(text: Bytes) -> Ints:
    """Where each line starts, and where the last ends."""
    return np.concatenate([[0], np.flatnonzero(text == 10) + 1])
