"""A part's share of the stored corpus: its tokens, their trees, its arcs and its documents."""

import json
from pathlib import Path

import numpy as np
import polars as pl

from lexspace.arrays import Ints, offsets
from lexspace.building.partial_counts import file_arcs
from lexspace.compiled import helper, kernel
from lexspace.contexts.arcs import MOST_RELATIONS, link_of, pack
from lexspace.contexts.extraction import Extraction
from lexspace.corpus.batch import Batch
from lexspace.errors import LexspaceError
from lexspace.outputs.tables import as_parquet
from lexspace.space.storage import save_arrays
from lexspace.space.text.documents import STRETCH_SCHEMA
from lexspace.space.text.parts import LINK, TYPE, pack_tokens

_FIRST_ROOM = 1 << 16  # distinct links; a part of Wikipedia has under ten thousand
_EMPTY = _FULL = -1
_MIX = 0x9E3779B1  # 2³² over the golden ratio, as in Fibonacci hashing

_link_of, _pack = helper(link_of), helper(pack)


def save_text(folder: Path, batch: Batch, found: Extraction, word_of_type: Ints, words: Ints, sizes: Ints) -> None:
    """What goes into the space as it is lies in `text/`. `words` has each token's, and `sizes` each word's arcs."""
    text = folder / "text"
    text.mkdir()
    units = found.units
    types = np.empty(len(word_of_type), TYPE)
    types["word"], types["before"], types["after"] = word_of_type, units.before, units.after
    tokens = pack_tokens(units.type_ids, ~units.holds_word, batch.spaces)
    save_arrays(text, tokens=tokens, types=types, sentences=batch.bounds.astype(np.int32))
    _save_trees(text, batch)
    _save_arcs(text, found.arcs, words, sizes)
    _save_stretches(folder, batch)


def _save_trees(folder: Path, batch: Batch) -> None:
    if len(batch.labels) > MOST_RELATIONS:
        raise LexspaceError(f"the corpus has more than {MOST_RELATIONS:,} labels, which is the limit.")
    links = np.empty(len(batch.heads), np.uint32)
    _link_to_heads(batch.heads, batch.label_ids, links)
    attachments, distinct = _numbered(links)
    save_arrays(folder, attachments=attachments, attachment_links=distinct)


def _save_arcs(folder: Path, arcs: Ints, words: Ints, sizes: Ints) -> None:
    """Each word's arcs lead from a count back to its sentences."""
    starts, ends, links = offsets(sizes), np.empty(len(arcs), np.int32), np.empty(len(arcs), np.uint32)
    file_arcs(arcs, words, starts.copy(), ends, links)
    kinds, distinct = _numbered(links)
    save_arrays(folder, arc_starts=starts.astype(np.int32), arc_ends=ends, arc_kinds=kinds, arc_links=distinct)


def _save_stretches(folder: Path, batch: Batch) -> None:
    openings = [document.first for document in batch.documents if document.opens]
    save_arrays(folder, document_starts=batch.bounds[openings])
    rows = [
        (document.first, document.piece == 0, document.number, json.dumps(document.metadata, ensure_ascii=False))
        for document in batch.documents
    ]
    (folder / "stretches.parquet").write_bytes(as_parquet(pl.DataFrame(rows, STRETCH_SCHEMA, orient="row")))


def _numbered(links: Ints) -> tuple[Ints, Ints]:
    """Each link's number, and the distinct links. There are so few that a number takes half of a link's room."""
    room = _FIRST_ROOM
    while True:
        numbers = np.empty(len(links), np.min_scalar_type(room - 1))
        distinct = np.empty(room, np.uint32)
        count = _number(links, np.full(2 * room, _EMPTY, np.int32), distinct, numbers)
        if count != _FULL:
            return numbers, distinct[:count].view(LINK)
        room *= 8


@kernel
def _link_to_heads(heads: Ints, labels: Ints, links: Ints) -> None:
    for token in range(len(heads)):
        head = heads[token] if heads[token] >= 0 else token
        links[token] = _link_of(_pack(token, np.int64(labels[token]), head))


@kernel
def _number(links: Ints, slots: Ints, distinct: Ints, numbers: Ints) -> int:
    """By a hash table with open addressing. Returns how many distinct links there are, or _FULL."""
    count, last_slot = 0, len(slots) - 1
    for at in range(len(links)):
        slot = (np.int64(links[at]) * _MIX >> 24) & last_slot
        while slots[slot] != _EMPTY and distinct[slots[slot]] != links[at]:
            slot = (slot + 1) & last_slot
        if slots[slot] == _EMPTY:
            if count == len(distinct):
                return _FULL
            slots[slot], distinct[count] = count, links[at]
            count += 1
        numbers[at] = slots[slot]
    return count
