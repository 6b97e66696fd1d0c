"""The nearest words in a space of counts, with the contexts that they share. It needs only NumPy."""

from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Floats, Ints, largest, offsets
from lexspace.corpus.tags import PROPN
from lexspace.errors import UnknownWordError, examples
from lexspace.notes import warn
from lexspace.space.cells import Cells
from lexspace.space.index import Index
from lexspace.space.lookup import fold, folded
from lexspace.space.seeds import Seeds
from lexspace.space.topics.topics import Topics
from lexspace.space.vectoriser import Vectoriser
from lexspace.space.vocabulary import Vocabulary

SHARED_CONTEXTS = 5
_NAMESAKES = 4
_FURTHER_SEEDS, _FURTHER_WEIGHT = 20, 1.5  # all together, beside the given ones; chosen on the development lists

# A neighbour must occur a twentieth as often as the word, within these bounds, or be among the commonest.
_FREQUENCY_RATIO, _LEAST_ASKED, _MOST_ASKED = 20, 5, 100
_ALWAYS_ELIGIBLE = 2000


def nearest(vectoriser: Vectoriser, topics: Topics | None, seeds: Seeds, words: Ints, most: int) -> pl.DataFrame:
    """Among the words of the seeds' part of speech. `words` has their rows. `topics` is for a recipe that blends."""
    counts = vectoriser.counts
    named = vectoriser.features.named(words)
    _check_vectors(seeds, named.is_filled(len(words)), "none of its contexts counts under this recipe")
    word_class = int(np.bincount(counts.classes(words), seeds.signs).argmax())
    if others := [
        own.name for own, kind in zip(seeds.matches, counts.classes(words), strict=True) if kind != word_class
    ]:
        warn(
            f"Of another part of speech than the rest, and so of little weight: {examples(others)}. Try --recipe topic."
        )
    index = vectoriser.index(word_class)
    vectoriser.note_unindexed(word_class)
    size = len(index.words)
    if vectoriser.recipe.dimensions:
        size = int(np.count_nonzero(_well_attested(counts.vocabulary.frequencies[index.words], seeds)))
    cosines, is_eligible = _cosines(vectoriser, topics, word_class, size, seeds, words)
    if seeds.are_class:  # a few words are a noisy sample of their class, and their nearest make it a better one
        further = index.words[_best(counts.vocabulary, index.words, cosines, is_eligible, seeds, _FURTHER_SEEDS)]
        widened = seeds.widened(list(map(counts.vocabulary.entry, further.tolist())), _FURTHER_WEIGHT)
        cosines, _ = _cosines(vectoriser, topics, word_class, size, widened, np.append(words, further))

    best = _best(counts.vocabulary, index.words, cosines, is_eligible, seeds, most)
    own_weights = _signed_sum(named.unit(), seeds, counts.width)
    shared = _shared(own_weights, vectoriser.features.named(index.words[best]), len(best), counts.context_names)
    return _table(counts.vocabulary, index.words[best], cosines[best], shared)


def _cosines(
    vectoriser: Vectoriser, topics: Topics | None, word_class: int, size: int, seeds: Seeds, words: Ints
) -> tuple[Floats, Bools]:
    """Of the first `size` indexed words with the seeds' sum; and which of them share a context with it."""
    recipe, unit, index = vectoriser.recipe, vectoriser.features.unit(words), vectoriser.index(word_class)
    total = _signed_sum(unit, seeds, vectoriser.features.width)
    products, square = index.products(total)[:size], float(np.sum(total.values**2))
    shares_context = products > 0
    if recipe.dimensions:
        blocks = vectoriser.reduced_index(word_class, size)
        is_comparable = vectoriser.counts.classes(words) == word_class
        reduced = _reduced(vectoriser, index, blocks, words, unit) * is_comparable[:, None]
        products, square = _blended(products, square, blocks, seeds, reduced, 1 - recipe.first_order)
    if topics:
        candidates, own = topics.if_indexed(index.words[:size]), topics.rows(seeds.entries).vectors
        products, square = _blended(products, square, [candidates], seeds, own, recipe.topic)
    return products * seeds.unit(square), shares_context


