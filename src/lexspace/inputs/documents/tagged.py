"""Annotated text that is not in columns: `word_TAG`, and tables of a token a row."""

import re
from collections.abc import Collection, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from lexspace.errors import LexspaceError, at_line
from lexspace.inputs.decoding import lines
from lexspace.inputs.documents.document import Document, Token
from lexspace.inputs.documents.records import Rows

_LETTER_TAG = r"[A-Z][A-Z0-9$*+|-]*|[a-z][a-z0-9$*]{0,3}(?:[+-][a-z$*]{1,4})*"  # the second as in the Brown corpus
_SIGN_TAG = r"[^\w\s/]{1,3}(?:-[a-z]{2})*|-[A-Za-z]{3}-"
TAGGED_WORD = re.compile(rf"(.+)[_/]({_LETTER_TAG}|{_SIGN_TAG})")
_SENTENCE_ENDS = (".", "!", "?")

# As udpipe, spacyr and Stanza call them. Of several, the first is meant.
_POSITIONS = ("token_id", "id")
_SENTENCES = ("sentence_id", "sent_id")
_FIELDS = {
    "form": ("token", "form", "word", "text"),
    "lemma": ("lemma",),
    "pos": ("upos", "pos"),
    "xpos": ("xpos", "tag"),
    "feats": ("feats",),
    "head": ("head_token_id", "head"),
    "deprel": ("dep_rel", "deprel", "dep"),
}


def read_tagged_text(path: Path, encoding: str | None) -> Iterator[Document]:
    yield Document((), {}, _tagged_sentences(path, encoding))


def _tagged_sentences(path: Path, encoding: str | None) -> Iterator[list[Token]]:
    for number, line in enumerate(lines(path, encoding), 1):
        sentence = []
        for word in line.split():
            found = TAGGED_WORD.fullmatch(word)
            if not found:
                raise at_line(path, number, f"{word[:40]!r} has no tag, though the file's other words have one.")
            sentence.append(Token(found[1], pos=found[2].upper(), xpos=found[2].upper()))
            if found[1] in _SENTENCE_ENDS:
                yield sentence
                sentence = []
        if sentence:
            yield sentence


def is_token_table(headings: Collection[str]) -> bool:
    present = {heading.strip().lower() for heading in headings}
    return all(present.intersection(names) for names in (_POSITIONS, _FIELDS["form"], _FIELDS["pos"], ("lemma",)))


def token_documents(rows: Rows, path: Path) -> Iterator[Document]:
    lowered = ((place, {key.strip().lower(): cell for key, cell in row.items()}) for place, row in rows)
    for name, own in groupby(lowered, lambda placed: placed[1].get("doc_id")):
        yield Document((), {} if name is None else {"id": name}, list(_sentences(own, path)))


def _sentences(rows: Rows, path: Path) -> Iterator[list[Token]]:
    for _, own in groupby(rows, lambda placed: _cell(placed[1], _SENTENCES)):
        sentence: list[Token] = []
        for place, row in own:
            position = _cell(row, _POSITIONS).removesuffix(".0")
            if not position.isdecimal():  # a multiword token, whose words follow
                continue
            if position == "1" and sentence:
                yield sentence
                sentence = []
            if int(position) != len(sentence) + 1:
                cause = f"token {position} stands where {len(sentence) + 1} should"
                raise LexspaceError(f"{path}, {place}: {cause}. Give all tokens of each sentence, in order.")
            sentence.append(_token(row, position))
        if sentence:
            yield sentence


def _token(row: dict[str, Any], position: str) -> Token:
    cells = {field: _cell(row, names) for field, names in _FIELDS.items()}
    for field in ("pos", "xpos", "feats", "head", "deprel"):
        if cells[field] == "NA":  # R's missing value; as a form or lemma it is a word
            cells[field] = "_"
    head = cells["head"].removesuffix(".0")
    cells["head"] = "0" if head == position else head  # spaCy's root is its own head
    return Token(**cells)


def _cell(row: dict[str, Any], names: tuple[str, ...]) -> str:
    cell = next((row[name] for name in names if name in row), None)
    return "_" if cell is None else " ".join(str(cell).split()) or "_"
