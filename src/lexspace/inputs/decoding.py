"""The lines of a text file. A file that is not text, or not in the stated encoding, is refused."""

import io
import re
from collections.abc import Iterator
from pathlib import Path

from lexspace.errors import LexspaceError, at_line
from lexspace.inputs.files import reading

LONGEST_LINE = 250_000_000  # characters
_UNDECODED = re.compile("[\0\udc80-\udcff]")
_OTHER_FORMATS = {
    "a PDF file": re.compile(rb"%PDF-"),
    "a Word, EPUB or other zip file": re.compile(rb"PK\x03\x04"),
    "a Word or other Office file": re.compile(rb"\xd0\xcf\x11\xe0"),
    "an RTF file": re.compile(rb"\{\\rtf"),
    "an XML file": re.compile(rb"(\xef\xbb\xbf)?<\?xml"),
    "a tar archive": re.compile(rb".{257}ustar[\0 ]", re.S),
}


def lines(path: Path, encoding: str | None) -> Iterator[str]:
    with reading(path) as file:
        start = file.peek(512)  # type: ignore[attr-defined]
        for kind, signature in _OTHER_FORMATS.items():
            if signature.match(start):
                raise LexspaceError(f"{path} is {kind}, not plain text. Extract its text, or leave it out.")
        number, confirmed = 1, encoding is None
        try:
            text = io.TextIOWrapper(file, encoding or "utf-8", errors="surrogateescape")
            while line := text.readline(LONGEST_LINE):
                if "\0" in line or (not line.isascii() and _UNDECODED.search(line)):
                    raise _undecodable(path, number, encoding, "a NUL byte" if "\0" in line else "a byte")
                if encoding and not confirmed and not line.isascii():
                    confirmed = True
                    if _is_garbled_utf8(line, encoding):
                        raise at_line(path, number, f"this is UTF-8, not {encoding}. Give all files one encoding.")
                if len(line) == LONGEST_LINE:
                    raise at_line(path, number, f"the line is over {LONGEST_LINE:,} characters long. Break it up.")
                yield line.removeprefix("\ufeff")
                number += 1
        except UnicodeError:
            raise _undecodable(path, number, encoding, "a byte") from None
        except LookupError:
            raise LexspaceError(f"{encoding!r} is not an encoding. Try utf-8, cp1252, latin-1 or utf-16.") from None


def _is_garbled_utf8(line: str, encoding: str) -> bool:
    """A one-byte encoding accepts any file, so naming it for one file of a folder would garble the others."""
    data = line.encode(encoding)
    return len(data) == len(line) and "\ufffd" not in data.decode(errors="replace")


def _undecodable(path: Path, line: int, encoding: str | None, culprit: str) -> LexspaceError:
    fix = (
        "If the file is text, name its encoding, such as --encoding cp1252 or --encoding utf-16. If not, leave it out."
    )
    return at_line(path, line, f"{culprit} here is not text in {encoding or 'UTF-8'}. {fix}")
