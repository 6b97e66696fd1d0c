"""From a file to its documents. Prose is a format that must be recognised, like any other."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from lexspace.errors import LexspaceError
from lexspace.inputs.decoding import lines, skim
from lexspace.inputs.documents import doc_tags, gutenberg, office, records, tagged
from lexspace.inputs.documents.document import Document
from lexspace.inputs.files import HTML_SUFFIXES, reading, suffix
from lexspace.inputs.tables.separators import split_line

_SAMPLE_BYTES = 1 << 15
_LEAST_JUDGED = 500  # characters
_LEAST_LETTERS = 0.5  # of what is not white space. Prose has over 0.9
_MOST_MARKUP = 0.1
_NEARLY_ALL = 0.9

ANNOTATED_SUFFIXES = (".conllu", ".conll", ".conllx", ".conllup")
VERTICAL_SUFFIXES = (".vrt", ".vert", ".vertical")
_HTML_TAG = re.compile(r"</?(a|b|body|br|div|em|h[1-6]|html|i|li|p|span|strong|table|td|ul)( [^<>]*)?/?>", re.I)
# Prose about markup has its tags between spaces. In use, a closing tag touches its text or ends a line.
_TAG_IN_USE = re.compile(r"\S</[A-Za-z][\w.:-]*>|</[A-Za-z][\w.:-]*>\s*$", re.M)
_TAG = re.compile(r"</?[A-Za-z][\w.:-]*( [^<>]*)?/?>")
_XML_START = re.compile(r"<(\?xml|!DOCTYPE (?!html)|TEI[ .>]|teiCorpus)")
_JSON_START = re.compile(r"""(\[\s*)?\{\s*"[^"\n]*"\s*:""")


def format_of(path: Path, encoding: str | None = None) -> str:
    """Its name, as messages give it."""
    with reading(path) as file:
        start = file.read(_SAMPLE_BYTES)
    extension = suffix(path)
    if start.startswith(b"%PDF-"):
        return "PDF"
    if start.startswith(b"PK\x03\x04") and extension != ".xlsx":
        return _format_of_zip(path, start)
    text = skim(start, encoding).lstrip()
    if records.is_table(path):
        return "token table" if has_token_header(text) else "table"
    if extension in HTML_SUFFIXES:
        return "HTML"
    if extension in VERTICAL_SUFFIXES and "\t" not in text:
        return "vertical"
    if extension in ANNOTATED_SUFFIXES + VERTICAL_SUFFIXES:
        raise LexspaceError(f"{path} is annotated already. Give it to `build`, which needs no parse of it.")
    return _format_of_text(text, path)


def documents(path: Path, format: str, encoding: str | None, text_column: str | None) -> Iterator[Document]:
    if format in ("table", "token table", "JSON"):
        return _from_rows(path, format, encoding, text_column)
    if format in ("HTML", "XML"):
        from lexspace.inputs.documents import markup

        return markup.read_html(path, encoding) if format == "HTML" else markup.read_xml(path, encoding)
    readers = {
        "PDF": office.read_pdf,
        "Word": office.read_word,
        "<doc>": doc_tags.read_doc_tags,
        "vertical": doc_tags.read_word_column,
        "Gutenberg": gutenberg.read_book,
        "word_TAG": tagged.read_tagged_text,
        "plain text": _read_prose,
    }
    if format not in readers:
        raise LexspaceError(f"{path} is a {format} file inside another. Unpack it.")
    return readers[format](path, encoding)


def has_token_header(text: str) -> bool:
    first = text.partition("\n")[0].rstrip()
    return any(tagged.is_token_table(split_line(first, separator)) for separator in ",\t;")


def _format_of_zip(path: Path, start: bytes) -> str:
    if suffix(path) == ".zip":
        return "zip"
    if suffix(path) == ".docx" or b"word/document.xml" in start:
        return "Word"
    raise LexspaceError(f"{path} is an EPUB, OpenDocument or other packed file. Save it as .docx or plain text.")


def _format_of_text(text: str, path: Path) -> str:
    if doc_tags.OPENING.match(text.partition("\n")[0]):
        return "<doc>"
    if _JSON_START.match(text):
        return "JSON"
    if _XML_START.match(text) or suffix(path) in (".xml", ".tei"):
        return "HTML" if re.search(r"<html[ >]", text[:1000]) else "XML"
    if gutenberg.START.search(text):
        return "Gutenberg"
    words = text.split()[:-1]  # the last may be cut short
    if len(words) > 1 and sum(map(bool, map(tagged.TAGGED_WORD.fullmatch, words))) >= _NEARLY_ALL * len(words):
        return "word_TAG"

    markup = sum(len(tag[0]) for tag in _TAG.finditer(text))
    is_marked_up = _TAG_IN_USE.search(text) and (_TAG.match(text) or markup > _MOST_MARKUP * len(text))
    if is_marked_up and 2 * len(_HTML_TAG.findall(text)) >= len(_TAG.findall(text)):
        return "HTML"
    if is_marked_up and _TAG.match(text):
        return "XML"
    if is_marked_up:
        raise LexspaceError(f"{path} is full of tags that are neither HTML nor XML. Remove them, or leave it out.")
    _check_prose("".join(words), path)
    return "plain text"


def _check_prose(characters: str, path: Path) -> None:
    if len(characters) < _LEAST_JUDGED or "\0" in characters:  # decoding says more of a file that is not text
        return
    sample = characters[:: len(characters) // _LEAST_JUDGED]
    letters = sum(unicodedata.category(character)[0] in "LM" or character == "\ufffd" for character in sample)
    if letters < _LEAST_LETTERS * len(sample):
        fix = "If it is a table with a column of text, end its name in .csv or .tsv. If not, leave it out."
        raise LexspaceError(f"{path} is mostly numbers and signs, not prose. {fix}")


def _read_prose(path: Path, encoding: str | None) -> Iterator[Document]:
    yield Document(lines(path, encoding), {})


def _from_rows(path: Path, format: str, encoding: str | None, text_column: str | None) -> Iterator[Document]:
    rows = records.rows_of(path, encoding, "lemma" if format == "token table" else text_column)
    first = list(islice(rows, 1))
    if first and tagged.is_token_table(first[0][1]):
        return tagged.token_documents(chain(first, rows), path)
    return records.row_documents(chain(first, rows), path, text_column)
