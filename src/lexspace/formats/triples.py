"""A space of counts, from a table of word, context and count."""

from dataclasses import replace

import numpy as np
import polars as pl

from lexspace.arrays import offsets
from lexspace.contexts.definitions import PRESETS, read_definitions
from lexspace.corpus.tags import UPOS, WORD_CLASSES
from lexspace.errors import LexspaceError
from lexspace.space.counted import CountSpace
from lexspace.space.counts import Counts
from lexspace.space.lookup import folded
from lexspace.space.relations import Relation
from lexspace.space.vocabulary import UNTAGGED, Vocabulary

_TAGGED = rf"^(.+)/({'|'.join(UPOS)})$"
_PLAIN = Relation("", "contexts of X", "contexts", (), "paths", (), False, "")


def from_triples(triples: pl.DataFrame, name: str) -> CountSpace:
    """Words and contexts may be any text. In the form that `export` writes, they keep their tags and relations."""
    triples = triples.with_columns(pl.col("word", "context").str.replace_all("\n", " ", literal=True))
    if (negative := triples.filter(~(pl.col("count") >= 0))).height:
        raise LexspaceError(
            f"{name}: triples hold counts, but that of {negative['word'][0]!r} is {negative['count'][0]}."
        )
    if (triples := triples.filter(pl.col("count") > 0)).is_empty():
        raise LexspaceError(f"{name} holds no counts.")
    parted = pl.col("context").str.extract_groups(rf"^([^:\s]+):(.+/(?:{'|'.join(UPOS)}))$")
    contexts = triples.select(pl.col("context").unique()).with_columns(parted.alias("parts"))
    contexts = contexts.select(
        "context",
        relation=pl.col("parts").struct[0].fill_null(""),
        key=pl.col("parts").struct[1].fill_null(pl.col("context")),
    )

    tagged = pl.col("key").str.extract_groups(_TAGGED)
    words = (
        pl.concat([triples.select(key=pl.col("word").unique()), contexts.select("key")])
        .unique()
        .with_columns(
            spelling=tagged.struct[0].fill_null(pl.col("key")),
            pos=tagged.struct[1].replace_strict(UPOS, range(len(UPOS)), default=UNTAGGED, return_dtype=pl.UInt8),
        )
        .sort(folded(pl.col("spelling")), "pos", "spelling")
        .with_row_index("row")
    )
    relations = [
        _relation(relation, known) for known in [_known()] for relation in contexts["relation"].unique().sort()
    ]
    contexts = contexts.join(words.select("key", collocate="row"), on="key")
    contexts = (
        contexts.with_columns(pl.col("relation").rank("dense") - 1)
        .sort("collocate", "relation")
        .with_row_index("column")
    )
    cells = triples.join(words.select("row", word="key"), on="word").join(
        contexts.select("context", "column"), on="context"
    )
    cells = cells.group_by("row", "column").agg(pl.col("count").sum()).sort("row", "column")
    rows, columns, values = (cells[column].to_numpy() for column in cells.columns)
    values = (
        values.astype(np.int64) if (values == np.round(values)).all() and values.max() < 2**53 else values.astype(float)
    )

    frequencies = np.bincount(rows, values, words.height).round().astype(np.int64)
    vocabulary = Vocabulary.of(words["spelling"], words["pos"].to_numpy(), frequencies)
    classes, column_relations = vocabulary.classes(rows), contexts["relation"].to_numpy().astype(np.int32)
    totals = {int(at): np.bincount(columns, values * (classes == at), contexts.height) for at in np.unique(classes)}
    relation_totals = np.zeros((len(WORD_CLASSES), len(relations)))
    for at, own in totals.items():
        relation_totals[at] = np.bincount(column_relations, own)
    counts = Counts(
        vocabulary, offsets(np.bincount(rows, minlength=words.height)), columns, values,
        contexts["collocate"].to_numpy().astype(np.int32), column_relations, totals, relation_totals, relations,
        list({relation.template: replace(relation, name=relation.template) for relation in relations}.values()),
    )  # fmt: skip
    return CountSpace(name, counts, {"words": len(np.unique(rows)), "contexts": contexts.height})


def _known() -> list[Relation]:
    """The presets' relations, those with a fixed name first."""
    return sorted(map(Relation.of, read_definitions(PRESETS)), key=lambda relation: "{}" in relation.name)


def _relation(name: str, known: list[Relation]) -> Relation:
    for relation in known:
        before, slot, after = relation.name.partition("{}")
        if name == relation.name or (slot and name.startswith(before) and name.endswith(after)):
            return relation.marked(name.removeprefix(before).removesuffix(after))
    return replace(_PLAIN, name=name, heading=name, context=name, template=name) if name else _PLAIN
