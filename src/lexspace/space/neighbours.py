"""The nearest words in a space of counts, with the contexts that they share. It needs only NumPy."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Floats, Ints, batches, largest, ranges
from lexspace.errors import UnknownWordError
from lexspace.space.cells import Cells
from lexspace.space.lookup import fold, folded
from lexspace.space.seeds import Seeds
from lexspace.space.topics.topics import Topics
from lexspace.space.vectoriser import Index, Vectoriser
from lexspace.space.vocabulary import Vocabulary

SHARED_CONTEXTS = 5
_NAMESAKES = 4
_CELLS_AT_A_TIME = 1 << 17  # they fit the processor's cache

# A neighbour must occur a twentieth as often as the word, within these bounds, or be among the commonest.
_FREQUENCY_RATIO, _LEAST_ASKED, _MOST_ASKED = 20, 5, 100
_ALWAYS_ELIGIBLE = 2000


def nearest(vectoriser: Vectoriser, topics: Topics | None, seeds: Seeds, words: Ints, most: int) -> pl.DataFrame:
    """Among the words of the seeds' part of speech. `words` has their rows. `topics` is for a recipe that blends."""
    vocabulary, recipe = vectoriser.counts.vocabulary, vectoriser.recipe
    named = vectoriser.features.named(words)
    _check_vectors(seeds, named.is_filled(len(words)), "none of its contexts counts under this recipe")
    classes = vectoriser.counts.classes(words)
    word_class = int(np.bincount(classes, seeds.signs).argmax())
    index = vectoriser.index(word_class, dense=recipe.dimensions > 0)

    unit = vectoriser.features.unit(words, named)
    total = _signed_sum(unit, seeds, vectoriser.features.width)
    products, square = _first_order_products(index, total), float(np.sum(total.values**2))
    is_eligible = products > 0
    if recipe.dimensions:
        reduced = _reduced(vectoriser, index, words, unit) * (classes == word_class)[:, None]
        products, square = _blended(products, square, index.reduced, seeds, reduced, 1 - recipe.first_order)
        is_eligible &= _well_attested(vocabulary.frequencies[index.words], seeds)
    if topics:
        candidates, own = topics.if_indexed(index.words), topics.rows(seeds.entries).vectors
        products, square = _blended(products, square, candidates, seeds, own, recipe.topic)
        is_eligible &= candidates.any(axis=1)

    cosines = products * seeds.unit(square)
    best = _best(vocabulary, index.words, cosines, is_eligible, seeds, most)
    others = vectoriser.features.named(index.words[best])
    own_weights = _signed_sum(named.unit(), seeds, vectoriser.counts.width)
    shared = _shared(own_weights, others, len(best), lambda columns: vectoriser.counts.context_names(columns).to_list())
    return _table(vocabulary, index.words[best], cosines[best], shared)


def nearest_by_topic(topics: Topics, seeds: Seeds, most: int) -> pl.DataFrame:
    """Among the words of all parts of speech."""
    vocabulary, rows = topics.vocabulary, topics.rows(seeds.entries)
    _check_vectors(seeds, np.asarray(rows.vectors.any(axis=1)), "no common word stands near it")
    products, square = _blended(0, 0, topics.indexed.vectors, seeds, rows.vectors, 1)
    cosines = products * seeds.unit(square)
    is_eligible = (cosines > 0) & _well_attested(vocabulary.frequencies[topics.words], seeds)
    best = _best(vocabulary, topics.words, cosines, is_eligible, seeds, most)
    own_weights = _signed_sum(rows.cells(), seeds, len(vocabulary))
    shared = _shared(own_weights, topics.indexed.where(best).cells(), len(best), topics.column_names)
    return _table(vocabulary, topics.words[best], cosines[best], shared)


def _check_vectors(seeds: Seeds, has_vector: Bools, reason: str) -> None:
    if not has_vector.all():
        raise UnknownWordError(f"{seeds.matches[has_vector.argmin()].name!r} has no vector: {reason}.")


