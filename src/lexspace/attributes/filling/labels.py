"""Columns of labels and of short text, with all their values, however rare."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from lexspace.arrays import Ints
from lexspace.inputs.entities.kinds import TypedCells
from lexspace.inputs.entities.layouts import AttributeCells
from lexspace.inputs.entities.matrix import Entities, Variable
from lexspace.inputs.tables.spellings import usual_spellings

if TYPE_CHECKING:
    from scipy.sparse import csr_array

UNKNOWN = -1
_MOST_COLUMNS = 60
_WORDY = 3  # words in a cell, on average
_WORD = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[\p{L}\p{M}]+"


@dataclass(frozen=True, eq=False)
class LabelColumn:
    source: AttributeCells
    typed: TypedCells
    variable: Variable | None  # None if the column has no attributes, as free text has none
    values: pl.Series  # the distinct lists of labels
    codes: Ints  # each entity's place among those, or UNKNOWN

    def with_copies(self, entities: Ints, donors: Ints) -> "LabelColumn":
        codes = self.codes.copy()
        codes[entities] = codes[donors]
        return replace(self, codes=codes)

    @cached_property
    def bag(self) -> "csr_array":
        """Entities by the labels, and in a column of text also the words, that they have."""
        from scipy.sparse import csr_array

        terms = self.values
        words = terms.list.join(" ").str.to_lowercase().str.extract_all(_WORD)
        if words.list.len().sum() >= _WORDY * len(words):
            terms = terms.list.concat(words)
        pairs = terms.list.unique().to_frame("term").with_row_index("value").explode("term").drop_nulls()
        cells = pairs["value"].to_numpy(), pairs["term"].rank("dense").to_numpy().astype(np.int64) - 1
        shape = len(terms) + 1, pairs["term"].n_unique()  # the last row is for UNKNOWN
        return csr_array((np.ones(pairs.height, np.float32), cells), shape)[self.codes % shape[0]]


def label_columns(entities: Entities) -> list[LabelColumn]:
    found: list[tuple[AttributeCells, TypedCells, Variable | None]] = [
        (own.source, own.typed, own) for own in entities.variables
    ]
    found += [(own.source, own.typed, None) for own in entities.left_out if own.typed]
    return [_column(entities, *own) for own in [own for own in found if own[1].is_categorical][:_MOST_COLUMNS]]


def _column(entities: Entities, source: AttributeCells, typed: TypedCells, variable: Variable | None) -> LabelColumn:
    pairs = pl.DataFrame({"entity": entities.layout.entity_of_row[source.rows], "label": typed.values})
    pairs = pairs.explode("label").filter(pl.col("label") != "")
    pairs = pairs.with_columns(usual_spellings(pairs["label"]))
    lists = pairs.group_by("entity", maintain_order=True).agg(pl.col("label").unique().sort())
    lists = lists.with_columns(code=pl.col("label").list.join("\0").rank("dense").cast(pl.Int64) - 1)
    codes = np.full(len(entities.names), UNKNOWN)
    codes[lists["entity"].to_numpy()] = lists["code"].to_numpy()
    return LabelColumn(source, typed, variable, lists.unique("code").sort("code")["label"], codes)
