"""Documents and their metadata, and the choice of sentences by `--where`."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import PurePath
from typing import TypeAlias

from lexspace.errors import LexspaceError

Conditions: TypeAlias = dict[str, list[str]]
Where: TypeAlias = str | Iterable[str] | Mapping[str, object] | None

_COMMENT = re.compile(r"#\s*(?:meta::)?([^=]*?)\s*(?:=\s*(.*))?", re.DOTALL)
_NOT_METADATA = re.compile(r"text(_[a-z]{2,3})?|english|sent_id|translit|newpar.*|global\..*")
_TAG = re.compile(r"<(/?)(\w+)")
_ATTRIBUTE = re.compile(r"""(?<![\w.:-])([\w.:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")


@dataclass(frozen=True)
class Stretch:
    """From sentence `first` on, this metadata holds."""

    first: int
    metadata: dict[str, str]
    opens_document: bool


def stretches(notes: Sequence[tuple[int, str]], header: bytes, vertical: bool, top: bool) -> Iterator[Stretch]:
    """Read a piece's metadata lines, each with the number of the sentence that follows it.

    `top` says that the piece starts its file. Of two stretches that start at one sentence, the later holds.
    """
    inherited = [(-1, line.strip("\ufeff \r")) for line in header.decode(errors="replace").split("\n") if line]
    if vertical:
        return _from_tags([*inherited, *notes])
    return _from_comments([(0, "# newdoc_at_top"), *notes] if top else [*inherited, *notes])


def _from_tags(notes: list[tuple[int, str]]) -> Iterator[Stretch]:
    open_tags: dict[str, dict[str, str]] = {}
    for sentence, lines in groupby(notes, itemgetter(0)):
        opened = False
        for _, line in lines:
            if tag := _TAG.match(line):
                open_tags.pop(tag[2].lower(), None)
                if not tag[1]:
                    pairs = _ATTRIBUTE.findall(line)
                    open_tags[tag[2].lower()] = {key: html.unescape("".join(value)) for key, *value in pairs}
                    opened = sentence >= 0
        yield Stretch(max(sentence, 0), {k: v for tag in open_tags.values() for k, v in tag.items()}, opened)


def _from_comments(notes: list[tuple[int, str]]) -> Iterator[Stretch]:
    """Comments beside `# newdoc`, or at the top of a file, describe a document; others describe their sentence."""
    document: dict[str, str] = {}
    for sentence, lines in groupby(notes, itemgetter(0)):
        pairs = _comment_pairs([line for _, line in lines])
        opened = any(key.startswith("newdoc") for key in pairs)
        metadata = {
            key.removeprefix("newdoc").lstrip(" _"): value
            for key, value in pairs.items()
            if value is not None and not _NOT_METADATA.fullmatch(key)
        }
        if opened or sentence < 0:
            document = metadata
            yield Stretch(max(sentence, 0), document, sentence >= 0)
        elif metadata:
            yield Stretch(sentence, document | metadata, False)
            yield Stretch(sentence + 1, document, False)


def _comment_pairs(lines: list[str]) -> dict[str, str | None]:
    """The keys and values of the comments before a sentence, less those of any empty documents among them."""
    pairs = [(found[1], found[2]) for found in map(_COMMENT.fullmatch, lines) if found]
    openings = [at for at, (key, _) in enumerate(pairs) if key in ("newdoc", "newdoc id", "newdoc_id")]
    if len(openings) > 1 and openings[-1] > openings[-2] + 1:
        pairs = pairs[openings[-1] :]
    return dict(pairs)


def read_conditions(where: Where) -> Conditions:
    """`KEY=VALUE` strings, or a mapping, as the values allowed for each key."""
    conditions: Conditions = {}
    if isinstance(where, Mapping):
        where = [
            f"{key}={value}"
            for key, values in where.items()
            for value in (values if isinstance(values, list | tuple | set) else [values])
        ]
    for condition in [where] if isinstance(where, str) else where or []:
        key, equals, value = condition.partition("=")
        if not (equals and key.strip()):
            raise LexspaceError(f"--where takes KEY=VALUE, such as genre=news, not {condition!r}.")
        conditions.setdefault(key.strip(), []).append(value.strip())
    return {key: sorted(values) for key, values in sorted(conditions.items())}


def meets(metadata: dict[str, str], conditions: Conditions) -> bool:
    """Every key must have one of its values. A file may be named without its extensions."""
    file = PurePath(metadata["file"]).name
    return all(
        metadata.get(key) in values or (key == "file" and any(f"{file}.".startswith(f"{name}.") for name in values))
        for key, values in conditions.items()
    )
