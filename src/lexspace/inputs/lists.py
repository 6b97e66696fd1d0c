"""Word lists, rated pairs and lists of names."""

import os
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from lexspace.errors import LexspaceError, examples
from lexspace.inputs.tables.header import CLASS_NAMES, ENTITY_NAMES, RATING_NAMES, WORD_NAMES
from lexspace.inputs.tables.numbers import is_number, is_unknown
from lexspace.inputs.tables.reading import parse_table, read_table
from lexspace.inputs.tables.spellings import usual_spellings
from lexspace.inputs.tables.table import Table
from lexspace.progress import log

_ATTRIBUTE_NAMES = {"attribute", "indicator", "indicatorname", "indicatorcode", "seriesname", "seriescode", "value"}


@dataclass(frozen=True)
class WordList:
    """Distinct words, spelt as they were given, and the class of each if the list has classes."""

    words: list[str]
    classes: list[str] | None = None


def read_word_list(source: Any) -> WordList:
    """Read a file, a frame, a sequence of words, or a mapping from word to class."""
    if isinstance(source, WordList):
        return source
    if isinstance(source, Mapping):
        if all(isinstance(words, list | tuple) for words in source.values()):
            source = [(word, label) for label, words in source.items() for word in words]
        else:
            source = source.items()
    table = _as_table(source, ("word", "class"), "the word list")
    if table.header is None and table.cells.height == 1:  # words along one line
        return read_word_list(table.cells.row(0))
    textual = text_columns(table)
    labelled = [column for column in table.named(CLASS_NAMES) if table.cells[column].count()]
    named = table.named(WORD_NAMES) or table.named(ENTITY_NAMES)
    unlabelled = [column for column in textual if column not in labelled] or labelled or table.data_columns
    word = named[0] if named else max(unlabelled[:2], key=lambda column: _variety(table, column))
    others = [column for column in labelled if column != word]
    if not others:
        rest = [column for column in table.data_columns if column != word and column not in table.named({"pos"})]
        others = [column for column in rest if _could_be_classes(table, column, textual)]
    return _word_list(table, word, others[0] if others else None)


def parse_word_list(text: str) -> WordList:
    """Read pasted text: a word a line, a word and its class a line, or words between commas or spaces."""
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) == 1:
        return read_word_list(re.split(r"[,;\t]" if re.search(r"[,;\t]", text) else r"\s+", lines[0]))
    table = parse_table(text, "the word list")
    cells = [cell.strip() for line in lines for cell in line.split(",") if cell.strip()]
    if table.separator == "," and table.cells.width > 2 and len(set(cells)) == len(cells):
        return read_word_list(cells)
    return read_word_list(table)


def read_pairs(source: Any) -> pl.DataFrame:
    """Read a file, a frame or a sequence of triples as word1, word2 and rating."""
    table = _as_table(source, ("word1", "word2", "rating"), "the ratings")
    textual = text_columns(table)
    words = sorted(named) if len(named := table.named(WORD_NAMES)) == 2 else textual
    rest = [column for column in table.data_columns if column not in words[:2]]
    rated = [column for column in table.named(RATING_NAMES) if column in rest]
    rated = rated or [column for column in rest if column not in textual] or rest
    if len(words) < 2 or not rated:
        raise LexspaceError(
            f"{table.name} needs two words and a rating in each row, not {examples(table.cells.row(0))}."
        )
    ratings = table.numbers(rated[0], required=True)
    pairs = pl.DataFrame({"word1": table.text(words[0]), "word2": table.text(words[1]), "rating": ratings})
    if (lacking := pairs["word1"].is_null() | pairs["word2"].is_null()).any():
        raise table.error(lacking.arg_true()[0], "a pair needs two words.")
    if (unrated := pairs["rating"].is_null()).any():
        log.warning("%s: left out %d pairs without a rating.", table.place(unrated.arg_true()[0]), unrated.sum())
    return pairs.drop_nulls()


