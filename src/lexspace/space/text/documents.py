"""The documents of a stored corpus, and their metadata as typed columns."""

import io
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from lexspace.arrays import Ints

DOCUMENTS_FILE = "documents.parquet"
STRETCH_SCHEMA: dict[str, Any] = {
    "sentence": pl.Int32,
    "first_file": pl.Boolean,
    "number": pl.Int64,
    "metadata": pl.String,
}
"""As a part is counted: from which sentence on which metadata (JSON) holds, and its document's number in its piece."""


class CountedStretches(NamedTuple):
    """What one segment of a part says of its documents."""

    table: pl.DataFrame  # of the whole part
    sentences: Ints
    document_starts: Ints
    documents_before: int  # in the part's first file
    first: int
    stop: int


def document_table(segments: Iterable[CountedStretches]) -> pl.DataFrame:
    """One row for each stretch of the corpus with the same metadata: start, document, name and metadata."""
    tables, position = [], 0
    for segment in segments:
        token = pl.lit(pl.Series(segment.sentences, dtype=pl.Int64)).gather("sentence")
        table = segment.table.with_columns(token=token)
        table = table.filter(pl.col("token").is_between(segment.first, segment.stop, "left"))
        table = table.select(
            "metadata",
            start=pl.col("token") + (position - segment.first),
            opens=pl.col("token").is_in(segment.document_starts.tolist()),
            number=pl.col("number") + pl.col("first_file") * segment.documents_before,
        )
        tables.append(table)
        position += segment.stop - segment.first
    table = pl.concat(tables)

    lines = io.BytesIO(table["metadata"].str.join("\n").item().encode())
    texts = [column.replace("", None) for column in pl.read_ndjson(lines, infer_schema_length=None)]
    metadata = pl.DataFrame(sorted(texts, key=lambda column: (column.name != "file", column.name)))
    return table.select(
        "start",
        document=(pl.col("opens") | (pl.col("start") == 0)).cum_sum().cast(pl.Int64) - 1,
        name=_names(metadata, table["number"]),
        metadata=pl.DataFrame(list(map(_typed, metadata))).to_struct(),
    )


def _names(metadata: pl.DataFrame, numbers: pl.Series) -> pl.Series:
    """A document without an id is named by its place in its file."""
    files = metadata["file"].fill_null("")
    by_place = (files + " #" + numbers.cast(pl.String)).zip_with(numbers > 1, files)
    return metadata["id"].fill_null(by_place) if "id" in metadata.columns else by_place


def _typed(texts: pl.Series) -> pl.Series:
    """Numbers or dates, if that loses nothing: `007` stays text."""
    numbers = texts.cast(pl.Float64, strict=False).fill_nan(None)
    for values in (texts.cast(pl.Int64, strict=False), numbers, texts.str.to_date("%Y-%m-%d", strict=False)):
        if values.cast(pl.String).equals(texts):
            return values
    return texts


class Documents:
    def __init__(self, table: pl.DataFrame, tokens: int) -> None:
        self.table = table
        self.starts: Ints = table["start"].to_numpy()
        self.stops: Ints = np.append(self.starts[1:], tokens)
        self.numbers: Ints = table["document"].to_numpy()
        self.metadata: dict[str, pl.Series] = table["metadata"].struct.unnest().to_dict()

    def stretches_at(self, positions: Ints) -> Ints:
        return np.searchsorted(self.starts, positions, "right") - 1

    @cached_property
    def openings(self) -> Ints:
        """Where each document starts."""
        return self.starts[np.diff(self.numbers, prepend=-1) > 0]

    def extents_at(self, positions: Ints) -> tuple[Ints, Ints]:
        """Where the document of each position starts, and where it stops."""
        bounds = np.append(self.openings, self.stops[-1])
        following = np.searchsorted(self.openings, positions, "right")
        return bounds[following - 1], bounds[following]

    def numbers_at(self, positions: Ints) -> Ints:
        return self.numbers[self.stretches_at(positions)]
