"""A space of counts over named contexts."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from lexspace.arrays import Ints, Matrix, batches, largest
from lexspace.errors import LexspaceError, UnknownWordError
from lexspace.inputs.files import PathLike
from lexspace.space.base import Info, Space, Vectors
from lexspace.space.cache import Cache
from lexspace.space.counts import Counts
from lexspace.space.lookup import Entry, Match, fold, match_names
from lexspace.space.recipe import Recipe, choose_recipe
from lexspace.space.storage import Store
from lexspace.space.suffixes import read_suffix
from lexspace.space.text import StoredText
from lexspace.space.vectoriser import Vectoriser


class CountSpace(Space):
    """It keeps raw counts, so that contexts and weights are chosen with each question."""

    def __init__(self, name: str, counts: Counts, facts: dict[str, Any], store: Store | None = None) -> None:
        self.name, self.counts, self.facts, self.store = name, counts, facts, store
        self.text = StoredText(store) if store and facts["text"] else None
        self._cache = Cache(store)

    @classmethod
    def stored(cls, folder: PathLike, name: str | None = None) -> "CountSpace":
        store = Store(folder)
        try:
            return cls(name or store.name, Counts.stored(store), store.facts, store)
        except (KeyError, TypeError, IndexError):
            raise store.damaged("space.json is incomplete") from None

    def info(self) -> Info:
        counts, facts = self.counts, self.facts
        rows = [
            (r.context, r.name, int(n)) for r, n in zip(counts.relations, counts.relation_totals.sum(0), strict=True)
        ]
        relations = pl.DataFrame(rows, ["context", "relation", "count"], orient="row")
        by_context = relations.sort("count", descending=True, maintain_order=True)
        order = {context: at for at, context in enumerate(relations["context"].unique(maintain_order=True))}
        details = {key: value for key, value in facts.get("built", {}).items() if value}
        details |= {"keeps_sentences": self.text is not None, "format_version": facts.get("version")}
        table = by_context.sort(pl.col("context").replace_strict(order), maintain_order=True)
        return Info(
            self.name,
            "counts",
            facts["words"],
            facts["contexts"],
            facts.get("tokens"),
            facts.get("sentences"),
            details,
            table,
        )

    def vectoriser(self, recipe: Recipe | None) -> Vectoriser:
        return Vectoriser(self.counts, recipe or choose_recipe(), self._cache)

    def vectors(self, names: Sequence[str], recipe: Recipe | None = None) -> Vectors:
        return self._vectors(names, self.vectoriser(recipe), dense=False)

    def dense_vectors(self, names: Sequence[str], recipe: Recipe | None = None) -> Vectors:
        """Like `vectors`, but reduced to dense ones."""
        return self._vectors(names, self.vectoriser(recipe), dense=True)

    def _vectors(self, names: Sequence[str], vectoriser: Vectoriser, dense: bool) -> Vectors:
        matches = self.lookup(names)
        found = [(at, match) for at, match in enumerate(matches) if match]
        words = np.array([match.entries[0].row for _, match in found], np.int64)
        kept, matrix, named, columns = vectoriser.vectors(words, dense)
        have = dict(found[at] for at in kept)
        missing = [name for at, name in enumerate(names) if at not in have]
        return Vectors(
            matches=list(have.values()),
            missing=missing,
            matrix=matrix,
            named=named,
            contexts=lambda own: self.context_names(columns[own]),
            counts_in=lambda rows, own: self.counts.counts_in(words[kept[rows]], columns[own]),
        )

    def __getitem__(self, name: str) -> Any:
        """The word's dense vector under the default recipe."""
        self.find(name)
        if (found := self.dense_vectors([name])).missing:
            raise UnknownWordError(f"{name!r} has no vector in {self.name}: its contexts say too little.")
        return found.matrix[0]

    def all_vectors(self, recipe: Recipe | None = None, *, dense: bool = True) -> tuple[list[str], Matrix]:
        words, matrix = self.vectoriser(recipe).everything(dense)
        return self.keys(words), matrix

    def keys(self, words: Ints) -> list[str]:
        """Unique names. Of words that are spelt alike, the most frequent goes without its part of speech."""
        vocabulary = self.counts.vocabulary
        table = pl.DataFrame(
            {"bare": vocabulary.spell(words), "key": vocabulary.keys(words), "n": vocabulary.frequencies[words]}
        )
        first = pl.col("n").rank("ordinal", descending=True).over("bare") == 1
        return table.select(pl.when(first).then("bare").otherwise("key")).to_series().to_list()

    def context_names(self, columns: Ints) -> list[str]:
        return self.counts.context_names(np.asarray(columns)).to_list()

    def triples(self, recipe: Recipe | None = None, words: Sequence[str] | None = None) -> Iterator[pl.DataFrame]:
        """The raw counts as tables of word, context and count: of all contexts, unless the recipe names some."""
        counts = self.counts
        contexts = recipe and recipe.contexts
        chosen = counts.select(contexts) if contexts else np.ones(len(counts.relations), bool)
        rows = np.arange(len(counts.vocabulary))
        if words is not None:
            rows = np.unique([match.entries[0].row for match in self.lookup(words) if match]).astype(np.int64)
        for part in np.split(rows, batches(counts.row_sizes(rows), 1 << 20)[1:-1]):
            cells = counts.cells(part)
            cells = cells.where(
                chosen[counts.column_relations[cells.columns]] & (counts.collocates[cells.columns] >= 0)
            )
            values = cells.values if counts.counts.dtype.kind == "f" else cells.values.astype(np.int64)
            contexts_named = counts.context_names(cells.columns, tagged=True)
            yield pl.DataFrame(
                {"word": counts.vocabulary.keys(part)[cells.rows], "context": contexts_named, "count": values}
            )

    def suggest(self, name: str, most: int = 5) -> list[str]:
        vocabulary, typed = self.counts.vocabulary, fold(read_suffix(name).text)

        def commonest(prefix: str, count: int) -> list[str]:
            words = np.arange(vocabulary.place(prefix), vocabulary.place(prefix + "\U0010ffff"))
            words = words[self.counts.row_sizes(words) > 0]
            return list(dict.fromkeys(vocabulary.spell(words[largest(vocabulary.frequencies[words], count)])))

        found = commonest(typed, 2 * most)
        if len(found) < most:
            pool: dict[str, str] = {}
            for word in commonest(typed[:1], 3000) + commonest(typed[:3], 500):
                pool.setdefault(fold(word), word)
            near = set(get_close_matches(typed[:100], pool, most, 0.75))
            found += [word for key, word in pool.items() if key in near]
        return list(dict.fromkeys(found))[:most]

    def find_token(self, name: str) -> Match:
        """Like `find`, but also for words that have no contexts, such as "the"."""
        match = self.lookup([name])[0] or match_names([name], partial(self._candidates, with_contexts=False))[0]
        return match or self.find(name)

    def _candidates(self, folded: Sequence[str], with_contexts: bool = True) -> list[list[Entry]]:
        vocabulary, starts = self.counts.vocabulary, self.counts.row_starts
        return [
            [
                vocabulary.entry(word)
                for word in vocabulary.folding_to(key)
                if starts[word] < starts[word + 1] or not with_contexts
            ]
            for key in folded
        ]

    def _neighbours(self, match: Match, most: int, recipe: Recipe) -> pl.DataFrame:
        from lexspace.space.neighbours import nearest

        return nearest(self.vectoriser(recipe), match, most)


def with_counts(space: Space, purpose: str) -> CountSpace:
    """The space, if it has the named contexts that `purpose` needs."""
    if not isinstance(space, CountSpace):
        raise LexspaceError(f"{purpose} needs named contexts, but {space.name} holds only vectors. Use a built space.")
    return space
