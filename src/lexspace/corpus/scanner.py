"""The compiled loop that turns CoNLL or vertical lines into integer columns, checking every sentence."""

from typing import NamedTuple

import numpy as np

from lexspace.arrays import Bytes, Ints
from lexspace.compiled import helper, kernel
from lexspace.corpus.interning import FULL, Strings, intern
from lexspace.corpus.layout import LONGEST_LINE, LONGEST_SENTENCE, MOST_COLUMNS, ColumnLayout
from lexspace.corpus.machine import eight_bytes, lowest_bit, places_of

ROOT, UNPARSED = -1, -2
_TAB, _NEWLINE, _SPACE, _HASH, _DASH, _DOT, _UNDERSCORE, _LESS, _MORE = b"\t\n #-._<>"

# What is wrong. A fault is (kind, byte offset, and two numbers for its message).
FINE, NO_ROOM, COLUMNS, BAD_ID, ID_ORDER, BAD_HEAD, HEAD_OUTSIDE, CYCLE, LONG_SENTENCE, LONG_LINE = range(10)
Fault = tuple[int, int, int, int]
_BLANK, _BREAK, _NOTE, _BREAK_AND_NOTE, _GLUE, _IGNORED, _TOKEN = range(7)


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
    notes: Ints  # the start and end of each line that may hold metadata
    totals: Ints  # how many sentences and notes there are


def _number_of(text: bytes) -> np.uint64:
    return np.uint64(int.from_bytes(text, "little"))


_BOM, _TEXT, _SENT_ID = map(_number_of, (b"\xef\xbb\xbf", b"# text =", b"# sent_i"))
_S, _P, _G, _DOC, _TEXT_TAG = map(_number_of, (b"s", b"p", b"g", b"doc", b"text"))
_SPACE_AF, _AFTER_NO = _number_of(b"SpaceAft"), _number_of(b"After=No")


@helper
def _split(data: Bytes, start: int, cuts: Ints) -> tuple[int, int]:
    """Find a line's end and its number of columns. Column `c` is `data[cuts[c] + 1 : cuts[c + 1]]`."""
    cuts[0] = start - 1
    columns, at = 1, start
    while True:
        tabs, newlines = places_of(data, at, _TAB), places_of(data, at, _NEWLINE)
        tabs &= (newlines - 1) & ~newlines
        while tabs:
            cuts[min(columns, MOST_COLUMNS + 1)] = at + lowest_bit(tabs)
            columns += 1
            tabs &= tabs - 1
        if newlines:
            return at + lowest_bit(newlines), columns
        at += 64


@helper
def _kind(data: Bytes, start: int, stop: int, columns: int, vertical: bool) -> int:
    if start == stop:
        return _BLANK
    if data[start] == _HASH and not vertical:
        opening = eight_bytes(data, start)
        return _IGNORED if opening == _TEXT or opening == _SENT_ID else _NOTE  # noqa: SIM109 (Numba is slow at `in`)
    if not (vertical and data[start] == _LESS and data[stop - 1] == _MORE and columns == 1):
        return _TOKEN
    name, shift, at = np.uint64(0), np.uint64(0), start + 1 + (data[start + 1] == 47)
    while 97 <= data[at] | 32 <= 122 and shift < 64:
        name |= np.uint64(data[at] | 32) << shift
        shift += np.uint64(8)
        at += 1
    if (name == _DOC) | (name == _TEXT_TAG):
        return _BREAK_AND_NOTE
    if (name == _S) | (name == _P):
        return _BREAK
    return _GLUE if name == _G else _IGNORED


@helper
def _digits(data: Bytes, start: int) -> tuple[int, int]:
    """The number written at `start`, and where it ends."""
    value, at = 0, start
    while 48 <= data[at] <= 57 and at < start + 15:
        value = 10 * value + data[at] - 48
        at += 1
    return value, at


@helper
def _space_follows(data: Bytes, start: int, stop: int) -> bool:
    for at in range(start, stop - 12):
        if eight_bytes(data, at) == _SPACE_AF and eight_bytes(data, at + 5) == _AFTER_NO:
            return False
    return True


@helper
def _check_tree(heads: Ints, first: int, size: int, given: Ints, lines: Ints, visits: Ints) -> Fault:
    """Store a sentence's heads, unless one lies outside it or they run in a circle."""
    for word in range(size):
        if (given[word] < 0) != (given[0] < 0):
            return BAD_HEAD, lines[word if given[word] < 0 else 0], 0, 0
        if given[word] > size:
            return HEAD_OUTSIDE, lines[word], given[word], size
        heads[first + word] = first + given[word] - 1 if given[word] > 0 else ROOT if given[word] == 0 else UNPARSED
        visits[word] = -1
    for word in range(size):
        at = word
        while at >= 0 and visits[at] < 0:
            visits[at] = word
            at = given[at] - 1
        if at >= 0 and visits[at] == word:
            return CYCLE, lines[at], at + 1, 0
    return FINE, 0, 0, 0


