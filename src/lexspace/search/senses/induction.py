"""From the vectors of occurrences to senses: cut them into many groups, and merge all that are not clearly apart.

The settings were chosen on the development sentences, and on a list of words that have one sense.
"""

from typing import NamedTuple

import numpy as np

from lexspace.arrays import Floats, Ints, unit_rows
from lexspace.blas import reproducible

MOST_SENSES = 30
_GROUPS = 12
_NEIGHBOURS = 15
_GROUPING_STEPS, _REFINING_STEPS, _ROUNDS = 12, 8, 3

# Two groups are one sense if the cosine of their centres is more than this part of the looser one's cohesion.
_SAME_SENSE = 0.66
_LEAST_COHESION = 0.1
_LEAST_SHARE, _FEWEST = 0.04, 3  # of the occurrences, for a sense
_ALWAYS_ENOUGH = 1 / 8  # of them
# An occurrence's log odds for a sense: so many times its cosine, and so many times the log of the sense's size.
_CONCENTRATION, _SIZE_WEIGHT = 25, 2


class SenseModel(NamedTuple):
    centres: Floats
    biases: Floats

    def log_odds(self, vectors: Floats) -> Floats:
        """Occurrences by senses."""
        return _CONCENTRATION * np.einsum("ij,kj->ik", vectors, self.centres) + self.biases


@reproducible()
def induce(vectors: Floats, k: int | None, wanted: int) -> SenseModel:
    """As many senses as the vectors support or, so far as they differ at all, `k`.

    A sense should have `wanted` occurrences, unless there are few in all.
    """
    vectors = vectors[vectors.any(axis=1)]
    if len(vectors) < 2 or k == 1:
        return SenseModel(unit_rows(vectors.sum(axis=0, keepdims=True)), np.zeros(1))
    asked = np.clip(_ALWAYS_ENOUGH * len(vectors), _FEWEST, wanted)
    groups = np.clip(len(vectors) // (asked + 1), 2, _GROUPS)
    labels = _group(vectors, min(max(int(groups), 2 * (k or 0)), len(vectors)))
    first_cohesion = _memberships(labels) @ _cohesion(vectors, _memberships(labels))
    if k:
        memberships = _memberships(_regroup(vectors, _merge(vectors, labels, first_cohesion, k)))
        return SenseModel(unit_rows(memberships.T @ vectors), np.zeros(memberships.shape[1]))
    least = max(_LEAST_SHARE * len(vectors), asked)
    for _ in range(_ROUNDS):
        memberships = _refine(vectors, _memberships(_merge(vectors, labels, first_cohesion, None)), least)
        labels = memberships.argmax(axis=1)
    return SenseModel(unit_rows(memberships.T @ vectors), _SIZE_WEIGHT * np.log(memberships.sum(axis=0)))


def _memberships(labels: Ints) -> Floats:
    return (labels[:, None] == np.unique(labels)).astype(np.float32)


def _group(vectors: Floats, groups: int) -> Ints:
    """Spherical k-means, on vectors that are first smoothed with their nearest."""
    cosines = vectors @ vectors.T
    nearest = min(_NEIGHBOURS, len(vectors) // (2 * groups)) + 1
    is_near = cosines >= np.partition(cosines, -nearest, axis=1)[:, [-nearest]]
    closeness = np.maximum(cosines, 0) * is_near
    smooth = unit_rows(closeness @ vectors)

    # Each start is the vector that does most to bring all the others near some start, which needs no seed.
    cosines = smooth @ smooth.T
    reached, starts = np.zeros(len(smooth), np.float32), []
    for _ in range(groups):
        starts.append(np.maximum(cosines, reached).sum(axis=1).argmax())
        reached = np.maximum(reached, cosines[starts[-1]])
    return _regroup(smooth, cosines[starts].argmax(axis=0))


def _regroup(vectors: Floats, labels: Ints) -> Ints:
    for _ in range(_GROUPING_STEPS):
        labels = (vectors @ unit_rows(_memberships(labels).T @ vectors).T).argmax(axis=1)
    return labels


def _cohesion(vectors: Floats, memberships: Floats) -> Floats:
    """For each group, the root of the mean cosine between two of its members."""
    sizes, sums = memberships.sum(axis=0), memberships.T @ vectors
    mean_cosines = (np.vecdot(sums, sums) - sizes) / np.maximum(sizes * (sizes - 1), 1)
    return np.sqrt(np.maximum(mean_cosines, _LEAST_COHESION**2))


def _merge(vectors: Floats, labels: Ints, first_cohesion: Floats, k: int | None) -> Ints:
    """The most alike first. A loose group must stand further apart than a tight one, since it may be mere residue.

    Merging loosens a group, which would then swallow all. So the cohesion of each member's first group counts too.
    """
    labels = labels.copy()
    while len(names := np.unique(labels)) > (k or 1):
        memberships = _memberships(labels)
        sizes, centres = memberships.sum(axis=0), unit_rows(memberships.T @ vectors)
        cohesion = np.sqrt(_cohesion(vectors, memberships) * (first_cohesion @ memberships) / sizes)
        likeness = centres @ centres.T / np.minimum.outer(cohesion, cohesion)
        np.fill_diagonal(likeness, -np.inf)
        if k is None and likeness.max() < _SAME_SENSE:
            break
        one, other = np.unravel_index(likeness.argmax(), likeness.shape)
        if k and sizes.min() < _LEAST_SHARE * len(vectors) / k:  # a scrap must not take one of the k places
            one = sizes.argmin()
            other = likeness[one].argmax()
        labels[labels == names[one]] = names[other]
    return labels


def _refine(vectors: Floats, memberships: Floats, least: float) -> Floats:
    """Expectation-maximisation. No occurrence has a say in the centre that it is judged by; small senses drop out."""
    for _ in range(_REFINING_STEPS):
        sizes = memberships.sum(axis=0)
        memberships = memberships[:, sizes >= min(least, sizes.max())]
        sums = memberships.T @ vectors
        products = vectors @ sums.T
        squares_without = np.vecdot(sums, sums) - 2 * memberships * products + memberships**2
        cosines = (products - memberships) / np.sqrt(np.maximum(squares_without, 1e-6))
        log_odds = _CONCENTRATION * cosines + _SIZE_WEIGHT * np.log(memberships.sum(axis=0))
        odds = np.exp(log_odds - log_odds.max(axis=1, keepdims=True))
        memberships = odds / odds.sum(axis=1, keepdims=True)
    return memberships
