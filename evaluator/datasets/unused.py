"""Names the fields of an eval set that have text which the agent does not get."""

import re
from collections.abc import Iterator
from typing import Any

from .fields import FieldSource
from .formats.rows import column_key
from .records import RecordSet, is_mark, leaves

_NO_TEXT = re.compile(r"|[-+]?\d+([.,]\d+)?|\d{4}-\d\d-\d\d[T ][\d:.+Z-]+|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}")
_ABOUT_THE_FILE = "name canary keywords metrics preferred_score version providers tags $schema"
_PART_OF_A_TASK = re.compile(r"body|context|passage|story|article|document|paragraph|premise|table|system|choices")
_GIVES_THE_ANSWER = re.compile(r"answer|solution|equation|rationale|explanation|reasoning|target|output|label|correct")


def unused_fields(found: RecordSet, sources: dict[str, FieldSource]) -> Iterator[str]:
    """Notes for the user. A number, a time and a UUID do not count as text."""
    used = found.used | {key for source in sources.values() for key in source.keys.values()}
    holders = {path[:at] for path in used for at, character in enumerate(path) if character == "."}
    sizes: dict[str, int] = {}
    for record in found.records:
        is_from_traces = str(record.values.get("id")).startswith("live-")
        for key, value in record.values.items():
            if key not in used and not is_mark(key, value) and not (is_from_traces and key == "source"):
                if key in holders:
                    value = found.structured(record, key)
                for name, size in _texts(found.headings[key], value, used, holders):
                    sizes[name] = sizes.get(name, 0) + size
    if sizes:
        advice = _advice(found, sizes, sources.get("input"))
        yield f"{found.name}: the agent does not get the text in {_quoted(list(sizes))}. {advice}"
    beside = [key for key, value in found.preamble.items() if key not in _ABOUT_THE_FILE.split() and _size(value)]
    if beside:
        yield (
            f"{found.name}: the agent does not get the text in {_quoted(beside)}, beside the list of items. "
            "If it needs that text, put it in the agent's own prompt."
        )


def _texts(name: str, value: Any, used: set[str], holders: set[str]) -> Iterator[tuple[str, int]]:
    """An object of which `columns` takes a part is among the `holders`, and is named by its other parts."""
    key = column_key(name) if isinstance(value, dict | list) or "." in name else None
    if key in used:
        return
    if isinstance(value, dict | list) and key in holders:
        for inner, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _texts(f"{name}.{inner}", each, used, holders)
    elif size := _size(value):
        yield name, size


def _size(value: Any) -> int:
    return sum(len(leaf) for leaf in leaves(value) if isinstance(leaf, str) and not _NO_TEXT.fullmatch(leaf.strip()))


def _advice(found: RecordSet, sizes: dict[str, int], source: FieldSource | None) -> str:
    """Proposes a field by name only where it is known as part of a task: another may give the answer away."""
    needed = [name for name in sizes if _PART_OF_A_TASK.search(name.lower())]
    needed = [name for name in needed if not _GIVES_THE_ANSWER.search(name.lower())]
    sent = list(source.keys) if source else [found.headings[key] for key in found.input_keys]
    if not sent:
        return "If the task needs such a field, copy its text into each item's input."
    columns = f"`columns: {{input: [{', '.join([*(needed or ['NAME']), *sent])}]}}`"
    columns += " and `scorer: choice`" if source is None and found.scorer == "choice" else ""
    if needed:
        return f"If the task needs {_quoted(needed)}, set {columns}."
    return f"If the task needs such a field, and it does not give the answer away, add it with {columns}."


def _quoted(names: list[str]) -> str:
    return ", ".join(repr(name[:60]) for name in names)
