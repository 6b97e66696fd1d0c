"""The files of a corpus, from the files and folders that a user names. Whatever is passed over is listed."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from lexspace.errors import LexspaceError
from lexspace.inputs.files import PathLike
from lexspace.notes import warn
from lexspace.ownership import PARSE_JOURNAL, PARSE_LOCK, is_space, is_work_folder

# `README.de.md` and `LICENSE-MIT` describe the folder, while `license-plates.txt` is part of it.
_ABOUT_THE_FOLDER = re.compile(
    r"(?i:(readme|licen[cs]e|copying|changelog|contributing)(\.(txt|md|rst|html?|pdf))?)"
    r"|(README|LICEN[CS]E|COPYING)[._-][A-Za-z0-9.-]+\.md|(LICEN[CS]E|COPYING)[._-][A-Z0-9.-]+(?<!\.TXT)"
)
_SYSTEM_FILE = re.compile(r"\..*|__MACOSX|thumbs\.db|desktop\.ini", re.I | re.DOTALL)
_PARSE_RECORDS = (PARSE_JOURNAL, PARSE_LOCK)  # no user's files, and so not worth a word


class PassedOver:
    """The files that are not read, by the reason."""

    def __init__(self) -> None:
        self._paths: defaultdict[str, dict[Path, None]] = defaultdict(dict)

    def add(self, path: Path, reason: str) -> None:
        self._paths[reason][path] = None

    def report(self) -> None:
        for reason, paths in self._paths.items():
            warn(f"Passed over, {reason}: {', '.join(map(str, paths))}.")


def data_files(inputs: Iterable[PathLike], passed_over: PassedOver, output: Path | None = None) -> list[Path]:
    """The files named, and those under the folders named, each once. A folder may hold the command's `output`."""
    found: dict[Path, Path] = {}
    in_order: list[Path] = []
    for given in map(Path, inputs):
        if not given.exists():
            raise LexspaceError(f"{given} does not exist.")
        paths = _files_under(given, passed_over, output) if given.is_dir() else [given]
        if not paths:
            passed_over.report()
            raise LexspaceError(f"{given} holds no data files.")
        for path in sorted(paths, key=Path.is_symlink):  # a file goes by its own name, if that is among them
            first = found.setdefault(path.resolve(), path)
            if first.absolute() != path.absolute():
                passed_over.add(path, "as a link to a file that is read")
        in_order += paths
    kept = set(found.values())
    return [path for path in dict.fromkeys(in_order) if path in kept]


def _files_under(top: Path, passed_over: PassedOver, output: Path | None) -> list[Path]:
    files = []
    visited: set[Path] = set()  # links may lead in a circle
    for name, subfolders, names in os.walk(top, onerror=_refuse_unreadable, followlinks=True):
        folder = Path(name)
        subfolders.sort()
        if reason := _reason_against_folder(folder, folder == top, visited, output):
            passed_over.add(folder, reason)
            subfolders.clear()
            continue
        visited.add(folder.resolve())
        for path in (folder / name for name in sorted(names) if name not in _PARSE_RECORDS):
            if _SYSTEM_FILE.fullmatch(path.name):
                passed_over.add(path, "as hidden or the system's own")
            elif _ABOUT_THE_FOLDER.fullmatch(path.name):
                passed_over.add(path, "as a README, licence or the like (name such a file to include it)")
            else:
                files.append(path)
    return sorted(files)


def _reason_against_folder(folder: Path, is_named: bool, visited: set[Path], output: Path | None) -> str | None:
    if not is_named and _SYSTEM_FILE.fullmatch(folder.name):
        return "as hidden or the system's own"
    if folder.resolve() in visited:
        return "as a link to a folder that is read"
    if is_space(folder) or is_work_folder(folder):
        return "as a space or its work folder"
    if output is not None and folder.resolve() == output.resolve():
        return "as the output folder"
    return None


def _refuse_unreadable(error: OSError) -> None:
    raise LexspaceError(f"cannot read the folder {error.filename}: {error.strerror}.")
