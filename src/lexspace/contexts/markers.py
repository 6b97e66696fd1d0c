"""The names that fill a relation's {}: those of prepositions, cases, verb patterns and a corpus's own labels."""

from typing import NamedTuple

import numpy as np
import polars as pl

from lexspace.arrays import Ints
from lexspace.contexts.graph import PATTERN, PREP, UNUSED, Edges
from lexspace.contexts.traits import HAS_CASE
from lexspace.contexts.tree import MOST_PARTS, NOBODY, ContentTree
from lexspace.contexts.verb_patterns import FIRST_PATTERN, PATTERN_NAMES
from lexspace.corpus.batch import Batch
from lexspace.corpus.tags import ADP

_CORE_CASES = ["nom", "acc", "abs", "erg", "voc"]
# Prepositions that mean something else with one case, as German "in" means "into" with the accusative.
_TELLING_CASES = {
    "acc": """in an auf über unter vor hinter neben zwischen sub
        в у на за под під v w na za pod nad před przed mezi o po""",
    "gen": "с з z",
}
_TELLING_CASE = {word: case for case, words in _TELLING_CASES.items() for word in words.split()}
_VARIANTS = {"во": "в", "со": "с", "ко": "к", "об": "о", "обо": "о", "изо": "из", "ото": "от", "передо": "перед"}
_SHORTEST_MISREAD = 4  # letters. Shorter forms that differ from their lemma are variants, as "ve" is of "v"


class Named(NamedTuple):
    """Some edges, each with the number of one of the names. A null name is none."""

    edges: Ints
    kinds: Ints
    names: pl.Series


def number_markers(batch: Batch, tree: ContentTree, edges: Edges) -> dict[str, list[str]]:
    """Put numbers in the place of the edges' markers. Returns the names that those stand for, by the edges' label."""
    prepositional, patterns = np.flatnonzero(edges.labels == PREP), np.flatnonzero(edges.labels == PATTERN)
    is_case = edges.markers[prepositional] == edges.dependents[prepositional]
    is_fixed = edges.markers[patterns] < 0
    before_ing = _prepositions(batch, tree, edges, patterns[~is_fixed])
    by_label = {
        "prep": [
            _cases(batch, edges, prepositional[is_case]),
            _with_cases(batch, tree, edges, prepositional[~is_case]),
        ],
        "pattern": [
            Named(patterns[is_fixed], edges.markers[patterns[is_fixed]] - FIRST_PATTERN, pl.Series(PATTERN_NAMES)),
            before_ing._replace(names=before_ing.names + " + -ing"),
        ],
    }
    markers = {label: _number(edges, groups) for label, groups in by_label.items()}
    # A bare noun phrase without a telling case ("last week") is no prepositional one: no path follows its edge.
    edges.labels[prepositional[edges.markers[prepositional] < 0]] = UNUSED
    # A verb that has two clauses of one kind is in that pattern once.
    keys = pl.Series(edges.heads[patterns].astype(np.int64) << 32 | edges.markers[patterns])
    edges.labels[patterns[~keys.is_first_distinct().to_numpy()]] = UNUSED
    return markers


def _number(edges: Edges, groups: list[Named]) -> list[str]:
    markers = sorted({name for group in groups for name in group.names if name})
    numbers = {marker: number for number, marker in enumerate(markers)}
    for group in groups:
        edges.markers[group.edges] = np.array([numbers.get(name, -1) for name in group.names], np.int32)[group.kinds]
    return markers


def _distinct(codes: Ints) -> tuple[Ints, Ints]:
    """Like `np.unique` with its inverse, for small numbers, without sorting."""
    is_used = np.bincount(codes) > 0
    return np.flatnonzero(is_used), (np.cumsum(is_used) - 1)[codes]


def _case_names(types: pl.DataFrame) -> pl.Series:
    return types["feats"].str.extract(r"Case=(\w+)").str.to_lowercase()


def _cases(batch: Batch, edges: Edges, chosen: Ints) -> Named:
    types, kinds = _distinct(batch.type_ids[edges.dependents[chosen]])
    names = _case_names(batch.types.select("feats")[types])
    return Named(chosen, kinds, names.set(names.is_in(_CORE_CASES).fill_null(False), None))


def _with_cases(batch: Batch, tree: ContentTree, edges: Edges, chosen: Ints) -> Named:
    """Prepositions, as `in+acc` where the case tells two meanings apart."""
    named = _prepositions(batch, tree, edges, chosen)
    telling = named.names.replace_strict(_TELLING_CASE, default=None, return_dtype=pl.String)
    has_case = (tree.traits[edges.dependents[chosen]] | tree.traits[edges.markers[chosen]]) & HAS_CASE != 0
    may_tell = np.flatnonzero(telling.is_not_null().to_numpy()[named.kinds] & has_case)
    feats = batch.types.select("feats")
    of_noun, of_preposition = (
        _case_names(feats[batch.type_ids[own[chosen[may_tell]]]]) for own in (edges.dependents, edges.markers)
    )
    tells = of_preposition.fill_null(of_noun).eq_missing(telling[named.kinds[may_tell]]).to_numpy()
    named.kinds[may_tell[tells]] += len(named.names)
    return named._replace(names=pl.concat([named.names, named.names + "+" + telling]))


def _prepositions(batch: Batch, tree: ContentTree, edges: Edges, chosen: Ints) -> Named:
    firsts = edges.markers[chosen]
    is_long = tree.next_parts[firsts] != NOBODY
    kinds = np.empty(len(chosen), np.int64)
    types, kinds[~is_long] = _distinct(batch.type_ids[firsts[~is_long]])
    long_names = _of_several_words(batch, tree, firsts[is_long])
    distinct = long_names.unique().sort()
    kinds[is_long] = len(types) + distinct.search_sorted(long_names).to_numpy()
    return Named(chosen, kinds, pl.concat([_of_one_word(batch.types[types]), distinct]))


def _of_one_word(types: pl.DataFrame) -> pl.Series:
    """Its lemma, as "in" for German "ins". But a lemmatiser takes "including" and French "entre" for verbs."""
    form = pl.col("form")
    is_variant = (form.str.len_chars() < _SHORTEST_MISREAD) | form.str.contains("['’]$")
    is_inflected = (pl.col("feats") != "_") | (pl.col("tag") == "APPRART")
    name = pl.when((pl.col("pos") == ADP) & (is_variant | is_inflected)).then("lemma").otherwise(form)
    return types.select(_tidy(name).replace(_VARIANTS)).to_series()


def _of_several_words(batch: Batch, tree: ContentTree, firsts: Ints) -> pl.Series:
    """Their forms, since the lemmas of "according to" or of Hindi "के लिए" spell no preposition."""
    names = pl.repeat("", len(firsts), eager=True)
    rows, tokens = np.arange(len(firsts)), firsts
    for _ in range(MOST_PARTS):
        if not len(rows):
            break
        parts = batch.types.select("form", "lemma")[batch.type_ids[tokens]]
        tokens = tree.next_parts[tokens]
        is_elided_end = pl.col("form").str.contains("['’]$") & pl.Series(tokens == NOBODY)
        spelt = parts.select(pl.when(is_elided_end).then("lemma").otherwise("form")).to_series()
        names.scatter(rows, names[rows] + spelt + " ")
        rows, tokens = rows[tokens != NOBODY], tokens[tokens != NOBODY]
    return names.to_frame().select(_tidy(pl.first()).str.replace_all("' ", "'").str.strip_chars_end()).to_series()


def _tidy(name: pl.Expr) -> pl.Expr:
    return name.str.normalize("NFC").str.to_lowercase().str.replace_all("’", "'")
