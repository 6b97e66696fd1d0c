"""A shard of corpus becomes partial counts on disk. A local pool and Dask both map `count_shard`."""

import json
import secrets
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Ints, distinct, offsets
from lexspace.building.checks import check_annotation
from lexspace.building.settings import Settings
from lexspace.building.shards import Counted, Part, Shard, TokenRange
from lexspace.compiled import kernel
from lexspace.contexts.extraction import Extraction, extract
from lexspace.corpus.batch import Batch, read_batch
from lexspace.corpus.interning import Interner
from lexspace.corpus.pieces import Piece, pieces
from lexspace.corpus.tags import UPOS
from lexspace.outputs.tables import as_parquet
from lexspace.space.text import TYPE
from lexspace.strings import line_starts, to_lines

COUNT_BITS = 10
"""A partial count is one number: collocate << 26 | relation << 10 | count. A larger count takes several."""
_MOST = (1 << COUNT_BITS) - 1
POS_LETTERS = [chr(ord("A") + pos) for pos in range(len(UPOS))]


def count_shard(settings: Settings, folder: Path, part_bytes: int, shard: Shard) -> Counted:
    # A name of its own for each attempt, since Dask may run a task twice.
    name = secrets.token_hex(8)
    groups = _groups(shard, part_bytes, settings.encoding)
    parts = [_count_part(group, settings, folder / f"{name}-{at}") for at, group in enumerate(groups)]
    counted = Counted(settings.key(), shard.stamps, shard.span, shard.weight, parts)
    counted.save(folder / f"{name}.json")
    return counted


def _groups(shard: Shard, part_bytes: int, encoding: str | None) -> Iterator[list[Piece]]:
    """Pieces that can be read as one batch."""
    if shard.piece:
        yield [shard.piece]
        return
    group: list[Piece] = []
    size = 0
    for source in shard.sources:
        for piece in pieces(source.path, source.layout, part_bytes, encoding):
            if group and (piece.start or piece.layout != group[0].layout or size + piece.size > part_bytes):
                yield group
                group, size = [], 0
            group.append(piece)
            size += piece.size
    if group:
        yield group


def _count_part(group: list[Piece], settings: Settings, folder: Path) -> Part:
    documents = settings.sentences or bool(settings.where)
    whole = read_batch(group, skip_bad=settings.skip_bad, encoding=settings.encoding, documents=documents)
    check_annotation(whole, group, settings.definitions)
    batch = whole.chosen(settings.where)
    found = extract(batch, settings.definitions, settings.names)
    units = found.units

    interner = Interner()
    word_of_type = interner.add(to_lines(pl.Series(POS_LETTERS)[units.type_pos] + units.lemmas))
    words, size = word_of_type[units.type_ids], int(interner.strings.used[0])
    absorbed = units.owners != np.arange(len(words), dtype=np.int32)
    keys, used = np.empty(len(found.arcs), np.int64), np.zeros(len(found.relations), np.bool_)
    arc_counts, cell_counts = np.zeros(size, np.int64), np.zeros(size, np.int64)
    _key_arcs(found.arcs, words, keys, arc_counts, used)
    keys.sort()
    cells = keys[: _tally(keys, cell_counts)]

    folder.mkdir(parents=True)
    np.save(folder / "words.npy", interner.strings.text())
    np.save(
        folder / "frequencies.npy", np.bincount(words, minlength=size) - np.bincount(words[absorbed], minlength=size)
    )
    np.save(folder / "row_sizes.npy", cell_counts)
    np.save(folder / "cells.npy", cells)
    np.save(folder / "contexts.npy", distinct(cells >> COUNT_BITS))
    if settings.sentences:
        _save_text(folder / "text", batch, found, word_of_type, words, absorbed, offsets(arc_counts))

    token_bounds = batch.bounds[batch.piece_bounds].tolist()
    opened = {document.piece: document.number for document in whole.documents}
    lemmatised = batch.types["has_lemma"].to_numpy()
    return Part(
        name=folder.name,
        sentences=len(batch.bounds) - 1,
        skipped=batch.skipped,
        without_lemma=int(np.count_nonzero(~lemmatised[batch.type_ids])),
        arcs=len(found.arcs),
        relations={str(number): found.relations[number] for number in np.flatnonzero(used)},
        spans=[
            TokenRange(str(p.path), p.start, token_bounds[at], token_bounds[at + 1], opened.get(at, 0))
            for at, p in enumerate(group)
        ],
        markers=found.markers,
        size=sum(file.stat().st_size for file in folder.rglob("*.*")),
    )


def _save_text(
    folder: Path, batch: Batch, found: Extraction, word_of_type: Ints, words: Ints, absorbed: Bools, arc_starts: Ints
) -> None:
    """The tokens, and each word's arcs: all that leads from a count back to its sentences."""
    units, forms = found.units, to_lines(batch.types["form"])
    form_starts = line_starts(forms)
    types = np.empty(len(word_of_type), TYPE)
    types["word"], types["before"], types["after"] = word_of_type, units.before, units.after
    types["start"], types["stop"] = form_starts[units.forms], form_starts[units.forms + 1] - 1
    arcs = np.empty_like(found.arcs)
    _file_arcs(found.arcs, words, arc_starts.copy(), arcs)
    folder.mkdir()
    np.save(folder / "tokens.npy", units.type_ids << 2 | absorbed.view(np.uint8) << 1 | batch.spaces)
    np.save(folder / "types.npy", types)
    np.save(folder / "forms.npy", forms)
    np.save(folder / "sentences.npy", batch.bounds.astype(np.int32))
    np.save(folder / "arcs.npy", arcs)
    np.save(folder / "arc_starts.npy", arc_starts)
    np.save(folder / "document_starts.npy", batch.bounds[[d.first for d in batch.documents if d.opens]])
    rows = [(d.first, d.piece == 0, d.number, json.dumps(d.metadata, ensure_ascii=False)) for d in batch.documents]
    schema = {"sentence": pl.Int32, "first_file": pl.Boolean, "number": pl.Int64, "metadata": pl.String}
    (folder / "documents.parquet").write_bytes(as_parquet(pl.DataFrame(rows, schema, orient="row")))


@kernel
def _key_arcs(arcs: Ints, words: Ints, keys: Ints, arc_counts: Ints, used: Bools) -> None:
    for at in range(len(arcs)):
        target, relation = arcs[at] >> 32, arcs[at] >> 16 & 0xFFFF
        word = np.int64(words[target])
        keys[at] = word << 40 | np.int64(words[target + np.int16(arcs[at])]) << 16 | relation
        arc_counts[word] += 1
        used[relation] = True


@kernel
def _tally(keys: Ints, cell_counts: Ints) -> int:
    """Turn sorted keys into partial counts, in place."""
    cells, last, count = 0, -1, 0
    for at in range(len(keys)):
        key = keys[at]
        fresh = (key != last) | (count == _MOST)
        cells += fresh
        count = count * (not fresh) + 1
        cell_counts[key >> 40] += fresh
        keys[cells - 1] = (key & 0xFFFFFFFFFF) << COUNT_BITS | count
        last = key
    return cells


@kernel
def _file_arcs(arcs: Ints, words: Ints, places: Ints, filed: Ints) -> None:
    for at in range(len(arcs)):
        word = words[arcs[at] >> 32]
        filed[places[word]] = arcs[at]
        places[word] += 1
