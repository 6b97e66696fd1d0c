"""Files, strings and `Doc`s as one stream of passages, each with the comments that open its document."""

import json
import os
import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from lexspace.errors import LexspaceError
from lexspace.inputs.decoding import lines
from lexspace.inputs.documents.paragraphs import clean, paragraphs
from lexspace.inputs.documents.records import has_records, records
from lexspace.inputs.files import suffix

_LONGEST_VALUE = 1_000  # characters; a longer cell is a second text, not metadata
_RESERVED = re.compile(r"(file|text|sent_id|global\.columns)$|newdoc|newpar")  # comments that readers act on
_ANNOTATED = (".conllu", ".conll", ".conllx", ".vrt", ".vert")
_PATH = re.compile(r"[\w.~:/\\*-]*[\w/\\]|.{1,250}(/|\.(txt|jsonl?|[ct]sv|parquet|conllu?|vrt|gz|bz2|xz|zst))", re.I)
_UNSPACED_SCRIPT = re.compile("[\u0e00-\u0eff\u3040-\u9fff]+")


class Passage(NamedTuple):
    header: str
    """The `# newdoc` line of its document, and the metadata."""
    document: str
    """A name that no other document has. Users' ids, which the header gives, may repeat."""
    number: int
    """Its place in the document, from 1."""
    text: str
    parsed: bool = False
    """Whether `text` is CoNLL-U already."""

    @property
    def size(self) -> int:
        """Bytes of raw text, of which a token takes about five in most languages."""
        return 5 * self.text.count("\n") if self.parsed else len(self.text.encode()) + 1


def paths_or_texts(given: Any) -> tuple[list[Path], Iterable[Any]]:
    """Tell paths from strings and `Doc`s. One of the two results is empty.

    A string is a path if it exists or looks like one, so that a misspelt file name is reported and not parsed.

    >>> paths_or_texts("corpsu/")[0], list(paths_or_texts("A cat sat.")[1])
    ([PosixPath('corpsu')], ['A cat sat.'])
    """
    items = iter([given] if isinstance(given, str) or _is_doc(given) or not isinstance(given, Iterable) else given)
    first = list(islice(items, 100))
    if first and (_is_path(first[0]) or all(_is_path(item) or _looks_like_path(item) for item in first)):
        paths = [*first, *items]
        if not all(isinstance(path, str | os.PathLike) for path in paths):
            raise LexspaceError("give either paths, or strings and Docs, not both.")
        return [Path(path) for path in paths], []
    return [], chain(first, items)


def _is_path(item: object) -> bool:
    return isinstance(item, os.PathLike) or (isinstance(item, str) and os.path.exists(item))  # noqa: PTH110 (never raises)


def _looks_like_path(item: object) -> bool:
    return isinstance(item, str) and bool(_PATH.fullmatch(item)) and not _UNSPACED_SCRIPT.fullmatch(item)


def _is_doc(item: object) -> bool:
    return hasattr(item, "has_annotation")  # spares importing spaCy


def from_files(paths: Iterable[Path], encoding: str | None, text_column: str | None) -> Iterator[Iterator[Passage]]:
    """The passages of each file. A file goes by its name, with as many of its folders as set it apart."""
    taken: set[str] = set()
    for path in paths:
        parts = [clean(part).replace(" ", "_") for part in path.absolute().parts]
        names = ("/".join(parts[-depth:]) for depth in range(1, len(parts) + 1))
        name = next((name for name in names if name not in taken), f"{parts[-1]}~{len(taken)}")
        taken.add(name)
        yield _from_file(path, name, encoding, text_column)


def _from_file(path: Path, name: str, encoding: str | None, text_column: str | None) -> Iterator[Passage]:
    if suffix(path) in _ANNOTATED:
        raise LexspaceError(f"{path} is annotated already. Give it to `build`, which needs no parse of it.")
    origin = f"# file = {clean(path.name)}\n"
    if not has_records(path):
        yield from _passages(_header(name, {}) + origin, name, lines(path, encoding))
        return
    for number, (text, metadata) in enumerate(records(path, encoding, text_column), 1):
        yield from _passages(_header(f"{name}:{number}", metadata) + origin, f"{name}:{number}", text.splitlines())


def from_objects(texts: Iterable[Any]) -> Iterator[Passage]:
    """The passages of strings and `Doc`s. A `Doc`'s metadata is its `user_data`."""
    for number, item in enumerate(texts, 1):
        name = f"text{number}"
        if isinstance(item, str):
            yield from _passages(_header(name, {}), name, item.splitlines())
        elif not _is_doc(item):
            raise LexspaceError(f"text {number:,} is {reprlib.repr(item)}, not a string or a spaCy Doc.")
        elif any(map(item.has_annotation, ("TAG", "POS", "DEP"))) and len(item):
            from lexspace.parsing.columns import DocColumns
            from lexspace.parsing.writer import conllu

            header = _header(name, item.user_data)
            for place, sentence in enumerate(conllu(DocColumns([item]), [name])[0].split("\n\n")[:-1], 1):
                yield Passage(header, name, place, sentence + "\n\n", parsed=True)
        else:
            yield from _passages(_header(name, item.user_data), name, item.text.splitlines())


def _passages(header: str, name: str, text: Iterable[str]) -> Iterator[Passage]:
    return (Passage(header, name, number, paragraph) for number, paragraph in enumerate(paragraphs(text), 1))


def _header(name: str, metadata: Mapping[Any, Any]) -> str:
    comments = {}
    for label, value in metadata.items():
        if isinstance(label, str) and value is not None:
            key = clean(label).replace("=", "_")
            shown = clean(_spelt(value))
            if key and 0 < len(shown) <= _LONGEST_VALUE:
                comments[f"meta_{key}" if _RESERVED.match(key) else key] = shown
    comments = {"newdoc id": comments.get("id", name), **comments}
    return "".join(f"# {key} = {value}\n" for key, value in comments.items())


def _spelt(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, bool | list | dict) else str(value)
