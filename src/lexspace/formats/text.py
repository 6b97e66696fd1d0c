"""Vectors as lines of text: word2vec, fastText, GloVe, and bare rows of numbers."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from lexspace.arrays import Bytes, Floats, Ints, offsets, ranges
from lexspace.errors import LexspaceError, at_line
from lexspace.formats.rows import CHUNK, Scanned, check_count, decode_keys, join_keys, scanning
from lexspace.formats.scanning import measure_lines, parse_rows
from lexspace.formats.sniffing import NUMBER, TextLayout
from lexspace.space.matrices import LazyRows

LONGEST_LINE = 32 << 20
_FIELD = re.compile(rb"[^ \t\r]+")


@dataclass(frozen=True)
class _Spans:
    """Where the numbers of each row lie."""

    path: Path
    data: Bytes
    starts: Ints
    stops: Ints
    lines: Ints
    layout: TextLayout

    def parse(self, rows: Ints) -> Floats:
        out = np.empty((len(rows), self.layout.dimensions), np.float32)
        row, column = parse_rows(self.data, self.starts[rows], self.stops[rows], ord(self.layout.separator), out)
        if row >= 0:
            at, separator = rows[row], self.layout.separator.encode()
            fields = _FIELD.findall(self.data[self.starts[at] : self.stops[at]].tobytes().replace(separator, b" "))
            field = b"".join(fields[column : column + 1])[:40].decode(errors="replace")
            raise at_line(self.path, self.lines[at], f"{field!r} is not a number. Fix or remove the line.")
        return out


def read_text(path: Path, layout: TextLayout) -> tuple[pl.Series | None, LazyRows]:
    """Index the keys and check each row's length. Numbers are parsed when their row is asked for."""
    keys, spans = [], []
    with scanning(path) as source:
        position = sum(len(source.readline(LONGEST_LINE)) for _ in range(layout.skip))
        line = layout.skip + 1
        for chunk in _whole_lines(source, path):
            if not position and chunk.startswith(BOM_UTF8):
                chunk, position = chunk.removeprefix(BOM_UTF8), len(BOM_UTF8)
            found, starts, stops, lines, count = _index(chunk, layout, path, line)
            keys.append(found)
            spans.append((starts + position, stops + position, lines))
            position, line = position + len(chunk), line + count
        data = source.mapped()
    rows = sum(map(len, keys))
    if layout.rows is not None:
        check_count(path, rows, layout.rows)
    starts, stops, lines = map(np.concatenate, zip(*spans, strict=True))
    parser = _Spans(path, data, starts, stops, lines, layout)
    return join_keys(keys, path) if layout.keyed else None, LazyRows((rows, layout.dimensions), parser.parse)


def _whole_lines(file: Scanned, path: Path) -> Iterator[bytes]:
    while chunk := file.read(CHUNK):
        rest = file.readline(LONGEST_LINE)
        if len(rest) == LONGEST_LINE:
            raise LexspaceError(f"{path} has a line of more than {LONGEST_LINE >> 20} MB, the limit for a vector.")
        yield chunk + rest if (rest or chunk).endswith(b"\n") else chunk + rest + b"\n"


def _index(chunk: bytes, layout: TextLayout, path: Path, line: int) -> tuple[pl.Series, Ints, Ints, Ints, int]:
    """A chunk's keys, the spans of their numbers, their line numbers, and how many lines it has."""
    data = np.frombuffer(chunk, np.uint8)
    stops = np.flatnonzero(data == ord("\n"))
    starts = np.concatenate([[0], stops[:-1] + 1])
    key_stops, counts = np.empty_like(stops), np.empty_like(stops)
    measure_lines(data, starts, stops, ord(layout.separator), key_stops, counts)
    if not layout.keyed:
        counts, key_stops = counts + (key_stops > starts), starts

    kept = np.ones(len(stops), bool)
    for at in np.flatnonzero(counts != layout.dimensions).tolist():
        text = chunk[starts[at] : stops[at]]
        is_empty_csv_row = layout.separator == "," and text.rstrip().endswith(b",,") and not counts[at]
        if not text.strip() or is_empty_csv_row:
            kept[at] = False
            continue
        extra = counts[at] - layout.dimensions
        may_have_spaces = extra > 0 and layout.keyed and layout.separator == " "
        length = _spaced_key(text, key_stops[at] - starts[at], extra) if may_have_spaces else 0
        if not length:
            cause = f"{counts[at]:,} numbers, where a row has {layout.dimensions:,}"
            fix = "Fix or remove the line; if it is the last, the file is truncated."
            raise at_line(path, line + at, f"{cause}. {fix}")
        key_stops[at] = starts[at] + length

    starts, key_stops = starts[kept], key_stops[kept]
    letters = data[ranges(starts, key_stops + 1)]
    letters[offsets(key_stops + 1 - starts)[1:] - 1] = ord("\n")
    keys = decode_keys(letters.tobytes())
    if layout.separator == ",":
        keys = keys.str.replace(r'^"(.*)"$', "${1}").str.replace_all('""', '"', literal=True).str.strip_chars()
    return keys, key_stops, stops[kept], line + np.flatnonzero(kept), len(stops)


def _spaced_key(text: bytes, first_stop: int, extra: int) -> int:
    """The length of a key that holds spaces, or 0 if its last word is rather one number too many.

    `Apollo 11` and `Web 2.0` pass as keys where no number of the row is written so briefly.
    """
    fields = _FIELD.finditer(text, first_stop)
    last = [next(fields) for _ in range(extra)][-1]
    if NUMBER.fullmatch(last[0]):
        decimals = len(last[0].partition(b".")[2])
        if decimals > 1 or any(len(field[0].partition(b".")[2]) <= 2 * decimals for field in fields):
            return 0
    return last.end()
