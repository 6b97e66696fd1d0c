"""The small language in which contexts are defined. It is described in docs/contexts.md."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from lexspace.corpus.tags import ADJ, ADV, NOUN, PROPN, PUNCT, UPOS, VERB, pos_set
from lexspace.errors import LexspaceError, at_line
from lexspace.inputs.decoding import decode
from lexspace.inputs.files import PathLike, read_whole

LABELS = (
    "subj", "obj", "iobj", "amod", "advmod", "gen", "compound", "conj", "appos", "pred", "notpred", "comp", "prep",
    "pattern", "edge",
)  # fmt: skip
PRESETS = ("syntax", "paper", "window", "patterns", "edges")
LONGEST_PATH = 6
LONGEST_PATTERN = 12
WIDEST_WINDOW = 50
MOST_DEFINITIONS = 1000

_MARKED = ("prep", "pattern", "edge")
_LARGEST_FILE = 1 << 20
_CLASSES = {tag: pos_set(pos) for pos, tag in enumerate(UPOS)} | {
    "NOUN": pos_set(NOUN, PROPN),
    "OPEN": pos_set(NOUN, PROPN, VERB, ADJ, ADV),
    "ANY": pos_set(*range(len(UPOS))) - pos_set(PUNCT),
}
_DEFINITION = re.compile(r"([\w.{}-]+)\s*:([^;]*)(?:;(.*))?")


class Step(NamedTuple):
    label: str
    up: bool  # from dependent to head
    marker: str | None  # the one preposition, or corpus label, that the edge must have
    pos: int  # a bit for each part of speech that may be reached


class Slot(NamedTuple):
    """A pattern's word, `offset` places from the target: one of `forms`, or if there are none, the collocate."""

    offset: int
    forms: tuple[str, ...]
    pos: int


@dataclass(frozen=True)
class Definition:
    """One line of a contexts file. A `{}` in its name makes one relation for each preposition or label."""

    name: str
    heading: str
    context: str
    presets: tuple[str, ...]
    pos: int
    steps: tuple[Step, ...] = ()
    slots: tuple[Slot, ...] = ()
    window: int = 0
    hidden: bool = False  # from word sketches

    @property
    def family(self) -> str:
        if self.steps:
            return "paths"
        return "window" if self.window else "patterns"

    @property
    def kept_step(self) -> int:
        """The step whose marker fills the `{}`, or -1."""
        marked = [at for at, step in enumerate(self.steps) if step.label in _MARKED and step.marker is None]
        return marked[0] if marked and "{}" in self.name else -1

    @property
    def kept_label(self) -> str | None:
        return self.steps[self.kept_step].label if self.kept_step >= 0 else None


def read_definitions(sources: PathLike | Iterable[PathLike]) -> list[Definition]:
    """The definitions of presets or files. A string may hold several, parted by commas."""
    definitions: dict[str, Definition] = {}
    for source in _split_sources(sources):
        for definition in _read(source):
            known = definitions.setdefault(definition.name, definition)
            if replace(known, presets=(), hidden=False) != replace(definition, presets=(), hidden=False):
                raise LexspaceError(f"{source} gives the relation {definition.name!r} a second meaning. Rename it.")
            presets = tuple(sorted({*known.presets, *definition.presets}))
            definitions[known.name] = replace(known, presets=presets, hidden=known.hidden or definition.hidden)
    if not definitions:
        raise LexspaceError(f"--contexts defines nothing. Choose from {', '.join(PRESETS)}, or give a file.")
    return list(definitions.values())


def _split_sources(sources: PathLike | Iterable[PathLike]) -> list[str]:
    names: list[str] = []
    for source in [sources] if isinstance(sources, str | os.PathLike) else sources:
        if isinstance(source, str) and not Path(source).is_file():
            names += filter(None, map(str.strip, source.split(",")))
        else:
            names.append(str(source))
    return names


def _read(source: str) -> list[Definition]:
    is_preset = source.lower() in PRESETS
    path = Path(__file__).with_name("presets") / f"{source.lower()}.paths" if is_preset else Path(source)
    if not path.is_file():
        raise LexspaceError(f"--contexts {source!r} is neither a file nor a preset ({', '.join(PRESETS)}).")
    text = decode(read_whole(path, _LARGEST_FILE, "a contexts file"), path)

    definitions: list[Definition] = []
    context = ""
    for number, line in enumerate(text.splitlines(), 1):
        line = re.split(r"(?:^|\s)#", line)[0].strip()
        try:
            if section := re.fullmatch(r"\[\s*([\w.-]+)\s*\]", line):
                context = section[1]
            elif found := _DEFINITION.fullmatch(line):
                name, body, heading = found.groups()
                definitions.append(_define(name, body, (heading or name).strip(), context))
            elif line:
                definitions = _directive(line.split(), definitions)
            _check_so_far(definitions)
        except LexspaceError as error:
            raise at_line(path, number, str(error)) from None
    return [replace(definition, presets=tuple(sorted({*definition.presets, path.stem}))) for definition in definitions]


