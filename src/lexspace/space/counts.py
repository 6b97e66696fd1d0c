"""Raw counts of words in named contexts, with their totals, and those counts weighted."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Bytes, Floats, Ints, ranges
from lexspace.contexts.arcs import RELATION_BITS
from lexspace.corpus.tags import WORD_CLASSES
from lexspace.space.cells import Cells
from lexspace.space.relations import FAMILIES, Relation, relation_or_group, select, with_distinct_names
from lexspace.space.storage import Store, totals_name
from lexspace.space.text.parts import Arcs
from lexspace.space.vocabulary import CLASSES, Vocabulary
from lexspace.space.weights import Contingency

PRUNED = -1
"""The collocate of a column that sums all that was pruned from a relation."""


class AddedRows(NamedTuple):
    """The counts of phrases. Their rows follow those of the words."""

    cells: Cells
    pos: Bytes


@dataclass(frozen=True, eq=False)
class Counts:
    """A matrix of words by contexts. A context, or column, is a relation and a collocate."""

    vocabulary: Vocabulary
    row_starts: Ints
    columns: Ints
    counts: Ints
    collocates: Ints  # by column, as are the next two
    column_relations: Ints
    totals: dict[int, Ints]  # for each word class
    relation_totals: Floats  # by word class and relation
    relations: list[Relation]
    defined: list[Relation]  # as written, with any {} unfilled
    added: AddedRows | None = None

    @classmethod
    def stored(cls, store: Store) -> "Counts":
        facts = store.facts
        defined = [Relation(**definition) for definition in facts["definitions"]]
        classes = [at for at in range(len(WORD_CLASSES)) if f"{totals_name(at)}.npy" in facts["files"]]
        return cls(
            vocabulary=Vocabulary.stored(store.array),
            row_starts=store.array("row_starts"),
            columns=store.array("columns"),
            counts=store.array("counts"),
            collocates=store.array("collocates"),
            column_relations=store.array("relations"),
            totals={word_class: store.array(totals_name(word_class)) for word_class in classes},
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
        return bool(self.collocates[0] == PRUNED)

    @property
    def are_whole(self) -> bool:
        """Triples may hold fractions."""
        return self.counts.dtype.kind != "f"

    @cached_property
    def families(self) -> Ints:
        return np.array([FAMILIES.index(relation.family) for relation in self.relations])

    @cached_property
    def verb_patterns(self) -> Bools:
        return np.array([relation.is_verb_pattern for relation in self.relations])

    def select(self, contexts: str | None) -> Bools:
        return select(self.relations, self.defined, contexts)

    def relation_or_group(self, name: str | None) -> Bools:
        return relation_or_group(self.relations, self.defined, name)

    def words_by_frequency(self) -> Ints:
        """Those that have a context, the commonest first."""
        words = np.flatnonzero(np.diff(self.row_starts))
        return words[np.argsort(-self.vocabulary.frequencies[words], kind="stable")]

    def row_sizes(self, words: Ints) -> Ints:
        return self.row_starts[words + 1] - self.row_starts[words]

    def classes(self, words: Ints) -> Bytes:
        if self.added is None:
            return self.vocabulary.classes(words)
        return CLASSES[np.concatenate([self.vocabulary.pos, self.added.pos])[words]]

    def cells(self, words: Ints) -> Cells:
        """The counts of these words. Row `i` is `words[i]`."""
        if self.added is None:
            return self._word_cells(words)
        is_added = words >= len(self.vocabulary)
        own = self._word_cells(words[~is_added])
        added = self.added.cells.of_rows(words[is_added] - len(self.vocabulary))
        rows = np.concatenate([np.flatnonzero(~is_added)[own.rows], np.flatnonzero(is_added)[added.rows]])
        order = np.argsort(rows, kind="stable")
        return Cells(
            rows[order], np.append(own.columns, added.columns)[order], np.append(own.values, added.values)[order]
        )

    def tallied(self, rows: Ints, arcs: Arcs) -> Cells:
        """Some of the stored text's arcs as counts, each in the row that is given for it."""
        contexts, places = np.unique(arcs.collocates << RELATION_BITS | arcs.relations, return_inverse=True)
        columns = np.searchsorted(self._contexts, contexts)[places]
        return Cells(rows, columns, np.ones(len(rows))).summed(self.width)

    def class_totals(self, word_class: int, columns: Ints) -> Floats:
        """Each of these contexts' total over all words of a class."""
        return self.totals[word_class][columns].astype(float)

    def grand_totals(self, word_class: int) -> Floats:
        """Each relation's total over all words of a class."""
        return self.relation_totals[word_class]

    def _word_cells(self, words: Ints) -> Cells:
        places = ranges(self.row_starts[words], self.row_starts[words + 1])
        rows = np.repeat(np.arange(len(words)), self.row_sizes(words))
        return Cells(rows, self.columns[places].astype(np.int64), self.counts[places].astype(float))

    @cached_property
    def _contexts(self) -> Ints:
        return self.collocates.astype(np.int64) << RELATION_BITS | self.column_relations

    def cells_in(self, words: Ints, chosen: Bools) -> Cells:
        """Their counts in the chosen relations."""
        cells = self.cells(words)
        return cells.where(chosen[self.column_relations[cells.columns]])

    def counts_in(self, words: Ints, columns: Ints) -> Floats:
        """Words by columns: how many lines each word has under each column's name."""
        cells = self.cells(words)
        relations, collocates = self.column_relations[cells.columns], self.collocates[cells.columns]
        table = np.zeros((len(words), len(columns)))
        for at, column in enumerate(columns):
            in_relation = np.flatnonzero(relations == self.column_relations[column])
            hits = in_relation[np.isin(collocates[in_relation], self.vocabulary.namesakes(self.collocates[column]))]
            table[:, at] = np.bincount(cells.rows[hits], cells.values[hits], len(words))
        return table

    def column_totals(self, words: Ints, cells: Cells) -> Floats:
        """For each cell, its context's total over all words of the row's part of speech."""
        classes = self.classes(words)
        present = np.unique(classes).tolist()
        if len(present) == 1 and len(cells.rows):
            return self.class_totals(present[0], cells.columns)
        totals = np.zeros(len(cells.rows))
        for word_class in self.totals.keys() & present:
            own = (classes == word_class)[cells.rows]
            totals[own] = self.class_totals(word_class, cells.columns[own])
        return totals

    def tables(self, words: Ints, worth: Floats) -> tuple[Cells, Contingency]:
        """The cells in some relations, each with its totals over those relations of its family.

        `worth` says for each relation how much an occurrence counts: usually 1 or 0.
        """
        cells = self.cells_in(words, worth > 0)
        relations = self.column_relations[cells.columns]
        own_worth = worth[relations]
        observed = cells.values * own_worth
        row_and_family = cells.rows * len(FAMILIES) + self.families[relations]
        worth_by_family = [np.where(self.families == family, worth, 0) for family in range(len(FAMILIES))]
        grand_totals = np.stack([self.relation_totals @ own for own in worth_by_family], axis=1)
        table = Contingency(
            observed=observed,
            row=np.bincount(row_and_family, observed)[row_and_family],
            column=self.column_totals(words, cells) * own_worth,
            total=grand_totals[self.classes(words)].ravel()[row_and_family],
        )
        return cells, table

    def weighted(self, words: Ints, chosen: Bools, weight: Callable[[Contingency], Floats]) -> Cells:
        cells, table = self.tables(words, chosen)
        return self.usable(cells._replace(values=weight(table)), table)

    def usable(self, cells: Cells, table: Contingency) -> Cells:
        """Without zeros, the sums that stand for pruned cells, and a window's contexts that occur only once."""
        keep = cells.values != 0
        is_window = self.families == FAMILIES.index("window")
        if is_window.any():
            keep &= (table.column >= 2) | ~is_window[self.column_relations[cells.columns]]
        if self.pruned:
            keep &= self.collocates[cells.columns] != PRUNED
        return cells.where(keep)

    def context_names(self, columns: Ints, *, tagged: bool = False) -> pl.Series:
        """Such as `object_of:play`, or `object_of:play/VERB`."""
        prefixes = pl.Series([f"{relation.name}:" if relation.name else "" for relation in self.relations])
        spell = self.vocabulary.keys if tagged else self.vocabulary.spell
        collocates = self.collocates[columns]
        names = spell(np.maximum(collocates, 0)).set(pl.Series(collocates == PRUNED), "(pruned)")
        return prefixes[self.column_relations[columns]] + names
