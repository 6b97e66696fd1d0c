"""The five models on the best space or layer, split by split."""

from collections.abc import Callable
from operator import call
from typing import Any

import polars as pl

from lexspace.arrays import Floats, Ints
from lexspace.attributes.answers import Geolocation
from lexspace.attributes.models import paper
from lexspace.attributes.models.default import DefaultModel, decision_thresholds
from lexspace.attributes.models.ridge import fit_ridge
from lexspace.attributes.probing.geography import Distances, find_position, geolocate
from lexspace.attributes.probing.scores import MEASURES, Scorer, Scores, compare, mean_over_splits
from lexspace.attributes.probing.splits import Split
from lexspace.attributes.probing.verdicts import judge_given_split
from lexspace.blas import in_parallel
from lexspace.inputs.entities.matrix import Entities

MODELS = ("baseline", "dist2ref", "ref2ref", "ridge", "default")
_PAIRS = [("dist2ref", "baseline"), ("ref2ref", "dist2ref"), ("ridge", "baseline")]
_PAIRS += [("default", other) for other in ("baseline", "dist2ref", "ridge")]
_COMPARISON = pl.Schema({"model": str, "other": str, "measure": str, "difference": float, "p_value": float})


class FullReport:
    """`rows` are the entities that have a vector. A split, and `unit`, count among those."""

    def __init__(self, entities: Entities, rows: Ints, unit: Ints, seed: int) -> None:
        self._entities, self._rows, self._unit, self._seed = entities, rows, unit, seed
        self._values, self._binary = entities.values[rows], entities.binary
        self._position = find_position(entities)
        self._scorer = Scorer(entities.values, entities.binary)
        self._distances: list[Distances] = []
        self.outcomes: list[dict[str, Scores]] = []

    def add_split(self, vectors: Floats, split: Split, is_given: bool) -> None:
        """A split that `is_given` by the user also decides which attributes are supported."""
        values, binary, position, seed = self._values, self._binary, self._position, self._seed
        test_vectors, test_values = vectors[split.test], values[split.test]
        jobs: list[Callable[[], Any]] = [
            lambda: DefaultModel(vectors[split.seen], values[split.seen], binary, position, seed),
            lambda: paper.dist2ref(vectors, values, binary, split, seed),
            lambda: paper.ref2ref(values, binary, split, seed),
            lambda: fit_ridge(vectors[split.seen], values[split.seen], raw=True).predict(test_vectors),
        ]
        model, dist2ref, ref2ref, ridge = in_parallel(call, jobs, vectors.size + values.size)
        predicted = {
            "baseline": paper.baseline(values, split),
            "dist2ref": dist2ref,
            "ref2ref": ref2ref,
            "ridge": ridge,
            "default": model.predict(test_vectors),
        }
        if not self.outcomes:
            self._first_test, self.first_predictions = split.test, predicted["default"]
        if is_given:
            self.support_of_test_rows = judge_given_split(model, vectors, values, split, self._unit)

        thresholds = {"default": decision_thresholds(values[split.seen][:, binary])}
        tested = self._rows[split.test]
        self.outcomes.append({m: self._scorer.score(tested, predicted[m], thresholds.get(m, 0.5)) for m in MODELS})
        if position:
            places = {name: each[:, position] for name, each in predicted.items() if name != "baseline"}
            places["default"] = model.locate(test_vectors)
            self._distances.append(Distances(test_values[:, position], places, test_vectors))

    def models(self, geolocation: Geolocation | None) -> dict[str, dict[str, float | None]]:
        distance_r = dict(geolocation.correlations.select("model", "pearson").iter_rows()) if geolocation else {}
        table = {}
        for model in MODELS:
            outcomes = [each[model] for each in self.outcomes]
            table[model] = {measure: mean_over_splits(outcomes, measure) for measure in MEASURES}
            table[model]["distance_r"] = distance_r.get(model)
        return table

    def comparisons(self) -> pl.DataFrame:
        tests = compare(self.outcomes[0], _PAIRS, ("nrs", "accuracy"), self._unit[self._first_test], self._seed)
        return pl.DataFrame(tests, _COMPARISON, orient="row")

    def geolocation(self) -> Geolocation | None:
        if not self._position:
            return None
        tested = self._rows[self._first_test]
        return geolocate(self._entities, tested, self._position, self._distances)
