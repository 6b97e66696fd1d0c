"""Training, validation and test rows. Entities that belong together are never parted."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from lexspace.arrays import Ints
from lexspace.errors import LexspaceError, counted, examples
from lexspace.notes import warn

_SHARES = (0.6, 0.2, 0.2)
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_PARTS = {"train": 0, "training": 0, "validation": 1, "valid": 1, "val": 1, "dev": 1, "test": 2, "testing": 2}


@dataclass(frozen=True, eq=False)
class Split:
    train: Ints
    validation: Ints
    test: Ints

    @property
    def seen(self) -> Ints:
        """What a model that needs no validation rows may learn from."""
        return np.concatenate([self.train, self.validation])


def units(ties: Sequence[Iterable[Hashable]]) -> Ints:
    """Number the entities so that any two with a tie in common, such as a vector or a group, get one number."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    first: dict[Hashable, int] = {}
    links = np.array([(row, first.setdefault(tie, row)) for row, own in enumerate(ties) for tie in own])
    graph = coo_array((np.ones(len(links), bool), tuple(links.T)), shape=(len(ties), len(ties)))
    return connected_components(graph, directed=False)[1]


def deal(unit: Ints, shares: Sequence[float], seed: int) -> Ints:
    """Give each row a part, in about these shares, with whole units in random order."""
    unit = np.unique(unit, return_inverse=True)[1]
    sizes = np.bincount(unit)
    if len(sizes) < len(shares):
        raise LexspaceError(
            f"the entities form only {len(sizes)} groups with different vectors, and {len(shares)} are needed."
        )
    order = np.random.default_rng(seed).permutation(len(sizes))
    middles = (np.cumsum(sizes[order]) - sizes[order] / 2) / len(unit)
    parts, start = np.zeros(len(sizes), int), 0
    for part, bound in enumerate(np.cumsum(shares)[:-1], 1):
        # However large a unit is, every part gets at least one.
        start = np.clip(np.searchsorted(middles, bound), start + 1, len(sizes) - len(shares) + part)
        parts[order[start:]] = part
    return parts[unit]


def random_split(unit: Ints, seed: int) -> Split:
    return _split_of(deal(unit, _SHARES, seed))


def shared_split(table_unit: Ints, rows: Ints, unit: Ints, seed: int) -> Split:
    """The whole table is dealt, so that an entity has the same part whichever others lack a vector.

    `unit` belongs to `rows`, and also ties those that share a vector. They all go where the first of them does.
    """
    _, first, member_of = np.unique(unit, return_index=True, return_inverse=True)
    parts = deal(table_unit, _SHARES, seed)[rows][first][member_of]
    if (np.bincount(parts, minlength=3) < np.multiply(_SHARES, len(rows) / 2)).any():  # too lopsided to use
        return random_split(unit, seed)
    return _split_of(parts)


def given_split(labels: Sequence[Sequence[str]], unit: Ints, column: str, seed: int) -> Split:
    """The user's own split. If it has no validation rows, a quarter of the training rows serve."""
    spelt = ["|".join(own) for own in labels]
    if all(label.lower() in _TRUTH for label in spelt):
        yes, no = _meaning_of_truth(column)
        spelt = [yes if _TRUTH[label.lower()] else no for label in spelt]
    if wrong := sorted({label or "(empty)" for label in spelt if label.lower() not in _PARTS}):
        raise LexspaceError(f"{column!r} must say train, validation or test for each entity, not {examples(wrong)}.")
    parts = np.array([_PARTS[label.lower()] for label in spelt])
    if (parts == 0).sum() < 5 or not (parts == 2).any():
        raise LexspaceError(f"{column!r} must give at least 5 training entities and a test entity that have vectors.")
    if leaking := int(np.isin(unit[parts == 2], unit[parts < 2]).sum()):
        shared = counted(leaking, "test entity", "test entities")
        warn(f"In {column!r}, a training entity has the same vector or group as {shared}, which flatters the scores.")
    if not (parts == 1).any():
        parts[parts == 0] = deal(unit[parts == 0], [0.75, 0.25], seed)
    return _split_of(parts)


def _meaning_of_truth(column: str) -> tuple[str, str]:
    """What true and false stand for in a column such as `is_test`."""
    words = set(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column).lower()))
    is_test, is_train = bool(words & {"test", "istest", "holdout"}), bool(words & {"train", "training", "istrain"})
    if is_test == is_train or words & {"not", "non", "no"}:
        raise LexspaceError(f"{column!r} is true or false, but of what? Name it is_test or is_train.")
    return ("test", "train") if is_test else ("train", "test")


def _split_of(parts: Ints) -> Split:
    return Split(*(np.flatnonzero(parts == part) for part in range(3)))
