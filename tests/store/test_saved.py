"""Databases that earlier releases wrote open whole in this one. save_database.py makes them."""

import json
import re
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import msgspec
import pytest
from alembic import command
from alembic.config import Config
from live_world import World, settings_for
from sqlalchemy import MetaData, func, select, text

from rolecast.controller.rollout.state import State
from rolecast.store.db import schema
from rolecast.store.db.database import Database
from rolecast.store.tables import metadata
from support.gateway import write_items
from support.saved import KEYS, STORED_CLASSES, Models, Users, assert_kept, signed_in

SAVED = Path(__file__).with_name("saved")


def copy_to_postgres(source, target, revision):
    """Into the tables as that revision had them."""
    old = MetaData()
    with source.read() as reading, target.write() as writing:
        config = Config(attributes={"connection": writing, "version_table": "rolecast_version"})
        config.set_main_option("script_location", str(Path(schema.__file__).parents[1] / "migrations"))
        command.upgrade(config, revision)
        old.reflect(reading, only=lambda name, _: name != "rolecast_version")
        for table in old.sorted_tables:
            if rows := reading.execute(table.select()).mappings().all():
                writing.execute(table.insert(), rows)
            if (serial := table.autoincrement_column) is not None:
                sequence = f"pg_get_serial_sequence('{table.name}', '{serial.name}')"
                writing.execute(text(f"SELECT setval({sequence}, max({serial.name})) FROM {table.name}"))


def saved(revision, suffix, provider_url=""):
    return (SAVED / f"{revision}.{suffix}").read_text(encoding="utf-8").replace("PROVIDER_URL", provider_url)


def rows_of(database, tables):
    with database.read() as connection:
        return {name: set(connection.execute(table.select())) for name, table in tables.items()}


def reopened(make_gateway, provider, tmp_path, database_url, revision):
    """A gateway on the saved database, 20 seconds after it was saved, and what the gateway of then had shown."""
    then, gateway, old = json.loads(saved(revision, "json", provider.url)), make_gateway(environment=KEYS), MetaData()
    with closing(sqlite3.connect(tmp_path / "rolecast.db")) as connection:
        connection.executescript(saved(revision, "sql", provider.url))
    with closing(Database(f"sqlite:///{tmp_path}/rolecast.db")) as source:
        with source.read() as connection:
            old.reflect(connection, only=lambda name, _: name != "rolecast_version")
        before = rows_of(source, old.tables)
        if database_url.startswith("postgres"):
            with closing(Database(database_url)) as target:
                copy_to_postgres(source, target, revision)
    with closing(schema.open_database(database_url)) as upgraded:
        assert rows_of(upgraded, old.tables) == before
    write_items(tmp_path, 10)
    gateway.config, provider.answer = then["config"] | {"database": database_url}, Models()
    gateway.save()
    gateway.clock.advance(then["saved_at"] + 20 - time.time())
    return signed_in(gateway.start()), then


def get(gateway, path):
    return gateway.http.get(f"/api/{path}").raise_for_status().json()


def count(gateway, table, **values):
    with gateway.server.database.read() as connection:
        return connection.scalar(select(func.count()).select_from(metadata.tables[table]).filter_by(**values))


def test_every_revision_has_a_saved_database():
    assert sorted(file.stem for file in SAVED.glob("*.sql")) == schema.revisions()


@pytest.mark.parametrize("revision", schema.revisions())
def test_a_saved_database_opens_whole_and_is_used_further(make_gateway, provider, tmp_path, database_url, revision):
    gateway, then = reopened(make_gateway, provider, tmp_path, database_url, revision)
    for path, page in then.get("pages", {}).items():
        assert_kept(page, get(gateway, path), path)
    trials = count(gateway, "trials", agent="research")
    goes_on_with_its_pins_and_its_live_test(gateway, then)
    gateway.step()
    assert count(gateway, "trials", agent="research") == trials > 0
    if revision != "v001":
        pays_for_nothing_twice(gateway, provider)
        goes_on_with_the_review_and_erases(gateway)


