"""Changes to a user's own workbook. Only the XML of what changes is touched, so charts, comments and all else stay."""

import copy
import datetime
import io
import re
import zipfile
from collections.abc import Iterable, Sequence
from typing import Any

from lxml import etree
from xlsxwriter.utility import xl_rowcol_to_cell

from lexspace.inputs.tables.sheet_files import WORKBOOK, WORKBOOK_LINKS, parse_xml, read_reference, sheet_paths

_STYLES, _TYPES = "xl/styles.xml", "[Content_Types].xml"
_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_SHEET_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml"
_HIGHLIGHT = "FFFFF2CC"
_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class WorkbookEditor:
    """It edits one sheet, and can add another. Lines count from 1, and columns from 0."""

    def __init__(self, data: bytes, title: str) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._changed: dict[str, Any] = {}
        self.paths = sheet_paths(self._archive)
        self._sheet = self._part(self.paths[title])
        self._body = self._sheet.find("{*}sheetData")
        self._rows = _numbered(self._body)
        self._highlighted: dict[str, str] = {}
        settings = self._part(WORKBOOK).find("{*}workbookPr")
        is_from_1904 = settings is not None and settings.get("date1904") in ("1", "true")
        self._day_zero = datetime.datetime(1904, 1, 1) if is_from_1904 else datetime.datetime(1899, 12, 30)

    @property
    def last_line(self) -> int:
        """That has any content."""
        return max((line for line, row in self._rows.items() if any(len(cell) for cell in row)), default=0)

    def set(self, line: int, column: int, value: Any, *, like: tuple[int, int] | None, highlight: bool) -> None:
        """A cell without a format of its own takes that of the cell `like`. A formula is never replaced."""
        cell = self._cell(line, column)
        if cell.find("{*}f") is not None:
            return
        if like and cell.get("s", "0") == "0":
            cell.set("s", self._cell(*like).get("s", "0"))
        if highlight and _STYLES in self._archive.namelist():
            cell.set("s", self._with_highlight(cell.get("s", "0")))
        self._write(cell, value)

    def set_sheet(self, title: str, rows: Iterable[Sequence[Any]]) -> None:
        """Add a last sheet, or replace the one of this title."""
        path = self.paths.get(title) or self._register(title)
        sheet = etree.Element(self._sheet.tag, nsmap={None: etree.QName(self._sheet).namespace})
        _child(_child(sheet, "cols"), "col", min="1", max="9", width="22", customWidth="1")
        body = _child(sheet, "sheetData")
        for line, values in enumerate(rows):
            row = _child(body, "row", r=str(line + 1))
            for column, value in enumerate(values):
                self._write(_child(row, "c", r=xl_rowcol_to_cell(line, column)), value)
        self._changed[path] = sheet

    def packed(self) -> bytes:
        self._body[:] = [self._rows[line] for line in sorted(self._rows)]
        self._update_extent()
        self._ask_for_calculation()
        parts = {
            path: etree.tostring(xml, xml_declaration=True, encoding="UTF-8", standalone=True)
            for path, xml in self._changed.items()
        }
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for path in dict.fromkeys([*self._archive.namelist(), *parts]):
                archive.writestr(
                    zipfile.ZipInfo(path), parts.get(path) or self._archive.read(path), zipfile.ZIP_DEFLATED
                )
        return packed.getvalue()

    def _part(self, path: str) -> Any:
        if path not in self._changed:
            self._changed[path] = parse_xml(self._archive.read(path))
        return self._changed[path]

    def _cell(self, line: int, column: int) -> Any:
        if line not in self._rows:
            self._rows[line] = _child(self._body, "row", r=str(line))
        row, reference = self._rows[line], xl_rowcol_to_cell(line - 1, column)
        cell = row.find(f"{{*}}c[@r='{reference}']")
        if cell is None:
            place = sum(read_reference(other.get("r"))[1] < column for other in row.iterfind("{*}c"))
            row.insert(place, cell := _child(row, "c", r=reference))
            row.attrib.pop("spans", None)
        return cell

    def _write(self, cell: Any, value: Any) -> None:
        cell[:] = []
        cell.attrib.pop("t", None)
        if isinstance(value, datetime.date):
            moment = (
                value if isinstance(value, datetime.datetime) else datetime.datetime.combine(value, datetime.time())
            )
            value = (moment - self._day_zero) / datetime.timedelta(days=1)
        if isinstance(value, str):  # never a formula
            cell.set("t", "inlineStr")
            text = _child(_child(cell, "is"), "t", **{"{http://www.w3.org/XML/1998/namespace}space": "preserve"})
            text.text = _NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", value)
        elif isinstance(value, bool):
            cell.set("t", "b")
            _child(cell, "v").text = str(int(value))
        elif value is not None:
            _child(cell, "v").text = repr(value).removesuffix(".0")

    def _with_highlight(self, style: str) -> str:
        if style not in self._highlighted:
            fills, formats = (self._part(_STYLES).find(name) for name in ("{*}fills", "{*}cellXfs"))
            if not self._highlighted:
                _child(_child(_child(fills, "fill"), "patternFill", patternType="solid"), "fgColor", rgb=_HIGHLIGHT)
            formats.append(copy.deepcopy(formats[int(style)]))
            formats[-1].attrib.update({"fillId": str(len(fills) - 1), "applyFill": "1"})
            for listed in (fills, formats):
                listed.set("count", str(len(listed)))
            self._highlighted[style] = str(len(formats) - 1)
        return self._highlighted[style]

    def _register(self, title: str) -> str:
        sheets = self._part(WORKBOOK).find("{*}sheets")
        number = 1 + max(int(sheet.get("sheetId")) for sheet in sheets)
        name, link = f"worksheets/predictions{number}.xml", f"predictions{number}"
        _child(sheets, "sheet", name=title, sheetId=str(number), **{f"{{{_LINKS}}}id": link})
        _child(self._part(WORKBOOK_LINKS), "Relationship", Id=link, Type=f"{_LINKS}/worksheet", Target=name)
        _child(self._part(_TYPES), "Override", PartName=f"/xl/{name}", ContentType=_SHEET_TYPE)
        return f"xl/{name}"

    def _update_extent(self) -> None:
        extent = self._sheet.find("{*}dimension")
        if extent is not None:
            last_cells = [cells[-1] for row in self._rows.values() if (cells := row.findall("{*}c"))]
            width = max(read_reference(cell.get("r"))[1] for cell in last_cells)
            extent.set("ref", f"A1:{xl_rowcol_to_cell(max(self._rows) - 1, width)}")

    def _ask_for_calculation(self) -> None:
        """The stored results of formulas are out of date once their inputs are filled."""
        workbook = self._part(WORKBOOK)
        settings = workbook.find("{*}calcPr")
        if settings is None:
            before = [own for own in workbook.iterfind("{*}*") if etree.QName(own).localname in _BEFORE_CALCULATION]
            before[-1].addnext(settings := _child(workbook, "calcPr"))
        settings.set("fullCalcOnLoad", "1")


def _child(parent: Any, tag: str, /, **attributes: str) -> Any:
    return etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, tag), attributes)


def _numbered(body: Any) -> dict[int, Any]:
    """The rows by their lines. A writer may leave out the references of rows and cells, which are put in here."""
    rows, line = {}, 0
    for row in body.iterfind("{*}row"):
        line = int(row.get("r", line + 1))
        row.set("r", str(line))
        rows[line], column = row, -1
        for cell in row.iterfind("{*}c") if row.find("{*}c") is not None and not row[-1].get("r") else ():
            column = read_reference(cell.get("r"))[1] if cell.get("r") else column + 1
            cell.set("r", xl_rowcol_to_cell(line - 1, column))
    return rows
