"""The relations of a space, and the choice among them that `--contexts` makes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import PurePath

import numpy as np

from lexspace.arrays import Bools
from lexspace.contexts.definitions import PRESETS, Definition
from lexspace.errors import LexspaceError

FAMILIES = ("paths", "window", "patterns")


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
        labels = [step.label for step in definition.steps]
        d = definition
        return cls(d.name, d.heading, d.context, list(d.presets), d.family, labels, d.hidden, d.name)

    @property
    def equates(self) -> bool:
        """Whether it joins things of one kind, as a list, a predicate or an apposition does."""
        return list(self.labels) in (["conj"], ["pred"], ["appos"])

    def marked(self, marker: str) -> "Relation":
        """The relation for one preposition or label."""
        name, heading = self.name.replace("{}", marker.replace(" ", "_")), self.heading.replace("{}", marker)
        return replace(self, name=name, heading=heading)


def with_distinct_names(relations: Sequence[Relation]) -> list[Relation]:
    """Where a preposition gives `handled_{}` the name of another relation, `handled_by`, it becomes `handled_by_2`."""
    taken = {relation.name for relation in relations if "{}" not in relation.template}
    distinct = []
    for relation in relations:
        if "{}" in relation.template:
            while relation.name in taken:
                relation = replace(relation, name=f"{relation.name}_2")
            taken.add(relation.name)
        distinct.append(relation)
    return distinct


def select(relations: Sequence[Relation], defined: Sequence[Relation], contexts: str | None) -> Bools:
    """Which relations the presets, contexts or relations in a list such as `VI,II` name.

    With no list: those of the most telling kind that the space has, unless they are hidden.
    """
    presets = sorted({preset for relation in defined for preset in relation.presets})
    if contexts is None or (not presets and contexts in PRESETS):  # plain triples know no presets
        kinds = [
            (FAMILIES.index(relation.family), "edge" in relation.labels, relation.hidden) for relation in relations
        ]
        best = min(kinds, default=None)
        return np.array([kind == best for kind in kinds], bool)

    def names(relation: Relation) -> set[str]:
        return {name.lower() for name in (relation.name, relation.context, relation.family, *relation.presets)}

    own = [names(relation) for relation in relations]
    known = set().union(*own, *map(names, defined))
    wanted = set()
    for name in filter(None, map(str.strip, contexts.split(","))):
        spelt = name.lower() if name.lower() in known else PurePath(name).stem.lower()  # a file of definitions
        if spelt not in known:
            if spelt in PRESETS:
                raise LexspaceError(f"this space has no {name} contexts. Build it with --contexts {name}.")
            groups = ", ".join(dict.fromkeys([*presets, *(relation.context for relation in defined)]))
            near = get_close_matches(name, [relation.name for relation in relations])
            hint = f"Did you mean: {', '.join(near)}?" if near else f"Choose from: {groups}; or a relation's name."
            raise LexspaceError(f"this space has no context {name!r}. {hint}")
        wanted.add(spelt)
    return np.array([not wanted.isdisjoint(names) for names in own], bool)
