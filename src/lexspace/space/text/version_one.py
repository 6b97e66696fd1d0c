"""The text of a space in format version 1, read where it lies. What version 2 stores besides is derived and cached.

Version 1 has each token's form and word, but not its own lemma, tags, features, head or label.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from lexspace.arrays import Ints, offsets
from lexspace.contexts.arcs import collocate_of
from lexspace.errors import LexspaceError
from lexspace.progress import progress
from lexspace.space.cache import Arrays, Cache
from lexspace.space.forms import Forms
from lexspace.space.storage import Store
from lexspace.space.text.documents import CountedStretches, Documents, document_table
from lexspace.space.text.parts import LINK, MappedArray, TextPart
from lexspace.space.text.stored import TextFiles
from lexspace.space.text.types import TypeTable
from lexspace.space.vocabulary import Vocabulary
from lexspace.strings import from_lines, line_starts, to_lines

_NO_WORD = -1
_SAME_FOR_ALL: dict[str, tuple[Any, Any]] = {
    "written": (None, pl.String),
    "gap": (None, pl.String),
    "width": (1, pl.Int16),
    "respelt": (None, pl.String),
}


class _OldPart(TextPart):
    """An arc is one number here, whose lower half is a `LINK`."""

    arcs = MappedArray()
    forms = MappedArray()
    document_starts = MappedArray()

    @cached_property
    def arc_ends(self) -> Ints:  # type: ignore[override]
        return collocate_of(self.arcs).astype(np.int32)

    def arc_links_at(self, places: Ints) -> Ints:
        return self.arcs.take(places).astype(np.uint32).view(LINK)


class VersionOneFiles(TextFiles):
    has_trees = False

    def __init__(self, store: Store, vocabulary: Vocabulary, cache: Cache) -> None:
        super().__init__(store)
        self._vocabulary, self._cache = vocabulary, cache
        self._part_count = len(store.facts["text"]["documents_before"])

    @cached_property
    def types(self) -> TypeTable:
        return TypeTable(self._type_columns)

    @cached_property
    def documents(self) -> Documents:
        return Documents(document_table(self._stretches()), int(self.bounds[-1]))

    def inflected_forms(self) -> Forms:
        return Forms.stored(self._derived.__getitem__)

    def check_attribute(self, attribute: str) -> None:
        if attribute != "word":
            raise LexspaceError(
                f"{self.store.name} has format version 1, which never stored each token's {attribute}. Ask for words, "
                "or build the space again."
            )

    def _open(self, number: int) -> TextPart:
        start, stop = self._derived["part_starts"][number : number + 2]
        return _OldPart(self.store, number, {"type_numbers": self._derived["type_numbers"][start:stop]})

    def _stretches(self) -> Iterator[CountedStretches]:
        for number, first, stop in self.ranges:
            part = _OldPart(self.store, number)
            table = self.store.table(f"{part.folder}/documents.parquet")
            before = self.store.facts["text"]["documents_before"][number]
            yield CountedStretches(table, part.sentences, part.document_starts, before, first, stop)

    def _type_columns(self, names: list[str]) -> pl.DataFrame:
        columns = []
        for name in names:
            if name in _SAME_FOR_ALL:
                value, kind = _SAME_FOR_ALL[name]
                column = pl.repeat(value, len(self._derived["count"]), dtype=kind, eager=True)
            elif name in ("word", "lemma"):
                column = from_lines(self._derived[name])
            else:
                column = pl.Series(self._derived[name])
            columns.append(column.alias(name))
        return pl.DataFrame(columns)

    @cached_property
    def _derived(self) -> Arrays:
        return self._cache.get("version 1", self._derive)

    def _derive(self) -> Arrays:
        """One table of types for all parts. A type's lemma is the spelling of the word that it has when unjoined."""
        tables = []
        with progress("Indexing a space of format version 1, once", self._part_count) as advance:
            for number in range(self._part_count):
                tables.append(_own_types(_OldPart(self.store, number)))
                advance(1)
        own_types = pl.concat(tables)
        types = own_types.group_by("word", "row", maintain_order=True).sum().with_row_index("number")
        numbers = own_types.join(types, on=["word", "row"], how="left", maintain_order="left")["number"]

        rows = types["row"].to_numpy()
        lemmas = self._vocabulary.spell(np.maximum(rows, 0)).zip_with(types["row"] != _NO_WORD, types["word"])
        forms, inflections = Forms.of(types["word"], lemmas, rows, types["alone"].to_numpy())
        return {
            "word": to_lines(types["word"]),
            "lemma": to_lines(lemmas),
            "row": rows,
            "count": types["count"].to_numpy(),
            "alone": types["alone"].to_numpy(),
            "inflection": inflections,
            "type_numbers": numbers.to_numpy(),
            "part_starts": offsets(np.array([table.height for table in tables])),
            **forms.arrays(),
        }


def _own_types(part: _OldPart) -> pl.DataFrame:
    """word (the form), row (the word of the space), count, and alone (how many tokens are not joined)."""
    # A joined word's type points at the form of the plain type that its head token would have had.
    lines = np.searchsorted(line_starts(part.forms), part.types["start"])
    is_joined = (part.types["before"] > 0) | (part.types["after"] > 0)
    row_of_line = np.full(lines.max() + 1, _NO_WORD, np.int32)
    row_of_line[lines[~is_joined]] = part.words[part.types["word"][~is_joined]]
    table = {
        "word": from_lines(part.forms)[lines],
        "row": row_of_line[lines],
        "count": np.bincount(part.own_types_at(np.arange(len(part))), minlength=len(lines)),
        "alone": part.count_types(None) * ~is_joined,
    }
    return pl.DataFrame(table)
