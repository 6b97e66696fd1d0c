"""The spaces and layers that are probed, all on the same entities."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from lexspace.arrays import Ints
from lexspace.attributes.matching import Matched, Matcher, RecipeOptions, check_enough
from lexspace.errors import LexspaceError, counted
from lexspace.formats.loading import load
from lexspace.inputs.entities.layouts import TableLayout
from lexspace.notes import note, warn
from lexspace.space.base import Space
from lexspace.space.layered import choose_layers, from_array, is_layers


class Source(NamedTuple):
    name: str
    space: Space
    layers: list[int]
    """Empty for a space that is taken as it is."""


@dataclass(frozen=True, eq=False)
class Candidate:
    space: str
    layer: int | None
    _matcher: Matcher
    _rows: Ints
    _held: Matched | None
    """None for one of many layers, which is read when it is needed."""

    def matched(self) -> Matched:
        return self._held or self._matcher.match(self.layer).only(self._rows)


@dataclass(frozen=True, eq=False)
class Candidates:
    each: list[Candidate]
    rows: Ints
    """The entities that have a vector in every space."""
    twins: list[list[tuple[int, int]]]
    """For each of `rows`, a mark for each space. Entities with one vector have the same mark."""
    cells: int
    """Of the largest matrix."""


def open_sources(
    given: Any, layers: str | int | Iterable[int] | None, template: str | None, pooling: str | None
) -> list[Source]:
    """Each option applies to the spaces that it can apply to, and there must be one."""
    spaces = _open_all(given)
    first = next(iter(spaces.values()))
    if (template or pooling) and not any(space.template_fields for space in spaces.values()):
        first.read_at(None, template, pooling)
    if layers is not None and not any(space.layer_count for space in spaces.values()):
        first.read_at(0, None, None)

    sources = []
    for name, space in spaces.items():
        if space.template_fields:
            space = space.read_at(None, template, pooling)
        own = choose_layers(layers, space) if space.layer_count and layers is not None else list(space.usual_layers)
        sources.append(Source(name, space, own))
    return sources


def find_candidates(sources: list[Source], layout: TableLayout, aliases: Any, recipe: RecipeOptions) -> Candidates:
    matchers = [Matcher(source.space, layout, aliases, recipe, source.layers) for source in sources]
    # The deepest layer tells which entities share a vector. In the first, "Salt Lake City" may be "Kansas City".
    deepest = [matcher.match(max(own.layers, default=None)) for matcher, own in zip(matchers, sources, strict=True)]
    present = [_present(*own, layout) for own in zip(sources, matchers, deepest, strict=True)]
    rows = reduce(np.intersect1d, present)
    check_enough(rows, layout, "every space", least_share=0)

    each = []
    for source, matcher, matched, own_rows in zip(sources, matchers, deepest, present, strict=True):
        if len(own_rows) < len(layout.names) and len(sources) > 1:
            lacking = counted(len(layout.names) - len(own_rows), "entity", "entities")
            note(f"{source.name} has no vector for {lacking}, which no space is judged on.")
        if len(source.layers) > 1:
            each += [Candidate(source.name, layer, matcher, rows, None) for layer in source.layers]
        else:
            layer = source.layers[0] if source.layers else source.space.layer
            each.append(Candidate(source.name, layer, matcher, rows, matched.only(rows)))
    marks = [np.array(matched.identities())[np.isin(matched.rows, rows)].tolist() for matched in deepest]
    twins = [list(enumerate(own)) for own in zip(*marks, strict=True)]
    return Candidates(each, rows, twins, max(matched.vectors.size for matched in deepest))


def _present(source: Source, matcher: Matcher, deepest: Matched, layout: TableLayout) -> Ints:
    """The entities that have a vector in all of a space's layers. One layer alone may have overflowed."""
    rows = deepest.rows
    check_enough(rows, layout, source.name, least_share=0.5)
    for layer in source.layers[:-1]:
        own = matcher.match(layer).rows
        check_enough(own, layout, f"layer {layer} of {source.name}", least_share=0.5)
        if lost := len(np.setdiff1d(rows, own)):
            lacking = counted(lost, "entity", "entities")
            warn(f"Layer {layer} of {source.name} is zero, infinite or NaN for {lacking}, which no layer is judged on.")
        rows = np.intersect1d(rows, own)
    return rows


def _open_all(given: Any) -> dict[str, Space]:
    if isinstance(given, Mapping):
        named = [(str(name), _open(source)) for name, source in given.items()]
    else:
        is_list = isinstance(given, list | tuple) and not is_layers(given)
        named = [(space.name, space) for space in map(_open, given if is_list else [given])]
    if not named:
        raise LexspaceError("name at least one space to probe.")
    totals, seen = Counter(name for name, _ in named), Counter[str]()
    spaces = {}
    for name, space in named:
        seen[name] += 1
        spaces[name if totals[name] == 1 else f"{name} ({seen[name]})"] = space
    return spaces


def _open(source: Any) -> Space:
    return from_array(None, source) if hasattr(source, "shape") or is_layers(source) else load(source)
