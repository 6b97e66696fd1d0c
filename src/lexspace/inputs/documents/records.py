"""The rows of JSON, CSV, Parquet and Excel files that have a text column."""

import html
import io
import json
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from lexspace.errors import LexspaceError, at_line, examples
from lexspace.inputs.decoding import LONGEST_LINE, lines
from lexspace.inputs.documents.document import Document
from lexspace.inputs.files import suffix
from lexspace.inputs.tables.delimited import split_in_parts
from lexspace.inputs.tables.header import MOST_TITLES
from lexspace.inputs.tables.headings import TEXT_NAMES
from lexspace.inputs.tables.reading import read_bytes, read_table
from lexspace.inputs.tables.separators import split_line
from lexspace.inputs.tables.workbooks import Sheet

_WIKIEXTRACTOR_KEYS = {"id", "revid", "url", "title"}

Rows = Iterator[tuple[str, dict[str, Any]]]  # where each row stands, and its cells


def is_table(path: Path) -> bool:
    return suffix(path) in _READERS


def rows_of(path: Path, encoding: str | None, text_column: str | None) -> Rows:
    """A file whose extension names no format of tables is JSON."""
    return _READERS.get(suffix(path), _json)(path, encoding, text_column)


def row_documents(rows: Rows, path: Path, text_column: str | None) -> Iterator[Document]:
    column = None
    for place, row in rows:
        column = column or _find_text(row, text_column)
        if column not in row:
            raise _no_text_column(f"{path}, {place}", row, column or text_column)
        text = row.pop(column)
        if isinstance(text, list | dict | bytes):
            raise LexspaceError(f"{path}, {place}: {column!r} does not hold text. Name another with --text-column.")
        if isinstance(text, str) and row.keys() == _WIKIEXTRACTOR_KEYS:  # it escapes its text as HTML
            text = html.unescape(text)
        yield Document(() if text is None else str(text).splitlines(), row)


def _find_text(columns: Collection[str], wanted: str | None) -> str | None:
    if wanted in columns:
        return wanted
    plain = {column.strip().lower(): column for column in columns}
    names = [wanted.lower()] if wanted else TEXT_NAMES
    return next((plain[name] for name in names if name in plain), None)


def _no_text_column(place: str, columns: Collection[str], wanted: str | None) -> LexspaceError:
    cause = f"no column is named {wanted or 'text'!r}; there are {examples(columns, 10) or 'none'}"
    return LexspaceError(f"{place}: {cause}. Name the one that holds the text with --text-column.")


def _json(path: Path, encoding: str | None, _text_column: str | None) -> Rows:
    """JSON Lines, or one JSON value that is a record or a list of them."""
    source = lines(path, encoding)
    for number, line in enumerate(source, 1):
        if not line.strip():
            continue
        if line.lstrip().startswith("[") or line.strip() == "{":
            line = _rest_of_file(line, source, path)
        value = _parsed_json(line, path, number)
        if isinstance(value, list):
            yield from ((f"record {item:,}", _as_row(row)) for item, row in enumerate(value, 1))
        else:
            yield f"line {number:,}", _as_row(value)


def _rest_of_file(first: str, source: Iterator[str], path: Path) -> str:
    text = io.StringIO()
    text.write(first)
    while block := "".join(islice(source, 1000)):
        text.write(block)
        if text.tell() > LONGEST_LINE:
            raise LexspaceError(f"{path} is one JSON value of over {LONGEST_LINE:,} characters. Save it as JSON Lines.")
    return text.getvalue()


def _parsed_json(text: str, path: Path, line: int) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        line += text.rstrip().count("\n", 0, error.pos)
        raise at_line(path, line, f"this is not valid JSON ({error.msg}).") from None
    except (ValueError, RecursionError) as error:
        raise at_line(path, line, f"this is not valid JSON ({error}).") from None


def _as_row(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {"text": value}


def _delimited(path: Path, encoding: str | None, text_column: str | None) -> Rows:
    """Read in parts, and without the guesses made for word lists: a text may begin with # or look like a title."""
    source = lines(path, encoding)
    opening = list(islice(source, MOST_TITLES))
    if not any(map(str.strip, opening)):
        return
    titles, separator = _find_header(path, opening, text_column)
    header = _headings(split_line(opening[titles].rstrip("\n"), separator), path, titles + 1)
    needed = max(at for at, name in enumerate(header, 1) if name)
    for grid in split_in_parts(chain(opening[titles:], source), separator, str(path), titles + 1):
        for line, width, row in zip(grid.lines, grid.widths, grid.cells.iter_rows(), strict=True):
            cells = [cell or "" for cell in row]
            if line == titles + 1 or not any(map(str.strip, cells)):
                continue
            if width < needed or any(map(str.strip, cells[len(header) :])):
                fix = f"Put quotes around a text that holds {separator!r} or a line break."
                raise at_line(path, line, f"{width} cells, where the header has {needed}. {fix}")
            yield f"line {line:,}", {name: cell for name, cell in zip(header, cells, strict=False) if name}


def _find_header(path: Path, opening: list[str], text_column: str | None) -> tuple[int, str]:
    """How many lines precede the one that names the text column, and the separator in that line."""
    separators = "\t,;|" if suffix(path) == ".tsv" else ",;\t|"
    for number, line in enumerate(opening):
        for separator in separators:
            if _find_text(split_line(line.rstrip("\n"), separator), text_column):
                return number, separator
    first = next(line for line in opening if line.strip())
    raise _no_text_column(str(path), split_line(first.strip(), max(separators, key=first.count)), text_column)


def _headings(cells: Sequence[str | None], path: Path, line: int) -> list[str]:
    header = [(cell or "").strip() for cell in cells]
    for name, count in Counter(filter(None, header)).items():
        if count > 1:
            raise at_line(path, line, f"two columns are named {name!r}. Rename one.")
    return header


def _parquet(path: Path, _encoding: str | None, _text_column: str | None) -> Rows:
    for number, row in enumerate(read_table(path).cells.iter_rows(named=True), 1):
        yield f"row {number:,}", row


def _workbook(path: Path, _encoding: str | None, _text_column: str | None) -> Rows:
    """The first sheet, under its first row. As with CSV, nothing is taken for a comment."""
    sheet = Sheet(read_bytes(path), str(path)).text
    rows = ((number, row) for number, row in enumerate(sheet.iter_rows(), 1) if any(row))
    line, first = next(rows)
    header = _headings(first, path, line)
    for number, row in rows:
        yield f"row {number:,}", {name: cell for name, cell in zip(header, row, strict=True) if name}


_READERS = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), _json),
    **dict.fromkeys((".csv", ".tsv"), _delimited),
    ".parquet": _parquet,
    ".xlsx": _workbook,
}
