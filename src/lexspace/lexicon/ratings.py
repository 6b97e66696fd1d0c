"""`evaluate`: how well a space's similarities agree with human ratings."""

from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
import polars as pl

from lexspace.errors import LexspaceError, examples
from lexspace.formats.loading import load
from lexspace.inputs.files import PathLike
from lexspace.inputs.ratings import read_pairs
from lexspace.notes import with_notes
from lexspace.results import Result
from lexspace.space.base import Space
from lexspace.space.lookup import Match, approximations
from lexspace.space.recipe import Recipe, choose_recipe
from lexspace.space.similarities import pair_similarities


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
    chosen = choose_recipe(recipe, contexts, weight)
    given = table.select("word1", "word2").rows()
    names = [name for pair in given for name in pair]
    # Each pair settles its own part of speech.
    matches = [match for pair in given for match in space.lookup_for(pair, chosen)]
    distinct = {_identity(match): match for match in matches if match}
    space.note_doubts(list(distinct.values()))
    place_of = {identity: at for at, identity in enumerate(distinct)}
    places = np.array([place_of[_identity(match)] if match else -1 for match in matches]).reshape(-1, 2)

    is_found = places.min(axis=1) >= 0
    similarities = np.full(table.height, np.nan)
    similarities[is_found], is_lacking = pair_similarities(space, list(distinct.values()), places[is_found], chosen)
    is_missing = np.append(is_lacking, True)[places.ravel()]
    missing = list(dict.fromkeys(compress(names, is_missing)))
    covered = np.flatnonzero(~np.isnan(similarities))
    if len(covered) < 3:
        lacking = f" These have none: {examples(missing)}." if missing else ""
        raise LexspaceError(f"a correlation needs three pairs whose words have vectors, not {len(covered)}.{lacking}")

    table = table.with_columns(similarity=pl.Series(similarities, nan_to_null=True))
    spearman = table.drop_nulls().select(pl.corr("rating", "similarity", method="spearman")).item()
    if not np.isfinite(spearman):
        raise LexspaceError("there is no correlation to measure: all ratings, or all similarities, are the same.")
    approximate = approximations(match for match in matches if match)
    return Evaluation(spearman, len(covered) / table.height, missing, table, approximate)


def _identity(match: Match) -> tuple[object, ...]:
    return tuple((entry.row, entry.spelling, entry.pos) for entry in match.entries)
