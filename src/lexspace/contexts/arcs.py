"""An arc is one occurrence of a context, in 64 bits: the target token, the relation, and the way to the collocate.

These functions take arrays and single numbers alike, so a kernel can compile them as its helpers.
"""

from typing import Any

_TARGET_SHIFT = 32
RELATION_BITS = 16
_OFFSET_BITS = 16  # the collocate's place less the target's, in two's complement
_OFFSET_MASK = (1 << _OFFSET_BITS) - 1
_OFFSET_SIGN = 1 << (_OFFSET_BITS - 1)

MOST_RELATIONS = 1 << RELATION_BITS


def pack(target: Any, relation: Any, collocate: Any) -> Any:
    """Arcs sort by their target, and then by their relation."""
    return (target << _TARGET_SHIFT) | (relation << _OFFSET_BITS) | ((collocate - target) & _OFFSET_MASK)


def target_of(arc: Any) -> Any:
    return arc >> _TARGET_SHIFT


def link_of(arc: Any) -> Any:
    """All but its target: 32 bits."""
    return arc & ((1 << _TARGET_SHIFT) - 1)


def relation_of(arc: Any) -> Any:
    return (arc >> _OFFSET_BITS) & (MOST_RELATIONS - 1)


def collocate_of(arc: Any) -> Any:
    offset = ((arc & _OFFSET_MASK) ^ _OFFSET_SIGN) - _OFFSET_SIGN
    return (arc >> _TARGET_SHIFT) + offset
