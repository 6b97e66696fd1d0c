"""What a Python caller gives as a corpus: paths, or the texts themselves."""

import atexit
import io
import os
import re
import shutil
import tempfile
from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path
from typing import Any

from lexspace.errors import LexspaceError

_ITEMS_JUDGED = 100
_BLOCK = 1 << 20
_BARE_NAME = re.compile(r"[\w.~:/\\*-]*[\w/\\]")
_FILE_NAME = re.compile(r".{1,250}(/|\.(txt|jsonl?|[ct]sv|parquet|conllu?|vrt|gz|bz2|xz|zst))", re.I)
_UNSPACED_SCRIPT = re.compile("[\u0e00-\u0eff\u3040-\u9fff]+")  # Thai, Lao, Japanese and Chinese


def paths_or_texts(given: Any) -> tuple[list[Path], Iterable[Any]]:
    """Tell paths from strings and `Doc`s. One of the two results is empty.

    A string is a path if it exists or looks like one, so that a misspelt file name is reported and not parsed.

    >>> [path.name for path in paths_or_texts("corpsu/")[0]], list(paths_or_texts("A cat sat.")[1])
    (['corpsu'], ['A cat sat.'])
    """
    is_single = isinstance(given, str | io.IOBase) or is_doc(given) or not isinstance(given, Iterable)
    items = (_path_of(item) if isinstance(item, io.IOBase) else item for item in ([given] if is_single else given))
    first = list(islice(items, _ITEMS_JUDGED))
    if not first or not (_is_path(first[0]) or all(_is_path(item) or _looks_like_path(item) for item in first)):
        return [], chain(first, items)
    paths = [*first, *items]
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        raise LexspaceError("give either paths, or strings and Docs, not both.")
    return [Path(path) for path in paths], []


def _path_of(file: Any) -> Path:
    """An open file's own path, or else that of a copy, since a corpus is read more than once."""
    name = getattr(file, "name", None)
    is_unread = file.seekable() and file.tell() == 0
    if is_unread and isinstance(name, str) and Path(name).is_file():
        return Path(name)
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    copy = Path(folder, (Path(name).name if isinstance(name, str) else "") or "text")
    with copy.open("wb") as target:
        while block := file.read(_BLOCK):
            target.write(block.encode() if isinstance(block, str) else block)
    return copy


def is_doc(item: object) -> bool:
    return hasattr(item, "has_annotation")  # spares importing spaCy


def _is_path(item: object) -> bool:
    if isinstance(item, str):
        return os.path.exists(item)  # noqa: PTH110 (never raises)
    return isinstance(item, os.PathLike)


def _looks_like_path(item: object) -> bool:
    if not isinstance(item, str) or _UNSPACED_SCRIPT.fullmatch(item):
        return False
    return bool(_BARE_NAME.fullmatch(item) or _FILE_NAME.fullmatch(item))
