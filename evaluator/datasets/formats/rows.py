"""Rows under a header, whether from text or from a workbook: a title above it, empty rows, any letter case."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from ....config.errors import InputError

MOST_TITLE_ROWS = 50
RawRow = tuple[int, list[str]]
"""A line's number, and its cells without surrounding white space."""


class WorkbookValue(str):
    """The text of a workbook's number or boolean. Its decimal mark is a point, wherever the workbook was made."""

    value: float | bool | str
    """As JSON would have it."""

    @classmethod
    def of(cls, text: str, value: float | bool | str) -> Self:
        cell = cls(text)
        cell.value = value
        return cell


class Indented(str):
    """The text of a cell that starts with indentation, such as code. Only an item's input and answer keep it."""

    written: str


def cell_text(written: str) -> str:
    """The cell without white space around it. One stray space, or padding on both sides, is not indentation."""
    text, indentation = written.strip(), re.match(r"(?:[ \t]*\n)*([ \t]*)", written)
    is_padded = "\n" not in text and written.endswith((" ", "\t"))
    if not text or not indentation or indentation[1] in ("", " ") or is_padded:
        return text
    cell = Indented(text)
    cell.written = indentation[1] + text
    return cell


class Unreadable(str):
    """A spreadsheet's error, such as #REF!, or a formula with no result. It matters only in a column that is used."""


@dataclass(frozen=True)
class Row:
    """One row under the header, with its line for errors."""

    line: int
    cells: dict[str, str]
    """By column key."""


@dataclass(frozen=True)
class Sheet:
    """A header and its rows, read from a text file or from one sheet of a workbook."""

    name: str
    delimiter: str
    """Empty for a workbook."""
    columns: dict[str, str]
    """Each column's key, and its heading as written."""
    rows: list[Row]
    title: str = ""
    """What stands above the header."""

    def error(self, row: Row, message: str) -> InputError:
        return InputError(f"{self.name}:{row.line}: {message}")

    def cell(self, row: Row, column: str) -> str:
        """Empty if the sheet has no such column."""
        cell = row.cells.get(column, "")
        if isinstance(cell, Unreadable):
            raise self.error(row, self.fault(row, column))
        return cell

    def fault(self, row: Row, column: str) -> str:
        """What is wrong with a cell that is unreadable."""
        cell = row.cells[column]
        if cell.startswith("="):
            fault = f"the formula {cell[:60]}, with no saved result. Open the file in a spreadsheet and save it"
        else:
            fault = f"{cell}, a spreadsheet's error. Correct the cell"
        return f"{self.columns[column]} is {fault}."


@dataclass(frozen=True)
class Header:
    """What tells a header from a title. Each column is given as the keys that it may have, the usual one first."""

    required: Sequence[Sequence[str]]
    advice: str
    optional: Sequence[Sequence[str]] = ()
    is_marked: Callable[[Iterable[str]], bool] = lambda _: False
    """Whether the cells have headings that only a header can have, so that it needs none of the required ones."""

    @classmethod
    def naming(cls, *keys: str) -> Self:
        return cls([[key] for key in keys], f"The header must name {', '.join(keys)}.")

    def missing(self, cells: Collection[str]) -> list[str]:
        if self.is_marked(cells):
            return []
        keys = set(map(column_key, cells))
        return [names[0] for names in self.required if keys.isdisjoint(names)]

    def known(self, cells: Iterable[str]) -> int:
        keys = set(map(column_key, cells))
        return sum(not keys.isdisjoint(names) for names in (*self.required, *self.optional))

    def among(self, candidates: Sequence[RawRow], name: str) -> RawRow:
        """The first of those that name the most columns."""
        if not candidates:
            raise InputError(f"{name}: no header in the first {MOST_TITLE_ROWS} lines. {self.advice}")
        if complete := [record for record in candidates if not self.missing(record[1])]:
            if marked := [record for record in complete if record[0] == complete[0][0] and self.is_marked(record[1])]:
                return max(marked, key=_filled)
            best = max(complete, key=lambda record: self.known(record[1]))
            # A lone word such as "question" below a row as wide as its own is more likely a value than a heading.
            above = [record for record in candidates if record[0] < best[0] and _filled(record) >= _filled(best) > 1]
            if not above or self.known(best[1]) > 1 or self.required[0][0] in map(column_key, best[1]):
                return best
            candidates = above
        line, cells = min(candidates, key=lambda c: (len(self.missing(c[1])), _filled(c) < 2, c[0], -len(c[1])))
        missing = " or ".join(map(repr, self.missing(cells)))
        raise InputError(f"{name}:{line}: no column is named {missing} (found: {listing(cells)}). {self.advice}")


