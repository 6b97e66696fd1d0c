"""Cross-validation for `fill`: known cells are hidden under the table's own gaps, and predicted."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lexspace.arrays import Bools, Floats, Ints
from lexspace.attributes.filling.experts import Experts, Guess, Guesses
from lexspace.attributes.models.series import YearSeries
from lexspace.notes import note

FITTED_ROWS = 4000
"""The joint models are fitted on at most this many rows, and then applied to all."""
_FOLDS = 4
_TRIED_ROWS = 2000  # of a table that is larger than that
_TRIED_CELLS = 700_000
_LEAST_PASSES, _MOST_PASSES = 3, 5
_FEW_ROWS, _MOST_PASSES_OVER_FEW = 500, 20


@dataclass(frozen=True, eq=False)
class HiddenCells:
    """Each tried row was predicted in several passes, with other cells hidden in each."""

    rows: Ints
    is_hidden: Bools
    """Tried rows × passes × attributes, as are the guesses."""
    guesses: Guesses


class CrossValidation:
    def __init__(self, scores: Floats, from_vectors: Floats, series: list[YearSeries], seed: int) -> None:
        self._scores, self._from_vectors, self._series = scores, from_vectors, series
        self._random = np.random.default_rng(seed)
        self._order = _sampling_order(~np.isnan(scores), self._random)
        if len(self._order) <= FITTED_ROWS:
            self.folds = [self._order[fold::_FOLDS] for fold in range(_FOLDS)]
        else:
            self.folds = [self._order[: 2 * _TRIED_ROWS : 2]]
            note(f"How the columns go together was learnt from {FITTED_ROWS:,} of the {len(self._order):,} rows.")

    def hide_and_guess(self, advance: Callable[[float], None]) -> HiddenCells:
        tried = np.concatenate(self.folds)
        is_hidden = _borrowed_gaps(np.isnan(self._scores), len(tried), self._random)
        passes = is_hidden.shape[1]
        by_fold = []
        for fold in self.folds:
            shown = np.where(is_hidden[np.isin(tried, fold)], np.nan, self._scores[fold, None])
            experts = self._fit(self._order[~np.isin(self._order, fold)])
            by_fold.append(experts.guess(np.concatenate(shown), np.repeat(self._from_vectors[fold], passes, axis=0)))
            advance(1)
        with_vector = _stacked([guesses.with_vector for guesses in by_fold], is_hidden.shape)
        without_vector = _stacked([guesses.without_vector for guesses in by_fold], is_hidden.shape)
        return HiddenCells(tried, is_hidden, Guesses(with_vector, without_vector))

    def guess_all(self) -> Guesses:
        """For the whole table, with nothing hidden."""
        return self._fit(self._order).guess(self._scores, self._from_vectors)

    def _fit(self, rows: Ints) -> Experts:
        rows = rows[:FITTED_ROWS]
        return Experts(self._scores[rows], self._from_vectors[rows], self._series)


def _sampling_order(known: Bools, random: np.random.Generator) -> Ints:
    """The rows that know anything, shuffled so that those that know a rare attribute tend to come first."""
    weights = (known / known.sum(axis=0)).sum(axis=1)
    rows = np.flatnonzero(weights)
    return rows[np.argsort(random.exponential(size=len(rows)) / weights[rows])]


def _borrowed_gaps(unknown: Bools, rows: int, random: np.random.Generator) -> Bools:
    """Rows × passes × attributes: what to hide. The first pass hides all; the others, the gaps of some other row."""
    most = _MOST_PASSES_OVER_FEW if rows < _FEW_ROWS else _MOST_PASSES
    passes = int(np.clip(_TRIED_CELLS // (rows * unknown.shape[1]), _LEAST_PASSES, most))
    # Each attribute's gaps are borrowed equally often, however few they are. Empty rows are the first pass.
    partial = unknown & ~unknown.all(axis=1, keepdims=True)
    odds = (partial / np.maximum(partial.sum(axis=0), 1)).sum(axis=1) + 1e-12
    is_hidden = unknown[random.choice(len(unknown), (rows, 1 + passes), p=odds / odds.sum())]
    is_hidden[:, 0] = True
    return is_hidden


def _stacked(guesses: list[Guess], shape: tuple[int, ...]) -> Guess:
    """The folds' guesses, in which each pass was a row of its own."""
    return Guess(
        experts=np.vstack([guess.experts for guess in guesses]).reshape(*shape, -1),
        spread=np.vstack([guess.spread for guess in guesses]).reshape(shape),
        level=np.vstack([guess.level for guess in guesses]).reshape(shape),
    )
