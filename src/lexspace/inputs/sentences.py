"""Sentences that a user brings: a file with one a line, or a list."""

import os
from pathlib import Path
from typing import Any

import polars as pl

from lexspace.errors import LexspaceError
from lexspace.inputs.decoding import decode
from lexspace.inputs.files import read_whole
from lexspace.strings import as_strings

MOST_SENTENCES = 200_000
_LARGEST_FILE = 100 << 20


def read_sentences(source: Any) -> pl.Series:
    """Without the empty ones."""
    name = "the sentences"
    if isinstance(source, str | os.PathLike):
        name = str(source)
        text = decode(read_whole(Path(source), _LARGEST_FILE, "a file of sentences"), name)
        source = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    sentences = as_strings(list(source)).drop_nulls().str.strip_chars().alias("text")
    sentences = sentences.filter(sentences != "")
    if not 1 <= len(sentences) <= MOST_SENTENCES:
        raise LexspaceError(f"{name}: there must be from 1 to {MOST_SENTENCES:,} sentences, not {len(sentences):,}.")
    return sentences
