"""Commands about single words and pairs of words."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import lexspace
from lexspace.cli.options import Contexts, Csv, Json, Recipe, Report, Space, Weight, Word
from lexspace.cli.output import Output
from lexspace.errors import LexspaceError


def similar(
    space: Space,
    word: Word,
    top: Annotated[int, Option("--top", "-n", metavar="N", help="How many neighbours.")] = 10,
    recipe: Recipe = None,
    contexts: Contexts = None,
    weight: Weight = None,
    as_json: Json = False,
    csv: Csv = None,
    report: Report = None,
) -> None:
    """List the nearest words, with the contexts that they share."""
    output = Output(as_json, csv, report, [space, contexts])
    output.show(lexspace.load(space).most_similar(word, top, recipe=recipe, contexts=contexts, weight=weight))


def sketch(
    space: Space,
    word: Word,
    other: Annotated[str | None, Argument(metavar="[OTHER]", help="A word to contrast it with.")] = None,
    top: Annotated[int, Option("--top", "-n", metavar="N", help="Collocates for each relation.")] = 10,
    contexts: Contexts = None,
    as_json: Json = False,
    csv: Csv = None,
    report: Report = None,
) -> None:
    """Show a word's collocates by relation, or contrast two words."""
    output = Output(as_json, csv, report, [space, contexts])
    output.show(lexspace.sketch(space, word, other, top=top, contexts=contexts))


def compare(
    a: Annotated[str, Argument(metavar="SPACE_A", help="A built space.")],
    b: Annotated[str, Argument(metavar="SPACE_B", help="Another, built with the same contexts.")],
    word: Annotated[str | None, Argument(metavar="[WORD]", help="Without it: the words that differ most.")] = None,
    top: Annotated[int, Option("--top", "-n", metavar="N", help="How many collocates or words.")] = 30,
    contexts: Contexts = None,
    as_json: Json = False,
    csv: Csv = None,
    report: Report = None,
) -> None:
    """Show how words' company differs between two corpora."""
    output = Output(as_json, csv, report, [a, b, contexts])
    output.show(lexspace.compare(a, b, word, top=top, contexts=contexts))


def lines(
    space: Space,
    word: Word,
    relation: Annotated[str | None, Option(metavar="NAME", help="A relation, as a sketch names it.")] = None,
    collocate: Annotated[str | None, Option(metavar="WORD", help="The word at the relation's other end.")] = None,
    limit: Annotated[
        int | None, Option("--limit", "-n", metavar="N", help="How many lines.  [default: 20; of a collocate, 1000]")
    ] = None,
    offset: Annotated[int, Option(metavar="N", help="Lines to skip.")] = 0,
    everything: Annotated[bool, Option("--all", help="Show every line.")] = False,
    whole: Annotated[bool, Option("--whole", help="Show whole sentences, not aligned excerpts.")] = False,
    as_json: Json = False,
    csv: Csv = None,
    report: Report = None,
) -> None:
    """Show the sentences behind a word, a relation or a count."""
    if everything and limit is not None:
        raise LexspaceError("--all and --limit contradict each other. Give one of them.")
    output = Output(as_json, csv, report, [space])
    limit = sys.maxsize if everything else limit
    found = lexspace.lines(space, word, relation=relation, collocate=collocate, limit=limit, offset=offset)
    output.show(found, whole=whole)


def evaluate(
    space: Space,
    pairs: Annotated[Path, Argument(metavar="PAIRS", help="A table with two words and a rating in each row.")],
    recipe: Recipe = None,
    contexts: Contexts = None,
    weight: Weight = None,
    as_json: Json = False,
    csv: Csv = None,
    report: Report = None,
) -> None:
    """Correlate similarities with human ratings."""
    output = Output(as_json, csv, report, [space, pairs, contexts])
    output.show(lexspace.evaluate(space, pairs, recipe=recipe, contexts=contexts, weight=weight))
