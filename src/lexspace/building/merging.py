"""Partial counts become one matrix, exactly, with only a block of its rows in memory at a time.

Each part is first rewritten in the space's own numbering, as a run ordered by word. A block of rows is then a slice
of every run, sorted and summed. A run's entry packs a row, a column and a count, in that order.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexspace.arrays import Bools, Bytes, Ints, batches, distinct, load_array, offsets
from lexspace.building.numbering import Numbering
from lexspace.building.partial_counts import COUNT_BITS, LARGEST_COUNT, RELATION_MASK
from lexspace.building.settings import Budget
from lexspace.building.workers import run
from lexspace.compiled import helper, kernel
from lexspace.contexts.arcs import RELATION_BITS
from lexspace.corpus.machine import prefetch
from lexspace.corpus.tags import CLASS_OF_POS, WORD_CLASSES
from lexspace.errors import LexspaceError
from lexspace.space.storage import array_writer, save_arrays, totals_name

MOST_CONTEXTS = 4_000_000_000
_COLUMN_BITS = 32
_COLUMN_MASK = (1 << _COLUMN_BITS) - 1
_MOST_BLOCK_ROWS = 1 << (63 - _COLUMN_BITS - COUNT_BITS)  # an entry counts its row from a multiple of this
_ENTRY_BYTES = 8
_AHEAD = 16  # cells


@dataclass(frozen=True)
class Merged:
    contexts: int
    relation_totals: Ints  # by word class and relation
    words: int


class _Columns(NamedTuple):
    """Every context that occurs, sorted by collocate and then by relation."""

    collocates: Ints
    relations: Ints
    starts: Ints  # for each word, the first column that has it as its collocate


def merge(
    numbering: Numbering, wanted: Bools | None, target: Path, budget: Budget, advance: Callable[[float], None]
) -> Merged:
    """Write the matrix into `target`. Rows that are not `wanted` add to the totals only. Progress adds up to 3."""
    columns = _find_columns(numbering, budget, advance)
    row_multiples = np.arange(0, len(numbering.pos), _MOST_BLOCK_ROWS)
    cuts = distinct(np.append(batches(numbering.row_sizes, budget.block_cells), row_multiples))

    block_starts = []  # by part and block
    for starts in run(partial(_write_run, numbering, columns, cuts), range(len(numbering.parts)), budget.workers):
        block_starts.append(starts)
        advance(1 / len(numbering.parts))

    arcs = sum(part.arcs for part in numbering.parts)
    count_type = np.uint32 if arcs <= np.iinfo(np.uint32).max else np.uint64
    totals = np.zeros((len(WORD_CLASSES), len(columns.relations)), count_type)
    classes = np.array(CLASS_OF_POS, np.uint8)[numbering.pos]
    row_sizes = np.zeros(len(numbering.pos), np.int64)
    sum_block = partial(_sum_block, numbering, np.array(block_starts), cuts, count_type)
    blocks = run(sum_block, range(len(cuts) - 1), budget.workers)
    with (
        array_writer(target / "columns.npy", np.uint32) as add_columns,
        array_writer(target / "counts.npy", count_type) as add_counts,
    ):
        for (first, stop), (sizes, own_columns, counts) in zip(pairwise(cuts), blocks, strict=True):
            _add_totals(sizes, classes[first:stop], own_columns, counts, totals)
            if wanted is not None:
                kept = np.repeat(wanted[first:stop], sizes)
                sizes, own_columns, counts = np.where(wanted[first:stop], sizes, 0), own_columns[kept], counts[kept]
            row_sizes[first:stop] = sizes
            add_columns(own_columns)
            add_counts(counts)
            advance(1 / (len(cuts) - 1))

    save_arrays(target, row_starts=offsets(row_sizes), collocates=columns.collocates, relations=columns.relations)
    relation_totals = np.zeros((len(WORD_CLASSES), len(numbering.relations)), np.int64)
    for word_class in np.unique(classes[numbering.row_sizes > 0]):
        relation_totals[word_class] = np.bincount(columns.relations, totals[word_class], len(numbering.relations))
        save_arrays(target, **{totals_name(word_class): totals[word_class]})
    return Merged(len(columns.relations), relation_totals, int(np.count_nonzero(row_sizes)))


def _find_columns(numbering: Numbering, budget: Budget, advance: Callable[[float], None]) -> _Columns:
    contexts = _all_contexts(numbering, budget, advance)
    budget.check(len(numbering.pos), len(contexts))
    if len(contexts) > MOST_CONTEXTS:
        raise LexspaceError(f"a space holds {MOST_CONTEXTS:,} contexts at most. Count fewer with --contexts.")
    collocates = (contexts >> RELATION_BITS).astype(np.int32)
    relations = (contexts & RELATION_MASK).astype(np.uint16)
    return _Columns(collocates, relations, offsets(np.bincount(collocates, minlength=len(numbering.pos))))


def _all_contexts(numbering: Numbering, budget: Budget, advance: Callable[[float], None]) -> Ints:
    def file_of(part: int) -> Path:
        return numbering.folder(part) / "contexts.npy"

    def of_part(part: int) -> Ints:
        own = load_array(file_of(part))
        collocates = numbering.words(part).astype(np.int64)[own >> RELATION_BITS]
        return (collocates << RELATION_BITS) | numbering.relation_numbers(part)[own & RELATION_MASK]

    def of_parts(parts: range) -> Ints:
        return distinct(np.concatenate([of_part(part) for part in parts]))

    sizes = np.array([file_of(part).stat().st_size // _ENTRY_BYTES for part in range(len(numbering.parts))])
    groups = [range(first, stop) for first, stop in pairwise(batches(sizes, 2 * budget.block_cells))]
    merged, waiting = np.zeros(0, np.int64), []
    for contexts in run(of_parts, groups, budget.workers):
        waiting.append(contexts)
        # Merging only once as much is waiting as is merged keeps the work linear.
        if sum(map(len, waiting)) > max(len(merged), 8 * budget.block_cells):
            merged, waiting = np.concatenate([merged, *waiting]), []
            merged = distinct(merged)
        advance(1 / len(groups))
    return distinct(np.concatenate([merged, *waiting]))


def _write_run(numbering: Numbering, columns: _Columns, cuts: Ints, part: int) -> Ints:
    """Returns where each block starts in the run."""
    folder, words = numbering.folder(part), numbering.words(part)
    cells, sizes = load_array(folder / "cells.npy"), load_array(folder / "row_sizes.npy")
    order = np.argsort(words)
    entries = np.empty_like(cells)
    column_ranges = np.stack([columns.starts[words], columns.starts[words + 1]], axis=1)
    _number_columns(cells, numbering.relation_numbers(part), column_ranges, columns.relations)
    _order_rows(cells, offsets(sizes), order, words, entries)
    numbering.run_file(part).write_bytes(entries.data)
    return offsets(sizes[order])[np.searchsorted(words[order], cuts)]


def _sum_block(numbering: Numbering, starts: Ints, cuts: Ints, count_type: type, block: int) -> tuple[Ints, Ints, Ints]:
    """The size of each of a block's rows, and their columns and counts."""
    bounds = offsets(starts[:, block + 1] - starts[:, block])
    entries = np.empty(bounds[-1], np.int64)
    for part in np.flatnonzero(np.diff(bounds)).tolist():
        with numbering.run_file(part).open("rb") as file:
            file.seek(_ENTRY_BYTES * starts[part, block])
            file.readinto(entries[bounds[part] : bounds[part + 1]].data)
    entries.sort()
    sizes = np.zeros(cuts[block + 1] - cuts[block], np.int64)
    columns = np.empty(len(entries), np.uint32)
    counts: Ints = np.empty(len(entries), count_type)
    cells = _sum(entries, cuts[block] % _MOST_BLOCK_ROWS, sizes, columns, counts)
    return sizes, columns[:cells], counts[:cells]


