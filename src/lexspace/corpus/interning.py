"""Numbers for byte strings, in order of first sight, without a Python object for any of them."""

from typing import Any, NamedTuple

import numpy as np

from lexspace.arrays import Bytes, Ints
from lexspace.compiled import helper, kernel
from lexspace.corpus.machine import PADDING, WINDOW, eight_bytes, lowest_bit, places_of
from lexspace.strings import NEWLINE

FULL = -1
_MIX = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio, as in Fibonacci hashing
_ALL = np.uint64(0xFFFFFFFFFFFFFFFF)
_HALF, _LOW_HALF = np.uint64(32), np.uint64(0xFFFFFFFF)
_GROWTH = 3


class Strings(NamedTuple):
    """A hash table, as arrays that compiled code can fill."""

    slots: Ints  # the hash's high half, and the string's number + 1
    starts: Ints  # where each string starts in the pool
    pool: Bytes  # the strings, each ended by a newline
    used: Ints  # one number: how many there are

    @classmethod
    def with_room(cls, strings: int, size: int) -> "Strings":
        slots = 1 << (2 * strings + 1).bit_length()
        pool = np.empty(size + PADDING, np.uint8)
        return cls(np.zeros(slots, np.uint64), np.zeros(slots // 2 + 1, np.int64), pool, np.zeros(1, np.int64))

    def text(self) -> Bytes:
        return self.pool[: self.starts[self.used[0]]]


class Interner:
    """A table that grows as lines are added."""

    def __init__(self) -> None:
        self.strings = Strings.with_room(0, 0)

    def __len__(self) -> int:
        return int(self.strings.used[0])

    def add(self, text: Bytes) -> Ints:
        """The number of each line of `text`."""
        lines, known, known_lines = int(np.count_nonzero(text == NEWLINE)), self.strings.text(), len(self)
        count, size = known_lines + lines, len(known) + len(text)
        if count >= len(self.strings.starts) or size + PADDING > len(self.strings.pool):
            self.strings = Strings.with_room(count, _GROWTH * size)
            self._add(known, known_lines)
        return self._add(text, lines)

    def _add(self, text: Bytes, lines: int) -> Ints:
        numbers = np.empty(lines, np.int32)
        _intern_lines(self.strings, np.concatenate([text, np.zeros(PADDING, np.uint8)]), numbers)
        return numbers


@helper
def intern(table: Strings, data: Bytes, start: int, stop: int) -> int:
    """The number of `data[start:stop]`, or FULL."""
    size = stop - start
    code = _hash(data, start, size)
    last_slot = np.uint64(len(table.slots) - 1)
    slot = code & last_slot
    while table.slots[slot]:
        if table.slots[slot] >> _HALF == code:
            number: Any = np.int64(table.slots[slot] & _LOW_HALF) - 1
            home = table.starts[number]
            if table.starts[number + 1] - home == size + 1 and _are_equal(table.pool, home, data, start, size):
                return number
        slot = (slot + np.uint64(1)) & last_slot

    number = table.used[0]
    home = table.starts[number]
    if number + 1 >= len(table.starts) or home + size + 1 + PADDING > len(table.pool):
        return FULL
    for at in range(size):
        table.pool[home + at] = data[start + at]
    table.pool[home + size] = NEWLINE
    table.starts[number + 1] = home + size + 1
    table.slots[slot] = (code << _HALF) | np.uint64(number + 1)
    table.used[0] = number + 1
    return number


@helper
def _tail(data: Bytes, start: int, size: int) -> np.uint64:
    """The bytes of a string that are left after its whole groups of eight."""
    spare = size & 7
    return eight_bytes(data, start + size - spare) & ~(_ALL << np.uint64(8 * spare))


@helper
def _hash(data: Bytes, start: int, size: int) -> np.uint64:
    """32 bits."""
    code = (_tail(data, start, size) + np.uint64(size)) * _MIX
    for at in range(0, size & ~7, 8):
        code = (code ^ (code >> np.uint64(29)) ^ eight_bytes(data, start + at)) * _MIX
    return ((code ^ (code >> _HALF)) * _MIX) >> _HALF


@helper
def _are_equal(one: Bytes, start: int, other: Bytes, other_start: int, size: int) -> bool:
    difference = _tail(one, start, size) ^ _tail(other, other_start, size)
    for at in range(0, size & ~7, 8):
        difference |= eight_bytes(one, start + at) ^ eight_bytes(other, other_start + at)
    return not difference


@kernel
def _intern_lines(table: Strings, data: Bytes, numbers: Ints) -> None:
    start = 0
    for line in range(len(numbers)):
        stop = start
        while not places_of(data, stop, NEWLINE):
            stop += WINDOW
        stop += lowest_bit(places_of(data, stop, NEWLINE))
        numbers[line] = intern(table, data, start, stop)
        start = stop + 1
