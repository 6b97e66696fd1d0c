"""Numbers for byte strings, in order of first sight, without a Python object for any of them."""

from typing import Any, NamedTuple

import numpy as np

from lexspace.arrays import Bytes, Ints
from lexspace.compiled import helper, kernel
from lexspace.corpus.machine import PADDING, eight_bytes, prefetch
from lexspace.strings import NEWLINE, line_starts

FULL = -1
_MIX = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio, as in Fibonacci hashing
_ALL = np.uint64(0xFFFFFFFFFFFFFFFF)
_HALF, _LOW_HALF = np.uint64(32), np.uint64(0xFFFFFFFF)
_GROWTH = 3
_AHEAD = 8  # lines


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
        starts = line_starts(text)
        count, size = len(self) + len(starts) - 1, len(self.strings.text()) + len(text)
        if count >= len(self.strings.starts) or size + PADDING > len(self.strings.pool):
            self._grow(count, _GROWTH * size)
        numbers, codes = np.empty(len(starts) - 1, np.int32), np.zeros(len(starts) + 3 * _AHEAD, np.uint64)
        _intern_lines(self.strings, np.concatenate([text, np.zeros(PADDING, np.uint8)]), starts, codes, numbers)
        return numbers

    def _grow(self, strings: int, size: int) -> None:
        old, new = self.strings, Strings.with_room(strings, size)
        new.used[0] = len(self)
        new.starts[: len(self) + 1] = old.starts[: len(self) + 1]
        new.pool[: len(old.text())] = old.text()
        _move_slots(old.slots, new.slots)
        self.strings = new


@helper
def intern(table: Strings, data: Bytes, start: int, stop: int) -> int:
    """The number of `data[start:stop]`, or FULL."""
    return _intern(table, data, start, stop - start, _hash(data, start, stop - start))


@helper
def _intern(table: Strings, data: Bytes, start: int, size: int, code: np.uint64) -> int:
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
def _intern_lines(table: Strings, data: Bytes, starts: Ints, codes: Ints, numbers: Ints) -> None:
    """A large table lies outside the processor's cache, so a line's slot, start and string are fetched ahead."""
    last_slot = np.uint64(len(table.slots) - 1)
    for line in range(len(numbers)):
        codes[line] = _hash(data, starts[line], starts[line + 1] - starts[line] - 1)
    for line in range(len(numbers)):
        prefetch(table.slots, np.int64(codes[line + 3 * _AHEAD] & last_slot))
        prefetch(table.starts, _first_candidate(table, codes[line + 2 * _AHEAD]))
        prefetch(table.pool, table.starts[_first_candidate(table, codes[line + _AHEAD])])
        numbers[line] = _intern(table, data, starts[line], starts[line + 1] - starts[line] - 1, codes[line])


@helper
def _first_candidate(table: Strings, code: np.uint64) -> int:
    number: Any = np.int64(table.slots[code & np.uint64(len(table.slots) - 1)] & _LOW_HALF) - 1
    return max(number, 0)


@kernel
def _move_slots(old: Ints, new: Ints) -> None:
    last_slot = np.uint64(len(new) - 1)
    for entry in old:
        if entry:
            slot = (entry >> _HALF) & last_slot
            while new[slot]:
                slot = (slot + np.uint64(1)) & last_slot
            new[slot] = entry
