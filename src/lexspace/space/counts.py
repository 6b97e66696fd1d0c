"""Raw counts of words in named contexts, with their totals, and those counts weighted."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Floats, Ints, distinct, offsets, ranges
from lexspace.corpus.tags import WORD_CLASSES
from lexspace.space.lookup import fold
from lexspace.space.relations import FAMILIES, Relation, select, with_distinct_names
from lexspace.space.storage import Store
from lexspace.space.vocabulary import Vocabulary
from lexspace.space.weights import Contingency

if TYPE_CHECKING:
    from scipy.sparse import csr_array

PRUNED = -1
"""The collocate of a column that sums all that was pruned from a relation."""


class Cells(NamedTuple):
    """Some rows of a sparse matrix, in row order. Unlike SciPy's arrays, they cost nothing to import."""

    rows: Ints
    columns: Ints
    values: Floats

    def where(self, keep: Bools) -> "Cells":
        return self if keep.all() else Cells(self.rows[keep], self.columns[keep], self.values[keep])

    def unit(self) -> "Cells":
        return self._replace(values=self.values / np.sqrt(np.bincount(self.rows, self.values**2))[self.rows])

    def compact(self) -> tuple[Ints, "csr_array", Ints]:
        """The rows that have a cell, their matrix over the columns that have one, and those columns."""
        rows, columns = distinct(self.rows.copy()), distinct(self.columns.copy())
        numbers = np.empty(columns[-1] + 1 if len(columns) else 0, np.int32)
        numbers[columns] = np.arange(len(columns))
        own = Cells(np.searchsorted(rows, self.rows), numbers[self.columns], self.values)
        return rows, own.matrix(len(rows), len(columns)), columns

    def matrix(self, height: int, width: int) -> "csr_array":
        from scipy.sparse import csr_array

        index = np.int32 if max(width, len(self.rows)) < 2**31 else np.int64
        starts = offsets(np.bincount(self.rows, minlength=height)).astype(index)
        return csr_array((self.values, self.columns.astype(index), starts), (height, width))


