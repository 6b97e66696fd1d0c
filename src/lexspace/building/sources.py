"""The files of a build: those that are annotated, and those of raw text, which are parsed first."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from lexspace.building.shards import CorpusFile
from lexspace.corpus.sniffing import annotated_file
from lexspace.inputs.files import PathLike
from lexspace.inputs.folders import PassedOver, data_files
from lexspace.inputs.stamps import Stamp


class Sources(NamedTuple):
    annotated: list[CorpusFile]
    raw: list[Path]


def sort_files(inputs: Iterable[PathLike], columns: str | None = None, encoding: str | None = None) -> Sources:
    passed_over = PassedOver()
    annotated: dict[Path, CorpusFile] = {}  # by the real path, so that each is there once
    raw: dict[Path, Path] = {}
    beside_annotated = []
    for given in inputs:
        files = {path: _corpus_file(path, columns, encoding) for path in data_files([given], passed_over)}
        others = [path for path, file in files.items() if not file]
        for file in filter(None, files.values()):
            annotated.setdefault(file.path.resolve(), file)
        if len(others) < len(files):  # a treebank comes with its statistics, and often with the same text once more
            beside_annotated += others
        else:
            for path in others:
                raw.setdefault(path.resolve(), path)
    for path in beside_annotated:
        if path.resolve() not in raw:
            passed_over.add(path, "as not annotated, beside files that are (name such a file to include it)")
    passed_over.report()
    return Sources(list(annotated.values()), list(raw.values()))


def _corpus_file(path: Path, columns: str | None, encoding: str | None) -> CorpusFile | None:
    stamp = Stamp.of(path)  # before the first look at the file
    file = annotated_file(path.absolute(), columns, encoding)
    return CorpusFile.of(file, stamp) if file else None
