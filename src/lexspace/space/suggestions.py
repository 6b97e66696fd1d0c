"""The words that a miss, or a rare spelling, may have been meant for."""

import polars as pl

from lexspace.space.lookup import folded
from lexspace.strings import without_accents

MOST_CANDIDATES = 200_000
_LONGEST_COMPARED = 100  # characters
_LETTERS_PER_SLIP, _MOST_SLIPS = 3, 3
# What decomposing leaves whole, and the hyphens and apostrophes that one spelling has and another lacks.
_PLAIN_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "ß": "ss", "æ": "ae", "œ": "oe", "-": "", "'": "", "’": ""}


class Speller:
    """Among spellings that are given with the commonest first."""

    def __init__(self, spellings: pl.Series) -> None:
        self._spellings = spellings
        self._bare = _bare(spellings).to_list()

    def near(self, typed: str, most: int, slips: int | None = None) -> list[int]:
        """The places of the nearest, and of equals the commonest. A slip adds, drops, changes or swaps a letter."""
        from rapidfuzz import distance, process

        bare = _bare(pl.Series([typed[:_LONGEST_COMPARED]]))[0]
        if slips is None:
            slips = min(len(bare) // _LETTERS_PER_SLIP, _MOST_SLIPS)
        found = process.extract(bare, self._bare, scorer=distance.OSA.distance, score_cutoff=slips, limit=None)
        # Each further slip asks for a word that is a hundred times as common.
        ranked = sorted(found, key=lambda own: (own[1] > 0, 100 ** own[1] * (own[2] + 100)))
        return [place for _, _, place in ranked[:most]]

    def suggest(self, typed: str, most: int) -> list[str]:
        return self._spellings.gather(self.near(typed, most)).to_list()


def _bare(spellings: pl.Series) -> pl.Series:
    """Without case and accents."""
    letters = spellings.to_frame().select(folded(pl.first())).to_series()
    return without_accents(letters).str.replace_many(_PLAIN_LETTERS)