@dataclass(frozen=True, eq=False)
class Counts:
    """A matrix of words by contexts. A context, or column, is a relation and a collocate."""

    vocabulary: Vocabulary
    row_starts: Ints
    columns: Ints
    counts: Ints
    collocates: Ints  # by column, as are the next two; -1 stands for all that were pruned from a relation
    column_relations: Ints
    totals: dict[int, Ints]  # for each word class
    relation_totals: Floats  # by word class and relation
    relations: list[Relation]
    defined: list[Relation]  # as written, with any {} unfilled

    @classmethod
    def stored(cls, store: Store) -> "Counts":
        facts = store.facts
        defined = [Relation(**definition) for definition in facts["definitions"]]
        names = {at: f"totals_{name.lower()}" for at, name in enumerate(WORD_CLASSES)}
        return cls(
            Vocabulary(*(store.array(field.name) for field in fields(Vocabulary))),
            row_starts=store.array("row_starts"),
            columns=store.array("columns"),
            counts=store.array("counts"),
            collocates=store.array("collocates"),
            column_relations=store.array("relations"),
            totals={at: store.array(name) for at, name in names.items() if f"{name}.npy" in facts["files"]},
            relation_totals=np.array(facts["relation_totals"], float),
            relations=with_distinct_names([defined[at].marked(marker) for at, marker in facts["relations"]]),
            defined=defined,
        )

    @property
    def width(self) -> int:
        return len(self.collocates)

    @property
    def pruned(self) -> bool:
        """If so, a context that a word lacks may have been dropped, and is not known to be absent."""
        return bool(self.collocates[0] < 0)

    @cached_property
    def families(self) -> Ints:
        return np.array([FAMILIES.index(relation.family) for relation in self.relations])

    def select(self, contexts: str | None) -> Bools:
        return select(self.relations, self.defined, contexts)

    def relation_or_group(self, name: str | None) -> Bools:
        """The relation of this name. Only if there is none, the group or preset: `apposition` is both."""
        for is_named in (lambda own: own == name, lambda own: own.lower() == (name or "").lower()):
            chosen = np.array([bool(name) and is_named(relation.name) for relation in self.relations])
            if chosen.any():
                return chosen
        if any(definition.name == name for definition in self.defined):  # it never occurs
            return chosen
        return self.select(name)

    def namesakes(self, word: int) -> list[int]:
        """The words of any part of speech that are spelt as this one is. A sketch shows them as one collocate."""
        spelling = self.vocabulary.spelling(word)
        return [own for own in self.vocabulary.folding_to(fold(spelling)) if self.vocabulary.spelling(own) == spelling]

    def counts_in(self, words: Ints, columns: Ints) -> Floats:
        """Words by columns: how many lines each word has under each column's name."""
        cells = self.cells(words)
        relations, collocates = self.column_relations[cells.columns], self.collocates[cells.columns]
        table = np.zeros((len(words), len(columns)))
        for at, column in enumerate(columns):
            in_relation = np.flatnonzero(relations == self.column_relations[column])
            hits = in_relation[np.isin(collocates[in_relation], self.namesakes(self.collocates[column]))]
            table[:, at] = np.bincount(cells.rows[hits], cells.values[hits], len(words))
        return table

    def row_sizes(self, words: Ints) -> Ints:
        return self.row_starts[words + 1] - self.row_starts[words]

    def cells(self, words: Ints) -> Cells:
        """The counts of these words. Row `i` is `words[i]`."""
        places = ranges(self.row_starts[words], self.row_starts[words + 1])
        rows = np.repeat(np.arange(len(words)), self.row_sizes(words))
        return Cells(rows, self.columns[places].astype(np.int64), self.counts[places].astype(float))

    def column_totals(self, words: Ints, cells: Cells) -> Floats:
        """For each cell, its context's total over all words of the row's part of speech."""
        classes = self.vocabulary.classes(words)
        if len(present := np.unique(classes)) == 1 and len(cells.rows):
            return self.totals[present[0]][cells.columns].astype(float)
        totals = np.zeros(len(cells.rows))
        for word_class in self.totals.keys() & present.tolist():
            own = (classes == word_class)[cells.rows]
            totals[own] = self.totals[word_class][cells.columns[own]]
        return totals

    def totals_of(self, words: Ints) -> list[Ints]:
        return [self.totals[word_class] for word_class in np.unique(self.vocabulary.classes(words))]

    def tables(self, words: Ints, chosen: Floats) -> tuple[Cells, Contingency]:
        """The cells in the chosen relations, each with its totals over the chosen relations of its family.

        `chosen` says for each relation how much an occurrence counts: usually 1 or 0.
        """
        cells = self.cells(words)
        relations = self.column_relations[cells.columns]
        keep = (chosen > 0)[relations]
        cells, relations = cells.where(keep), relations[keep]
        value = chosen[relations]
        observed = cells.values * value
        group = cells.rows * len(FAMILIES) + self.families[relations]
        grand = np.stack([self.relation_totals @ (chosen * (self.families == f)) for f in range(len(FAMILIES))], axis=1)
        row, total = np.bincount(group, observed)[group], grand[self.vocabulary.classes(words)].ravel()[group]
        return cells, Contingency(observed, row, self.column_totals(words, cells) * value, total)

    def weighted(self, words: Ints, chosen: Bools, weight: Callable[[Contingency], Floats]) -> Cells:
        cells, table = self.tables(words, chosen)
        return self.usable(cells._replace(values=weight(table)), table)

    def usable(self, cells: Cells, table: Contingency) -> Cells:
        """Without zeros, the sums that stand for pruned cells, and a window's contexts that occur only once."""
        keep = cells.values != 0
        if (windows := self.families == FAMILIES.index("window")).any():
            keep &= (table.column >= 2) | ~windows[self.column_relations[cells.columns]]
        if self.pruned:
            keep &= self.collocates[cells.columns] >= 0
        return cells.where(keep)

    def context_names(self, columns: Ints, *, tagged: bool = False) -> pl.Series:
        """Such as `object_of:play`, or `object_of:play/VERB`."""
        prefixes = pl.Series([f"{relation.name}:" if relation.name else "" for relation in self.relations])
        spell = self.vocabulary.keys if tagged else self.vocabulary.spell
        return prefixes[self.column_relations[columns]] + spell(self.collocates[columns])
