"""Commands that put words into classes."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import lexspace
from lexspace.cli.options import Contexts, Csv, Json, Recipe, Report, Seed, Space, Weight
from lexspace.cli.output import Output


def cluster(
    space: Space,
    words: Annotated[
        Path | None,
        Argument(metavar="[WORDS]", help="A word a line, with its class if known. A matrix needs none."),
    ] = None,
    k: Annotated[
        int | None, Option("-k", metavar="N", help="How many clusters.  [default: the list's classes, or chosen]")
    ] = None,
    top: Annotated[int | None, Option(metavar="N", help="In place of a list: the N commonest words.")] = None,
    pos: Annotated[str | None, Option(metavar="TAG", help="Their part of speech.  [default: NOUN]")] = None,
    recipe: Recipe = None,
    contexts: Contexts = None,
    weight: Weight = None,
    seed: Seed = 0,
    features: Annotated[int, Option(metavar="N", min=1, help="Contexts to list for each cluster.")] = 5,
    tree: Annotated[bool, Option("--tree", help="Show the tree of bisections.")] = False,
    as_json: Json = False,
    csv: Csv = None,
    report: Report = None,
) -> None:
    """Put words into classes, and explain each class."""
    output = Output(as_json, csv, report, [space, words, contexts])
    classes = lexspace.cluster(
        space, words, k, top=top, pos=pos, recipe=recipe, contexts=contexts, weight=weight, seed=seed, features=features
    )
    output.show(classes, tree=tree)


def ablate(
    space: Space,
    words: Annotated[Path, Argument(metavar="WORDS", help="A table of words and their classes.")],
    recipe: Annotated[str, Option(metavar="NAME", help="The recipe to vary: paper or default.")] = "paper",
    contexts: Contexts = None,
    weight: Weight = None,
    seeds: Annotated[int, Option(metavar="N", help="Runs to average over.")] = 10,
    seed: Seed = 0,
    as_json: Json = False,
    csv: Csv = None,
    report: Report = None,
) -> None:
    """Measure which contexts and weights matter for a word list."""
    output = Output(as_json, csv, report, [space, words, contexts])
    output.show(lexspace.ablate(space, words, recipe=recipe, contexts=contexts, weight=weight, seeds=seeds, seed=seed))
