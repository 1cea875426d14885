"""An xlsx workbook's sheets, with each cell as text."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from ....config.errors import InputError
from ....config.text import most_unpacked, with_plain_line_ends
from .rows import RawRow, Unreadable, WorkbookValue, cell_text

_OTHER_ARCHIVES = {
    "content.xml": "an OpenDocument (.ods) file",
    "Index/Document.iwa": "a Numbers file",
    "Index.zip": "a Numbers file",
    "xl/workbook.bin": "a binary (.xlsb) workbook",
    "word/document.xml": "a Word file",
}
_RANGE = re.compile(rb"""<(?:\w+:)?(?:mergeCell|hyperlink|comment)\s[^<>]*?\bref=["']([\w$]+:[\w$]+)""")
_LAST_COLUMN, _LAST_ROW = 2**14, 2**20
_MOST_IN_RANGES = 1_000_000
"""openpyxl makes an object of each cell in a merged or linked range, though it is empty."""
_MOST_CELLS = 20_000_000
"""In a sheet, with the empty cells to the left of each row's last value."""


@dataclass(frozen=True)
class Worksheet:
    """One sheet of a workbook as it was read, before its header is found."""

    title: str
    hidden: bool
    records: list[RawRow]
    """The rows that hold anything."""


def read_workbook(data: bytes, name: str) -> list[Worksheet]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.namelist()
            if "xl/workbook.xml" not in members:
                kind = next((kind for part, kind in _OTHER_ARCHIVES.items() if part in members), "a zip archive")
                raise InputError(f"{name}: this is {kind}, not an xlsx workbook. Save its content as .xlsx or CSV.")
            _refuse_too_large(archive, most_unpacked(len(data)), name)
            uncalculated = bool(re.search(rb'fullCalcOnLoad="(1|true)"', archive.read("xl/workbook.xml")))
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # About styles and extensions.
            # Not read-only: that mode trusts the dimension record, and does not know of merged cells.
            written = load_workbook(io.BytesIO(data), keep_links=False).worksheets
            has_formulas = any(cell.data_type == "f" for sheet in written for cell in _cells(sheet).values())
            saved = load_workbook(io.BytesIO(data), data_only=True).worksheets if has_formulas else written
    except InputError:
        raise
    except Exception as error:  # zipfile, zlib, the XML parser and openpyxl each raise their own.
        raise InputError(
            f"{name}: the workbook is damaged or incomplete ({str(error)[:100]}). Save it again as .xlsx."
        ) from None
    return [
        Worksheet(sheet.title, sheet.sheet_state != "visible", list(_records(sheet, results, uncalculated, name)))
        for sheet, results in zip(written, saved, strict=True)
    ]


def _refuse_too_large(archive: zipfile.ZipFile, most_bytes: int, name: str) -> None:
    if sum(member.file_size for member in archive.infolist()) > most_bytes:
        raise InputError(f"{name}: the workbook unpacks to more than {most_bytes >> 20} MiB. Save the sheet as CSV.")
    cells = 0
    for member in archive.infolist():
        for found in _RANGE.finditer(archive.read(member)):
            left, top, right, bottom = range_boundaries(cell_range := found[1].decode())
            cells += (abs((right or _LAST_COLUMN) - (left or 1)) + 1) * (abs((bottom or _LAST_ROW) - (top or 1)) + 1)
            if cells > _MOST_IN_RANGES:
                raise InputError(
                    f"{name}: more than {_MOST_IN_RANGES:,} cells are merged or linked, such as {cell_range}. "
                    "Unmerge them, or save the sheet as CSV."
                )


def _cells(sheet: Any) -> dict[tuple[int, int], Any]:
    # `iter_rows` would make every cell up to the last formatted one, which may be in row 1,048,576.
    return sheet._cells


def _records(sheet: Any, results: Any, uncalculated: bool, name: str) -> Iterator[RawRow]:
    rows: dict[int, dict[int, str]] = {}
    for (row, column), cell in _cells(sheet).items():
        text = _result(cell, results.cell(row, column), uncalculated) if cell.data_type == "f" else _text(cell)
        if text:
            rows.setdefault(row, {})[column] = text
    # A cell that is merged downwards stands for each of its rows. One that is merged across is a title.
    for merged in sheet.merged_cells.ranges:
        if text := rows.get(merged.min_row, {}).get(merged.min_col):
            for row in range(merged.min_row + 1, merged.max_row + 1):
                if row in rows:
                    rows[row][merged.min_col] = text
    if sum(map(max, rows.values())) > _MOST_CELLS:
        raise InputError(
            f"{name}[{sheet.title}]: its rows span more than {_MOST_CELLS:,} cells. Clear those at the far right."
        )
    for row, cells in sorted(rows.items()):
        yield row, [cells.get(column, "") for column in range(1, max(cells) + 1)]


def _result(formula: Any, result: Any, uncalculated: bool) -> str:
    """Libraries that write workbooks calculate nothing: they save no result, or a 0 and ask for a calculation."""
    if (result.value is None and result.data_type != "str") or (uncalculated and result.value == 0):
        return Unreadable(formula.value if isinstance(formula.value, str) else "=…")
    return _text(result)


def _text(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case _ if cell.data_type == "e":
            return Unreadable(value)
        case bool():
            return WorkbookValue.of(str(value).upper(), value)
        case int() | float():
            return _number(value, cell.number_format)
        case datetime.datetime():
            return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return cell_text(with_plain_line_ends(unescape(str(value))))


def _number(value: float, style: str) -> WorkbookValue:
    """To a spreadsheet's 15 digits, and with what its format adds to its meaning: %, a currency, leading zeros."""
    if "%" in re.sub(r'"[^"]*"|[\\_*].', "", style):
        text = f"{value * 100:.15g}%"
        return WorkbookValue.of(text, text)
    if isinstance(value, float):
        value = float(f"{value:.15g}")
        value = int(value) if value.is_integer() else value
    if re.fullmatch("00+", style) and isinstance(value, int):
        text = f"{value:0{len(style)}}"
        return WorkbookValue.of(text, text if text.startswith("0") else value)
    currency = re.search("[€£¥₹]", re.sub("_.", "", style))
    return WorkbookValue.of(f"{value} {currency[0]}" if currency else str(value), value)
