"""The similarity of given words, as `similarity`, `doesnt_match` and `evaluate` take it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from lexspace.arrays import Bools, Floats, Ints, Matrix, unit_rows
from lexspace.blas import reproducible
from lexspace.corpus.tags import word_class
from lexspace.space.lookup import Match
from lexspace.space.matrices import densified
from lexspace.space.recipe import Recipe

if TYPE_CHECKING:
    from lexspace.space.base import Space


@reproducible()
def all_similarities(space: "Space", matches: Sequence[Match], recipe: Recipe) -> Floats:
    """Of each word with each. A word without a vector has NaN.

    Two parts of speech share no contexts, so a list that mixes them goes by its dense vectors.
    """
    is_mixed = len({_class_of(space, match, recipe) for match in matches}) > 1
    unit, rows = _unit_vectors(space, matches, recipe, is_mixed)
    table = np.full((len(matches), len(matches)), np.nan)
    products = unit @ unit.T
    table[np.ix_(rows >= 0, rows >= 0)] = densified(products, space.name).clip(-1, 1)
    return table


def pair_similarities(space: "Space", matches: Sequence[Match], pairs: Ints, recipe: Recipe) -> tuple[Floats, Bools]:
    """`all_similarities` for each pair of places among the matches; and which of the matches have no vector."""
    classes = np.array([_class_of(space, match, recipe) for match in matches])
    is_mixed = classes[pairs[:, 0]] != classes[pairs[:, 1]]
    similarities, is_lacking = np.full(len(pairs), np.nan), np.zeros(len(matches), bool)
    for dense in np.unique(is_mixed).tolist():
        own = np.flatnonzero(is_mixed == dense)
        needed, places = np.unique(pairs[own], return_inverse=True)
        unit, rows = _unit_vectors(space, [matches[at] for at in needed], recipe, dense)
        is_lacking[needed[rows < 0]] = True
        rows = rows[places.reshape(-1, 2)]
        is_covered = rows.min(axis=1) >= 0
        similarities[own[is_covered]] = (unit[rows[is_covered, 0]] * unit[rows[is_covered, 1]]).sum(axis=1)
    return similarities.clip(-1, 1), is_lacking


def _class_of(space: "Space", match: Match, recipe: Recipe) -> str:
    """Empty where all words can be compared."""
    has_classes = space.has_counts and recipe.topic < 1 and recipe.dimensions > 0
    return (word_class(match.entries[0].pos) or "") if has_classes else ""


def _unit_vectors(space: "Space", matches: Sequence[Match], recipe: Recipe, dense: bool) -> tuple[Matrix, Ints]:
    """Also each match's row, or -1."""
    found = space.vectors_of(matches, recipe, dense).compact()
    have = set(map(id, found.matches))
    has_vector = np.array([id(match) in have for match in matches])
    return unit_rows(found.matrix), np.where(has_vector, np.cumsum(has_vector) - 1, -1)
