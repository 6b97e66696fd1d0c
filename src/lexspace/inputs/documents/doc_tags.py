"""Files of `<doc …>` lines with text between them, as WikiExtractor and corpus tools write. They are not XML."""

import html
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from lexspace.errors import at_line
from lexspace.inputs.decoding import lines
from lexspace.inputs.documents.document import Document

OPENING = re.compile(r"<doc( [^\n]*)?>\s*$")
_ATTRIBUTE = re.compile(r"""([\w.:-]+)="(.*?)"(?=\s+[\w.:-]+="|\s*>\s*$)""")  # a title may hold quotation marks
_TAG = re.compile(r"</?[A-Za-z][^>]*>")


def read_doc_tags(path: Path, encoding: str | None) -> Iterator[Document]:
    for metadata, body in _sections(path, encoding):
        if body and _TAG.match(body[0]):
            from lexspace.inputs.documents.markup import html_paragraphs

            paragraphs = html_paragraphs("\n".join(body), path)
        else:
            paragraphs = list(map(html.unescape, body))
            if paragraphs[:1] == [metadata.get("title")]:  # WikiExtractor repeats it
                del paragraphs[0]
        yield Document.of_paragraphs(paragraphs, metadata)


def read_word_column(path: Path, encoding: str | None) -> Iterator[Document]:
    """A vertical file of words alone. `<g/>` removes a space, and any other tag or a blank line ends a sentence."""
    metadata: dict[str, str] = {}
    body: list[str] = []
    for line in map(str.strip, lines(path, encoding)):
        if re.match(r"<(doc|text)[ >]", line):
            if any(body):
                yield Document.of_paragraphs(_sentences(body), metadata)
            metadata, body = _attributes(line), []
        else:
            body.append(line)
    yield Document.of_paragraphs(_sentences(body), metadata)


def _sentences(tokens: Iterable[str]) -> Iterator[str]:
    sentence = ""
    for token in tokens:
        if token == "<g/>":
            sentence = sentence.rstrip()
        elif not token or _TAG.fullmatch(token):
            yield sentence
            sentence = ""
        else:
            sentence += f"{html.unescape(token)} "
    yield sentence


def _sections(path: Path, encoding: str | None) -> Iterator[tuple[dict[str, str], list[str]]]:
    metadata: dict[str, str] | None = None
    body: list[str] = []
    number = 0
    for number, line in enumerate(map(str.strip, lines(path, encoding)), 1):
        if line == "</doc>" or OPENING.match(line):
            if metadata is not None:
                yield metadata, body
            metadata, body = (None if line == "</doc>" else _attributes(line)), []
        elif line and metadata is None:
            raise at_line(path, number, "this text stands outside any <doc>.")
        elif line:
            body.append(line)
    if metadata is not None:
        raise at_line(path, number, "the last <doc> is never closed. Is the file truncated?")


def _attributes(tag: str) -> dict[str, str]:
    return {key: html.unescape(value) for key, value in _ATTRIBUTE.findall(tag)}
