"""What the first lines of a file say about its format."""

import re
from codecs import BOM_UTF8
from dataclasses import dataclass
from itertools import takewhile
from statistics import multimode

from lexspace.inputs.tables.delimited import split_line
from lexspace.inputs.tables.header import has_header

NUMBER = re.compile(rb"[+-]?((\d++\.?\d*+|\.\d++)(e[+-]?\d++)?|nan|inf)", re.I)
_CORPUS_LINE = re.compile(
    rb"^(1\t[^\t\n]+\t[^\t\n]+\t[A-Za-z_$.,]+\t|<(text|doc|s|p|corpus)( [^\n]*)?>\r?$|# (sent_id|newdoc))", re.M
)
_INDEX_VALUE = re.compile(rb"\S+(\s+\d+:[-+.\de]+)+")
_SAMPLE = 20


@dataclass(frozen=True)
class TextLayout:
    dimensions: int
    rows: int | None
    """As the header announces, if there is one."""
    skip: int
    """Lines before the first vector."""
    keyed: bool
    separator: str
    """What ends the key: a space, a tab or a comma."""


def first_lines(head: bytes, whole: bool) -> list[bytes]:
    lines = head.removeprefix(BOM_UTF8).split(b"\n", _SAMPLE)
    return lines if len(lines) == 1 or (whole and len(lines) <= _SAMPLE) else lines[:-1]


def header_numbers(lines: list[bytes]) -> list[int]:
    """The two or three counts that open a word2vec or CLUTO file, or none."""
    fields = lines[0].split(None, 4)
    return [int(field) for field in fields] if len(fields) in (2, 3) and all(map(_is_count, fields)) else []


def _is_count(field: bytes) -> bool:
    return field.isdigit() and len(field) < 100


def is_corpus(lines: list[bytes]) -> bool:
    return _CORPUS_LINE.search(b"\n".join(line[:1000] for line in lines)) is not None


def is_index_value(lines: list[bytes]) -> bool:
    """Whether the lines are sparse vectors, as LIBSVM writes them."""
    return 2 * sum(_INDEX_VALUE.fullmatch(line[:1000].rpartition(b" ")[0]) is not None for line in lines) > len(lines)


def text_layout(lines: list[bytes], header: list[int]) -> TextLayout | None:
    """The layout of lines that end in numbers, or None if these are other lines."""
    skip = 1 if header else len(list(takewhile(_is_comment, lines)))
    body = [line for line in lines[skip:] if line.strip()]
    runs = [_trailing_numbers(line) for line in body]
    if 2 * sum(map(bool, runs)) <= len(body):
        return None
    fields = [line.split() for line in body]
    is_tabbed = all(b"\t" in line.rstrip() for line in body)
    all_numbers = runs == list(map(len, fields))
    if header:
        rows, dimensions = header
        keyed = not (all_numbers and 2 * runs.count(dimensions) > len(runs))
        return TextLayout(dimensions, rows, skip, keyed, "\t" if is_tabbed and keyed else " ")

    keyed = not all_numbers or all(row[0].isdigit() for row in fields)
    if keyed and is_tabbed:
        after_keys = [line.partition(b"\t")[2] for line in body]
        widths = list(map(_trailing_numbers, after_keys))
        if min(widths) < max(len(rest.split()) for rest in after_keys):
            return None  # a table, whose reader knows more ways to write a number
    elif keyed:
        widths = [min(run, len(row) - 1) for run, row in zip(runs, fields, strict=True)]
    else:
        widths = runs
    dimensions = min(multimode(widths))
    if dimensions < 2 or not runs[0] or (is_tabbed and _numbers_columns(body)):
        return None
    return TextLayout(dimensions, None, skip, keyed, "\t" if is_tabbed and keyed else " ")


def _is_comment(line: bytes) -> bool:
    """`#` may also be a word, with its vector."""
    return line.startswith(b"#") and _trailing_numbers(line) < 2


def _trailing_numbers(line: bytes) -> int:
    """How many numbers a line ends in."""
    return sum(1 for _ in takewhile(NUMBER.fullmatch, reversed(line.split())))


def table_layout(lines: list[bytes]) -> TextLayout | None:
    """The layout of plain CSV or TSV, a name and then numbers, which need not be read whole as other tables are."""
    for separator in ",\t":
        rows = [split_line(line.decode(errors="replace").rstrip("\r"), separator) for line in lines]
        if len(rows) < 3 or len(rows[0]) < 4 or len(set(map(len, rows))) > 1:
            continue
        numbers = [[NUMBER.fullmatch(cell.encode()) is not None for cell in row] for row in rows[1:]]
        if all(all(row[1:]) for row in numbers) and not all(row[0] for row in numbers):
            return TextLayout(len(rows[0]) - 1, None, int(has_header(rows)), True, separator)
    return None


def _numbers_columns(lines: list[bytes]) -> bool:
    """Whether the first line is a header such as pandas writes, which numbers the columns."""
    rows = [line.decode(errors="replace").rstrip().split("\t")[:10] for line in lines]
    return len(set(map(len, rows))) == 1 and all(cell.isdecimal() for cell in rows[0][1:]) and has_header(rows)


def is_prose(lines: list[bytes]) -> bool:
    """Whether most lines are many words and no numbers, which spares reading a large corpus as a table."""
    filled = [line[:1000] for line in lines if line.strip() and not line.startswith(b"#")]
    wordy = [line for line in filled if line.count(b" ") > 5 and not re.search(rb'\d"?\s*$|\0', line)]
    return len(wordy) > 0.8 * len(filled)
