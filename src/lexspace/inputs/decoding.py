"""A user's bytes as text."""

import codecs
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from lexspace.errors import LexspaceError, at_line
from lexspace.inputs.files import reading
from lexspace.inputs.signatures import SIGNATURE_BYTES, check_plain_text
from lexspace.notes import warn

LONGEST_LINE = 250_000_000  # characters

# What Windows, spreadsheets and editors save. Rarer encodings would only be mistaken for these.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "koi8-r", "gb18030", "big5hkscs")
_CODE_PAGES = ("cp874", "cp932", "cp949", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256")
_BLOCK = 1 << 16
_UNDECODED = re.compile("[\0\udc80-\udcff]")


def codec_name(encoding: str) -> str:
    """Python's own name for an encoding that the user has named."""
    try:
        name = codecs.lookup(encoding).name
        "".encode(name)  # some codecs, such as base64, are not for text
    except LookupError:
        raise LexspaceError(f"{encoding!r} is not an encoding. Try utf-8, cp1252, latin-1 or utf-16.") from None
    return "utf-8" if name == "utf-8-sig" else name


def find_encoding(blocks: Iterable[bytes], name: object, named: str | None = None) -> str:
    """The encoding that the user has `named`, or else the one that chardet finds in the first block to show any."""
    import chardet

    evidence = next((block for block in blocks if not block.isascii() or b"\0" in block), b"")
    encoding = named or chardet.detect(evidence, include_encodings=_ENCODINGS + _CODE_PAGES)["encoding"]
    if encoding is None:
        raise LexspaceError(f"{name} is not text. If it is, save it as UTF-8.")
    encoding = codec_name(encoding)
    if not encoding.startswith("utf"):
        _refuse_garbling(evidence, name, encoding)
        if not named:
            text = f"{name} is not UTF-8, and is read as {encoding}. If letters look wrong, save it as UTF-8."
            warn(text, rest=f"More files are read as {encoding}.")
    return encoding


def encoding_of(path: Path, named: str | None = None, reach: int | None = None) -> str:
    """`find_encoding` for a file, or for its first `reach` bytes."""
    with reading(path) as file:
        blocks = iter(lambda: file.read(_BLOCK) if reach is None or file.tell() < reach else b"", b"")
        return find_encoding(blocks, path, named)


def skim(start: bytes, named: str | None = None) -> str:
    """A file's first bytes, well enough to tell its format. Tabs, digits and tags are the same in any code page."""
    if named is None and b"\0" in start:
        import chardet

        named = chardet.detect(start, include_encodings=_ENCODINGS + _CODE_PAGES)["encoding"]
    return start.decode(codec_name(named or "utf-8"), "replace").replace("\ufeff", "")


def decode(data: bytes, name: object, named: str | None = None) -> str:
    """A whole file's text, with plain line ends and without a byte-order mark."""
    check_plain_text(data[:SIGNATURE_BYTES], name)
    blocks = (data[start : start + _BLOCK] for start in range(0, len(data), _BLOCK))
    encoding = find_encoding(blocks, name, named)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise not_text(name, data.count(b"\n", 0, error.start) + 1, encoding) from None
    if "\0" in text:
        raise not_text(name, text.count("\n", 0, text.index("\0")) + 1, encoding)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.removeprefix("\ufeff")


def lines(path: Path, named: str | None = None) -> Iterator[str]:
    """The lines of a file of any size, with plain line ends. Joined files may have a byte-order mark on any."""
    with reading(path) as file:
        check_plain_text(file.read(SIGNATURE_BYTES), path)
    encoding = encoding_of(path, named)
    number = 1
    with reading(path) as file:
        text = io.TextIOWrapper(file, encoding, errors="surrogateescape")
        try:
            while line := text.readline(LONGEST_LINE):
                if "\0" in line or (not line.isascii() and _UNDECODED.search(line)):
                    raise not_text(path, number, encoding)
                if len(line) == LONGEST_LINE:
                    raise at_line(path, number, f"the line is over {LONGEST_LINE:,} characters long. Break it up.")
                yield line.removeprefix("\ufeff")
                number += 1
        except UnicodeError:
            raise not_text(path, number, encoding) from None


@contextmanager
def as_utf8(path: Path, encoding: str) -> Iterator[Callable[[int], bytes]]:
    """A function that reads on in a file, and gives about as many bytes as it is asked for, in UTF-8."""
    with reading(path) as file:
        if encoding == "utf-8":
            yield file.read
            return
        text = io.TextIOWrapper(file, encoding, newline="")
        try:
            yield lambda size: text.read(size).encode()
        except UnicodeError as error:
            raise LexspaceError(f"{path} is not in {encoding}: {error}. Pass another --encoding.") from None


def not_text(name: object, line: int, encoding: str) -> LexspaceError:
    fix = "Save the file as UTF-8 or, for a corpus, name its encoding, as in --encoding cp1252."
    return at_line(name, line, f"a byte here is not text in {encoding}. {fix}")


def _refuse_garbling(evidence: bytes, name: object, encoding: str) -> None:
    """A code page accepts any bytes, so it would turn UTF-8 with one bad byte into wrong letters throughout."""
    text = evidence.decode(errors="replace")
    bad = text.count("\ufffd")
    good = len(text) - len(text.encode("ascii", "ignore")) - bad
    if good <= bad:
        return
    if not bad:
        raise LexspaceError(f"{name} is UTF-8, not {encoding}. Leave --encoding out, or give all files one encoding.")
    at = text.index("\ufffd")
    near = text[max(at - 20, 0) : at + 20]
    raise LexspaceError(f"{name} is UTF-8 but for some bytes, as in {near!r}. Mend them, or name its --encoding.")
