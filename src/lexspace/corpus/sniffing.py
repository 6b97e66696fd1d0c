"""Whether a file is an annotated corpus, and how its columns are laid out, told from its first lines."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import pairwise
from pathlib import Path

from lexspace.corpus.layout import CONLLU, LEMPOS, LONGEST_LINE, UNUSED, ColumnLayout, declared_columns, named_columns
from lexspace.corpus.pieces import AnnotatedFile
from lexspace.corpus.tags import POS_OF_TAG
from lexspace.errors import LexspaceError, at_line
from lexspace.inputs.decoding import encoding_of, skim
from lexspace.inputs.documents.reading import ANNOTATED_SUFFIXES, VERTICAL_SUFFIXES, has_token_header
from lexspace.inputs.files import HTML_SUFFIXES, reading, suffix

_OTHER_SUFFIXES = {".csv", ".jsonl", ".ndjson", ".json", ".parquet", ".xlsx", ".docx", ".pdf", ".zip", *HTML_SUFFIXES}
_SAMPLE_BYTES, _SAMPLE_ROWS = 1 << 15, 300
_ENCODING_REACH = 1 << 20  # a byte that is not UTF-8 after this much of a corpus is an error
_NEARLY_ALL = 0.9

_TOKEN_ID = re.compile(r"\d+([-.]\d+)?")
_MARKUP = re.compile(r"<[^\t]*>")
_COMMENT = re.compile(r"#([^\t].*)?")
_DECLARED_COLUMNS = re.compile(r"#\s*global\.columns\s*=(.*)")  # CoNLL-U Plus
_CONLL_WITH_SPACES = re.compile(r"\d+( +\S+){5} +\d+( +\S+){3}")
_CONLL_2009 = ["id", "form", "lemma", UNUSED, "pos", UNUSED, "feats", UNUSED, "head", UNUSED, "deprel"]
_CORENLP = ["id", "form", "lemma", "pos", UNUSED, "head", "deprel"]


def annotated_file(path: Path, columns: str | None = None, encoding: str | None = None) -> AnnotatedFile | None:
    """A tagged or parsed file with its layout, or None for raw text."""
    if suffix(path) in _OTHER_SUFFIXES:
        return None
    lines = _first_lines(path, encoding)
    if suffix(path) == ".tsv" and not columns and has_token_header(lines[0]):
        return None
    layout = _Sample(path, lines).layout(columns)
    return layout and AnnotatedFile(path, layout, encoding_of(path, encoding, _ENCODING_REACH))


def _first_lines(path: Path, encoding: str | None) -> list[str]:
    with reading(path) as file:
        sample = file.read(_SAMPLE_BYTES)
        if b"\n" in sample and b"\t" not in sample and sample.lstrip(b"\xef\xbb\xbf").startswith(b"#"):
            sample += file.read(2 * LONGEST_LINE)  # a long run of comments
    if b"\r" in sample.rstrip() and b"\t" in sample and b"\n" not in sample:
        raise at_line(path, 1, "the lines end in a carriage return alone. Save the file with LF or CRLF line ends.")
    lines = skim(sample, encoding).split("\n")
    if len(sample) >= _SAMPLE_BYTES and len(lines) > 1:
        lines.pop()  # it is cut short
    return [line.rstrip("\r ") for line in lines]


class _Sample:
    def __init__(self, path: Path, lines: list[str]) -> None:
        self._path = path
        self._is_expected = suffix(path) in ANNOTATED_SUFFIXES + VERTICAL_SUFFIXES
        self._declared = next(filter(None, map(_DECLARED_COLUMNS.match, lines[:_SAMPLE_ROWS])), None)
        self._markup = list(filter(_MARKUP.fullmatch, lines))
        self._marks_sentences = "" in lines[:-1] or any(re.match(r"</?s\b", line, re.I) for line in self._markup)
        numbers = [
            number
            for number, line in enumerate(lines)
            if line.strip() and not _MARKUP.fullmatch(line) and not _COMMENT.fullmatch(line)
        ]
        self._first_line = numbers[0] + 1 if numbers else 1
        self._rows = [lines[number].split("\t") for number in numbers[:_SAMPLE_ROWS]]
        self._widths = Counter(map(len, self._rows))
        self._width = max(self._widths, key=lambda width: (self._widths[width], width), default=0)
        self._is_conll = not self._markup and self._width > 1 and _mostly(_TOKEN_ID.fullmatch, self._column(0))

    def layout(self, columns: str | None) -> ColumnLayout | None:
        if not self._rows:
            return ColumnLayout.of(CONLLU, vertical=bool(self._markup)) if self._is_expected else None
        if columns and self._width > 1:
            return self._laid_out(named_columns(columns))
        if self._declared:
            return ColumnLayout.of(declared_columns(self._declared[1], self._path))
        if self._is_word_column():
            return None
        if self._is_conll and suffix(self._path) == ".conllu":
            return ColumnLayout.of(CONLLU)
        if self._is_conll and len(CONLLU) in self._widths:
            return ColumnLayout.of(_padded(CONLLU, self._width))

        usual = [row for row in self._rows if len(row) == self._width]
        names = _conll_columns(usual) if self._is_conll else _columns_after(["form"], usual)
        if names and (self._is_expected or self._markup or _are_tags(row[names.index("pos")] for row in usual)):
            return self._laid_out(names)
        if error := self._fault():
            raise error
        return None

    def _is_word_column(self) -> bool:
        """A vertical file without tags is text for the parser."""
        is_one_column = set(self._widths) == {1} and suffix(self._path) in VERTICAL_SUFFIXES
        return is_one_column and _mostly(lambda word: " " not in word, self._column(0))

    def _fault(self) -> LexspaceError | None:
        """Why a file that seems meant as a corpus cannot be read."""
        has_spaces = _mostly(_CONLL_WITH_SPACES.fullmatch, self._column(0))
        is_vertical = self._markup and self._width > 1 and _mostly(str.strip, self._column(0))  # not just indented
        if not (self._is_expected or has_spaces or is_vertical):
            return None
        if self._width > 1:
            cause = "the columns are not clear. Name them, as in --columns word,pos,lemma."
        else:
            cause = (
                "the columns are not separated by tabs." if has_spaces else "there are no tab-separated columns here."
            )
            cause += " A parsed corpus needs tabs; raw text belongs in a .txt file."
        return at_line(self._path, self._first_line, cause)

    def _laid_out(self, names: list[str]) -> ColumnLayout:
        vertical = not self._is_conll
        layout = ColumnLayout.of(names, vertical, unmarked=vertical and not self._marks_sentences)
        lemmas = self._column(layout.lemma) if layout.lemma >= 0 else []
        return layout._replace(lempos=_mostly(re.compile(f".+{LEMPOS}").fullmatch, lemmas))

    def _column(self, at: int) -> list[str]:
        return [row[at] for row in self._rows if at < len(row)]


def _mostly(test: Callable[[str], object], values: Iterable[str]) -> bool:
    passes = [bool(test(value)) for value in values]
    return 2 * sum(passes) > len(passes)


def _are_tags(values: Iterable[str]) -> bool:
    return _mostly(POS_OF_TAG.__contains__, values)


def _padded(names: list[str], width: int) -> list[str]:
    return names + [UNUSED] * (width - len(names))


def _conll_columns(rows: list[list[str]]) -> list[str] | None:
    width = len(rows[0])
    if width > len(_CONLL_2009) and _mostly(str.isdigit, (row[_CONLL_2009.index("head")] for row in rows)):
        return _padded(_CONLL_2009, width)
    if width > len(_CORENLP):
        return _padded(CONLLU[: CONLLU.index("deprel") + 1], width)
    if width == len(_CORENLP):
        return _CORENLP
    return _columns_after(["id", "form"], rows) if width > 2 else None


def _columns_after(known: list[str], rows: list[list[str]]) -> list[str] | None:
    """After the word come, in any order, a tag, perhaps a lemma, and perhaps a position, a head and a label."""
    columns = [list(column) for column in zip(*rows, strict=True)]
    forms = columns[known.index("form")]
    names = list(known)
    for values in columns[len(known) :]:
        name = _column_name(values, forms, names)
        names.append(UNUSED if name in names else name)
    return names if "pos" in names and ("head" in names) == ("deprel" in names) else None


def _column_name(values: list[str], forms: list[str], earlier: list[str]) -> str:
    if sum(map(str.isdigit, values)) >= _NEARLY_ALL * len(values):
        return "id" if "id" not in earlier and _counts_words(values) else "head"
    if _are_tags(values) and "head" not in earlier:
        return "xpos" if "pos" in earlier else "pos"
    same_initials = sum(form[:1].lower() == value[:1].lower() for form, value in zip(forms, values, strict=True))
    if 2 * same_initials > len(values):
        return "lemma"
    return "deprel" if earlier[-1] == "head" else UNUSED


def _counts_words(values: list[str]) -> bool:
    """Whether the numbers run 1, 2, 3 and start again."""
    steps = sum(after in ("1", str(int(before) + 1)) for before, after in pairwise(values) if before.isdecimal())
    return values[0] == "1" and steps >= _NEARLY_ALL * (len(values) - 1)
