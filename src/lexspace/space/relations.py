"""The relations of a space, and the choice among them that `--contexts` makes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import PurePath

import numpy as np

from lexspace.arrays import Bools
from lexspace.contexts.definitions import PRESETS, Definition
from lexspace.errors import LexspaceError

FAMILIES = ("paths", "window", "patterns")  # the most telling first


@dataclass(frozen=True)
class Relation:
    name: str
    heading: str
    context: str  # the group that it belongs to, such as VI
    presets: Sequence[str]
    family: str
    labels: Sequence[str]  # of a path's edges
    hidden: bool
    template: str  # its definition's name, with any {} unfilled

    @classmethod
    def of(cls, definition: Definition) -> "Relation":
        return cls(
            name=definition.name,
            heading=definition.heading,
            context=definition.context,
            presets=list(definition.presets),
            family=definition.family,
            labels=[step.label for step in definition.steps],
            hidden=definition.hidden,
            template=definition.name,
        )

    @property
    def equates(self) -> bool:
        """Whether it joins things of one kind, as a list, a predicate or an apposition does."""
        return list(self.labels) in (["conj"], ["pred"], ["appos"])

    @property
    def is_marked(self) -> bool:
        """Whether it is one of many, for a preposition or label."""
        return "{}" in self.template

    @property
    def is_verb_pattern(self) -> bool:
        """If so, it leads from a verb to itself, and tells of a construction and not of a collocate."""
        return list(self.labels) == ["pattern"]

    @property
    def selectors(self) -> set[str]:
        """The names by which `--contexts` chooses it, in lower case."""
        wider = () if self.is_verb_pattern else (self.family, *self.presets)
        return {name.lower() for name in (self.name, self.context, *wider)}

    def marked(self, marker: str) -> "Relation":
        """The relation for one preposition or label."""
        name, heading = (
            self.name.replace("{}", marker.replace(" + ", "+").replace(" ", "_")),
            self.heading.replace("{}", marker),
        )
        # A space has thousands, and `replace` would take a tenth of the time that a question does.
        return Relation(name, heading, self.context, self.presets, self.family, self.labels, self.hidden, self.template)


def with_distinct_names(relations: Sequence[Relation]) -> list[Relation]:
    """Where a preposition gives `handled_{}` the name of another relation, `handled_by`, it becomes `handled_by_2`."""
    taken = {relation.name for relation in relations if not relation.is_marked}
    distinct = []
    for relation in relations:
        if relation.is_marked:
            while relation.name in taken:
                relation = replace(relation, name=f"{relation.name}_2")
            taken.add(relation.name)
        distinct.append(relation)
    return distinct


def select(relations: Sequence[Relation], defined: Sequence[Relation], contexts: str | None) -> Bools:
    """Which relations the presets, contexts or relations in a list such as `VI,II` name. With no list, the usual."""
    knows_presets = any(relation.presets for relation in defined)  # plain triples know none
    if contexts is None or (contexts in PRESETS and not knows_presets):
        return _usual(relations)
    selectors = [relation.selectors for relation in relations]
    known = set().union(*selectors, *(relation.selectors for relation in defined))
    wanted = set()
    for name in filter(None, map(str.strip, contexts.split(","))):
        selector = name.lower() if name.lower() in known else PurePath(name).stem.lower()  # a file of definitions
        if selector not in known:
            raise _unknown(name, selector, relations, defined)
        wanted.add(selector)
    return np.array([not wanted.isdisjoint(own) for own in selectors], bool)


def relation_or_group(relations: Sequence[Relation], defined: Sequence[Relation], name: str | None) -> Bools:
    """The relation of this name. Only if there is none, the group or preset: `apposition` is both."""
    if name:
        exactly = np.array([relation.name == name for relation in relations])
        in_any_case = np.array([relation.name.lower() == name.lower() for relation in relations])
        if exactly.any() or any(definition.name == name for definition in defined):
            return exactly
        if in_any_case.any():
            return in_any_case
    return select(relations, defined, name or None)


def _usual(relations: Sequence[Relation]) -> Bools:
    """Those of the most telling kind that the space has: paths before raw edges, and hidden ones last."""
    kinds = [(FAMILIES.index(relation.family), "edge" in relation.labels, relation.hidden) for relation in relations]
    best = min(kinds, default=None)
    return np.array([kind == best for kind in kinds], bool)


def _unknown(name: str, selector: str, relations: Sequence[Relation], defined: Sequence[Relation]) -> LexspaceError:
    if selector in PRESETS:
        return LexspaceError(f"this space has no {name} contexts. Build it with --contexts {name}.")
    if near := get_close_matches(name, [relation.name for relation in relations]):
        return LexspaceError(f"this space has no context {name!r}. Did you mean: {', '.join(near)}?")
    presets = sorted({preset for relation in defined for preset in relation.presets})
    groups = ", ".join(dict.fromkeys([*presets, *(relation.context for relation in defined)]))
    return LexspaceError(f"this space has no context {name!r}. Choose from: {groups}; or a relation's name.")
