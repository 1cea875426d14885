"""Sessions that began while the database was down, and feedback for them that reaches another replica."""

import signal
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

from rolecast.router.sessions.roll_call import CATCH_UP_S, SILENCE_S
from rolecast.store.errors import Unavailable
from rolecast.store.pins import PinStore
from rolecast.store.roll_call import Member, call_roll, load_members, save_member
from support.gateway import LARGE_LARGE

pytestmark = pytest.mark.timeout(180)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("rolecast.router.http.client_api._PAUSES_S", (0, 0))


def end(gateway, session):
    return gateway.http.post("/v1/sessions/end", json={"agent": "research", "session": session})


@contextmanager
def cut_off(gateway):
    """Only this gateway finds the database down."""

    def refuse():
        raise Unavailable("down")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(gateway.server.database.engine, "connect", refuse)
        patch.setattr(gateway.server.database._writer, "begin", refuse)
        yield
    with gateway.server.database.write(), gateway.server.database.read():
        pass


def answer_while_stepping(asked, other, session):
    with ThreadPoolExecutor() as threads:
        reply = threads.submit(asked.feedback, session, 1)
        other.until(reply.done)
    return reply.result().status_code


def test_a_replica_that_saw_no_outage_answers_503_until_the_session_is_stored(make_gateway, impatient):
    first, second = make_gateway().start(), make_gateway().start()
    with cut_off(first):
        assert first.call("begun").status_code == 200
        early = [second.feedback("begun", 1), end(second, "begun")]
    assert [(each.status_code, each.headers["retry-after"]) for each in early] == [(503, "1")] * 2
    assert second.feedback("begun", 1, agent="other").status_code == 404

    first.step()
    assert second.feedback("begun", 1).status_code == end(second, "begun").status_code == 200
    assert second.session("begun")["score"] == 1


def test_a_replica_answers_no_roll_call_while_it_holds_a_pin_that_is_not_stored(make_gateway, monkeypatch):
    gateway = make_gateway().start()
    database = gateway.server.database
    with cut_off(gateway):
        gateway.call("begun")
    number = call_roll(database, 0)

    def refuse(*_):
        raise Unavailable("lock timeout")

    with monkeypatch.context() as patch:
        patch.setattr(PinStore, "claim_all", refuse)
        gateway.step()
    assert [each.answered for each in load_members(database)] == [number - 1]
    gateway.step()
    assert [each.answered for each in load_members(database)] == [number]


def test_an_unknown_session_gets_404_once_the_others_have_answered_or_left(make_gateway, database_url):
    first, second = make_gateway(), make_gateway()
    for gateway in (first, second):
        gateway.config["database"] = database_url
        gateway.save()
        gateway.start()
    assert answer_while_stepping(second, first, "never") == 404
    first.stop()
    assert second.feedback("never", 1).status_code == end(second, "never").status_code == 404


def test_a_silent_replica_is_given_up_on_but_not_just_after_an_outage_of_all(make_gateway, impatient):
    gateway = make_gateway().start()
    save_member(gateway.server.database, Member("silent", "another host", 1, answered=0), gateway.clock())

    def answer_after(seconds):
        gateway.clock.advance(seconds)
        gateway.step()
        return gateway.feedback("never", 1).status_code

    assert answer_after(SILENCE_S - 60) == 503
    with cut_off(gateway):
        gateway.step()
    assert [answer_after(120), answer_after(CATCH_UP_S)] == [503, 404]


def test_a_shutdown_just_after_an_outage_stores_its_pins(make_gateway):
    gateway = make_gateway().start()
    with cut_off(gateway):
        gateway.call("begun")
    gateway.restart()
    assert gateway.feedback("begun", 1).status_code == 200


def test_a_claim_that_lands_after_it_was_given_up_on_is_moved_to_the_combo_that_served(make_gateway, monkeypatch):
    claim_all, late = PinStore.claim_all, []

    def give_up_on_an_explored_one(store, offers):
        if not late and offers[0].reason == "explore":
            late.append(offers[0])
            raise Unavailable("no answer")
        return claim_all(store, offers)

    monkeypatch.setattr(PinStore, "claim_all", give_up_on_an_explored_one)
    gateway, names = make_gateway(explore=0.5).start(), map(str, range(100))
    while not late:
        served = gateway.combo(next(names))
    stored = PinStore(gateway.server.database).claim(late[0])
    assert stored.lineup.combo != served == LARGE_LARGE

    gateway.step()
    assert gateway.session(stored.session)["combo"] == served


@pytest.mark.process
def test_a_replica_with_no_traffic_takes_the_feedback_and_a_killed_one_is_not_waited_for(make_gateway, tmp_path):
    busy, idle = make_gateway().start(), make_gateway().start()
    sessions = [f"s{number}" for number in range(10)]
    with closing(sqlite3.connect(next(tmp_path.rglob("*.db")), isolation_level=None)) as blocker:
        blocker.execute("BEGIN IMMEDIATE")
        assert {busy.call(session).status_code for session in sessions} == {200}
    for session in sessions:
        while (reply := idle.feedback(session, 1)).status_code == 503:
            time.sleep(float(reply.headers["retry-after"]))
        assert reply.status_code == 200
    assert {idle.session(session)["score"] for session in sessions} == {1}

    assert idle.feedback("never", 1).status_code == 404
    busy.stop(signal.SIGKILL)
    assert idle.feedback("never", 1).status_code == 404
