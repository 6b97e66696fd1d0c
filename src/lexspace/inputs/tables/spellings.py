"""Spellings that a reader would take for one name."""

import unicodedata

import polars as pl

_LONGEST_CODE = 2  # characters: `m` and `M` differ, while `North` and `north.` do not


def same_name(name: str) -> str:
    """Composed and decomposed accents, and plain and no-break spaces, spell the same name."""
    return unicodedata.normalize("NFKC", name.strip())


def usual_spellings(labels: pl.Series) -> pl.Series:
    """Each label in the commonest of its spellings. Case and a final full stop matter only in short codes.

    >>> usual_spellings(pl.Series(["North", "north.", "North", "m", "M"])).to_list()
    ['North', 'North', 'North', 'm', 'M']
    """
    counts = labels.drop_nulls().alias("label").value_counts().sort("count", "label", descending=[True, False])
    composed = pl.col("label").str.normalize("NFKC")
    is_code = composed.str.len_chars() <= _LONGEST_CODE
    key = pl.when(is_code).then(composed).otherwise(composed.str.to_lowercase().str.strip_suffix("."))
    usual = counts.select("label", usual=pl.col("label").first().over(key)).filter(pl.col("label") != pl.col("usual"))
    return labels.replace(usual["label"], usual["usual"]) if usual.height else labels
