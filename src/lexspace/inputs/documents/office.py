"""The text of Word and PDF files."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lexspace.errors import LexspaceError, first_line
from lexspace.inputs.archives import open_archive
from lexspace.inputs.documents.document import Document
from lexspace.inputs.files import damaged, read_whole

MOST_BYTES = 1 << 30
_LEAST_HEADED_PAGES = 3
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_CHARACTERS = {f"{_WORD}tab": " ", f"{_WORD}br": " ", f"{_WORD}cr": " ", f"{_WORD}noBreakHyphen": "-"}
# A tracked change's old place, and the copy of a text box for older programs.
_COPIES = (f"{_WORD}moveFrom", "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback")
_BROKEN_WORD = re.compile(
    r"(?<!\w)(\w*+)[\x02\ufffe](\w*)"
)  # as PDFium marks a hyphen at a line's end, having joined the lines


def read_word(path: Path, _encoding: str | None) -> Iterator[Document]:
    """The body with its tables and text boxes, as it reads once tracked changes are accepted."""
    import docx

    data = io.BytesIO(read_whole(path, MOST_BYTES, "a Word file"))
    open_archive(data, path, MOST_BYTES)
    try:
        document = docx.Document(data)
    except Exception as error:  # from zipfile, zlib, lxml or python-docx itself
        raise damaged(path, first_line(error)) from None
    body = document.element.body
    hidden = body.xpath(".//w:r[w:rPr/w:vanish[not(@w:val='0' or @w:val='false')]]")
    for unseen in [*body.iter(*_COPIES), *hidden]:
        unseen.getparent().remove(unseen)
    yield Document.of_paragraphs(map(_paragraph_text, body.iter(f"{_WORD}p")), {})


def _paragraph_text(paragraph: Any) -> str:
    parts = []
    for element in paragraph.iter(f"{_WORD}t", *_CHARACTERS):
        if next(element.iterancestors(f"{_WORD}p")) is paragraph:  # not in a text box, which has its own
            parts.append(_CHARACTERS.get(element.tag) or element.text or "")
    return "".join(parts)


def read_pdf(path: Path, _encoding: str | None) -> Iterator[Document]:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(read_whole(path, MOST_BYTES, "a PDF file")) as pdf:
            pages = [page.get_textpage().get_text_range() for page in pdf]
    except pypdfium2.PdfiumError as error:
        raise LexspaceError(f"{path} is a damaged or locked PDF file: {first_line(error)}") from None
    lines = _mend_words("\n".join(_without_running_heads(pages))).splitlines()
    if not any(map(str.strip, lines)):
        raise LexspaceError(f"{path} has no text layer. If it is a scan, run OCR on it first.")
    yield Document([line for line in lines if not line.strip().isdecimal()], {})  # those are page numbers


def _without_running_heads(pages: list[str]) -> Iterator[str]:
    """The lines of all pages. A head or foot comes again within two pages, but for its digits."""
    all_lines = [page.splitlines() for page in pages]
    edges = [_edge_lines(lines) for lines in all_lines]
    pages_with = Counter(text for own in edges for text in set(own.values()))
    least = max(2, min(_LEAST_HEADED_PAGES, len(pages)))
    for number, (lines, own) in enumerate(zip(all_lines, edges, strict=True)):
        nearby = [*edges[max(number - 2, 0) : number], *edges[number + 1 : number + 3]]
        heads = {text for other in nearby for text in other.values() if pages_with[text] >= least}
        yield from (line for at, line in enumerate(lines) if own.get(at) not in heads)


def _edge_lines(lines: list[str]) -> dict[int, str]:
    """A page's first and last two lines, by their places. A page of hardly more has none."""
    filled = [at for at, line in enumerate(lines) if line.strip()]
    edges = filled[:2] + filled[-2:] if len(filled) > 4 else []
    return {at: re.sub(r"[\d\s]+", "", lines[at]) for at in edges}


def _mend_words(text: str) -> str:
    """A hyphen at a line's end is the typesetter's or the author's. The rest of the text shows which."""
    words = set(re.findall(r"\w+(?:-\w+)?", _BROKEN_WORD.sub(" ", text).lower()))
    breaks = _BROKEN_WORD.findall(text.lower())
    known_whole = sum(start + end in words for start, end in breaks)
    known_hyphenated = sum(f"{start}-{end}" in words for start, end in breaks)

    def mend(found: re.Match[str]) -> str:
        whole, hyphenated = found[1] + found[2], f"{found[1]}-{found[2]}"
        if hyphenated.lower() in words or found[2].istitle():
            return hyphenated
        return whole if whole.lower() in words or known_whole > known_hyphenated else hyphenated

    return _BROKEN_WORD.sub(mend, text)
