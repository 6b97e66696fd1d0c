"""The keys of imported vectors: an index by folded spelling, and the rule for phrases."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import groupby

import numpy as np
import polars as pl

from lexspace.arrays import ranges
from lexspace.space.lookup import Entry, Match, fold, folded, match_names
from lexspace.space.suffixes import KEY_SUFFIX, read_suffixes

_TAGGED = re.compile(rf"(.+)({KEY_SUFFIX})", re.DOTALL)


class KeyIndex:
    """Sorted hashes of the folded keys: 12 bytes a key, where a dictionary would take ten times that."""

    def __init__(self, keys: pl.Series) -> None:
        self._keys = keys
        tagged = keys.str.contains(f".{KEY_SUFFIX}").arg_true()
        spellings = pl.concat([keys, keys.gather(tagged).str.replace(KEY_SUFFIX, "")])
        hashes = spellings.to_frame("key").select(folded(pl.col("key")).hash()).to_series().to_numpy()
        order = np.argsort(hashes)
        self._hashes = hashes[order]
        self._rows = np.concatenate([np.arange(len(keys), dtype=np.uint32), tagged.to_numpy()])[order]

    def match(self, names: Sequence[str]) -> list[Match | None]:
        return match_names(names, self.candidates)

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
                found[owner].append(Entry(row, tagged[1], tagged[2][1:], 1 / (1 + row + len(self._keys))))
        return found

    def suggest(self, name: str, most: int) -> list[str]:
        """Keys spelt nearly like `name`, then keys that begin with it."""
        wanted = fold(name)
        key = pl.col("key").str.to_lowercase().str.replace_all("_", " ", literal=True)
        keys = self._keys.to_frame("key").lazy()
        alike = key.str.starts_with(wanted[:2]) | key.str.ends_with(wanted[-3:])
        near = keys.filter(pl.col("key").str.len_chars().is_between(len(wanted) - 2, len(wanted) + 2)).filter(alike)
        pool = {fold(key): key for key in reversed(near.head(20_000).collect()["key"].to_list())}
        close = [pool[spelling] for spelling in difflib.get_close_matches(wanted, pool, most, 0.75)]
        longer = keys.filter(key.str.starts_with(wanted)).head(most).collect()["key"].to_list()
        return list(dict.fromkeys(close + longer))[:most]


def match_phrases(names: Sequence[str], usable: Callable[[list[str]], dict[str, Entry]]) -> list[Match | None]:
    """Match each name by its tokens, if at least half of them have a vector. `usable` finds those that do."""
    chunks = [[_readings(chunk) for chunk in name.text.replace("_", " ").split()] for name in read_suffixes(names)]
    known = usable(list(dict.fromkeys(token for name in chunks for chunk in name for way in chunk for token in way)))
    matches: list[Match | None] = []
    for name, readings in zip(names, chunks, strict=True):
        tokens = [
            token for ways in readings for token in next((way for way in ways if set(way) <= known.keys()), ways[-1])
        ]
        entries = tuple(known[token] for token in tokens if token in known)
        matches.append(Match(name, entries, approximate=True) if entries and 2 * len(entries) >= len(tokens) else None)
    return matches


def _readings(chunk: str) -> list[list[str]]:
    """The ways to take what stands between spaces: whole (`St.`), without outer punctuation, or in pieces."""
    runs = [(mark, "".join(run)) for mark, run in groupby(chunk, lambda letter: unicodedata.category(letter)[0] == "P")]
    pieces = [run for mark, run in runs if not mark]
    if not pieces:
        return [[]]
    inner = "".join(run for _, run in runs[runs[0][0] : len(runs) - runs[-1][0]])
    return [[chunk], [inner], pieces]
