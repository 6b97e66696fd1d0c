"""Pairs of words, with a human rating of each."""

from typing import Any

import polars as pl

from lexspace.errors import LexspaceError, counted, examples
from lexspace.inputs.tables.headings import RATING_NAMES, WORD_NAMES
from lexspace.inputs.tables.sequences import as_table
from lexspace.notes import warn


def read_pairs(source: Any) -> pl.DataFrame:
    """Read a file, a frame or a sequence of triples as word1, word2 and rating."""
    table = as_table(source, ("word1", "word2", "rating"), "the ratings")
    named = table.named(WORD_NAMES)
    words = sorted(named) if len(named) == 2 else table.text_columns[:2]
    others = [column for column in table.data_columns if column not in words]
    named_ratings = [column for column in table.named(RATING_NAMES) if column in others]
    numeric = [column for column in others if column not in table.text_columns]
    ratings = named_ratings or numeric or others
    if len(words) < 2 or not ratings:
        first_row = examples(table.cells.row(0))
        raise LexspaceError(f"{table.name} needs two words and a rating in each row, not {first_row}.")

    rating = table.numbers(ratings[0], required=True)
    pairs = pl.DataFrame({"word1": table.text(words[0]), "word2": table.text(words[1]), "rating": rating})
    is_empty = pairs.select(pl.all_horizontal(pl.all().is_null())).to_series()  # but for its index
    lacking = ((pairs["word1"].is_null() | pairs["word2"].is_null()) & ~is_empty).arg_true()
    if len(lacking):
        raise table.error(lacking[0], "a pair needs two words.")
    unrated = (pairs["rating"].is_null() & ~is_empty).arg_true()
    if len(unrated):
        warn(f"{table.place(unrated[0])}: left out {counted(len(unrated), 'pair')} without a rating.")
    return pairs.drop_nulls()