def _signed_sum(cells: Cells, seeds: Seeds, width: int) -> Cells:
    return Cells(np.zeros_like(cells.rows), cells.columns, cells.values * seeds.signs[cells.rows]).summed(width)


def _blended(
    products: Floats | float, square: float, candidates: Floats, seeds: Seeds, vectors: Floats, share: float
) -> tuple[Floats, float]:
    """The candidates' products with the seeds' sum, and its square, once some dense vectors have a share in them."""
    total = (seeds.signs[:, None] * vectors).sum(axis=0).astype(np.float32)
    own_products = np.vecdot(candidates, total)  # row by row, so that BLAS's threads have no say in the rounding
    return (1 - share) * products + share * own_products, (1 - share) * square + share * float(np.sum(total**2))


def _best(vocabulary: Vocabulary, words: Ints, cosines: Floats, is_eligible: Bools, seeds: Seeds, most: int) -> Ints:
    """A tagger takes some nouns for names or verbs, which makes several words of one spelling."""
    best = np.flatnonzero(is_eligible)
    best = best[largest(cosines[best], _NAMESAKES * (most + len(seeds.matches)))]
    spellings = pl.select(folded(pl.lit(vocabulary.spell(words[best])))).to_series()
    is_seed = spellings.is_in([fold(entry.spelling) for entry in seeds.entries])
    return best[(spellings.is_first_distinct() & ~is_seed).to_numpy()][:most]


def _table(vocabulary: Vocabulary, words: Ints, cosines: Floats, shared: list[list[str]]) -> pl.DataFrame:
    return pl.DataFrame(
        {
            "word": vocabulary.spell(words),
            "pos": vocabulary.tags(words),
            "similarity": np.minimum(cosines, 1, dtype=float),
            "shared": pl.Series(shared, dtype=pl.List(pl.String)),
        }
    )


def _first_order_products(index: Index, unit: Cells) -> Floats:
    starts, stops = index.column_starts[unit.columns].astype(np.int64), index.column_starts[unit.columns + 1]
    totals = np.zeros(len(index.words))
    for first, stop in pairwise(batches(stops - starts, _CELLS_AT_A_TIME)):
        some = slice(first, stop)
        places = ranges(starts[some], stops[some])
        products = index.values.take(places) * np.repeat(unit.values[some], stops[some] - starts[some])
        totals += np.bincount(index.rows.take(places), products, len(totals))
    return totals


def _reduced(vectoriser: Vectoriser, index: Index, words: Ints, unit: Cells) -> Floats:
    places = np.minimum(np.searchsorted(index.words, words), len(index.words) - 1)
    if (index.words[places] == words).all():
        return index.reduced[places]
    return vectoriser.reduced(words, unit.matrix(len(words), vectoriser.features.width), vectoriser.dimensions)


def _well_attested(frequencies: Ints, seeds: Seeds) -> Bools:
    """The reduction draws a rare word right into the midst of those that it met, so it must not be much the rarer."""
    if len(frequencies) <= _ALWAYS_ELIGIBLE:
        return frequencies > 0
    rarest = min(entry.frequency for entry in seeds.entries)
    asked = np.clip(rarest / _FREQUENCY_RATIO, _LEAST_ASKED, _MOST_ASKED)
    return frequencies >= min(asked, np.partition(frequencies, -_ALWAYS_ELIGIBLE)[-_ALWAYS_ELIGIBLE])


def _shared(own: Cells, others: Cells, height: int, name: Callable[[Ints], list[str]]) -> list[list[str]]:
    """For each row of the others, the contexts that add most to its product with the seeds' weights."""
    others = others.where(np.isin(others.columns, own.columns))
    products = others.values * own.values[np.searchsorted(own.columns, others.columns)]
    shared = []
    for start, stop in pairwise(np.searchsorted(others.rows, np.arange(height + 1))):
        best = start + largest(products[start:stop], SHARED_CONTEXTS)
        shared.append(list(dict.fromkeys(name(others.columns[best[products[best] > 0]]))))
    return shared
