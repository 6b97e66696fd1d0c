"""What the library says while it works. All of it goes to standard error."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

log = logging.getLogger("lexspace")


@contextmanager
def progress(task: str, total: float) -> Iterator[Callable[[float], None]]:
    """Yield a function that advances a bar. Without a terminal or notebook, the task is logged in one line."""
    if not (sys.stderr.isatty() or "ipykernel" in sys.modules):
        log.info("%s…", task)
        yield lambda amount: None
        return

    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        step = bar.add_task(escape(task), total=total)
        yield lambda amount: bar.advance(step, amount)
