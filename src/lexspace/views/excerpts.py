"""Shorten a sentence to a width, keeping its marked words."""

import re
from collections.abc import Iterable

from rich.cells import cell_len, set_cell_size

from lexspace.views.blocks import Span


def width_of(parts: Iterable[Span]) -> int:
    return sum(cell_len(part.text) for part in parts)


def split_at_word(sentence: list[Span]) -> tuple[list[Span], list[Span]]:
    """What comes before the word, and the rest. An empty mark keeps the first part's end from being cropped."""
    at = next(at for at, part in enumerate(sentence) if part.style == "word")
    return [*sentence[:at], Span("", "strong")], sentence[at:]


def crop(parts: list[Span], width: int) -> list[Span]:
    """The plain stretches share what room the marked ones leave. Those between marks are served first.

    >>> "".join(part.text for part in crop([Span("Long ago she played "), Span("oboe", "word"), Span(".")], 18))
    '…she played oboe.'
    """
    if width_of(parts) <= width:
        return parts
    parts, last = list(parts), len(parts) - 1
    plain = [at for at, part in enumerate(parts) if not part.style]
    plain.sort(key=lambda at: (at in (0, last), cell_len(parts[at].text)))
    room = width - width_of(part for part in parts if part.style)
    for served, at in enumerate(plain):
        text, waiting = parts[at].text, len(plain) - served
        share = max(room // waiting if at in (0, last) else room - 2 * (waiting - 1), 1)
        if cell_len(text) > share:
            if at == last:
                text = _start(text, share - 1) + "…"
            elif at == 0:
                text = "…" + _end(text, share - 1)
            else:
                start = _start(text, max(share - 3, 0) // 2).rstrip(" ")
                end = _end(text, max(share - 3 - cell_len(start), 0)).lstrip(" ")
                text = f"{start} … {end}" if share >= 3 else "…"
        parts[at] = Span(text)
        room -= cell_len(text)
    return parts if room >= 0 else _cut(parts, width)


def _cut(parts: list[Span], width: int) -> list[Span]:
    """The last resort, when the marked words alone are too long."""
    kept: list[Span] = []
    room = width - 1
    for part in parts:
        if cell_len(part.text) > room:
            return [*kept, part._replace(text=set_cell_size(part.text, max(room, 0))), Span("…")]
        kept.append(part)
        room -= cell_len(part.text)
    return kept


def shortened(document: str, width: int) -> str:
    """A document's name, without its file extension and then without its middle if it is too long.

    >>> shortened("news-19.conllu.gz #5", 12), shortened("A history of the violin", 12)
    ('news-19 #5', 'A hist…iolin')
    """
    if cell_len(document) > width:
        document = re.sub(r"(\.[a-z]\w{1,5})+(?=( #\d+)?$)", "", document)
    if cell_len(document) <= width:
        return document
    return set_cell_size(document, width // 2) + "…" + set_cell_size(document[::-1], max(width - 1, 0) // 2)[::-1]


def _start(text: str, width: int) -> str:
    """As many whole words as fit; of a script without spaces, as many characters."""
    kept = set_cell_size(text[: 4 * width], width).rstrip(" ")
    if text[len(kept) : len(kept) + 1] == " " or " " not in text[: width + 20]:
        return kept
    return kept.rpartition(" ")[0] or (" " if kept.startswith(" ") else "")


def _end(text: str, width: int) -> str:
    return _start(text[::-1], width)[::-1]
