"""A word's nearest words in a space of counts, with the contexts that they share. It needs only NumPy."""

from itertools import pairwise

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Floats, Ints, batches, largest, ranges
from lexspace.errors import UnknownWordError
from lexspace.space.cells import Cells
from lexspace.space.lookup import Match
from lexspace.space.vectoriser import Index, Vectoriser

SHARED_CONTEXTS = 5
_CELLS_AT_A_TIME = 1 << 17  # they fit the processor's cache

# A neighbour must occur a twentieth as often as the word, within these bounds, or be among the commonest.
_FREQUENCY_RATIO, _LEAST_ASKED, _MOST_ASKED = 20, 5, 100
_ALWAYS_ELIGIBLE = 2000


def nearest(vectoriser: Vectoriser, match: Match, word: Ints, most: int) -> pl.DataFrame:
    """Among the words of its own part of speech. `word` holds its row."""
    vocabulary, recipe, entry = vectoriser.counts.vocabulary, vectoriser.recipe, match.entries[0]
    named = vectoriser.features.named(word)
    if not len(named.rows):
        raise UnknownWordError(f"{match.name!r} has no vector: none of its contexts counts under this recipe.")
    index = vectoriser.index(int(vectoriser.counts.classes(word)[0]), dense=recipe.dimensions > 0)
    unit = vectoriser.features.unit(word, named)
    cosines = _first_order_cosines(index, unit)
    is_eligible = (index.words != entry.row) & (cosines > 0)
    if recipe.dimensions:
        reduced_cosines = _reduced_cosines(vectoriser, index, word, unit)
        cosines = recipe.first_order * cosines + (1 - recipe.first_order) * reduced_cosines
        is_eligible &= _well_attested(vocabulary.frequencies[index.words], entry.frequency)

    best = np.flatnonzero(is_eligible)
    # A tagger takes some nouns for names, which makes two words of one spelling.
    best = best[largest(cosines[best], 2 * (most + 1))]
    spellings = vocabulary.spell(index.words[best])
    best = best[(spellings.is_first_distinct() & (spellings != entry.spelling)).to_numpy()][:most]
    words = index.words[best]
    return pl.DataFrame(
        {
            "word": vocabulary.spell(words),
            "pos": vocabulary.tags(words),
            "similarity": np.minimum(cosines[best], 1),
            "shared": pl.Series(_shared(vectoriser, named, words), dtype=pl.List(pl.String)),
        }
    )


def _first_order_cosines(index: Index, unit: Cells) -> Floats:
    starts, stops = index.column_starts[unit.columns].astype(np.int64), index.column_starts[unit.columns + 1]
    cosines = np.zeros(len(index.words))
    for first, stop in pairwise(batches(stops - starts, _CELLS_AT_A_TIME)):
        some = slice(first, stop)
        places = ranges(starts[some], stops[some])
        products = index.values.take(places) * np.repeat(unit.values[some], stops[some] - starts[some])
        cosines += np.bincount(index.rows.take(places), products, len(cosines))
    return cosines


def _reduced_cosines(vectoriser: Vectoriser, index: Index, word: Ints, unit: Cells) -> Floats:
    own = index.reduced[np.flatnonzero(index.words == word[0])]
    if not len(own):  # it is too rare to be in the index
        own = vectoriser.reduced(word, unit.matrix(1, vectoriser.features.width))
    return np.vecdot(index.reduced, own[0])  # row by row, so that BLAS's threads have no say in the rounding


def _well_attested(frequencies: Ints, own: float) -> Bools:
    """The reduction draws a rare word right into the midst of those that it met, so it must not be much the rarer."""
    if len(frequencies) <= _ALWAYS_ELIGIBLE:
        return frequencies > 0
    asked = np.clip(own / _FREQUENCY_RATIO, _LEAST_ASKED, _MOST_ASKED)
    return frequencies >= min(asked, np.partition(frequencies, -_ALWAYS_ELIGIBLE)[-_ALWAYS_ELIGIBLE])


def _shared(vectoriser: Vectoriser, named: Cells, others: Ints) -> list[list[str]]:
    """For each of the others, the contexts that add most to the product of its vector and the word's."""
    cells = vectoriser.features.named(others)
    cells = cells.where(np.isin(cells.columns, named.columns))
    products = cells.values * named.values[np.searchsorted(named.columns, cells.columns)]
    shared = []
    for start, stop in pairwise(np.searchsorted(cells.rows, np.arange(len(others) + 1))):
        best = start + largest(products[start:stop], SHARED_CONTEXTS)
        names = vectoriser.counts.context_names(cells.columns[best[products[best] > 0]])
        shared.append(names.unique(maintain_order=True).to_list())
    return shared
