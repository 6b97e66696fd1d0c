"""A pattern as an automaton without empty moves (Glushkov's), and the rarest token that each match must have."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from lexspace.errors import LexspaceError
from lexspace.search.patterns import Choice, OneToken, Pattern, Repetition, Sequence, Test
from lexspace.search.token_tests import TokenTest

MOST_STATES = 1000


class _Fragment(NamedTuple):
    """The states in which a part of a pattern can begin and end."""

    first: frozenset[int]
    last: frozenset[int]
    may_be_empty: bool


_NOTHING = _Fragment(frozenset(), frozenset(), may_be_empty=True)


@dataclass
class Automaton:
    """A state is one token of the pattern, with its repetitions written out. To be in it is to have read that token."""

    tests: list[TokenTest] = field(default_factory=list)
    following: list[set[int]] = field(default_factory=list)
    first: frozenset[int] = frozenset()
    last: frozenset[int] = frozenset()

    @classmethod
    def of(cls, pattern: Pattern, compiled: Callable[[Test], TokenTest]) -> "Automaton":
        automaton = cls()
        whole = automaton._add(pattern, compiled)
        if whole.may_be_empty:
            raise LexspaceError("every token of this query may be left out. At least one must be required.")
        automaton.first, automaton.last = whole.first, whole.last
        return automaton

    def _add(self, pattern: Pattern, compiled: Callable[[Test], TokenTest]) -> _Fragment:
        match pattern:
            case OneToken():
                if len(self.tests) == MOST_STATES:
                    raise LexspaceError(
                        f"a query may have {MOST_STATES:,} tokens at most, with its repetitions written out."
                    )
                state = frozenset([len(self.tests)])
                self.tests.append(compiled(pattern.test))
                self.following.append(set())
                return _Fragment(state, state, may_be_empty=False)
            case Choice():
                firsts, lasts, empties = zip(*(self._add(part, compiled) for part in pattern.parts), strict=True)
                return _Fragment(frozenset().union(*firsts), frozenset().union(*lasts), any(empties))
            case Sequence():
                whole = _NOTHING
                for part in pattern.parts:
                    whole = self._chained(whole, self._add(part, compiled))
                return whole
        return self._add_repetition(pattern, compiled)

    def _add_repetition(self, pattern: Repetition, compiled: Callable[[Test], TokenTest]) -> _Fragment:
        """x{1,3} is x (x (x)?)?, which is built from the end."""
        count = max(pattern.least, 1) if pattern.most is None else pattern.most
        whole = _NOTHING
        for number in reversed(range(count)):
            copy = self._add(pattern.part, compiled)
            if not copy.first:
                break
            if pattern.most is None and number == count - 1:
                self._chained(copy, copy)
            whole = self._chained(copy, whole)
            if number >= pattern.least:
                whole = whole._replace(may_be_empty=True)
        return whole

    def _chained(self, one: _Fragment, other: _Fragment) -> _Fragment:
        for state in one.last:
            self.following[state] |= other.first
        first = one.first | other.first if one.may_be_empty else one.first
        last = one.last | other.last if other.may_be_empty else other.last
        return _Fragment(first, last, one.may_be_empty and other.may_be_empty)


class Anchor(NamedTuple):
    """Each match has a token that passes one of these tests, so many tokens after its start."""

    tests: tuple[TokenTest, ...]
    nearest: int
    farthest: float

    @property
    def cost(self) -> float:
        """About how many starts there are to try, for each token of the corpus."""
        usual_sentence = 25
        return sum(test.share for test in self.tests) * min(self.farthest - self.nearest + 1, usual_sentence)


def anchors(pattern: Pattern, compiled: Callable[[Test], TokenTest]) -> list[Anchor]:
    match pattern:
        case OneToken():
            return [Anchor((compiled(pattern.test),), 0, 0)]
        case Repetition():
            return anchors(pattern.part, compiled) if pattern.least else []
        case Choice():
            options = [anchors(part, compiled) for part in pattern.parts]
            if not all(options):
                return []
            best = [min(own, key=lambda anchor: anchor.cost) for own in options]
            tests = tuple(test for anchor in best for test in anchor.tests)
            return [Anchor(tests, min(own.nearest for own in best), max(own.farthest for own in best))]
    found: list[Anchor] = []
    shortest, longest = 0, 0.0
    for part in pattern.parts:
        found += [Anchor(own.tests, own.nearest + shortest, own.farthest + longest) for own in anchors(part, compiled)]
        own_shortest, own_longest = _lengths(part)
        shortest, longest = shortest + own_shortest, longest + own_longest
    return found


def _lengths(pattern: Pattern) -> tuple[int, float]:
    """Of its shortest and its longest match."""
    match pattern:
        case OneToken():
            return 1, 1
        case Repetition():
            shortest, longest = _lengths(pattern.part)
            most = inf if pattern.most is None else pattern.most
            return shortest * pattern.least, longest * most if longest and most else 0
    shortests, longests = zip(*map(_lengths, pattern.parts), strict=True)
    if isinstance(pattern, Choice):
        return min(shortests), max(longests)
    return sum(shortests), sum(longests)
