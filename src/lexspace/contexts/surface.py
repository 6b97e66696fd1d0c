"""Contexts that need no parse: windows and patterns. Neither reaches across a sentence's end."""

import numpy as np

from lexspace.arrays import Bytes, Ints
from lexspace.compiled import kernel
from lexspace.contexts.arcs import pack
from lexspace.contexts.definitions import Definition
from lexspace.contexts.units import Units
from lexspace.corpus.batch import Batch
from lexspace.corpus.tags import PUNCT


def window_arcs(definition: Definition, relation: int, batch: Batch, units: Units) -> Ints:
    """Stop words take up room in the window, but are not counted. Punctuation does neither."""
    is_word = (units.owners == np.arange(len(units.owners), dtype=np.int32)) & (units.pos != PUNCT)
    bits = np.left_shift(1, units.pos, dtype=np.int32)
    tokens = np.flatnonzero(is_word & (bits & (definition.pos | definition.slots[0].pos) != 0))
    sentences = np.repeat(np.arange(len(batch.bounds) - 1), np.diff(np.searchsorted(tokens, batch.bounds)))
    places = np.cumsum(is_word, dtype=np.int32)[tokens] + sentences * definition.window
    arcs = np.empty(2 * definition.window * len(tokens) + 1, np.int64)
    masks = definition.pos, definition.slots[0].pos
    return arcs[: _pair(tokens, places, units.pos[tokens], definition.window, *masks, relation, arcs)]


@kernel
def _pair(
    tokens: Ints, places: Ints, pos: Bytes, width: int, targets: int, ends: int, relation: int, arcs: Ints
) -> int:
    count = first = stop = 0
    for here in range(len(tokens)):
        while places[first] < places[here] - width:
            first += 1
        while stop < len(tokens) and places[stop] <= places[here] + width:
            stop += 1
        if targets >> pos[here] & 1:
            for there in range(first, stop):
                arcs[count] = tokens[here] << 32 | relation << 16 | (tokens[there] - tokens[here]) & 0xFFFF
                count += (there != here) & ends >> pos[there]
    return count


def pattern_arcs(definition: Definition, relation: int, batch: Batch, units: Units) -> Ints:
    tokens = np.flatnonzero(units.owners == np.arange(len(units.owners), dtype=np.int32))
    bits = np.left_shift(1, units.pos[tokens], dtype=np.int32)
    reach = [0, *(slot.offset for slot in definition.slots)]
    found = np.flatnonzero(bits & definition.pos)
    found = found[(found + min(reach) >= 0) & (found + max(reach) < len(tokens))]
    forms = batch.types["form"].str.to_lowercase()
    for slot in definition.slots:
        if slot.forms:
            fits = np.zeros(len(units.type_pos), bool)  # a joined word never stands for a quoted one
            fits[: len(forms)] = forms.is_in(slot.forms).to_numpy()
            found = found[fits[units.type_ids[tokens[found + slot.offset]]]]
        else:
            found = found[bits[found + slot.offset] & slot.pos != 0]
    first, last = (np.searchsorted(batch.bounds, tokens[found + end(reach)], "right") for end in (min, max))
    found = found[first == last]
    collocate = next(slot.offset for slot in definition.slots if not slot.forms)
    return pack(tokens[found], relation, tokens[found + collocate])
