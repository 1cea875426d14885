"""The states, plans, search outcomes and notes that release b94e976 stored open whole, and mean the same."""

import json
import sqlite3
from contextlib import closing

import pytest
from compatibility.stored_cases import PRICE_URL, SAVED, reopen, saved

from support.saved import assert_kept

CASES = saved("states.json")
every_case = pytest.mark.parametrize("case", CASES.values(), ids=CASES)


def stored(case, query):
    """Reads a row as the release wrote it, without the product's help."""
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript("\n".join([(SAVED / "schema.sql").read_text(), *case["rows"]]))
        return [json.loads(str(value)) for value in connection.execute(query).fetchone()]


@every_case
def test_a_state_opens_whole_and_means_the_same(tmp_path, case):
    state, plan = stored(case, "SELECT state, plan FROM plans")
    with reopen(tmp_path, case) as opened:
        assert_kept(state, opened.state(), "state")
        assert_kept(plan, opened.stored_plan(), "stored plan")
        assert_kept(plan, opened.derived_plan(plan["version"]), "plan of the state")
        assert_kept(case["status"], opened.status(), "status")
        assert opened.search_terms() == case["terms"]

        assert opened.changes_noticed() == []
        assert_kept(state, opened.state(), "state after the config is compared")


@every_case
def test_an_operators_orders_do_what_they_did(tmp_path, case):
    refused = [each for each in case["orders"] if not each["events"]]
    batches = [refused, *([each] for each in case["orders"] if each["events"])]
    for number, batch in enumerate(batches):
        with reopen(tmp_path / str(number), case) as opened:
            for then in batch:
                assert opened.order(then["order"], then["segment"]) == then["events"], then
                if then["events"]:
                    status = opened.status()
                    assert_kept(then["status"], status["segments"][then["segment"]] if then["segment"] else status)


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if "step" in case])
def test_a_search_that_finished_before_the_upgrade_is_acted_on(tmp_path, name):
    case = CASES[name]
    number, outcome = stored(case, "SELECT number, outcome FROM searches")
    with reopen(tmp_path, case) as opened:
        assert_kept(outcome, opened.search_outcome(number), "outcome")
        assert opened.step() == case["step"]["events"]
        assert_kept(case["step"]["status"], opened.status(), "status")


def test_the_notes_open_whole(tmp_path):
    case = saved("notes.json")
    with reopen(tmp_path, case) as opened:
        assert_kept(case["notes"], opened.notes(PRICE_URL), "notes")
