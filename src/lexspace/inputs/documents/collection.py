"""The text files of a corpus, with what their folders and a sheet say of each."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from lexspace.errors import LexspaceError, counted, examples
from lexspace.inputs.archives import unpack
from lexspace.inputs.documents.reading import ANNOTATED_SUFFIXES, format_of
from lexspace.inputs.files import suffix
from lexspace.inputs.folders import PassedOver, data_files
from lexspace.inputs.tables.reading import read_table
from lexspace.inputs.tables.table import Table
from lexspace.notes import note, warn
from lexspace.strings import composed

_SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx")
_LARGEST_SHEET = 64 << 20  # of one that is found unasked


class TextFile(NamedTuple):
    path: Path
    place: Path
    """Its absolute path, as if an archive that holds it were a folder."""
    format: str
    metadata: dict[str, Any]


def text_files(paths: list[Path], encoding: str | None, sheet: Table | None, scratch: Path) -> list[TextFile]:
    """Zip files are unpacked into `scratch`, under their own paths. Without a `sheet`, any among the files serves."""
    formats: dict[Path, str] = {}
    places: dict[Path, Path] = {}
    for path in paths:
        format = format_of(path, encoding)
        if format != "zip":
            formats[path], places[path] = format, path.absolute()
            continue
        folder = scratch.joinpath(*path.resolve().parts[1:])
        for member in _members(path, folder):
            formats[member], places[member] = format_of(member, encoding), path.absolute() / member.relative_to(folder)

    index = _FileIndex(places)
    sheets = {} if sheet else _find_sheets(list(formats), index)
    files = {path: TextFile(path, places[path], format, {}) for path, format in formats.items() if path not in sheets}
    _add_folders(list(files.values()))
    for own in [sheet] if sheet else sheets.values():
        _add_sheet(files, own, index)
    return list(files.values())


def count_formats(files: Iterable[TextFile]) -> str:
    counts = Counter(file.format for file in files)
    return ", ".join(counted(count, f"{format} file") for format, count in counts.most_common())


def _members(archive: Path, folder: Path) -> list[Path]:
    unpack(archive, folder)
    passed_over = PassedOver()
    members = data_files([folder], passed_over)
    if annotated := [member.name for member in members if suffix(member) in ANNOTATED_SUFFIXES]:
        raise LexspaceError(f"{archive} holds annotated files ({examples(annotated)}). Unpack it, and give the folder.")
    passed_over.report()
    return members


class _FileIndex:
    """Finds files as a sheet names them: with any of their folders or none, with or without the extension."""

    def __init__(self, places: dict[Path, Path]) -> None:
        self._by_name: defaultdict[str, list[tuple[Path, str]]] = defaultdict(list)
        for path, place in places.items():
            folded = PurePosixPath(_folded(place.as_posix()))
            for name in {folded.name, folded.stem}:
                self._by_name[name].append((path, f"{folded.parent}/{name}"))

    def find(self, name: str | None) -> list[Path]:
        folded = _folded(name or "").replace("\\", "/").removeprefix("./").lstrip("/")
        candidates = self._by_name.get(folded.rpartition("/")[2], [])
        return [path for path, place in candidates if place.endswith(f"/{folded}")]


def _folded(name: str) -> str:
    return composed(name).casefold()


def _find_sheets(paths: list[Path], index: _FileIndex) -> dict[Path, Table]:
    """The tables whose first column mostly names other files."""
    tables = [path for path in paths if suffix(path) in _SHEET_SUFFIXES]
    if len(tables) == len(paths):
        return {}
    sheets = {}
    for path in tables:
        if path.stat().st_size > _LARGEST_SHEET:
            continue
        try:
            table = read_table(path)
        except LexspaceError:  # it is reported when it is read as text
            continue
        named = {file for name in _file_names(table) for file in index.find(name)} - {path}
        if 2 * len(named) > min(table.cells.height, len(paths) - len(tables)):
            note(f"Took {path} for the files' metadata.")
            sheets[path] = table
    return sheets


def _file_names(sheet: Table) -> list[str | None]:
    return sheet.text(_name_column(sheet)).to_list()


def _name_column(sheet: Table) -> str:
    """An unnamed first column is the index that pandas and R write."""
    return sheet.data_columns[0] if sheet.header and not sheet.header[0].strip() else sheet.cells.columns[0]


def _add_folders(files: list[TextFile]) -> None:
    """`folder` is the way from the folder that holds all the files. If it has several steps, so has each a key."""
    top = os.path.commonpath([file.place.parent for file in files])
    ways = [file.place.parent.relative_to(top).parts for file in files]
    is_nested = any(len(way) > 1 for way in ways)
    for file, way in zip(files, ways, strict=True):
        if way:
            file.metadata["folder"] = "/".join(way)
        if is_nested:
            file.metadata.update({f"folder{depth}": name for depth, name in enumerate(way, 1)})


def _add_sheet(files: dict[Path, TextFile], sheet: Table, index: _FileIndex) -> None:
    if sheet.header is None:  # it must have one, though nothing in its cells may show that
        sheet = sheet.under_first_row()
    keys = [column for column in sheet.data_columns if column != _name_column(sheet)]
    cells = {key: sheet.text(key).to_list() for key in keys}
    described: set[Path] = set()
    unknown = []
    for row, name in enumerate(_file_names(sheet)):
        paths = [path for path in index.find(name) if path in files]
        if len(paths) > 1:
            raise sheet.error(row, f"{name!r} may mean any of {examples(paths)}. Write its folder and extension too.")
        if not paths:
            unknown.append(name or "")
        elif paths[0] in described:
            raise sheet.error(row, f"{name!r} has an earlier row. Keep one.")
        else:
            described.add(paths[0])
            files[paths[0]].metadata.update({key: cells[key][row] for key in keys})
    if not described:
        raise LexspaceError(f"the first column of {sheet.name} names none of the files: it has {examples(unknown)}.")
    if unknown:
        warn(f"{sheet.name} names {counted(len(unknown), 'file')} that the corpus lacks: {examples(unknown)}.")
    if lacking := [path.name for path in files if path not in described]:
        warn(f"{sheet.name} has no row for {counted(len(lacking), 'file')}: {examples(lacking)}.")
