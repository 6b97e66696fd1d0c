"""Delimited text to a grid of cells, each row with its line number."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import polars as pl

from lexspace.errors import LexspaceError, at_line
from lexspace.inputs.tables.header import SAMPLE_ROWS
from lexspace.inputs.tables.numbers import is_number
from lexspace.progress import log

MOST_COLUMNS = 100_000
MOST_CELLS = 500_000_000
ONE_COLUMN = "\x1f"
"""The separator of a plain list: one that no text holds."""
_QUOTED_CELL = re.compile(r'(?<![^\t;,|\n ])"(?:[^"]|"")*+"(?![^\t;,|\n ])')


class Grid(NamedTuple):
    cells: pl.DataFrame
    lines: pl.Series
    widths: pl.Series
    """How many cells each row had, before short ones were padded."""
    separator: str
    commented_header: list[str] | None
    """The cells of a comment just above the first row, if there are as many as there are columns."""


def split_cells(text: str, name: str) -> Grid:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    lines = pl.Series("text", [text]).str.split("\n").explode().str.strip_prefix("\ufeff")
    declared = re.match(r'\ufeff?"?sep=(.)"?\n', text)  # Excel's way to name the separator
    rows = lines.to_frame().with_row_index("line", 1).slice(1 if declared else 0)
    rows = rows.filter(pl.col("text").str.contains(r"\S"))
    head = rows.filter(~pl.col("text").str.contains(r"^\s*#"))["text"].head(SAMPLE_ROWS)
    sample = _QUOTED_CELL.sub("x", "\n".join(head.str.slice(0, 100_000))).split("\n")
    separator = declared[1] if declared and declared[1].isascii() else _choose_separator(sample)
    width = Counter(len(split_line(line, separator)) for line in sample).most_common(1)[0][0]
    if separator == " ":
        rows = rows.with_columns(pl.col("text").str.strip_chars().str.replace_all(" +", " "))

    mark = rf"\x{ord(separator):02x}"
    rows = rows.with_columns(
        width=pl.col("text").str.count_matches(separator, literal=True) + 1,
    ).with_columns(
        # A lone # in a full row is a word, or the heading of a column of row numbers.
        comment=pl.col("text").str.contains(r"^\s*#|^```\w*\s*$")
        & ~(pl.col("text").str.contains(rf"^#{mark}") & (pl.col("width") >= width) & (separator != " "))
    )
    if '"' in text:
        rows = _mend_quotes(rows, lines, separator, width, name)
    comments, rows = rows.filter("comment"), rows.filter(~pl.col("comment"))
    if rows.is_empty():
        raise LexspaceError(f"{name} is empty.")
    if hashtags := comments.filter(pl.col("text").str.contains(r"^#\w"), pl.col("line") > rows["line"][0]).height:
        log.warning('%s: skipped %d lines that begin with #. To keep such a word, write it as "#word".', name, hashtags)

    widest = rows.row(rows["width"].arg_max() or 0, named=True)
    check_size(f"{name}, line {widest['line']:,}", rows.height, widest["width"])
    # Polars takes the number of columns from the first line, so that is a full one of our own.
    data = pl.concat([pl.Series([separator.join("x" * widest["width"])]), rows["text"]]).str.join("\n").cast(pl.Binary)
    cells = pl.read_csv(data.item(), has_header=False, separator=separator, infer_schema=False).slice(1)
    if '""' in text:
        cells = cells.select(pl.when(pl.all() != "").then(pl.all()))
    above = comments.filter(pl.col("line") < rows["line"][0])["text"]
    names = split_line(above[-1].lstrip("# "), separator) if len(above) else []
    return Grid(cells, rows["line"], rows["width"], separator, names if len(names) == cells.width > 1 else None)


def check_size(place: str, rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        limits = f"{MOST_COLUMNS:,} columns and {MOST_CELLS:,} cells"
        raise LexspaceError(f"{place}: {columns:,} columns make the table exceed the limit of {limits}.")


def split_line(line: str, separator: str) -> list[str]:
    """One line's cells. Quotes count only where they enclose a whole cell."""
    if '"' not in line:
        return line.split(None if separator == " " else separator)
    mark = re.escape(separator)
    cells = re.findall(rf'(?: *?"((?:[^"]|"")*+)" *?|([^{mark}]*)){mark}', line + separator)
    return [bare or quoted.replace('""', '"') for quoted, bare in cells]


