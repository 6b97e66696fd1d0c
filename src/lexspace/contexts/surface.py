"""Contexts that need no parse: windows and patterns. Neither reaches across a sentence's end."""

import numpy as np

from lexspace.arrays import Bools, Ints
from lexspace.compiled import helper, kernel
from lexspace.contexts.arcs import pack
from lexspace.contexts.definitions import Definition
from lexspace.contexts.units import Units
from lexspace.corpus.batch import Batch
from lexspace.corpus.tags import PUNCT, is_among

_pack = helper(pack)


def window_arcs(definition: Definition, relation: int, batch: Batch, units: Units) -> Ints:
    """Stop words take up room in the window, but are not counted. Punctuation does neither."""
    takes_room = units.holds_word & (units.pos != PUNCT)
    is_target = is_among(units.pos, definition.pos)
    is_collocate = is_among(units.pos, definition.slots[0].pos)
    tokens = np.flatnonzero(takes_room & (is_target | is_collocate))
    # Each sentence starts a whole window after the last, which keeps them apart.
    sentences = np.repeat(np.arange(len(batch.bounds) - 1), np.diff(np.searchsorted(tokens, batch.bounds)))
    places = np.cumsum(takes_room, dtype=np.int32)[tokens] + sentences * definition.window
    arcs = np.empty(2 * definition.window * len(tokens) + 1, np.int64)
    count = _pair(tokens, places, is_target[tokens], is_collocate[tokens], definition.window, relation, arcs)
    return arcs[:count]


@kernel
def _pair(
    tokens: Ints, places: Ints, is_target: Bools, is_collocate: Bools, width: int, relation: int, arcs: Ints
) -> int:
    count = first = stop = 0
    for here in range(len(tokens)):
        while places[first] < places[here] - width:
            first += 1
        while stop < len(tokens) and places[stop] <= places[here] + width:
            stop += 1
        if is_target[here]:
            for there in range(first, stop):
                if there != here and is_collocate[there]:
                    arcs[count] = _pack(tokens[here], relation, tokens[there])
                    count += 1
    return count


def pattern_arcs(definition: Definition, relation: int, batch: Batch, units: Units) -> Ints:
    tokens = np.flatnonzero(units.holds_word)
    offsets = [0, *(slot.offset for slot in definition.slots)]
    before, after = min(offsets), max(offsets)
    targets = np.flatnonzero(is_among(units.pos[tokens], definition.pos))
    targets = targets[(targets + before >= 0) & (targets + after < len(tokens))]

    forms = units.plain_types["form"].str.to_lowercase()
    for slot in definition.slots:
        in_slot = tokens[targets + slot.offset]
        if slot.forms:
            fits = np.zeros(len(units.type_pos), bool)  # a joined word never stands for a quoted one
            fits[: len(forms)] = forms.is_in(slot.forms).to_numpy()
            targets = targets[fits[units.type_ids[in_slot]]]
        else:
            targets = targets[is_among(units.pos[in_slot], slot.pos)]

    first_sentence = np.searchsorted(batch.bounds, tokens[targets + before], "right")
    last_sentence = np.searchsorted(batch.bounds, tokens[targets + after], "right")
    targets = targets[first_sentence == last_sentence]
    collocate = next(slot.offset for slot in definition.slots if not slot.forms)
    return pack(tokens[targets], relation, tokens[targets + collocate])
