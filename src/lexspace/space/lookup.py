"""The one rule by which a user's spelling finds a word."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from lexspace.corpus.tags import UPOS

_SLIP = 0.05
_SHORT = {"n": "NOUN", "v": "VERB", "j": "ADJ", "a": "ADJ", "r": "ADV"}
_TAGGED = re.compile(rf"(.+)(?:[/_]((?i:{'|'.join(UPOS)}))|[/_-]((?i:[nvjar])))", re.DOTALL)


class Entry(NamedTuple):
    """A word of a space. Imported vectors have no part of speech, and their order stands in for frequency."""

    row: int
    spelling: str
    pos: str | None
    frequency: float


@dataclass(frozen=True)
class Match:
    """What a name, spelt as the user gave it, was taken to mean: one word, or the words of a phrase."""

    name: str
    entries: tuple[Entry, ...]
    approximate: bool = False

    @property
    def key(self) -> str:
        return " + ".join(entry.spelling for entry in self.entries)


Candidates = Callable[[Sequence[str]], list[list[Entry]]]


def fold(spelling: str) -> str:
    """What is left of a spelling when case, Unicode form and `_` for a space are set aside."""
    return unicodedata.normalize("NFC", spelling).lower().replace("_", " ").replace("\xa0", " ")


def folded(spellings: pl.Expr) -> pl.Expr:
    """`fold`, for a column."""
    return spellings.str.normalize("NFC").str.to_lowercase().str.replace_many({"_": " ", "\xa0": " "})


def split_pos(name: str) -> tuple[str, str | None]:
    """Part a name from the part of speech that it asks for.

    >>> split_pos("run-v"), split_pos("run")
    (('run', 'VERB'), ('run', None))
    """
    if not (tagged := _TAGGED.fullmatch(name)):
        return name, None
    return tagged[1], tagged[2].upper() if tagged[2] else _SHORT[tagged[3].lower()]


def word_class(pos: str | None) -> str | None:
    """Proper names count among the nouns."""
    return "NOUN" if pos == "PROPN" else pos


def match_names(names: Sequence[str], candidates: Candidates) -> list[Match | None]:
    """Match a list. `candidates` gives, for each folded spelling, the words that fold to it."""
    split = [split_pos(name) for name in names]
    found = candidates([fold(name) for name in names] + [fold(bare) for bare, pos in split if pos])
    stripped = iter(found[len(names) :])
    options = []
    for name, (bare, pos), entries in zip(names, split, found, strict=False):
        tagged = (
            [entry for entry in next(stripped) if pos in (entry.pos, word_class(entry.pos)) or not entry.pos]
            if pos
            else []
        )
        literal = not tagged or any(entry.spelling == name for entry in entries)
        options.append((name, entries) if literal else (bare, tagged))

    usual = _usual_class(options)
    matches: list[Match | None] = []
    for name, (spelling, entries) in zip(names, options, strict=True):
        if entries:
            best = _best(spelling, [entry for entry in entries if word_class(entry.pos) == usual] or entries)
            matches.append(Match(name, (best,), approximate=not _same(best.spelling, spelling)))
        else:
            matches.append(None)
    return matches


def _usual_class(options: list[tuple[str, list[Entry]]]) -> str | None:
    """The part of speech that most of the words have. A tagger's rare slips do not count as having it."""
    holders: Counter[str | None] = Counter()
    shares: defaultdict[str | None, float] = defaultdict(float)
    for spelling, entries in options:
        entries = [entry for entry in entries if entry.pos]
        entries = [entry for entry in entries if _same(entry.spelling, spelling)] or entries
        total = sum(entry.frequency for entry in entries) or 1
        for name in dict.fromkeys(word_class(entry.pos) for entry in entries):
            share = sum(entry.frequency for entry in entries if word_class(entry.pos) == name) / total
            holders[name] += share >= _SLIP
            shares[name] += share
    return max(holders, key=lambda name: (holders[name], shares[name], name == "NOUN", name), default=None)


def _same(one: str, other: str) -> bool:
    return unicodedata.normalize("NFC", one) == unicodedata.normalize("NFC", other)


def _best(spelling: str, entries: list[Entry]) -> Entry:
    return max(entries, key=lambda e: (e.spelling == spelling, _same(e.spelling, spelling), e.frequency, -e.row))