def goes_on_with_its_pins_and_its_live_test(gateway, then):
    events = [event["kind"] for event in get(gateway, "agents/research/events")]
    assert events[: len(then["events"])] == then["events"]
    assert gateway.status().items() >= then["status"].items()
    assert gateway.status()["live_test"]["combo"] == then["status"]["challenger"]
    assert {name: each["champion"] for name, each in gateway.status()["segments"].items()} == then["segments"]
    for name, shown in then["sessions"].items():
        assert gateway.session(name).items() >= shown.items()
        reply = gateway.call(name)
        if shown["breach"]:
            assert reply.status_code == 402
        else:
            assert json.loads(reply.headers["x-rolecast-combo"]) == shown["combo"]
    gateway.call("new").raise_for_status()
    gateway.feedback("new", 1).raise_for_status()
    assert len(gateway.session("new")["calls"]) == 1


def pays_for_nothing_twice(gateway, provider):
    """The search that was cut off ends, and a new candidate starts a shadow run. Only the new model is asked."""
    replies = count(gateway, "shadow_replies")
    gateway.config["agents"]["desk"]["roles"]["solver"].append("new")
    gateway.reload().raise_for_status()
    gateway.settle()

    calls = (each.body for each in provider.received if "messages" in each.body)
    said = [(body["model"], body["messages"][-1]["content"]) for body in calls]
    assert {model for model, text in said if text.startswith(("outline", "teach"))} == {"new"}
    assert {model for model, text in said if text.startswith("ticket")} - {"broken"} == {"new"}
    assert all("from new" in text for model, text in said if model == "judge" and "ticket" in text)
    assert count(gateway, "shadow_replies") > replies
    assert get(gateway, "agents/tutor")["search"] is None
    assert get(gateway, "agents/legacy")["champion"] == {"solver": "plain"}
    assert get(gateway, "agents/threads")["shares"] == []


def goes_on_with_the_review_and_erases(gateway):
    def review(step, **body):
        return gateway.http.post(f"/api/agents/desk/review/{step}", json=body).raise_for_status().json()

    drawn = review("draw")
    assert (drawn["labelled"], drawn["skipped"]) == (3, 1)
    assert review("label", id=drawn["session"]["id"], label="good")["labelled"] == 4
    assert {each["labelled_by"] for each in get(gateway, "agents/desk/review/disagreements")} == {"ops"}

    for session in (*(f"ticket-{number}" for number in range(5)), "past-0", "past-1"):
        gateway.http.delete(f"/api/agents/desk/sessions/{session}").raise_for_status()
    left = rows_of(gateway.server.database, metadata.tables)
    assert [name for name, rows in left.items() if re.search("ticket|past-|look it up", str(rows))] == ["erasures"]


@pytest.mark.parametrize("revision", schema.revisions())
def test_what_is_stored_as_json_reads_back_whole(revision):
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(saved(revision, "sql"))
        tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
        for (table, column), kind in STORED_CLASSES.items():
            query = f"SELECT {column} FROM {table} WHERE {column} IS NOT NULL"
            for (stored,) in connection.execute(query) if table in tables else ():
                assert_reads_back(stored, kind)
    for stored in json.loads(saved(revision, "json")).get("searched_states", ()):
        assert_reads_back(stored, State)


def assert_reads_back(stored, kind):
    then, now = json.loads(stored), json.loads(msgspec.json.encode(msgspec.json.decode(stored, type=kind)))
    if kind is STORED_CLASSES["shadow_runs", "outcome"]:
        assert set(then.pop("terms")) == set(now["terms"])
    assert_kept(then, now, kind.__name__)


@pytest.mark.parametrize("revision", schema.revisions()[1:])
def test_the_states_of_long_live_tests_read_back_whole_and_go_on(revision):
    for name, case in json.loads(saved(revision, "json"))["live_states"].items():
        assert_reads_back(case["state"], State)
        world = World(settings_for({"solver": "abc"}, **case["agent"]), Users(), 0, per_day=300, step_every=10)
        then, world.state = (msgspec.json.decode(case["state"], type=State) for _ in range(2))
        world.now = case["now"]
        world.run(20)

        assert world.state.champion == then.champion, name
        if test := then.running_ab_test:
            now = world.state.running_ab_test
            assert now.champion.sessions + now.challenger.sessions > test.champion.sessions + test.challenger.sessions
