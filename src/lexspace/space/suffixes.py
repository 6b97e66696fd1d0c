"""Suffixes that name a part of speech, as in `run/VERB`, `run_V` and `run-v`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lexspace.corpus.tags import UPOS

_LETTERS = {"n": "NOUN", "v": "VERB", "j": "ADJ", "a": "ADJ", "r": "ADV"}
_TAGS = "|".join(tag for tag in UPOS if tag != "X")

KEY_SUFFIX = rf"(?:[/|_](?:{_TAGS})|[/|]X)$"
"""As our exports, sense2vec and the NLPL models write a part of speech. `Malcolm_X` has none."""

_ANY_SUFFIX = re.compile(rf"(.+)(?:[/_|]({_TAGS}|X)|[/_-]([nvjar]))", re.DOTALL | re.IGNORECASE)
# No ordinary name ends like these, while `Charles_V`, `USB-A`, `vitamin-a` and `body_part` only look tagged.
_SURE_SUFFIX = re.compile(rf"{KEY_SUFFIX}|(?i:/(?:{_TAGS}))$|[/-][nvj]$")
_CAPITAL_LETTER = re.compile(r"[/_][NVJ]$")
_FEWEST_FOR_A_HABIT = 3


class TypedName(NamedTuple):
    """A name as a user gave it, and what it is without a suffix that may name a part of speech."""

    whole: str
    stem: str
    pos: str | None = None
    is_sure: bool = False
    """If not, the suffix may as well belong to the name."""

    @property
    def text(self) -> str:
        """The name, for a space that has no parts of speech to settle a doubt with."""
        return self.stem if self.is_sure else self.whole


def read_suffix(name: str) -> TypedName:
    """Part a name from the part of speech that it may ask for.

    >>> [read_suffix(name).text for name in ("run-v", "run_V", "Paris/PROPN", "Charles_V", "USB-A")]
    ['run', 'run', 'Paris', 'Charles_V', 'USB-A']
    """
    found = _ANY_SUFFIX.fullmatch(name)
    if not found:
        return TypedName(name, name)
    stem, tag, letter = found.groups()
    pos = tag.upper() if tag else _LETTERS[letter.lower()]
    is_sure = _SURE_SUFFIX.search(name) or (stem.islower() and _CAPITAL_LETTER.search(name))
    return TypedName(name, stem, pos, bool(is_sure))


def read_suffixes(names: Sequence[str]) -> list[TypedName]:
    """Read a list as a whole. If most of it is lower-case words with a suffix, `good-a` is tagged like the others."""
    typed = list(map(read_suffix, names))
    tagged = sum(name.is_sure or (name.pos is not None and name.stem.islower()) for name in typed)
    if tagged < _FEWEST_FOR_A_HABIT or 2 * tagged <= len(typed):
        return typed
    return [name._replace(is_sure=True) if name.pos and name.stem.islower() else name for name in typed]
