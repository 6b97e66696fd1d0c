"""The topic vector of any word or phrase: looked up if it is a common word, and otherwise made from its company."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from lexspace.arrays import Floats, Ints, Matrix, unit_rows
from lexspace.blas import in_parallel
from lexspace.notes import note
from lexspace.space.cache import Arrays, Cache
from lexspace.space.lookup import Entry, Match
from lexspace.space.products import side_by_side
from lexspace.space.recipe import RECIPES, Recipe
from lexspace.space.topics.company import Batch, Collocates, Columns, Windows
from lexspace.space.topics.model import MOST_INDEXED, Reduction, TopicRows, fit_topics, weighted
from lexspace.space.vectors import Vectors
from lexspace.space.vocabulary import Vocabulary
from lexspace.space.weights import WEIGHTS

NOT_INDEXED = -1


class Topics:
    """`words` are those whose vectors are made ahead, and `indexed` has their rows."""

    def __init__(self, company: Windows | Collocates, vocabulary: Vocabulary, recipe: Recipe, cache: Cache) -> None:
        recipe = recipe if recipe.topic == 1 else RECIPES["topic"]  # in a blend, the settings are for the contexts
        self.vocabulary, self._company, self._weight = vocabulary, company, WEIGHTS[recipe.weight]
        dimensions = recipe.dimensions or RECIPES["topic"].dimensions
        arrays = cache.get(("topics", recipe.weight, dimensions), lambda: self._fit(dimensions))
        self.words = arrays["words"]
        self.indexed = TopicRows(*map(arrays.__getitem__, TopicRows._fields))
        self._columns = Columns(*map(arrays.__getitem__, Columns._fields))
        self._reduction = Reduction(*map(arrays.__getitem__, Reduction._fields))

    @cached_property
    def place_of_word(self) -> Ints:
        """Where each word is among the indexed ones, or NOT_INDEXED. So is -1, which is no word, or a phrase."""
        places = np.full(len(self.vocabulary) + 1, NOT_INDEXED, np.int32)
        places[self.words] = np.arange(len(self.words))
        return places

    def if_indexed(self, words: Ints) -> Floats:
        """Their vectors, and zeros for the others. A phrase's row may lie past the words'."""
        places = self.place_of_word.take(np.minimum(words, len(self.vocabulary)))
        return self.indexed.vectors[places] * (places != NOT_INDEXED)[:, None]

    def rows(self, entries: Sequence[Entry]) -> TopicRows:
        places = self.place_of_word[[entry.row for entry in entries]]
        rows = self.indexed.where(places)
        if len(others := np.flatnonzero(places == NOT_INDEXED)):
            made = in_parallel(self._make, self._company.batches([entries[at] for at in others.tolist()]))
            for whole, own in zip(rows, TopicRows.concatenated(made), strict=True):
                whole[others] = own
        return rows

    def vectors(self, matches: Sequence[Match]) -> Vectors:
        rows = self.rows([match.entries[0] for match in matches])
        has_vector = np.asarray(rows.vectors.any(axis=1))
        return Vectors(
            matches=[match for match, has in zip(matches, has_vector, strict=True) if has],
            missing=[match.name for match, has in zip(matches, has_vector, strict=True) if not has],
            matrix=rows.vectors[has_vector],
            named=self._named(rows)[has_vector],
            contexts=self.column_names,
        )

    def blended(self, found: Vectors, share: float) -> Vectors:
        """Vectors of contexts, with a share of topic. Where that is half or more, nearby words explain them too."""
        rows = self.rows([match.entries[0] for match in found.matches])
        matrix = side_by_side(unit_rows(found.matrix), rows.vectors, share)
        named, contexts = found.named, found.contexts
        if share < 0.5 or named is None or contexts is None:
            return replace(found, matrix=matrix)

        def names(columns: Ints) -> list[str]:
            is_near = columns >= named.shape[1]
            of_contexts = iter(contexts(columns[~is_near]))
            of_words = iter(self.column_names(columns[is_near] - named.shape[1]))
            return [f"near:{next(of_words)}" if own else next(of_contexts) for own in is_near]

        both = side_by_side(unit_rows(named), unit_rows(self._named(rows)), share)
        return replace(found, matrix=matrix, named=both, contexts=names, counts_in=None)

    def everything(self) -> tuple[Ints, Floats]:
        """The indexed words that have a vector, the commonest first, and their vectors."""
        if len(self.words) == MOST_INDEXED:
            note(f"Only the {MOST_INDEXED:,} commonest words take part.")
        order = np.argsort(-self.vocabulary.frequencies[self.words], kind="stable")
        order = order[np.count_nonzero(self.indexed.vectors, axis=1)[order] > 0]
        return self.words[order], self.indexed.vectors[order]

    def column_names(self, columns: Ints) -> list[str]:
        return self.vocabulary.spell(self._columns.column_words[columns]).to_list()

    def _named(self, rows: TopicRows) -> Matrix:
        return rows.cells().matrix(len(rows.vectors), len(self._columns.chances))

    def _fit(self, dimensions: int) -> Arrays:
        columns, reduction, words, rows = fit_topics(self._company, self.vocabulary, self._weight, dimensions)
        return {"words": words} | columns._asdict() | reduction._asdict() | rows._asdict()

    def _make(self, count: Batch) -> TopicRows:
        return self._reduction.apply(weighted(self._columns, count(self._columns), self._weight))
