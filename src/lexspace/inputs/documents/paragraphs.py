"""Lines of text to clean paragraphs, whether each stood on one line or was wrapped over several."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

from lexspace.strings import composed

LONGEST_PARAGRAPH = 100_000  # characters; a longer one is cut between sentences
_WRAP_WIDTHS = range(20, 201)
_LINES_JUDGED = 2_000
_AT_THE_MARGIN, _NEAR_THE_MARGIN = 0.9, 0.7  # of its width
_INDENT = 8  # a stripped line can fall this far short of the margin that it reached

_INVISIBLE = re.compile(r"[\ufeff\u00ad\u200b]|\x1b\[[\d;]*m")  # BOM, soft hyphen, zero-width space, colour code
_GAP = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff]{2,}|[^\S ]|[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_FINISHED = re.compile(r"[.!?…。！？][\"'”’»«“)\]]*$")
_BROKEN_WORD = re.compile(r"\w-\n(?!(and|or|to|und|oder|bis) )")  # but not "pre- and post-war"
# Where to cut, best first. The first passes over initials and short abbreviations such as "Mr.".
_CUTS = [re.compile(f".*{end}") for end in (r"(\w{4}[.!?][\"”’)]? (?=[^a-z])|[。！？])", r"[.!?] ", " ", ".")]


def clean(text: str) -> str:
    """One line of composed characters, with single spaces and nothing that could break a CoNLL-U file.

    >>> clean(" two\\twords\\r\\n")
    'two words'
    """
    text = text.strip()
    if "  " in text or not text.isprintable():
        text = _GAP.sub(" ", _INVISIBLE.sub("", text)).strip()
    return composed(text)


def paragraphs(lines: Iterable[str]) -> Iterator[str]:
    """The paragraphs of one document, none of them empty or longer than `LONGEST_PARAGRAPH`."""
    cleaned = map(_clean_line, lines)
    opening = []
    for line in islice(cleaned, _LINES_JUDGED):
        opening.append(line)
        if len(line) > LONGEST_PARAGRAPH:  # enough to judge by, and more such lines would fill the memory
            break
    width = _wrap_width(opening)
    whole = chain(opening, cleaned)
    for paragraph in _unwrap(whole, width) if width else whole:
        yield from _cut(paragraph)


def _clean_line(line: str) -> str:
    """A huge line is cleaned in parts, since each step of cleaning makes a copy."""
    return clean(line) if len(line) <= LONGEST_PARAGRAPH else " ".join(filter(None, map(clean, _cut(line))))


def _wrap_width(lines: list[str]) -> int | None:
    """The margin, if a good share of the lines run up to one and break off in mid-sentence."""
    breaks = [(line, following) for line, following in pairwise(lines) if line and following]
    if not breaks:
        return None
    lengths = sorted(len(line) for line in lines if line)
    width = lengths[len(lengths) * 9 // 10]  # a few lines may overrun it
    forced = sum(
        _reach(line, following) > _AT_THE_MARGIN * width and not _ends_sentence(line) for line, following in breaks
    )
    return width if width in _WRAP_WIDTHS and 3 * forced >= len(breaks) else None


def _unwrap(lines: Iterable[str], width: int) -> Iterator[str]:
    parts: list[str] = []
    for line, following in pairwise(chain(lines, [""])):
        parts.append(line)
        if not (line and following and _runs_on(line, following, width)):
            yield "".join(parts)
            parts.clear()
        elif not _BROKEN_WORD.match(f"{line[-2:]}\n{following[:5]}"):
            parts.append(" ")


def _runs_on(line: str, following: str, width: int) -> bool:
    # Margins set by hand are ragged, so an unfinished sentence gets the benefit of the doubt.
    margin = width - _INDENT if _ends_sentence(line) else _NEAR_THE_MARGIN * width
    return _reach(line, following) > margin or following[0].islower()


def _reach(line: str, following: str) -> int:
    """How long the line would be with one more word."""
    return len(line) + 1 + len(following.partition(" ")[0])


def _ends_sentence(line: str) -> bool:
    return bool(_FINISHED.search(line[-4:]))


def _cut(paragraph: str) -> Iterator[str]:
    start = 0
    while len(paragraph) - start > LONGEST_PARAGRAPH:
        window = start + LONGEST_PARAGRAPH // 2, start + LONGEST_PARAGRAPH
        stop = next(found.end() for cut in _CUTS if (found := cut.match(paragraph, *window)))
        yield paragraph[start:stop].strip()
        start = stop
    if rest := paragraph[start:].strip():
        yield rest
