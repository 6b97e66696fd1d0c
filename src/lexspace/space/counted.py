"""A space of counts over named contexts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from lexspace.arrays import Ints, Matrix, in_batches, largest
from lexspace.errors import UnknownWordError
from lexspace.inputs.files import PathLike
from lexspace.space.answers import Info
from lexspace.space.base import Space
from lexspace.space.cache import Cache
from lexspace.space.counts import PRUNED, Counts
from lexspace.space.lookup import Entry, Match, match_names
from lexspace.space.lookup import folded as folded_column
from lexspace.space.neighbours import nearest
from lexspace.space.recipe import Recipe
from lexspace.space.storage import Store
from lexspace.space.text import StoredText
from lexspace.space.vectoriser import Vectoriser
from lexspace.space.vectors import Vectors

_TRIPLES_AT_A_TIME = 1 << 20


class CountSpace(Space):
    """It keeps raw counts, so that contexts and weights are chosen with each question."""

    has_counts = True
    has_frequencies = True
    """If not, a word's frequency is only the sum of its counts."""

    def __init__(self, name: str, counts: Counts, facts: dict[str, Any], store: Store | None = None) -> None:
        self.name, self.counts, self.facts, self.store = name, counts, facts, store
        self.text = StoredText(store) if store and facts["text"] else None
        self.has_sentences = self.text is not None
        self.build_notes: list[str] = []
        self._cache = Cache(store)

    @classmethod
    def stored(cls, folder: PathLike, name: str | None = None) -> "CountSpace":
        store = Store(folder)
        try:
            return cls(name or store.name, Counts.stored(store), store.facts, store)
        except (KeyError, TypeError, IndexError):
            raise store.damaged("space.json is incomplete") from None

    def counted(self, purpose: str) -> "CountSpace":
        return self

    def __iter__(self) -> Iterator[str]:
        """Words that are spelt alike all have their part of speech, so that each means the same in any list."""
        vocabulary, words = self.counts.vocabulary, self.counts.words_by_frequency()
        spellings = vocabulary.spell(words)
        has_namesake = pl.select(folded_column(pl.lit(spellings)).is_duplicated()).to_series()
        return iter(vocabulary.keys(words).zip_with(has_namesake, spellings))

    def current(self) -> "CountSpace":
        if self.store is None or self.store.is_current():
            return self
        return CountSpace.stored(self.store.folder, self.name)

    def lookup(self, names: Sequence[str]) -> list[Match | None]:
        return match_names(names, partial(self._candidates, with_contexts=True))

    def find(self, name: str) -> Match:
        if name not in self and self._token(name):
            hint = " `lines` shows its sentences." if self.has_sentences else ""
            raise UnknownWordError(f"{name!r} is not in {self.name} with any context, though its corpus has it.{hint}")
        return super().find(name)

    def has_token(self, name: str) -> bool:
        return self._token(name) is not None

    def find_token(self, name: str) -> Match:
        """Like `find`, but also for words that have no contexts, such as "the"."""
        return self.lookup([name])[0] or self._token(name) or self.find(name)

    def frequency(self, entry: Entry) -> int | None:
        return int(entry.frequency) if self.has_frequencies else None

    def vectoriser(self, recipe: Recipe | None) -> Vectoriser:
        return Vectoriser(self.counts, recipe or Recipe(), self._cache)

    def vectors_of(self, matches: Sequence[Match], recipe: Recipe, dense: bool) -> Vectors:
        words = np.array([match.entries[0].row for match in matches], np.int64)
        has_vector, matrix, named = self.vectoriser(recipe).vectors(words, dense)
        return Vectors(
            matches=[match for match, has in zip(matches, has_vector, strict=True) if has],
            missing=[match.name for match, has in zip(matches, has_vector, strict=True) if not has],
            matrix=matrix,
            named=named,
            contexts=self.context_names,
            counts_in=lambda rows, columns: self.counts.counts_in(words[has_vector][rows], columns),
        )

    def all_vectors(self, recipe: Recipe | None = None, *, dense: bool = True) -> tuple[list[str], Matrix]:
        vectoriser = self.vectoriser(recipe)
        words, matrix = vectoriser.all_dense() if dense else vectoriser.all_named()
        return self.counts.vocabulary.unique_keys(words), matrix

    def context_names(self, columns: Ints) -> list[str]:
        return self.counts.context_names(np.asarray(columns)).to_list()

    def triples(self, recipe: Recipe | None = None, words: Sequence[str] | None = None) -> Iterator[pl.DataFrame]:
        """The raw counts as tables of word, context and count: of all contexts, unless the recipe names some."""
        counts = self.counts
        chosen = counts.select(recipe.contexts) if recipe and recipe.contexts else np.ones(len(counts.relations), bool)
        if words is None:
            rows = np.arange(len(counts.vocabulary))
        else:
            rows = np.unique([match.entries[0].row for match in self.lookup(words) if match]).astype(np.int64)
        for some in in_batches(rows, counts.row_sizes(rows), _TRIPLES_AT_A_TIME):
            cells = counts.cells_in(some, chosen)
            cells = cells.where(counts.collocates[cells.columns] != PRUNED)
            yield pl.DataFrame(
                {
                    "word": counts.vocabulary.keys(some)[cells.rows],
                    "context": counts.context_names(cells.columns, tagged=True),
                    "count": cells.values.astype(np.int64) if counts.are_whole else cells.values,
                }
            )

    def _info(self) -> Info:
        details = {key: value for key, value in self.facts.get("built", {}).items() if value}
        details |= {"keeps_sentences": self.has_sentences, "format_version": self.facts.get("version")}
        info = Info(
            name=self.name,
            kind="counts",
            words=self.facts["words"],
            contexts=self.facts["contexts"],
            tokens=self.facts.get("tokens"),
            sentences=self.facts.get("sentences"),
            details=details,
            relations=self._relation_table(),
        )
        return replace(info, notes=self.build_notes)

    def _relation_table(self) -> pl.DataFrame:
        """Groups in the order of their definitions, and in each the commonest relation first."""
        table = pl.DataFrame(
            {
                "context": [relation.context for relation in self.counts.relations],
                "relation": [relation.name for relation in self.counts.relations],
                "count": self.counts.relation_totals.sum(axis=0).astype(np.int64),
            }
        )
        group = pl.col("index").min().over("context")
        return table.with_row_index().sort(group, -pl.col("count"), maintain_order=True).drop("index")

    def _keys(self) -> list[str]:
        return self.counts.vocabulary.unique_keys(self.counts.words_by_frequency())

    def _commonest_beginning(self, folded: str, most: int) -> list[str]:
        vocabulary = self.counts.vocabulary
        words = vocabulary.beginning_with(folded)
        words = words[self.counts.row_sizes(words) > 0]
        commonest = words[largest(vocabulary.frequencies[words], 2 * most)]  # some are spelt alike
        return vocabulary.spell(commonest).unique(maintain_order=True).head(most).to_list()

    def _token(self, name: str) -> Match | None:
        return match_names([name], partial(self._candidates, with_contexts=False))[0]

    def _candidates(self, spellings: Sequence[str], with_contexts: bool) -> list[list[Entry]]:
        vocabulary, starts = self.counts.vocabulary, self.counts.row_starts
        found = []
        for folded in spellings:
            words = (
                word for word in vocabulary.folding_to(folded) if not with_contexts or starts[word] < starts[word + 1]
            )
            found.append(list(map(vocabulary.entry, words)))
        return found

    def _neighbours(self, match: Match, most: int, recipe: Recipe) -> pl.DataFrame:
        return nearest(self.vectoriser(recipe), match, most)
