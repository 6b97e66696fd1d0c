"""Word spaces with named contexts: neighbours, word sketches, classes and facts, with their evidence."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.3.0"

# Names load on first use, so that a command pays only for the libraries it needs.
_HOMES = {
    "Ablation": "clustering.ablation",
    "AttributeRegressor": "attributes.models.estimator",
    "Changes": "lexicon.change",
    "Classes": "clustering.classes",
    "Comparison": "lexicon.comparing",
    "Contrast": "lexicon.contrasting",
    "Evaluation": "lexicon.ratings",
    "Explorer": "views.explorer.server",
    "Export": "formats.export",
    "Filled": "attributes.answers",
    "Frequencies": "lexicon.frequencies",
    "Geolocation": "attributes.answers",
    "Info": "space.answers",
    "LexspaceError": "errors",
    "Lines": "lexicon.concordance",
    "Neighbours": "space.answers",
    "Parsed": "building.parse",
    "Probe": "attributes.answers",
    "Recipe": "space.recipe",
    "Result": "results",
    "Senses": "lexicon.sense_lists",
    "Sketch": "lexicon.sketching",
    "Space": "space.base",
    "UnknownWordError": "errors",
    "Vectors": "space.vectors",
    "Words": "lexicon.frequency_lists",
    "ablate": "clustering.ablation",
    "build": "building.build",
    "cluster": "clustering.classes",
    "compare": "lexicon.comparing",
    "evaluate": "lexicon.ratings",
    "explore": "views.explorer",
    "export": "formats.export",
    "fill": "attributes.filling.fill",
    "fill_table": "attributes.filling.fill",
    "frequency": "lexicon.frequencies",
    "lines": "lexicon.concordance",
    "load": "formats.loading",
    "parse": "building.parse",
    "probe": "attributes.probing.probe",
    "senses": "lexicon.sense_lists",
    "sketch": "lexicon.sketching",
    "words": "lexicon.frequency_lists",
}
__all__ = list(_HOMES)

if TYPE_CHECKING:
    from lexspace.attributes.answers import Filled as Filled
    from lexspace.attributes.answers import Geolocation as Geolocation
    from lexspace.attributes.answers import Probe as Probe
    from lexspace.attributes.filling.fill import fill as fill
    from lexspace.attributes.filling.fill import fill_table as fill_table
    from lexspace.attributes.models.estimator import AttributeRegressor as AttributeRegressor
    from lexspace.attributes.probing.probe import probe as probe
    from lexspace.building.build import build as build
    from lexspace.building.parse import Parsed as Parsed
    from lexspace.building.parse import parse as parse
    from lexspace.clustering.ablation import Ablation as Ablation
    from lexspace.clustering.ablation import ablate as ablate
    from lexspace.clustering.classes import Classes as Classes
    from lexspace.clustering.classes import cluster as cluster
    from lexspace.errors import LexspaceError as LexspaceError
    from lexspace.errors import UnknownWordError as UnknownWordError
    from lexspace.formats.export import Export as Export
    from lexspace.formats.export import export as export
    from lexspace.formats.loading import load as load
    from lexspace.lexicon.change import Changes as Changes
    from lexspace.lexicon.comparing import Comparison as Comparison
    from lexspace.lexicon.comparing import compare as compare
    from lexspace.lexicon.concordance import Lines as Lines
    from lexspace.lexicon.concordance import lines as lines
    from lexspace.lexicon.contrasting import Contrast as Contrast
    from lexspace.lexicon.frequencies import Frequencies as Frequencies
    from lexspace.lexicon.frequencies import frequency as frequency
    from lexspace.lexicon.frequency_lists import Words as Words
    from lexspace.lexicon.frequency_lists import words as words
    from lexspace.lexicon.ratings import Evaluation as Evaluation
    from lexspace.lexicon.ratings import evaluate as evaluate
    from lexspace.lexicon.sense_lists import Senses as Senses
    from lexspace.lexicon.sense_lists import senses as senses
    from lexspace.lexicon.sketching import Sketch as Sketch
    from lexspace.lexicon.sketching import sketch as sketch
    from lexspace.results import Result as Result
    from lexspace.space.answers import Info as Info
    from lexspace.space.answers import Neighbours as Neighbours
    from lexspace.space.base import Space as Space
    from lexspace.space.recipe import Recipe as Recipe
    from lexspace.space.vectors import Vectors as Vectors
    from lexspace.views.explorer import explore as explore
    from lexspace.views.explorer.server import Explorer as Explorer


def __getattr__(name: str) -> Any:
    if name == "attributes":  # the home of `entity_names`
        return import_module("lexspace.attributes")
    if name not in _HOMES:
        raise AttributeError(f"module 'lexspace' has no attribute {name!r}")
    return getattr(import_module(f"lexspace.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
