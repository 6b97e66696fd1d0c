"""From a batch of tokens to its words and the arcs between them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lexspace.arrays import Bytes, Ints
from lexspace.contexts import schemes
from lexspace.contexts.arcs import MOST_RELATIONS
from lexspace.contexts.definitions import Definition
from lexspace.contexts.graph import EDGE, Edges, graph_edges
from lexspace.contexts.markers import number_markers
from lexspace.contexts.names import NameList
from lexspace.contexts.paths import walk_paths
from lexspace.contexts.surface import pattern_arcs, window_arcs
from lexspace.contexts.traits import token_traits
from lexspace.contexts.tree import content_tree
from lexspace.contexts.units import Units, join_units
from lexspace.corpus.batch import Batch
from lexspace.errors import LexspaceError


@dataclass(frozen=True)
class Extraction:
    units: Units
    arcs: Ints
    relations: list[tuple[int, str]]  # for each relation number: its definition, and the marker that fills its {}
    markers: dict[str, list[str]]  # by the label of the edges that have them


def extract(batch: Batch, definitions: Sequence[Definition], names: NameList) -> Extraction:
    roles = schemes.roles(batch.labels)[batch.label_ids]
    traits = token_traits(batch)
    units = join_units(batch, roles, traits, names)
    labels = {step.label for definition in definitions for step in definition.steps}
    edges, markers = _edges(batch, units, roles, traits, "edge" in labels) if labels else (None, {})
    check_relation_count(definitions, markers)

    relations: list[tuple[int, str]] = []
    found, paths, path_relations = [], [], []
    for number, definition in enumerate(definitions):
        if definition.steps:
            paths.append(definition)
            path_relations.append(len(relations))
        elif definition.window:
            found.append(window_arcs(definition, len(relations), batch, units))
        else:
            found.append(pattern_arcs(definition, len(relations), batch, units))
        relations += [
            (number, marker) for marker in (markers[definition.kept_label] if definition.kept_label else [""])
        ]
    if edges is not None:
        found.append(walk_paths(paths, path_relations, markers, edges, units.pos))
    arcs = found[0] if len(found) == 1 else np.concatenate(found)
    return Extraction(units, arcs, relations, markers)


def check_relation_count(definitions: Sequence[Definition], markers: Mapping[str, Collection[str]]) -> None:
    """A definition with a {} in its name makes a relation for each of the corpus's prepositions and labels."""
    count = sum(len(markers[definition.kept_label]) if definition.kept_label else 1 for definition in definitions)
    if count > MOST_RELATIONS:
        raise LexspaceError(
            f"the corpus's prepositions and labels make more than {MOST_RELATIONS:,} relations, which is the limit. "
            "Use fewer definitions with {} in their names, as --contexts paper does."
        )


def _edges(
    batch: Batch, units: Units, roles: Bytes, traits: Ints, with_given: bool
) -> tuple[Edges, dict[str, list[str]]]:
    """The graph, with its markers numbered, and `with_given` the corpus's own edges too."""
    tree = content_tree(batch.bounds, batch.heads, roles, units.pos, traits, units.owners)
    edges = graph_edges(batch.bounds, tree)
    markers = number_markers(batch, tree, edges)
    if with_given:
        markers["edge"] = sorted(batch.labels)
        numbers = {label: number for number, label in enumerate(markers["edge"])}
        given = _given_edges(batch, units, np.array([numbers[label] for label in batch.labels]))
        edges = Edges(*(np.concatenate([old, new.astype(old.dtype)]) for old, new in zip(edges, given, strict=True)))
    return edges, markers


def _given_edges(batch: Batch, units: Units, marker_of_label: Ints) -> Edges:
    dependents = np.flatnonzero((batch.heads >= 0) & units.holds_word)
    dependents = dependents[units.owners[batch.heads[dependents]] != dependents]
    return Edges(
        heads=units.owners[batch.heads[dependents]],
        dependents=dependents,
        labels=np.full(len(dependents), EDGE, np.uint8),
        markers=marker_of_label[batch.label_ids[dependents]],
    )
