"""`words`: the commonest words or phrases of a corpus, or its keywords against another."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import polars as pl

from lexspace.corpus.conditions import Where, is_condition
from lexspace.corpus.tags import NUM, PROPN, PUNCT, SYM, UPOS, read_parts_of_speech
from lexspace.errors import LexspaceError, check_at_least
from lexspace.formats.loading import load
from lexspace.inputs.files import PathLike
from lexspace.lexicon.dispersion import LEAST_TESTED, tested
from lexspace.lexicon.terms import PhraseTerms, Terms, WordTerms
from lexspace.notes import note, with_notes
from lexspace.results import Result
from lexspace.search.subcorpora import note_overlap, within
from lexspace.space.base import Space
from lexspace.space.counted import CountSpace
from lexspace.space.lookup import HAS_LETTER, folded


@dataclass(frozen=True, eq=False)
class Words(Result):
    """A frequency list, or keywords.

    Attributes
    ----------
    corpus, against
        What was counted, and what it was set against, if anything.
    total
        How many words the whole list has.
    words
        word, pos, count and per_million, the commonest first. Keywords come by their keyness (G², divided by how much
        more the count varies between documents than chance allows), and also have q, significant, log_ratio,
        count_against and per_million_against.
    """

    main_table = "words"

    corpus: str
    against: str | None
    where: list[str]
    phrases: bool
    tokens: int
    tokens_against: int | None
    total: int
    words: pl.DataFrame


@with_notes
def words(
    space: Space | PathLike,
    *,
    pos: str | Iterable[str] | None = None,
    top: int = 50,
    phrases: bool = False,
    where: Where = None,
    against: Any = None,
) -> Words:
    """List the commonest words, or those that are most typical against another corpus.

    Parameters
    ----------
    space
        A built space, or its path.
    pos
        Only these parts of speech, such as `"NOUN"` or `"NOUN,PROPN"`. By default, all but punctuation and symbols.
    top
        How many.
    phrases
        Whether to list phrases such as "prime minister" and "point of view", in place of words.
    where
        As in `lines`.
    against
        Conditions that choose another subcorpus, another space, or a list of both. The words are then keywords.

    Returns
    -------
    Words

    Examples
    --------
    >>> lexspace.words("starter", pos="NOUN", top=2).words["word"].to_list()
    ['year', 'time']
    """
    check_at_least(1, top, "the number of words")
    wanted = read_parts_of_speech(pos) if pos else None
    whole = _with_frequencies(space)
    counted = within(whole, where)
    kind = PhraseTerms if phrases else WordTerms
    terms = kind(counted)
    tokens = counted.facts["tokens"]
    if counted.counts.pruned:
        note(f"{counted.name} keeps only some of its corpus's words.")

    reference = _reference(whole, against)
    if reference is None:
        table = _of_interest(terms.counts(), wanted)
        total = table.height
        table = _commonest(terms, table, top, with_letters=not _asks_for_signs(wanted))
        table = table.with_columns(per_million=pl.col("count") * 1e6 / tokens)
    else:
        note_overlap(counted, reference)
        table = _keywords(terms, kind(reference), wanted)
        total = table.height
    return Words(
        corpus=counted.name,
        against=reference.name if reference is not None else None,
        where=counted.conditions,
        phrases=phrases,
        tokens=tokens,
        tokens_against=reference.facts["tokens"] if reference is not None else None,
        total=total,
        words=table.head(top).with_columns(pl.lit(pl.Series(UPOS)).gather("pos").alias("pos")),
    )


def _with_frequencies(space: Space | PathLike) -> CountSpace:
    counted = load(space).counted("a list of words")
    if not counted.has_frequencies:
        raise LexspaceError(f"{counted.name} holds triples, which do not tell how often a word occurs.")
    return counted


def _reference(space: CountSpace, against: Any) -> CountSpace | None:
    """A string is a condition if it looks like one, unless a file has that name."""
    if isinstance(against, Mapping):
        return within(space, against, "--against")
    if against is None:
        return None
    given = [against] if isinstance(against, str | os.PathLike | Space) else list(against)
    conditions = [own for own in given if isinstance(own, str) and is_condition(own) and not os.path.exists(own)]  # noqa: PTH110 (never raises)
    spaces = [own for own in given if not any(own is condition for condition in conditions)]
    if len(spaces) > 1:
        raise LexspaceError("--against takes one space at most, beside any conditions such as genre=news.")
    return within(_with_frequencies(spaces[0]) if spaces else space, conditions, "--against") if given else None


def _of_interest(table: pl.DataFrame, wanted: list[int] | None) -> pl.DataFrame:
    return table.filter(pl.col("pos").is_in(wanted) if wanted else ~pl.col("pos").is_in([PUNCT, SYM]))


def _asks_for_signs(wanted: list[int] | None) -> bool:
    return not {PUNCT, SYM, NUM}.isdisjoint(wanted or ())


def _commonest(terms: Terms, table: pl.DataFrame, top: int, with_letters: bool) -> pl.DataFrame:
    """Only so many are spelt as could be among the first. A tagger takes some signs for nouns."""
    table = table.sort("count", *terms.keys, descending=[True] + [False] * len(terms.keys))
    size = top
    while True:
        size *= 2
        first = table.head(size)
        first = first.select(word=terms.spell(first), pos="pos", count="count")
        if with_letters:
            first = first.filter(pl.col("word").str.contains(r"[\p{L}\p{N}]"))
        if first.height >= top or size >= table.height:
            return first


def _keywords(own: Terms, other: Terms, wanted: list[int] | None) -> pl.DataFrame:
    sides = {"a": own, "b": other}
    tables = {letter: _named(terms, wanted, own.space.whole is other.space.whole) for letter, terms in sides.items()}
    counts = [table.select("name", "pos", pl.col("count").alias(f"count_{letter}")) for letter, table in tables.items()]
    both = counts[0].join(counts[1], on=["name", "pos"], how="full", coalesce=True)
    for letter, terms in sides.items():
        if terms.space.counts.pruned:  # what it lacks, it may have dropped
            both = both.drop_nulls(f"count_{letter}")
    both = both.fill_null(0).filter(pl.col("count_a") + pl.col("count_b") >= LEAST_TESTED)

    for letter, terms in sides.items():
        table = tables[letter].join(both.select("name", "pos"), on=["name", "pos"]).sort(terms.keys)
        if terms.space.text is None:
            note(f"{terms.space.name} keeps no sentences, so one document that repeats a word can make it a keyword.")
        variance = terms.variances(table) if terms.space.text and table.height else table["count"].cast(pl.Float64)
        columns = table.select("name", "pos", pl.Series(f"variance_{letter}", variance), *terms.keys * (letter == "a"))
        both = both.join(columns, on=["name", "pos"], how="left").with_columns(
            pl.col(f"variance_{letter}").fill_null(0)
        )

    tokens_a, tokens_b = own.space.facts["tokens"], other.space.facts["tokens"]
    table = tested(both.sort("name", "pos"), tokens_a, tokens_b).filter(side="a")
    table = table.select(
        word=own.spell(table),
        pos="pos",
        count="count_a",
        per_million=pl.col("count_a") * 1e6 / tokens_a,
        count_against="count_b",
        per_million_against=pl.col("count_b") * 1e6 / tokens_b,
        keyness="score",
        q="q",
        significant="significant",
        log_ratio="log_ratio",
    )
    if not _asks_for_signs(wanted):
        table = table.filter(pl.col("word").str.contains(HAS_LETTER))
    return table.sort("keyness", "word", descending=[True, False], maintain_order=True)


def _named(terms: Terms, wanted: list[int] | None, share_numbers: bool) -> pl.DataFrame:
    """With a name by which the other corpus knows the same term. A common word is the same in any case."""
    table = _of_interest(terms.counts(), wanted)
    if share_numbers:
        return table.with_columns(name=pl.struct(terms.keys) if len(terms.keys) > 1 else "first")
    spelling = pl.lit(terms.spell(table))
    table = table.with_columns(name=pl.when(pl.col("pos") == PROPN).then(spelling).otherwise(folded(spelling)))
    # Two phrases may be spelt alike, with a word tagged in two ways. The commoner stands for both.
    return table.sort("count", descending=True, maintain_order=True).unique(["name", "pos"], keep="first")
