"""A query's conditions on tokens, decided once for each distinct token and label of a corpus."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Ints
from lexspace.errors import LexspaceError, examples
from lexspace.notes import note
from lexspace.search.patterns import AllOf, AnyOf, Not, QueryError, Test, ValueTest
from lexspace.space.text.parts import TextPart
from lexspace.space.text.stored import StoredText
from lexspace.strings import without_accents

MOST_SECONDS = 10
"""For all of a query's regular expressions, and each million distinct tokens."""
_FIRST_SLICE = 1 << 10  # values. Each further slice is four times as long, so a slow expression is stopped early
_UNANNOTATED = "_"


@dataclass(frozen=True, eq=False)
class TokenTest:
    """A token passes if its type does, by the table for its kind of label. Most tests have one table for all labels."""

    tables: Bools  # by kind of label, and type
    kind_of_label: Ints
    share: float  # of the corpus that passes, roughly

    @property
    def is_trivial(self) -> bool:
        return self.share == 1 and len(self.tables) == 1

    def passes(self, part: TextPart, tokens: Ints) -> Bools:
        if len(self.tables) == 1:
            return self.tables[0].take(part.types_at(tokens))
        return self.tables[self.kind_of_label[part.labels_at(tokens)], part.types_at(tokens)]

    def everywhere(self, part: TextPart) -> Bools | None:
        """For all of a part's tokens. None if none passes."""
        if len(self.tables) == 1:
            return part.has_type(self.tables[0])
        passes = np.zeros(len(part), bool)
        for kind, table in enumerate(self.tables):
            if (has_type := part.has_type(table)) is not None:
                passes |= has_type & part.has_label(self.kind_of_label == kind)
        return passes


class TokenTests:
    def __init__(self, text: StoredText, query: str) -> None:
        self._text, self._query = text, query
        self._deadline = time.monotonic() + MOST_SECONDS * max(1, len(text.types) / 1e6)
        self._compiled: dict[Test, TokenTest] = {}
        self._decided: dict[tuple[str, str, str], Bools] = {}

    def compiled(self, test: Test) -> TokenTest:
        if test not in self._compiled:
            self._compiled[test] = self._compile(test)
        return self._compiled[test]

    def _compile(self, test: Test) -> TokenTest:
        on_labels = [self._values_passing(own) for own in _value_tests(test) if own.attribute == "deprel"]
        if on_labels:  # labels that pass and fail the same tests are of one kind
            _, labels, kinds = np.unique(on_labels, axis=1, return_index=True, return_inverse=True)
        else:
            labels, kinds = np.zeros((2, 1), np.int64)
        tables = np.stack([self._types_passing(test, label) for label in labels])
        counts = self._text.types.counts
        share = np.mean([counts.sum(where=table) for table in tables]) / counts.sum()
        return TokenTest(tables, kinds, float(share))

    def _types_passing(self, test: Test, label: int) -> Bools:
        size = len(self._text.types)
        match test:
            case Not():
                return ~self._types_passing(test.test, label)
            case AllOf() | AnyOf():
                passes = np.full(size, isinstance(test, AllOf))
                combine = np.logical_and if isinstance(test, AllOf) else np.logical_or
                for own in test.tests:
                    combine(passes, self._types_passing(own, label), out=passes)
                return passes
        passing = self._values_passing(test)
        return np.full(size, passing[label]) if test.attribute == "deprel" else passing

    def _values_passing(self, test: ValueTest) -> Bools:
        """For each type or, of `deprel`, for each label."""
        key = test.attribute, test.pattern, test.flags
        if key not in self._decided:
            values = self._values(test.attribute)
            self._decided[key] = passing = self._matching(values, test)
            if not passing.any():
                _explain_miss(test, values)
            elif test.attribute == "feats" and test.pattern.replace("=", "").isalnum():
                note(f'{test.written} means that a token has no other feature. `feats contains "…"` asks for one.')
        return self._decided[key]

    def _values(self, attribute: str) -> pl.Series:
        self._text.files.check_attribute(attribute)
        return self._text.files.labels if attribute == "deprel" else self._text.types[attribute]

    def _matching(self, values: pl.Series, test: ValueTest) -> Bools:
        pattern = test.pattern
        if "d" in test.flags:
            values, pattern = without_accents(values), without_accents(pl.Series([pattern]))[0]
        if pattern.isalnum() and "c" not in test.flags:
            return (values == pattern).to_numpy()
        pattern = f"(?{'i' if 'c' in test.flags else ''}s)^(?:{pattern})$"
        passing, start, size = [], 0, _FIRST_SLICE
        while start < len(values):
            began = time.monotonic()
            passing.append(values.slice(start, size).str.contains(pattern).to_numpy())
            now = time.monotonic()
            start, size = start + size, 4 * size
            if start < len(values) and now + 4 * (now - began) > self._deadline:
                cause = f"the regular expressions would take over {MOST_SECONDS} seconds, which is the limit"
                raise QueryError(self._query, test.place, cause)
        return np.concatenate(passing)


def _value_tests(test: Test) -> Iterator[ValueTest]:
    match test:
        case ValueTest():
            yield test
        case Not():
            yield from _value_tests(test.test)
        case _:
            for own in test.tests:
                yield from _value_tests(own)


def _explain_miss(test: ValueTest, values: pl.Series) -> None:
    if (values == _UNANNOTATED).all():
        raise LexspaceError(f"the corpus has no {test.attribute}, so {test.written} cannot be asked.")
    message = f"No token has the {test.attribute} that {test.written} names."
    if test.attribute not in ("word", "lemma"):
        message += f" The corpus has {examples(values.unique(maintain_order=True), 20)}."
    note(message)
