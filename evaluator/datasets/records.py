"""An eval set's rows or objects as its file has them, before they are made into items."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from ...config.errors import InputError
from .fields import MODEL_LABELLED
from .formats.json_items import EXAMPLE
from .formats.nesting import json_or_text
from .formats.rows import Indented, Sheet, Unreadable, column_key

TEXT_SCORERS = ("exact", "contains", "f1", "number", "math", "choice")
"""The scorers that compare an output with one short answer, or with a list of accepted ones."""


@dataclass
class FileRecord:
    """One row or object of the file."""

    line: int
    values: dict[str, Any]
    """By column key."""
    faults: dict[str, str] = field(default_factory=dict)
    """Why a value cannot be read, by column key. That matters only in a column that is used."""
    made: dict[str, Any] = field(default_factory=dict)
    """The item's fields that were put together from several values, such as a question with its options."""


@dataclass
class RecordSet:
    """All of a file's records. The functions in `shapes` work on it in place, and say here what they have done."""

    name: str
    headings: dict[str, str]
    """Each column's key, and its heading as written."""
    records: list[FileRecord]
    preamble: dict[str, Any] = field(default_factory=dict)
    """The fields that stand beside the list of items, and have not been used."""
    is_table: bool = False
    """Whether each value is a cell's text."""
    scorer: str | None = None
    """The scorer that the user chose, or else the one that the set's shape calls for."""
    used: set[str] = field(default_factory=set)
    """The keys whose values have reached an item, or are known to be of no use to an agent."""
    input_keys: list[str] = field(default_factory=list)
    """The keys that the inputs were made of, where naming them in `columns` would give the agent as much."""
    notes: list[str] = field(default_factory=list)

    def value(self, record: FileRecord, key: str) -> Any:
        if key in record.faults:
            raise self.error(record, record.faults[key])
        return record.values.get(key)

    def column(self, key: str) -> list[Any]:
        return [self.value(record, key) for record in self.records]

    def structured(self, record: FileRecord, key: str) -> Any:
        """The value, or the object or list that a table's cell holds as JSON."""
        value = self.value(record, key)
        if self.is_table and isinstance(value, str) and value.startswith(("{", "[")):
            return json_or_text(value)
        return value

    def has_made(self, name: str) -> bool:
        return any(name in record.made for record in self.records)

    def error(self, record: FileRecord, message: str) -> InputError:
        return InputError(f"{self.name}:{record.line}: {message}")

    def leave_out(self, records: list[FileRecord], reason: str) -> None:
        if records:
            gone = set(map(id, records))
            self.records = [record for record in self.records if id(record) not in gone]
            message = f"{self.name}: {reason}: {lines_of(record.line for record in records)}."
            if not self.records:
                raise InputError(f"{message} No other item is left.")
            self.notes.append(message)


def lines_of(numbers: Iterable[int]) -> str:
    lines = list(numbers)
    more = f" and {len(lines) - 5:,} more" if len(lines) > 5 else ""
    return f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:5]))}{more}"


def is_mark(key: str, value: Any) -> bool:
    return key == "label" and isinstance(value, str) and value == MODEL_LABELLED


def leaves(value: Any) -> Iterator[Any]:
    """The values inside nested objects and lists."""
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from leaves(each)
    else:
        yield value


def records_of_objects(objects: Iterable[tuple[int, Any]], name: str) -> RecordSet:
    found, key_of = RecordSet(name, {}, []), cache(column_key)
    for line, each in objects:
        if not isinstance(each, dict):
            raise InputError(f"{name}:{line}: an item must be an object, such as {EXAMPLE}.")
        record, spelled = FileRecord(line, {}), {}
        for heading, value in each.items():
            key = key_of(heading)
            if (first := spelled.setdefault(key, heading)) != heading:
                record.faults[key] = f"the key '{first}' is given twice, also as '{heading}'. Keep one."
            record.values[key] = value
            if not is_mark(key, value):
                found.headings.setdefault(key, heading)
        found.records.append(record)
    return found


def records_of_sheet(sheet: Sheet) -> RecordSet:
    """Every value is text, from a workbook as from CSV, so that a change of format runs no trial again."""
    records = []
    for row in sheet.rows:
        cells = {key: cell.written if isinstance(cell, Indented) else str(cell) for key, cell in row.cells.items()}
        faults = {key: sheet.fault(row, key) for key, cell in row.cells.items() if isinstance(cell, Unreadable)}
        records.append(FileRecord(row.line, {key: cell for key, cell in cells.items() if cell}, faults))
    only_marks = {record.values.get("label") for record in records} - {None} == {MODEL_LABELLED}
    headings = {key: name for key, name in sheet.columns.items() if not (key == "label" and only_marks)}
    return RecordSet(sheet.name, headings, records, is_table=True)


def follow_paths(found: RecordSet, columns: Mapping[str, str]) -> None:
    """Makes a column of each dotted path in `columns`, such as `outputs.answer`, unless the file has that heading."""
    for name, key in columns.items():
        root, *steps = name.split(".")
        if key in found.headings or not steps or column_key(root) not in found.headings:
            continue
        for record in found.records:
            value = found.structured(record, column_key(root))
            for step in steps:
                value = _step(value, step)
            if value is not None:
                record.values[key], found.headings[key] = value, name
        if key not in found.headings:
            inner = found.structured(found.records[0], column_key(root))
            has = f" '{root}' has: {', '.join(map(str, inner))}." if isinstance(inner, dict) else ""
            raise found.error(found.records[0], f"`columns` names '{name}', which no item has.{has} Correct it.")


def _step(value: Any, step: str) -> Any:
    if isinstance(value, list):
        return value[int(step)] if step.isdecimal() and int(step) < len(value) else None
    if not isinstance(value, dict):
        return None
    return value.get(
        step, next((each for key, each in value.items() if column_key(str(key)) == column_key(step)), None)
    )