@kernel
def _number_columns(cells: Ints, relation_numbers: Ints, column_ranges: Ints, column_relations: Ints) -> None:
    """Put its column in the place of each cell's context. `column_ranges` has those of each of the part's words."""
    for at in range(len(cells)):
        coming = cells[min(at + _AHEAD, len(cells) - 1)] >> (COUNT_BITS + RELATION_BITS)
        prefetch(column_relations, (column_ranges[coming, 0] + column_ranges[coming, 1]) >> 1)
        context, count = cells[at] >> COUNT_BITS, cells[at] & LARGEST_COUNT
        collocate, relation = context >> RELATION_BITS, relation_numbers[context & RELATION_MASK]
        first, stop = column_ranges[collocate, 0], column_ranges[collocate, 1]
        cells[at] = (_search(column_relations, first, stop, relation) << COUNT_BITS) | count


@kernel
def _order_rows(cells: Ints, row_starts: Ints, order: Ints, words: Ints, entries: Ints) -> None:
    filled = 0
    for word in order:
        row = np.int64(words[word] % _MOST_BLOCK_ROWS)
        for at in range(row_starts[word], row_starts[word + 1]):
            entries[filled] = (row << (_COLUMN_BITS + COUNT_BITS)) | cells[at]
            filled += 1


@helper
def _search(values: Ints, start: int, stop: int, wanted: int) -> int:
    """Where a value stands among sorted ones that hold it."""
    size = stop - start
    while size > 1:
        half = size >> 1
        start += half if values[start + half] <= wanted else 0
        size -= half
    return start


@kernel
def _sum(entries: Ints, first_row: int, sizes: Ints, columns: Ints, counts: Ints) -> int:
    """Add up the sorted entries of each cell. Returns how many cells there are."""
    cells, last, total = 0, -1, 0
    for entry in entries:
        cell, count = entry >> COUNT_BITS, entry & LARGEST_COUNT
        is_new = cell != last
        total = count if is_new else total + count
        cells += int(is_new)  # a branch here would be mispredicted half of the time
        sizes[(cell >> _COLUMN_BITS) - first_row] += int(is_new)
        columns[cells - 1] = cell & _COLUMN_MASK
        counts[cells - 1] = total
        last = cell
    return cells


@kernel
def _add_totals(sizes: Ints, classes: Bytes, columns: Ints, counts: Ints, totals: Ints) -> None:
    start = 0
    for row in range(len(sizes)):
        for at in range(start, start + sizes[row]):
            totals[classes[row], columns[at]] += counts[at]
        start += sizes[row]
