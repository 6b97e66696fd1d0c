"""Files, strings and `Doc`s as one stream of passages, each with the comments that open its document."""

import json
import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from lexspace.errors import LexspaceError
from lexspace.inputs.documents.collection import TextFile
from lexspace.inputs.documents.document import Token
from lexspace.inputs.documents.given import is_doc
from lexspace.inputs.documents.paragraphs import clean, paragraphs
from lexspace.inputs.documents.reading import documents
from lexspace.strings import composed

_LONGEST_VALUE = 1_000  # characters; a longer cell is a second text, not metadata
_RESERVED = re.compile(r"(file|text|sent_id|global\.columns)$|newdoc|newpar")  # comments that readers act on
_OF_MANY_DOCUMENTS = ("table", "token table", "JSON", "<doc>", "vertical")
_BYTES_A_TOKEN = 5  # in most languages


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
        """Bytes of raw text."""
        return _BYTES_A_TOKEN * self.text.count("\n") if self.parsed else len(self.text.encode()) + 1

    @property
    def keys(self) -> list[str]:
        """Those of its document's metadata."""
        return [line[2:].partition(" = ")[0].removeprefix("newdoc ") for line in self.header.split("\n") if line]


def from_files(files: Iterable[TextFile], encoding: str | None, text_column: str | None) -> Iterator[Iterator[Passage]]:
    """The passages of each file. A file goes by its name, with as many of its folders as set it apart."""
    taken: set[str] = set()
    for file in files:
        parts = [clean(part).replace(" ", "_") for part in file.place.parts]
        names = ("/".join(parts[-depth:]) for depth in range(1, len(parts) + 1))
        name = next((name for name in names if name not in taken), f"{parts[-1]}~{len(taken)}")
        taken.add(name)
        yield _from_file(file, name, encoding, text_column)


def _from_file(file: TextFile, file_name: str, encoding: str | None, text_column: str | None) -> Iterator[Passage]:
    origin = f"# file = {clean(file.path.name)}\n"
    for number, document in enumerate(documents(file.path, file.format, encoding, text_column), 1):
        name = f"{file_name}:{number}" if number > 1 or file.format in _OF_MANY_DOCUMENTS else file_name
        given = {key: value for key, value in file.metadata.items() if value is not None}
        own = {key: value for key, value in document.metadata.items() if value is not None}
        # A sheet describes the whole file, so it corrects a single document, and yields to each of many.
        header = _header(name, given | own if file.format in _OF_MANY_DOCUMENTS else own | given) + origin
        yield from _passages(header, name, document.lines)
        for place, sentence in enumerate(document.sentences, 1):
            yield Passage(header, name, place, _conllu(sentence, f"{name}-{place}"), parsed=True)


def _conllu(sentence: list[Token], name: str) -> str:
    text = " ".join(token.form for token in sentence)
    rows = ("\t".join((str(number), *token, "_", "_")) for number, token in enumerate(sentence, 1))
    return composed("\n".join([f"# sent_id = {name}", f"# text = {text}", *rows]) + "\n\n")


def from_objects(texts: Iterable[Any]) -> Iterator[Passage]:
    """The passages of strings and `Doc`s. A `Doc`'s metadata is its `user_data`."""
    for number, item in enumerate(texts, 1):
        name = f"text{number}"
        if isinstance(item, str):
            yield from _passages(_header(name, {}), name, item.splitlines())
        elif not is_doc(item):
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
            if key and shown and len(shown) <= _LONGEST_VALUE:
                comments[f"meta_{key}" if _RESERVED.match(key) else key] = shown
    comments = {"newdoc id": comments.get("id", name), **comments}
    return "".join(f"# {key} = {value}\n" for key, value in comments.items())


def _spelt(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, bool | list | dict) else str(value)
