"""Finds the JSON in an output, and compares it with the expected value field by field."""

import json
import re
from typing import Any

from ...datasets.formats.rows import column_key
from ...datasets.spellings import Amount, amount_in, dates_in
from .phrases import folded
from .quantities import close

_FENCE = re.compile(r"```[a-zA-Z]*+\s*+(.*?)```", re.DOTALL)
_OPENING = re.compile(r'\{\s*["}]|\[')
_MOST_OPENINGS = 1000
_NOTHING = object()
_FLAGS = {"true": True, "yes": True, "false": False, "no": False}


def loads(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return _NOTHING


def find_json(text: str, kind: type) -> Any:
    """The text as JSON, else its last fenced block, else the last value of this kind in it, else the text."""
    for part in [text, *reversed(_FENCE.findall(text))]:
        if (value := loads(part)) is not _NOTHING:
            return value
    found, at = text, 0
    for _ in range(_MOST_OPENINGS):
        if not (opening := _OPENING.search(text, at)):
            break
        try:
            value, at = json.JSONDecoder().raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            at = opening.start() + 1
        else:
            found = value if isinstance(value, kind) else found
    return found


def field_matches(output: Any, expected: Any) -> list[bool]:
    if not isinstance(expected, dict) or not expected:
        return [means(output, expected)]
    given = {column_key(str(key)): value for key, value in output.items()} | output if isinstance(output, dict) else {}
    matches = []
    for key, value in expected.items():
        left_out = None if value == "" and isinstance(output, dict) else _NOTHING
        matches += field_matches(given.get(key, given.get(column_key(str(key)), left_out)), value)
    return matches


def means(said: Any, wanted: Any) -> bool:
    """Whether one field's value is the expected one, however either is spelled: a cell can hold only text."""
    if equal(said, wanted):
        return True
    match said, wanted:
        case None, str():
            return wanted == ""
        case (bool() as flag, str() as text) | (str() as text, bool() as flag):
            return _FLAGS.get(folded(text)) is flag
        case list() | dict(), str():
            return equal(said, loads(wanted))
        case str(), str() if len(days := set(dates_in(wanted).values())) == 1:
            return not days.isdisjoint(dates_in(said).values())
    ours, theirs = _amount(said), _amount(wanted)
    if ours is None or theirs is None or (ours.unit and theirs.unit and ours.unit != theirs.unit):
        return False
    value = theirs.values.get(".", theirs.values.get(",", 0))
    scale = {("", "%"): 0.01, ("%", ""): 100}.get((ours.unit, theirs.unit), 1)
    return any(close(each, value) or close(each, value * scale) for each in ours.values.values())


def _amount(value: Any) -> Amount | None:
    if isinstance(value, str):
        return amount_in(value)
    return Amount({".": value}) if isinstance(value, int | float) and not isinstance(value, bool) else None


def equal(one: Any, other: Any) -> bool:
    match one, other:
        case str(), str():
            return folded(one) == folded(other)
        case (bool(), _) | (_, bool()):
            return one is other
        case int() | float(), int() | float():
            return close(one, other)
        case list(), list():
            return len(one) == len(other) and all(map(equal, one, other))
        case dict(), dict():
            ours, theirs = ({key.casefold(): value for key, value in side.items()} for side in (one, other))
            return ours.keys() == theirs.keys() and all(equal(ours[key], theirs[key]) for key in ours)
    return one is None and other is None
