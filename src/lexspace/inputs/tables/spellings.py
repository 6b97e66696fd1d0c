"""Spellings that a reader would take for one name."""

import unicodedata

import polars as pl


def same_name(name: str) -> str:
    """Composed and decomposed accents, and plain and no-break spaces, spell the same name."""
    return unicodedata.normalize("NFKC", name.strip())


def usual_spellings(labels: pl.Series) -> pl.Series:
    """Each label in the commonest of its spellings. Case and a final full stop matter only in short codes.

    >>> usual_spellings(pl.Series(["North", "north.", "North", "m", "M"])).to_list()
    ['North', 'North', 'North', 'm', 'M']
    """
    counts = labels.drop_nulls().alias("label").value_counts().sort("count", "label", descending=[True, False])
    plain = pl.col("label").str.normalize("NFKC")
    key = pl.when(plain.str.len_chars() > 2).then(plain.str.to_lowercase().str.strip_suffix(".")).otherwise(plain)
    usual = counts.select("label", usual=pl.col("label").first().over(key)).filter(pl.col("label") != pl.col("usual"))
    return labels.replace(usual["label"], usual["usual"]) if usual.height else labels
