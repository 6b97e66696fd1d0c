"""What parts the cells of delimited text, judged from its first lines."""

import io
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import polars as pl

from lexspace.inputs.tables.header import SAMPLE_ROWS
from lexspace.inputs.tables.numbers import is_number

SEPARATORS = "\t;,|"  # the rarest within cells first
ONE_COLUMN = "\x1f"
"""The separator of a plain list: one that no text holds."""

_SAMPLE_SIZE, _LINE_SAMPLE = 1 << 24, 100_000  # characters
_DECLARATION = re.compile(r'"?sep=([ -~\t])"?\n')  # Excel's way to name the separator
_QUOTED_CELL = re.compile(r'(?<![^\t;,|\n ])"(?:[^"]|"")*+"(?![^\t;,|\n ])')


class Dialect(NamedTuple):
    separator: str
    width: int  # of most rows
    is_declared: bool  # by a first line, which is then no row


def find_dialect(text: str) -> Dialect:
    declared = _DECLARATION.match(text)
    lines = io.StringIO(text[declared.end() if declared else 0 : _SAMPLE_SIZE])
    rows = (line.rstrip("\n")[:_LINE_SAMPLE] for line in lines if line.strip() and not line.lstrip().startswith("#"))
    sample = _QUOTED_CELL.sub("x", "\n".join(islice(rows, SAMPLE_ROWS))).split("\n")
    separator = declared[1] if declared else _choose_separator(sample)
    widths = Counter(len(split_line(line, separator)) for line in sample)
    return Dialect(separator, widths.most_common(1)[0][0], bool(declared))


def split_line(line: str, separator: str) -> list[str]:
    """One line's cells, for a first look at a file. Quotes count only where they enclose a whole cell."""
    if '"' not in line:
        return line.split(None if separator == " " else separator)
    mark = re.escape(separator)
    cells = re.findall(rf'(?: *?"((?:[^"]|"")*+)" *?|([^{mark}]*)){mark}', line + separator)
    return [bare or quoted.replace('""', '"') for quoted, bare in cells]


def _choose_separator(sample: Sequence[str]) -> str:
    """The one that splits most lines into equally many cells."""
    best, most = ONE_COLUMN, 0
    for separator in SEPARATORS:
        widths = Counter(len(split_line(line, separator)) for line in sample)
        del widths[1]
        if separator == "\t" and 2 * widths.total() > len(sample):
            return separator
        regular = max(widths.values(), default=0)
        if regular > most and _separates(separator, sample):
            best, most = separator, regular
    if best == ONE_COLUMN and _ends_in_numbers_after_spaces(sample):
        return " "
    return best


def _separates(separator: str, sample: Sequence[str]) -> bool:
    """A few names such as "Korea, Republic of" do not make a list a table."""
    split = [line for line in sample if separator in line]
    may_be_in_names = separator != "\t" and all(re.search(r"\w[,;] \w", line) for line in split)
    if may_be_in_names or separator == "|":
        return len(split) > 0.7 * len(sample)
    return 3 * len(split) >= len(sample) or (separator in sample[0] and len(split) > 1)


def _ends_in_numbers_after_spaces(sample: Sequence[str]) -> bool:
    """As ratings do: `old new 1.5`. Otherwise a space lies within a name."""
    rows = [line.split() for line in sample]
    if len(rows) < 2 or len(rows[0]) < 3 or len(set(map(len, rows))) > 1:
        return False
    return is_number(pl.Series([row[-1] for row in rows[1:]])).all()
