"""The sentences of all parts, gathered into the space."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexspace.arrays import load_array
from lexspace.building.numbering import Numbering
from lexspace.building.types import CorpusTypes
from lexspace.errors import LexspaceError
from lexspace.outputs.tables import as_parquet
from lexspace.space.storage import save_arrays
from lexspace.space.text.documents import DOCUMENTS_FILE, CountedStretches, document_table
from lexspace.space.text.stored import PartRange

MOST_KEYS = 2000


def gather_text(numbering: Numbering, types: CorpusTypes, files: list[Path], target: Path) -> dict[str, Any]:
    """Bring the parts' sentences into the space. Returns what the manifest says of them."""
    if len({key for part in numbering.parts for key in part.keys}) > MOST_KEYS:
        raise LexspaceError(
            f"the corpus has more than {MOST_KEYS:,} kinds of metadata, which is the limit. Remove the comments "
            "that only look like KEY = VALUE, or pass --no-sentences."
        )
    ranges, documents_before = _in_corpus_order(numbering, files)
    documents = document_table(_stretches(numbering, ranges, documents_before))
    (target / DOCUMENTS_FILE).write_bytes(as_parquet(documents))

    labels = sorted({label for part in numbering.parts for label in part.labels})
    numbers = {part: number for number, part in enumerate(documents_before)}
    for part, number in numbers.items():
        folder = target / "text" / str(number)
        _link_files(numbering.folder(part) / "text", folder)
        save_arrays(
            folder,
            type_numbers=types.numbers(part, numbering.parts[part]),
            words=numbering.words(part),
            labels=np.searchsorted(np.array(labels, object), numbering.parts[part].labels).astype(np.int32),
            relations=numbering.relation_numbers(part),
        )
    return {"segments": [own._replace(part=numbers[own.part]) for own in ranges], "labels": labels}


def _in_corpus_order(numbering: Numbering, files: list[Path]) -> tuple[list[PartRange], dict[int, int]]:
    """The parts' tokens; and for each part that has any, how many documents precede it in its first file."""
    place_of_file = {str(path): at for at, path in enumerate(files)}
    pieces = [(part, own) for part in range(len(numbering.parts)) for own in numbering.parts[part].ranges]
    pieces.sort(key=lambda pair: (place_of_file[pair[1].path], pair[1].start))

    ranges: list[PartRange] = []
    documents_before: dict[int, int] = {}
    documents = 0  # so far in the present file
    for part, own in pieces:
        if not own.start:
            documents = 0
        if own.stop > own.first:
            documents_before.setdefault(part, documents)
            _append(ranges, PartRange(part, own.first, own.stop))
        documents += own.documents
    return ranges, documents_before


def _append(ranges: list[PartRange], following: PartRange) -> None:
    if ranges and (ranges[-1].part, ranges[-1].stop) == (following.part, following.first):
        ranges[-1] = ranges[-1]._replace(stop=following.stop)
    else:
        ranges.append(following)


def _stretches(numbering: Numbering, ranges: list[PartRange], before: dict[int, int]) -> Iterator[CountedStretches]:
    for part, first, stop in ranges:
        folder = numbering.folder(part)
        table = pl.read_parquet((folder / "stretches.parquet").read_bytes())
        sentences, openings = load_array(folder / "text" / "sentences.npy"), load_array(folder / "document_starts.npy")
        yield CountedStretches(table, sentences, openings, before[part], first, stop)


def _link_files(source: Path, folder: Path) -> None:
    folder.mkdir(parents=True)
    for file in source.iterdir():
        try:
            os.link(file, folder / file.name)
        except OSError:  # a file system without hard links
            shutil.copyfile(file, folder / file.name)
