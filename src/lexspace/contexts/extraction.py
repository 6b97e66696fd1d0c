"""From a batch of tokens to its words and the arcs between them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from lexspace.arrays import Bytes, Ints
from lexspace.contexts import schemes
from lexspace.contexts.arcs import MOST_RELATIONS
from lexspace.contexts.definitions import Definition
from lexspace.contexts.graph import EDGE, PREP, UNUSED, Edges, graph_edges
from lexspace.contexts.paths import walk_paths
from lexspace.contexts.surface import pattern_arcs, window_arcs
from lexspace.contexts.units import NameList, Units, join_units
from lexspace.corpus.batch import Batch
from lexspace.errors import LexspaceError

_CORE_CASES = ["nom", "acc", "abs", "erg", "voc"]


@dataclass(frozen=True)
class Extraction:
    units: Units
    arcs: Ints
    relations: list[tuple[int, str]]  # for each relation number: its definition, and the marker that fills its {}
    markers: list[str]


def extract(batch: Batch, definitions: Sequence[Definition], names: NameList) -> Extraction:
    roles = schemes.roles(batch.labels)[batch.label_ids]
    traits = schemes.traits(batch.types)[batch.type_ids]
    units = join_units(batch, roles, traits, names)
    paths = [number for number, definition in enumerate(definitions) if definition.steps]
    labels = {step.label for definition in definitions for step in definition.steps}
    edges, markers = _edges(batch, units, roles, traits, labels) if paths else (None, [])
    check_relation_count(definitions, markers)

    relations: list[tuple[int, str]] = []
    firsts = []
    for number, definition in enumerate(definitions):
        firsts.append(len(relations))
        relations += [(number, marker) for marker in (markers if definition.kept_step >= 0 else [""])]

    found = [
        (window_arcs if definition.window else pattern_arcs)(definition, first, batch, units)
        for definition, first in zip(definitions, firsts, strict=True)
        if not definition.steps
    ]
    if edges is not None:
        found.append(walk_paths([definitions[n] for n in paths], [firsts[n] for n in paths], markers, edges, units.pos))
    return Extraction(units, found[0] if len(found) == 1 else np.concatenate(found), relations, markers)


def check_relation_count(definitions: Sequence[Definition], markers: Collection[str]) -> None:
    """A definition with a {} in its name makes a relation for each of the corpus's prepositions and labels."""
    count = sum(len(markers) if definition.kept_step >= 0 else 1 for definition in definitions)
    if count > MOST_RELATIONS:
        raise LexspaceError(
            f"the corpus's prepositions and labels make more than {MOST_RELATIONS:,} relations, which is the limit. "
            "Use fewer definitions with {} in their names, as --contexts paper does."
        )


def _edges(batch: Batch, units: Units, roles: Bytes, traits: Ints, labels: set[str]) -> tuple[Edges, list[str]]:
    """The graph, with its markers numbered."""
    edges = graph_edges(batch.bounds, batch.heads, roles, units.pos, traits, units.owners)
    marked = np.flatnonzero(edges.labels == PREP)
    tokens = edges.markers[marked]
    codes = 2 * batch.type_ids[tokens] + (tokens == edges.dependents[marked])
    used = np.flatnonzero(np.bincount(codes))
    case = pl.col("feats").str.extract(r"Case=(\w+)")
    spelt = batch.types[used >> 1].select(pl.when(pl.Series(used & 1 == 1)).then(case).otherwise("lemma")).to_series()
    spellings = spelt.str.normalize("NFC").str.to_lowercase().to_list()
    spellings = [None if by_case and s in _CORE_CASES else s for s, by_case in zip(spellings, used & 1, strict=True)]

    markers = sorted({*filter(None, spellings), *(batch.labels if "edge" in labels else ())})
    numbers = {marker: number for number, marker in enumerate(markers)}
    of_code = np.zeros(2 * batch.types.height, np.int32)
    of_code[used] = [numbers.get(spelling, -1) for spelling in spellings]
    edges.markers[marked] = of_code[codes]
    # A bare noun phrase without a telling case ("last week") is no prepositional one: no path follows its edge.
    edges.labels[marked[of_code[codes] < 0]] = UNUSED

    if "edge" in labels:
        dependents = np.flatnonzero((batch.heads >= 0) & (units.owners == np.arange(len(batch.heads))))
        dependents = dependents[units.owners[batch.heads[dependents]] != dependents]
        given = np.array([numbers[label] for label in batch.labels])[batch.label_ids[dependents]]
        raw = units.owners[batch.heads[dependents]], dependents, np.full(len(dependents), EDGE), given
        edges = Edges(*(np.concatenate([old, new.astype(old.dtype)]) for old, new in zip(edges, raw, strict=True)))
    return edges, markers
