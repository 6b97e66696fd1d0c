"""A shard of corpus becomes partial counts on disk. A local pool and Dask both map `count_shard`."""

import secrets
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from lexspace.arrays import Ints, distinct
from lexspace.building.checks import check_annotation
from lexspace.building.partial_counts import COUNT_BITS, key_arcs, tally
from lexspace.building.settings import Settings
from lexspace.building.shards import CountedShard, Part, Shard, TokenRange
from lexspace.building.text import save_text
from lexspace.building.types import save_types
from lexspace.contexts.extraction import Extraction, extract
from lexspace.corpus.interning import Interner
from lexspace.corpus.pieces import Piece, pieces
from lexspace.corpus.reading import read_batch
from lexspace.corpus.tags import UPOS
from lexspace.space.storage import save_arrays
from lexspace.strings import to_lines

POS_LETTERS = [chr(ord("A") + pos) for pos in range(len(UPOS))]
"""A part writes each of its words as one of these, and then the lemma."""


def count_shard(settings: Settings, folder: Path, part_bytes: int, shard: Shard) -> CountedShard:
    name = secrets.token_hex(8)  # its own for each attempt, since Dask may run a task twice
    (folder / name).mkdir()
    groups = enumerate(_groups(shard, part_bytes))
    parts = [_count_part(group, settings, folder, f"{name}/{number}") for number, group in groups]
    piece = (shard.piece.start, shard.piece.size) if shard.piece else None
    return CountedShard(name, [source.stamp for source in shard.sources], piece, shard.weight, parts)


def _groups(shard: Shard, part_bytes: int) -> Iterator[list[Piece]]:
    """Pieces that can be read as one batch. Only the first may continue a file."""
    if shard.piece:
        yield [shard.piece]
        return
    group: list[Piece] = []
    size = 0
    for source in shard.sources:
        for piece in pieces(source.file, part_bytes):
            if group and (piece.start or piece.layout != group[0].layout or size + piece.size > part_bytes):
                yield group
                group, size = [], 0
            group.append(piece)
            size += piece.size
    if group:
        yield group


def _count_part(group: list[Piece], settings: Settings, parts: Path, name: str) -> Part:
    whole = read_batch(group, skip_bad=settings.skip_bad, documents=settings.sentences or bool(settings.where))
    check_annotation(whole, group, settings.definitions)
    batch = whole.chosen(settings.where)
    found = extract(batch, settings.definitions, settings.names)

    folder = parts / name
    folder.mkdir()
    word_of_type = _save_words(folder, found)
    words = word_of_type[found.units.type_ids]
    type_counts = np.bincount(found.units.type_ids, minlength=len(word_of_type))
    frequencies = _frequencies(found, word_of_type, type_counts)
    arcs_per_word, used_relations = _save_counts(folder, found, words, frequencies)
    save_types(folder, found.units, type_counts, word_of_type, settings.sentences)
    if settings.sentences:
        save_text(folder, batch, found, word_of_type, words, arcs_per_word)

    bounds = batch.bounds[batch.piece_bounds].tolist()
    documents = {document.piece: document.number for document in whole.documents}
    return Part(
        folder=name,
        sentences=len(batch.bounds) - 1,
        skipped=whole.skipped,
        without_lemma=int(type_counts[~found.units.plain_types["has_lemma"].to_numpy()[found.units.forms]].sum()),
        arcs=len(found.arcs),
        relations={str(number): found.relations[number] for number in used_relations},
        ranges=[
            TokenRange(str(piece.path), piece.start, bounds[at], bounds[at + 1], documents.get(at, 0))
            for at, piece in enumerate(group)
        ],
        markers=found.markers,
        labels=batch.labels,
        keys=sorted({key for document in batch.documents for key in document.metadata}),
    )


def _save_words(folder: Path, found: Extraction) -> Ints:
    """Returns the part's number for the word of each type."""
    interner = Interner()
    word_of_type = interner.add(to_lines(pl.Series(POS_LETTERS)[found.units.type_pos] + found.units.lemmas))
    save_arrays(folder, words=interner.strings.text())
    return word_of_type


def _frequencies(found: Extraction, word_of_type: Ints, type_counts: Ints) -> Ints:
    absorbed = np.bincount(found.units.type_ids[~found.units.holds_word], minlength=len(type_counts))
    return np.bincount(word_of_type, type_counts - absorbed).astype(np.int64)


def _save_counts(folder: Path, found: Extraction, words: Ints, frequencies: Ints) -> tuple[Ints, Ints]:
    """Returns how many arcs each word has, and the relations that occur."""
    occurrences, is_used = np.empty(len(found.arcs), np.int64), np.zeros(len(found.relations), np.bool_)
    arcs_per_word, row_sizes = np.zeros((2, len(frequencies)), np.int64)
    key_arcs(found.arcs, words, occurrences, arcs_per_word, is_used)
    occurrences.sort()
    cells = occurrences[: tally(occurrences, row_sizes)]
    contexts = distinct(cells >> COUNT_BITS)
    save_arrays(
        folder,
        frequencies=frequencies.astype(np.int32),
        row_sizes=row_sizes.astype(np.int32),
        cells=cells,
        contexts=contexts,
    )
    return arcs_per_word, np.flatnonzero(is_used)
