"""A cell that is merged over several rows of a workbook holds for all of them."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from functools import reduce

import numpy as np
import polars as pl

_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]{1,3})(\d+):[A-Z]{1,3}(\d+)"')


def with_merged_cells(cells: pl.DataFrame, workbook: bytes, title: str, first_column: int) -> pl.DataFrame:
    """`cells` begin in the sheet's first row, and in its `first_column`, from 0."""
    sources: dict[str, np.ndarray] = defaultdict(lambda: np.arange(cells.height))
    for column, first, last in _merged_rows(workbook, title):
        if first < min(last, cells.height) and 0 <= column - first_column < cells.width:
            sources[cells.columns[column - first_column]][first : last + 1] = first
    return cells.with_columns(cells[name].gather(rows) for name, rows in sources.items())


def _merged_rows(workbook: bytes, title: str) -> Iterator[tuple[int, int, int]]:
    """The column, first row and last row of each range, from 0. fastexcel does not report them."""
    from lxml import etree

    if not zipfile.is_zipfile(io.BytesIO(workbook)):
        return
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        if "xl/workbook.xml" not in archive.namelist():  # another kind of workbook
            return
        parser = etree.XMLParser(resolve_entities=False)
        book = etree.fromstring(archive.read("xl/workbook.xml"), parser)
        links = etree.fromstring(archive.read("xl/_rels/workbook.xml.rels"), parser)
        link = book.xpath("string(//*[local-name()='sheet'][@name=$title]/@*[local-name()='id'])", title=title)
        target = links.xpath("string(//*[@Id=$link]/@Target)", link=link)
        sheet = archive.read("xl/" + target.removeprefix("/").removeprefix("xl/"))
    for letters, first, last in _MERGED.findall(sheet, max(sheet.rfind(b"sheetData"), 0)):
        column = reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)
        yield column - 1, int(first) - 1, int(last) - 1
