"""What every reader of documents yields."""

from collections.abc import Iterable
from typing import Any, NamedTuple


class Token(NamedTuple):
    """In the order of CoNLL-U's columns."""

    form: str
    lemma: str = "_"
    pos: str = "_"
    xpos: str = "_"
    feats: str = "_"
    head: str = "_"
    deprel: str = "_"


class Document(NamedTuple):
    lines: Iterable[str]
    """Its text. Where a format knows its paragraphs, blank lines part them, so that none seems a wrapped line."""
    metadata: dict[str, Any]
    sentences: Iterable[list[Token]] = ()
    """In place of the text, if it is annotated already."""

    @classmethod
    def of_paragraphs(cls, paragraphs: Iterable[str], metadata: dict[str, Any]) -> "Document":
        return cls((line for paragraph in paragraphs for line in (paragraph, "")), metadata)
