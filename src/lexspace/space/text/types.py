"""The distinct tokens of a stored corpus. A search looks at each of these once, and then only at numbers."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import polars as pl

from lexspace.arrays import Ints

TYPES_FILE = "types.parquet"
ATTRIBUTES = ("word", "lemma", "pos", "tag", "feats")
"""What a query may ask of a type. `word` is its form, as the field calls it."""


class TypeTable:
    """Its columns are listed in docs/space-format.md. Each is read when it is first needed."""

    def __init__(self, read: Callable[[list[str]], pl.DataFrame]) -> None:
        self._read = read
        self._columns: dict[str, pl.Series] = {}

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, name: str) -> pl.Series:
        return self.columns(name).to_series()

    def columns(self, *names: str) -> pl.DataFrame:
        if lacking := [name for name in names if name not in self._columns]:
            self._columns |= self._read(lacking).to_dict()
        return pl.DataFrame([self._columns[name] for name in names])

    @cached_property
    def counts(self) -> Ints:
        return self["count"].to_numpy()

    @cached_property
    def lower_case(self) -> pl.DataFrame:
        """word and lemma."""
        return self.columns("word", "lemma").select(pl.all().str.to_lowercase())

    @cached_property
    def contractions(self) -> pl.DataFrame:
        """type, written (in lower case) and width, of the types at which several tokens are written as one."""
        table = self.columns("written", "width").with_row_index("type").filter(pl.col("width") > 1)
        return table.with_columns(pl.col("written").str.normalize("NFC").str.to_lowercase())

    def wording(self, types: Ints) -> pl.DataFrame:
        """written (what the text has at a token of each of these types), and gap (null unless it is an odd one)."""
        rows = self.columns("word", "written", "gap")[np.asarray(types)]
        return rows.select(pl.coalesce("written", "word"), "gap")