def _check_so_far(definitions: list[Definition]) -> None:
    if len({definition.name for definition in definitions}) < len(definitions):
        raise LexspaceError("a relation of this name is defined above.")
    if len(definitions) > MOST_DEFINITIONS:
        raise LexspaceError(f"a file may define {MOST_DEFINITIONS:,} relations at most.")


def _directive(words: list[str], definitions: list[Definition]) -> list[Definition]:
    if words[0] == "include":
        if len(words) != 2 or words[1] not in PRESETS:
            raise LexspaceError(f"`include` takes one of the presets: {', '.join(PRESETS)}.")
        return definitions + _read(words[1])
    if words[0] == "hide":
        hidden = set(words[1:])
        known = {name for definition in definitions for name in (definition.name, definition.context)}
        if unknown := hidden - known:
            raise LexspaceError(f"{min(unknown)!r} is not defined above, so it cannot be hidden.")
        return [replace(own, hidden=True) if hidden & {own.name, own.context} else own for own in definitions]
    raise LexspaceError("expected a definition such as `object_of: NOUN <obj VERB`.")


def _define(name: str, body: str, heading: str, context: str) -> Definition:
    terms = body.split()
    blank = Definition(name, heading, context or name.replace("{}", "").strip("_") or "marked", (), 0)
    if "[" in body or '"' in body:
        definition = _pattern(blank, terms)
    elif len(terms) == 3 and terms[1].startswith("~"):
        definition = _window(blank, *terms)
    else:
        definition = _path(blank, terms)
    if re.search("[{}]", name.replace("{}", "", 1)) or ("{}" in name and definition.kept_step < 0):
        raise LexspaceError("a name may hold one {}, for the preposition of a `prep` step or the label of an `edge`.")
    return definition


def _window(blank: Definition, target: str, width: str, collocate: str) -> Definition:
    if not re.fullmatch(r"~[0-9]{1,3}", width) or int(width[1:]) not in range(1, WIDEST_WINDOW + 1):
        raise LexspaceError(f"a window is written ~1 to ~{WIDEST_WINDOW}, not {width}.")
    return replace(blank, pos=_pos(target), window=int(width[1:]), slots=(Slot(0, (), _pos(collocate)),))


def _path(blank: Definition, terms: list[str]) -> Definition:
    if len(terms) < 3 or len(terms) % 2 == 0:
        raise LexspaceError("a path is a part of speech, then an edge and a part of speech for each step.")
    edges, reached = terms[1::2], terms[2::2]
    if len(edges) > LONGEST_PATH:
        raise LexspaceError(f"a path may have {LONGEST_PATH} steps at most, not {len(edges):,}.")
    return replace(blank, pos=_pos(terms[0]), steps=tuple(map(_step, edges, reached)))


def _step(edge: str, reached: str) -> Step:
    label, _, marker = edge[1:].partition("=")
    if edge[0] not in "<>" or label not in LABELS:
        raise LexspaceError(f"{edge!r} is not an edge. Write < or >, then one of: {', '.join(LABELS)}.")
    if marker and label not in _MARKED:
        raise LexspaceError(
            f"only `prep`, `pattern` and `edge` take a value, as in >prep=of, so {edge!r} means nothing."
        )
    marker = marker if label == "edge" else marker.lower().replace("_", " ")
    return Step(label, edge[0] == "<" and label != "conj", marker or None, _pos(reached))


def _pattern(blank: Definition, terms: list[str]) -> Definition:
    targets = [at for at, term in enumerate(terms) if re.fullmatch(r"\[.+\]", term)]
    quoted = [bool(re.fullmatch(r'".+"', term)) for term in terms]
    if len(targets) != 1 or sum(quoted) != len(terms) - 2 or len(terms) > LONGEST_PATTERN:
        raise LexspaceError(
            f"a pattern has one [TARGET], one collocate's part of speech, and quoted words: {LONGEST_PATTERN} in all "
            'at most, as in "the" ADJ [NOUN] "is|was".'
        )
    (target,) = targets
    slots = []
    for at, term in enumerate(terms):
        if quoted[at]:
            slots.append(Slot(at - target, tuple(term[1:-1].lower().split("|")), 0))
        elif at != target:
            slots.append(Slot(at - target, (), _pos(term)))
    return replace(blank, pos=_pos(terms[target][1:-1]), slots=tuple(slots))


def _pos(term: str) -> int:
    bits = 0
    for tag in term.upper().split("|"):
        if tag not in _CLASSES:
            raise LexspaceError(f"{tag!r} is not a part of speech. Choose from: {', '.join(_CLASSES)}.")
        bits |= _CLASSES[tag]
    return bits
