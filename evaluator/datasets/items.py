"""Eval sets: JSON Lines, JSON, YAML, CSV, TSV, xlsx or Parquet, all read as a list of items."""

import hashlib
import json
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ...config.errors import InputError
from ...config.schema import Columns
from ...config.text import DecodedText, EncodingError
from .fields import FieldSource, Layout
from .formats.delimited import headerless_sheet, parse_sheet
from .formats.json_items import EXAMPLE, json_records
from .formats.nesting import MOST_LEVELS, is_too_deep
from .formats.parquet import parquet_records
from .formats.rows import Sheet, WorkbookValue, ends_like_totals, totals_error, without_point
from .formats.sheets import chosen_sheet, read_content
from .formats.yaml_items import yaml_records
from .records import FileRecord, RecordSet, follow_paths, is_mark, lines_of, records_of_objects, records_of_sheet
from .shapes import reshape
from .shapes.multiple_choice import headings_without_header
from .spellings import amount_in, settled
from .unused import unused_fields

_NAME_THE_ENCODING = "Or name its encoding, as in `encoding: windows-1250`."
_ANSWER_FORMS = {
    "number": ("a worked solution with a number at its end", r"(####\s*-?[\d.,]+|\\boxed\{-?[\d.,]+\}[$.]*)\s*$"),
    "choice": ("an option's letter", r"^\([A-Z]\)$"),
}


@dataclass(frozen=True)
class Item:
    """One case of an eval set: what the agent is given, and what it is expected to answer."""

    id: str
    input: Any
    expected: Any = None
    raw_id: str | int = ""
    """The id as the file has it, for the agent: an integer stays an integer."""
    segment: str | None = None
    model_labelled: bool = False
    """`expected` is a model's answer, which no one is known to have checked."""

    def __post_init__(self) -> None:
        if self.raw_id == "":
            object.__setattr__(self, "raw_id", self.id)


@dataclass(frozen=True)
class EvalSet:
    """A file's items, with what the user should know of how they were read."""

    items: list[Item]
    """In the file's order. There is at least one, and no two share an id."""
    notes: tuple[str, ...] = ()
    scorer: str | None = None
    """The scorer that the user chose, or else the one that the set's shape calls for."""
    unused: tuple[str, ...] = ()
    """The headings of the columns that no field is read from."""


def read_dataset(
    path: Path,
    columns: Columns | None = None,
    sheet: str | None = None,
    as_text: bool = False,
    encoding: str | None = None,
) -> list[Item]:
    """The items alone of `read_eval_set`."""
    return read_eval_set(path, columns, sheet, as_text, encoding).items


def read_eval_set(
    path: Path,
    columns: Columns | None = None,
    sheet: str | None = None,
    as_text: bool = False,
    encoding: str | None = None,
    scorer: str | None = None,
) -> EvalSet:
    """Reads a file in any of the formats. `scorer` is None if the user has not chosen one.

    `as_text` says that answers are compared as they are written, so that it does not matter what 1.234 means.
    """
    layout = Layout(columns)
    content, note = _content(path, layout, sheet, encoding)
    table, found = (content, records_of_sheet(content)) if isinstance(content, Sheet) else (None, content)
    found.scorer = scorer
    found.notes += [f"{note} {_NAME_THE_ENCODING}"] if note else []
    if table and ends_like_totals(table):
        if _adds_up(table):
            raise totals_error(table)
        found.notes.append(f"{table.name}:{table.rows[-1].line}: this counts as an item. If it is a total, remove it.")
    return _eval_set(found, layout, table, as_text)


def eval_set_of_objects(objects: Iterable[tuple[int, Any]], name: str, scorer: str | None = None) -> EvalSet:
    """Each object comes with its line, and `name` stands for their source in messages."""
    return _eval_set(replace(records_of_objects(objects, name), scorer=scorer), Layout(), None, False)


