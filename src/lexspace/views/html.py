"""Pages as HTML: fragments for notebooks, and reports that need no other file."""

from collections.abc import Collection, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from lexspace import __version__
from lexspace.inputs.files import PathLike
from lexspace.outputs.files import writing
from lexspace.results import Result
from lexspace.views.blocks import Figure, TableBlock, Text, Tree, spans
from lexspace.views.excerpts import crop, split_at_word, width_of
from lexspace.views.figures.clusters import tree
from lexspace.views.pages import page_of
from lexspace.views.safety import printable

TEMPLATES = Path(__file__).with_name("templates")
_PAGE_ROWS, _NOTEBOOK_ROWS = 1000, 100
_WIDTHS = {"wide": 1100, "medium": 680, "narrow": 340}  # pixels; style.css shows the one that fits
# These are in letters. style.css has a rule for each room.
_ROOMS = (20, 25, 30, 35, 40, 50, 65, 80, 100, 125)
_LEAST_WIDTHS = {"label": 8, "value": 14, "prose": 22}
_BAR, _GAP = 5, 1


def fragment(result: Result) -> str:
    """A result with its styles, to put inside another page. It takes that page's text colour and background."""
    return render("fragment.html", page=page_of(result), most_rows=_NOTEBOOK_ROWS)


def save_report(result: Result, path: PathLike) -> None:
    """Write a result as one page that works offline, and runs no script."""
    report = render("report.html", page=page_of(result), call=result.call)
    with writing(path) as file:
        file.write(report.encode())


def render(
    template: str, *, views: Collection[str] = (), kept: Sequence[str] = (), most_rows: int = _PAGE_ROWS, **values: Any
) -> str:
    """Only links to `views` are live. They stay within the subcorpus that the conditions in `kept` choose."""
    return _environment().get_template(template).render(views=views, kept=kept, most_rows=most_rows, **values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(version=__version__, zip=zip)
    environment.filters.update(
        spans=spans,
        printable=printable,
        crop=crop,
        keeping=_keeping,
        split_at_word=split_at_word,
        drawings=_drawings,
        kind=lambda block: type(block).__name__,
        head=lambda rows, most: list(islice(rows, most)),
        room_needed=_room_needed,
    )
    return environment


def _keeping(address: str, conditions: Sequence[str]) -> str:
    if not conditions or "&where=" in address:
        return address
    return f"{address}&{urlencode({'where': conditions}, doseq=True)}"


def _room_needed(block: TableBlock, rows: list[Sequence[Text]]) -> int:
    """In letters, the narrowest of `_ROOMS` that shows every figure whole. In less room each row becomes a card."""
    needed = 0
    for at, column in enumerate(block.columns):
        if column.kind == "number":
            cells = [spans(row[at]) for row in rows]
            widest = max((width_of(cell) + _BAR * (cell[0].bar is not None) for cell in cells if cell), default=0)
            longest_word = max(map(len, column.name.split()), default=0)
            needed += max(widest, min(longest_word, _LEAST_WIDTHS["label"])) + _GAP
        elif column.kind in _LEAST_WIDTHS:
            needed += _LEAST_WIDTHS[column.kind] + _GAP
    return next((room for room in _ROOMS if room >= needed), _ROOMS[-1])


def _drawings(block: Figure | Tree) -> dict[str, list[str]]:
    """Each distinct drawing, and the sizes that it serves."""
    if isinstance(block, Tree):
        lines = [(branches, "".join(part.text for part in spans(name))) for branches, name in block.lines]
        return {tree(lines): list(_WIDTHS)}
    drawings: dict[str, list[str]] = {}
    for size, width in _WIDTHS.items():
        drawings.setdefault(block.draw(width), []).append(size)
    return drawings
