"""A question for neighbours, from what the user gave to the result, in a space of any kind."""

from typing import TYPE_CHECKING, Any

import numpy as np

from lexspace.arrays import unit_rows
from lexspace.space.answers import Neighbours
from lexspace.space.lookup import approximations, fold, readings_table
from lexspace.space.recipe import Recipe
from lexspace.space.seeds import Seeds, Terms, defining_contexts, read_terms, sum_of_vectors, write_sum

if TYPE_CHECKING:
    from lexspace.space.base import Space


def ask_neighbours(
    space: "Space", positive: list[Terms | None], negative: Terms | None, most: int, recipe: Recipe, for_class: Recipe
) -> Neighbours:
    """Several words that are all added are a class, which has a recipe of its own."""
    added, taken = read_terms(positive, negative, lambda text: _is_one_name(space, text, recipe))
    if not all(isinstance(term, str) for term in added + taken):
        return _near_vectors(space, added, taken, most, recipe)

    matches = space.find_all(added + taken, recipe)
    seeds = Seeds(matches, np.repeat([1.0, -1.0], [len(added), len(taken)]))
    return Neighbours(
        word=write_sum(added, taken),
        pos=matches[0].entries[0].pos,
        neighbours=space.neighbours_of(seeds, most, for_class if seeds.are_class else recipe),
        approximate=approximations(matches),
        readings=readings_table(matches),
        words=added,
        minus=taken,
        by_topic=space.has_counts and recipe.topic == 1,
        defining=defining_contexts(space.vectors_of(matches, recipe, dense=False)) if seeds.are_class else None,
    )


def _is_one_name(space: "Space", text: str, recipe: Recipe) -> bool:
    match = space.lookup_for([text], recipe)[0]
    return match is not None and len(match.entries) == 1 and match.entries[0].row >= 0


def _near_vectors(space: "Space", added: list[Any], taken: list[Any], most: int, recipe: Recipe) -> Neighbours:
    """As in gensim, a word counts at unit length, and a vector as it is."""
    dense = space.as_dense(recipe)
    words = [term for term in added + taken if isinstance(term, str)]
    matches = space.find_all(words, recipe)
    vector_of = dict(zip(words, unit_rows(space.dense_rows(matches, recipe)), strict=True)) if matches else {}
    total = sum_of_vectors(added, taken, vector_of, dense.info().contexts)
    excluded = [entry for match in matches for entry in dense.namesakes(fold(match.key))]
    table = dense.nearest(total, most, excluded)
    return Neighbours("a vector", None, table, approximations(matches), readings_table(matches))
