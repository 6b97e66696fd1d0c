"""Users' tables and lists, as people and spreadsheets save them."""

from lexspace.tables.lists import WordList, parse_word_list, read_names, read_pairs, read_word_list
from lexspace.tables.numbers import is_unknown, parse_numbers
from lexspace.tables.reading import from_pandas, read_table
from lexspace.tables.table import Table
from lexspace.tables.writing import write_table

__all__ = [
    "Table",
    "WordList",
    "from_pandas",
    "is_unknown",
    "parse_numbers",
    "parse_word_list",
    "read_names",
    "read_pairs",
    "read_table",
    "read_word_list",
    "write_table",
]
