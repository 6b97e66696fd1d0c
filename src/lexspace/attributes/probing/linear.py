"""The linear probe of each space and layer, beside a control in which the names are shuffled."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from lexspace.arrays import Floats, Ints
from lexspace.attributes.models.gaps import known_median
from lexspace.attributes.models.ridge import fit_ridge
from lexspace.attributes.probing.candidates import Candidate, Candidates
from lexspace.attributes.probing.scores import Scorer, Scores, average, compare, explained, mean_over_splits
from lexspace.attributes.probing.splits import Split
from lexspace.blas import in_parallel
from lexspace.errors import counted, examples
from lexspace.inputs.entities.layouts import group_of
from lexspace.inputs.entities.matrix import Entities
from lexspace.notes import note
from lexspace.progress import progress

_LONG_TAIL = 20  # times the median
_MEASURES = ("nrs", "r2", "accuracy")
_SPACES = pl.Schema(
    {"space": str, "layer": int, "nrs": float, "r2": float, "control_r2": float, "accuracy": float, "merit": float}
)
_TESTS = pl.Schema({"space": str, "layer": int, "measure": str, "difference": float, "p_value": float})
_CURVES = pl.Schema({"space": str, "layer": int, "group": str, "r2": float, "control_r2": float})


@dataclass(frozen=True, eq=False)
class _Trial:
    """One candidate on one split."""

    scores: Scores
    r2: Floats
    """Of each attribute, binary ones too."""
    control_r2: Floats
    merit: float
    """What the best is chosen by. The test rows have no part in it."""


class LinearProbes:
    def __init__(
        self, candidates: Candidates, entities: Entities, splits: Sequence[Split], unit: Ints, grouped: bool, seed: int
    ) -> None:
        self._candidates, self._rows, self._splits = candidates.each, candidates.rows, splits
        values = _without_long_tails(entities)
        self._values, self._binary = values[candidates.rows], entities.binary
        self._scorer = Scorer(values, entities.binary)
        self._unit, self._grouped, self._seed = unit, grouped, seed
        groups = pl.Series([group_of(name) for name in entities.attributes]).to_frame("group").with_row_index()
        self._groups: dict[str, list[int]] = dict(groups.group_by("group", maintain_order=True).agg("index").rows())

        with progress("Fitting linear probes", len(self._candidates)) as advance:

            def try_out(candidate: Candidate) -> list[_Trial]:
                vectors = candidate.matched().vectors
                trials = [self._trial(vectors, split) for split in splits]
                advance(1)
                return trials

            self._trials = in_parallel(try_out, self._candidates, candidates.cells)
        self._winners = np.argmax([[trial.merit for trial in own] for own in self._trials], axis=0)

    def best(self, split: int) -> Candidate:
        """Each split chooses for itself, since its test rows are another split's training rows."""
        return self._candidates[self._winners[split]]

    def spaces(self) -> pl.DataFrame:
        rows = []
        for candidate, trials in zip(self._candidates, self._trials, strict=True):
            nrs, r2, accuracy = (mean_over_splits([trial.scores for trial in trials], name) for name in _MEASURES)
            control = [average(trial.control_r2[~self._binary], "r2") for trial in trials]
            merit = average([trial.merit for trial in trials])
            rows.append((candidate.space, candidate.layer, nrs, r2, average(control), accuracy, merit))
        table = pl.DataFrame(rows, _SPACES, orient="row")
        return table.with_columns(best=pl.int_range(pl.len()) == self._winners[0])

    def tests(self) -> pl.DataFrame:
        """Each of the others against the best, on the first split."""
        outcomes = {at: trials[0].scores for at, trials in enumerate(self._trials)}
        pairs = [(at, int(self._winners[0])) for at in outcomes if at != self._winners[0]]
        tests = compare(outcomes, pairs, _MEASURES, self._unit[self._splits[0].test], self._seed)
        rows = [(self._candidates[at].space, self._candidates[at].layer, *rest) for at, _, *rest in tests]
        return pl.DataFrame(rows, _TESTS, orient="row")

    def curves(self) -> pl.DataFrame:
        rows = []
        for candidate, trials in zip(self._candidates, self._trials, strict=True):
            for group, members in self._groups.items():
                r2 = average([average(trial.r2[members], "r2") for trial in trials])
                control = average([average(trial.control_r2[members], "r2") for trial in trials])
                rows.append((candidate.space, candidate.layer, group, r2, control))
        return pl.DataFrame(rows, _CURVES, orient="row")

    def _trial(self, vectors: Floats, split: Split) -> _Trial:
        """Shuffling the names is shuffling the targets, so the control shares the probe's decomposition."""
        seen, test = self._values[split.seen], self._values[split.test]
        random = np.random.default_rng(self._seed)
        must_choose = len(self._candidates) > 1
        targets = np.hstack([seen, random.permutation(seen)])
        ridge = fit_ridge(vectors[split.seen], targets, held_out=must_choose and not self._grouped, raw=True)
        predicted, control = np.hsplit(ridge.predict(vectors[split.test]), 2)
        if not must_choose:
            merit = np.nan
        elif self._grouped:  # a row that is left out alone would be known by the rest of its group
            trained = fit_ridge(vectors[split.train], self._values[split.train], raw=True)
            merit = self._merit(self._values[split.validation], trained.predict(vectors[split.validation]))
        else:
            merit = self._merit(seen, ridge.held_out[:, : seen.shape[1]])
        scores = self._scorer.score(self._rows[split.test], predicted)
        control_r2 = explained(random.permutation(test), control)
        return _Trial(scores, explained(test, predicted), control_r2, merit)

    def _merit(self, true: Floats, predicted: Floats) -> float:
        """Mean R², with one vote for each group. Below zero it says more of an outlier than of the vectors."""
        r2 = np.nan_to_num(explained(true, predicted)).clip(0, 1)
        return float(np.mean([r2[members].mean() for members in self._groups.values()]))


def _without_long_tails(entities: Entities) -> Floats:
    """Sizes such as populations become logarithms. In their own units, R² would only say where the largest fell."""
    values = entities.values.copy()
    positive = np.where(values > 0, values, np.nan)
    has_tail = (np.fmin.reduce(values) >= 0) & (np.fmax.reduce(values) > _LONG_TAIL * known_median(positive))
    values[:, has_tail] = np.log(np.maximum(values[:, has_tail], np.fmin.reduce(positive[:, has_tail]) / 2))
    if has_tail.any():
        groups = dict.fromkeys(group_of(entities.attributes[at]) for at in np.flatnonzero(has_tail))
        tailed = counted(int(has_tail.sum()), "long-tailed attribute")
        note(f"The linear probe is fitted to and scored on the logarithms of {tailed}: {examples(groups)}.")
    return values
