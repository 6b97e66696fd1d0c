"""A word's nearest words in a space of counts, with the contexts that they share. It needs only NumPy."""

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Floats, Ints, batches, largest, ranges
from lexspace.errors import UnknownWordError
from lexspace.space.cache import Arrays
from lexspace.space.counts import Cells
from lexspace.space.lookup import Match
from lexspace.space.vectoriser import Vectoriser

_SHARED = 5
_RARER, _ENOUGH = 20, (5, 100)
_PLENTY = 2000  # so many words always take part


def nearest(vectoriser: Vectoriser, match: Match, most: int) -> pl.DataFrame:
    """Among the words of its own part of speech."""
    vocabulary, recipe, features = vectoriser.counts.vocabulary, vectoriser.recipe, vectoriser.features
    word = np.array([match.entries[0].row])
    named = features.named(word)
    if not len(named.rows):
        raise UnknownWordError(f"{match.name!r} has no vector: none of its contexts counts under this recipe.")
    index = vectoriser.index(int(vocabulary.classes(word)[0]), dense=recipe.dimensions > 0)
    words, unit = index["words"], features.unit(word, named)
    cosines = _first_order(index, unit)
    eligible = (words != word[0]) & (cosines > 0)
    if recipe.dimensions:
        own = index["reduced"][np.flatnonzero(words == word[0])]
        if not len(own):
            own = vectoriser.reduced(word, unit.matrix(1, features.width))
        cosines = recipe.first_order * cosines + (1 - recipe.first_order) * np.vecdot(index["reduced"], own[0])
        eligible &= _well_attested(vocabulary.frequencies[words], match.entries[0].frequency)
    best = np.flatnonzero(eligible)
    best = best[largest(cosines[best], 2 * most + 2)]
    # A tagger takes some nouns for names, which makes two words of one spelling.
    spellings = vocabulary.spell(words[best])
    best = best[(spellings.is_first_distinct() & (spellings != match.entries[0].spelling)).to_numpy()][:most]
    table = {
        "word": vocabulary.spell(words[best]),
        "pos": vocabulary.tags(words[best]),
        "similarity": np.minimum(cosines[best], 1),
        "shared": pl.Series(_shared(vectoriser, named, words[best]), dtype=pl.List(pl.String)),
    }
    return pl.DataFrame(table)


def _well_attested(frequencies: Ints, own: float) -> Bools:
    """The reduction draws a rare word right into the midst of those that it met, so it must not be much the rarer."""
    least = np.clip(own / _RARER, *_ENOUGH)
    if len(frequencies) > _PLENTY:
        return frequencies >= min(least, np.partition(frequencies, -_PLENTY)[-_PLENTY])
    return frequencies > 0


def _first_order(index: Arrays, unit: Cells) -> Floats:
    starts, stops = index["starts"][unit.columns].astype(np.int64), index["starts"][unit.columns + 1]
    cosines = np.zeros(len(index["words"]))
    bounds = batches(stops - starts, 1 << 17)
    for some in map(slice, bounds[:-1], bounds[1:]):
        places = ranges(starts[some], stops[some])
        products = index["values"].take(places) * np.repeat(unit.values[some], stops[some] - starts[some])
        cosines += np.bincount(index["rows"].take(places), products, len(cosines))
    return cosines


def _shared(vectoriser: Vectoriser, named: Cells, others: Ints) -> list[list[str]]:
    """The contexts that add most to the product of two words' vectors."""
    shared = []
    for other in others:
        cells = vectoriser.features.named(other[None])
        at = np.minimum(np.searchsorted(named.columns, cells.columns), len(named.columns) - 1)
        products = cells.values * named.values[at] * (named.columns[at] == cells.columns)
        best = largest(products, _SHARED)
        shared.append(
            vectoriser.counts.context_names(cells.columns[best[products[best] > 0]])
            .unique(maintain_order=True)
            .to_list()
        )
    return shared
