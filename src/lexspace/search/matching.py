"""The matches of a query in CQL. All candidate starts in a segment advance together, a token at a time.

As in CQP, each start keeps its shortest match, and a match that lies inside another is dropped.
"""

from functools import partial

import numpy as np

from lexspace.arrays import Bools, Ints, ranges
from lexspace.errors import LexspaceError
from lexspace.search.automaton import Anchor, Automaton, anchors
from lexspace.search.patterns import ParsedQuery
from lexspace.search.token_tests import TokenTest, TokenTests
from lexspace.space.text.parts import TextPart
from lexspace.space.text.selection import Selection
from lexspace.space.text.stored import Segment, StoredText

MOST_STEPS_PER_TOKEN = 30
_SPARE_STEPS = 30_000_000  # so that a small corpus may be asked anything that takes a moment
_STEPS_OF_A_CALL = 500  # what any operation on an array costs, however short that is
_MOVES_IN_A_STEP = 20  # to pass a state on is so much quicker than to test a token


def find_matches(text: StoredText, query: ParsedQuery) -> Selection:
    tests = TokenTests(text, query.text)
    automaton = Automaton.of(query.pattern, tests.compiled)
    anchor = min(anchors(query.pattern, tests.compiled), key=lambda anchor: anchor.cost)
    return Selection.joined(text.scan(partial(_matches, query, automaton, anchor)))


def _matches(query: ParsedQuery, automaton: Automaton, anchor: Anchor, segment: Segment) -> tuple[Ints, Ints]:
    starts = _candidate_starts(anchor, segment)
    if not len(starts):
        return starts, starts
    sentence_opens = segment.part.sentence_openings()
    if query.opens_sentence:
        starts = starts[sentence_opens[starts]]
    lengths = _shortest_matches(automaton, segment.part, starts, sentence_opens, query.closes_sentence)
    starts, lengths = starts[lengths > 0], lengths[lengths > 0]

    stops = starts + lengths
    is_outermost = np.ones(len(starts), bool)
    is_outermost[1:] = stops[1:] > np.maximum.accumulate(stops)[:-1]
    return starts[is_outermost] + segment.shift, lengths[is_outermost]


def _candidate_starts(anchor: Anchor, segment: Segment) -> Ints:
    """The tokens from which a match could reach one of the anchor's."""
    is_anchor = None
    for test in anchor.tests:
        if (passes := test.everywhere(segment.part)) is not None:
            is_anchor = passes if is_anchor is None else is_anchor | passes
    tokens = segment.tokens(is_anchor)
    if anchor.farthest == anchor.nearest:  # a start in the sentence before fails at that sentence's end
        starts = tokens[tokens >= anchor.nearest] - anchor.nearest
        return starts if segment.chosen is None else starts[segment.chosen[starts]]

    earliest = tokens - np.minimum(segment.part.sentence_at(tokens)[:, 0], anchor.farthest).astype(np.int64)
    stops = tokens - anchor.nearest + 1
    earliest[1:] = np.maximum(earliest[1:], stops[:-1])  # those before were found from the last anchor
    return ranges(earliest, np.maximum(stops, earliest))


def _shortest_matches(automaton: Automaton, part: TextPart, starts: Ints, sentence_opens: Bools, closes: bool) -> Ints:
    """The length of the shortest match from each start, or 0."""
    lengths = np.zeros(len(starts), np.int64)
    steps_left: float = max(MOST_STEPS_PER_TOKEN * len(part), _SPARE_STEPS)
    alive, tokens, length = np.arange(len(starts)), starts, 1
    entering = dict.fromkeys(automaton.first, np.ones(len(starts), bool))  # for each state, which starts may enter it
    while len(alive):
        reached, tested = _read_token(automaton, entering, part, tokens)
        at_end = sentence_opens.take(tokens + 1)
        is_match = _in_any([reached[state] for state in reached.keys() & automaton.last], len(alive))
        if closes:
            is_match &= at_end
        lengths[alive[is_match]] = length

        goes_on = np.flatnonzero(_in_any(list(reached.values()), len(alive)) & ~is_match & ~at_end)
        entering, moves = _moved_on(automaton, reached, goes_on)
        steps_left -= (tested + (len(reached) + moves) / _MOVES_IN_A_STEP + 1) * (len(alive) + _STEPS_OF_A_CALL)
        if steps_left < 0:
            raise LexspaceError(
                f"the query was stopped at the limit of {MOST_STEPS_PER_TOKEN} steps for each token of the corpus. "
                "Bound its repetitions, as in []{0,5}, or name a word in it."
            )
        alive, tokens, length = alive[goes_on], tokens[goes_on] + 1, length + 1
    return lengths


def _read_token(
    automaton: Automaton, entering: dict[int, Bools], part: TextPart, tokens: Ints
) -> tuple[dict[int, Bools], int]:
    """Which starts are in each state after one more token, and how many tests that took."""
    outcomes: dict[TokenTest, Bools] = {}
    reached = {}
    for state, may_enter in entering.items():
        test = automaton.tests[state]
        if not test.is_trivial and test not in outcomes:
            outcomes[test] = test.passes(part, tokens)
        is_in_state = may_enter if test.is_trivial else may_enter & outcomes[test]
        if is_in_state.any():
            reached[state] = is_in_state
    return reached, len(outcomes)


def _moved_on(automaton: Automaton, reached: dict[int, Bools], kept: Ints) -> tuple[dict[int, Bools], int]:
    """Which of the kept starts may enter each state next, and how many moves that took."""
    entering: dict[int, Bools] = {}
    moves = 0
    for state, is_in_state in reached.items():
        is_in_state = is_in_state.take(kept)
        for following in automaton.following[state]:
            entering[following] = entering[following] | is_in_state if following in entering else is_in_state
        moves += len(automaton.following[state])
    return entering, moves


def _in_any(flags: list[Bools], size: int) -> Bools:
    found = np.zeros(size, bool)
    for own in flags:
        found |= own
    return found
