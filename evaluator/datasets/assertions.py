"""Grades an output by those of promptfoo's assertions that need no model and run no code."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import Any

_MOST_OPENINGS = 1000
"""Each attempt to read JSON may pass over the whole text."""


def _parts(value: Any) -> list[str]:
    return [str(each) for each in value] if isinstance(value, list) else [p.strip() for p in str(value).split(",")]


def _equals(text: str, value: Any) -> bool:
    if isinstance(value, str):
        return text == value.strip()
    return _is_json(text, None) and json.loads(text) == value


def _is_json(text: str, _value: Any) -> bool:
    with suppress(ValueError, RecursionError):
        json.loads(text)
        return True
    return False


def _contains_json(text: str, _value: Any) -> bool:
    for opening in islice(re.finditer(r'\{\s*["}]', text), _MOST_OPENINGS):
        with suppress(ValueError, RecursionError):
            json.JSONDecoder().raw_decode(text, opening.start())
            return True
    return False


_CHECKS: dict[str, Callable[[str, Any], bool]] = {
    "equals": _equals,
    "contains": lambda text, value: str(value) in text,
    "icontains": lambda text, value: str(value).casefold() in text.casefold(),
    "contains-any": lambda text, value: any(part in text for part in _parts(value)),
    "contains-all": lambda text, value: all(part in text for part in _parts(value)),
    "icontains-any": lambda text, value: any(part.casefold() in text.casefold() for part in _parts(value)),
    "icontains-all": lambda text, value: all(part.casefold() in text.casefold() for part in _parts(value)),
    "starts-with": lambda text, value: text.startswith(str(value)),
    "regex": lambda text, value: re.search(str(value), text) is not None,
    "is-json": _is_json,
    "contains-json": _contains_json,
}


def why_ungradable(expected: Any) -> str | None:
    """None if `passes` can grade an output by it."""
    if not isinstance(expected, dict) or not isinstance(expected.get("assert"), list):
        return 'the `assertions` scorer needs an `expected` such as {"assert": [{"type": "icontains", "value": "hi"}]}'
    if not _is_number(expected.get("threshold", 0)):
        return "the test's `threshold` is not a number"
    return next(filter(None, map(_fault, expected["assert"])), None)


def _is_number(value: Any) -> bool:
    return re.fullmatch(r"(\d*\.)?\d+", str(value)) is not None


def _fault(assertion: Any) -> str | None:
    if not isinstance(assertion, dict) or "type" not in assertion:
        return f"the assertion {json.dumps(assertion)[:60]} has no `type`"
    kind, value = str(assertion["type"]).removeprefix("not-"), assertion.get("value")
    refusal = f"rolecast cannot grade the assertion `{assertion['type']}`"
    if kind not in _CHECKS:
        return refusal
    if "transform" in assertion or not _is_number(assertion.get("weight", 1)):
        return f"{refusal} with this `{'transform' if 'transform' in assertion else 'weight'}`"
    if kind.endswith("-json"):
        return f"{refusal} with a schema" if value else None
    if value is None or (isinstance(value, dict | list) and kind != "equals" and not kind.endswith(("-any", "-all"))):
        return f"{refusal} without a text as its `value`"
    if isinstance(value, str) and re.search(r"\A(file://|package:)|(?m:^(?>.*?\{\{).*\}\})", value):
        return f"{refusal} with a value from a file or a template"
    if kind == "regex":
        try:
            re.compile(str(value))
        except (re.error, OverflowError, RecursionError) as error:
            return f"{refusal}, as Python does not take its pattern ({error})"
    return None


def passes(text: str, expected: dict[str, Any]) -> bool:
    """Whether every assertion holds, or with a `threshold`, whether that share of their weight does."""
    held = total = 0.0
    for assertion in expected["assert"]:
        kind, weight = assertion["type"], float(assertion.get("weight", 1))
        holds = _CHECKS[kind.removeprefix("not-")](text.strip(), assertion.get("value")) != kind.startswith("not-")
        held, total = held + weight * holds, total + weight
    return held >= total * float(expected.get("threshold", 1)) - 1e-9