def _content(
    path: Path, layout: Layout, sheet: str | None, encoding: str | None
) -> tuple[Sheet | RecordSet, str | None]:
    """What the file holds, and a note if its encoding had to be assumed."""
    name, suffix = str(path), path.suffix.lower()
    try:
        content = None if suffix == ".parquet" else read_content(path, encoding)
    except EncodingError as error:
        raise InputError(f"{error} {_NAME_THE_ENCODING}") from None
    if isinstance(content, list):
        return chosen_sheet(content, path, layout.header, sheet), None
    if sheet is not None:
        raise InputError(f"{path}: this is not a workbook, so it has no sheet '{sheet}'. Remove `sheet:`.")
    if not isinstance(content, DecodedText):
        return parquet_records(path), None
    text, note = content
    is_bracketed = suffix not in (".csv", ".tsv") and text.lstrip().startswith(("{", "["))
    if suffix in (".yaml", ".yml") and not text.lstrip().startswith('{"'):
        objects, preamble = yaml_records(text, name, layout)
    elif suffix in (".json", ".jsonl", ".ndjson") or is_bracketed:
        objects, preamble = json_records(text, name, layout)
    else:
        return headerless_sheet(text, name, headings_without_header) or parse_sheet(text, name, layout.header), note
    for line, value in [(1, preamble), *objects]:
        if is_too_deep(value):
            raise InputError(f"{name}:{line}: objects and lists are nested more than {MOST_LEVELS} deep. Flatten them.")
    return replace(records_of_objects(objects, name), preamble=preamble), note


def _adds_up(sheet: Sheet) -> bool:
    """Whether the last row says "total", and has the sum of a column above it."""
    if not any("total" in cell.casefold() for cell in sheet.rows[-1].cells.values()):
        return False
    for key in sheet.columns:
        amounts = [amount_in(row.cells.get(key) or "0") for row in sheet.rows]
        *above, last = [min(amount.values.values()) if amount else math.nan for amount in amounts]
        if last and math.isclose(sum(above), last):
            return True
    return False


def _eval_set(found: RecordSet, layout: Layout, table: Sheet | None, as_text: bool) -> EvalSet:
    if not found.records:
        raise InputError(f"{found.name}: the eval set has no items. Add some, such as {EXAMPLE}.")
    written = set(found.headings)
    follow_paths(found, layout.named_columns())
    reshape(found, layout)
    made = [field for field in ("input", "expected") if found.has_made(field)]
    sources = layout.sources(found.headings, found.name if table else f"{found.name}:{found.records[0].line}", made)
    _refuse_visible_answer(found, sources, found.headings.keys() - written)
    if table:
        _type_cells(found, table, sources, as_text)
    items = _items(found, sources)
    used = found.used | {key for source in sources.values() for key in source.keys.values()}
    unused = tuple(heading for key, heading in found.headings.items() if key not in used)
    notes = (*found.notes, *unused_fields(found, sources), *_scorer_advice(found, items))
    return EvalSet(items, notes, found.scorer, unused)


def _scorer_advice(found: RecordSet, items: list[Item]) -> Iterator[str]:
    """For a user who has chosen no scorer, where the default would fail a right answer that comes in a sentence."""
    for scorer, (kind, pattern) in _ANSWER_FORMS.items() if found.scorer is None else ():
        if all(isinstance(item.expected, str) and re.search(pattern, item.expected) for item in items):
            yield f"{found.name}: every answer is {kind}, and the default scorer is `exact`. Set `scorer: {scorer}`."


def _refuse_visible_answer(found: RecordSet, sources: dict[str, FieldSource], paths: set[str]) -> None:
    given, wanted = (sources[field].keys if field in sources else {} for field in ("input", "expected"))
    for name, key in wanted.items():
        for outer in (outer for outer, own in given.items() if key in paths and key.startswith(f"{own}.")):
            raise InputError(
                f"{found.name}: '{name}' is inside the input '{outer}', so the agent would see its answer. "
                f"Name the part that it should get, as in `columns: {{input: {outer}.NAME}}`."
            )


