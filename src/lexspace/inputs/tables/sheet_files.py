"""The files inside an .xlsx workbook, which tell: where the formulas are, and how to write back."""

import io
import posixpath
import re
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

WORKBOOK, WORKBOOK_LINKS = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"


@dataclass(frozen=True, eq=False)
class Origin:
    """A table's place in its workbook. Lines count from 1, and columns from 0."""

    data: bytes = field(repr=False)
    title: str
    first_column: int
    header_line: int | None

    @cached_property
    def formula_lines(self) -> dict[int, list[int]]:
        """By column."""
        archive = zipfile.ZipFile(io.BytesIO(self.data))
        sheet, lines = archive.read(sheet_paths(archive)[self.title]), defaultdict(list)
        if re.search(rb"<(\w+:)?f[\s>/]", sheet):
            for formula in parse_xml(sheet).iterfind(".//{*}c[@r]/{*}f"):
                line, column = read_reference(formula.getparent().get("r"))
                lines[column].append(line)
        return lines


def is_xlsx(data: bytes) -> bool:
    return zipfile.is_zipfile(io.BytesIO(data)) and WORKBOOK in zipfile.ZipFile(io.BytesIO(data)).namelist()


def parse_xml(data: bytes) -> Any:
    from lxml import etree

    return etree.fromstring(data, etree.XMLParser(resolve_entities=False, huge_tree=True))


def sheet_paths(archive: zipfile.ZipFile) -> dict[str, str]:
    """By title."""
    targets = {link.get("Id"): link.get("Target") for link in parse_xml(archive.read(WORKBOOK_LINKS))}
    paths = {}
    for sheet in parse_xml(archive.read(WORKBOOK)).iterfind(".//{*}sheet"):
        link = next(value for name, value in sheet.attrib.items() if name.endswith("}id"))
        paths[sheet.get("name")] = posixpath.normpath(posixpath.join("/xl", targets[link])).lstrip("/")
    return paths


def read_reference(reference: str) -> tuple[int, int]:
    """Line and column.

    >>> read_reference("AB12")
    (12, 27)
    """
    letters = reference.rstrip("0123456789")
    column = sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))
    return int(reference[len(letters) :]), column - 1
