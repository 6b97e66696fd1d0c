"""What a page is made of. Each result is laid out once in these blocks, which the terminal and HTML both render."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias
from urllib.parse import urlencode

Style: TypeAlias = Literal["", "word", "collocate", "strong", "quiet", "good", "bad"]


class Span(NamedTuple):
    text: str
    style: Style = ""
    link: str = ""
    """A view of the explorer. Nothing else follows it."""
    bar: float | None = None
    """From 0 to 1: a page draws it under the text."""
    rest: Sequence["str | Span"] = ()
    """What the text stands for, as "and 9 more" does. A page shows it when the text is chosen."""


Text: TypeAlias = str | Span | Sequence[str | Span]


class Column(NamedTuple):
    name: str
    kind: Literal["label", "value", "number", "prose", "quote", "bar"] = "label"
    """Where room is short, prose wraps first, and a quote is cropped around its marked words. A value breaks only at
    spaces. Only the terminal draws a column of bars, since a page has figures."""
    page_only: bool = False


@dataclass(frozen=True)
class TableBlock:
    title: Text
    columns: Sequence[Column]
    rows: Iterable[Sequence[Text]]
    """Read once, and only as far as they are shown."""
    size: int | None = None
    brief: int | None = None
    """Of `size` rows, how many the terminal shows: all if None, and not even the title if 0."""
    caption: str = ""


@dataclass(frozen=True)
class Facts:
    pairs: Sequence[tuple[str, Text]]
    title: Text = ""


@dataclass(frozen=True)
class Cards:
    """Blocks of one shape: side by side on a page, and in line with each other in the terminal."""

    cards: Sequence[TableBlock] | Sequence[Facts]
    size: Literal["usual", "roomy", "broad"] = "usual"
    """A broad card has a row of the page to itself."""


@dataclass(frozen=True)
class Note:
    text: Text
    warning: bool = False
    closing: bool = False
    """Whether the terminal, where the end is what stays in sight, puts it after the results."""


@dataclass(frozen=True)
class Concordance:
    lines: Iterable[tuple[str, list[Span]]]
    """Each line's document, and its sentence, which has a span of the style "word"."""
    size: int | None = None
    title: Text = ""
    whole: bool = False
    """Whether the terminal wraps each line, and does not align and crop it."""


@dataclass(frozen=True)
class Tree:
    title: str
    lines: Sequence[tuple[str, Text]]
    """Each line's branches, and its label."""


@dataclass(frozen=True)
class Figure:
    """Only pages show it."""

    title: str
    draw: Callable[[int], str]
    """From a width in pixels to SVG."""
    caption: str = ""


Block: TypeAlias = TableBlock | Facts | Cards | Note | Concordance | Tree | Figure


@dataclass(frozen=True)
class Page:
    title: str
    summary: Text
    blocks: Sequence[Block]


def spans(text: Text) -> list[Span]:
    parts = [text] if isinstance(text, str | Span) else text
    return [Span(part) if isinstance(part, str) else part for part in parts]


def link(view: str, **parameters: object) -> str:
    return f"{view}?{urlencode({name: value for name, value in parameters.items() if value}, doseq=True)}"
