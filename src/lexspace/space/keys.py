"""The keys of imported vectors: an index by folded spelling, and the rule for phrases."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
import polars as pl

from lexspace.arrays import Floats, ranges, unit_rows
from lexspace.space.lookup import LEAST_LIST, Entry, Match, fold, folded
from lexspace.space.suffixes import KEY_SUFFIX, read_suffixes

_TAGGED = re.compile(rf"(.+)({KEY_SUFFIX})", re.DOTALL)


class KeyIndex:
    """Sorted hashes of the folded keys: 12 bytes a key, where a dictionary would take ten times that.

    A key such as `run/VERB` is also filed under `run`. The keys' order stands in for their frequency.
    """

    def __init__(self, keys: pl.Series) -> None:
        self._keys = keys
        tagged = keys.str.contains(f".{KEY_SUFFIX}").arg_true()
        self.has_tags = len(tagged) > 0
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


def in_one_class(
    matches: list[Match | None], index: KeyIndex, vectors_of: Callable[[Sequence[Match]], Floats]
) -> list[Match | None]:
    """Read a list in one part of speech, where a key such as `saw` has others such as `saw/NOUN` beside it.

    A plain key does not say what it is. But if the list is one of nouns, the keys in /NOUN lie nearer to the rest of
    it than their plain namesakes do.
    """
    plain = {at: match for at, match in enumerate(matches) if match and match.entries[0].pos is None}
    if not index.has_tags or len(plain) < LEAST_LIST:
        return matches
    others: defaultdict[str | None, dict[int, Match]] = defaultdict(dict)
    for (at, match), entries in zip(
        plain.items(), index.candidates([fold(own.key) for own in plain.values()]), strict=True
    ):
        for entry in entries:
            if entry.pos not in (None, "PROPN") and entry.spelling == match.key:
                others[entry.pos][at] = replace(match, entries=(entry,))
    if not others:
        return matches
    total = unit_rows(vectors_of(list(plain.values()))).sum(axis=0)

    def gain(pos: str | None) -> float:
        before = unit_rows(vectors_of([plain[at] for at in others[pos]]))
        after = unit_rows(vectors_of(list(others[pos].values())))
        return float(np.sum((after - before) * (total - before)))

    best = max(others, key=gain)
    return [others[best].get(at, match) for at, match in enumerate(matches)] if gain(best) > 0 else matches


def match_phrases(names: Sequence[str], usable: Callable[[list[str]], dict[str, Entry]]) -> list[Match | None]:
    """Match each name by its tokens, if all that matter have a vector. `usable` finds those that do."""
    phrases = [list(map(_tokenisations, name.text.replace("_", " ").split())) for name in read_suffixes(names)]
    every_token = (token for phrase in phrases for ways in phrase for tokens in ways for token in tokens)
    known = usable(list(dict.fromkeys(every_token)))
    return [_match_phrase(name, phrase, known) for name, phrase in zip(names, phrases, strict=True)]


def _match_phrase(name: str, phrase: list[list[list[str]]], known: dict[str, Entry]) -> Match | None:
    tokens = []
    for ways in phrase:
        tokens += next((way for way in ways if all(token in known for token in way)), ways[-1])
    entries = tuple(known[token] for token in tokens if token in known)
    lacks_telling_token = any(token not in known and not _is_slight(token) for token in tokens)
    return Match(name, entries, approximate=True) if entries and not lacks_telling_token else None


def _is_slight(token: str) -> bool:
    """Such as *of* and *the*, which some vectors leave out. One that is missing for being rare is the telling one."""
    return (token.islower() and token.isalpha() and len(token) <= 3) or token == "The"


def _tokenisations(chunk: str) -> list[list[str]]:
    """The ways to take what stands between spaces: whole (`St.`), without outer punctuation, or in pieces."""
    pieces = ["".join(run) for is_mark, run in groupby(chunk, _is_punctuation) if not is_mark]
    if not pieces:
        return [[]]
    inner = chunk.strip("".join(filter(_is_punctuation, chunk)))
    return [[chunk], [inner], pieces]


def _is_punctuation(character: str) -> bool:
    return unicodedata.category(character).startswith("P")
