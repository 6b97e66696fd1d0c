"""What an answer says of how it understood the question: what was skipped, and what was done in another way."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

from lexspace.calls import write_call
from lexspace.errors import LexspaceError
from lexspace.progress import log

Parameters = ParamSpec("Parameters")
Answer = TypeVar("Answer")

_open_lists: ContextVar[tuple[list[str], ...]] = ContextVar("notes", default=())
_alike: ContextVar[defaultdict[str, set[str]] | None] = ContextVar("alike", default=None)
_MOST_ALIKE = 3
_hidden_prefix: ContextVar[str] = ContextVar("hidden_prefix", default="")
_files_read: ContextVar[set[Path] | None] = ContextVar("files_read", default=None)


def note(text: str) -> None:
    """Add a sentence to the notes of the answer that is being made."""
    text = text.replace(_hidden_prefix.get(), "")
    for notes in _open_lists.get():
        if text not in notes:
            notes.append(text)


def warn(text: str, rest: str | None = None) -> None:
    """A note that the user should also see at once, since it may mean that the input is not as intended.

    Where thousands of files may each cause one, `rest` stands for all but the first few.
    """
    text = text.replace(_hidden_prefix.get(), "")
    alike = _alike.get()
    if rest and alike is not None and text not in alike[rest]:
        if len(alike[rest]) < _MOST_ALIKE:
            alike[rest].add(text)
        else:
            text = rest
    if not any(text in notes for notes in _open_lists.get()):
        log.warning("%s", text)
    note(text)


@contextmanager
def hiding(folder: Path) -> Iterator[None]:
    """Keep a temporary folder's name out of notes and errors. What lies in it must mirror the user's own paths."""
    token = _hidden_prefix.set(str(folder))
    try:
        yield
    except LexspaceError as error:
        raise LexspaceError(str(error).replace(str(folder), "")) from None
    finally:
        _hidden_prefix.reset(token)


def record_input(path: Path) -> None:
    """The answer that is being made must never be saved over this file."""
    files = _files_read.get()
    if files is not None:
        files.add(path.absolute())


@contextmanager
def collecting() -> Iterator[list[str]]:
    """Gather the notes that are made during a block. An enclosing block gets them too."""
    notes: list[str] = []
    token = _open_lists.set((*_open_lists.get(), notes))
    alike_token = _alike.set(defaultdict(set) if _alike.get() is None else _alike.get())
    try:
        yield notes
    finally:
        _alike.reset(alike_token)
        _open_lists.reset(token)


def with_notes(function: Callable[Parameters, Answer]) -> Callable[Parameters, Answer]:
    """Give a call's result the notes that were made during it, the files that were read, and the call itself."""

    @wraps(function)
    def noting(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Answer:
        files: set[Path] = set()
        token = _files_read.set(files)
        try:
            with collecting() as notes:
                result: Any = function(*arguments, **keywords)
        finally:
            _files_read.reset(token)
        call = write_call(function.__qualname__, arguments, keywords)
        return cast(Answer, replace(result, notes=notes, inputs=sorted(files), call=call))

    return noting
