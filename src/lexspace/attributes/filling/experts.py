"""The models that predict a row's unknown cells from its known ones, and from its vector."""

from typing import NamedTuple

import numpy as np

from lexspace.arrays import Bools, Floats, Ints
from lexspace.attributes.filling.trees import ColumnTrees, ShownRows, TreeGuess, TreeTask
from lexspace.attributes.models.gaussian import Gaussian, expectations
from lexspace.blas import in_parallel

_LEVEL_EDGES = np.array([0.12, 0.25, 0.45, 0.65, 0.85, 0.9999])
"""Of a cell's standard deviation given its row, as a share of its attribute's. They part the levels."""
LEVELS = len(_LEVEL_EDGES) + 1
TREE_EXPERTS = slice(2, 4)
_TREE_DOUBT, _LEAST_TREE_VARIANCE = 2, 1e-3  # a forest's trees agree more than they are right


class Guess(NamedTuple):
    """Rows × attributes, as normal scores."""

    experts: Floats
    """What each model predicts, along the last axis."""
    spread: Floats
    level: Ints
    """How much of a cell's variance its row's known cells leave: from 0, almost none, to 6, all of it."""
    has_trees: Bools  # for each attribute

    def of_rows(self, rows: Ints) -> "Guess":
        return Guess(self.experts[rows], self.spread[rows], self.level[rows], self.has_trees)

    def mixed(self, weights: Floats) -> Floats:
        """The experts' mean, under weights by level, attribute and expert."""
        attributes = np.arange(weights.shape[1])
        return (self.experts * weights[self.level, attributes]).sum(axis=-1)


class Guesses(NamedTuple):
    with_vector: Guess
    without_vector: Guess


class Plan(NamedTuple):
    tasks: list[TreeTask]
    rounds: int  # of expectation maximisation
    seed: int


class Experts:
    """Two joint normal models of the scores; trees for some columns; and a joint model of what the vectors leave."""

    def __init__(self, table: ShownRows, from_vectors: Floats, rows: Ints, sample: Ints, plan: Plan) -> None:
        """`from_vectors` holds the scores that the vectors alone predict, and NaN in a row that has none.

        The trees learn from `rows`, and the joint models from a `sample` of those.
        """
        self._table, self._rows, self._tasks, self._seed = table, rows, plan.tasks, plan.seed
        scores, from_vectors = table.scores[sample], from_vectors[sample]
        completed, gap_covariance = expectations(scores, plan.rounds)
        self.sharp = Gaussian(completed, gap_covariance, smooth=False)
        self.smooth = Gaussian(completed, gap_covariance, smooth=True)
        self.residual = None
        has_vector = ~np.isnan(from_vectors[:, 0])
        if has_vector.sum() > 1:
            self.residual = Gaussian(*expectations((scores - from_vectors)[has_vector], plan.rounds), smooth=True)

    def guess(self, rows: ShownRows, from_vectors: Floats, is_wanted: Bools) -> Guesses:
        sharp, variance = self.sharp.complete(rows.scores)
        smooth, _ = self.smooth.complete(rows.scores)
        # The smooth model stands in for the trees and the vector, where there are none.
        experts = np.stack([sharp, *[smooth] * (4 if self._tasks else 2)], axis=-1, dtype=np.float32)
        has_trees = np.zeros(sharp.shape[1], bool)
        tree_guesses = in_parallel(lambda task: self._by_trees(task, rows, is_wanted), self._tasks)
        for task, (wanted, own) in zip(self._tasks, tree_guesses, strict=True):
            has_trees[task.attributes] = True
            if own:
                cells = np.ix_(wanted, task.attributes)
                experts[cells[0], cells[1], TREE_EXPERTS] = np.stack([own.forest, own.boosted], axis=-1)
                variance[cells] = np.minimum(variance[cells], _TREE_DOUBT * own.variance + _LEAST_TREE_VARIANCE)

        prior = np.tile(self.sharp.variance, (len(sharp), 1))
        without_vector = _graded(experts[..., :-1], variance, prior, has_trees)
        if self.residual is not None:
            has_vector = ~np.isnan(from_vectors[:, 0])
            residuals, residual_variance = self.residual.complete((rows.scores - from_vectors)[has_vector])
            experts[has_vector, :, -1] = residuals + from_vectors[has_vector]
            variance[has_vector] = np.minimum(variance[has_vector], residual_variance)
            prior[has_vector] = np.minimum(prior[has_vector], self.residual.variance)
        return Guesses(_graded(experts, variance, prior, has_trees), without_vector)

    def _by_trees(self, task: TreeTask, rows: ShownRows, is_wanted: Bools) -> tuple[Ints, TreeGuess | None]:
        knows_something = rows.has_bag.any(axis=1) | ~np.isnan(rows.scores).all(axis=1)
        wanted = np.flatnonzero(is_wanted[:, task.attributes[0]] & knows_something)
        if not len(wanted) or np.isnan(self._table.scores[self._rows, task.attributes[0]]).all():
            return wanted, None
        trees = ColumnTrees(task, self._table, self._rows, self._seed)
        return wanted, trees.guess(ShownRows(*(own[wanted] for own in rows)))


def _graded(experts: Floats, variance: Floats, prior: Floats, has_trees: Bools) -> Guess:
    level = np.searchsorted(_LEVEL_EDGES**2, variance / prior)
    return Guess(experts, np.sqrt(variance + 1e-6, dtype=np.float32), level.astype(np.int8), has_trees)
