"""Lists of words, with their classes if they have any."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from lexspace.errors import LexspaceError, examples
from lexspace.inputs.tables.headings import CLASS_NAMES, ENTITY_NAMES, WORD_NAMES
from lexspace.inputs.tables.reading import parse_table
from lexspace.inputs.tables.sequences import as_table
from lexspace.inputs.tables.spellings import usual_spellings
from lexspace.inputs.tables.table import Table
from lexspace.notes import note, warn
from lexspace.strings import composed

_NAME = "the word list"
_MOSTLY_DISTINCT = 0.7  # of a column's cells; any higher share counts alike, since a word may be listed twice


@dataclass(frozen=True)
class WordList:
    """Distinct words, spelt as they were given, and the class of each if the list has classes."""

    words: list[str]
    classes: list[str] | None = None
    further_classes: dict[str, list[str]] = field(default_factory=dict)
    """Of the words that are listed in more than one."""


def read_word_list(source: Any) -> WordList:
    """Read a file, a frame, a sequence of words, or a mapping from word to class or from class to words."""
    if isinstance(source, WordList):
        return source
    if isinstance(source, Mapping):
        source = _pairs(source)
    table = as_table(source, ("word", "class"), _NAME)
    if table.header is None and table.cells.height == 1:  # words along one line
        return read_word_list(table.cells.row(0))
    words = _word_column(table)
    classes = _class_column(table, words)
    _note_what_is_not_a_word(table, words, classes)
    return _word_list(table, words, classes)


def parse_word_list(text: str) -> WordList:
    """Read pasted text: a word a line, a word and its class a line, or words between commas or spaces."""
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) == 1:
        return read_word_list(re.split(r"[,;\t]" if re.search(r"[,;\t]", text) else r"\s+", lines[0]))
    table = parse_table("\n".join(text.splitlines()), _NAME)
    cells = [cell.strip() for line in lines for cell in line.split(",") if cell.strip()]
    are_distinct = len(set(cells)) == len(cells)  # classes would repeat
    is_two_words = table.header is None and len(table.text_columns) == 2
    if are_distinct and table.separator == "," and (table.cells.width > 2 or is_two_words):
        return read_word_list(cells)
    if text.islower() and table.cells.width == 1 and all(" " in line.strip() for line in lines[:-1]) and len(lines) > 2:
        note("Took the words of each line one by one. To keep a phrase whole, join its words with _.")
        return read_word_list(text.split())
    return read_word_list(table)


def _pairs(mapping: Mapping[Any, Any]) -> list[tuple[Any, Any]]:
    if all(isinstance(words, list | tuple) for words in mapping.values()):
        return [(word, label) for label, words in mapping.items() for word in words]
    return list(mapping.items())


def _named_class_columns(table: Table) -> list[str]:
    return [column for column in table.named(CLASS_NAMES) if table.cells[column].count()]


def _word_column(table: Table) -> str:
    """The one that is named so, or else the more varied of the first two that may hold words."""
    if named := table.named(WORD_NAMES) or table.named(ENTITY_NAMES):
        return named[0]
    classes = _named_class_columns(table)
    candidates = [column for column in table.text_columns if column not in classes] or classes or table.data_columns

    def variety(column: str) -> float:
        share = table.cells[column].n_unique() / table.cells.height
        return 1 if share > _MOSTLY_DISTINCT else share

    return max(candidates[:2], key=variety)


def _class_column(table: Table, words: str) -> str | None:
    named = [column for column in _named_class_columns(table) if column != words]
    others = [column for column in table.data_columns if column != words and column not in table.named({"pos"})]
    likely = (column for column in others if _could_be_classes(table, column))
    return named[0] if named else next(likely, None)


def _could_be_classes(table: Table, column: str) -> bool:
    """Frequencies and notes do not repeat, or are not given throughout, as classes are."""
    cells = table.cells[column]
    if cells.dtype.is_nested() or 2 * cells.count() <= len(cells):
        return False
    if table.header is None:
        return column in table.text_columns or 2 * cells.n_unique() <= len(cells)
    return column in table.text_columns and cells.n_unique() < len(cells)


def _note_what_is_not_a_word(table: Table, words: str, classes: str | None) -> None:
    if table.separator and table.header:
        note(f"{table.name}: took {examples(filter(None, table.header))} for the header.")
    unused = [column for column in table.text_columns if column not in (words, classes)]
    if unused:
        shown = (column if table.header else table.text(column).drop_nulls()[0] for column in unused)
        which = "the columns" if table.header else "the columns that begin"
        note(f"{table.name}: took the words from column {words!r}, and did not use {which} {examples(shown)}.")


def _word_list(table: Table, word_column: str, class_column: str | None) -> WordList:
    words = table.text(word_column).to_list()
    labels: list[Any] = usual_spellings(table.text(class_column)).to_list() if class_column else [None] * len(words)
    first_rows: dict[str, int] = {}
    repeated = []
    further: dict[str, list[str]] = {}
    for row, (word, label) in enumerate(zip(words, labels, strict=True)):
        if word is None:
            continue
        if class_column and label is None:
            raise table.error(row, f"{word!r} has no class. Give every word a class, or none.")
        first = first_rows.setdefault(composed(word), row)
        if label != labels[first]:
            further.setdefault(words[first], []).append(label)
        elif first != row:
            repeated.append(word)
    if not first_rows:
        raise LexspaceError(f"{table.name} holds no words.")
    if repeated:
        warn(f"{table.name}: listed more than once, and used once: {examples(repeated)}.")
    classes = [labels[row] for row in first_rows.values()] if class_column else None
    return WordList([words[row] for row in first_rows.values()], classes, further)
