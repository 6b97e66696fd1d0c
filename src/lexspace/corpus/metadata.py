"""Documents and their metadata, from the comments of CoNLL-U and the tags of vertical files."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from lexspace.corpus.pieces import Piece

_COMMENT = re.compile(r"#\s*(?:meta::)?([^=]*?)\s*(?:=\s*(.*))?", re.DOTALL)
_NOT_METADATA = re.compile(r"text(_[a-z]{2,3})?|english|sent_id|translit|newpar.*|global\..*")
_NEWDOC = re.compile(r"#\s*newdoc([ _]id)?\s*(=|$)")
_TAG = re.compile(r"<(/?)(\w+)")
_ATTRIBUTE = re.compile(r"""(?<![\w.:-])([\w.:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_EARLIER = -1  # the sentence of a line that stands in an earlier piece


class MetadataLine(NamedTuple):
    sentence: int  # the one that follows it
    text: str
    sentence_comments: int  # how many `# sent_id` and `# text` lines stand above it, since the last word


class Stretch(NamedTuple):
    """From sentence `first` on, this metadata holds."""

    first: int
    metadata: dict[str, str]
    opens_document: bool


def stretches(lines: Sequence[MetadataLine], piece: Piece) -> Iterator[Stretch]:
    """Read a piece's metadata lines. Of two stretches that start at one sentence, the later holds."""
    lines = [*_inherited(piece.header), *lines]
    if piece.layout.vertical:
        return _from_tags(lines)
    return _from_comments(lines, opens_file=not piece.start)


def _inherited(header: bytes) -> Iterator[MetadataLine]:
    sentence_comments = 0
    for text in filter(None, header.decode(errors="replace").split("\n")):
        text = text.strip("\ufeff \r")
        if text.startswith(("# text =", "# sent_i")):
            sentence_comments += 1
        else:
            yield MetadataLine(_EARLIER, text, sentence_comments)


def _from_tags(lines: list[MetadataLine]) -> Iterator[Stretch]:
    open_tags: dict[str, dict[str, str]] = {}
    for sentence, own in groupby(lines, lambda line: line.sentence):
        opens = False
        for tag in filter(None, (_TAG.match(line.text) for line in own)):
            closes, name = tag[1], tag[2].lower()
            open_tags.pop(name, None)
            if not closes:
                open_tags[name] = {key: html.unescape("".join(value)) for key, *value in _ATTRIBUTE.findall(tag.string)}
                opens = sentence != _EARLIER
        metadata = {key: value for attributes in open_tags.values() for key, value in attributes.items()}
        yield Stretch(max(sentence, 0), metadata, opens)


def _from_comments(lines: list[MetadataLine], opens_file: bool) -> Iterator[Stretch]:
    """Comments beside `# newdoc`, or at the top of a file, describe a document; others describe their sentence."""
    document: dict[str, str] = {}
    if opens_file and not (lines and lines[0].sentence == 0):
        yield Stretch(0, document, True)
    for sentence, group in groupby(lines, lambda line: line.sentence):
        own = _without_empty_documents(list(group))
        openings = [line for line in own if line.text.lstrip("# \t").startswith("newdoc")]
        if openings or sentence == _EARLIER or (sentence == 0 and opens_file):
            # What stands below the sentence's own `# sent_id` or `# text` is the sentence's.
            level = openings[-1].sentence_comments if openings else 0
            document = _metadata([line for line in own if line.sentence_comments <= level])
            own = [line for line in own if line.sentence_comments > level]
            yield Stretch(max(sentence, 0), document, sentence != _EARLIER)
        if sentence != _EARLIER and (metadata := _metadata(own)):
            yield Stretch(sentence, document | metadata, False)
            yield Stretch(sentence + 1, document, False)


def _without_empty_documents(lines: list[MetadataLine]) -> list[MetadataLine]:
    openings = [at for at, line in enumerate(lines) if _NEWDOC.match(line.text)]
    if len(openings) > 1 and openings[-1] > openings[-2] + 1:
        return lines[openings[-1] :]
    return lines


def _metadata(lines: list[MetadataLine]) -> dict[str, str]:
    pairs = (found.groups() for line in lines if (found := _COMMENT.fullmatch(line.text)))
    return {
        key.removeprefix("newdoc").lstrip(" _"): value
        for key, value in pairs
        if value is not None and not _NOT_METADATA.fullmatch(key)
    }
