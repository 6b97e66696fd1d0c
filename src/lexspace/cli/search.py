"""Commands that search and count a space's corpus."""

import sys
from typing import Annotated

from typer import Option

import lexspace
from lexspace.cli.options import Csv, Json, Query, Report, Seed, Sense, SenseCount, Space, Where
from lexspace.cli.output import Output
from lexspace.errors import LexspaceError


def lines(
    space: Space,
    word: Query,
    where: Where = None,
    sense: Sense = None,
    k: SenseCount = None,
    relation: Annotated[str | None, Option(metavar="NAME", help="A relation, as a sketch names it.")] = None,
    collocate: Annotated[str | None, Option(metavar="WORD", help="The word at the relation's other end.")] = None,
    sort: Annotated[
        str | None, Option(metavar="ORDER", help="left, right, good (the best examples first) or random.")
    ] = None,
    seed: Seed = 0,
    context: Annotated[int, Option(metavar="N", help="Further sentences to show on each side.")] = 0,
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
    """Show the sentences behind a query, a relation or a count."""
    if everything and limit is not None:
        raise LexspaceError("--all and --limit contradict each other. Give one of them.")
    output = Output(as_json, csv, report, [space])
    found = lexspace.lines(
        space,
        word,
        where=where,
        sense=sense,
        k=k,
        relation=relation,
        collocate=collocate,
        sort=sort,
        seed=seed,
        context=context,
        limit=sys.maxsize if everything else limit,
        offset=offset,
    )
    output.show(found, whole=whole, is_saved=csv is not None)


def frequency(
    space: Space,
    query: Query,
    by: Annotated[
        str, Option(metavar="KEY", help="A key of the metadata; document; or word, lemma, pos, tag, feats or deprel.")
    ] = "word",
    where: Where = None,
    top: Annotated[int | None, Option("--top", "-n", metavar="N", help="How many rows.")] = None,
    as_json: Json = False,
    csv: Csv = None,
    report: Report = None,
) -> None:
    """Count a query's matches, by metadata or by what matched."""
    output = Output(as_json, csv, report, [space])
    output.show(lexspace.frequency(space, query, by, where=where, top=top), every_row=top is not None)


def words(
    space: Space,
    pos: Annotated[str | None, Option(metavar="TAGS", help="Only these parts of speech, such as NOUN,PROPN.")] = None,
    top: Annotated[int, Option("--top", "-n", metavar="N", help="How many.")] = 50,
    phrases: Annotated[bool, Option("--phrases", help="List phrases, such as prime minister.")] = False,
    where: Where = None,
    against: Annotated[
        list[str] | None,
        Option(metavar="KEY=VALUE|SPACE", help="List keywords against this subcorpus or space. Repeatable."),
    ] = None,
    as_json: Json = False,
    csv: Csv = None,
    report: Report = None,
) -> None:
    """List the commonest words or phrases, or keywords."""
    output = Output(as_json, csv, report, [space, *(against or ())])
    output.show(lexspace.words(space, pos=pos, top=top, phrases=phrases, where=where, against=against))
