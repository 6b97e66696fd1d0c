"""The text in which a model reads a name."""

from collections.abc import Mapping
from string import Formatter
from typing import NamedTuple

from lexspace.errors import LexspaceError

NAME = ""
"""The field `{}`."""


class Prompt(NamedTuple):
    """A text, and the characters of the name in it."""

    text: str
    start: int
    stop: int


class Template:
    """Text with `{}` for the name, and `{COLUMN}` for the entity's cell in a column.

    >>> Template("{creator}'s {}").fill("Emma", {"creator": "Austen"})
    Prompt(text="Austen's Emma", start=9, stop=13)
    """

    def __init__(self, text: str) -> None:
        self.text = text
        try:
            parts = list(Formatter().parse(text))
        except ValueError as error:
            raise LexspaceError(f"cannot read the template {text!r}: {error}. Write {{{{ for a brace.") from None
        # A heading may hold a colon, which Python would take for the start of a format.
        self._parts = [(before, f"{field}:{rest}" if rest else field) for before, field, rest, _ in parts]
        self.fields = [field for _, field in self._parts if field is not None]
        if not self.fields:
            raise LexspaceError(f'the template {text!r} has no place for the name. Write {{}}, as in "Where is {{}}".')

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(field for field in self.fields if field != NAME))

    def fill(self, name: str, cells: Mapping[str, str], prefix: str = "") -> Prompt:
        """A field that is not among `cells` is the name. If it comes twice or never, the last field is what is read."""
        text = "" if self.text.startswith(prefix) else prefix
        names: list[tuple[int, int]] = []
        others: list[tuple[int, int]] = []
        for before, field in self._parts:
            text += before
            if field is not None:
                value = cells.get(field, name)
                spans = others if field in cells else names
                spans.append((len(text), len(text) + len(value)))
                text += value
        return Prompt(text, *(names or others)[-1])
