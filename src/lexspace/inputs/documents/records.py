"""The rows of JSON, CSV, Parquet and Excel files that have a text column."""

import csv
import io
import json
from collections import Counter, deque
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from lexspace.errors import LexspaceError, at_line, examples
from lexspace.inputs.decoding import LONGEST_LINE, lines
from lexspace.inputs.files import suffix

_TEXT_NAMES = ("text", "body", "content", "contents", "document", "sentence")
_MOST_TITLES = 20

Rows = Iterator[tuple[str, dict[str, Any]]]  # where each row stands, and its cells


class Record(NamedTuple):
    text: str
    metadata: dict[str, Any]


def has_records(path: Path) -> bool:
    return suffix(path) in _READERS


def records(path: Path, encoding: str | None, text_column: str | None) -> Iterator[Record]:
    column = None
    for place, row in _READERS[suffix(path)](path, encoding, text_column):
        column = column or _find_text(row, text_column)
        if column not in row:
            raise _no_text_column(f"{path}, {place}", row, column or text_column)
        text = row.pop(column)
        if isinstance(text, list | dict | bytes):
            raise LexspaceError(f"{path}, {place}: {column!r} does not hold text. Name another with --text-column.")
        yield Record("" if text is None else str(text), row)


def _find_text(columns: Collection[str], wanted: str | None) -> str | None:
    if wanted in columns:
        return wanted
    plain = {column.strip().lower(): column for column in columns}
    return next((plain[name] for name in ([wanted.lower()] if wanted else _TEXT_NAMES) if name in plain), None)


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
        try:
            value = json.loads(line, strict=False)
        except (ValueError, RecursionError) as error:
            at = number + line.rstrip().count("\n", 0, getattr(error, "pos", 0))
            raise at_line(path, at, f"this is not valid JSON ({getattr(error, 'msg', error)}).") from None
        for item, row in enumerate(value if isinstance(value, list) else [value], 1):
            place = f"record {item:,}" if isinstance(value, list) else f"line {number:,}"
            yield place, row if isinstance(row, dict) else {"text": row}


def _rest_of_file(first: str, source: Iterator[str], path: Path) -> str:
    text = io.StringIO()
    text.write(first)
    while block := "".join(islice(source, 1000)):
        text.write(block)
        if text.tell() > LONGEST_LINE:
            raise LexspaceError(f"{path} is one JSON value of over {LONGEST_LINE:,} characters. Save it as JSON Lines.")
    return text.getvalue()


def _delimited(path: Path, encoding: str | None, text_column: str | None) -> Rows:
    """Read as a stream, and without the guesses made for word lists: a text may begin with # or look like a title."""
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    titles, separator = _find_header(path, encoding, text_column)

    def reader(quoting: Any) -> Any:
        body = islice(lines(path, encoding), titles, None)
        return csv.reader(body, delimiter=separator, quoting=quoting, strict=True, skipinitialspace=True)

    rows = reader(csv.QUOTE_MINIMAL)
    if separator == "\t":  # tab-separated files often do without quoting, and then a text may open with a quote
        try:
            deque(reader(csv.QUOTE_MINIMAL), maxlen=0)
        except csv.Error:
            rows = reader(csv.QUOTE_NONE)
    line = titles + 1
    try:
        header = [name.strip() for name in next(rows, [])]
        width = max((at for at, name in enumerate(header, 1) if name), default=0)
        if twice := [name for name, count in Counter(header).items() if name and count > 1]:
            raise at_line(path, line, f"two columns are named {twice[0]!r}. Rename one.")
        line += rows.line_num
        for cells in rows:
            if any(cell.strip() for cell in cells):
                if len(cells) < width or any(cell.strip() for cell in cells[len(header) :]):
                    fix = f"Put quotes around a text that holds {separator!r} or a line break."
                    raise at_line(path, line, f"{len(cells)} cells, where the header has {width}. {fix}")
                yield f"line {line:,}", {name: cell for name, cell in zip(header, cells, strict=False) if name}
            line = titles + rows.line_num + 1
    except csv.Error:
        raise at_line(path, line, "a quotation mark is unclosed, or is inside a cell and not doubled.") from None


def _find_header(path: Path, encoding: str | None, text_column: str | None) -> tuple[int, str]:
    """How many lines precede the one that names the text column, and the separator in that line."""
    separators = "\t,;|" if suffix(path) == ".tsv" else ",;\t|"
    opening = list(islice(lines(path, encoding), _MOST_TITLES))
    for number, line in enumerate(opening):
        for separator in separators:
            if _find_text(next(csv.reader([line], delimiter=separator, skipinitialspace=True)), text_column):
                return number, separator
    if first := next((line for line in opening if line.strip()), None):
        raise _no_text_column(str(path), first.strip().split(max(separators, key=first.count)), text_column)
    return 0, ","


def _parquet(path: Path, _encoding: str | None, _text_column: str | None) -> Rows:
    from lexspace.inputs.tables.reading import read_table

    table = read_table(path)
    for number, row in zip(table.lines.tolist(), table.cells.iter_rows(named=True), strict=True):
        yield f"row {number:,}", row


def _workbook(path: Path, _encoding: str | None, _text_column: str | None) -> Rows:
    """The first sheet, under its first row. As with CSV, nothing is taken for a comment."""
    import fastexcel

    from lexspace.inputs.tables.reading import check_workbook_size, read_bytes

    data = read_bytes(path)
    check_workbook_size(data, path)
    try:
        sheet = fastexcel.read_excel(data).load_sheet(0, dtypes="string").to_polars()
    except fastexcel.FastExcelError as error:
        raise LexspaceError(f"{path} is not a readable workbook: {str(error).splitlines()[0]}") from None
    for number, row in enumerate(sheet.iter_rows(named=True), 1):
        yield f"record {number:,}", row


_READERS = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), _json),
    **dict.fromkeys((".csv", ".tsv"), _delimited),
    ".parquet": _parquet,
    ".xlsx": _workbook,
}
