"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Space = Annotated[
    str,
    Argument(
        metavar="SPACE", help="A built space, a file of vectors or triples, a matrix, spacy:NAME, hf:NAME or starter."
    ),
]

Recipe = Annotated[str | None, Option(metavar="NAME", help="How counts become vectors: default, topic or paper.")]
Contexts = Annotated[
    str | None, Option(metavar="LIST", help="Presets, contexts or relations to use, such as VI,II or window.")
]
Weight = Annotated[str | None, Option(metavar="NAME", help="dpmi, ppmi, t, t+, z+, g, logdice or count.")]
Seed = Annotated[int, Option(metavar="N", help="The same seed gives the same result.")]

Layer = Annotated[int | None, Option(metavar="N", help="Of a model. 0 is its embeddings.  [default: the last]")]
Template = Annotated[
    str | None, Option(metavar="TEXT", help="How a model reads a name: 'Where is {}'. {COLUMN} is a cell of its row.")
]
Pooling = Annotated[
    str | None, Option(metavar="NAME", help="Of the name's tokens: last or mean.  [default: as suits the model]")
]

Json = Annotated[bool, Option("--json", help="Print JSON.")]
Csv = Annotated[Path | None, Option(metavar="FILE", help="Save the main table: .csv, .tsv, .xlsx or .parquet.")]
Report = Annotated[Path | None, Option(metavar="FILE.html", help="Write a self-contained page.")]

Query = Annotated[
    str, Argument(metavar="QUERY", help="""A word, a phrase, either with * and ?, or CQL: '[pos="ADJ"] "bank"'.""")
]
Where = Annotated[
    list[str] | None,
    Option(metavar="KEY=VALUE", help="Only sentences with this metadata. Also !=, >=, <=, > and <. Repeatable."),
]
Sense = Annotated[int | None, Option(metavar="N", help="Only the occurrences in this sense, as `senses` numbers them.")]
SenseCount = Annotated[int | None, Option("-k", metavar="N", help="How many senses. By default, as many as fit.")]
