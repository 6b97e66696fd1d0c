"""Run a command: results to standard output, messages to standard error, and an exit status."""

import atexit
import errno
import gc
import io
import os
import shlex
import sys

import typer

from lexspace.cli.app import app
from lexspace.cli.memory import reuse_freed_memory
from lexspace.cli.messages import command_line, printing_messages
from lexspace.errors import LexspaceError
from lexspace.views.safety import printable

MISTAKE, INTERRUPTED = 2, 130
_MAKING_MANY_ARRAYS = ("build", "parse", "similar", "senses", "cluster", "ablate", "evaluate", "compare", "export")


def main(argv: list[str] | None = None) -> int:
    """Run `lexspace` with these arguments, or with those of the process, and return its exit status."""
    if argv is None:  # the process is ours: do not sweep what the imports made, neither now nor at its end
        argv = sys.argv[1:]
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
        if argv[:1] and argv[0] in _MAKING_MANY_ARRAYS:
            reuse_freed_memory()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    command_line.set(shlex.join(["lexspace", *argv]))
    command = typer.main.get_command(app)
    try:
        with printing_messages(), command.make_context("lexspace", list(argv or ["--help"])) as context:
            command.invoke(context)
            sys.stdout.flush()
    except typer.Exit as stop:
        return stop.exit_code
    except KeyboardInterrupt:
        return INTERRUPTED
    except (typer.TyperException, LexspaceError, OSError, MemoryError) as error:
        if _reader_left(error):
            return 0
        print(f"error: {printable(_explain(error))}", file=sys.stderr)
        return MISTAKE
    return 0


def _reader_left(error: Exception) -> bool:
    """Whether standard output was closed, as `head` closes it. A worker's broken pipe is a real failure."""
    if getattr(error, "errno", None) == (errno.EINVAL if sys.platform == "win32" else errno.EPIPE):
        try:
            os.write(1, b"\n")
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python's last flush would complain
            return True
    return False


def _explain(error: Exception) -> str:
    if isinstance(error, typer.TyperException):
        context = getattr(error, "ctx", None)  # only usage errors know their command
        command = context.command_path if context else "lexspace"
        message = error.format_message()
        if not message.endswith((".", "?")):
            message += "."
        return f"{message} See: {command} --help"
    if isinstance(error, MemoryError):
        return "there is not enough memory for this. Try a smaller input or, for a build, a lower --memory."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return str(error)
