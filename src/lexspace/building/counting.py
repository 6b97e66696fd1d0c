"""A shard of corpus becomes partial counts on disk. A local pool and Dask both map `count_shard`."""

import json
import secrets
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from lexspace.arrays import Ints, distinct, offsets
from lexspace.building.checks import check_annotation
from lexspace.building.contractions import with_contractions
from lexspace.building.partial_counts import COUNT_BITS, file_arcs, key_arcs, tally
from lexspace.building.settings import Settings
from lexspace.building.shards import CountedShard, Part, Shard, TokenRange
from lexspace.contexts.extraction import Extraction, extract
from lexspace.corpus.batch import Batch
from lexspace.corpus.interning import Interner
from lexspace.corpus.pieces import Piece, pieces
from lexspace.corpus.reading import read_batch
from lexspace.corpus.tags import UPOS
from lexspace.outputs.tables import as_parquet
from lexspace.space.storage import save_arrays
from lexspace.space.text import DOCUMENT_SCHEMA, TYPE, pack_tokens
from lexspace.strings import line_starts, to_lines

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
    arcs_per_word, used_relations = _save_counts(folder, found, words, int(word_of_type.max(initial=-1)) + 1)
    if settings.sentences:
        (folder / "text").mkdir()
        _save_tokens(folder / "text", batch, found, word_of_type)
        _save_arcs(folder / "text", found.arcs, words, arcs_per_word)
        _save_documents(folder / "text", batch)

    bounds = batch.bounds[batch.piece_bounds].tolist()
    documents = {document.piece: document.number for document in whole.documents}
    return Part(
        folder=name,
        sentences=len(batch.bounds) - 1,
        skipped=whole.skipped,
        without_lemma=int(np.count_nonzero(~batch.types["has_lemma"].to_numpy()[batch.type_ids])),
        arcs=len(found.arcs),
        relations={str(number): found.relations[number] for number in used_relations},
        ranges=[
            TokenRange(str(piece.path), piece.start, bounds[at], bounds[at + 1], documents.get(at, 0))
            for at, piece in enumerate(group)
        ],
        markers=found.markers,
    )


def _save_words(folder: Path, found: Extraction) -> Ints:
    """Returns the part's number for the word of each type."""
    interner = Interner()
    word_of_type = interner.add(to_lines(pl.Series(POS_LETTERS)[found.units.type_pos] + found.units.lemmas))
    save_arrays(folder, words=interner.strings.text())
    return word_of_type


def _save_counts(folder: Path, found: Extraction, words: Ints, size: int) -> tuple[Ints, Ints]:
    """Returns how many arcs each word has, and the relations that occur."""
    occurrences, is_used = np.empty(len(found.arcs), np.int64), np.zeros(len(found.relations), np.bool_)
    arcs_per_word, row_sizes = np.zeros((2, size), np.int64)
    key_arcs(found.arcs, words, occurrences, arcs_per_word, is_used)
    occurrences.sort()
    cells = occurrences[: tally(occurrences, row_sizes)]
    absorbed = np.bincount(words[~found.units.holds_word], minlength=size)
    frequencies = np.bincount(words, minlength=size) - absorbed
    contexts = distinct(cells >> COUNT_BITS)
    save_arrays(folder, frequencies=frequencies, row_sizes=row_sizes, cells=cells, contexts=contexts)
    return arcs_per_word, np.flatnonzero(is_used)


def _save_tokens(folder: Path, batch: Batch, found: Extraction, word_of_type: Ints) -> None:
    units, forms = found.units, to_lines(batch.types["form"])
    form_starts = line_starts(forms)
    types = np.empty(len(word_of_type), TYPE)
    types["word"] = word_of_type
    types["start"] = form_starts[units.forms]
    types["stop"] = form_starts[units.forms + 1] - 1
    types["before"] = units.before
    types["after"] = units.after
    type_ids = units.type_ids
    if batch.contractions:
        type_ids, types, forms = with_contractions(type_ids, types, forms, batch.contractions)
    tokens = pack_tokens(type_ids, ~units.holds_word, batch.spaces)
    save_arrays(folder, tokens=tokens, types=types, forms=forms, sentences=batch.bounds.astype(np.int32))


def _save_arcs(folder: Path, arcs: Ints, words: Ints, arcs_per_word: Ints) -> None:
    """Each word's arcs lead from a count back to its sentences."""
    filed, starts = np.empty_like(arcs), offsets(arcs_per_word)
    file_arcs(arcs, words, starts.copy(), filed)
    save_arrays(folder, arcs=filed, arc_starts=starts)


def _save_documents(folder: Path, batch: Batch) -> None:
    openings = [document.first for document in batch.documents if document.opens]
    save_arrays(folder, document_starts=batch.bounds[openings])
    rows = [
        (document.first, document.piece == 0, document.number, json.dumps(document.metadata, ensure_ascii=False))
        for document in batch.documents
    ]
    (folder / "documents.parquet").write_bytes(as_parquet(pl.DataFrame(rows, DOCUMENT_SCHEMA, orient="row")))
