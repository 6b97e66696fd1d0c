"""The one rule by which a user's spelling finds a word."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import polars as pl

from lexspace.corpus.tags import word_class
from lexspace.space.suffixes import TypedName, read_suffixes
from lexspace.strings import composed

if TYPE_CHECKING:
    from lexspace.space.phrases import Occurrences

REAL_SHARE = 0.05
"""Of a spelling's tokens. A rarer reading is taken only if a suffix, the case or the rest of a list asks for it."""
HAS_LETTER = r"\p{L}"
PLAIN_WORD = r"^[\p{L}\p{M}\p{N}'’ -]*\p{L}[\p{L}\p{M}\p{N}'’ -]*$"
"""No sign and no abbreviation, though a tagger may take those for nouns."""
LEAST_LIST = 3  # words
_READING_SCHEMA: dict[str, Any] = {
    "typed": pl.String,
    "word": pl.String,
    "pos": pl.String,
    "count": pl.Int64,
    "chosen": pl.Boolean,
}


class Entry(NamedTuple):
    """A word of a space. Imported vectors have no part of speech, and their order stands in for frequency."""

    row: int
    spelling: str
    pos: str | None
    frequency: float
    has_contexts: bool = True
    as_form: int = 0
    """If it was found by one of its inflected forms, how many tokens have that form."""
    is_slip: bool = False
    """Whether it has so few of the typed spelling's tokens that they are the tagger's mistakes."""
    occurrences: "Occurrences | None" = None
    """Those of a phrase or query, which has no row."""

    @property
    def tokens(self) -> float:
        """How many of the typed spelling's tokens belong to it."""
        return self.as_form or self.frequency


@dataclass(frozen=True)
class Match:
    """What a name, spelt as the user gave it, was taken to mean: one word, or the words of a phrase."""

    name: str
    entries: tuple[Entry, ...]
    approximate: bool = False
    readings: tuple[Entry, ...] = ()
    """All the words that the name's tokens belong to, where the space knows its corpus."""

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


def readings_table(matches: Iterable[Match]) -> pl.DataFrame:
    """typed, word, pos, count (of the tokens that are spelt as typed) and chosen. The commonest come first."""
    rows = [
        (match.name, entry.spelling, entry.pos, int(entry.tokens), entry.row == match.entries[0].row)
        for match in matches
        for entry in sorted(match.readings, key=lambda entry: -entry.tokens)
    ]
    return pl.DataFrame(rows, _READING_SCHEMA, orient="row")


class _Reading(NamedTuple):
    spelling: str
    entries: list[Entry]  # that it may mean
    is_doubtful: bool
    everything: list[Entry]  # that its tokens belong to


def match_names(names: Sequence[str], candidates: Candidates, *, are_counted: bool = False) -> list[Match | None]:
    """Match a list. `candidates` gives, for each folded spelling, the words that it may mean.

    If their frequencies `are_counted` in a corpus, each match lists its readings.
    """
    typed = read_suffixes(names)
    of_wholes = candidates([fold(name.whole) for name in typed])
    of_stems = iter(candidates([fold(name.stem) for name in typed if name.pos]))
    readings = [
        _read(name, whole, next(of_stems) if name.pos else []) for name, whole in zip(typed, of_wholes, strict=True)
    ]
    if _is_capitalised(readings):
        readings = list(map(_as_common_word if _are_common_words(readings) else _as_name, readings))
    usual = _usual_class(readings)
    return [_match(name, reading, usual, are_counted) for name, reading in zip(names, readings, strict=True)]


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
        return _Reading(name.whole, _without_slips(entries), False, of_whole)
    explicit = [entry for entry in tagged if entry.pos]
    if name.stem.islower():  # `clothes/NOUN` is not the odd name Clothes
        explicit = [entry for entry in explicit if entry.pos == name.pos and not entry.is_slip] or explicit
    # A suffix names a lemma, however rare its own form is: `saw/VERB` is not *see*.
    explicit = [entry for entry in explicit if not entry.as_form and not entry.is_slip] or explicit
    explicit = [entry for entry in explicit if entry.has_contexts] or explicit
    return _Reading(name.stem, _without_slips(explicit or tagged), not name.is_sure, of_stem)


