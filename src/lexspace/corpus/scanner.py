"""The compiled loop that turns CoNLL or vertical lines into integer columns, checking every sentence."""

from typing import NamedTuple

import numpy as np

from lexspace.arrays import Bytes, Ints
from lexspace.compiled import helper, kernel
from lexspace.corpus import lines as line
from lexspace.corpus.interning import FULL, Strings, intern
from lexspace.corpus.layout import LONGEST_LINE, LONGEST_SENTENCE, ColumnLayout
from lexspace.corpus.lines import cell_start, cell_stop

ROOT, UNPARSED = -1, -2
_NO_HEAD = -1  # as given: `_`

# What is wrong. A fault is its kind, its byte offset, and two numbers for its message.
FINE, NO_ROOM, COLUMNS, BAD_ID, ID_ORDER, BAD_HEAD, HEAD_OUTSIDE, CYCLE, LONG_SENTENCE, LONG_LINE = range(10)
Fault = tuple[int, int, int, int]
_NO_FAULT = (FINE, 0, 0, 0)
_OUT_OF_ROOM = (NO_ROOM, 0, 0, 0)

SENTENCES, NOTES, RANGES, TEXTS = range(4)  # what `Scan.totals` counts
_DASH, _DOT, _UNDERSCORE, _EXCLAMATION, _QUESTION = b"-._!?"


class Scan(NamedTuple):
    """Where the scanner writes."""

    types: Strings  # the columns from form to features, as one string
    labels: Strings
    type_ids: Ints
    label_ids: Ints
    heads: Ints  # the head's place among all tokens, ROOT or UNPARSED
    spaces: Bytes  # whether a space follows
    bounds: Ints  # each sentence's first token
    places: Ints  # each sentence's byte offset
    notes: Ints  # each line that may hold metadata: its start, its end, and how many `# sent_id` or `# text` precede it
    ranges: Ints  # each multiword token: its first and last token, and its form's start and end
    texts: Ints  # each `# text` line: its text's start and end
    totals: Ints


class Workspace(NamedTuple):
    """Room for one line and one sentence."""

    cuts: Ints
    given_heads: Ints
    line_starts: Ints
    visits: Ints

    @classmethod
    def new(cls) -> "Workspace":
        return cls(*np.empty((4, LONGEST_SENTENCE), np.int64))


@kernel
def scan(
    data: Bytes, size: int, layout: ColumnLayout, span: tuple[int, int], skip_bad: bool, out: Scan, work: Workspace
) -> Fault:
    """Read `data[:size]`, which ends in two newlines. `span` is the first and last column of a token's type."""
    cuts = work.cuts
    first = words = 0  # the open sentence starts at token `first`, and has `words` so far
    fault = _NO_FAULT  # the open sentence's
    has_ended = False  # at its punctuation, where nothing else marks sentences
    sentence_comments = 0
    range_start = range_stop = 0  # the words of the open range, such as `2-3`
    range_space = True
    range_form = (0, 0)

    following = out.bounds[0] = 0
    while following < size:
        start, stop, columns, following = line.split(data, following, cuts)
        if following - start > LONGEST_LINE + 1:
            return LONG_LINE, start, 0, 0
        kind = line.kind_of(data, start, stop, columns, layout.vertical)
        number, after_number = words + 1, start
        if kind == line.TOKEN and layout.id >= 0 and layout.id < columns:
            number, after_number = line.digits(data, cell_start(cuts, layout.id))

        counts_anew = layout.id >= 0 and number == 1 and data[after_number] != _DOT
        is_break = line.is_break(kind) or (kind == line.TOKEN and (has_ended or counts_anew))
        if is_break and (words or fault[0]):
            fault = _close_sentence(out, work, first, words, fault, skip_bad)
            if fault[0]:
                return fault
            first = out.bounds[out.totals[SENTENCES]]
            words, range_stop, has_ended = 0, 0, False

        if kind == line.NOTE or kind == line.DOCUMENT_TAG:
            if not _add_note(out, start, stop, sentence_comments):
                return _OUT_OF_ROOM
        elif kind == line.GLUE and words:
            out.spaces[first + words - 1] = False
        elif kind == line.TEXT or kind == line.SENTENCE_ID:
            sentence_comments += 1
            if kind == line.TEXT and not _add_text(out, line.text_start(data, start, stop), stop):
                return _OUT_OF_ROOM
        if kind != line.TOKEN:
            continue
        sentence_comments = 0
        if fault[0]:
            continue

        if not _has_its_columns(data, stop, following, columns, layout):
            fault = (COLUMNS, start, columns, layout.width)
            continue
        space = line.space_follows(data, cuts, layout.misc, columns)
        form = cell_start(cuts, layout.form), cell_stop(cuts, layout.form)
        if layout.id >= 0:
            is_word = after_number > cell_start(cuts, layout.id) and after_number == cell_stop(cuts, layout.id)
            if not is_word:
                second = _second_number(data, after_number, cell_stop(cuts, layout.id))
                if second < 0:
                    fault = (BAD_ID, start, 0, 0)
                elif data[after_number] == _DASH:
                    range_start, range_stop, range_space, range_form = words, second, space, form
                continue
            if number != words + 1:
                fault = (ID_ORDER, start, number, words + 1)
                continue

        fault = _add_word(data, start, layout, span, out, work, first, words, space)
        if fault[0] == NO_ROOM:
            return fault
        if fault[0]:
            continue
        words += 1

        if words == range_stop and not _add_range(out, first + range_start, first + words - 1, range_form, range_space):
            return _OUT_OF_ROOM
        has_ended = layout.unmarked and form[1] == form[0] + 1 and _is_full_stop(data[form[0]])
    return _NO_FAULT


