"""Numbers for byte strings, in order of first sight, without a Python object for any of them."""

from typing import Any, NamedTuple

import numpy as np

from lexspace.arrays import Bytes, Ints
from lexspace.compiled import helper, kernel
from lexspace.corpus.machine import PADDING, eight_bytes, lowest_bit, places_of

FULL = -1
_MIX = np.uint64(0x9E3779B97F4A7C15)
_ALL = np.uint64(0xFFFFFFFFFFFFFFFF)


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

    def add(self, text: Bytes) -> Ints:
        """The number of each line of `text`."""
        lines, known = int(np.count_nonzero(text == 10)), self.strings.text()
        count, size = int(self.strings.used[0] + lines), len(known) + len(text)
        if count >= len(self.strings.starts) or size + PADDING > len(self.strings.pool):
            self.strings = Strings.with_room(count, 3 * size)
            self._add(known, int(np.count_nonzero(known == 10)))
        return self._add(text, lines)

    def _add(self, text: Bytes, lines: int) -> Ints:
        numbers = np.empty(lines, np.int32)
        _intern_lines(self.strings, np.concatenate([text, np.zeros(PADDING, np.uint8)]), numbers)
        return numbers


@helper
def intern(table: Strings, data: Bytes, start: int, stop: int) -> int:
    """The number of `data[start:stop]`, or FULL."""
    slots, starts, pool, used = table
    size = stop - start
    whole = size & ~7
    tail_mask = ~(_ALL << np.uint64(8 * (size & 7)))
    tail = eight_bytes(data, start + whole) & tail_mask
    code = (tail + np.uint64(size)) * _MIX
    for at in range(0, whole, 8):
        code = (code ^ (code >> np.uint64(29)) ^ eight_bytes(data, start + at)) * _MIX
    code = ((code ^ (code >> np.uint64(32))) * _MIX) >> np.uint64(32)

    last = np.uint64(len(slots) - 1)
    slot = code & last
    while slots[slot]:
        if slots[slot] >> np.uint64(32) == code:
            number: Any = np.int64(slots[slot] & np.uint64(0xFFFFFFFF)) - 1
            home = starts[number]
            if starts[number + 1] - home == size + 1:
                difference = (eight_bytes(pool, home + whole) & tail_mask) ^ tail
                for at in range(0, whole, 8):
                    difference |= eight_bytes(pool, home + at) ^ eight_bytes(data, start + at)
                if not difference:
                    return number
        slot = (slot + np.uint64(1)) & last

    number = used[0]
    home = starts[number]
    if number + 1 >= len(starts) or home + size + 1 + PADDING > len(pool):
        return FULL
    for at in range(size):
        pool[home + at] = data[start + at]
    pool[home + size] = 10
    starts[number + 1] = home + size + 1
    slots[slot] = code << np.uint64(32) | np.uint64(number + 1)
    used[0] = number + 1
    return number


@kernel
def _intern_lines(table: Strings, data: Bytes, numbers: Ints) -> None:
    start = 0
    for line in range(len(numbers)):
        stop = start
        while not places_of(data, stop, 10):
            stop += 64
        stop += lowest_bit(places_of(data, stop, 10))
        numbers[line] = intern(table, data, start, stop)
        start = stop + 1
