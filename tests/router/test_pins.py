import asyncio
import signal
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from rolecast.config.load import load
from rolecast.controller.rollout.state import Challenge
from rolecast.controller.runtime.state_store import change_state
from rolecast.store.db.batcher import DbBatcher
from rolecast.store.db.schema import open_database
from support.gateway import LARGE_LARGE, SMALL_LARGE, wait_for


def test_parallel_first_calls_on_two_gateways_share_one_pin(make_gateway, tmp_path, database_url):
    gateways = [make_gateway(tmp_path / name, explore=0.5, interval="1h") for name in "ab"]
    for gateway in gateways:
        gateway.config["database"] = database_url
        gateway.save()
        gateway.start()
    database, settings = open_database(database_url), load(gateways[0].folder / "rolecast.yaml")

    def start_canary(txn):
        txn.state.challenge = Challenge(SMALL_LARGE, settings.arm("research", SMALL_LARGE), "canary", txn.now)

    change_state(database, settings, "research", time.time(), start_canary)
    for gateway in gateways:
        gateway.status()

    drawn = []
    with ThreadPoolExecutor(20) as pool:
        for session in map(str, range(24)):
            combos = list(pool.map(lambda n, session=session: gateways[n % 2].combo(session), range(20)))
            assert combos == [combos[0]] * 20
            drawn.append(combos[0])

    assert SMALL_LARGE in drawn
    assert LARGE_LARGE in drawn
    wait_for(lambda: len(gateways[0].session("23")["calls"]) == 20)
    assert gateways[0].session("23")["probability"] == 0.5
    database.close()


@pytest.mark.process
def test_a_pin_outlives_a_promotion_a_reload_and_a_crash(make_gateway, provider):
    gateway = make_gateway().start()
    assert gateway.combo("old") == LARGE_LARGE

    gateway.order("promote", combo=SMALL_LARGE).raise_for_status()
    assert (gateway.combo("old"), gateway.combo("new")) == (LARGE_LARGE, SMALL_LARGE)

    gateway.config["models"]["large"] |= {"name": "large-2", "params": {"temperature": 0}}
    gateway.reload().raise_for_status()
    gateway.restart(signal.SIGKILL)

    assert (gateway.combo("old"), gateway.combo("new"), gateway.combo("newer")) == (
        LARGE_LARGE,
        SMALL_LARGE,
        SMALL_LARGE,
    )
    sent = [(call.body["model"], call.body.get("temperature")) for call in provider.received[-3:]]
    assert sent == [("large", None), ("large", None), ("large-2", 0)]


@pytest.mark.process
def test_a_restart_keeps_traces_scores_and_the_champion(make_gateway):
    gateway = make_gateway().start()
    for score, combo in ((0, LARGE_LARGE), (1, SMALL_LARGE)):
        gateway.order("promote", combo=combo)
        for n in range(5):
            gateway.call(f"{score}-{n}")
            gateway.feedback(f"{score}-{n}", score)
    before = gateway.status()
    gateway.call("0-0", role="planner")
    gateway.stop()
    assert gateway.process.returncode == 0
    gateway.start()

    after = gateway.status()
    assert after["champion"] == before["champion"] == SMALL_LARGE
    assert sorted((row["scored"], row["score"]) for row in after["combos"]) == [(5, 0), (5, 1)]
    assert len(gateway.session("0-0")["calls"]) == 2


def test_a_session_moves_once_when_its_model_is_removed(make_gateway):
    gateway = make_gateway(champion=SMALL_LARGE).start()
    gateway.call("s")
    gateway.order("promote", combo=LARGE_LARGE)
    del gateway.agent["champion"], gateway.config["models"]["small"]
    gateway.agent["roles"] = {"planner": ["large"], "solver": ["large"]}
    gateway.reload().raise_for_status()

    reply = gateway.call("s", role="planner")

    assert (reply.headers["x-rolecast-model"], reply.headers["x-rolecast-reason"]) == ("large", "repinned")
    assert gateway.session("s")["counted"] is False


def test_a_new_role_is_added_to_open_sessions_without_moving_the_rest(make_gateway):
    gateway = make_gateway().start()
    gateway.call("s")
    gateway.order("promote", combo=SMALL_LARGE)
    gateway.agent["roles"]["critic"] = ["small"]
    gateway.reload().raise_for_status()

    assert gateway.call("s", role="critic").status_code == 200
    assert gateway.combo("s") == LARGE_LARGE | {"critic": "small"}
    assert gateway.status()["champion"] == SMALL_LARGE | {"critic": "small"}


def test_silence_ends_a_pin_only_after_pin_ttl(make_gateway):
    gateway = make_gateway(session_idle="10ms", pin_ttl="3s").start()
    gateway.call("quiet")
    gateway.call("busy")
    gateway.order("promote", combo=SMALL_LARGE)
    for _ in range(8):
        gateway.clock.advance(0.4)
        assert gateway.combo("busy") == LARGE_LARGE

    assert gateway.combo("quiet") == SMALL_LARGE


def test_only_a_rollback_with_evict_moves_open_sessions(make_gateway):
    gateway = make_gateway().start()
    for evict, expected in ((False, SMALL_LARGE), (True, LARGE_LARGE)):
        gateway.order("promote", combo=SMALL_LARGE)
        assert gateway.combo("s") == SMALL_LARGE
        assert gateway.order("rollback", evict=evict).json()["champion"] == LARGE_LARGE
        assert gateway.combo("s") == expected


def test_traffic_flows_while_the_database_is_locked(make_gateway):
    gateway = make_gateway().start()
    gateway.call("known")
    gateway.order("promote", combo=SMALL_LARGE)
    blocker = sqlite3.connect(gateway.folder / "rolecast.db", isolation_level=None)
    blocker.execute("BEGIN IMMEDIATE")

    assert (gateway.combo("known"), gateway.combo("fresh"), gateway.combo("fresh")) == (LARGE_LARGE, *[SMALL_LARGE] * 2)

    blocker.close()
    gateway.until(lambda: len(gateway.session("known")["calls"]) == 2)
    assert gateway.combo("fresh") == SMALL_LARGE
    assert len(gateway.session("fresh")["calls"]) == 3


def test_a_long_queue_that_moves_is_no_outage(database):
    async def burst():
        batcher = DbBatcher("tests", lambda jobs: time.sleep(0.5) or jobs, database.writes, 200)
        try:
            return await asyncio.gather(*(batcher.run(number) for number in range(1000)))
        finally:
            batcher.close()

    assert asyncio.run(burst()) == list(range(1000))


def test_pins_from_different_plans_hold_one_copy_of_their_combo(make_gateway):
    gateway = make_gateway().start()
    before = gateway.server.gateway.routing
    gateway.order("promote", combo=SMALL_LARGE).raise_for_status()
    gateway.order("rollback").raise_for_status()
    after = gateway.server.gateway.routing
    assert after.version("research") > before.version("research")
    assert after.new_pin("research", "b", 0, 0, 0).lineup is before.new_pin("research", "a", 0, 0, 0).lineup
