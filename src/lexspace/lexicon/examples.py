"""A short, readable sentence for each of a word's collocations."""

import re
from collections.abc import Iterator
from itertools import groupby
from math import inf

import numpy as np
import polars as pl

from lexspace.lexicon.quoting import QUOTE, quote
from lexspace.space.counted import CountSpace
from lexspace.space.text import TextPart

_CANDIDATES = 60  # the first occurrences, of which the few of best length are read
_READ = 3
_IDEAL_TOKENS = 12
_CLUTTER = re.compile(r"[\d()\[\]{}<>|/\\=*\"“”:;]|(?<=\s)[A-Z]")


def examples(space: CountSpace, word: int, table: pl.DataFrame) -> pl.Series:
    """One quotation for each row of a table of collocates; null where there is none."""
    costs = [inf] * table.height
    quotes: list[dict[str, object] | None] = [None] * table.height
    for row, cost, part, sentence, target, end in _shortlist(space, word, table):
        text = "".join(part.spelt(sentence)[1]).strip()
        whole = not text[:1].islower() and text[-1:] in ".!?。"
        cost += 2 * len(_CLUTTER.findall(text)) + 10 * (not whole)
        if cost < costs[row]:
            costs[row], quotes[row] = cost, quote(space, part, sentence, target, end)._asdict()
    return pl.Series("example", quotes, QUOTE)


def _shortlist(space: CountSpace, word: int, table: pl.DataFrame) -> Iterator[tuple[int, int, TextPart, int, int, int]]:
    """Part by part, so that each is opened once and few are open together."""
    wanted = table.with_row_index("row").filter(pl.col("count") > 0).explode("words")
    if space.text is None or wanted.is_empty():
        return
    keys = wanted["relation"].to_numpy() << 32 | wanted["words"].to_numpy()
    order = np.argsort(keys)
    keys, key_rows = keys[order], wanted["row"].to_numpy()[order].astype(np.int64)
    lacking = np.minimum(table["count"].fill_null(0).to_numpy(), _CANDIDATES)

    parts: list[int] = []
    found = []
    for part, first, stop in space.text.segments():
        arcs = part.occurrences(word, first, stop, np.unique(keys[lacking[key_rows] > 0] >> 32))
        own = arcs.relations << 32 | arcs.collocates
        at = np.minimum(np.searchsorted(keys, own), len(keys) - 1)
        hits = np.flatnonzero((keys[at] == own) & (lacking[key_rows[at]] > 0))
        if not len(hits):
            continue
        hits = hits[_places(key_rows[at[hits]]) < lacking[key_rows[at[hits]]]]
        rows, targets, ends = key_rows[at[hits]], arcs.targets[hits], arcs.ends[hits]
        sentences = part.sentence_of(targets)
        excess = part.sentences[sentences + 1] - part.sentences[sentences] - _IDEAL_TOKENS
        costs = np.maximum(excess, -2 * excess) // 2 + np.abs(targets - ends)
        found.append(np.stack([rows, costs, np.full(len(rows), len(parts)), sentences, targets, ends], axis=1))
        parts.append(part.number)
        lacking = lacking - np.bincount(rows, minlength=len(lacking))
        if not lacking.any():
            break

    candidates = np.concatenate(found)
    candidates = candidates[np.argsort(candidates[:, 1], kind="stable")]
    candidates = candidates[_places(candidates[:, 0]) < _READ]
    candidates = candidates[np.lexsort((candidates[:, 4], candidates[:, 2]))]
    for number, own_candidates in groupby(candidates.tolist(), key=lambda candidate: parts[candidate[2]]):
        part = space.text.part(number)
        for row, cost, _, sentence, target, end in own_candidates:
            yield row, cost, part, sentence, target, end


def _places(groups: np.ndarray) -> np.ndarray:
    """How many of its group come before each member."""
    order = np.argsort(groups, kind="stable")
    places = np.empty(len(groups), np.int64)
    places[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return places
