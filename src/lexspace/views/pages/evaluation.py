"""The page of `evaluate`."""

from typing import TYPE_CHECKING

import polars as pl

from lexspace.views.blocks import Block, Cards, Column, Facts, Figure, Page, TableBlock
from lexspace.views.figures.charts import Point, scatter
from lexspace.views.pages import phrases as say
from lexspace.views.pages.glossary import gloss, legend

if TYPE_CHECKING:
    from lexspace.lexicon.ratings import Evaluation

_PAIR = ("word1", "word2", "rating", "similarity")
_MOST_POINTS, _DISAGREEMENTS = 3000, 10


def evaluation(result: "Evaluation") -> Page:
    scored = result.pairs.drop_nulls("similarity").select(_PAIR)
    facts = [
        ("Spearman", say.fixed(result.spearman)),
        ("coverage", f"{result.coverage:.1%} ({scored.height:,} of {say.counted(result.pairs.height, 'pair')})"),
    ]
    blocks: list[Block] = [Facts(facts), legend(gloss("Spearman", "similarity"))]
    blocks += say.lookup_notes(result.missing, result.approximate)
    if tables := _disagreements(scored):
        blocks.append(Cards(tables, "roomy"))
    return Page("Agreement with the ratings", "", [*blocks, _plot(scored)])


def _disagreements(scored: pl.DataFrame) -> list[TableBlock]:
    """By how far a pair's two ranks lie apart."""
    ranks = pl.col("rating", "similarity").rank("min", descending=True).cast(pl.Int64)
    table = scored.with_columns(ranks.name.suffix("_rank"))
    table = table.with_columns(lead=pl.col("rating_rank") - pl.col("similarity_rank"))
    columns = [Column("pair"), *say.numbers("rating", "its rank", "similarity", "its rank")]
    tables = []
    for title, sign in (("Much nearer in the space than people say", 1), ("Much further apart than people say", -1)):
        worst = table.filter(sign * pl.col("lead") > 0).sort(-sign * pl.col("lead"), maintain_order=True)
        rows = [
            [f"{one}, {two}", say.amount(rating), say.amount(rated), say.fixed(similarity), say.amount(placed)]
            for one, two, rating, similarity, rated, placed, _ in worst.head(_DISAGREEMENTS).iter_rows()
        ]
        if rows:
            tables.append(TableBlock(title, columns, rows, caption=f"The worst {len(rows)}. --csv has every pair."))
    return tables


def _plot(scored: pl.DataFrame) -> Figure:
    points = [Point(f"{one}, {two}", *values) for one, two, *values in scored.iter_rows()]

    def draw(width: int) -> str:
        axes = ("people's rating", "similarity in the space")
        return scatter(points, "", axes, min(width, 520), same_units=False, most=_MOST_POINTS)

    extent = "All" if len(points) <= _MOST_POINTS else f"An even sample of up to {_MOST_POINTS:,} of the"
    return Figure("Pairs", draw, f"{extent} {len(points):,} pairs. Point at a dot for its words.")
