"""`evaluate`: how well a space's similarities agree with human ratings."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from lexspace.arrays import unit_rows
from lexspace.errors import LexspaceError, examples
from lexspace.formats.loading import load
from lexspace.inputs.files import PathLike
from lexspace.inputs.lists import read_pairs
from lexspace.results import Result
from lexspace.space.base import Space
from lexspace.space.lookup import Match
from lexspace.space.recipe import Recipe, choose_recipe


@dataclass(frozen=True, eq=False)
class Evaluation(Result):
    spearman: float
    """Over the pairs whose words both have vectors."""
    coverage: float
    missing: list[str]
    pairs: pl.DataFrame
    """word1, word2, rating, and similarity, which is null for a pair with a missing word."""
    approximate: dict[str, str]


def evaluate(
    space: Space | PathLike,
    pairs: Any,
    *,
    recipe: str | Recipe | None = None,
    contexts: str | None = None,
    weight: str | None = None,
) -> Evaluation:
    """Spearman's correlation with the ratings in `pairs`: a file, a data frame or (word, word, rating) triples."""
    space, table = load(space), read_pairs(pairs)
    given = table.select("word1", "word2").rows()
    matches = [space.lookup(pair) for pair in given]  # each pair settles its own part of speech
    keys = [
        _key(name, match)
        for pair, own in zip(given, matches, strict=True)
        for name, match in zip(pair, own, strict=True)
    ]
    found = space.vectors(list(dict.fromkeys(keys)), choose_recipe(recipe, contexts, weight))
    row_of = {name: row for row, name in enumerate(found.names)}
    rows = np.array([row_of.get(key, -1) for key in keys]).reshape(-1, 2)
    missing = list(dict.fromkeys(np.array(given, object)[rows < 0]))
    covered = np.flatnonzero(rows.min(axis=1) >= 0)
    if len(covered) < 3:
        lacking = f" These have none: {examples(missing)}." * bool(missing)
        raise LexspaceError(f"a correlation needs three pairs whose words have vectors, not {len(covered)}.{lacking}")

    unit = unit_rows(found.matrix)
    cosines = (unit[rows[covered, 0]] * unit[rows[covered, 1]]).sum(axis=1)
    table = table.with_columns(
        similarity=pl.repeat(None, table.height, dtype=pl.Float64, eager=True).scatter(covered, cosines)
    )
    spearman = table.drop_nulls().select(pl.corr("rating", "similarity", method="spearman")).item()
    if not np.isfinite(spearman):
        raise LexspaceError("there is no correlation to measure: all ratings, or all similarities, are the same.")
    approximate = {match.name: match.key for own in matches for match in own if match and match.approximate}
    return Evaluation(spearman, len(covered) / table.height, missing, table, approximate)


def _key(name: str, match: Match | None) -> str:
    """A name that finds the same word in any list."""
    entry = match and match.entries[0]
    return f"{entry.spelling}/{entry.pos}" if entry and entry.pos else name
