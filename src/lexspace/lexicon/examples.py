"""A short, readable sentence for each of a word's collocations."""

import re
from math import inf

import numpy as np
import polars as pl

from lexspace.arrays import Ints
from lexspace.lexicon.quoting import QUOTE, quote
from lexspace.space.counted import CountSpace
from lexspace.space.text import StoredText, TextPart

_CANDIDATES = 60  # the first occurrences, of which the few of best length are read
_READ = 3
_IDEAL_TOKENS = 12
_CLUTTER = re.compile(r"[\d()\[\]{}<>|/\\=*\"“”:;]|(?<=\s)[A-Z]")
# Costs are in tokens between the word and its collocate.
_CLUTTER_COST = 2
_FRAGMENT_COST = 10
_RELATION_SHIFT = 32  # a key holds a relation above a collocate


def examples(space: CountSpace, word: int, table: pl.DataFrame) -> pl.Series:
    """One quotation for each row of a table of collocates; null where there is none."""
    costs = [inf] * table.height
    quotes: list[dict[str, object] | None] = [None] * table.height
    if space.text is None or not table["count"].sum():
        return pl.Series("example", quotes, QUOTE)
    candidates = _candidates(space.text, word, table).sort("cost", maintain_order=True)
    shortlist = candidates.filter(pl.int_range(pl.len()).over("row") < _READ)
    # Part by part, so that each is opened once and few are open together.
    for own in shortlist.sort("segment", "target", maintain_order=True).partition_by("segment"):
        part = space.text.part(own["part"][0])
        for row, cost, sentence, target, end in own.select("row", "cost", "sentence", "target", "end").iter_rows():
            cost += _cost_of_wording("".join(part.spelt(sentence)[1]).strip())
            if cost < costs[row]:
                costs[row] = cost
                quotes[row] = quote(space, part, sentence, target, end)._asdict()
    return pl.Series("example", quotes, QUOTE)


def _cost_of_wording(text: str) -> int:
    is_fragment = text[:1].islower() or text[-1:] not in ".!?。"
    return _CLUTTER_COST * len(_CLUTTER.findall(text)) + (_FRAGMENT_COST if is_fragment else 0)


def _candidates(text: StoredText, word: int, table: pl.DataFrame) -> pl.DataFrame:
    """The first occurrences of each row's collocation: row, cost, segment, part, sentence, target and end."""
    wanted = table.with_row_index("row").filter(pl.col("count") > 0).explode("words")
    keys = wanted["relation"].to_numpy() << _RELATION_SHIFT | wanted["words"].to_numpy()
    order = np.argsort(keys)
    keys, row_of_key = keys[order], wanted["row"].to_numpy()[order].astype(np.int64)
    lacking = np.minimum(table["count"].fill_null(0).to_numpy(), _CANDIDATES)

    found = []
    for segment, (part, first, stop) in enumerate(text.segments()):
        relations = np.unique(keys[lacking[row_of_key] > 0] >> _RELATION_SHIFT)
        arcs = part.occurrences(word, first, stop, relations)
        arc_keys = arcs.relations << _RELATION_SHIFT | arcs.collocates
        nearest = np.minimum(np.searchsorted(keys, arc_keys), len(keys) - 1)
        rows = row_of_key[nearest]
        hits = np.flatnonzero((keys[nearest] == arc_keys) & (lacking[rows] > 0))
        if not len(hits):
            continue
        hits = hits[_places_in_group(rows[hits]) < lacking[rows[hits]]]
        rows, targets, ends = rows[hits], arcs.targets[hits], arcs.ends[hits]
        sentences = part.sentence_of(targets)
        costs = _cost_of_length(part, sentences) + np.abs(targets - ends)
        found.append(np.column_stack(np.broadcast_arrays(rows, costs, segment, part.number, sentences, targets, ends)))
        lacking = lacking - np.bincount(rows, minlength=len(lacking))
        if not lacking.any():
            break
    return pl.DataFrame(
        np.concatenate(found), ["row", "cost", "segment", "part", "sentence", "target", "end"], orient="row"
    )


def _cost_of_length(part: TextPart, sentences: Ints) -> Ints:
    """A token too few costs twice what one too many does."""
    excess = part.sentences[sentences + 1] - part.sentences[sentences] - _IDEAL_TOKENS
    return np.where(excess > 0, excess // 2, -excess)


def _places_in_group(groups: Ints) -> Ints:
    """How many of its group come before each member."""
    order = np.argsort(groups, kind="stable")
    places = np.empty(len(groups), np.int64)
    places[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return places
