"""Delimited text to a grid of cells, each row with its line number. Polars reads the cells."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import polars as pl

from lexspace.errors import LexspaceError, at_line, counted, examples
from lexspace.inputs.tables.separators import ONE_COLUMN, find_dialect, split_line
from lexspace.notes import warn

MOST_COLUMNS = 100_000
MOST_CELLS = 500_000_000
_BLOCK = 1 << 24  # characters of a file that is read in parts
_COMMENT = r"[ \t]*#[^\n]*|```\w*[ \t]*"
_QUOTED_CELL = r'"(?:[^"]|"")*"'


class Grid(NamedTuple):
    cells: pl.DataFrame
    lines: pl.Series
    widths: pl.Series
    """How many cells each row had, before short ones were padded."""
    separator: str
    commented_header: list[str] | None = None
    """The cells of a comment just above the first row, if there are as many as there are columns."""


def split_cells(text: str, name: str) -> Grid:
    """Read a table whose separator is not known, and that may have comments."""
    text = text.replace("\n\ufeff", "\n")  # where files were joined
    separator, width, is_declared = find_dialect(text)
    rows, is_quoted = _rows(text, separator, name, width=width)
    if is_declared:
        rows = rows.slice(1)
    comments, rows = rows.filter("is_comment"), rows.filter(~pl.col("is_comment"))
    if rows.is_empty():
        raise LexspaceError(f"{name} is empty.")
    grid = _grid(rows, separator, is_quoted, name)

    above = comments.filter(pl.col("line") < rows["line"][0])["text"]
    names = split_line(above[-1].lstrip("# "), separator) if len(above) else []
    # In a list, a hashtag may as well come first.
    may_be_rows = comments if grid.cells.width == 1 else comments[len(above) :]
    if len(hashtags := may_be_rows["text"].filter(may_be_rows["text"].str.contains(r"^\s*#\w"))):
        warn(
            f"{name}: skipped {counted(len(hashtags), 'line')} that begin with #: {examples(hashtags)}. "
            'To keep such a word, write it as "#word".'
        )
    if len(names) == grid.cells.width and len(names) > 1:
        return grid._replace(commented_header=names)
    return grid


def split_in_parts(lines: Iterable[str], separator: str, name: str, first_line: int) -> Iterator[Grid]:
    """Read a table of any size, in which nothing is a comment. The lines keep their ends."""
    block: list[str] = []
    size = quotes = 0
    for line in lines:
        block.append(line)
        size += len(line)
        quotes += line.count('"')
        # An odd number of quotes is an open cell or, if it stays odd for long, a stray quote.
        if size > _BLOCK and (quotes % 2 == 0 or size > 4 * _BLOCK):
            yield from _part("".join(block), separator, name, first_line)
            first_line += len(block)
            block, size, quotes = [], 0, 0
    yield from _part("".join(block), separator, name, first_line)


def check_size(place: str, rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        limits = f"{MOST_COLUMNS:,} columns and {MOST_CELLS:,} cells"
        raise LexspaceError(f"{place}: {columns:,} columns make the table exceed the limit of {limits}.")


def _part(text: str, separator: str, name: str, first_line: int) -> Iterator[Grid]:
    rows, is_quoted = _rows(text, separator, name, first_line)
    if rows.height:
        yield _grid(rows, separator, is_quoted, name)


def _rows(
    text: str, separator: str, name: str, first_line: int = 1, width: int | None = None
) -> tuple[pl.DataFrame, bool]:
    """The line, text and width of each row that is not blank, and whether quotes enclose cells.

    Given the table's usual `width`, comments are marked.
    """
    mark = rf"\x{ord(separator):02x}"
    whole = pl.Series("text", [text if text.endswith("\n") else text + "\n"])
    lines = _numbered(whole.str.split("\n").explode(), separator, first_line, width)
    lines = lines.with_columns(width=_width(pl.col("text"), separator))
    if '"' not in text:
        return lines, False

    # A quoted cell may span lines. Whatever is neither a comment nor a well-formed row is taken line by line.
    cell = rf'(?: *{_QUOTED_CELL} *|[^"{mark}\n]*)' if separator != " " else rf'(?:{_QUOTED_CELL}|[^" \n]*)'
    row = rf"{cell}(?:{mark}{cell})*"
    choices = [row, r"[^\n]*"] if width is None else [_COMMENT, row, r"[^\n]*"]
    records = whole.str.extract_all("|".join(rf"(?:{choice})\n" for choice in choices)).explode()
    rows = _numbered(records.str.strip_suffix("\n"), separator, first_line, width)
    malformed = rows.filter(~pl.col("is_comment"), ~pl.col("text").str.contains(rf"^{row}$"))
    if _does_without_quoting(lines.filter(~pl.col("is_comment"))["text"], separator, not malformed.is_empty()):
        return lines, False
    if malformed.height:
        cause = "a quotation mark is never closed, or stands inside a cell. Put the cell in quotes, and double its own."
        raise at_line(name, malformed["line"][0], cause)
    tight = pl.col("text").str.replace_all(rf"(^|{mark}) *({_QUOTED_CELL}) *", "${1}${2}")
    unquoted = pl.col("text").str.replace_all('"[^"]*"', "")
    return rows.with_columns(tight if separator != " " else pl.col("text"), width=_width(unquoted, separator)), True


def _numbered(texts: pl.Series, separator: str, first_line: int, width: int | None) -> pl.DataFrame:
    heights = pl.col("text").str.count_matches("\n", literal=True) + 1
    rows = texts.to_frame("text").with_columns(line=first_line + heights.cum_sum() - heights)
    rows = rows.filter(pl.col("text").str.contains(r"\S"))
    if separator == " ":
        rows = rows.with_columns(pl.col("text").str.strip_chars().str.replace_all(" +", " "))
    if width is None:
        return rows.with_columns(is_comment=False)
    is_comment = pl.col("text").str.contains(rf"^(?:{_COMMENT})$")
    if separator != " ":  # a lone # in a full row is a word, or the heading of a column of row numbers
        is_comment &= ~(pl.col("text").str.starts_with(f"#{separator}") & (_width(pl.col("text"), separator) >= width))
    return rows.with_columns(is_comment=is_comment)


def _width(text: pl.Expr, separator: str) -> pl.Expr:
    return text.str.count_matches(separator, literal=True) + 1


def _does_without_quoting(lines: pl.Series, separator: str, has_stray_quotes: bool) -> bool:
    """Whether a quotation mark is a character like any other, as in `5" disk`, or in a list of a corpus's tokens."""
    mark = rf"\x{ord(separator):02x}"
    if separator in ("\t", " ", ONE_COLUMN):
        is_rectangular = lines.str.count_matches(separator, literal=True).n_unique() == 1
        is_a_word = is_rectangular and lines.str.contains(rf'^"(?:{mark}|$)|{mark}"{mark}').any()
        doubles_quotes = lines.str.contains('""""', literal=True).any()
        quotes_headings = lines.head(1).str.contains(rf"^{_QUOTED_CELL}(?:{mark}|$)").any()
        return (has_stray_quotes or is_a_word) and not (doubles_quotes or quotes_headings)
    # `"Weird Al" Yankovic` begins with a quote, but is no quoted cell.
    opens_cell = rf'(?:^|{mark}) *"(?:[^"{mark}]*(?:{mark}|$)|[^{mark}]*" *(?:{mark}|$))'
    return has_stray_quotes and not lines.str.contains(opens_cell).any()


def _grid(rows: pl.DataFrame, separator: str, is_quoted: bool, name: str) -> Grid:
    widest = rows.row(rows["width"].arg_max() or 0, named=True)
    check_size(f"{name}, line {widest['line']:,}", rows.height, widest["width"])
    # Polars takes the number of columns from the first line, so that is a full one of our own.
    full_line = pl.Series([separator.join("x" * widest["width"])])
    data = pl.concat([full_line, rows["text"]]).str.join("\n").cast(pl.Binary).item()
    quote = '"' if is_quoted else None
    cells = pl.read_csv(data, has_header=False, separator=separator, quote_char=quote, infer_schema=False).slice(1)
    if is_quoted:
        cells = cells.select(pl.when(pl.all() != "").then(pl.all()))
    return Grid(cells, rows["line"], rows["width"], separator)
