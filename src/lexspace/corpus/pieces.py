"""A corpus file of any size, as pieces that hold whole sentences."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from mmap import ACCESS_READ, mmap
from pathlib import Path

from lexspace.corpus.layout import ColumnLayout
from lexspace.errors import LexspaceError, at_line
from lexspace.inputs.files import compression, reading

_CONLL_END = re.compile(rb"\n(?!#|1-|0\.|\xef\xbb\xbf)[^\n]*\n(?=(?:#[^\n]*\n)*+1[\t-])")
_VERTICAL_END = re.compile(rb"\n(?:</[sS]>)?\r?\n|\n(?=<[sS][ >])")
_UNMARKED_END = re.compile(rb"\n[.!?]\t[^\n]*\n")
_COMMENTS = re.compile(rb"(?:(?:\xef\xbb\xbf)?#[^\n]*\n)*")
_LONGEST_UNBROKEN = 1 << 26


@dataclass(frozen=True)
class Piece:
    path: Path
    layout: ColumnLayout
    start: int  # counted in the file's bytes after decompression, as UTF-8
    size: int
    header: bytes  # the lines that opened the document which this piece continues
    data: bytes | None  # None if the bytes stand in the file as they are, where any worker can read them

    def read_into(self, buffer: memoryview) -> None:
        if self.data is not None:
            buffer[:] = self.data
            return
        with self.path.open("rb") as file:
            file.seek(self.start)
            if file.readinto(buffer) != self.size:
                raise LexspaceError(f"{self.path} changed while it was being read. Run the command again.")


def pieces(path: Path, layout: ColumnLayout, size: int, encoding: str | None) -> Iterator[Piece]:
    """Cut a file at the first end of a sentence after every `size` bytes."""
    ending = _UNMARKED_END if layout.unmarked else _VERTICAL_END if layout.vertical else _CONLL_END
    start, header = 0, b""

    def to_sentence_end(read: Callable[[int], bytes]) -> tuple[bytes, bytes]:
        tail = b""
        while not (found := ending.search(tail)) and (more := read(max(len(tail), min(size, 1 << 14)))):
            tail += more
            if len(tail) > _LONGEST_UNBROKEN:
                cause = f"no sentence ends in the next {_LONGEST_UNBROKEN >> 20} MB. Is this a corpus file?"
                raise at_line(path, line_number(path, start + size, encoding), cause)
        return (tail[: found.end()], tail[found.end() :]) if found else (tail, b"")

    if encoding or compression(path):
        with _utf8(path, encoding) as read:
            data = read(size)
            while data:
                tail, rest = to_sentence_end(read)
                data += tail
                yield Piece(path, layout, start, len(data), header, data)
                if following := rest + read(size):
                    header = _open_document(data, 0, len(data), header, layout.vertical, top=not start)
                start, data = start + len(data), following
        return

    total = path.stat().st_size
    while total - start > size:
        with path.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as mapped:
            file.seek(start + size)
            stop = start + size + len(to_sentence_end(file.read)[0])
            piece = Piece(path, layout, start, stop - start, header, None)
            start, header = stop, _open_document(mapped, start, stop, header, layout.vertical, top=not start)
        yield piece
    if start < total:
        yield Piece(path, layout, start, total - start, header, None)


def line_number(path: Path, offset: int, encoding: str | None) -> int:
    """The line that holds a byte. Only an error needs it, so nothing else counts lines."""
    lines = 1
    with _utf8(path, encoding) as read:
        while offset > 0 and (data := read(1 << 24)):
            lines += data.count(b"\n", 0, offset)
            offset -= len(data)
    return lines


@contextmanager
def _utf8(path: Path, encoding: str | None) -> Iterator[Callable[[int], bytes]]:
    with reading(path) as file:
        if encoding is None:
            yield file.read
            return
        text = io.TextIOWrapper(file, encoding, newline="")
        try:
            yield lambda size: text.read(size).encode()
        except UnicodeError as error:
            raise LexspaceError(f"{path} is not in {encoding}: {error}. Pass another --encoding.") from None


def _open_document(data: bytes | mmap, start: int, stop: int, earlier: bytes, vertical: bool, top: bool) -> bytes:
    """The header of the document that is still open at the end of `data[start:stop]`."""

    def line_start(at: int) -> int:
        return max(data.rfind(b"\n", start, at) + 1, start)

    def last_line(text: bytes, *openings: bytes) -> int:
        """Where the last line starts that holds `text` right after one of `openings`, or -1."""
        at = stop
        while (at := data.rfind(text, start, at)) >= 0:
            if data[line_start(at) : at].strip(b"\xef\xbb\xbf \t") in openings:
                return line_start(at)
            at = line_start(at) + 16 if at - line_start(at) > 16 else at
        return -1

    if vertical:
        tags = []
        for name in (b"doc", b"text"):
            if (at := max(last_line(b"<" + name, b""), last_line(b"</" + name, b""))) >= 0:
                tags.append((at, data[at : data.find(b"\n", at) + 1]))
            elif found := re.search(rb"(?m)^(\xef\xbb\xbf)?\s*</?%b.*\n" % name, earlier):
                tags.append((found.start() - len(earlier), found[0]))
        return b"".join(line for _, line in sorted(tags))
    if (at := last_line(b"newdoc", b"#")) < 0 and not top:
        return earlier
    at = max(at, start)
    while at > start and data[line_start(at - 1) : at].lstrip(b"\xef\xbb\xbf").startswith(b"#"):
        at = line_start(at - 1)
    block = _COMMENTS.match(data, at)
    return bytes(block[0]) if block else b""
