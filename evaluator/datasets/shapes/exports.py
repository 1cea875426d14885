"""Datasets as Langfuse and LangSmith export them: answers inside objects, archived items, and prefixed columns."""

import re
from typing import Any

from ..fields import Layout
from ..formats.nesting import json_or_text
from ..records import TEXT_SCORERS, RecordSet
from .conversations import is_message, text_of

_WRAPPED = ("outputs", "expectedoutput")
_BOOKKEEPING = "datasetid datasetname dataset_id dataset_name sourcetraceid sourceobservationid source_run_id"


def read_export(found: RecordSet, layout: Layout) -> None:
    statuses = {str(record.values.get("status")) for record in found.records}
    if statuses <= {"ACTIVE", "ARCHIVED"} and found.headings.keys() & {"expectedoutput", "expected_output"}:
        archived = [record for record in found.records if record.values["status"] == "ARCHIVED"]
        found.leave_out(archived, "archived items are left out")
        found.used.add("status")
    found.used.update(_BOOKKEEPING.split())
    if not layout.candidates("input", found.headings) and not layout.named("input"):
        _join_prefixed_columns(found, layout)
    answered = layout.candidates("expected", found.headings)
    if len(answered) == 1 and answered[0] in _WRAPPED and not layout.named("expected"):
        _unwrap(found, answered[0], [_decoded(found, value) for value in found.column(answered[0])])


def _decoded(found: RecordSet, value: Any) -> Any:
    """An exported table has JSON in its cells."""
    if found.is_table and isinstance(value, str) and value.startswith(("{", "[", '"')):
        return json_or_text(value)
    return value


def _join_prefixed_columns(found: RecordSet, layout: Layout) -> None:
    """`input_question` is the `question` of the object `inputs`, which the agent gets as it would from JSON."""
    inputs, outputs = (
        {key: name[1] for key, heading in found.headings.items() if (name := re.fullmatch(pattern, heading))}
        for pattern in (r"(?i)input(?:s?\.|_)(.+)", r"(?i)output(?:s?\.|_)(.+)")
    )
    if not (inputs and outputs) or not inputs.keys().isdisjoint(layout.named_columns().values()):
        return
    for record in found.records:
        given = {name: found.structured(record, key) for key, name in inputs.items()}
        record.made["input"] = {name: value for name, value in given.items() if value is not None} or None
    found.used.update(inputs)
    if not layout.candidates("expected", found.headings):
        if len(outputs) > 1 and _needs_one_answer(found):
            raise _several(found, [found.headings[key] for key in outputs])
        answers = [{name: found.value(record, key) for key, name in outputs.items()} for record in found.records]
        _unwrap(found, "outputs", answers)
        found.used.update(outputs)


def _unwrap(found: RecordSet, key: str, answers: list[Any]) -> None:
    """A scorer of text gets the one value in each object. Any other scorer gets the object."""
    found.used.add(key)
    for record, answer in zip(found.records, answers, strict=True):
        path = found.headings.get(key, key)
        while isinstance(answer, dict) and _needs_one_answer(found):
            if is_message(answer):
                answer = text_of(answer) or None
            elif len(answer) > 1:
                raise _several(found, [f"{path}.{name}" for name in answer])
            else:
                name, answer = next(iter(answer.items()), ("", None))
                path += f".{name}"
        record.made["expected"] = answer


def _needs_one_answer(found: RecordSet) -> bool:
    return (found.scorer or "exact") in TEXT_SCORERS


def _several(found: RecordSet, names: list[str]) -> Exception:
    likeliest = next((name for name in names if "answer" in name.lower()), names[0])
    return found.error(
        found.records[0],
        f"{' and '.join(map(repr, names))} could each be the answer. Choose one with "
        f"`columns: {{expected: {likeliest}}}`, or compare them all with `scorer: json`.",
    )
