"""A corpus file of any size, as pieces that hold whole sentences."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from mmap import ACCESS_READ, mmap
from pathlib import Path

from lexspace.corpus.layout import ColumnLayout
from lexspace.corpus.open_documents import open_document
from lexspace.errors import LexspaceError, at_line
from lexspace.inputs.decoding import as_utf8
from lexspace.inputs.files import compression, in_bytes

# A line that is no comment, range or empty node, before the comments and the first word of another sentence.
_CONLL_END = re.compile(rb"\n(?!#|1-|0\.|\xef\xbb\xbf)[^\n]*\n(?=(?:#[^\n]*\n)*+1[\t-])")
_VERTICAL_END = re.compile(rb"\n(?:</[sS]>)?\r?\n|\n(?=<[sS][ >])")
_UNMARKED_END = re.compile(rb"\n[.!?]\t[^\n]*\n")
_LONGEST_UNBROKEN = 1 << 26
_FIRST_LOOK = 1 << 14  # bytes in which to search for a sentence's end


@dataclass(frozen=True)
class AnnotatedFile:
    path: Path
    layout: ColumnLayout
    encoding: str

    def line_number(self, offset: int) -> int:
        """The line that holds a byte. Only an error needs it, so nothing else counts lines."""
        lines = 1
        with as_utf8(self.path, self.encoding) as read:
            while offset > 0 and (data := read(1 << 24)):
                lines += data.count(b"\n", 0, offset)
                offset -= len(data)
        return lines


@dataclass(frozen=True)
class Piece:
    file: AnnotatedFile
    start: int  # counted in the file's bytes after decompression, as UTF-8
    size: int
    header: bytes  # the lines that opened the document which this piece continues
    data: bytes | None  # None if the bytes stand in the file as they are, where any worker can read them

    @property
    def path(self) -> Path:
        return self.file.path

    @property
    def layout(self) -> ColumnLayout:
        return self.file.layout

    def line_number(self, offset: int) -> int:
        return self.file.line_number(self.start + offset)

    def read_into(self, buffer: memoryview) -> None:
        if self.data is not None:
            buffer[:] = self.data
            return
        with self.path.open("rb") as file:
            file.seek(self.start)
            if file.readinto(buffer) != self.size:
                raise LexspaceError(f"{self.path} changed while it was being read. Run the command again.")


def pieces(file: AnnotatedFile, size: int) -> Iterator[Piece]:
    """Cut a file at the first end of a sentence after every `size` bytes."""
    if file.encoding != "utf-8" or compression(file.path):
        return _unpacked_pieces(file, size)
    return _pieces_in_place(file, size)


def _unpacked_pieces(file: AnnotatedFile, size: int) -> Iterator[Piece]:
    start, header = 0, b""
    with as_utf8(file.path, file.encoding) as read:
        data = read(size)
        while data:
            tail, rest = _to_sentence_end(file, read, start + size, size)
            data += tail
            yield Piece(file, start, len(data), header, data)
            if following := rest + read(size):
                header = open_document(data, 0, len(data), header, file.layout.vertical, opens_file=not start)
            start, data = start + len(data), following


def _pieces_in_place(file: AnnotatedFile, size: int) -> Iterator[Piece]:
    start, header = 0, b""
    total = file.path.stat().st_size
    while total - start > size:
        with file.path.open("rb") as raw, mmap(raw.fileno(), 0, access=ACCESS_READ) as mapped:
            raw.seek(start + size)
            tail, _ = _to_sentence_end(file, raw.read, start + size, size)
            stop = start + size + len(tail)
            next_header = open_document(mapped, start, stop, header, file.layout.vertical, opens_file=not start)
        yield Piece(file, start, stop - start, header, None)
        start, header = stop, next_header
    if start < total:
        yield Piece(file, start, total - start, header, None)


def _to_sentence_end(file: AnnotatedFile, read: Callable[[int], bytes], offset: int, size: int) -> tuple[bytes, bytes]:
    """What comes up to the next end of a sentence, and what was read beyond it."""
    if file.layout.unmarked:
        ending = _UNMARKED_END
    else:
        ending = _VERTICAL_END if file.layout.vertical else _CONLL_END
    tail = b""
    while more := read(max(len(tail), min(size, _FIRST_LOOK))):
        tail += more
        if found := ending.search(tail):
            return tail[: found.end()], tail[found.end() :]
        if len(tail) > _LONGEST_UNBROKEN:
            cause = f"no sentence ends in the next {in_bytes(_LONGEST_UNBROKEN)}. Is this a corpus file?"
            raise at_line(file.path, file.line_number(offset), cause)
    return tail, b""
