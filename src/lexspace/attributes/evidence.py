"""Why: the contexts, or else the known entities, behind an attribute and behind a single prediction.

Both come from a linear ridge model, whose prediction is a sum over contexts and, equally, over known entities.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Floats, Ints, largest, unit_rows
from lexspace.attributes.matching import Matched
from lexspace.attributes.models.ranks import NormalScores
from lexspace.blas import product
from lexspace.inputs.entities.matrix import Entities
from lexspace.notes import note

MOST_EXPLAINED = 5000
"""Single predictions are explained for this many entities."""
_KNOWN_ENTITIES = 1500
_CONTEXTS = 10_000
_OWN_CONTEXTS = 300
_PER_ATTRIBUTE = 5
_PER_PREDICTION = 3
_NEAREST_ENTITIES = 40
_LEAST_HOLDERS = 3  # a context of one or two entities explains nothing about the rest
_PENALTY = 0.5  # in units of a centred row's mean squared length
SCHEMA = {"attribute": pl.String, "source": pl.String, "weight": pl.Float64}


class Evidence:
    def __init__(
        self, entities: Entities, matched: Matched, train: Ints, seed: int, wanted: Bools | None = None
    ) -> None:
        """`train`, like all rows here, counts among the entities that have a vector. `wanted` limits the attributes."""
        self.attributes = entities.attributes
        kept = np.arange(len(self.attributes)) if wanted is None else np.union1d([0], np.flatnonzero(wanted))
        self._place_of = np.searchsorted(kept, np.arange(len(self.attributes)))
        if len(train) > _KNOWN_ENTITIES:
            note(f"The evidence comes from a sample of {_KNOWN_ENTITIES:,} of the {len(train):,} known entities.")
        train = np.sort(np.random.default_rng(seed).permutation(train)[:_KNOWN_ENTITIES])
        values = entities.values[np.ix_(matched.rows[train], kept)]
        self.targets = np.nan_to_num(NormalScores(values, entities.binary[kept]).apply(values))
        self.train, self.vectors = train, matched.vectors
        named, name_contexts = matched.found.named, matched.found.contexts
        self.kind = "entities" if named is None else "contexts"
        if named is None or name_contexts is None:
            self.sources = [entities.names[row] for row in matched.rows[train]]
            known = unit_rows(matched.vectors[train])
        else:
            weights: Any = unit_rows(named[matched.places])
            holders = np.bincount(weights[train].indices, minlength=named.shape[1])
            columns = largest(holders, min(_CONTEXTS, max(int((holders >= _LEAST_HOLDERS).sum()), 1)))
            self.sources, self.named = name_contexts(columns), weights[:, columns]
            known = self.named[train].toarray()
        self.centre = known.mean(axis=0)
        known = known - self.centre
        kernel = (known @ known.T).astype(float)
        smoother = np.linalg.inv(kernel + (_PENALTY * np.diag(kernel).mean() + 1e-9) * np.eye(len(train)))
        self.smoother = known.T @ smoother
        if self.kind == "contexts":
            self.weights = self.smoother @ self.targets
            self.drivers = self.weights * known.std(axis=0)[:, None]
        else:
            self.drivers = self.targets * np.abs(smoother @ self.targets) * _PENALTY * np.diag(kernel).mean()

    def of_attributes(self, chosen: Bools) -> pl.DataFrame:
        """The sources that most raise each chosen attribute, then those that most lower it."""
        rows = [
            (self.attributes[attribute], self.sources[source], float(weights[source]))
            for attribute, weights in zip(np.flatnonzero(chosen), self.drivers.T[self._place_of[chosen]], strict=True)
            for sign in (1, -1)
            for source in largest(sign * weights, _PER_ATTRIBUTE)
            if sign * weights[source] > 0
        ]
        return pl.DataFrame(rows, schema=SCHEMA, orient="row")

    def of_predictions(self, rows: Ints, attributes: Ints, upwards: Bools) -> pl.Series:
        """For each cell, the sources that push hardest the way its prediction went. Row -1 has no vector."""
        best = np.full((len(rows), _PER_PREDICTION), -1)
        order = np.argsort(rows, kind="stable")
        order = order[rows[order] >= 0]
        groups = np.split(order, np.flatnonzero(np.diff(rows[order])) + 1) if len(order) else []
        if len(groups) > MOST_EXPLAINED:
            note(f"Single predictions are explained for the first {MOST_EXPLAINED:,} entities only.")
        groups = groups[:MOST_EXPLAINED]
        explained = rows[[cells[0] for cells in groups]]
        if self.kind == "entities":
            shares = product(unit_rows(self.vectors[explained]) - self.centre, self.smoother.astype(np.float32))
        for at, cells in enumerate(groups):
            own = self._place_of[attributes[cells]]
            if self.kind == "entities":
                sources, contributions = self._of_entities(explained[at], shares[at], own)
            else:
                sources, contributions = self._of_contexts(explained[at], own)
            contributions = contributions * np.where(upwards[cells], 1, -1)
            for place in range(_PER_PREDICTION if len(sources) else 0):
                top = contributions.argmax(axis=0), np.arange(len(cells))
                best[cells, place] = np.where(contributions[top] > 0, sources[top[0]], -1)
                contributions[top] = 0
        return source_lists(self.sources, best)

    def _of_contexts(self, row: int, attributes: Ints) -> tuple[Ints, Floats]:
        own = slice(*self.named.indptr[row : row + 2])
        strongest = largest(self.named.data[own], _OWN_CONTEXTS)
        sources = self.named.indices[own][strongest]
        return sources, self.named.data[own][strongest, None] * self.weights[np.ix_(sources, attributes)]

    def _of_entities(self, row: int, shares: Floats, attributes: Ints) -> tuple[Ints, Floats]:
        sources = largest(shares, _NEAREST_ENTITIES)
        sources = sources[(shares[sources] > 0) & (self.train[sources] != row)]
        return sources, shares[sources, None] * self.targets[np.ix_(sources, attributes)]


def source_lists(sources: Sequence[str], places: Ints) -> pl.Series:
    """A list of sources for each row of places, less those that are -1."""
    names = pl.Series("because", [*sources, None], pl.String).gather(places.ravel() % (len(sources) + 1))
    return names.reshape(places.shape).arr.to_list().list.drop_nulls() if len(places) else names.implode().clear()
