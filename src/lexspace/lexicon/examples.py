"""A short, readable sentence for each of a word's collocations."""

import numpy as np
import polars as pl

from lexspace.arrays import Ints
from lexspace.contexts.arcs import RELATION_BITS
from lexspace.lexicon.quoting import QUOTE, Marks, quote
from lexspace.lexicon.readability import Readability
from lexspace.search.queries import as_words, at_heads
from lexspace.space.counted import CountSpace
from lexspace.space.lookup import Entry

_CANDIDATES = 60  # the first occurrences


def examples(space: CountSpace, entry: Entry, table: pl.DataFrame) -> pl.Series:
    """One quotation for each row of a table of collocates; null where there is none."""
    if space.text is None or not table["count"].sum():
        return pl.Series("example", [None] * table.height, QUOTE)
    rows, targets, ends = _candidates(space, entry, table)
    costs = Readability(space.text).costs(targets)[0] + np.abs(targets - ends)
    order = np.argsort(costs, kind="stable")
    best = order[np.unique(rows[order], return_index=True)[1]]
    quotes = quote(space.text, Marks(*at_heads(space, entry, targets[best])), Marks(*as_words(space, ends[best])))
    places = pl.Series([None] * table.height, dtype=pl.Int64).scatter(rows[best], np.arange(len(best)))
    return quotes.to_struct("example").gather(places)


def _candidates(space: CountSpace, entry: Entry, table: pl.DataFrame) -> Ints:
    """The first occurrences of each row's collocation, in the order of the corpus: row, target and end."""
    wanted = table.with_row_index("row").filter(pl.col("count") > 0).explode("words")
    keys = wanted["words"].to_numpy() << RELATION_BITS | wanted["relation"].to_numpy()
    order = np.argsort(keys)
    keys, row_of_key = keys[order], wanted["row"].to_numpy()[order].astype(np.int64)
    lacking = np.minimum(table["count"].fill_null(0).to_numpy(), _CANDIDATES)

    found = []
    relations = np.isin(np.arange(len(space.counts.relations)), wanted["relation"].to_numpy())
    for arcs in space.arcs_of(entry, relations):
        arc_keys = arcs.collocates << RELATION_BITS | arcs.relations
        nearest = np.minimum(np.searchsorted(keys, arc_keys), len(keys) - 1)
        rows = row_of_key[nearest]
        hits = np.flatnonzero((keys[nearest] == arc_keys) & (lacking[rows] > 0))
        hits = hits[_places_in_group(rows[hits]) < lacking[rows[hits]]]
        found.append(np.stack([rows[hits], arcs.targets[hits], arcs.ends[hits]]))
        lacking = lacking - np.bincount(rows[hits], minlength=len(lacking))
        if not lacking.any():
            break
    return np.concatenate(found, axis=1)


def _places_in_group(groups: Ints) -> Ints:
    """How many of its group come before each member."""
    order = np.argsort(groups, kind="stable")
    places = np.empty(len(groups), np.int64)
    places[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return places