def _choose_separator(sample: Sequence[str]) -> str:
    """The one that splits most lines into equally many cells. A tie goes to the one that is rarer within cells."""
    best, most = ONE_COLUMN, 0
    for separator in "\t;,|":
        widths = Counter(width for line in sample if (width := len(split_line(line, separator))) > 1)
        if separator == "\t" and 2 * widths.total() > len(sample):
            return separator
        regular = max(widths.values(), default=0)
        if regular > most and _separates(separator, sample):
            best, most = separator, regular
    spaced = [line.split() for line in sample]
    if best == ONE_COLUMN and len(spaced) > 1 and len(spaced[0]) > 2 and len(set(map(len, spaced))) == 1:
        return " " if is_number(pl.Series([cells[-1] for cells in spaced[1:]])).all() else best
    return best


def _separates(separator: str, sample: Sequence[str]) -> bool:
    """A few names such as "Korea, Republic of" do not make a list a table."""
    split = [line for line in sample if separator in line]
    in_names = separator != "\t" and all(re.search(r"\w[,;] \w", line) for line in split)
    if in_names or separator == "|":
        return len(split) > 0.7 * len(sample)
    return 3 * len(split) >= len(sample) or (separator in sample[0] and len(split) > 1)


def _mend_quotes(rows: pl.DataFrame, lines: pl.Series, separator: str, width: int, name: str) -> pl.DataFrame:
    """Join the lines of a cell that spans several, and quote properly those cells that hold a stray quote."""
    mark = rf"\x{ord(separator):02x}"
    quoted = r'"(?:[^"]|"")*"'
    cell = rf'(?:{quoted}|[^"{mark}]*)'
    regular = pl.col("text").str.contains(rf"^{cell}(?:{mark}{cell})*$")
    mended: dict[int, str] = {}
    continued: list[int] = []
    for line in rows.filter(~regular & ~pl.col("comment"))["line"]:
        if not continued or line > continued[-1]:
            cells, taken = _read_record(lines, line, separator, width, name)
            mended[line] = separator.join('"' + cell.replace('"', '""') + '"' for cell in cells)
            continued += range(line + 1, line + taken)
    if mended:
        text = pl.col("line").replace_strict(mended, default=pl.col("text"), return_dtype=pl.String)
        rows = rows.with_columns(text=text).filter(~pl.col("line").is_in(continued))
    return rows.with_columns(
        width=pl.col("text").str.replace_all('"[^"]*"', "").str.count_matches(separator, literal=True) + 1
    )


def _read_record(lines: pl.Series, line: int, separator: str, width: int, name: str) -> tuple[list[str], int]:
    """The cells of the row that starts at a line, and how many lines it takes."""

    def onward() -> Iterator[str]:
        return (lines[at] + "\n" for at in range(line - 1, len(lines)))

    text = lines[line - 1]
    cells = split_line(text, separator)
    # Such files often do without quoting, and then the quotation mark is a word like any other.
    unquoted = separator in ("\t", " ", ONE_COLUMN) and len(cells) == width
    if unquoted and '"' in (cells[:-1] or cells) and '""""' not in text:
        return cells, 1
    reader = csv.reader(onward(), delimiter=separator, strict=True)
    try:
        record = next(reader)
    except csv.Error:
        if unquoted or text.count('"') % 2 == 0:
            return cells, 1
        raise at_line(name, line, "a quotation mark opens a cell and is never closed. Close or remove it.") from None
    return (record, reader.line_num) if reader.line_num > 1 else (cells, 1)
