"""Predicts unknown cells from their rows and vectors, and learns from hidden cells how far to trust each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lexspace.arrays import Bools, Floats, Ints, largest
from lexspace.attributes.filling import calibration
from lexspace.attributes.filling.blocks import column_blocks
from lexspace.attributes.filling.calibration import Trials
from lexspace.attributes.filling.experts import TREE_EXPERTS, Guess, Plan
from lexspace.attributes.filling.hiding import CrossValidation, HiddenCells
from lexspace.attributes.filling.trees import ShownRows, tree_tasks
from lexspace.attributes.models.default import FirstStage
from lexspace.attributes.models.ranks import NormalScores
from lexspace.blas import in_parallel
from lexspace.notes import note

if TYPE_CHECKING:
    from scipy.sparse import csr_array

KNOTS = 25  # with one at every known value, a hidden one would stretch the scale around itself and widen the intervals
_SPACING = 0.5  # by ranks alone, an interval would reach from one group of values across to the next
_ROUNDS = 8
_MOST_TREE_COLUMNS = 40
_ROWS_PER_COLUMN, _LEAST_TREE_ROWS = 3, 30  # with fewer, trees find only chance


class RowTable(NamedTuple):
    """Entities by attributes."""

    values: Floats
    binary: Bools
    columns: Ints  # each attribute's
    may_have_trees: Bools  # for each attribute
    bags: Sequence[tuple[int, "csr_array"]]  # each with its column, or -1


@dataclass(frozen=True, eq=False)
class RowPredictions:
    """Entities by attributes. Only the cells that were unknown mean anything."""

    value: Floats
    """A number, or for a binary attribute a probability."""
    low: Floats
    high: Floats
    supported: Bools
    tree_share: Floats
    errors: Floats
    """2 by attributes: the summed squared error on hidden cells with the vectors, and without them."""

    @classmethod
    def none(cls, shape: tuple[int, ...]) -> "RowPredictions":
        value, low, high, tree_share = np.zeros((4, *shape))
        return cls(value, low, high, np.zeros(shape, bool), tree_share, np.zeros((2, shape[1])))


def predict_rows(table: RowTable, vectors: Floats, rows: Ints, seed: int) -> RowPredictions:
    """`vectors` belong to the entities `rows`."""
    result, is_unknown = RowPredictions.none(table.values.shape), np.isnan(table.values)
    if not is_unknown.any():
        return result
    scores = NormalScores(table.values, table.binary, KNOTS, _SPACING).apply(table.values)
    from_vectors = np.full(scores.shape, np.nan)
    if len(rows):
        from_vectors[rows] = FirstStage(vectors, scores[rows], seed).held_out
    tree_columns = _tree_columns(table, is_unknown)

    def predict(block: Ints) -> None:
        own = _Block(table, block, from_vectors[:, block]).predict(
            tree_columns, _ROUNDS if len(blocks) == 1 else 1, seed
        )
        for name, whole in vars(result).items():
            whole[:, block] = getattr(own, name)

    blocks = [block for block in column_blocks(scores, table.columns, seed) if is_unknown[:, block].any()]
    in_parallel(predict, blocks)
    return result


def _tree_columns(table: RowTable, is_unknown: Bools) -> Ints:
    """Those with the most gaps."""
    columns, firsts = np.unique(table.columns, return_index=True)
    gaps = is_unknown[:, firsts].sum(axis=0)
    known = len(is_unknown) - gaps
    gaps *= table.may_have_trees[firsts] & (known >= max(_LEAST_TREE_ROWS, _ROWS_PER_COLUMN * len(columns)))
    if np.count_nonzero(gaps) > _MOST_TREE_COLUMNS:
        note(f"Trees were tried only for the {_MOST_TREE_COLUMNS} columns with the most gaps.")
    return columns[largest(gaps, _MOST_TREE_COLUMNS)[: np.count_nonzero(gaps)]]


class _Block:
    def __init__(self, table: RowTable, attributes: Ints, from_vectors: Floats) -> None:
        values, self._binary = table.values[:, attributes], table.binary[attributes]
        self._table_columns, self._bags, self._from_vectors = table.columns[attributes], table.bags, from_vectors
        self._columns = np.unique(self._table_columns, return_inverse=True)[1]
        self._scale = NormalScores(values, self._binary, KNOTS, _SPACING)
        self._scores = self._scale.apply(values)
        self._result = RowPredictions.none(values.shape)

    def predict(self, tree_columns: Ints, rounds: int, seed: int) -> RowPredictions:
        wanted = tree_columns[np.isin(tree_columns, self._table_columns)]
        tasks = tree_tasks(self._table_columns, self._binary, wanted, self._bags)
        has_bag = np.array([np.diff(bag.indptr) > 0 for _, bag in self._bags], bool).reshape(-1, len(self._scores)).T
        table = ShownRows(np.arange(len(self._scores)), self._scores, has_bag)
        hidden, final = CrossValidation(table, self._from_vectors, Plan(tasks, rounds, seed)).run()

        # Rows with a vector are judged by trials with one, and the others by trials without.
        has_vector = ~np.isnan(self._from_vectors[:, 0])
        tried_has_vector = has_vector[hidden.rows]
        if tried_has_vector.any():
            trials = self._decide(hidden, hidden.guesses.with_vector, tried_has_vector, final.with_vector, has_vector)
            self._result.errors[0] = trials.errors(np.ones(tried_has_vector.sum(), bool))
        everyone = np.ones(len(hidden.rows), bool)
        trials = self._decide(hidden, hidden.guesses.without_vector, everyone, final.without_vector, ~has_vector)
        self._result.errors[1] = trials.errors(tried_has_vector)
        return self._result

    def _decide(self, hidden: HiddenCells, tried: Guess, among: Bools, final: Guess, rows: Bools) -> Trials:
        """Set some rows of the result, by what some of the tried rows have shown."""
        tried = tried.of_rows(among)
        truth = np.where(hidden.is_hidden[among], self._scores[hidden.rows[among], None], np.nan)
        weights = calibration.expert_weights(truth, tried.experts, tried.level, self._columns, self._binary)
        trials = Trials(truth, tried.mixed(weights), tried.spread, tried.level)
        if not rows.any():
            return trials

        guess, result = final.of_rows(rows), self._result
        score, by_level = guess.mixed(weights), (guess.level, np.arange(len(self._binary)))
        value = self._scale.reach(score)
        value[:, self._binary] = calibration.probabilities(trials, self._scale, self._columns, self._binary, score)
        half_width = calibration.half_widths(trials, self._binary)[by_level] * guess.spread
        result.value[rows] = value
        result.low[rows] = np.minimum(self._scale.reach(score - half_width), value)
        result.high[rows] = np.maximum(self._scale.reach(score + half_width), value)
        supported = calibration.support_by_level(trials, self._columns)[by_level]
        firsts = np.unique(self._columns, return_index=True)[1]  # a row that rules some labels out tells of the column
        result.supported[rows] = np.logical_or.reduceat(supported, firsts, axis=1)[:, self._columns]
        if guess.has_trees.any():
            result.tree_share[rows] = weights[..., TREE_EXPERTS].sum(axis=-1)[by_level] * guess.has_trees
        return trials
