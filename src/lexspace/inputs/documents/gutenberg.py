"""A Project Gutenberg book, without its licence and the transcribers' marks."""

import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from lexspace.inputs.decoding import lines
from lexspace.inputs.documents.document import Document

START = re.compile(r"^\*{3} ?START OF (THE|THIS) PROJECT GUTENBERG[^*]{0,500}\*{3}", re.M | re.I)
_END = re.compile(r"^(\*{3} ?END OF (THE|THIS) PROJECT GUTENBERG|End of (the )?Project Gutenberg)", re.M | re.I)
_FIELD = re.compile(r"^(Title|Author|Language): *(.+(?:\n +\S.*)*)", re.M)
_ILLUSTRATION = re.compile(r"\[Illustration(?:[^\[\]]|\[[^\[\]]{0,200}\]){0,2000}\]")
_ITALICS = re.compile(r"(?<![^\W_])_|_(?![^\W_])")  # but not the one in snake_case


def read_book(path: Path, encoding: str | None) -> Iterator[Document]:
    """Several books may have been joined."""
    text = "".join(lines(path, encoding))
    position = 0
    while start := START.search(text, position):
        metadata = {key.lower(): value for key, value in _FIELD.findall(text, position, start.start())}
        end = _END.search(text, start.end())
        position = end.start() if end else len(text)
        body = _ILLUSTRATION.sub("", text[start.end() : position])
        yield Document(_ITALICS.sub("", body).split("\n"), metadata)


def without_licence(paragraphs: list[str]) -> list[str]:
    """Of a book's paragraphs, those between its START and END lines. Any other text stays whole."""
    start = next((at for at, paragraph in enumerate(paragraphs) if START.match(paragraph)), None)
    if start is None:
        return paragraphs
    return list(takewhile(lambda paragraph: not _END.match(paragraph), paragraphs[start + 1 :]))
