"""CSV and TSV as people and spreadsheets save them: any delimiter, a title above the header, empty rows."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from ..config.errors import InputError

_DELIMITERS = ",\t;|"
_MOST_TITLE_ROWS = 50


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]
    """By column key, without surrounding white space."""


@dataclass(frozen=True)
class Sheet:
    name: str
    delimiter: str
    columns: dict[str, str]
    """Each column's key, and its heading as written."""
    rows: list[Row]

    def error(self, row: Row, message: str) -> InputError:
        return InputError(f"{self.name}:{row.line}: {message}")


def column_key(heading: str) -> str:
    """`Cost USD` and `cost_usd` are one column. After a colon stands a name, of which only the case is dropped."""
    kind, colon, name = heading.casefold().partition(":")
    return re.sub(r"[\s_-]+", "_", kind.strip()) + colon + name.strip()


def parse_sheet(text: str, name: str, required: Sequence[str]) -> Sheet:
    """The rows under the first row that names all the required columns."""
    if not text.strip():
        raise InputError(f"{name}: the file is empty. It needs a header with {', '.join(required)}, and rows under it.")
    # The limit guards against a lost quote, which strict parsing reports anyway; a long prompt must fit.
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    delimiter, start, headings = _find_header(text, name, required)
    keys = [column_key(heading) for heading in headings]
    for key in keys:
        if key and keys.count(key) > 1:
            raise InputError(f"{name}:{start}: two columns are named '{key}'. Rename or remove one.")
    width = max(index for index, key in enumerate(keys) if key) + 1
    rows = []
    for line, cells in _records(text, name, delimiter, start):
        if not any(cells) or (column_key(cells[0]) == keys[0] and [column_key(cell) for cell in cells] == keys):
            continue
        if len(cells) < width:
            missing = ", ".join(heading for heading in headings[len(cells) :] if heading)
            raise InputError(f"{name}:{line}: the row has no cell for {missing}. Complete the row or remove it.")
        if any(cells[width:]):
            raise InputError(
                f"{name}:{line}: the row has {len(cells)} cells, but the header names {width}. "
                f"Put double quotes around a value that contains {delimiter!r}."
            )
        rows.append(Row(line, {key: cell for key, cell in zip(keys, cells, strict=False) if key}))
    return Sheet(name, delimiter, {key: heading for key, heading in zip(keys, headings, strict=True) if key}, rows)


def _find_header(text: str, name: str, required: Sequence[str]) -> tuple[str, int, list[str]]:
    """The delimiter, the header's line and its headings."""
    lines = enumerate(islice(io.StringIO(text), _MOST_TITLE_ROWS), 1)
    candidates = [
        (delimiter, number, [cell.strip() for cell in next(_reader(line, delimiter, strict=False), [])])
        for number, line in lines
        if line.strip()
        for delimiter in _DELIMITERS
    ]

    def missing(headings: list[str]) -> list[str]:
        keys = {column_key(heading) for heading in headings}
        return [key for key in required if key not in keys]

    if not candidates:
        raise InputError(f"{name}: no header in the first {_MOST_TITLE_ROWS} lines. Remove the empty lines above it.")
    if complete := [candidate for candidate in candidates if not missing(candidate[2])]:
        return complete[0]
    _, line, headings = min(candidates, key=lambda c: (len(missing(c[2])), sum(map(bool, c[2])) < 2, c[1], -len(c[2])))
    found = ", ".join(heading[:30] for heading in headings[:12] if heading)
    raise InputError(
        f"{name}:{line}: no column is named {' or '.join(map(repr, missing(headings)))} (found: {found}). "
        f"The header must name {', '.join(required)}."
    )


def _reader(text: str, delimiter: str, strict: bool):  # noqa: ANN202
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)


def _records(text: str, name: str, delimiter: str, header_line: int) -> Iterator[tuple[int, list[str]]]:
    """Each record under the header, with the line that it starts on."""
    reader = _reader("".join(text.split("\n", header_line)[header_line:]), delimiter, strict=True)
    line = header_line + 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = header_line + reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{name}:{line}: a quoted value is not closed, or has text after its closing quote. "
            'Quote the whole value, and write a quote inside it as "".'
        ) from None
