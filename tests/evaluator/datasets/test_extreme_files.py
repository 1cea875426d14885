"""A file that is malformed, deep or repetitive is read in linear time, or is refused with its cause."""

import gzip
import io
import json
import zipfile

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from rolecast.config import text as decoding
from rolecast.config.errors import InputError
from rolecast.config.load import load
from rolecast.evaluator.datasets.assertions import passes
from rolecast.evaluator.datasets.formats import parquet, workbook
from rolecast.evaluator.datasets.items import read_dataset, read_eval_set
from rolecast.evaluator.imports import files
from rolecast.evaluator.imports.history import History
from rolecast.evaluator.imports.tools import inferred_tools
from rolecast.evaluator.scoring.matching import json_fields
from support.imports import ANSWER, QUESTION, Importer

MANY = 500_000
"""A pattern that is quadratic in so many characters runs into the test's timeout."""
pytestmark = pytest.mark.timeout(60)


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        content = json.dumps(content) if isinstance(content, dict | list) else content
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


def doubling(form):
    return "input: &a0 {x: y}\n" + "".join(f"k{n + 1}: &a{n + 1} {form.format(f'*a{n}')}\n" for n in range(40))


@pytest.mark.parametrize("read", [load, read_dataset])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (doubling("[{0}, {0}]"), "aliases"),
        (doubling("{{<<: [{0}, {0}]}}"), "aliases"),
        ("? {" + doubling("[{0}, {0}]").replace("\n", ", ") + "}\n: 1", "aliases"),
        ("input: &a [*a]", "aliases"),
        ("input: !!bool maybe", "its tag"),
        ('input: !!int ""', "its tag"),
        ("input: !!omap [a: 1, a: 2]", "its tag"),
        ('input: "\\U99999999"', "wrong escape"),
        ("%YAML 1.3\n---\ninput: x", "version"),
        ("- " * 1000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_yaml_that_cannot_be_built_is_refused(saved, read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(saved("file.yaml", text))


@pytest.mark.parametrize(
    "text", ["True: [{input: x}]", "!!omap [items: [{input: x}]]", "<<: {items: [a, b]}\nitems: [{input: x}]"]
)
def test_a_yaml_list_is_found_under_any_key(saved, text):
    assert [item.input for item in read_dataset(saved("cases.yaml", text))] == ["x"]


@pytest.mark.parametrize(
    ("text", "fix"), [("- id:\u00a0a\n  input: x", "no-break space"), ("- id: a\n\tinput: x", "Use spaces, not tabs")]
)
def test_a_yaml_error_names_the_space_that_cannot_be_seen(saved, text, fix):
    with pytest.raises(InputError, match=f"cases.yaml:2: .*{fix}"):
        read_dataset(saved("cases.yaml", text))


def asserting(**assertion):
    return {"vars": {"a": 1}, "assert": [assertion]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"vars": {"a": 1}, "assert": ' + "[" * 600 + "]" * 600 + "}", ":1: .* nested more than 100 deep"),
        ('{"items": [{"input": 1}], "more": ' + "[" * 600 + "]" * 600 + "}", "nested more than 100 deep"),
        ('{"input": 1}\n{"input": 1e999}', ":2: 1e999 is too large"),
        ({"vars": {f"v{n}": ["a", "b"] for n in range(40)}}, "more than 100,000"),
        (asserting(type="equals", value="{{a}}" * 60_000) | {"vars": {"a": "x" * 300_000}}, "more than 200 MB"),
        (asserting(type="regex", value="a{99999999999}"), "does not take its pattern"),
        (asserting(type="regex", value="(" * 2000), "does not take its pattern"),
        (asserting(type="equals", value="a", weight="1" * MANY + "x"), "with this `weight`"),
        ({"question": "Which?", "choices": ["a", "b"], "answer": "9" * 5000}, "names none of the 2 options"),
        ({"input": "a", "target_scores": dict.fromkeys(range(MANY // 8), 0)}, "too many to letter"),
    ],
    ids=range(10),
)
def test_an_item_beyond_reason_is_refused(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        read_dataset(saved("cases.json", content))


def test_json_that_is_too_deep_in_a_cell_is_its_text(saved):
    deep = "[" * 600 + "]" * 600
    [item] = read_dataset(saved("cases.csv", f"input_a,output_a\n{deep},b"))
    assert item.input == {"a": deep}


def test_long_runs_of_one_character_are_read(saved):
    assert decoding.with_plain_line_ends("a\r\r\nb\r\nc" + "\r" * MANY) == "a\nb\nc" + "\n" * MANY
    [note] = read_eval_set(saved("cases.json", {"input": 1, "more": " " * MANY + "a"})).notes
    assert "'more'" in note
    [item] = read_dataset(saved("cases.json", asserting(type="equals", value="{" * MANY)))
    assert item.expected == "{" * MANY
    assert not passes('{"' * MANY, asserting(type="contains-json"))


def test_an_open_fence_before_endless_spaces_is_scored():
    assert json_fields("```json" + " " * MANY + '{"a": 1}', {"a": 1}) == 1


def test_items_may_each_have_a_field_of_their_own(saved):
    lines = "\n".join(json.dumps({"input": n, f"k{n}": n}) for n in range(10_000))
    assert len(read_dataset(saved("cases.jsonl", lines))) == 10_000


def workbook_with(xml, after=b"</sheetData>"):
    book, plain, changed = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    book.active["A1"], book.active["A2"] = "input", "a"
    book.save(plain)
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(after, after + xml))
    return changed.getvalue()


@pytest.mark.parametrize(
    ("xml", "after", "cause"),
    [
        (b'<mergeCells><mergeCell ref="C2:XFD1048576"/></mergeCells>', b"</sheetData>", "such as C2:XFD1048576"),
        (b'<hyperlinks><hyperlink location="A1" ref="C:Z"/></hyperlinks>', b"</sheetData>", "such as C:Z"),
        (b"".join(b'<row><c r="XFD%d"><v>1</v></c></row>' % n for n in range(9, 1300)), b"<sheetData>", "far right"),
        (b" " * 2**21, b"<sheetData>", "unpacks to more than 1 MiB"),
    ],
    ids=range(4),
)
def test_a_workbook_that_would_fill_the_memory_is_refused(saved, monkeypatch, xml, after, cause):
    monkeypatch.setattr(workbook, "most_unpacked", lambda _: 2**20)
    with pytest.raises(InputError, match=cause):
        read_dataset(saved("cases.xlsx", workbook_with(xml, after)))


@pytest.mark.parametrize(
    ("column", "cause"),
    [
        (pyarrow.array(["x" * 10_000] * 200), "unpacks to more than 1 MiB"),
        (pyarrow.nulls(200_000), "unpacks to more than 1 MiB"),
        (pyarrow.array([2**62], pyarrow.timestamp("ms")), "not a whole Parquet file"),
    ],
)
def test_a_parquet_file_that_cannot_be_unpacked_is_refused(saved, monkeypatch, column, cause):
    monkeypatch.setattr(parquet, "most_unpacked", lambda _: 2**20)
    pyarrow.parquet.write_table(pyarrow.table({"input": column}), file := io.BytesIO())
    with pytest.raises(InputError, match=cause):
        read_dataset(saved("cases.parquet", file.getvalue()))


def test_an_imported_file_is_decoded_once_however_many_batches_it_has(saved, monkeypatch):
    sizes = []
    monkeypatch.setattr(files, "BATCH_BYTES", 100)
    monkeypatch.setattr(files, "decoded_text", lambda data, _: sizes.append(len(data)) or (data.decode(), None))
    path = saved("past.gz", gzip.compress(b"{}\n" * 1000))
    assert [place for place, _ in files.values_in(path, [])] == [f"{path}:{line}" for line in range(1, 1001)]
    assert sum(sizes) == 3000


def span_with(value):
    return {"resourceSpans": [{"scopeSpans": [{"spans": [{"attributes": [{"key": "a", "value": value}]}]}]}]}


@pytest.mark.parametrize(
    ("record", "said"),
    [
        ({"messages": [QUESTION, ANSWER] * 2000}, "each with its history, take more than 200 MB"),
        ({"messages": [QUESTION, ANSWER], "temperature": 10**400}, "wrong kind of value"),
        ({"messages": [QUESTION, ANSWER], "stop": json.loads("[" * 200 + "]" * 200)}, "more than 100 deep"),
        (span_with({"intValue": "many"}), "past.jsonl:1: a field holds the wrong kind of value"),
    ],
    ids=range(4),
)
def test_an_import_names_a_record_that_it_cannot_hold(tmp_path, record, said):
    importer = Importer(tmp_path)
    with pytest.raises(InputError, match=said):
        importer.run(importer.file(record))


def test_only_the_nearest_spans_of_a_long_chain_are_followed(saved):
    history = History(io.BytesIO())
    runs = [{"id": n, "parent_run_id": n - 1, "run_type": "llm", "trace_id": "t"} for n in range(1, 300)]
    history.read(saved("past.json", runs))
    assert len(history.lineage(history.sessions()["t"][-1].span)) == 201


def test_no_schema_is_inferred_from_arguments_that_are_too_deep():
    call = {"function": {"name": "f", "arguments": '{"a":' * 600 + "1" + "}" * 600}}
    [tool] = inferred_tools([{"tool_calls": [call]}])
    assert tool["function"]["parameters"] == {"type": "object", "properties": {}}
