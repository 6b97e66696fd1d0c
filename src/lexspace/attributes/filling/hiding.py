"""Cross-validation for `fill`: known cells are hidden under the table's own gaps, and predicted."""

from dataclasses import dataclass

import numpy as np

from lexspace.arrays import Bools, Floats, Ints
from lexspace.attributes.filling.experts import Experts, Guess, Guesses, Plan
from lexspace.attributes.filling.trees import ShownRows
from lexspace.attributes.models.gaps import alike_columns
from lexspace.notes import note

FITTED_ROWS = 4000
"""The joint models are fitted on at most this many rows, and then applied to all."""
_FOLDS = 4
_TRIED_ROWS = 2000  # of a table that is larger than that
_TRIED_CELLS = 200_000
_LEAST_PASSES, _MOST_PASSES = 3, 8
_MANY_ATTRIBUTES, _WANTED_SHARE, _MOST_DONORS = 100, 0.1, 5
_FEW_ROWS, _MOST_PASSES_OVER_FEW = 500, 20


@dataclass(frozen=True, eq=False)
class HiddenCells:
    """Each tried row was predicted in several passes, with other cells hidden in each."""

    rows: Ints
    is_hidden: Bools
    """Tried rows × passes × attributes, as are the guesses."""
    guesses: Guesses


class CrossValidation:
    def __init__(self, table: ShownRows, from_vectors: Floats, plan: Plan) -> None:
        self._table, self._from_vectors, self._plan = table, from_vectors, plan
        self._random = np.random.default_rng(plan.seed)
        self._order = _sampling_order(~np.isnan(table.scores), self._random)
        if len(self._order) <= FITTED_ROWS:
            self._folds = [self._order[fold::_FOLDS] for fold in range(_FOLDS)]
        else:
            self._folds = [self._order[: 2 * _TRIED_ROWS : 2]]
            note(f"How the columns go together was learnt from {FITTED_ROWS:,} of the {len(self._order):,} rows.")

    def run(self) -> tuple[HiddenCells, Guesses]:
        """The trials, and the guesses for the whole table with nothing hidden."""
        tried, (_, scores, has_bag) = np.concatenate(self._folds), self._table
        hidden = _borrowed_gaps(np.hstack([np.isnan(scores), ~has_bag]), scores.shape[1], len(tried), self._random)
        is_hidden, hides_bag = np.split(hidden, [scores.shape[1]], axis=2)
        by_fold = []
        for fold in self._folds:
            own, entities = np.isin(tried, fold), np.repeat(fold, hidden.shape[1])
            hides = np.concatenate(is_hidden[own])
            shown = np.where(hides, np.nan, scores[entities])
            rows = ShownRows(entities, shown, has_bag[entities] & ~np.concatenate(hides_bag[own]))
            experts = self._fit(self._order[~np.isin(self._order, fold)])
            by_fold.append(experts.guess(rows, self._from_vectors[entities], hides & ~np.isnan(scores[entities])))
        with_vector = _stacked([guesses.with_vector for guesses in by_fold], is_hidden.shape)
        without_vector = _stacked([guesses.without_vector for guesses in by_fold], is_hidden.shape)
        final = self._fit(self._order).guess(self._table, self._from_vectors, np.isnan(scores))
        return HiddenCells(tried, is_hidden, Guesses(with_vector, without_vector)), final

    def _fit(self, rows: Ints) -> Experts:
        return Experts(self._table, self._from_vectors, rows, rows[:FITTED_ROWS], self._plan)


def _sampling_order(known: Bools, random: np.random.Generator) -> Ints:
    """The rows that know anything, shuffled so that those that know a rare attribute tend to come first."""
    weights = (known / known.sum(axis=0)).sum(axis=1)
    rows = np.flatnonzero(weights)
    return rows[np.argsort(random.exponential(size=len(rows)) / weights[rows])]


def _borrowed_gaps(unknown: Bools, attributes: int, rows: int, random: np.random.Generator) -> Bools:
    """Rows × passes × columns of `unknown`: what to hide. The first pass hides all; the others, some row's gaps."""
    most = _MOST_PASSES_OVER_FEW if rows < _FEW_ROWS else _MOST_PASSES
    passes = int(np.clip(_TRIED_CELLS // (rows * attributes), _LEAST_PASSES + (attributes <= _MANY_ATTRIBUTES), most))
    # Each attribute's gaps are borrowed equally often, however few they are. Empty rows are the first pass.
    partial = (unknown & ~unknown.all(axis=1, keepdims=True))[:, :attributes]
    partial = partial[:, [alike[0] for alike in alike_columns(partial)]]  # a column's labels count once
    odds = (partial / np.maximum(partial.sum(axis=0), 1)).sum(axis=1) + 1e-12
    # Where columns are many and gaps few, those of several rows are taken at once, or a column would seldom be tried.
    share = odds @ partial.mean(axis=1) / odds.sum()
    donors = int(np.clip(_WANTED_SHARE / (share + 1e-9), 1, _MOST_DONORS)) if partial.shape[1] > _MANY_ATTRIBUTES else 1
    lenders = random.choice(len(unknown), (donors, rows, 1 + passes), p=odds / odds.sum())
    is_hidden = np.logical_or.reduce(unknown[lenders])
    is_hidden[:, 0] = True
    return is_hidden


def _stacked(guesses: list[Guess], shape: tuple[int, ...]) -> Guess:
    """The folds' guesses, in which each pass was a row of its own."""
    return Guess(
        experts=np.vstack([guess.experts for guess in guesses]).reshape(*shape, -1),
        spread=np.vstack([guess.spread for guess in guesses]).reshape(shape),
        level=np.vstack([guess.level for guess in guesses]).reshape(shape),
        has_trees=guesses[0].has_trees,
    )
