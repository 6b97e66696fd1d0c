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
from lexspace.views.blocks import Figure, Tree, spans
from lexspace.views.excerpts import crop, split_at_word
from lexspace.views.figures.clusters import tree
from lexspace.views.pages import page_of
from lexspace.views.safety import printable

TEMPLATES = Path(__file__).with_name("templates")
_PAGE_ROWS, _NOTEBOOK_ROWS = 1000, 100
_WIDTHS = {"wide": 1100, "medium": 680, "narrow": 340}  # pixels; style.css shows the one that fits


def fragment(result: Result) -> str:
    """A result with its styles, to put inside another page. It takes that page's text colour and background."""
    return render("fragment.html", page=page_of(result), most_rows=_NOTEBOOK_ROWS)


def save_report(result: Result, path: PathLike) -> None:
    """Write a result as one page that works offline, and runs no script."""
    report = render("report.html", page=page_of(result))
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
    )
    return environment


def _keeping(address: str, conditions: Sequence[str]) -> str:
    if not conditions or "&where=" in address:
        return address
    return f"{address}&{urlencode({'where': conditions}, doseq=True)}"


def _drawings(block: Figure | Tree) -> dict[str, list[str]]:
    """Each distinct drawing, and the sizes that it serves."""
    if isinstance(block, Tree):
        lines = [(branches, "".join(part.text for part in spans(name))) for branches, name in block.lines]
        return {tree(lines): list(_WIDTHS)}
    drawings: dict[str, list[str]] = {}
    for size, width in _WIDTHS.items():
        drawings.setdefault(block.draw(width), []).append(size)
    return drawings
