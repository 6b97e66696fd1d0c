"""Compiled loops over the bytes of text vectors. Callers pass spans that lie within `data`."""

import numpy as np

from lexspace.arrays import Bytes, Floats, Ints
from lexspace.compiled import helper, kernel

_POWERS = 10.0 ** np.arange(309)
_TAB, _RETURN, _SPACE, _PLUS, _MINUS, _POINT, _ZERO, _E = b"\t\r +-.0e"
_NAN, _INF = (int.from_bytes(word) for word in (b"nan", b"inf"))
_LOWER = 0x20
_FULL = 10**17


@helper
def _blank(byte: int) -> bool:
    return (byte == _SPACE) | (byte == _TAB) | (byte == _RETURN)


@kernel
def measure_lines(data: Bytes, starts: Ints, stops: Ints, tabbed: bool, key_stops: Ints, counts: Ints) -> None:
    """Find where each line's first field stops, and count the fields after it. A `tabbed` one runs up to a tab."""
    for line in range(len(starts)):
        at, stop = starts[line], stops[line]
        while at < stop and not (data[at] == _TAB if tabbed else _blank(data[at])):
            at += 1
        key_stops[line] = at
        rest = data[at:stop]
        count = 0
        for before in range(len(rest) - 1):
            count += _blank(rest[before]) & (not _blank(rest[before + 1]))
        counts[line] = count


@kernel
def parse_rows(data: Bytes, starts: Ints, stops: Ints, out: Floats) -> tuple[int, int]:
    """Fill `out` from the spans. Return the row and column of the first field that is no number, or (-1, -1)."""
    one = np.uint64(1)  # unsigned positions spare each access the test for a negative index
    for row in range(len(starts)):
        at, stop = np.uint64(starts[row]), np.uint64(stops[row])
        for column in range(out.shape[1]):
            while at < stop and _blank(data[at]):
                at += one
            if at >= stop:
                return row, column
            negative = data[at] == _MINUS
            at += np.uint64(negative | (data[at] == _PLUS))

            first, digits, exponent = at, 0, 0
            while at < stop and 0 <= (digit := np.int64(data[at]) - _ZERO) <= 9:
                if digits < _FULL:
                    digits = 10 * digits + digit
                else:
                    exponent += 1
                at += one
            if at < stop and data[at] == _POINT:
                at += one
                first += one
                while at < stop and 0 <= (digit := np.int64(data[at]) - _ZERO) <= 9:
                    if digits < _FULL:
                        digits = 10 * digits + digit
                        exponent -= 1
                    at += one

            if at == first:
                word = 0
                while at < stop and not _blank(data[at]) and word < _FULL >> 8:
                    word = word << 8 | data[at] | _LOWER
                    at += one
                if word != _NAN and word != _INF:
                    return row, column
                out[row, column] = np.nan
                continue

            if at + one < stop and data[at] | _LOWER == _E:
                at += one
                sign = -1 if data[at] == _MINUS else 1
                at += np.uint64((data[at] == _MINUS) | (data[at] == _PLUS))
                first, power = at, 0
                while at < stop and 0 <= (digit := np.int64(data[at]) - _ZERO) <= 9:
                    power = min(10 * power + digit, 9999)
                    at += one
                if at == first:
                    return row, column
                exponent += sign * power
            if at < stop and not _blank(data[at]):
                return row, column
            scale = _POWERS[min(abs(exponent), len(_POWERS) - 1)]
            value = digits / scale if exponent < 0 else digits * scale
            out[row, column] = value * (1 - 2 * negative)
    return -1, -1