@kernel
def scan(
    data: Bytes, size: int, layout: ColumnLayout, span: tuple[int, int], skip_bad: bool, out: Scan, work: Ints
) -> Fault:
    """Read `data[:size]`, which ends in two newlines. `work` is four rows of room for one sentence."""
    cuts, given, lines, visits = work[0], work[1], work[2], work[3]
    first = words = sentences = notes = 0  # the open sentence starts at token `first` and has `words` so far
    fault = (FINE, 0, 0, 0)
    range_start = range_end = range_size = 0
    range_space = True
    ended = False
    following = out.bounds[0] = 0
    while following < size:
        start = following
        while eight_bytes(data, start) & np.uint64(0xFFFFFF) == _BOM:
            start += 3
        stop, columns = _split(data, start, cuts)
        following = stop + 1
        if stop - start > LONGEST_LINE:
            return LONG_LINE, start, 0, 0
        while stop > start and data[stop - 1] <= _SPACE:
            columns -= data[stop - 1] == _TAB
            stop -= 1
        cuts[min(columns, MOST_COLUMNS + 1)] = stop
        kind = _kind(data, start, stop, columns, layout.vertical)

        number, after = words + 1, start
        if kind == _TOKEN and 0 <= layout.id < columns:
            number, after = _digits(data, cuts[layout.id] + 1)
        restarts = kind == _TOKEN and (ended or (number == 1 and layout.id >= 0 and data[after] != _DOT))
        if (restarts or kind <= _BREAK or kind == _BREAK_AND_NOTE) and (words or fault[0]):
            if not fault[0]:
                fault = _check_tree(out.heads, first, words, given, lines, visits)
            if fault[0] and not skip_bad:
                return fault
            if sentences == len(out.places):
                return NO_ROOM, 0, 0, 0
            # A skipped sentence keeps its place, without words, so that its comments do not pass to the next.
            out.places[sentences] = fault[1] if fault[0] else lines[0]
            first += 0 if fault[0] else words
            sentences += 1
            out.bounds[sentences] = first
            fault, words, range_end, ended = (FINE, 0, 0, 0), 0, 0, False
            number = number if layout.id >= 0 else 1

        if kind != _TOKEN:
            if _NOTE <= kind <= _BREAK_AND_NOTE:
                if notes == len(out.notes):
                    return NO_ROOM, 0, 0, 0
                out.notes[notes, 0], out.notes[notes, 1] = start, stop
                notes += 1
            elif kind == _GLUE and words:
                out.spaces[first + words - 1] = False
            continue
        if fault[0]:
            continue

        # Empty columns at a line's end were stripped with the spaces, and are harmless unless they are needed.
        written = columns
        for at in range(stop, following):
            written += data[at] == _TAB
        if columns < layout.needed or written < layout.width or (columns > layout.width and not layout.vertical):
            fault = (COLUMNS, start, columns, layout.width)
            continue
        space = not 0 <= layout.misc < columns or _space_follows(data, cuts[layout.misc] + 1, cuts[layout.misc + 1])
        form_start, form_size = cuts[layout.form] + 1, cuts[layout.form + 1] - cuts[layout.form] - 1
        if layout.id >= 0:
            if after == cuts[layout.id] + 1 or after != cuts[layout.id + 1]:
                last, end = _digits(data, after + 1)
                if not _DASH <= data[after] <= _DOT or end == after + 1 or end != cuts[layout.id + 1]:
                    fault = (BAD_ID, start, 0, 0)
                elif data[after] == _DASH:
                    range_start, range_end, range_size, range_space = words, last, form_size, space
                continue
            if number != words + 1:
                fault = (ID_ORDER, start, number, words + 1)
                continue
        if words == LONGEST_SENTENCE:
            fault = (LONG_SENTENCE, start, 0, 0)
            continue

        token, head, label = first + words, -1, 0
        if token == len(out.heads):
            return NO_ROOM, 0, 0, 0
        if layout.head >= 0:
            at, end = cuts[layout.head] + 1, cuts[layout.head + 1]
            if not (data[at] == _UNDERSCORE and end == at + 1):
                head, after = _digits(data, at)
                if after == at or after != end:
                    fault = (BAD_HEAD, start, 0, 0)
                    continue
            label = intern(out.labels, data, cuts[layout.deprel] + 1, cuts[layout.deprel + 1])
        type_id = intern(out.types, data, cuts[span[0]] + 1, cuts[span[1] + 1])
        if (type_id == FULL) | (label == FULL):
            return NO_ROOM, 0, 0, 0
        out.type_ids[token], out.label_ids[token], out.spaces[token] = type_id, label, space
        given[words], lines[words] = head, start
        words += 1

        if words <= range_end:  # parts that spell out their range ("do", "n't") are written together
            range_size -= form_size
            if words == range_end:
                out.spaces[token] = range_space
                for part in range(first + range_start, token):
                    out.spaces[part] = range_size != 0
        if layout.unmarked:
            mark = data[form_start]
            ended = form_size == 1 and ((mark == _DOT) | (mark == 33) | (mark == 63))
    out.totals[0], out.totals[1] = sentences, notes
    return FINE, 0, 0, 0