def _filled(record: RawRow) -> int:
    return sum(map(bool, record[1]))


def listing(names: Iterable[str]) -> str:
    return ", ".join([name[:30] for name in names if name][:12]) or "nothing"


def column_key(heading: str) -> str:
    """`Cost USD` and `cost_usd` are one column. After a colon stands a name, of which only the case is dropped."""
    kind, colon, name = unicodedata.normalize("NFKC", heading[:500]).casefold().partition(":")
    return re.sub(r"[\s_-]+", "_", kind.strip()) + (colon + name.strip() if name.strip() or kind == "role" else "")


def sheet_of(name: str, delimiter: str, header: RawRow, records: Iterable[RawRow], title: str) -> Sheet:
    """`records` are those under the header. Empty ones and repeats of the header are left out."""
    start, headings = header
    keys = [column_key(heading) for heading in headings]
    places: dict[str, int] = {}
    for at, key in enumerate(keys):
        if key and (first := places.setdefault(key, at)) != at:
            raise InputError(
                f"{name}:{start}: two columns are named '{key}', columns {first + 1} and {at + 1}. "
                "Rename or remove one."
            )
    width = max(index for index, key in enumerate(keys) if key) + 1
    rows = []
    for line, cells in records:
        if not any(cells) or all(column_key(cell) == key for cell, key in zip([*cells, ""], keys, strict=False)):
            continue
        if delimiter and len(cells) < width:
            missing = ", ".join(heading for heading in headings[len(cells) :] if heading)
            raise InputError(f"{name}:{line}: the row has no cell for {missing}. Complete the row or remove it.")
        if delimiter and any(cells[width:]):
            raise InputError(
                f"{name}:{line}: the row has {len(cells)} cells, but the header names {width}. "
                f"Put double quotes around a value that contains {delimiter!r}."
            )
        cells = cells + [""] * (width - len(cells))
        rows.append(Row(line, {key: cell for key, cell in zip(keys, cells, strict=False) if key}))
    columns = {key: heading for key, heading in zip(keys, headings, strict=True) if key}
    return Sheet(name, delimiter, columns, rows, title)


def ends_like_totals(sheet: Sheet) -> bool:
    """Whether the last row has a word such as "Total", and nothing but figures beside it."""
    cells = sheet.rows[-1].cells.values() if len(sheet.rows) > 1 else ()
    label, *others = [cell for cell in cells if cell] or [""]
    is_label = label.casefold().rstrip(":") in ("total", "totals", "grand total", "sum", "average")
    return is_label and bool(others) and not any(re.search(r"[^\W\d_]{2}", cell) for cell in others)


def totals_error(sheet: Sheet) -> InputError:
    return sheet.error(sheet.rows[-1], "this looks like a row of totals. Remove it, or else move it up.")


def without_point(ids: Collection[str]) -> dict[str, str]:
    """Each id as it was before a data frame made floats of them all. 1.0 beside 1.1 is a label, and stays."""
    floats = all(re.fullmatch(r"(\d+\.0)?", text) for text in ids)
    return {text: text.removesuffix(".0") if floats else text for text in ids}
