"""The lines that opened the document in which a piece of a file ends. The next piece needs their metadata."""

import re
from codecs import BOM_UTF8
from mmap import mmap

_COMMENTS = re.compile(rb"(?:(?:\xef\xbb\xbf)?#[^\n]*\n)*")
_LONGEST_INDENT = 16  # bytes that may stand before a tag or `newdoc` on its line
_NOWHERE = -1


def open_document(data: bytes | mmap, start: int, stop: int, earlier: bytes, vertical: bool, opens_file: bool) -> bytes:
    """The header of the document that is open at the end of `data[start:stop]`, given that of the piece before."""
    piece = _Backwards(data, start, stop)
    if vertical:
        return _open_tags(piece, earlier)
    at = piece.last_line_with(b"newdoc", after=b"#")
    if at == _NOWHERE and not opens_file:
        return earlier
    block = _COMMENTS.match(data, piece.first_comment_above(max(at, start)))
    return bytes(block[0]) if block else b""


class _Backwards:
    """A search from the end of a piece, which in most files soon succeeds."""

    def __init__(self, data: bytes | mmap, start: int, stop: int) -> None:
        self._data, self._start, self._stop = data, start, stop

    def line(self, start: int) -> bytes:
        return self._data[start : self._data.find(b"\n", start) + 1]

    def last_line_with(self, text: bytes, after: bytes = b"") -> int:
        """Where the last line starts that has nothing but `after` and blanks before `text`."""
        at = self._stop
        while (at := self._data.rfind(text, self._start, at)) != _NOWHERE:
            line = self._line_start(at)
            if self._data[line:at].strip(BOM_UTF8 + b" \t") == after:
                return line
            at = min(at, line + _LONGEST_INDENT)
        return _NOWHERE

    def first_comment_above(self, line: int) -> int:
        while line > self._start:
            above = self._line_start(line - 1)
            if not self._data[above:line].lstrip(BOM_UTF8).startswith(b"#"):
                break
            line = above
        return line

    def _line_start(self, at: int) -> int:
        return max(self._data.rfind(b"\n", self._start, at) + 1, self._start)


def _open_tags(piece: _Backwards, earlier: bytes) -> bytes:
    """The last `<doc>` and `<text>` lines, opening or closing, in their order."""
    tags = []
    for name in (b"doc", b"text"):
        at = max(piece.last_line_with(b"<" + name), piece.last_line_with(b"</" + name))
        if at != _NOWHERE:
            tags.append((at, piece.line(at)))
        elif inherited := re.search(rb"(?m)^(\xef\xbb\xbf)?\s*</?%b.*\n" % name, earlier):
            tags.append((inherited.start() - len(earlier), inherited[0]))
    return b"".join(line for _, line in sorted(tags))