def read_names(source: Any) -> list[str]:
    """The distinct names of a list, or the entities of a long, wide or World Bank table."""
    table = _as_table(source, ("name",), "the names")
    textual = text_columns(table)
    others = table.named(CLASS_NAMES | _ATTRIBUTE_NAMES)
    likely = [column for column in textual if column not in others and not _holds_codes(table.text(column))]
    column = (table.named(ENTITY_NAMES) or table.named(WORD_NAMES) or likely or textual or table.data_columns)[0]
    return table.text(column).drop_nulls().unique(maintain_order=True).to_list()


def _holds_codes(cells: pl.Series) -> bool:
    return cells.str.contains(r"^[A-Z]{2,3}$|^\S*\d\S*$").all()


def _as_table(source: Any, header: tuple[str, ...], name: str) -> Table:
    if isinstance(source, str | os.PathLike | Table) or hasattr(source, "columns") or not isinstance(source, Iterable):
        return read_table(source)
    items = sorted(source) if isinstance(source, set | frozenset) else source
    rows = [tuple(item) if isinstance(item, tuple | list | np.ndarray) else (item,) for item in items]
    if not rows:
        raise LexspaceError(f"there is nothing in {name}.")
    for number, row in enumerate(rows, 1):
        if not 0 < len(row) == len(rows[0]) <= len(header):
            raise LexspaceError(f"{name}, row {number:,}: expected {', '.join(header)}, not {examples(row)}.")
    cells = {
        column: pl.Series([None if cell is None or cell != cell else str(cell) for cell in cells], dtype=pl.String)
        for column, cells in zip(header, zip(*rows, strict=True), strict=False)
    }
    return Table(name, pl.DataFrame(cells), np.arange(1, len(rows) + 1), header[: len(cells)])


def text_columns(table: Table) -> list[str]:
    def is_text(column: str) -> bool:
        if table.cells[column].dtype != pl.String:
            return False
        cells = table.text(column).drop_nulls().head(1000)
        numbers = int(is_number(cells).sum())
        return len(cells) > 0 and (not numbers or 2 * numbers < (~is_unknown(cells)).sum())

    return [column for column in table.data_columns if is_text(column)]


def _variety(table: Table, column: str) -> float:
    """The share of distinct cells. All high shares count alike, since a word may be listed twice."""
    share = table.cells[column].n_unique() / table.cells.height
    return 1 if share > 0.7 else share


def _could_be_classes(table: Table, column: str, textual: list[str]) -> bool:
    """Frequencies and notes do not repeat, or are not given throughout, as classes are."""
    cells = table.cells[column]
    if cells.dtype.is_nested() or 2 * cells.count() <= len(cells):
        return False
    if table.header is None:
        return column in textual or 2 * cells.n_unique() <= len(cells)
    return column in textual and cells.n_unique() < len(cells)


def _word_list(table: Table, word_column: str, class_column: str | None) -> WordList:
    words = table.text(word_column).to_list()
    labels: list[Any] = usual_spellings(table.text(class_column)).to_list() if class_column else [None] * len(words)
    first: dict[str, int] = {}
    twice = []
    for row, (word, label) in enumerate(zip(words, labels, strict=True)):
        if word is None:
            continue
        if class_column and label is None:
            raise table.error(row, f"{word!r} has no class. Give every word a class, or none.")
        if (earlier := first.setdefault(_composed(word), row)) != row:
            if label != labels[earlier]:
                raise table.error(row, f"{word!r} is in two classes, {labels[earlier]!r} and {label!r}. Keep one.")
            twice.append(word)
    if not first:
        raise LexspaceError(f"{table.name} holds no words.")
    if twice:
        log.warning("%s: listed more than once, and used once: %s.", table.name, examples(twice))
    classes = [labels[row] for row in first.values()] if class_column else None
    return WordList([words[row] for row in first.values()], classes)


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)