@helper
def _has_its_columns(data: Bytes, stop: int, following: int, columns: int, layout: ColumnLayout) -> bool:
    """Empty columns at a line's end were stripped with the spaces, and are harmless unless they are needed."""
    written = columns + line.tabs_in(data, stop, following)
    has_too_many = columns > layout.width and not layout.vertical
    return columns >= layout.needed and written >= layout.width and not has_too_many


@helper
def _second_number(data: Bytes, mark: int, stop: int) -> int:
    """The 3 of a range `2-3` or the 1 of an empty node `8.1`, given where its mark is. -1 for any other id."""
    number, end = line.digits(data, mark + 1)
    is_valid = (data[mark] == _DASH or data[mark] == _DOT) and end > mark + 1 and end == stop
    return number if is_valid else -1


@helper
def _is_full_stop(byte: int) -> bool:
    return byte == _DOT or byte == _EXCLAMATION or byte == _QUESTION


@helper
def _add_note(out: Scan, start: int, stop: int, sentence_comments: int) -> bool:
    note = out.totals[NOTES]
    if note == len(out.notes):
        return False
    out.notes[note, 0], out.notes[note, 1], out.notes[note, 2] = start, stop, sentence_comments
    out.totals[NOTES] += 1
    return True


@helper
def _add_word(
    data: Bytes,
    start: int,
    layout: ColumnLayout,
    span: tuple[int, int],
    out: Scan,
    work: Workspace,
    first: int,
    word: int,
    space: bool,
) -> Fault:
    cuts, token = work.cuts, first + word
    if word == LONGEST_SENTENCE:
        return LONG_SENTENCE, start, 0, 0
    if token == len(out.heads):
        return _OUT_OF_ROOM
    head, label = _NO_HEAD, 0
    if layout.head >= 0:
        at, end = cell_start(cuts, layout.head), cell_stop(cuts, layout.head)
        if data[at] != _UNDERSCORE or end != at + 1:
            head, after = line.digits(data, at)
            if after == at or after != end:
                return BAD_HEAD, start, 0, 0
        label = intern(out.labels, data, cell_start(cuts, layout.deprel), cell_stop(cuts, layout.deprel))
    type_id = intern(out.types, data, cell_start(cuts, span[0]), cell_stop(cuts, span[1]))
    if type_id == FULL or label == FULL:
        return _OUT_OF_ROOM
    out.type_ids[token] = type_id
    out.label_ids[token] = label
    out.spaces[token] = space
    work.given_heads[word] = head
    work.line_starts[word] = start
    return _NO_FAULT


@helper
def _add_range(out: Scan, first: int, last: int, form: tuple[int, int], space_follows: bool) -> bool:
    """The words of a range ("do", "n't") are written together."""
    at = out.totals[RANGES]
    if at == len(out.ranges):
        return False
    out.ranges[at, 0], out.ranges[at, 1] = first, last
    out.ranges[at, 2], out.ranges[at, 3] = form
    out.totals[RANGES] += 1
    for token in range(first, last):
        out.spaces[token] = False
    out.spaces[last] = space_follows
    return True


@helper
def _add_text(out: Scan, start: int, stop: int) -> bool:
    at = out.totals[TEXTS]
    if at == len(out.texts):
        return False
    out.texts[at, 0], out.texts[at, 1] = start, stop
    out.totals[TEXTS] += 1
    return True


@helper
def _close_sentence(out: Scan, work: Workspace, first: int, words: int, fault: Fault, skip_bad: bool) -> Fault:
    """A skipped sentence keeps its place, without words, so that its comments do not pass to the next."""
    if not fault[0]:
        fault = _store_heads(out.heads, work, first, words)
    if fault[0] and not skip_bad:
        return fault
    while fault[0] and out.totals[RANGES] and out.ranges[out.totals[RANGES] - 1, 0] >= first:
        out.totals[RANGES] -= 1
    sentence = out.totals[SENTENCES]
    if sentence == len(out.places):
        return _OUT_OF_ROOM
    out.places[sentence] = fault[1] if fault[0] else work.line_starts[0]
    out.bounds[sentence + 1] = first if fault[0] else first + words
    out.totals[SENTENCES] += 1
    return _NO_FAULT


@helper
def _store_heads(heads: Ints, work: Workspace, first: int, size: int) -> Fault:
    """Store a sentence's heads, unless one lies outside it or they run in a circle."""
    given, starts, visits = work.given_heads, work.line_starts, work.visits
    for word in range(size):
        if (given[word] == _NO_HEAD) != (given[0] == _NO_HEAD):
            return BAD_HEAD, starts[word if given[word] == _NO_HEAD else 0], 0, 0
        if given[word] > size:
            return HEAD_OUTSIDE, starts[word], given[word], size
        if given[word] > 0:
            heads[first + word] = first + given[word] - 1
        else:
            heads[first + word] = ROOT if given[word] == 0 else UNPARSED
        visits[word] = -1
    for word in range(size):
        at = word
        while at >= 0 and visits[at] < 0:
            visits[at] = word
            at = given[at] - 1
        if at >= 0 and visits[at] == word:
            return CYCLE, starts[at], at + 1, 0
    return _NO_FAULT
