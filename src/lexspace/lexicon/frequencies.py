"""`frequency`: how often a query matches, by the corpus's metadata or by what it matched."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from lexspace.arrays import ranges
from lexspace.corpus.conditions import Where, periods
from lexspace.errors import check_at_least
from lexspace.formats.loading import load
from lexspace.inputs.files import PathLike
from lexspace.notes import with_notes
from lexspace.results import Result
from lexspace.search.metadata import metadata_column
from lexspace.search.queries import Found, find_occurrences
from lexspace.search.subcorpora import within
from lexspace.space.base import Space
from lexspace.space.counted import CountSpace
from lexspace.space.lookup import approximations, readings_table
from lexspace.space.text.parts import TextPart
from lexspace.space.text.selection import Selection
from lexspace.space.text.stored import StoredText
from lexspace.space.text.types import ATTRIBUTES

TOKEN_KEYS = (*ATTRIBUTES, "deprel")
_LEAST_DATED = 0.8  # of a key's values, for it to be a time


@dataclass(frozen=True, eq=False)
class Frequencies(Result):
    """A query's matches, counted by one key.

    Attributes
    ----------
    total
        All matches.
    tokens
        Those that were searched.
    values
        How many rows there are before `top` cuts them.
    kind
        What the key is: "token" (an attribute of what matched), "metadata", or "time" (metadata of years or dates).
    rows
        value, count, per_million and tokens. By metadata, the rate is that among the `tokens` that have the value,
        and a value without a match has its row. Numbers and dates stand in their order, and all else by count.
    readings
        As in a sketch.
    """

    main_table = "rows"

    query: str
    by: str
    kind: str
    where: list[str]
    total: int
    per_million: float
    tokens: int
    values: int
    rows: pl.DataFrame
    approximate: dict[str, str]
    readings: pl.DataFrame


@with_notes
def frequency(
    space: Space | PathLike, query: str, by: str = "word", *, where: Where = None, top: int | None = None
) -> Frequencies:
    """Count a query's matches.

    Parameters
    ----------
    space
        A built space that keeps its sentences, or its path.
    query
        As in `lines`.
    by
        A key of the metadata, or `"document"`; or what matched: `"word"`, `"lemma"`, `"pos"`, `"tag"`, `"feats"` or
        `"deprel"`.
    where
        As in `lines`.
    top
        How many rows. By default, all.

    Returns
    -------
    Frequencies

    Examples
    --------
    >>> lexspace.frequency("sample.space", "apple").rows["value"].to_list()
    ['apples', 'apple']
    """
    if top is not None:
        check_at_least(1, top, "the number of rows")
    whole = load(space).counted("counting matches")
    whole.kept_text("counting matches")
    counted = within(whole, where)
    text = counted.kept_text("counting matches")
    values = _metadata(counted, text, by)
    found = find_occurrences(counted, query, "counting matches")
    if values is None:
        rows, kind = _by_attribute(text, found, by.lower()), "token"
    else:
        rows, kind = _by_metadata(text, found.selection, values)
    rows = rows.select("value", "count", per_million=pl.col("count") * 1e6 / pl.col("tokens"), tokens="tokens")
    matches = [found.match] if found.match else []
    return Frequencies(
        query=query,
        by=by,
        kind=kind,
        where=counted.conditions,
        total=len(found.selection),
        per_million=len(found.selection) * 1e6 / text.tokens,
        tokens=text.tokens,
        values=rows.height,
        rows=rows[:top],
        approximate=approximations(matches),
        readings=readings_table(matches),
    )


def _metadata(space: CountSpace, text: StoredText, key: str) -> pl.Series | None:
    """Each stretch's value, or None if the key is a token's attribute. Metadata may be called `tag`, but not `word`."""
    is_metadata = key in text.documents.metadata and key not in ("word", "lemma")
    if key.lower() == "document" and not is_metadata:
        return text.documents.table["name"]
    if is_metadata or key.lower() not in TOKEN_KEYS:
        return metadata_column(text.documents, key, space.whole.name, also=[*TOKEN_KEYS, "document"])
    text.files.check_attribute(key.lower())
    return None


def _by_metadata(text: StoredText, selection: Selection, values: pl.Series) -> tuple[pl.DataFrame, str]:
    documents = text.documents
    counts = np.diff(np.searchsorted(np.sort(selection.starts), documents.starts), append=len(selection))
    table = pl.DataFrame({"value": values, "count": counts, "tokens": documents.stops - documents.starts})
    if text.stretches is not None:
        table = table.filter(text.stretches)
    table = table.group_by("value").sum()

    dates = periods(table["value"].cast(pl.String), by_day=False)
    if dates.count() > 1 and dates.count() >= _LEAST_DATED * table["value"].count():
        return table.sort(dates, "value", nulls_last=True), "time"
    if values.dtype != pl.String:
        return table.sort("value", nulls_last=True), "metadata"
    return table.sort("count", "value", descending=[True, False], nulls_last=True), "metadata"


def _by_attribute(text: StoredText, found: Found, attribute: str) -> pl.DataFrame:
    """The values of a match's tokens are joined by spaces."""
    values = text.files.labels if attribute == "deprel" else text.types[attribute]
    ask = TextPart.labels_at if attribute == "deprel" else TextPart.types_at
    tables, done = [pl.DataFrame(schema={"value": pl.String, "count": pl.Int64})], 0
    for some in found.selection.in_batches():
        runs, tokens = np.repeat(np.arange(len(some)), some.lengths), ranges(some.starts, some.stops)
        is_between = found.is_split[done + runs] & (tokens > some.starts[runs]) & (tokens < some.stops[runs] - 1)
        numbers = pl.DataFrame({"run": runs, "number": text.at(tokens, ask)}).filter(~is_between)
        if numbers.height > len(some):
            matched = numbers.select("run", value=values[numbers["number"]])
            counts = matched.group_by("run").agg(pl.col("value").str.join(" "))["value"].value_counts()
        else:
            counts = numbers["number"].value_counts()
            counts = counts.select(value=values[counts["number"]], count="count")
        tables.append(counts.cast({"count": pl.Int64}))
        done += len(some)
    table = pl.concat(tables).group_by("value").sum().sort("count", "value", descending=[True, False])
    return table.with_columns(tokens=pl.lit(text.tokens, pl.Int64))
