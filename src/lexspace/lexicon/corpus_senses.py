"""What is shown of a sense of the corpus: its label, collocates, neighbours and examples."""

from contextlib import suppress
from typing import Any

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Ints, largest
from lexspace.errors import UnknownWordError
from lexspace.lexicon.collocates import collocates, name_relations, scored
from lexspace.lexicon.quoting import Marks, quote
from lexspace.lexicon.readability import Readability
from lexspace.lexicon.selection import is_worth_showing
from lexspace.search.queries import at_heads
from lexspace.search.senses.clues import Clues
from lexspace.search.senses.division import (
    Division,
    label,
)
from lexspace.search.senses.induction import SenseModel
from lexspace.space.counted import CountSpace
from lexspace.space.lookup import Entry

COLLOCATES, NEIGHBOURS, EXAMPLES = 10, 8, 3
_WELL_ATTESTED = 3
_CLEAREST = 40  # occurrences of a sense, among which the most readable become its examples


def describe(space: CountSpace, division: Division, sense: int) -> dict[str, Any]:
    entry = division.of_sense(sense)
    counted_as = division.entry if len(division.model.biases) == 1 else entry  # a whole word's counts are stored
    is_own = division.senses[division.sample] == sense
    clearest = clearest_of(division.model, division.clues, is_own, sense)
    heads = division.occurrences.heads[division.sample[clearest]] if len(clearest) else division.heads_of(sense)
    typical = _typical_collocates(space, counted_as)
    return {
        "label": label(space, division.telling_words(sense)),
        "count": int(entry.frequency),
        "collocates": typical["collocate"].to_list(),
        "relations": typical["relation"].to_list(),
        "neighbours": _neighbours(space, counted_as),
        "examples": _examples(space, entry, heads[:_CLEAREST]),
    }


def clearest_of(model: SenseModel, clues: Clues, is_own: Bools, sense: int) -> Ints:
    """Those of a sense's occurrences that lie nearest to its centre, the nearest first."""
    members = np.flatnonzero(is_own)
    vectors = clues._replace(weights=clues.weights[members]).vectors()
    has_clues = np.asarray(vectors.any(axis=1))
    members, vectors = members[has_clues], vectors[has_clues]
    return members[
        largest(np.vecdot(vectors, model.centres[sense]), min(_CLEAREST, (len(members) + 1) // 2 + EXAMPLES))
    ]


def _typical_collocates(space: CountSpace, entry: Entry) -> pl.DataFrame:
    """Across relations. LogDice alone would put those of the rarest relations first."""
    table = collocates(space, entry, space.counts.select(None)).filter(is_worth_showing(space, entry, None))
    table = scored(space, entry, table.filter(pl.col("count") >= pl.col("count").max().clip(upper_bound=2)))
    is_thin = pl.col("count") < _WELL_ATTESTED  # twice may be one writer's habit, or the parser's
    merit = pl.col("score") + pl.col("count").log(2)
    table = table.sort(is_thin, merit, "collocate", descending=[False, True, False], maintain_order=True)
    table = table.filter(pl.col("collocate").str.to_lowercase() != entry.spelling.lower())
    return name_relations(space, table.unique("collocate", keep="first", maintain_order=True).head(COLLOCATES))


def _neighbours(space: CountSpace, entry: Entry) -> list[str]:
    with suppress(UnknownWordError):  # it may have no contexts
        return space.nearest_to(entry, NEIGHBOURS)["word"].to_list()
    return []


def _examples(space: CountSpace, entry: Entry, heads: Ints) -> list[dict[str, Any]]:
    """The most readable, each from another document if there are enough."""
    text = space.kept_text("finding senses")
    costs, fingerprints = Readability(text).costs(heads)
    table = pl.DataFrame(
        {"head": heads, "cost": costs, "text": fingerprints, "document": text.documents.numbers_at(heads)}
    )
    table = table.sort("cost", maintain_order=True).unique("text", keep="first", maintain_order=True)
    best = table.sort(~pl.col("document").is_first_distinct(), maintain_order=True)["head"].head(EXAMPLES)
    return quote(text, Marks(*at_heads(space, entry, best.to_numpy()))).to_dicts()
