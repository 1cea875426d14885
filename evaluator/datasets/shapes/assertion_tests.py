"""promptfoo's tests: `vars` and `assert` in YAML or JSON, and a column for each variable and `__expected` in CSV."""

import math
import re
from dataclasses import replace
from itertools import product
from typing import Any

from ..assertions import why_ungradable
from ..fields import ASSERTION_COLUMN, Layout
from ..records import TEXT_SCORERS, FileRecord, RecordSet

_TYPES = (
    r"equals|i?contains(?:-[a-z]+)?|starts-with|regex|is-[a-z-]+|javascript|python|ruby|fn|eval|file|grade|webhook|"
    r"llm-rubric|g-eval|model-graded-[a-z]+|factuality|answer-relevance|context-[a-z]+|conversation-relevance|"
    r"similar(?::(?:cosine|dot|euclidean))?|classifier|moderation|guardrails|levenshtein|rouge-n|bleu|gleu|meteor|"
    r"latency|cost|perplexity(?:-score)?|finish-reason|word-count|select-best|max-score|search-rubric|tool-call-f1|"
    r"trace-[a-z-]+"
)
_IN_A_CELL = re.compile(rf"((?:not-)?(?:{_TYPES}))(?:\([\d.]+\))?(?::(.*))?", re.DOTALL)
_NEED_NO_VALUE = re.compile(r"(not-)?(is-(json|xml|html|sql|refusal|valid-.+)|contains-(json|xml|html|sql))")
_HOLDS_AN_ANSWER = re.compile(r"(?i)expected.*|(correct|gold|ideal|reference)?_?answers?|ground_?truth|gold|ideal")
_MOST_COMBINED = 100_000
"""The items that lists of variables may add to a file's tests."""
_MOST_FILLED_MB, _BYTES_A_VALUE = 200, 100
_SAME_AS_CONTAINS = ("contains", "icontains", "contains-any", "icontains-any")


class _Templates:
    """Fills one file's assertions with their tests' variables, up to a size that no real file reaches."""

    def __init__(self, found: RecordSet) -> None:
        self._found = found
        self._room = _MOST_FILLED_MB * 10**6

    def filled(self, record: FileRecord, value: Any, variables: dict[str, Any]) -> Any:
        """With each `{{name}}` replaced by that variable."""
        self._count(record, _BYTES_A_VALUE)
        if isinstance(value, dict):
            return {key: self.filled(record, each, variables) for key, each in value.items()}
        if isinstance(value, list):
            return [self.filled(record, each, variables) for each in value]
        if not isinstance(value, str):
            return value

        def text_for(name: re.Match[str]) -> str:
            text = str(variable) if isinstance(variable := variables.get(name[1]), str | int | float) else name[0]
            self._count(record, len(text))
            return text

        self._count(record, len(value))
        return re.sub(r"\{\{\s*(\w+)\s*\}\}", text_for, value)

    def _count(self, record: FileRecord, size: int) -> None:
        self._room -= size
        if self._room < 0:
            fault = f"with their variables filled in, the assertions up to here take more than {_MOST_FILLED_MB} MB."
            raise self._found.error(record, f"{fault} Use fewer tests, or shorter assertions.")


def read_tests(found: RecordSet, layout: Layout) -> bool:
    """Returns whether the set is made of such tests."""
    _refuse_other_files(found)
    templates = _Templates(found)
    columns = [key for key, heading in found.headings.items() if ASSERTION_COLUMN.fullmatch(heading)]
    has_vars = any(isinstance(record.values.get("vars"), dict) for record in found.records)
    if columns:
        own = {key for field in ("id", "segment") for key in layout.candidates(field, found.headings)}
        variables = [key for key, name in found.headings.items() if not name.startswith("__") and key not in own]
        plain = [layout.candidates(field, found.headings) for field in ("input", "expected")]
        if all(plain) and {*plain[0], *plain[1]} == set(variables) and found.scorer != "assertions":
            return False  # It is a whole eval set without its assertions.
        tests = [_test_in_row(found, record, variables, columns, templates) for record in found.records]
        keys = (variables, [*columns, "_threshold"])
    elif has_vars and ("assert" in found.headings or not layout.candidates("input", found.headings)):
        defaults = found.preamble.pop("defaultTest", None) or {}
        if not isinstance(defaults, dict):
            raise found.error(found.records[0], "`defaultTest` is in another file. Copy its content into this one.")
        tests = [_with_defaults(found, record, defaults, templates) for record in found.records]
        keys = (["vars"], ["assert", "threshold"])
    else:
        return False
    if set(layout.candidates("expected", found.headings) if layout.named("expected") else ()) <= set(keys[1]):
        _make_answers(found, tests, layout.named("expected") is not None)
        found.used.update(keys[1])
    if not layout.named("input"):
        _withhold_answers(found, tests)
        _refuse_too_many(found, tests)
        found.records = [each for pair in zip(found.records, tests, strict=True) for each in _with_inputs(found, *pair)]
        found.used.update(keys[0])
    return True


def _refuse_other_files(found: RecordSet) -> None:
    record = found.records[0]
    tests = record.values.get("tests")
    named = tests[0] if isinstance(tests, list) and tests else tests
    if isinstance(named, str) and found.headings.keys() & {"prompts", "providers"}:
        path = named.removeprefix("file://")
        raise found.error(record, f"the tests are in another file. Name that one: `dataset: {path}`.")


