"""The one rule by which a user's spelling finds a word."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from lexspace.corpus.tags import word_class
from lexspace.space.suffixes import TypedName, read_suffixes
from lexspace.strings import composed

_LEAST_SHARE = 0.05  # of a spelling's occurrences; a rarer part of speech is the tagger's mistake
_LEAST_LIST = 3  # words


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
    return composed(spelling).lower().replace("_", " ").replace("\xa0", " ")


def folded(spellings: pl.Expr) -> pl.Expr:
    """`fold`, for a column."""
    return spellings.str.normalize("NFC").str.to_lowercase().str.replace_many({"_": " ", "\xa0": " "})


def approximations(matches: Iterable[Match | None]) -> dict[str, str]:
    """What each name that was not found as it is spelt was taken for."""
    return {match.name: match.key for match in matches if match and match.approximate}


class _Reading(NamedTuple):
    spelling: str
    entries: list[Entry]
    is_doubtful: bool


def match_names(names: Sequence[str], candidates: Candidates) -> list[Match | None]:
    """Match a list. `candidates` gives, for each folded spelling, the words that fold to it."""
    typed = read_suffixes(names)
    of_wholes = candidates([fold(name.whole) for name in typed])
    of_stems = iter(candidates([fold(name.stem) for name in typed if name.pos]))
    readings = [
        _read(name, whole, next(of_stems) if name.pos else []) for name, whole in zip(typed, of_wholes, strict=True)
    ]
    if _capitals_mean_nothing(readings):
        readings = list(map(_as_common_word, readings))
    usual = _usual_class(readings)
    return [_match(name, reading, usual) for name, reading in zip(names, readings, strict=True)]


def _read(name: TypedName, of_whole: list[Entry], of_stem: list[Entry]) -> _Reading:
    """Take a name as it stands, or as a stem and a part of speech."""
    if name.is_sure:
        tagged = [entry for entry in of_stem if entry.pos is None or name.pos in (entry.pos, word_class(entry.pos))]
        is_literal = any(entry.spelling == name.whole for entry in of_whole)
    else:
        tagged = [entry for entry in of_stem if name.pos in (entry.pos, word_class(entry.pos))]
        is_literal = bool(of_whole)
    if is_literal or not tagged:
        # Where `run` and `run/VERB` are both keys, only a suffix asks for the second.
        untagged = {entry.spelling for entry in of_whole if entry.pos is None}
        entries = [entry for entry in of_whole if entry.pos is None or entry.spelling not in untagged]
        return _Reading(name.whole, entries, is_doubtful=False)
    explicit = [entry for entry in tagged if entry.pos]
    return _Reading(name.stem, explicit or tagged, is_doubtful=not name.is_sure)


def _capitals_mean_nothing(readings: list[_Reading]) -> bool:
    """Whether a whole list is capitalised, as spreadsheets do it, though most of it is commoner as common words."""
    if len(readings) < _LEAST_LIST or not all(reading.spelling[:1].isupper() for reading in readings):
        return False
    commonest = [max(reading.entries, key=lambda entry: entry.frequency) for reading in readings if reading.entries]
    return 2 * sum(entry.pos not in (None, "PROPN") for entry in commonest) > len(commonest)


def _as_common_word(reading: _Reading) -> _Reading:
    common = [entry for entry in reading.entries if entry.pos != "PROPN"]
    return reading._replace(entries=common or reading.entries)


def _match(name: str, reading: _Reading, usual: str | None) -> Match | None:
    if not reading.entries:
        return None
    in_usual_class = [entry for entry in reading.entries if word_class(entry.pos) == usual]
    best = _best(reading.spelling, in_usual_class or reading.entries)
    return Match(name, (best,), approximate=reading.is_doubtful or not _same(best.spelling, reading.spelling))


def _usual_class(readings: list[_Reading]) -> str | None:
    """The part of speech that most of the words have. A tagger's rare mistakes do not count as having it."""
    shares: defaultdict[str | None, list[float]] = defaultdict(list)
    for reading in readings:
        entries = [entry for entry in reading.entries if entry.pos]
        entries = [entry for entry in entries if _same(entry.spelling, reading.spelling)] or entries
        total = sum(entry.frequency for entry in entries) or 1
        for name in {word_class(entry.pos) for entry in entries}:
            shares[name].append(sum(entry.frequency for entry in entries if word_class(entry.pos) == name) / total)

    def standing(name: str | None) -> tuple[object, ...]:
        holders = sum(share >= _LEAST_SHARE for share in shares[name])
        return holders, math.fsum(shares[name]), name == "NOUN", name  # an exact sum is the same in any order

    return max(shares, key=standing, default=None)


def _same(one: str, other: str) -> bool:
    return composed(one) == composed(other)


def _best(spelling: str, entries: list[Entry]) -> Entry:
    """The exact spelling, or else the most frequent."""

    def merit(entry: Entry) -> tuple[bool, bool, float, int]:
        return entry.spelling == spelling, _same(entry.spelling, spelling), entry.frequency, -entry.row

    return max(entries, key=merit)