def _without_slips(entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if not entry.is_slip] or entries


def _is_capitalised(readings: list[_Reading]) -> bool:
    return len(readings) >= LEAST_LIST and all(reading.spelling[:1].isupper() for reading in readings)


def _are_common_words(readings: list[_Reading]) -> bool:
    """Spreadsheets capitalise whole lists, which does not make their words names."""
    commonest = [max(reading.entries, key=lambda entry: entry.tokens) for reading in readings if reading.entries]
    return 2 * sum(entry.pos not in (None, "PROPN") for entry in commonest) > len(commonest)


def _as_common_word(reading: _Reading) -> _Reading:
    common = [entry for entry in reading.entries if entry.pos != "PROPN"]
    return reading._replace(entries=common or reading.entries)


def _as_name(reading: _Reading) -> _Reading:
    """In a list of names, Wells is no plural."""
    names = [entry for entry in reading.entries if entry.pos == "PROPN" and not entry.as_form]
    return reading._replace(entries=names or reading.entries)


def _match(name: str, reading: _Reading, usual: str | None, are_counted: bool) -> Match | None:
    if not reading.entries:
        return None
    in_usual_class = [entry for entry in reading.entries if word_class(entry.pos) == usual]
    best = _best(reading.spelling, _likely(reading.spelling, in_usual_class or reading.entries))
    is_approximate = reading.is_doubtful or not _same(best.spelling, reading.spelling)
    return Match(name, (best,), is_approximate, tuple(reading.everything) if are_counted else ())


def _likely(typed: str, entries: list[Entry]) -> list[Entry]:
    """Content words, and among those the lemmas that are spelt as typed, if they have a real share of the tokens.

    So "like" is the verb, and "left" is itself, while "the" is the determiner, and "saw" is *see*.
    """
    if len(entries) == 1:
        return entries
    least = REAL_SHARE * sum(entry.tokens for entry in entries)
    if typed.islower():  # "us" is not the US
        common = [entry for entry in entries if entry.pos != "PROPN" or entry.spelling.islower()]
        entries = common if any(entry.tokens >= least for entry in common) else entries
    content = [entry for entry in entries if entry.has_contexts]
    has_telling_capitals = not typed.islower() and any(entry.spelling == typed for entry in content)  # "WHO"
    if not has_telling_capitals and not any(entry.tokens >= least for entry in content):
        content = [entry for entry in entries if entry.tokens >= least] or entries
    lemmas = [entry for entry in content if not entry.as_form]
    if any(entry.tokens >= least for entry in lemmas):
        return lemmas
    return [entry for entry in content if entry.as_form] or content


def _usual_class(readings: list[_Reading]) -> str | None:
    """The part of speech that most of the words have. A tagger's rare mistakes do not count as having it."""
    shares: defaultdict[str | None, list[float]] = defaultdict(list)
    for reading in readings:
        entries = [entry for entry in _likely(reading.spelling, reading.entries) if entry.pos]
        entries = [entry for entry in entries if _same(entry.spelling, reading.spelling)] or entries
        total = sum(entry.tokens for entry in entries) or 1
        for name in {word_class(entry.pos) for entry in entries}:
            shares[name].append(sum(entry.tokens for entry in entries if word_class(entry.pos) == name) / total)

    def standing(name: str | None) -> tuple[object, ...]:
        holders = sum(share >= REAL_SHARE for share in shares[name])
        return holders, math.fsum(shares[name]), name == "NOUN", name  # an exact sum is the same in any order

    usual = max(shares, key=standing, default=None)
    is_pair_of_two_kinds = len(readings) == 2 and usual is not None and standing(usual)[0] == 1
    return None if is_pair_of_two_kinds and all(reading.entries for reading in readings) else usual


def _same(one: str, other: str) -> bool:
    return composed(one) == composed(other)


def _best(spelling: str, entries: list[Entry]) -> Entry:
    """The exact spelling, or else the most frequent."""

    def merit(entry: Entry) -> tuple[bool, bool, float, int]:
        return entry.spelling == spelling, _same(entry.spelling, spelling), entry.tokens, -entry.row

    return max(entries, key=merit)
