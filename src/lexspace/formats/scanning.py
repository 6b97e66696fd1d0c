"""Compiled loops over the bytes of text vectors. Callers pass spans that lie within `data`."""

from typing import Any

import numpy as np

from lexspace.arrays import Bytes, Floats, Ints
from lexspace.compiled import helper, kernel

_POWERS = 10.0 ** np.arange(309)
_TAB, _RETURN, _SPACE, _PLUS, _MINUS, _POINT, _ZERO, _E, _COMMA, _QUOTE = b'\t\r +-.0e,"'
_NAN, _INF = (int.from_bytes(word) for word in (b"nan", b"inf"))
_LOWER = 0x20  # the bit that makes an ASCII letter lower case
_FULL = 10**17  # one more digit might overflow
_ONE = np.uint64(1)  # unsigned positions spare each access the test for a negative index


@helper
def _blank(byte: int, separator: int) -> bool:
    return (byte == _SPACE) | (byte == _TAB) | (byte == _RETURN) | (byte == separator)


@kernel
def measure_lines(data: Bytes, starts: Ints, stops: Ints, separator: int, key_stops: Ints, counts: Ints) -> None:
    """Find where each line's first field stops, and count the fields after it. Only CSV has quoted keys."""
    for line in range(len(starts)):
        at, stop = starts[line], stops[line]
        quotable, quoted = separator == _COMMA and at < stop and data[at] == _QUOTE, False
        while at < stop and (quoted or not (data[at] == separator or (separator == _SPACE and data[at] == _TAB))):
            quoted ^= quotable & (data[at] == _QUOTE)
            at += 1
        key_stops[line] = at
        rest = data[at:stop]
        count = 0
        for before in range(len(rest) - 1):
            count += _blank(rest[before], separator) & (not _blank(rest[before + 1], separator))
        counts[line] = count


@helper
def _sign(data: Bytes, at: Any, stop: Any) -> tuple[Any, int]:
    byte = data[at] if at < stop else _SPACE
    return at + np.uint64((byte == _MINUS) | (byte == _PLUS)), -1 if byte == _MINUS else 1


@helper
def _digits(data: Bytes, at: Any, stop: Any, value: int) -> tuple[Any, int, int]:
    """Append a run of digits to `value` while it has room. Return the run's end, the value and how many it took."""
    taken = 0
    while at < stop:
        digit = data[at] - _ZERO
        if np.uint64(digit) > np.uint64(9):
            break
        if value < _FULL:
            value = 10 * value + digit
            taken += 1
        at += _ONE
    return at, value, taken


@helper
def _number(data: Bytes, start: Any, stop: Any) -> tuple[Any, float, bool]:
    """Where the number at `start` ends, its value, and whether it is one. An infinity is read as NaN."""
    first, sign = _sign(data, start, stop)
    at, digits, taken = _digits(data, first, stop, 0)
    exponent: Any = np.int64(at - first) - taken
    if at < stop and data[at] == _POINT:
        first += _ONE
        at, digits, taken = _digits(data, at + _ONE, stop, digits)
        exponent -= taken
    if at == first:
        word = 0
        while at < stop and word < 1 << 16:
            word = word << 8 | data[at] | _LOWER
            at += _ONE
        return at, np.nan, (word == _NAN) | (word == _INF)
    if at < stop and data[at] | _LOWER == _E:
        first, direction = _sign(data, at + _ONE, stop)
        at, power, taken = _digits(data, first, stop, 0)
        exponent += direction * power
    scale = _POWERS[min(abs(exponent), len(_POWERS) - 1)]
    return at, sign * (digits / scale if exponent < 0 else digits * scale), at != first


@kernel
def parse_rows(data: Bytes, starts: Ints, stops: Ints, separator: int, out: Floats) -> tuple[int, int]:
    """Fill `out` from the spans. Return the row and column of the first field that is no number, or (-1, -1)."""
    for row in range(len(starts)):
        at, stop = np.uint64(starts[row]), np.uint64(stops[row])
        for column in range(out.shape[1]):
            while at < stop and _blank(data[at], separator):
                at += _ONE
            at, value, valid = _number(data, at, stop)
            if not valid or (at < stop and not _blank(data[at], separator)):
                return row, column
            out[row, column] = value
    return -1, -1
