"""The senses in a user's own sentences."""

from typing import Any

import numpy as np
import polars as pl

from lexspace.arrays import Floats, largest
from lexspace.errors import LexspaceError, counted, examples
from lexspace.lexicon.corpus_senses import COLLOCATES, EXAMPLES, NEIGHBOURS, clearest_of
from lexspace.notes import note, warn
from lexspace.search.queries import is_pattern
from lexspace.search.senses import sentences as own_text
from lexspace.search.senses.clues import ClueWeigher
from lexspace.search.senses.division import (
    MOST_SAMPLED,
    by_size,
    distinct_spellings,
    label,
    sampled_vectors,
)
from lexspace.search.senses.induction import induce
from lexspace.space.counted import CountSpace
from lexspace.space.lookup import Match, fold
from lexspace.space.suffixes import read_suffix

# These were chosen on samples of the development sentences.
_ENOUGH_SENTENCES, _BORROWED, _SENTENCES_PER_SENSE = 40, 60, 10


def in_sentences(
    space: CountSpace, word: str, match: Match | None, k: int | None, sentences: pl.Series
) -> tuple[list[dict[str, Any]], pl.DataFrame]:
    """A row for each sense, and one for each sentence. The corpus need not have the word itself."""
    if is_pattern(word):
        raise LexspaceError("your own sentences are not parsed, so give a word or a phrase, not a query.")
    entry, typed = match.entries[0] if match else None, read_suffix(word)
    spelling = typed.stem if typed.is_sure else word
    tokens = own_text.tokenise(sentences)
    nodes = own_text.find_word(space, tokens, spelling, entry)
    _check_occurrences(sentences, nodes, word)

    topics = space.topics()
    vector = topics.rows([entry]).vectors[0] if entry else np.zeros_like(topics.indexed.vectors[0])
    weigher = ClueWeigher(topics, entry.spelling if entry else spelling, vector)
    clues = weigher.weigh(own_text.surroundings(space, topics, tokens, nodes))
    vectors = clues.vectors()
    _check_clues(space, vectors)
    learnt_from = vectors[np.sort(np.random.default_rng(0).permutation(len(vectors))[:MOST_SAMPLED])]
    if entry and space.has_sentences and len(vectors) < _ENOUGH_SENTENCES:
        note(f"With fewer than {_ENOUGH_SENTENCES} sentences, some of the corpus's help to tell the senses apart.")
        learnt_from = np.vstack([learnt_from, sampled_vectors(space, entry, weigher, _BORROWED)])
    model = induce(learnt_from, k, _SENTENCES_PER_SENSE)
    model, found = by_size(model, model.log_odds(vectors).argmax(axis=1), k)
    telling = [clues.telling_words(found == sense, centre) for sense, centre in enumerate(model.centres)]

    quotes = nodes.select(
        text=sentences[nodes["line"]], word_spans=pl.concat_list("start", "stop").implode().over("line")
    )
    rows = [
        {
            "label": label(space, words),
            "count": int(np.count_nonzero(found == sense)),
            "collocates": distinct_spellings(space, words)[:COLLOCATES],
            "relations": [],
            "neighbours": _related(space, model.centres[sense], spelling),
            "examples": _own_examples(quotes[clearest_of(model, clues, found == sense, sense)]),
        }
        for sense, words in enumerate(telling)
    ]
    of_line = pl.Series("sense", [None] * len(sentences), pl.Int64).scatter(nodes["line"], found + 1)
    return rows, pl.DataFrame([sentences, of_line])


def _check_occurrences(sentences: pl.Series, nodes: pl.DataFrame, word: str) -> None:
    if nodes.is_empty():
        raise LexspaceError(f"{word!r} is in none of the {counted(len(sentences), 'sentence')}.")
    lacking = sentences.to_frame().with_row_index("line").join(nodes, on="line", how="anti")["text"]
    if len(lacking):
        warn(f"Without {word!r}, and so without a sense ({len(lacking):,}): {examples(lacking.sort(), 3)}.")


def _check_clues(space: CountSpace, vectors: Floats) -> None:
    clueless = int(np.count_nonzero(~vectors.any(axis=1)))
    if clueless == len(vectors):
        raise LexspaceError(f"no other word of these sentences is a common one in {space.name}. Is it their language?")
    if clueless:
        warn(f"{counted(clueless, 'sentence')} had no word to go by, and got the commonest sense.")


def _related(space: CountSpace, centre: Floats, spelling: str) -> list[str]:
    topics = space.topics()
    nearest = topics.words[largest(np.vecdot(topics.indexed.vectors, centre), 3 * NEIGHBOURS)]
    return [word for word in distinct_spellings(space, nearest) if fold(word) != fold(spelling)][:NEIGHBOURS]


def _own_examples(quotes: pl.DataFrame) -> list[dict[str, Any]]:
    shortest = quotes.unique("text", keep="first", maintain_order=True).sort(
        pl.col("text").str.len_chars(), maintain_order=True
    )
    return [row | {"collocate_spans": [], "document": None} for row in shortest.head(EXAMPLES).to_dicts()]
