"""A corpus file of any size, as pieces that hold whole sentences."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from lexspace.corpus.layout import Layout
from lexspace.errors import LexspaceError, at_line
from lexspace.files import reading

_CONLL_END = re.compile(rb"\n(?!#|1-|0\.|\xef\xbb\xbf)[^\n]*\n(?=(?:#[^\n]*\n)*+1[\t-])")
_VERTICAL_END = re.compile(rb"\n(?:</[sS]>)?\r?\n|\n(?=<[sS][ >])")
_UNMARKED_END = re.compile(rb"\n[.!?]\t[^\n]*\n")
_COMMENTS = re.compile(rb"(?:(?:\xef\xbb\xbf)?#[^\n]*\n)*")
_LONGEST_UNBROKEN = 1 << 26


@dataclass(frozen=True)
class Piece:
    path: Path
    layout: Layout
    start: int  # counted in the file's bytes after decompression, as UTF-8
    data: bytes
    header: bytes = b""  # the lines that opened the document which this piece continues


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


def pieces(path: Path, layout: Layout, size: int, encoding: str | None) -> Iterator[Piece]:
    """Cut a file about every `size` bytes."""
    ending = _UNMARKED_END if layout.unmarked else _VERTICAL_END if layout.vertical else _CONLL_END
    start, header = 0, b""
    with _utf8(path, encoding) as read:
        data = read(size)
        while data:
            cut, rest = len(data), b""
            if cut >= size:
                # Read on to the end of the sentence.
                tail = b""
                while not (found := ending.search(tail)) and (more := read(max(len(tail), min(size, 1 << 14)))):
                    tail += more
                    if len(tail) > _LONGEST_UNBROKEN:
                        cause = f"no sentence ends in the next {_LONGEST_UNBROKEN >> 20} MB. Is this a corpus file?"
                        raise at_line(path, line_number(path, start + cut, encoding), cause)
                end = found.end() if found else len(tail)
                data, rest = data + tail[:end], tail[end:]
            yield Piece(path, layout, start, data, header)
            following = rest + read(size)
            if following:
                header = _open_document(data, header, layout.vertical, first=start == 0)
            start, data = start + len(data), following


def line_number(path: Path, offset: int, encoding: str | None) -> int:
    """The line that holds a byte. Only an error needs it, so nothing else counts lines."""
    lines = 1
    with _utf8(path, encoding) as read:
        while offset > 0 and (data := read(1 << 24)):
            lines += data.count(b"\n", 0, offset)
            offset -= len(data)
    return lines


def _open_document(data: bytes, earlier: bytes, vertical: bool, first: bool) -> bytes:
    """The header of the document that is still open at the end of `data`."""
    if vertical:
        tags = []
        for name in (b"doc", b"text"):
            lines = re.findall(rb"(?m)^(?:\xef\xbb\xbf)?</?%b[ >].*\n" % name, earlier + data[: data.find(b"\n") + 1])
            at = max(data.rfind(b"\n<%b%b" % (slash, name)) for slash in (b"", b"/")) + 1
            tags.append((at, data[at : data.find(b"\n", at) + 1] if at else b"".join(lines[-1:])))
        return b"".join(line for _, line in sorted(tags))
    at = data.rfind(b"newdoc")
    while at >= 0 and data[data.rfind(b"\n", 0, at) + 1 : at].strip(b"\xef\xbb\xbf \t") != b"#":
        at = data.rfind(b"newdoc", 0, at)
    if at < 0 and not first:
        return earlier
    at = data.rfind(b"\n", 0, max(at, 0)) + 1
    while at and data[(above := data.rfind(b"\n", 0, at - 1) + 1)] == ord("#"):
        at = above
    block = _COMMENTS.match(data, at)
    return block[0] if block else b""