def _type_cells(found: RecordSet, sheet: Sheet, sources: dict[str, FieldSource], as_text: bool) -> None:
    """Gives answers the types that a workbook has for them, and settles how answers and ids are meant."""
    rows = {row.line: row for row in sheet.rows}
    for field in sources.keys() & {"expected", "id"}:
        source = sources[field]
        for name, key in source.keys.items():
            if key not in sheet.columns:
                continue
            cells: dict[str, Any] = {}
            for record in found.records:
                cell = sheet.cell(rows[record.line], key)
                text = record.values.get(key, "")
                value = cell.value if field == "expected" and isinstance(cell, WorkbookValue) else text
                cells[f"{sheet.name}:{record.line}: {name}"] = value
            if field == "expected" and (source.several or not as_text):
                cells |= settled(cells, semicolons=sheet.delimiter == ";", dates=source.several)
            ids = without_point(cells.values()) if field == "id" else {}
            is_input = "input" in sources and key in sources["input"].keys.values()
            for record, cell in zip(found.records, cells.values(), strict=True):
                if cell != "" and not is_input:
                    record.values[key] = ids[cell] if ids else cell


def _items(found: RecordSet, sources: dict[str, FieldSource]) -> list[Item]:
    items: dict[str, tuple[int, Item]] = {}
    repeats = []
    for record in found.records:
        fields = {field: _value(found, record, source) for field, source in sources.items()} | record.made
        if fields["input"] is None:
            names = " or ".join(map(repr, sources["input"].keys)) if "input" in sources else "its input"
            raise found.error(record, f"the item has no value for {names}. Give it one, or remove the item.")
        item, has_id = _item(fields, f"{found.name}:{record.line}"), fields.get("id") not in (None, "")
        if item.expected is not None and is_mark("label", found.value(record, "label")):
            item = replace(item, model_labelled=True)
        if record.made and not has_id and item.id in items and not _is_same(item, items[item.id][1]):
            # A published set may ask one question twice, with two answers, and it has no place for an id.
            item = replace(item, id=f"{item.id}-{_hashed(item.expected)[:8]}", raw_id="")
        if item.id not in items:
            items[item.id] = record.line, item
            continue
        first, twin = items[item.id]
        if _is_same(item, twin):
            repeats.append(record.line)
        elif has_id:
            raise found.error(record, f"the id '{item.id}' is also on line {first}. Give each item its own id.")
        else:
            raise found.error(
                record, f"the same input as on line {first}. {_how_to_tell_apart(found, sources, record)}"
            )
    if repeats:
        found.notes.append(f"{found.name}: an item that is repeated counts once: {lines_of(repeats)}.")
    return [item for _, item in items.values()]


def _how_to_tell_apart(found: RecordSet, sources: dict[str, FieldSource], record: FileRecord) -> str:
    """Two items may differ in a field that the agent does not get."""
    return " ".join(["Remove one, or give each an id.", *unused_fields(replace(found, records=[record]), sources)])


def _is_same(item: Item, other: Item) -> bool:
    return _hashed([item.input, item.expected, item.segment]) == _hashed([other.input, other.expected, other.segment])


def _hashed(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=repr).encode()).hexdigest()[:16]


def _value(found: RecordSet, record: FileRecord, source: FieldSource) -> Any:
    values = {name: found.value(record, key) for name, key in source.keys.items()}
    if not source.several:
        return next(iter(values.values()))
    if all(value is None for value in values.values()):
        return None
    return {name: "" if value is None else value for name, value in values.items()}


def _item(fields: dict[str, Any], place: str) -> Item:
    raw_id = fields.get("id")
    if isinstance(raw_id, str):
        raw_id = raw_id.strip()
    if raw_id in (None, ""):
        raw_id = _hashed(fields["input"])
    if isinstance(raw_id, float) and raw_id.is_integer():
        raw_id = int(raw_id)
    if isinstance(raw_id, bool) or not isinstance(raw_id, str | int):
        raise InputError(f"{place}: the id is {json.dumps(raw_id)[:60]}. Make it text or a whole number.")
    segment = "" if fields.get("segment") is None else str(fields["segment"]).strip()
    return Item(str(raw_id), fields["input"], fields.get("expected"), raw_id, segment or None)
