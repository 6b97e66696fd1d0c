"""Sentences that a user brings: a file with one a line, a table, or a list."""

import os
from pathlib import Path
from typing import Any

import polars as pl

from lexspace.errors import LexspaceError
from lexspace.inputs.decoding import decode
from lexspace.inputs.files import HTML_SUFFIXES, PathLike, read_whole, suffix
from lexspace.inputs.tables.reading import read_table
from lexspace.notes import note
from lexspace.strings import as_strings

MOST_SENTENCES = 200_000
_LARGEST_FILE = 100 << 20
_TABLES = ".csv", ".tsv", ".xlsx", ".parquet"
_DOCUMENTS = *HTML_SUFFIXES, ".xml", ".docx", ".pdf", ".rtf", ".json", ".jsonl", ".conllu"


def read_sentences(source: Any) -> pl.Series:
    """Without the empty ones."""
    name = "the sentences"
    if isinstance(source, str | os.PathLike):
        name = str(source)
        source = _of_table(source) if suffix(source) in _TABLES else _of_text(Path(source))
    sentences = as_strings(list(source)).drop_nulls().str.strip_chars().alias("text")
    sentences = sentences.filter(sentences != "")
    if not 1 <= len(sentences) <= MOST_SENTENCES:
        raise LexspaceError(f"{name}: there must be from 1 to {MOST_SENTENCES:,} sentences, not {len(sentences):,}.")
    return sentences


def _of_text(path: Path) -> list[str]:
    if suffix(path) in _DOCUMENTS:
        raise LexspaceError(f"{path} is a document. Save its sentences as plain text, one a line, or in a table.")
    text = decode(read_whole(path, _LARGEST_FILE, "a file of sentences"), path)
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def _of_table(path: PathLike) -> pl.Series:
    """The column with the most text."""
    table = read_table(path)
    column = max(table.cells.columns, key=lambda own: table.text(own).str.len_chars().sum())
    if table.cells.width > 1:
        note(f"{table.name}: took the sentences from {column!r}.")
    return table.text(column)
