"""Eval sets: JSON Lines, a JSON array, CSV or TSV, all read as a list of items."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..config.errors import InputError
from ..config.text import read_text
from .rows import parse_sheet

_FIELDS = ("id", "input", "expected")
_EXAMPLE = '{"id": "q1", "input": "2+2?", "expected": "4"}'
_GAP = re.compile(r"[\s\ufeff]*")


@dataclass(frozen=True)
class Item:
    id: str
    input: Any
    expected: Any = None
    raw_id: str | int = ""
    """The id as the file has it, for the agent: an integer stays an integer."""

    def __post_init__(self) -> None:
        if self.raw_id == "":
            object.__setattr__(self, "raw_id", self.id)


def read_dataset(path: Path) -> list[Item]:
    """The file's items in order. There is at least one, and no two share an id."""
    text = read_text(path)
    records = _json_records(text, path) if _is_json(text, path) else _sheet_records(text, path)
    return items_of(records, path)


def items_of(records: Iterable[tuple[int, Any]], path: Path | str) -> list[Item]:
    """Each record comes with its line, and `path` names their source in errors."""
    items: dict[str, tuple[int, Item]] = {}
    for line, record in records:
        fields = _fields(record, f"{path}:{line}")
        item = _item(fields, f"{path}:{line}")
        if item.id in items:
            first = items[item.id][0]
            if fields.get("id") in (None, ""):
                raise InputError(f"{path}:{line}: the same input as on line {first}. Remove one, or give each an id.")
            raise InputError(f"{path}:{line}: the id '{item.id}' is also on line {first}. Give each item its own id.")
        items[item.id] = line, item
    if not items:
        raise InputError(f"{path}: the eval set has no items. Add some, such as {_EXAMPLE}.")
    return [item for _, item in items.values()]


def _is_json(text: str, path: Path) -> bool:
    suffix = path.suffix.lower()
    return suffix in (".json", ".jsonl", ".ndjson") or (
        suffix not in (".csv", ".tsv") and text.lstrip().startswith(("{", "["))
    )


def _sheet_records(text: str, path: Path) -> Iterator[tuple[int, Any]]:
    for row in parse_sheet(text, str(path), ["input"]).rows:
        yield row.line, {key: cell for key, cell in row.cells.items() if cell}


def _json_records(text: str, path: Path) -> Iterator[tuple[int, Any]]:
    """Each value of a sequence or an array, with the line that it starts on."""
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats, parse_constant=_refuse_constant)
    at = _skip(text, 0)
    in_array = text.startswith("[", at)
    at = _skip(text, at + in_array)
    line, counted = 1, 0
    while at < len(text) and not (in_array and text[at] == "]"):
        line, counted = line + text.count("\n", counted, at), at
        try:
            record, at = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            raise InputError(
                f"{path}:{line}: this item is not valid JSON: {error.msg.removesuffix(' at')} at line {error.lineno}, "
                f"column {error.colno}. An item looks like {_EXAMPLE}."
            ) from None
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}:{line}: {error}. Correct the item.") from None
        yield line, record
        at = _skip(text, at)
        at = _skip(text, at + text.startswith(",", at))
    if in_array and text[at:].strip() != "]":
        line += text.count("\n", counted, at)
        raise InputError(f"{path}:{line}: the file must end with the array's closing ']'. Put all items inside it.")


def _skip(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        keys = [key for key, _ in pairs]
        raise ValueError(f"the key '{next(key for key in keys if keys.count(key) > 1)}' is given twice")
    return record


def _refuse_constant(word: str) -> None:
    raise ValueError(f"{word} is not a JSON value")


def _fields(record: Any, place: str) -> dict[str, Any]:
    if not isinstance(record, dict):
        raise InputError(f"{place}: an item must be an object, such as {_EXAMPLE}.")
    fields: dict[str, Any] = {}
    for key, value in record.items():
        if (field := key.strip().casefold()) in fields:
            raise InputError(f"{place}: the key '{field}' is given twice. Remove one.")
        if field in _FIELDS:
            fields[field] = value
    if fields.get("input") is None:
        found = ", ".join(key[:30] for key in list(record)[:12]) or "nothing"
        raise InputError(f"{place}: the item has no 'input' (found: {found}). Give it one, or remove the item.")
    return fields


def _item(fields: dict[str, Any], place: str) -> Item:
    raw_id = fields.get("id")
    if raw_id in (None, ""):
        raw_id = hashlib.sha256(json.dumps(fields["input"], sort_keys=True, default=repr).encode()).hexdigest()[:16]
    if isinstance(raw_id, float) and raw_id.is_integer():
        raw_id = int(raw_id)
    if isinstance(raw_id, bool) or not isinstance(raw_id, str | int):
        raise InputError(f"{place}: the id is {json.dumps(raw_id)[:60]}. Make it text or a whole number.")
    return Item(str(raw_id), fields["input"], fields.get("expected"), raw_id)
