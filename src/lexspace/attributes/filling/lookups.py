"""Columns that another column determines, as a state's code does its name. Their gaps are copied, not estimated."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lexspace.arrays import Bools, Floats, Ints
from lexspace.attributes.filling.labels import UNKNOWN, LabelColumn

_LEAST_TRIALS = 15  # rows whose key comes again
_LEAST_AGREEMENT = 0.97
_LEAST_GAIN = 0.1  # over the agreement of any two rows
_MOST_CHANCE = 0.995
_LEAST_EXPECTED = 8  # known cells in a group
_SPLIT = re.compile(r"split|fold|test|train|subset|partition|^set$", re.I)  # such a group is the very one to fill


class Copies(NamedTuple):
    entities: Ints
    donors: Ints  # the entities whose values they get
    chances: Floats
    key: str  # the column that they have in common


def look_up(codes: Ints, keys: Sequence[LabelColumn], *, exactly: bool) -> Iterator[Copies]:
    """For the UNKNOWN codes, by the surest key first. If `exactly`, a key may have no exception at all."""
    is_open = codes == UNKNOWN
    if not is_open.any() or is_open.all():
        return
    found = [own for key in keys if (own := _by_key(codes, key, 1 if exactly else _LEAST_AGREEMENT))]
    for _, copies in sorted(found, key=lambda own: -own[0]):
        is_new = is_open[copies.entities]
        is_open[copies.entities] = False
        if is_new.any():
            yield Copies(copies.entities[is_new], copies.donors[is_new], copies.chances[is_new], copies.key)


def with_unseen_twin(column: LabelColumn, keys: Sequence[LabelColumn]) -> Ints:
    """The gaps whose row has a name that is never paired with a code, where each name has a code of its own."""
    is_unpaired = np.zeros(len(column.codes), bool)
    for key in keys if (column.codes == UNKNOWN).any() else ():
        if _by_key(column.codes, key, _LEAST_AGREEMENT) and _by_key(key.codes, column, _LEAST_AGREEMENT):
            is_unpaired |= (column.codes == UNKNOWN) & (key.codes != UNKNOWN)
    return np.flatnonzero(is_unpaired)


def in_groups_without(is_unknown: Bools, keys: Sequence[LabelColumn]) -> Ints:
    """The entities of a kind that never has the attribute, as no book has a running time."""
    is_without = np.zeros(len(is_unknown), bool)
    for key in (own for own in keys if not _SPLIT.search(own.source.name)):
        sizes, known = np.bincount(key.codes + 1), np.bincount(key.codes + 1, ~is_unknown)
        is_no_chance = (sizes >= _LEAST_TRIALS) & (sizes * np.mean(~is_unknown) >= _LEAST_EXPECTED)
        is_without |= (is_no_chance & (known == 0))[key.codes + 1] & (key.codes != UNKNOWN)
    return np.flatnonzero(is_without)


def _by_key(codes: Ints, key: LabelColumn, least: float) -> tuple[float, Copies] | None:
    """With the chance that two rows of one key agree."""
    rows = np.flatnonzero((codes != UNKNOWN) & (key.codes != UNKNOWN))
    own_keys = key.codes[rows]
    _, pairs, pair_sizes = np.unique(
        own_keys * (codes.max() + 1) + codes[rows], return_inverse=True, return_counts=True
    )
    alike, sizes = pair_sizes[pairs], np.bincount(own_keys, minlength=len(key.values) + 1)
    is_tried = sizes[own_keys] > 1
    if np.count_nonzero(is_tried) < _LEAST_TRIALS:
        return None
    agreement = float(np.mean((alike[is_tried] - 1) / (sizes[own_keys[is_tried]] - 1)))
    by_chance = np.sum((np.bincount(codes[rows[is_tried]]) / np.count_nonzero(is_tried)) ** 2)
    if agreement < max(least, by_chance + _LEAST_GAIN):
        return None

    order = np.argsort(alike, kind="stable")  # so that each key is left with its commonest value
    donors, support = np.zeros((2, len(sizes)), np.int64)
    donors[own_keys[order]], support[own_keys[order]] = rows[order], alike[order]
    entities = np.flatnonzero((codes == UNKNOWN) & (support[key.codes] > 0.9 * sizes[key.codes]))
    own = key.codes[entities]
    chances = np.minimum((support[own] + 2 * agreement) / (sizes[own] + 2), _MOST_CHANCE)
    return agreement, Copies(entities, donors[own], chances, key.source.name)
