"""The page of each kind of result."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from lexspace.results import Result
from lexspace.views.blocks import Note, Page
from lexspace.views.pages import (
    ablation,
    classes,
    comparisons,
    evaluation,
    fill,
    frequencies,
    probe,
    senses,
    spaces,
    words,
)

# By name, since importing the classes would load the libraries of every command.
_PAGES: dict[str, Callable[..., Page]] = {
    "Ablation": ablation.ablation,
    "Changes": comparisons.changes,
    "Classes": classes.classes,
    "Comparison": comparisons.comparison,
    "Contrast": comparisons.contrast,
    "Evaluation": evaluation.evaluation,
    "Export": spaces.export,
    "Filled": fill.filled,
    "Frequencies": frequencies.frequencies,
    "Geolocation": probe.geolocation,
    "Info": spaces.info,
    "Lines": words.lines,
    "Neighbours": words.neighbours,
    "Parsed": spaces.parsed,
    "Probe": probe.probe,
    "Senses": senses.senses,
    "Sketch": words.sketch,
    "Words": frequencies.words,
}


def page_of(result: Result, **options: Any) -> Page:
    """Whatever the result, its notes close the page."""
    page = _PAGES[type(result).__name__](result, **options)
    return replace(page, blocks=[*page.blocks, *map(Note, result.notes)])
