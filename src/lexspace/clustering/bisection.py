"""Repeated bisection with global refinement: CLUTO's `rbr`, for the criterion I2."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lexspace.arrays import Ints
from lexspace.clustering.rows import Rows

TRIALS = 16
_SHAKES, _SHAKEN_SHARE, _SHAKEN_LANES, _MOST_SHAKEN_ROWS = 3, 0.5, 64, 10_000


class Solution(NamedTuple):
    labels: Ints
    parents: list[int]  # cluster `c + 1` was split off cluster `parents[c]`
    i2: float


class _Bisection(NamedTuple):
    gain: float
    members: Ints
    sides: Ints
    lengths: tuple[float, ...]
    rows: Rows


def repeated_bisection(rows: Rows, k: int, random: np.random.Generator) -> Solution:
    """Make the bisection that gains most until there are k clusters, then refine them all together."""
    labels, parents = next(step for step in bisections(rows, random) if len(step[1]) == k - 1)
    best = refined(rows, labels, parents, random)
    # Single moves stop at the first local optimum. Shaking some rows loose, and refining again, often passes it.
    for _ in range(_SHAKES if 1 < k < len(rows) <= _MOST_SHAKEN_ROWS else 0):
        trials = np.repeat(best.labels[:, None], max(1, _SHAKEN_LANES // k), axis=1)
        loose = random.random(trials.shape) < _SHAKEN_SHARE
        loose[np.unique(best.labels, return_index=True)[1]] = False  # no cluster may empty
        trials[loose] = random.integers(k, size=np.count_nonzero(loose))
        labels, lengths = rows.refine(trials, k, random)
        if lengths.sum() > best.i2:
            best = Solution(labels, parents, float(lengths.sum()))
    return best


def refined(rows: Rows, labels: Ints, parents: list[int], random: np.random.Generator) -> Solution:
    labels, lengths = rows.refine(labels[:, None], len(parents) + 1, random)
    return Solution(labels, parents, float(lengths.sum()))


def bisections(rows: Rows, random: np.random.Generator) -> Iterator[tuple[Ints, list[int]]]:
    """The labels and parents of one cluster, then of two, and so on until every row is alone."""
    labels = np.zeros(len(rows), np.int64)
    parents: list[int] = []
    yield labels.copy(), []
    splits = {0: _bisect(rows, np.arange(len(rows)), 0, random)} if len(rows) > 1 else {}
    while splits:
        parent = max(splits, key=lambda cluster: splits[cluster].gain)
        split = splits.pop(parent)
        parents.append(parent)
        labels[split.members[split.sides == 1]] = len(parents)
        yield labels.copy(), parents.copy()
        for side, cluster in enumerate((parent, len(parents))):
            if len(own := np.flatnonzero(split.sides == side)) > 1:
                splits[cluster] = _bisect(split.rows.subset(own), split.members[own], split.lengths[side], random)


def _bisect(rows: Rows, members: Ints, length: float, random: np.random.Generator) -> _Bisection:
    """The best of several trials, each begun from two rows drawn at random."""
    size = len(rows)
    first = random.integers(size, size=TRIALS)
    second = (first + random.integers(1, size, size=TRIALS)) % size
    lead = rows.products(second) - rows.products(first)
    sides = np.where(lead == 0, random.random(lead.shape) < 0.5, lead > 0)
    sides[first, range(TRIALS)], sides[second, range(TRIALS)] = False, True
    best, lengths = rows.refine(sides, 2, random)
    return _Bisection(lengths.sum() - length, members, best, tuple(lengths), rows)