def nearest_by_topic(topics: Topics, seeds: Seeds, most: int) -> pl.DataFrame:
    """Among the words of all parts of speech."""
    vocabulary, rows = topics.vocabulary, topics.rows(seeds.entries)
    _check_vectors(seeds, np.asarray(rows.vectors.any(axis=1)), "no common word stands near it")
    products, square = _blended(np.zeros(len(topics.words)), 0, [topics.indexed.vectors], seeds, rows.vectors, 1)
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
    products: Floats, square: float, blocks: list[Floats], seeds: Seeds, vectors: Floats, share: float
) -> tuple[Floats, float]:
    """The candidates' products with the seeds' sum, and its square, once some dense vectors have a share in them."""
    total = (seeds.signs[:, None] * vectors).sum(axis=0).astype(np.float32)
    # Row by row, so that BLAS's threads have no say in the rounding.
    own_products = np.concatenate([np.vecdot(candidates, total) for candidates in blocks])[: len(products)]
    return (1 - share) * products + share * own_products, (1 - share) * square + share * float(np.sum(total**2))


def _best(vocabulary: Vocabulary, words: Ints, cosines: Floats, is_eligible: Bools, seeds: Seeds, most: int) -> Ints:
    """A tagger takes some nouns for names or verbs, which makes several words of one spelling."""
    best = np.flatnonzero(is_eligible)
    best = best[largest(cosines[best], _NAMESAKES * (most + len(seeds.matches)))]
    spellings = vocabulary.spell(words[best])
    in_any_case = pl.select(folded(pl.lit(spellings))).to_series()
    is_seed = in_any_case.is_in([fold(entry.spelling) for entry in seeds.entries])
    # A name gives way to the word that it is spelt like, but does not hide it.
    is_name = pl.Series(vocabulary.pos[words[best]] == PROPN)
    is_new = spellings.is_first_distinct() & (in_any_case.is_first_distinct() | ~is_name)
    return best[(is_new & ~is_seed).to_numpy()][:most]


def _table(vocabulary: Vocabulary, words: Ints, cosines: Floats, shared: pl.Series) -> pl.DataFrame:
    return pl.DataFrame(
        {
            "word": vocabulary.spell(words),
            "pos": vocabulary.tags(words),
            "similarity": np.minimum(cosines, 1, dtype=float),
            "shared": shared,
        }
    )


def _reduced(vectoriser: Vectoriser, index: Index, blocks: list[Floats], words: Ints, unit: Cells) -> Floats:
    """Looked up if the blocks have all the words, which spares loading the compiled code."""
    places, bounds = index.places(words), offsets(np.array([len(block) for block in blocks]))
    if places is not None and places.max() < bounds[-1]:
        in_block = np.searchsorted(bounds, places, "right") - 1
        return np.array([blocks[block][place - bounds[block]] for block, place in zip(in_block, places, strict=True)])
    return vectoriser.reduced(words, unit.matrix(len(words), vectoriser.features.width), vectoriser.dimensions)


def _well_attested(frequencies: Ints, seeds: Seeds) -> Bools:
    """The reduction draws a rare word right into the midst of those that it met, so it must not be much the rarer."""
    if len(frequencies) <= _ALWAYS_ELIGIBLE:
        return frequencies > 0
    rarest = min(entry.frequency for entry in seeds.entries)
    asked = np.clip(rarest / _FREQUENCY_RATIO, _LEAST_ASKED, _MOST_ASKED)
    return frequencies >= min(asked, np.partition(frequencies, -_ALWAYS_ELIGIBLE)[-_ALWAYS_ELIGIBLE])


def _shared(own: Cells, others: Cells, height: int, name: Callable[[Ints], Sequence[str] | pl.Series]) -> pl.Series:
    """For each row of the others, the contexts that add most to its product with the seeds' weights."""
    others = others.where(np.isin(others.columns, own.columns))
    products = others.values * own.values[np.searchsorted(own.columns, others.columns)]
    table = pl.DataFrame({"row": others.rows, "column": others.columns, "product": products}).filter(
        pl.col("product") > 0
    )
    table = table.sort("row", "product", "column", descending=[False, True, False])
    table = table.filter(pl.int_range(pl.len()).over("row") < SHARED_CONTEXTS)
    table = table.with_columns(shared=pl.Series(name(table["column"].to_numpy()), dtype=pl.String))
    lists = table.group_by("row").agg(pl.col("shared").unique(maintain_order=True))
    return (
        pl.DataFrame({"row": np.arange(height)})
        .join(lists, "row", "left", maintain_order="left")["shared"]
        .fill_null([])
    )
