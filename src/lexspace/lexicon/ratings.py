"""`evaluate`: how well a space's similarities agree with human ratings."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from lexspace.arrays import unit_rows
from lexspace.errors import LexspaceError, examples
from lexspace.formats.loading import load
from lexspace.inputs.files import PathLike
from lexspace.inputs.ratings import read_pairs
from lexspace.notes import with_notes
from lexspace.results import Result
from lexspace.space.base import Space
from lexspace.space.lookup import Match, approximations
from lexspace.space.recipe import Recipe, choose_recipe


@dataclass(frozen=True, eq=False)
class Evaluation(Result):
    """A space's similarities against people's ratings.

    Attributes
    ----------
    spearman
        Over the pairs whose words both have vectors.
    pairs
        word1, word2, rating, and similarity, which is null for a pair with a missing word.
    """

    main_table = "pairs"

    spearman: float
    coverage: float
    missing: list[str]
    pairs: pl.DataFrame
    approximate: dict[str, str]


@with_notes
def evaluate(
    space: Space | PathLike,
    pairs: Any,
    *,
    recipe: str | Recipe | None = None,
    contexts: str | None = None,
    weight: str | None = None,
) -> Evaluation:
    """How well a space's similarities agree with people's ratings.

    Parameters
    ----------
    space
        A `Space`, or anything that `load` takes.
    pairs
        A file, a data frame, or triples of word, word and rating.
    recipe, contexts, weight
        How counts become vectors, as in `Space.most_similar`.

    Returns
    -------
    Evaluation

    Examples
    --------
    >>> rated = [("violin", "cello", 9), ("violin", "drum", 6), ("violin", "cabbage", 0)]
    >>> round(lexspace.evaluate("starter", rated).spearman, 2)
    1.0
    """
    space, table = load(space), read_pairs(pairs)
    space.repeat_notes()
    given = table.select("word1", "word2").rows()
    names = [name for pair in given for name in pair]
    matches = [match for pair in given for match in space.lookup(pair)]  # each pair settles its own part of speech
    keys = list(map(_key, names, matches))
    found = space.vectors(list(dict.fromkeys(keys)), choose_recipe(recipe, contexts, weight)).compact()
    row_of = {key: row for row, key in enumerate(found.names)}
    missing = list(dict.fromkeys(name for name, key in zip(names, keys, strict=True) if key not in row_of))
    rows = np.array([row_of.get(key, -1) for key in keys]).reshape(-1, 2)
    covered = np.flatnonzero(rows.min(axis=1) >= 0)
    if len(covered) < 3:
        lacking = f" These have none: {examples(missing)}." if missing else ""
        raise LexspaceError(f"a correlation needs three pairs whose words have vectors, not {len(covered)}.{lacking}")

    unit = unit_rows(found.matrix)
    similarities = np.full(table.height, np.nan)
    similarities[covered] = (unit[rows[covered, 0]] * unit[rows[covered, 1]]).sum(axis=1)
    table = table.with_columns(similarity=pl.Series(similarities, nan_to_null=True))
    spearman = table.drop_nulls().select(pl.corr("rating", "similarity", method="spearman")).item()
    if not np.isfinite(spearman):
        raise LexspaceError("there is no correlation to measure: all ratings, or all similarities, are the same.")
    approximate = approximations(match for match in matches if match)
    return Evaluation(spearman, len(covered) / table.height, missing, table, approximate)


def _key(name: str, match: Match | None) -> str:
    """A name that finds the same word in any list."""
    entry = match and match.entries[0]
    return f"{entry.spelling}/{entry.pos}" if entry and entry.pos else name
