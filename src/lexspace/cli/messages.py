"""What the library logs, printed on standard error."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from lexspace.progress import log
from lexspace.views.safety import printable

_warnings: set[str] = set()
command_line: ContextVar[str] = ContextVar("command_line", default="")
"""As it was typed, for a report to name."""


class _Printer(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if record.levelno >= logging.WARNING:
            _warnings.add(message)
            message = f"warning: {message}"
        # sys.stderr is looked up each time, since a progress bar replaces it while it shows.
        print(printable(message), file=sys.stderr)


@contextmanager
def printing_messages() -> Iterator[None]:
    """Commands may nest, as in the demo, and each message should still appear once."""
    handlers, level = log.handlers, log.level
    log.handlers = [_Printer()]
    log.setLevel(logging.INFO)
    try:
        yield
    finally:
        log.handlers = handlers
        log.setLevel(level)
        _warnings.clear()


def not_yet_seen(notes: list[str]) -> list[str]:
    """Where warnings go to the same place as the result, those notes that were not warnings."""
    try:
        same_place = os.path.sameopenfile(sys.stdout.fileno(), sys.stderr.fileno())
    except (OSError, ValueError):  # a stream that is no file
        return notes
    return [note for note in notes if not (same_place and note in _warnings)]
