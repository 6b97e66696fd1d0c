"""The orders in which a concordance can stand."""

import numpy as np
import polars as pl

from lexspace.arrays import Ints
from lexspace.errors import LexspaceError
from lexspace.lexicon.readability import Readability
from lexspace.space.text.parts import TextPart
from lexspace.space.text.selection import Selection
from lexspace.space.text.stored import StoredText

ORDERS = ("left", "right", "good", "random")
_MOST_COMPARED = 30  # tokens of context


def check_order(sort: str | None) -> None:
    if sort is not None and sort not in ORDERS:
        raise LexspaceError(f"lines cannot be sorted by {sort!r}. Choose from: {', '.join(ORDERS)}.")


def first_in_order(text: StoredText, nodes: Selection, sort: str, most: int, seed: int) -> Ints:
    """The first lines in an order. Equals keep the order of the corpus."""
    if sort == "random":
        return np.random.default_rng(seed).permutation(len(nodes))[:most]
    if sort == "good":
        return _best_first(text, nodes)[:most]
    starts, stops = text.sentences_at(nodes.starts)
    if sort == "left":
        return _by_context(text, nodes.starts - 1, -1, nodes.starts - starts, most)
    return _by_context(text, nodes.stops, 1, stops - nodes.stops, most)


def _best_first(text: StoredText, nodes: Selection) -> Ints:
    """A sentence that has been shown comes again only after all the others."""
    costs, fingerprints = Readability(text).costs(nodes.starts)
    is_repeat = ~pl.Series(fingerprints).is_first_distinct().to_numpy()
    return np.lexsort((costs, is_repeat))


def _by_context(text: StoredText, nearest: Ints, direction: int, room: Ints, most: int) -> Ints:
    """By the nearest token, in any case, then by the next, and so on. Each pass sorts only what is still tied."""
    order = np.arange(len(nearest))
    opens_tie = order == 0  # for each place in the order, whether a group of equals begins there
    for distance in range(_MOST_COMPARED):
        ties = np.cumsum(opens_tie)
        is_needed = ties <= ties[min(most, len(ties)) - 1] if len(ties) else opens_tie
        order, opens_tie, ties = order[is_needed], opens_tie[is_needed], ties[is_needed]
        places = np.flatnonzero(np.bincount(ties)[ties] > 1)
        has_token = room[order[places]] > distance
        if not has_token.any():
            break
        ranks = np.zeros(len(places), np.int64)  # a sentence's end comes before any token
        ranks[has_token] = _alphabetical_ranks(text, nearest[order[places[has_token]]] + direction * distance)
        keys = ties[places] * (ranks.max() + 1) + ranks
        within = pl.DataFrame({"key": keys}).select(pl.arg_sort_by("key", maintain_order=True)).to_series().to_numpy()
        order[places] = order[places[within]]
        opens_tie[places[1:]] |= np.diff(keys[within]) != 0
    return order[:most]


def _alphabetical_ranks(text: StoredText, positions: Ints) -> Ints:
    types = text.at(positions, TextPart.types_at)
    is_used = np.zeros(len(text.types), bool)
    is_used[types] = True
    ranks = np.zeros(len(is_used), np.int64)
    ranks[is_used] = text.types["word"].filter(is_used).str.to_lowercase().rank("dense").to_numpy()
    return ranks[types]
