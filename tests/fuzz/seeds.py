"""Small valid inputs of every shape, from which the fuzzer starts."""

import datetime
import io
import json
import re
import zipfile
from functools import cache
from pathlib import Path

import openpyxl
import pyarrow
import pyarrow.parquet
from evaluator.test_import_formats import FILES
from ruamel.yaml import YAML

from rolecast.config.yaml import yaml_text
from support.imports import ANSWER, HISTORY, TOOL

ROOT = Path(__file__).parents[2]
SHEET = "xl/worksheets/sheet1.xml"
VERDICTS = [
    b'{"reason": "It is right.", "score": 0.9}\0The answer said: score 1',
    b"<think>{'score': 0.2}?</think>```json\n{'reason': 'It's \"fine\".', score: 0.9, 'a': [1, {}],}\n```",
    b"It is **good**.\nScore: 0.5\n",
]
ANSWERS = [
    b"<think>Hm.</think>**Final answer:** $\\boxed{\\frac{1}{2}}$, or 1,234.5 km (50%), twenty-one\0#### 0.5",
    b"It is not (A), but option B.\n\nAnswer: [B](x) `y`\0B",
    b'```json\n{"a": ["1 Jan 2026", "$5"]}\n```\0{"a": ["2026-01-01", 5]}',
]
CSV_SETS = [
    'id,input,expected,segment\n1.0,"Köln, Bonn",27,a\n2.0,"  if x:\n    y","1,234.5 €",\nTotal,,27,\n'.encode(),
    b"sep=;\nA title\nquestion;answer\nWhen?;1,5\nHow much?;1.234\n",
    b"question\tchoices\tanswer\nWhich?\t['a' 'b']\t0\nAnd?\t[\"(A) c\", \"(B) d\"]\t1\n",
    b"Which?,one,two,three,B\nAnd?,x,y,z,A\n",
    b"city,__expected,__expected2,_threshold\nBonn,icontains: {{city}},regex:a+,0.5\n",
    b'input_question,output_answer\nWhy?,"{""a"": 1}"\n',
]
TABLES = [
    b"item,role:a,role:b,score,cost_usd,latency_s,input_tokens:a,output_tokens:a\nq1,s,l,1,0.004,2.5,10,2\n"
    b'q2,s,l,50%,$0.003,n/a,"1,000",3\n',
    b"model;input;output\nsmall;0,5;1.000,5\n",
]
_ROWS = [{"id": 7, "input": "2+2?", "expected": 4, "segment": "a"}, {"input": {"q": ["Grüße"]}, "label": "x"}]
_TEST = {"vars": {"a": ["x", "y"], "b": "z"}, "assert": [{"type": "regex", "value": "{{b}}+", "weight": 2}]}
_SETS = [
    {"name": "set", "items": [{"id": "a", "question": "Why?", "answer": ["So"], "notes": "some text"}]},
    [{"question": "Which?", "choices": {"label": ["A", "B"], "text": ["x", "y"]}, "answerKey": "B"}],
    [{"question": "Which?", "context": "So.", "options": ["x", "y", "z"], "answer": 1}],
    [{"messages": [*HISTORY, ANSWER]}, {"messages": [{"from": "human", "value": "a"}, {"from": "gpt", "value": "b"}]}],
    [{"status": "ACTIVE", "input": {"q": "a"}, "expectedOutput": {"text": ANSWER}}],
    {"task_prefix": "Say.", "examples": [{"input": "Is it?", "target_scores": {"yes": 1, "no": 0}}]},
    {"defaultTest": {"assert": [{"type": "is-json"}]}, "tests": [_TEST | {"threshold": 0.5}]},
]


def lines_of(records):
    return "\n".join(map(json.dumps, records)).encode()


def json_sets():
    return [lines_of(_ROWS), *(json.dumps(each).encode() for each in _SETS)]


def yaml_sets():
    merged = b"- &a {input: x, expected: 007}\n- <<: *a\n  input: |\n    y\n---\ninput: !!str 1\n"
    return [merged, *(yaml_text(each).encode() for each in (_ROWS, *_SETS))]


def parquet_sets():
    row = {"input": "2+2?", "expected": [4.5], "at": datetime.datetime(2026, 1, 2), "more": {"image": b"\xff"}}
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist([row]), file := io.BytesIO(), compression="none")
    return [file.getvalue()]


@cache
def workbook_parts():
    book = openpyxl.Workbook()
    for row in (["id", "input", "expected"], [1, "a", 0.5], [2, datetime.date(2026, 1, 2), True], [3, "b", 7, "=A2"]):
        book.active.append(row)
    book.active["C2"].number_format, book.active["C4"].number_format = "0%", "000"
    book.active.merge_cells("E2:E3")
    book.save(file := io.BytesIO())
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def configs():
    """The manual's examples, each behind the least that a config needs. JSON is YAML too, and is changed by value."""
    least = {"models": {"a": {"litellm": "a/b", "price": {"input": 1, "output": 1}}}}
    for page in sorted((ROOT / "docs").glob("*.md")):
        for text in re.findall(r"```yaml\n(.*?)```", page.read_text(), re.DOTALL):
            if isinstance(example := YAML(typ="safe").load(text), dict):
                yield json.dumps(least | {"agents": {"a": {"roles": {"r": ["a"]}}}} | example, default=str).encode()
    yield (ROOT / "examples/conversations/rolecast.yaml").read_bytes()


def trace_files():
    transcript = {"id": "s", "messages": [*HISTORY, ANSWER], "tools": [TOOL], "score": 1, "calls": [[2, 10, 2]]}
    return [*map(lines_of, FILES.values()), lines_of([transcript, {"messages": [*HISTORY, ANSWER]}])]
