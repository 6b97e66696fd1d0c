"""What the groups of contexts in an ablation are, with an example of each from the user's own list."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from lexspace.arrays import Bools
from lexspace.space.counted import CountSpace
from lexspace.space.relations import Relation
from lexspace.space.weights import WEIGHTS

_PAPER_GROUPS = {
    "I": "subject of a verb",
    "II": "object of a verb",
    "III": "modified by an adjective",
    "IV": "possessor or possessed",
    "V": "in a noun compound",
    "VI": "coordinated with a noun",
    "VII": "said to be a noun",
    "VIII": "said to be an adjective",
    "IX": "after a noun and a preposition",
    "X": "IX, where that noun is said to be an adjective",
    "XI": "IX, where that noun is said to be a noun",
    "XII": "the contexts of a compound that it modifies",
}
_MOST_HEADINGS = 2
_SCHEMA = pl.Schema({"context": str, "meaning": str, "example": str})


def describe_groups(space: CountSpace, names: Sequence[str], groups: Sequence[str], chosen: Bools) -> pl.DataFrame:
    matches = [match for match in space.lookup(names) if match]
    counts, words = space.counts_of([match.entries[0] for match in matches])
    cells = counts.weighted(words, chosen, WEIGHTS["t+"])
    cells = cells.where(counts.collocates[cells.columns] != words[cells.rows])  # "a church is a church" shows nothing
    rows = []
    for group in groups:
        in_group = chosen & [relation.context == group for relation in counts.relations]
        own = cells.where(in_group[counts.column_relations[cells.columns]])
        example = None
        if len(own.rows):
            best = own.values.argmax()
            example = f"{matches[own.rows[best]].name}, {counts.context_names(own.columns[[best]])[0]}"
        rows.append((group, _meaning(group, [counts.relations[at] for at in np.flatnonzero(in_group)]), example))
    return pl.DataFrame(rows, _SCHEMA, orient="row")


def _meaning(group: str, relations: list[Relation]) -> str:
    if group in _PAPER_GROUPS and "paper" in relations[0].presets:
        return _PAPER_GROUPS[group]
    headings = [relation.heading or relation.name for relation in relations]
    return "; ".join(headings[:_MOST_HEADINGS]) + ("; and others" if len(headings) > _MOST_HEADINGS else "")
