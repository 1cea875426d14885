"""The objects in JSON Lines, in a JSON array, or in an object that wraps one, each with the line that it starts on."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any

from ....config.errors import InputError
from ..fields import Layout

EXAMPLE = '{"id": "q1", "input": "2+2?", "expected": "4"}'
_GAP = re.compile(r"[\s\ufeff]*")
_TOKEN = re.compile(r'("(?:[^"\\]|\\.)*+")(\s*:\s*)?|[{}]')
_CAUSES = {
    r"//|/\*|#": "JSON has no comments: remove this one.",
    r"[“”„‘’']": 'JSON takes straight double quotes (") only.',
    r"[\u00a0\u202f]": "That is a no-break space: type it again.",
    r"(True|False|None)\b": "JSON writes true, false and null.",
}


class _RepeatedKey(ValueError):
    """A JSON object has the same key twice."""


def json_records(text: str, name: str, layout: Layout) -> tuple[list[tuple[int, Any]], dict[str, Any]]:
    """The objects, and the other fields of the object that wraps them."""
    records = json_values(text, name)
    is_single = len(records) == 1 and not text.startswith("[", _skip(text, 0))
    if is_single and (wrapper := wrapping_key(records[0][1], name, layout)) is not None:
        start = next(at for path, key, at in _keys(text, 0) if (len(path), key) == (1, wrapper))
        return _values(text, name, start)[0], {key: value for key, value in records[0][1].items() if key != wrapper}
    return records, {}


def json_values(text: str, name: str, example: str = EXAMPLE) -> list[tuple[int, Any]]:
    """The values of an array or of JSON Lines. An error shows `example` as what one should look like."""
    start = _skip(text, 0)
    records, end = _values(text, name, start, example)
    if text.startswith("[", start) and text[end:].strip() != "]":
        raise InputError(
            f"{name}:{_line(text, end)}: the file must end with the array's closing ']'. Put all items inside it."
        )
    return records


def wrapping_key(outer: Any, name: str, layout: Layout) -> str | None:
    """None if the file's only object is itself an item."""
    if not isinstance(outer, dict) or (layout.has("input", outer) and layout.has("expected", outer)):
        return None
    if not layout.has("input", outer) and layout.has_structure(outer):
        return None
    lists = [key for key, value in outer.items() if value and isinstance(value, list) and isinstance(value[0], dict)]
    fitting = [key for key in lists if layout.has("input", outer[key][0]) or layout.has_structure(outer[key][0])]
    if layout.has("input", outer):
        fitting = [key for key in fitting if layout.has("expected", outer[key][0])]
    else:
        fitting = fitting or lists
    if len(fitting) > 1:
        raise InputError(f"{name}: {' and '.join(map(repr, fitting))} each hold a list of items. Keep one in the file.")
    return fitting[0] if fitting else None


def _values(text: str, name: str, at: int, example: str = EXAMPLE) -> tuple[list[tuple[int, Any]], int]:
    """Those of the array or the sequence that starts here, and where they end."""
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats, parse_constant=_refuse_constant, parse_float=_finite)
    in_array = text.startswith("[", at)
    at = _skip(text, at + in_array)
    records, line, counted = [], 1, 0
    while at < len(text) and not (in_array and text[at] == "]"):
        line, counted = line + text.count("\n", counted, at), at
        try:
            record, at = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            raise InputError(
                f"{name}:{line}: this item is not valid JSON: {error.msg.removesuffix(' at')} at line {error.lineno}, "
                f"column {error.colno}. {_cause(text, error.pos, example)}"
            ) from None
        except _RepeatedKey:
            raise _repeated(text, name, at) from None
        except (ValueError, RecursionError) as error:
            raise InputError(f"{name}:{line}: {error}. Correct the item.") from None
        records.append((line, record))
        at = _skip(text, at)
        at = _skip(text, at + text.startswith(",", at))
    return records, at


def _cause(text: str, at: int, example: str) -> str:
    if re.match(r",\s*[}\]]", text[len(text[: at + 1].rstrip("}] \t\n")) - 1 :]):
        return "Remove the comma before the closing bracket."
    causes = (cause for pattern, cause in _CAUSES.items() if re.match(pattern, text[at : at + 6]))
    return next(causes, f"An item looks like {example}.")


def _keys(text: str, start: int) -> Iterator[tuple[list[int], str, int]]:
    """Each key, after the starts of the objects that it is in, and before the start of its value."""
    path: list[int] = []
    for token in _TOKEN.finditer(text, start):
        if token[0] == "{":
            path.append(token.start())
        elif token[0] == "}":
            path.pop()
        elif token[2]:
            yield path, json.loads(token[1]), token.end()


def _repeated(text: str, name: str, start: int) -> InputError:
    seen: dict[tuple[int, str], int] = {}
    key, first, again = next(
        (key, seen[path[-1], key], at)
        for path, key, at in _keys(text, start)
        if seen.setdefault((path[-1], key), at) != at
    )
    return InputError(
        f"{name}:{_line(text, again)}: the key '{key}' is given twice, first on line {_line(text, first)}. Keep one."
    )


def _line(text: str, at: int) -> int:
    return text.count("\n", 0, at) + 1


def _skip(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        raise _RepeatedKey
    return record


def _refuse_constant(word: str) -> None:
    raise ValueError(f"{word} is not a JSON value")


def _finite(text: str) -> float:
    if math.isinf(number := float(text)):
        raise ValueError(f"{text[:40]} is too large for a number")
    return number
