"""Partial counts become one matrix, exactly, with only a block of its rows in memory at a time.

Each part is first rewritten in the space's own numbering, as a run ordered by word. A block of rows is then a slice
of every run, sorted and summed.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np

from lexspace.arrays import Bools, Bytes, Ints, batches, distinct, offsets
from lexspace.building.counting import COUNT_BITS
from lexspace.building.numbering import Numbering
from lexspace.building.settings import Budget
from lexspace.building.workers import run
from lexspace.compiled import kernel
from lexspace.corpus.tags import CLASS_OF_POS, WORD_CLASSES
from lexspace.errors import LexspaceError
from lexspace.space.storage import array_writer, save_arrays

MOST_CONTEXTS = 4_000_000_000  # a column's number has 32 bits
_ROW_BITS = 21  # a run's entry is row << 42 | column << 10 | count, with the row counted within its block
_RELATION_BITS = 24


@dataclass(frozen=True)
class Merged:
    contexts: int
    relation_totals: Ints  # by word class and relation
    words: int


def merge(
    numbering: Numbering, wanted: Bools | None, target: Path, budget: Budget, advance: Callable[[float], None]
) -> Merged:
    """Write the matrix into `target`. Rows that are not `wanted` add to the totals only. Progress adds up to 3."""
    contexts = _all_contexts(numbering, budget, advance)
    budget.check(len(numbering.pos), len(contexts))
    if len(contexts) > MOST_CONTEXTS:
        raise LexspaceError(f"a space holds {MOST_CONTEXTS:,} contexts at most. Count fewer with --contexts.")
    collocates = (contexts >> _RELATION_BITS).astype(np.int32)
    relations = (contexts & (1 << _RELATION_BITS) - 1).astype(np.int32)
    del contexts
    size = len(numbering.pos)
    column_starts = offsets(np.bincount(collocates, minlength=size))
    cuts = distinct(np.append(batches(numbering.row_sizes, budget.block_cells), np.arange(0, size, 1 << _ROW_BITS)))

    places = []
    rewrite = partial(_write_run, numbering, column_starts, relations, cuts)
    for place in run(rewrite, range(len(numbering.parts)), budget.workers):
        places.append(place)
        advance(1 / len(numbering.parts))

    number = np.uint64 if sum(part.arcs for part in numbering.parts) >> 32 else np.uint32
    totals = np.zeros((len(WORD_CLASSES), len(relations)), number)
    classes = np.array(CLASS_OF_POS, np.uint8)[numbering.pos]
    row_sizes = np.zeros(size, np.int64)
    blocks = run(partial(_sum_block, numbering, np.array(places), cuts, number), range(len(cuts) - 1), budget.workers)
    with (
        array_writer(target / "columns.npy", np.uint32) as add_columns,
        array_writer(target / "counts.npy", number) as add_counts,
    ):
        for (first, stop), (sizes, columns, counts) in zip(pairwise(cuts), blocks, strict=True):
            _add_totals(sizes, classes[first:stop], columns, counts, totals)
            if wanted is not None:
                cells = np.repeat(wanted[first:stop], sizes)
                sizes, columns, counts = sizes * wanted[first:stop], columns[cells], counts[cells]
            row_sizes[first:stop] = sizes
            add_columns(columns)
            add_counts(counts)
            advance(1 / (len(cuts) - 1))

    relation_totals = np.zeros((len(WORD_CLASSES), len(numbering.relations)), np.int64)
    for at in np.unique(classes[numbering.row_sizes > 0]):
        relation_totals[at] = np.bincount(relations, totals[at], len(numbering.relations))
        np.save(target / f"totals_{WORD_CLASSES[at].lower()}.npy", totals[at])
    save_arrays(target, row_starts=offsets(row_sizes), collocates=collocates, relations=relations)
    return Merged(len(relations), relation_totals, int(np.count_nonzero(row_sizes)))


def _all_contexts(numbering: Numbering, budget: Budget, advance: Callable[[float], None]) -> Ints:
    """Every (collocate, relation) that occurs, sorted. Its place here is its column."""

    def of_part(part: int) -> Ints:
        own = np.load(numbering.folder(part) / "contexts.npy")
        words = numbering.words(part).astype(np.int64) << _RELATION_BITS
        return words[own >> 16] | numbering.relation_numbers(part)[own & 0xFFFF]

    sizes = [(numbering.folder(part) / "contexts.npy").stat().st_size // 8 for part in range(len(numbering.parts))]
    groups = [range(*ends) for ends in pairwise(batches(np.array(sizes), 2 * budget.block_cells))]
    found = [np.zeros(0, np.int64)]
    for more in run(lambda parts: distinct(np.concatenate([of_part(part) for part in parts])), groups, budget.workers):
        found.append(more)
        if sum(map(len, found[1:])) > max(len(found[0]), 8 * budget.block_cells):
            found = [np.concatenate(found)]
            found = [distinct(found[0])]
        advance(1 / len(groups))
    return distinct(np.concatenate(found))


def _write_run(numbering: Numbering, column_starts: Ints, relations: Ints, cuts: Ints, part: int) -> Ints:
    """Returns where each block starts in the run."""
    folder, words = numbering.folder(part), numbering.words(part)
    cells, sizes = np.load(folder / "cells.npy"), np.load(folder / "row_sizes.npy")
    order = np.argsort(words)
    entries = np.empty_like(cells)
    columns = np.stack([column_starts[words], column_starts[words + 1]], axis=1)
    _renumber(cells, offsets(sizes), order, words, numbering.relation_numbers(part), columns, relations, entries)
    numbering.run_file(part).write_bytes(entries.data)
    return offsets(sizes[order])[np.searchsorted(words[order], cuts)]


def _sum_block(numbering: Numbering, places: Ints, cuts: Ints, number: type, block: int) -> tuple[Ints, Ints, Ints]:
    bounds = offsets(places[:, block + 1] - places[:, block])
    entries = np.empty(bounds[-1], np.int64)
    for part in np.flatnonzero(np.diff(bounds)).tolist():
        with numbering.run_file(part).open("rb") as file:
            file.seek(8 * places[part, block])
            file.readinto(entries[bounds[part] : bounds[part + 1]].data)
    entries.sort()
    sizes = np.zeros(cuts[block + 1] - cuts[block], np.int64)
    columns = np.empty(len(entries), np.uint32)
    counts: Ints = np.empty(len(entries), number)
    cells = _sum(entries, cuts[block] % (1 << _ROW_BITS), sizes, columns, counts)
    return sizes, columns[:cells], counts[:cells]


@kernel
def _renumber(
    cells: Ints, starts: Ints, order: Ints, words: Ints, relation_numbers: Ints,
    columns: Ints, relations: Ints, entries: Ints,
) -> None:  # fmt: skip
    """`columns` holds, for each of the part's words, the range of columns that have it as their collocate."""
    filled = 0
    for word in order:
        row = np.int64(words[word] % (1 << _ROW_BITS)) << 32 + COUNT_BITS
        for at in range(starts[word], starts[word + 1]):
            collocate, relation = cells[at] >> 16 + COUNT_BITS, relation_numbers[cells[at] >> COUNT_BITS & 0xFFFF]
            column = columns[collocate, 0]
            size = columns[collocate, 1] - column
            while size > 1:
                half = size >> 1
                column += half * (relations[column + half] <= relation)
                size -= half
            entries[filled] = row | column << COUNT_BITS | cells[at] & (1 << COUNT_BITS) - 1
            filled += 1


@kernel
def _sum(entries: Ints, first_row: int, sizes: Ints, columns: Ints, counts: Ints) -> int:
    cells, last, total = 0, -1, 0
    for entry in entries:
        key = entry >> COUNT_BITS
        fresh = key != last
        cells += fresh
        total = total * (not fresh) + (entry & (1 << COUNT_BITS) - 1)
        sizes[(key >> 32) - first_row] += fresh
        columns[cells - 1], counts[cells - 1] = key & 0xFFFFFFFF, total
        last = key
    return cells


@kernel
def _add_totals(sizes: Ints, classes: Bytes, columns: Ints, counts: Ints, totals: Ints) -> None:
    start = 0
    for row in range(len(sizes)):
        for at in range(start, start + sizes[row]):
            totals[classes[row], columns[at]] += counts[at]
        start += sizes[row]
