"""The results that a space gives by itself."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from lexspace.results import Result


@dataclass(frozen=True, eq=False)
class Neighbours(Result):
    """A word's nearest words. It also reads as a list of (word, similarity) pairs, as gensim's does.

    Attributes
    ----------
    neighbours
        word, similarity; for named contexts also `shared`, the contexts that add most to the similarity.
    readings
        typed, word, pos, count and chosen: the words that the tokens of the typed spelling belong to.
    words, minus
        The words that were added, and those that were taken away. `word` has them all in one text.
    by_topic
        If so, `shared` lists the words that stand near both.
    defining
        For several words: context, and words (those that have it), of the contexts that they most have in common.
    """

    main_table = "neighbours"

    word: str
    pos: str | None
    neighbours: pl.DataFrame
    approximate: dict[str, str]
    readings: pl.DataFrame
    words: list[str] = field(default_factory=list)
    minus: list[str] = field(default_factory=list)
    by_topic: bool = False
    defining: pl.DataFrame | None = None

    def __iter__(self) -> Iterator[tuple[str, float]]:
        return self.neighbours.select("word", "similarity").iter_rows()

    def __getitem__(self, index: Any) -> Any:
        return list(self)[index]

    def __len__(self) -> int:
        return self.neighbours.height


@dataclass(frozen=True, eq=False)
class Info(Result):
    """What a space holds, and how it was built. Imported vectors have no tokens or sentences.

    Attributes
    ----------
    relations
        context (the group), relation, count.
    """

    main_table = "relations"

    name: str
    kind: str
    words: int
    contexts: int
    tokens: int | None = None
    sentences: int | None = None
    details: dict[str, Any] | None = None
    relations: pl.DataFrame | None = None
