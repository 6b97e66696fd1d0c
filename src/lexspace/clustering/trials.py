"""One experiment of an ablation: a variant of a space, clustered with several seeds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexspace.arrays import Bools, Floats, Ints, largest, used_columns
from lexspace.clustering.bisection import repeated_bisection
from lexspace.clustering.features import scale_columns
from lexspace.clustering.rows import Rows
from lexspace.clustering.scores import in_majority
from lexspace.errors import LexspaceError, examples
from lexspace.space.cells import Cells
from lexspace.space.counted import CountSpace
from lexspace.space.lookup import approximations
from lexspace.space.recipe import Recipe
from lexspace.space.relations import FAMILIES
from lexspace.space.weights import WEIGHTS, Contingency

_OBLIQUENESS = {"subj": 5, "pred": 5, "obj": 4, "iobj": 3, "prep": 3, "gen": 2}  # Padó & Lapata (2007)
PATH_VALUES: dict[str, Callable[[Sequence[str]], float]] = {
    "constant": lambda labels: 1,
    "1/length": lambda labels: 1 / max(len(labels), 1),
    "by relation": lambda labels: max((_OBLIQUENESS.get(label, 1) for label in labels), default=1),
}


@dataclass(frozen=True)
class Variant:
    contexts: tuple[str, ...]
    weight: str
    lexical: bool = False  # a dimension is the end word alone
    values: str = "constant"
    least: int = 0
    dropped: int = 0


class Outcome(NamedTuple):
    right: Floats  # by seed and word: 1 if the word is in a cluster of its own class
    dimensions: int
    coverage: float


class Experiments:
    def __init__(self, space: CountSpace, words: list[str], classes: list[str], recipe: Recipe, seeds: range) -> None:
        self.recipe, self.seeds = recipe, seeds
        self.classes = np.unique(classes, return_inverse=True)[1]
        matches = space.lookup(words)
        self.missing = [word for word, match in zip(words, matches, strict=True) if not match]
        self.approximate = approximations(match for match in matches if match)
        if len(words) - len(self.missing) < 2:
            raise LexspaceError(f"{space.name} has too few of these words. It lacks {examples(self.missing)}.")
        self.counts, rows = space.counts_of([match.entries[0] for match in matches if match])
        self._words = np.full(len(words), -1)
        self._words[[match is not None for match in matches]] = rows
        self.chosen = self.counts.select(recipe.contexts)
        own = [relation for relation, on in zip(self.counts.relations, self.chosen, strict=True) if on]
        if not own:
            raise LexspaceError(f"the contexts {recipe.contexts} never occur in {space.name}.")
        self.groups, self.family = tuple(dict.fromkeys(relation.context for relation in own)), own[0].family
        self._done: dict[object, Outcome] = {}

    def run(self, variant: Variant, tested: Bools, seeds: int | None = None) -> Outcome:
        """Cluster the `tested` words into as many clusters as they have classes."""
        key = variant, tested.tobytes(), seeds
        if key not in self._done:
            self._done[key] = self._run(variant, self._words[tested], self.classes[tested], self.seeds[:seeds])
        return self._done[key]

    def _run(self, variant: Variant, words: Ints, classes: Ints, seeds: range) -> Outcome:
        known = np.argsort(words, kind="stable")[np.count_nonzero(words < 0) :]
        cells = self._weighted(variant, words[known])
        has_vector = cells.is_filled(len(known))
        width = max(self.counts.width, len(self.counts.vocabulary) + 1)
        matrix, _ = used_columns(cells.matrix(len(known), width)[has_vector])
        found = known[has_vector]
        right = np.zeros((len(seeds), len(words)))
        if len(found):
            rows = Rows.of(scale_columns(matrix) if self.recipe.scale_columns else matrix)
            k = min(len(np.unique(classes)), len(found))
            for at, seed in enumerate(seeds):
                right[at, found] = in_majority(
                    repeated_bisection(rows, k, np.random.default_rng(seed)).labels, classes[found]
                )
        return Outcome(right, matrix.shape[1], len(found) / len(words))

    def _weighted(self, variant: Variant, words: Ints) -> Cells:
        counts = self.counts
        if variant.contexts[0] in FAMILIES and variant.contexts[0] not in self.groups:
            chosen = counts.families == FAMILIES.index(variant.contexts[0])
        else:
            chosen = self.chosen & [relation.context in variant.contexts for relation in counts.relations]
        path_values = [PATH_VALUES[variant.values](relation.labels) for relation in counts.relations]
        cells, table = counts.tables(words, np.where(chosen, path_values, 0))
        if variant.lexical:
            return self._lexical(cells, table, words, chosen, variant.weight)
        keep = table.column >= variant.least
        if variant.dropped:
            by_class = [counts.totals[word_class] for word_class in np.unique(counts.classes(words))]
            totals = np.where(chosen[counts.column_relations], np.sum(by_class, axis=0, dtype=float), 0)
            keep &= ~np.isin(cells.columns, largest(totals, variant.dropped))
        return counts.usable(cells._replace(values=np.where(keep, WEIGHTS[variant.weight](table), 0)), table)

    def _lexical(self, cells: Cells, table: Contingency, words: Ints, chosen: Bools, weight: str) -> Cells:
        """The cells of each end word summed over all paths. Column 0 gathers what was pruned."""
        counts = self.counts
        width = len(counts.vocabulary) + 1
        end_of_column = counts.collocates + 1
        keys = cells.rows * width + end_of_column[cells.columns]
        keys, first, merged = np.unique(keys, return_index=True, return_inverse=True)
        rows, ends = np.divmod(keys, width)

        classes = counts.classes(words)[rows]
        column = np.zeros(len(keys))
        for word_class in np.unique(classes):
            totals = np.where(chosen[counts.column_relations], counts.totals[word_class], 0)
            own = classes == word_class
            column[own] = np.bincount(end_of_column, totals, width)[ends[own]]
        summed = Contingency(np.bincount(merged, cells.values), table.row[first], column, table.total[first])
        values = WEIGHTS[weight](summed)
        return Cells(rows, ends, values).where((values != 0) & (ends > 0))
