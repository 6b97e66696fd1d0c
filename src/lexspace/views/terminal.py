"""Pages as text for a terminal or a pipe.

Columns are laid out here, since importing Rich's console and drawing its tables take longer than most queries.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

from rich.cells import cell_len, chop_cells

from lexspace.views.blocks import (
    Block,
    Cards,
    Column,
    Concordance,
    Facts,
    Note,
    Page,
    Span,
    TableBlock,
    Text,
    Tree,
    spans,
)
from lexspace.views.excerpts import crop, shortened, split_at_word, width_of
from lexspace.views.safety import printable

Line = list[Span]

_ANSI = {"word": "1;36", "collocate": "1;35", "strong": "1", "quiet": "2", "good": "32", "bad": "31"}
_MARKS = {"word": "[{}]", "collocate": "*{}*"}  # where there is no colour
_ASCII = str.maketrans("…─│├└┬·²–±°", "~-|+`+-2-~o")
_GAP = 2
_LINES_AT_A_TIME = 1000
_LONGEST_BAR, _EIGHTHS = 30, " ▏▎▍▌▋▊▉"
# Where room is short, these kinds of column give it up in turn, each down to its width.
_SHRINKING = (
    {"prose": 24, "quote": 24},
    {"label": 12, "value": 16},
    {"prose": 10, "quote": 10, "label": 8, "value": 12},
)


@dataclass(frozen=True)
class Terminal:
    width: int = 80
    colour: bool = False
    unicode: bool = True

    def render(self, page: Page) -> str:
        return "\n".join(self.pieces(page))

    def pieces(self, page: Page) -> Iterator[str]:
        """Some lines at a time, so that a long concordance is never held whole."""
        lines = self._lines(page)
        while some := list(islice(lines, _LINES_AT_A_TIME)):
            text = "\n".join(map(self._styled, some)).replace("\N{NO-BREAK SPACE}", " ")
            yield text if self.unicode else text.translate(_ASCII)

    def _lines(self, page: Page) -> Iterator[Line]:
        yield from self._wrapped(Span(page.title, "strong"))
        yield from self._wrapped(page.summary)
        for block in sorted(page.blocks, key=lambda block: isinstance(block, Note) and block.closing):
            for paragraph in filter(None, self._paragraphs(block)):
                yield []
                yield from paragraph

    def _paragraphs(self, block: Block) -> Iterator[Iterable[Line]]:
        match block:
            case Note():
                yield self._wrapped(block.text)
            case Concordance():
                yield chain(self._title(block.title), self._concordance(block))
            case Tree():
                lines = [[Span(branches, "quiet"), *self._spans(label)] for branches, label in block.lines]
                yield [[Span(block.title, "strong")], *lines]
            case TableBlock():
                yield from self._tables([block])
            case Facts():
                yield self._facts(block)
            case Cards():
                yield from self._tables([card for card in block.cards if isinstance(card, TableBlock)])
                yield from (self._facts(card) for card in block.cards if isinstance(card, Facts))

    def _facts(self, facts: Facts) -> list[Line]:
        columns = [Column(""), Column("", "prose")]
        rows = [[self._spans(Span(name, "quiet")), self._spans(value)] for name, value in facts.pairs]
        return self._title(facts.title) + self._rows(columns, self._widths(columns, rows), rows)

    def _tables(self, tables: list[TableBlock]) -> Iterator[list[Line]]:
        """Tables of the same columns, with the same widths and one header."""
        if not (tables := [table for table in tables if table.brief != 0]):
            return
        shown = [at for at, column in enumerate(tables[0].columns) if not column.page_only]
        columns = [tables[0].columns[at] for at in shown]
        header = [[self._spans(Span(column.name, "quiet")) for column in columns]]
        bodies = [
            [[self._cell(row[at], tables[0].columns[at]) for at in shown] for row in islice(t.rows, t.brief)]
            for t in tables
        ]
        widths = self._widths(columns, header + [row for body in bodies for row in body])
        for table, body in zip(tables, bodies, strict=True):
            rows = header + body if table is tables[0] else body
            lines = self._title(table.title) + self._rows(columns, widths, rows)
            if (more := (table.size or 0) - len(body)) > 0:
                lines.append([Span(f"  … and {more:,} more, which --json has", "quiet")])
            yield lines + self._wrapped(Span(table.caption, "quiet"), indent=_GAP)

    def _concordance(self, block: Concordance) -> Iterator[Line]:
        """The first lines settle the columns."""
        rows = (
            (self._spans(Span(shortened(document, self.width // 6), "quiet")), self._spans(sentence))
            for document, sentence in block.lines
        )
        first = list(islice(rows, _LINES_AT_A_TIME))
        named = max((width_of(document) for document, _ in first), default=0)
        if len(first) == _LINES_AT_A_TIME:
            named = self.width // 6
        room = self.width - named - _GAP
        before = min(max((width_of(split_at_word(sentence)[0]) for _, sentence in first), default=0), room * 2 // 5)
        for document, sentence in chain(first, rows):
            if block.whole:
                for at, line in enumerate(_wrap(sentence, room)):
                    yield [*_padded([] if at else document, named + _GAP), *line]
            else:
                left, right = split_at_word(sentence)
                aligned = _padded(crop(left, before), before, right=True)
                yield [*_padded(document, named + _GAP), *aligned, *crop(right, room - before)]

    def _widths(self, columns: Sequence[Column], rows: list[list[Line]]) -> list[int]:
        widths = [min(max((width_of(row[at]) for row in rows), default=0), self.width) for at in range(len(columns))]
        for least in _SHRINKING:
            while sum(widths) + _GAP * len(widths) > self.width:
                loose = [at for at, c in enumerate(columns) if widths[at] > least.get(c.kind, self.width)]
                if not loose:
                    break
                widths[max(loose, key=widths.__getitem__)] -= 1
        return widths

    def _rows(self, columns: Sequence[Column], widths: list[int], rows: list[list[Line]]) -> list[Line]:
        lines = []
        for row in rows:
            cells = [
                [crop(cell, width)] if column.kind == "quote" else _wrap(cell, width)
                for cell, column, width in zip(row, columns, widths, strict=True)
            ]
            for layer in zip_longest(*cells):
                line: Line = []
                for cell, column, width in zip(layer, columns, widths, strict=True):
                    line += [Span(" " * _GAP), *_padded(cell or [], width, right=column.kind == "number")]
                lines.append(line)
        return lines

    def _cell(self, text: Text, column: Column) -> Line:
        if column.kind != "bar":
            return self._spans(text)
        whole, eighths = divmod(round(8 * min(_LONGEST_BAR, self.width // 5) * (spans(text)[0].bar or 0)), 8)
        return [Span("█" * whole + _EIGHTHS[eighths].strip() if self.unicode else "#" * whole, "quiet")]

    def _title(self, title: Text) -> list[Line]:
        return self._wrapped([part._replace(style=part.style or "strong") for part in spans(title)])

    def _wrapped(self, text: Text, indent: int = 0) -> list[Line]:
        lines = _wrap(self._spans(text), self.width - indent)
        return [[Span(" " * indent), *line] for line in lines if line]

    def _spans(self, text: Text) -> Line:
        marks = {} if self.colour else _MARKS
        parts = [part._replace(text=f"{part.text} (see --json)") if part.rest else part for part in spans(text)]
        return [Span(marks.get(s.style, "{}").format(printable(s.text)), s.style) for s in parts if s.text]

    def _styled(self, line: Line) -> str:
        return "".join(
            f"\x1b[{_ANSI[part.style]}m{part.text}\x1b[0m" if self.colour and part.style else part.text for part in line
        ).rstrip(" ")


def _padded(line: Line, width: int, right: bool = False) -> Line:
    padding = Span(" " * (width - width_of(line)))
    return [padding, *line] if right else [*line, padding]


def _width_without_spaces(word: Line) -> int:
    return width_of(part for part in word if part.text[:1] != " ")


def _chunks(word: str, width: int) -> list[str]:
    if cell_len(word) <= width:
        return [word]
    return [chunk for part in re.split(r"(?<=::)|(?<=[_/])", word) for chunk in chop_cells(part, max(width, 2))]


def _wrap(text: Line, width: int) -> list[Line]:
    """Break at spaces, and inside a word only if it is longer than a line."""
    if width_of(text) <= width:
        return [text]
    words: list[Line] = [[]]
    for part in text:
        for piece in re.findall(r"[^ ]+| +", part.text):
            for at, chunk in enumerate(_chunks(piece, width)):
                if at or (chunk[:1] != " " and words[-1] and words[-1][-1].text[:1] == " "):
                    words.append([])
                words[-1].append(Span(chunk, part.style))
    lines: list[Line] = [[]]
    used = 0
    for word in words:
        for unit in [word] if _width_without_spaces(word) <= width else [[part] for part in word]:
            if used and _width_without_spaces(unit) and used + _width_without_spaces(unit) > width:
                lines.append([])
                used = 0
            lines[-1] += unit
            used += width_of(unit)
    return [line[:-1] if line and line[-1].text[:1] == " " else line for line in lines]
