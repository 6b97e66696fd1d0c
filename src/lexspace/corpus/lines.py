"""One line of a CoNLL or vertical file, for compiled code: its cells, and what kind of line it is."""

import numpy as np

from lexspace.arrays import Bytes, Ints
from lexspace.compiled import helper
from lexspace.corpus.layout import MOST_COLUMNS
from lexspace.corpus.machine import WINDOW, eight_bytes, lowest_bit, places_of

BLANK, SENTENCE_TAG, DOCUMENT_TAG, NOTE, TEXT, SENTENCE_ID, GLUE, OTHER_TAG, TOKEN = range(9)

_TAB, _NEWLINE, _SPACE, _HASH, _LESS, _MORE, _SLASH, _ZERO, _NINE, _SMALL_A, _SMALL_Z = b"\t\n #<>/09az"
_LOWER_CASE = 0x20  # the bit that sets an ASCII letter's case
_MOST_DIGITS = 15


def _as_number(text: bytes) -> np.uint64:
    """Up to eight bytes, as `eight_bytes` reads them."""
    return np.uint64(int.from_bytes(text, "little"))


_BOM, _BOM_MASK = _as_number(b"\xef\xbb\xbf"), _as_number(b"\xff\xff\xff")
_TEXT_COMMENT, _SENT_ID_COMMENT = _as_number(b"# text ="), _as_number(b"# sent_i")
_S, _P, _G, _DOC, _TEXT = map(_as_number, (b"s", b"p", b"g", b"doc", b"text"))
_NO_SPACE = b"SpaceAfter=No"
_NO_SPACE_SIZE, _NO_SPACE_HEAD, _NO_SPACE_TAIL = len(_NO_SPACE), _as_number(_NO_SPACE[:8]), _as_number(_NO_SPACE[-8:])


@helper
def split(data: Bytes, start: int, cuts: Ints) -> tuple[int, int, int, int]:
    """A line's start and end without byte-order marks and trailing space, its columns, and the next line's start.

    `cuts` receives the places between its cells.
    """
    while eight_bytes(data, start) & _BOM_MASK == _BOM:
        start += 3
    cuts[0] = start - 1
    columns, at = 1, start
    while True:
        tabs, newlines = places_of(data, at, _TAB), places_of(data, at, _NEWLINE)
        tabs &= (newlines - 1) & ~newlines  # only those before the first newline
        while tabs:
            cuts[min(columns, MOST_COLUMNS + 1)] = at + lowest_bit(tabs)
            columns += 1
            tabs &= tabs - 1
        if newlines:
            break
        at += WINDOW
    stop = newline = at + lowest_bit(newlines)
    while stop > start and data[stop - 1] <= _SPACE:
        stop -= 1
    columns -= tabs_in(data, stop, newline)
    cuts[min(columns, MOST_COLUMNS + 1)] = stop
    return start, stop, columns, newline + 1


@helper
def cell_start(cuts: Ints, column: int) -> int:
    return cuts[column] + 1


@helper
def cell_stop(cuts: Ints, column: int) -> int:
    return cuts[column + 1]


@helper
def tabs_in(data: Bytes, start: int, stop: int) -> int:
    count = 0
    for at in range(start, stop):
        if data[at] == _TAB:
            count += 1
    return count


@helper
def kind_of(data: Bytes, start: int, stop: int, columns: int, vertical: bool) -> int:
    if start == stop:
        return BLANK
    if data[start] == _HASH and not vertical:
        opening = eight_bytes(data, start)
        if opening == _TEXT_COMMENT:
            return TEXT
        return SENTENCE_ID if opening == _SENT_ID_COMMENT else NOTE
    if not (vertical and data[start] == _LESS and data[stop - 1] == _MORE and columns == 1):
        return TOKEN
    name = _tag_name(data, start + 2 if data[start + 1] == _SLASH else start + 1)
    if name == _DOC or name == _TEXT:
        return DOCUMENT_TAG
    if name == _S or name == _P:
        return SENTENCE_TAG
    return GLUE if name == _G else OTHER_TAG


@helper
def text_start(data: Bytes, start: int, stop: int) -> int:
    """Where the sentence begins in a `# text =` line."""
    at = start + 8
    while at < stop and data[at] == _SPACE:
        at += 1
    return at


@helper
def is_break(kind: int) -> bool:
    return kind == BLANK or kind == SENTENCE_TAG or kind == DOCUMENT_TAG


@helper
def _tag_name(data: Bytes, start: int) -> np.uint64:
    """Its first eight letters in lower case, as a number."""
    name = np.uint64(0)
    for place in range(8):
        letter = data[start + place] | _LOWER_CASE
        if letter < _SMALL_A or letter > _SMALL_Z:
            break
        name |= np.uint64(letter) << np.uint64(8 * place)
    return name


@helper
def digits(data: Bytes, start: int) -> tuple[int, int]:
    """The number written at `start`, and where it ends."""
    value, at = 0, start
    while data[at] >= _ZERO and data[at] <= _NINE and at < start + _MOST_DIGITS:
        value = 10 * value + data[at] - _ZERO
        at += 1
    return value, at


@helper
def space_follows(data: Bytes, cuts: Ints, misc: int, columns: int) -> bool:
    """Unless the line has the column `misc`, and that says `SpaceAfter=No`."""
    if misc < 0 or misc >= columns:
        return True
    for at in range(cell_start(cuts, misc), cell_stop(cuts, misc) - _NO_SPACE_SIZE + 1):
        if eight_bytes(data, at) == _NO_SPACE_HEAD and eight_bytes(data, at + _NO_SPACE_SIZE - 8) == _NO_SPACE_TAIL:
            return False
    return True
