"""The error that users see."""

from collections.abc import Iterable
from importlib import import_module
from itertools import islice
from types import ModuleType

RESUME = "Finished work is kept: run the same command again to go on."


class LexspaceError(ValueError):
    """A mistake in the input or the options. The message names the place, the cause and the fix."""


class UnknownWordError(LexspaceError, KeyError):
    """A word that the space does not hold."""

    __str__ = ValueError.__str__  # KeyError would print the message in quotes


def at_line(file: object, line: int, cause: str) -> LexspaceError:
    return LexspaceError(f"{file}, line {line:,}: {cause}")


def examples(items: Iterable[object], most: int = 5) -> str:
    """A few items for a message.

    >>> examples("abc", most=2)
    "'a', 'b', …"
    """
    first = [repr(str(item)[:60]) for item in islice(items, most + 1)]
    return ", ".join(first[:most] + ["…"] * (len(first) > most))


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or name the command that installs it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise LexspaceError(
            f"this needs the '{extra}' extra ({error}). In a clone of lexspace, run: pip install \".[{extra}]\""
        ) from None
