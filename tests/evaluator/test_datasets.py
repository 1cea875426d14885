import pytest

from rolecast.config.errors import InputError
from rolecast.evaluator.datasets import Item, read_dataset

A, B = '{"id": "a", "input": "1,5; 2", "expected": "é"}', '{"ID": "b", "Input": "two\\nlines", "note": 1}'


@pytest.fixture
def read(tmp_path):
    def read(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return read_dataset(tmp_path / name)

    return read


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("s.jsonl", f"{A}\n\n{B}\n"),
        ("s.json", f"[\n{A},\n{B}\n]\n"),
        ("s.txt", f"{A}\n{B}"),
        ("s.csv", 'id,input,expected\na,"1,5; 2",é\nb,"two\nlines",\n'),
        ("s.csv", 'My cases;;\n\nExpected; ID ;Input;\né;a;"1,5; 2";\n;;;\n;b;"two\nlines";\n'),
        ("s.tsv", 'id\tinput\texpected\na\t1,5; 2\té\nid\tinput\texpected\nb\t"two\nlines"\t\n'),
    ],
)
def test_every_format_gives_the_same_items(read, name, text):
    assert read(name, text) == [Item("a", "1,5; 2", "é"), Item("b", "two\nlines", None)]


def test_an_integer_id_is_kept_for_the_agent(read):
    (item,) = read("s.jsonl", '{"id": 0, "input": {"q": [1]}, "expected": 0}')
    assert (item.id, item.raw_id, item.input, item.expected) == ("0", 0, {"q": [1]}, 0)


def test_inserting_a_row_renumbers_no_other(read):
    before = read("s.csv", "input\none\ntwo\n")
    after = read("s.csv", "input\nnew\none\ntwo\n")
    assert after[1:] == before
    assert len({item.id for item in after}) == 3


def test_a_long_input_fits_in_a_cell(read):
    assert len(read("s.csv", "input\n" + "x" * 300_000)[0].input) == 300_000


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("s.jsonl", "\n", "no items"),
        ("s.json", "[]", "no items"),
        ("s.csv", "id,input\n", "no items"),
        ("s.jsonl", f"{A}\n\n{A}", "s.jsonl:3: the id 'a' is also on line 1"),
        ("s.jsonl", '{"id": 1, "input": 1}\n{"id": "1", "input": 2}', ":2: the id '1'"),
        ("s.csv", "input\nx\nx\n", ":3: the same input as on line 2"),
        ("s.jsonl", A + '\n{"input": oops}', ":2: this item is not valid JSON"),
        ("s.json", f'[\n{A},\n"text"]', ":3: an item must be an object"),
        ("s.json", f"[\n{A},\n{B}", "closing"),
        ("s.jsonl", '{"question": "x"}', r"no 'input' \(found: question\)"),
        ("s.jsonl", '{"input": 1, "input": 2}', "'input' is given twice"),
        ("s.jsonl", '{"input": NaN}', "NaN is not a JSON value"),
        ("s.jsonl", '{"id": [1], "input": 1}', "text or a whole number"),
        ("s.csv", "id,question\n1,x\n", r":1: no column is named 'input' \(found: id, question\)"),
        ("s.csv", "input,Input\n1,2\n", "two columns"),
        ("s.csv", 'input,expected\n"a\nb",c\nWell, what?,x\n', ":4: the row has 3 cells"),
        ("s.csv", "input,expected\nx\n", ":2: the row has no cell for expected"),
        ("s.csv", 'input,expected\n"open,1\nnext,2\n', ":2: a quoted value is not closed"),
    ],
)
def test_a_bad_set_is_refused_with_its_line(read, name, text, message):
    with pytest.raises(InputError, match=message):
        read(name, text)
