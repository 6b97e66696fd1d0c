"""The errors that users see, and the wording that their messages share."""

from collections.abc import Iterable
from importlib import import_module
from itertools import islice
from types import ModuleType

RESUME = "Finished work is kept: run the same command again to go on."
_LONGEST_EXAMPLE = 60  # characters


class LexspaceError(ValueError):
    """A mistake in the input or the options. The message names the place, the cause and the fix."""


class UnknownWordError(LexspaceError, KeyError):
    """A word that the space does not hold."""

    def __init__(self, message: str, word: str | None = None) -> None:
        super().__init__(message)
        self.word = word
        """As it was typed, if the space has nothing at all under that spelling."""

    __str__ = ValueError.__str__  # KeyError would print the message in quotes


def at_line(file: object, line: int, cause: str) -> LexspaceError:
    return LexspaceError(f"{file}, line {line:,}: {cause}")


def first_line(error: BaseException) -> str:
    """A library's message, without the advice that follows it."""
    return str(error).partition("\n")[0]


def examples(items: Iterable[object], most: int = 5) -> str:
    """A few items for a message.

    >>> examples("abc", most=2)
    "'a', 'b', …"
    """
    shown = [repr(str(item)[:_LONGEST_EXAMPLE]) for item in islice(items, most + 1)]
    if len(shown) > most:
        shown[most] = "…"
    return ", ".join(shown)


def counted(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun.

    >>> counted(1, "line"), counted(1200, "line"), counted(2, "class", "classes")
    ('1 line', '1,200 lines', '2 classes')
    """
    return f"1 {noun}" if number == 1 else f"{number:,} {plural or noun + 's'}"


def check_at_least(least: int, value: int, name: str) -> None:
    if value < least:
        raise LexspaceError(f"{name} must be at least {least}, not {value}.")


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or name the command that installs it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise LexspaceError(
            f"this needs the '{extra}' extra ({error}). In a clone of lexspace, run: pip install \".[{extra}]\""
        ) from None


def check_seed(seed: int) -> None:
    if seed < 0:
        raise LexspaceError(f"the seed must be 0 or more, not {seed}.")
