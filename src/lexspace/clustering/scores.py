"""Purity and entropy, as CLUTO defines them."""

import numpy as np

from lexspace.arrays import Bools, Floats, Ints


def confusion(labels: Ints, classes: Ints, size: int) -> Ints:
    """Counts by cluster and class."""
    k = int(labels.max(initial=0)) + 1
    return np.bincount(labels * size + classes, minlength=k * size).reshape(k, size)


def in_majority(labels: Ints, classes: Ints) -> Bools:
    """Which words are of their cluster's commonest class. Purity is the share of these."""
    return confusion(labels, classes, int(classes.max(initial=0)) + 1).argmax(axis=1)[labels] == classes


def entropies(counts: Ints) -> Floats:
    """Each cluster's entropy, from 0 for one class to 1 for an even mix of all."""
    shares = counts / counts.sum(axis=1, keepdims=True)
    return np.abs((shares * np.log(np.where(shares > 0, shares, 1))).sum(axis=1)) / np.log(max(counts.shape[1], 2))


def settle_classes(labels: Ints, options: list[list[int]], classes: int) -> Ints:
    """One class for each word: the one that most of its cluster has, if that is among its own, and else its first."""
    holders = np.zeros((labels.max() + 1, classes), np.int64)
    for label, own in zip(labels, options, strict=True):
        holders[label, own] += 1
    commonest = holders.argmax(axis=1)[labels].tolist()
    return np.array([usual if usual in own else own[0] for usual, own in zip(commonest, options, strict=True)])
