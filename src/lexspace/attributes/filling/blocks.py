"""A very wide table as blocks of columns that go together. A joint model of all of them would take cubic time."""

import numpy as np

from lexspace.arrays import Floats, Ints, unit_rows
from lexspace.notes import note

_WIDEST, _BLOCK = 1000, 250  # attributes
_MOST_ROWS = 1000
_ROUNDS = 8


def column_blocks(scores: Floats, columns: Ints, seed: int) -> list[Ints]:
    """The attributes of each block. Those of one column stay together."""
    if len(columns) <= _WIDEST:
        return [np.arange(len(columns))]
    note(f"With {len(columns):,} attributes, each is predicted from the {_BLOCK} or so that go most with it.")
    random = np.random.default_rng(seed)
    firsts, widths = np.unique(columns, return_index=True, return_counts=True)[1:]
    profiles = unit_rows(np.nan_to_num(scores[np.ix_(random.permutation(len(scores))[:_MOST_ROWS], firsts)]).T)
    return [
        np.flatnonzero(np.isin(columns, columns[firsts[own]]))
        for own in _halves(profiles, widths, np.arange(len(firsts)), random)
    ]


def _halves(profiles: Floats, widths: Ints, members: Ints, random: np.random.Generator) -> list[Ints]:
    """Split again and again between two directions, whatever the sign of a correlation."""
    if widths[members].sum() <= 1.4 * _BLOCK or len(members) == 1:
        return [members]
    own = profiles[members]
    axes = own[random.choice(len(own), 2, replace=False)]
    for _ in range(_ROUNDS):
        products = own @ axes.T
        halves = np.array_split(np.argsort(products[:, 1] ** 2 - products[:, 0] ** 2, kind="stable"), 2)
        axes = unit_rows(np.array([products[half, side] @ own[half] for side, half in enumerate(halves)]))
    return [block for half in halves for block in _halves(profiles, widths, np.sort(members[half]), random)]
