"""A space of counts, from a table of word, context and count."""

from dataclasses import replace

import numpy as np
import polars as pl

from lexspace.arrays import offsets
from lexspace.contexts.definitions import PRESETS, read_definitions
from lexspace.corpus.tags import UPOS, WORD_CLASSES
from lexspace.errors import LexspaceError
from lexspace.inputs.word_lists import WordList
from lexspace.space.counted import CountSpace
from lexspace.space.counts import Counts
from lexspace.space.lookup import folded
from lexspace.space.relations import Relation
from lexspace.space.vocabulary import UNTAGGED, Vocabulary

_TAGGED = rf"^(.+)/({'|'.join(UPOS)})$"
_LARGEST_EXACT_FLOAT = 2**53
_PLAIN = Relation("", "contexts of X", "contexts", (), "paths", (), False, "")


class TripleSpace(CountSpace):
    """Counts made elsewhere. They say nothing of how often a word occurs, and their words are a list to cluster."""

    has_frequencies = False

    def word_list(self) -> WordList:
        return WordList(self._keys(), None)


def from_triples(triples: pl.DataFrame, name: str) -> TripleSpace:
    """Words and contexts may be any text. In the form that `export` writes, they keep their tags and relations."""
    triples = _positive(triples, name)
    contexts = _split_contexts(triples["context"].unique())
    words = _number_words(pl.concat([triples["word"].unique(), contexts["key"]]).unique())
    known = _known()
    relations = [_relation(relation, known) for relation in contexts["relation"].unique().sort()]

    contexts = contexts.join(words.select("key", collocate="row"), on="key")
    contexts = contexts.with_columns(pl.col("relation").rank("dense") - 1)
    contexts = contexts.sort("collocate", "relation").with_row_index("column")
    cells = triples.join(words.select("row", word="key"), on="word")
    cells = cells.join(contexts.select("context", "column"), on="context")
    cells = cells.group_by("row", "column").agg(pl.col("count").sum()).sort("row", "column")

    facts = {"words": cells["row"].n_unique(), "contexts": contexts.height}
    return TripleSpace(name, _counts(cells, words, contexts, relations), facts)


def _positive(triples: pl.DataFrame, name: str) -> pl.DataFrame:
    triples = triples.with_columns(pl.col("word", "context").str.replace_all("\n", " ", literal=True))
    negative = triples.filter(~(pl.col("count") >= 0))
    if negative.height:
        word, count = negative["word"][0], negative["count"][0]
        raise LexspaceError(f"{name}: triples hold counts, but that of {word!r} is {count}.")
    triples = triples.filter(pl.col("count") > 0)
    if triples.is_empty():
        raise LexspaceError(f"{name} holds no counts.")
    return triples


def _split_contexts(contexts: pl.Series) -> pl.DataFrame:
    """`object_of:play/VERB` has a relation and a collocate's key. Any other context is a key alone."""
    parts = pl.col("context").str.extract_groups(rf"^([^:\s]+):(.+/(?:{'|'.join(UPOS)}))$")
    return contexts.to_frame().with_columns(
        relation=parts.struct[0].fill_null(""),
        key=parts.struct[1].fill_null(pl.col("context")),
    )


def _number_words(keys: pl.Series) -> pl.DataFrame:
    parts = pl.col("key").str.extract_groups(_TAGGED)
    words = keys.to_frame("key").with_columns(
        spelling=parts.struct[0].fill_null(pl.col("key")),
        pos=parts.struct[1].replace_strict(UPOS, range(len(UPOS)), default=UNTAGGED, return_dtype=pl.UInt8),
    )
    return words.sort(folded(pl.col("spelling")), "pos", "spelling").with_row_index("row")


def _counts(cells: pl.DataFrame, words: pl.DataFrame, contexts: pl.DataFrame, relations: list[Relation]) -> Counts:
    rows, columns, values = (cells[name].to_numpy() for name in ("row", "column", "count"))
    are_whole = (values == np.round(values)).all() and values.max() < _LARGEST_EXACT_FLOAT
    values = values.astype(np.int64 if are_whole else float)
    sums = np.bincount(rows, values, words.height).round().astype(np.int64)
    vocabulary = Vocabulary.of(words["spelling"], words["pos"].to_numpy(), sums)

    classes = vocabulary.classes(rows)
    column_relations = contexts["relation"].to_numpy().astype(np.int32)
    totals = {}
    relation_totals = np.zeros((len(WORD_CLASSES), len(relations)))
    for word_class in np.unique(classes).tolist():
        own = classes == word_class
        totals[word_class] = np.bincount(columns[own], values[own], contexts.height)
        relation_totals[word_class] = np.bincount(column_relations, totals[word_class])

    templates = {relation.template: replace(relation, name=relation.template) for relation in relations}
    return Counts(
        vocabulary=vocabulary,
        row_starts=offsets(np.bincount(rows, minlength=words.height)),
        columns=columns,
        counts=values,
        collocates=contexts["collocate"].to_numpy().astype(np.int32),
        column_relations=column_relations,
        totals=totals,
        relation_totals=relation_totals,
        relations=relations,
        defined=list(templates.values()),
    )


def _known() -> list[Relation]:
    """The presets' relations, those with a fixed name first."""
    return sorted(map(Relation.of, read_definitions(PRESETS)), key=lambda relation: "{}" in relation.name)


def _relation(name: str, known: list[Relation]) -> Relation:
    for relation in known:
        before, slot, after = relation.name.partition("{}")
        if name == relation.name or (slot and name.startswith(before) and name.endswith(after)):
            return relation.marked(name.removeprefix(before).removesuffix(after))
    return replace(_PLAIN, name=name, heading=name, context=name, template=name) if name else _PLAIN
