"""Eurostat's bulk downloads, whose first column holds several, parted by commas."""

import re

_FIRST_HEADING = re.compile(r"(\w+(?:,\w+)*)\\(?:TIME_PERIOD|time)\t")


def with_plain_columns(text: str) -> str:
    """Any other text stays as it is.

    >>> with_plain_columns("unit,geo\\\\TIME_PERIOD\\t2020\\nPC,FR\\t1.5").split()
    ['unit', 'geo', '2020', 'PC', 'FR', '1.5']
    """
    heading = _FIRST_HEADING.match(text)
    if not heading:
        return text
    return f"{heading[1]}\t{text[heading.end() :]}".replace(",", "\t")  # its numbers have no commas