def _test_in_row(
    found: RecordSet, record: FileRecord, variables: list[str], columns: list[str], templates: _Templates
) -> dict[str, Any]:
    cells = [str(cell) for key in columns if (cell := found.value(record, key)) is not None]
    values = {found.headings[key]: record.values.get(key, "") for key in variables}
    assertions = [templates.filled(record, _assertion(cell), values) for cell in cells]
    return {"vars": values, "assert": assertions, "threshold": found.value(record, "_threshold")}


def _assertion(cell: str) -> dict[str, Any]:
    """A cell that does not start with an assertion's type is the answer itself."""
    parts = _IN_A_CELL.fullmatch(cell)
    if not parts or (parts[2] is None and not _NEED_NO_VALUE.fullmatch(parts[1])):
        return {"type": "equals", "value": cell}
    return {"type": parts[1]} | ({"value": parts[2].strip()} if parts[2] else {})


def _with_defaults(
    found: RecordSet, record: FileRecord, defaults: dict[str, Any], templates: _Templates
) -> dict[str, Any]:
    test: dict[str, Any] = {"vars": {}, "assert": [], "threshold": None}
    for part in (defaults, record.values):
        variables, assertions = part.get("vars") or {}, part.get("assert") or []
        if not isinstance(variables, dict) or not isinstance(assertions, list):
            raise found.error(record, "`vars` must hold names and values, and `assert` a list. Write them out here.")
        test["vars"] |= variables
        test["assert"] += assertions
        test["threshold"] = part.get("threshold", test["threshold"])
        if isinstance(options := part.get("options"), dict) and "transform" in options:
            test["assert"].append({"type": "transform"})
    test["assert"] = [templates.filled(record, assertion, test["vars"]) for assertion in test["assert"]]
    return test


def _make_answers(found: RecordSet, tests: list[dict[str, Any]], is_named: bool) -> None:
    """Where each test has one plain answer, that is its `expected`, and otherwise its assertions are."""
    kinds = ("equals", *(_SAME_AS_CONTAINS if found.scorer == "contains" else ()))
    answers = [_plain_answer(test["assert"], kinds) for test in tests]
    is_plain = all(answer is not None or not test["assert"] for answer, test in zip(answers, tests, strict=True))
    if is_plain and found.scorer != "assertions":
        if not is_named or not found.is_table:
            for record, answer in zip(found.records, answers, strict=True):
                record.made["expected"] = answer
        return
    found.scorer = found.scorer or "assertions"
    for record, test, answer in zip(found.records, tests, answers, strict=True):
        expected = {"assert": test["assert"]} | ({"threshold": test["threshold"]} if test["threshold"] else {})
        is_built_in = found.scorer in (*TEXT_SCORERS, "json", "assertions")
        if is_built_in and (why := why_ungradable(expected)):
            raise found.error(
                record,
                f"{why}. Remove it, or set `scorer: judge` or a scorer of your own, which get the assertions as "
                "`expected`.",
            )
        if is_built_in and found.scorer != "assertions" and test["assert"] and answer is None:
            types = " and ".join(f"`{each['type']}`" for each in test["assert"])
            raise found.error(record, f"the `{found.scorer}` scorer cannot grade {types}. Set `scorer: assertions`.")
        record.made["expected"] = expected if test["assert"] else None


def _plain_answer(assertions: list[Any], kinds: tuple[str, ...]) -> Any:
    match assertions:
        case [{"type": kind, "value": value}] if kind in kinds and not why_ungradable({"assert": assertions}):
            is_listed = kind.endswith("-any") and isinstance(value, str)
            return [each.strip() for each in value.split(",")] if is_listed else value
    return None


def _withhold_answers(found: RecordSet, tests: list[dict[str, Any]]) -> None:
    """A test may keep its answer in a variable, for an assertion to use. promptfoo's prompt would leave it out."""
    names = sorted({name for test in tests for name in test["vars"] if _HOLDS_AN_ANSWER.fullmatch(name)})
    for test in tests:
        test["vars"] = {name: value for name, value in test["vars"].items() if name not in names}
    if names:
        found.notes.append(
            f"{found.name}: the agent does not get the variables that are named like an answer: "
            f"{', '.join(map(repr, names))}. If it needs one, rename it."
        )


def _refuse_too_many(found: RecordSet, tests: list[dict[str, Any]]) -> None:
    added = 0
    for record, test in zip(found.records, tests, strict=True):
        added += math.prod(len(value) for value in test["vars"].values() if _is_texts(value)) - 1
        if added > _MOST_COMBINED:
            raise found.error(
                record,
                f"each combination of the lists in `vars` is a test, which makes more than {_MOST_COMBINED:,}. "
                "Shorten the lists, or write one that is a single value as text.",
            )


def _with_inputs(found: RecordSet, record: FileRecord, test: dict[str, Any]) -> list[FileRecord]:
    """One variable is the input, and several make an object. A list of texts makes a test of each, as in promptfoo."""
    variables = test["vars"]
    choices = [value if _is_texts(value) else [value] for value in variables.values()]
    for name, values in zip(variables, choices, strict=True):
        if any(isinstance(value, str) and value.startswith("file://") for value in values):
            raise found.error(record, f"the variable '{name}' is read from another file. Put its text here.")
    records = []
    for values in product(*choices):
        given = values[0] if len(values) == 1 else dict(zip(variables, values, strict=True))
        records.append(replace(record, made=record.made | {"input": None if given in ("", {}) else given}))
    return records


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(each, str) for each in value)
