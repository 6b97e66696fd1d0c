"""An arc is one occurrence of a context, in 64 bits: the target token, the relation, and the way to the collocate."""

import numpy as np

from lexspace.arrays import Ints

MOST_RELATIONS = 1 << 16


def pack(targets: Ints, relation: int, collocates: Ints) -> Ints:
    return targets << 32 | relation << 16 | (collocates - targets) & 0xFFFF


def unpack(arcs: Ints) -> tuple[Ints, Ints, Ints]:
    """Target tokens, relations and collocate tokens."""
    targets = arcs >> 32
    return targets, arcs >> 16 & 0xFFFF, targets + arcs.astype(np.int16)
