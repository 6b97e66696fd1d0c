"""Commands about single words and pairs of words."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import lexspace
from lexspace.cli.options import (
    Contexts,
    Csv,
    Json,
    Layer,
    Pooling,
    Query,
    Recipe,
    Report,
    Sense,
    SenseCount,
    Space,
    Template,
    Weight,
    Where,
)
from lexspace.cli.output import Output


def similar(
    space: Space,
    words: Annotated[
        list[str], Argument(metavar="WORD…", help="A word or a phrase, or several of one class. run/VERB is the verb.")
    ],
    minus: Annotated[
        list[str] | None, Option(metavar="WORD", help="A word to take away, for an analogy. Repeatable.")
    ] = None,
    top: Annotated[int, Option("--top", "-n", metavar="N", help="How many neighbours.")] = 10,
    layer: Layer = None,
    template: Template = None,
    pooling: Pooling = None,
    recipe: Recipe = None,
    contexts: Contexts = None,
    weight: Weight = None,
    as_json: Json = False,
    csv: Csv = None,
    report: Report = None,
) -> None:
    """List the nearest words, with the contexts that they share; more of a class; or an analogy."""
    output = Output(as_json, csv, report, [space, contexts])
    if {"+", "-"} & set(words):  # a sum without quotes
        words = [" ".join(words)]
    opened = lexspace.load(space, layer=layer, template=template, pooling=pooling)
    output.show(opened.most_similar(words, top, negative=minus, recipe=recipe, contexts=contexts, weight=weight))


def sketch(
    space: Space,
    word: Query,
    other: Annotated[str | None, Argument(metavar="[OTHER]", help="A word to contrast it with.")] = None,
    where: Where = None,
    sense: Sense = None,
    k: SenseCount = None,
    top: Annotated[int, Option("--top", "-n", metavar="N", help="Collocates for each relation.")] = 10,
    contexts: Contexts = None,
    weight: Annotated[
        str | None, Option(metavar="NAME", help="What ranks them: logdice (the default), count, t, g, ppmi, …")
    ] = None,
    as_json: Json = False,
    csv: Csv = None,
    report: Report = None,
) -> None:
    """Show a word's or a phrase's collocates by relation, or contrast two words."""
    output = Output(as_json, csv, report, [space, contexts])
    found = lexspace.sketch(
        space, word, other, where=where, sense=sense, k=k, top=top, contexts=contexts, weight=weight
    )
    output.show(found)


def senses(
    space: Space,
    word: Query,
    k: SenseCount = None,
    sentences: Annotated[
        Path | None, Option(metavar="FILE", help="Your own sentences, one a line, to divide in place of the corpus's.")
    ] = None,
    as_json: Json = False,
    csv: Csv = None,
    report: Report = None,
) -> None:
    """Divide a word's occurrences into senses, with the collocates, neighbours and examples of each."""
    output = Output(as_json, csv, report, [space, sentences])
    output.show(lexspace.senses(space, word, k, sentences=sentences))


def compare(
    a: Annotated[str, Argument(metavar="SPACE_A", help="A built space.")],
    b: Annotated[str, Argument(metavar="SPACE_B", help="The same, or another with the same contexts.")],
    word: Annotated[str | None, Argument(metavar="[WORD]", help="Without it: the words that differ most.")] = None,
    where: Annotated[list[str] | None, Option(metavar="KEY=VALUE", help="A subcorpus of A. Repeatable.")] = None,
    against: Annotated[list[str] | None, Option(metavar="KEY=VALUE", help="A subcorpus of B. Repeatable.")] = None,
    top: Annotated[int, Option("--top", "-n", metavar="N", help="How many collocates or words.")] = 30,
    contexts: Contexts = None,
    as_json: Json = False,
    csv: Csv = None,
    report: Report = None,
) -> None:
    """Show how words' company differs between two corpora or subcorpora."""
    output = Output(as_json, csv, report, [a, b, contexts])
    output.show(lexspace.compare(a, b, word, where=where, against=against, top=top, contexts=contexts))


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
