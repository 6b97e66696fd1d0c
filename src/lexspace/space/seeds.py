"""What neighbours are asked of: one word, several of a class, or the terms of an analogy."""

import re
from collections.abc import Callable, Iterable, Mapping
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import polars as pl

from lexspace.arrays import Floats, largest, unit_rows
from lexspace.errors import LexspaceError
from lexspace.space.lookup import Entry, Match
from lexspace.space.vectors import Vectors

Terms: TypeAlias = str | Iterable[Any]
"""A word, a vector, or several of those."""

MOST_SEEDS = 1000
_DEFINING = 10
_OPERATOR = re.compile(r"\s+([-−])\s*(?=\w)|\s*(?<=[\w\s])(\+|,(?=\s))\s*(?=\w)")
_DEFINING_SCHEMA = pl.Schema({"context": pl.String(), "words": pl.List(pl.String)})


class Seeds(NamedTuple):
    matches: list[Match]
    signs: Floats  # 1 for a word that is added, and -1 for one that is taken away

    @property
    def entries(self) -> list[Entry]:
        """Of a space with counts, where each match is one."""
        return [match.entries[0] for match in self.matches]

    @property
    def are_class(self) -> bool:
        return len(self.signs) > 1 and bool((self.signs > 0).all())

    def widened(self, further: list[Entry], weight: float) -> "Seeds":
        """With further words, which together weigh so many times as much as these."""
        each = weight * len(self.signs) / max(len(further), 1)
        matches = [Match(entry.spelling, (entry,)) for entry in further]
        return Seeds(self.matches + matches, np.append(self.signs, np.full(len(further), each)))

    def direction(self, vectors: Floats) -> Floats:
        """Of the sum of their dense vectors, each at unit length."""
        total = (self.signs[:, None] * unit_rows(vectors)).sum(axis=0)
        return (total * self.unit(float(np.sum(total**2)))).astype(vectors.dtype)

    def unit(self, square: float) -> float:
        """What scales their sum to length 1, given its squared length."""
        if square < 1e-8:
            raise LexspaceError("these words cancel each other out, so nothing is near what is left.")
        return float(square**-0.5)


def read_terms(
    positive: list[Terms | None], negative: Terms | None, is_one_name: Callable[[str], bool]
) -> tuple[list[Any], list[Any]]:
    """The words and vectors that are added, and those that are taken away."""
    added, taken = [], _listed(negative)
    for term in (term for terms in positive for term in _listed(terms)):
        is_sum = isinstance(term, str) and _OPERATOR.search(term) and not is_one_name(term)
        own_added, own_taken = read_sum(term) if is_sum else ([term], [])
        added += own_added
        taken += own_taken
    if not added:
        raise LexspaceError("name at least one word to find neighbours of.")
    if len(added + taken) > MOST_SEEDS:
        raise LexspaceError(f"neighbours can be asked of up to {MOST_SEEDS:,} words, not {len(added + taken):,}.")
    return (added if taken else _once(added)), taken


def _once(terms: list[Any]) -> list[Any]:
    return list({term if isinstance(term, str) else id(term): term for term in terms}.values())


def _listed(terms: Terms | None) -> list[Any]:
    if terms is None or isinstance(terms, str):
        return [] if terms is None else [terms]
    listed = list(terms)
    return [np.asarray(listed)] if listed and isinstance(listed[0], Real) else listed


def write_sum(added: list[str], taken: list[str]) -> str:
    if not taken:
        return ", ".join(added)
    return " + ".join([" - ".join([added[0], *taken]), *added[1:]])


def sum_of_vectors(added: list[Any], taken: list[Any], vector_of: Mapping[str, Floats], width: int) -> Floats:
    total = np.zeros(width)
    for sign, terms in ((1, added), (-1, taken)):
        for term in terms:
            vector = vector_of[term] if isinstance(term, str) else np.asarray(term)
            if vector.shape != total.shape or vector.dtype.kind not in "iuf" or not np.isfinite(vector).all():
                raise LexspaceError(
                    f"a vector of this space is {width:,} finite numbers, but this has the shape {vector.shape}."
                )
            total += sign * vector
    if not total.any():
        raise LexspaceError("the vector is zero, so nothing is near it.")
    return total


def read_sum(text: str) -> tuple[list[str], list[str]]:
    """The terms that are added, and those that are taken away. A minus needs a space before it, or it is a hyphen.

    >>> read_sum("king - man + woman")
    (['king', 'woman'], ['man'])
    >>> read_sum("X-ray"), read_sum("C++")
    ((['X-ray'], []), (['C++'], []))
    """
    first, *rest = _OPERATOR.split(text.strip())
    terms = list(zip(rest[::3], rest[2::3], strict=True))
    return [first, *(term for minus, term in terms if not minus)], [term for minus, term in terms if minus]


def defining_contexts(found: Vectors) -> pl.DataFrame:
    """context, and words (that have it): the heaviest of the contexts that most of the words have."""
    found = found.compact()
    if found.named is None or found.contexts is None:
        return pl.DataFrame(schema=_DEFINING_SCHEMA)
    weights = unit_rows(found.named.maximum(0)).tocsc()
    holders = (weights > 0).sum(axis=0)
    # Roots favour what all have in good measure over what one has in plenty.
    best = largest(np.where(holders > 1, holders + weights.sqrt().sum(axis=0) / len(found.names), 0), 2 * _DEFINING)
    best = best[holders[best] > 1]
    words = [[found.names[row] for row in weights[:, [column]].nonzero()[0]] for column in best]
    table = pl.DataFrame({"context": found.contexts(best), "words": words}, _DEFINING_SCHEMA)
    return table.unique("context", keep="first", maintain_order=True).head(_DEFINING)
