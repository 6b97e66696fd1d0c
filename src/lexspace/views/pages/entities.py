"""What the pages of `probe` and `fill` share: the evidence, and how the table was read."""

from typing import TYPE_CHECKING

import polars as pl

from lexspace.views.blocks import Block, Column, Facts, TableBlock
from lexspace.views.pages import phrases as say
from lexspace.views.pages.glossary import context_legend

if TYPE_CHECKING:
    from lexspace.attributes.answers import Filled, Probe

_BRIEF = 5


def evidence(result: "Probe | Filled", order: pl.Series) -> list[Block]:
    if result.evidence.is_empty():
        return []
    source, weight = pl.col("source"), pl.col("weight")
    drivers = result.evidence.group_by("attribute", maintain_order=True).agg(
        up=source.sort_by(-weight).filter(weight.sort(descending=True) > 0).head(4),
        down=source.sort_by(weight).filter(weight.sort() < 0).head(4),
    )
    drivers = order.to_frame("attribute").join(drivers, on="attribute", maintain_order="left")
    rows = ([name, say.listed(up), say.listed(down)] for name, up, down in drivers.iter_rows())
    columns = [Column("attribute"), Column("up", "prose"), Column("down", "prose")]
    named = result.evidence_kind == "contexts"
    title = "Contexts that drive each attribute" if named else "Known entities that weigh most"
    caption = "" if named else "Dense vectors have no named contexts, so entities stand in for them."
    shown = drivers.head(_BRIEF)["up", "down"]
    meanings = context_legend(pl.concat(shown).explode().drop_nulls()) if named else []
    return [TableBlock(title, columns, rows, drivers.height, _BRIEF, caption), *meanings]


def column_kinds(table: pl.DataFrame) -> Facts:
    """How the table was read, so that a wrong guess can be seen and overridden."""
    pairs = []
    for part in table.partition_by("kind"):
        names = (f"{name} ({note})" if note else name for name, note in part.select("column", "note").iter_rows())
        pairs.append((part["kind"][0], say.listed(names, 40 if part["note"].count() else 8)))
    return Facts(pairs, "How the columns were read")
