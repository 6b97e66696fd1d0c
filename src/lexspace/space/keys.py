"""The keys of imported vectors: an index by folded spelling, and the rule for phrases."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import groupby

import numpy as np
import polars as pl

from lexspace.arrays import ranges
from lexspace.space.lookup import Entry, Match, fold, folded
from lexspace.space.suffixes import KEY_SUFFIX, read_suffixes

_TAGGED = re.compile(rf"(.+)({KEY_SUFFIX})", re.DOTALL)


class KeyIndex:
    """Sorted hashes of the folded keys: 12 bytes a key, where a dictionary would take ten times that.

    A key such as `run/VERB` is also filed under `run`. The keys' order stands in for their frequency.
    """

    def __init__(self, keys: pl.Series) -> None:
        self._keys = keys
        tagged = keys.str.contains(f".{KEY_SUFFIX}").arg_true()
        spellings = pl.concat([keys, keys.gather(tagged).str.replace(KEY_SUFFIX, "")])
        hashes = spellings.to_frame("key").select(folded(pl.col("key")).hash()).to_series().to_numpy()
        order = np.argsort(hashes)
        self._hashes = hashes[order]
        self._rows = np.concatenate([np.arange(len(keys), dtype=np.uint32), tagged.to_numpy()])[order]

    def candidates(self, spellings: Sequence[str]) -> list[list[Entry]]:
        hashes = pl.Series(spellings, dtype=pl.String).hash().to_numpy()
        starts, stops = np.searchsorted(self._hashes, hashes), np.searchsorted(self._hashes, hashes, "right")
        rows = self._rows[ranges(starts, stops)]
        owners = np.repeat(np.arange(len(spellings)), stops - starts)
        found: list[list[Entry]] = [[] for _ in spellings]
        for owner, row, key in zip(owners.tolist(), rows.tolist(), self._keys.gather(rows).to_list(), strict=True):
            if fold(key) == spellings[owner]:
                found[owner].append(Entry(row, key, None, 1 / (1 + row)))
            elif (tagged := _TAGGED.fullmatch(key)) and fold(tagged[1]) == spellings[owner]:
                after_all_plain_keys = 1 / (1 + row + len(self._keys))
                found[owner].append(Entry(row, tagged[1], tagged[2][1:], after_all_plain_keys))
        return found

    def beginning_with(self, prefix: str, most: int) -> list[str]:
        keys = self._keys.to_frame("key").lazy().filter(folded(pl.col("key")).str.starts_with(prefix))
        return keys.head(most).collect()["key"].to_list()


def match_phrases(names: Sequence[str], usable: Callable[[list[str]], dict[str, Entry]]) -> list[Match | None]:
    """Match each name by its tokens, if at least half of them have a vector. `usable` finds those that do."""
    phrases = [list(map(_tokenisations, name.text.replace("_", " ").split())) for name in read_suffixes(names)]
    every_token = (token for phrase in phrases for ways in phrase for tokens in ways for token in tokens)
    known = usable(list(dict.fromkeys(every_token)))
    return [_match_phrase(name, phrase, known) for name, phrase in zip(names, phrases, strict=True)]


def _match_phrase(name: str, phrase: list[list[list[str]]], known: dict[str, Entry]) -> Match | None:
    tokens = []
    for ways in phrase:
        tokens += next((way for way in ways if all(token in known for token in way)), ways[-1])
    entries = tuple(known[token] for token in tokens if token in known)
    return Match(name, entries, approximate=True) if entries and 2 * len(entries) >= len(tokens) else None


def _tokenisations(chunk: str) -> list[list[str]]:
    """The ways to take what stands between spaces: whole (`St.`), without outer punctuation, or in pieces."""
    pieces = ["".join(run) for is_mark, run in groupby(chunk, _is_punctuation) if not is_mark]
    if not pieces:
        return [[]]
    inner = chunk.strip("".join(filter(_is_punctuation, chunk)))
    return [[chunk], [inner], pieces]


def _is_punctuation(character: str) -> bool:
    return unicodedata.category(character).startswith("P")
