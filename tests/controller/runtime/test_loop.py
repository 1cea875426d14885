import signal
import time

import pytest

from rolecast.store.trials import load_trials
from support.commands import invoke
from support.gateway import LARGE_LARGE, SMALL_LARGE, write_items

SHORT_SEARCH = {"items": 10, "roles": {"planner": ["large", "small"], "solver": ["large"]}}


def test_a_search_promotes_the_better_combo_and_says_why(evaluated, team, database_url):
    gateway = evaluated()
    gateway.config["database"] = database_url
    gateway.save()
    gateway.start()
    assert gateway.combo("early") == LARGE_LARGE

    promoted = gateway.event("promoted")

    assert (promoted["combo"], promoted["previous"]) == (SMALL_LARGE, LARGE_LARGE)
    comparison = promoted["comparison"]
    assert (comparison["items"], comparison["challenger"]["score"], comparison["champion"]["score"]) == (30, 0.9, 0.2)
    assert 0 < comparison["lower_bound"] < comparison["gain"]
    assert "90.0%" in promoted["message"]
    assert (gateway.combo("early"), gateway.combo("late")) == (LARGE_LARGE, SMALL_LARGE)
    assert len(team.solved) == len(set(team.solved))
    status = gateway.status()
    in_full = sum(0.006 if model == "large" else 0.0006 for cell in team.solved for model in cell[:2])
    billed = in_full - gateway.event("search_finished")["saved_usd"]
    assert (status["phase"], round(status["eval_spent_usd"] - billed, 9)) == ("steady", 0)
    assert sum(row["sessions"] for row in status["combos"]) == 2


@pytest.mark.system
def test_a_new_model_and_a_price_cut_are_acted_on_without_a_restart(evaluated, team):
    gateway = evaluated(objective={"cost_weight": 5}).start()
    gateway.event("promoted")

    team.skill["small", "newcomer"] = 9
    gateway.config["models"]["newcomer"] = {"provider": "mock", "price": {"input": 6, "output": 30}}
    gateway.agent["roles"]["solver"].append("newcomer")
    gateway.save()
    assert gateway.event("search_finished", 2)["reused"] >= 60
    assert gateway.event("model_added")["model"] == "newcomer"
    assert any(solver == "newcomer" for _, solver, _ in team.solved)
    assert gateway.status()["champion"] == SMALL_LARGE

    gateway.call("billed-before")
    gateway.config["models"]["large"]["price"] = {"input": 60, "output": 300}
    gateway.config["models"]["newcomer"]["price"] = {"input": 0.1, "output": 0.1}
    gateway.save()
    assert gateway.event("promoted", 2)["combo"] == {"planner": "small", "solver": "newcomer"}
    assert {event["model"] for event in gateway.events("price_changed")} == {"large", "newcomer"}
    assert gateway.session("billed-before")["cost_usd"] == 0.006
    assert len(team.solved) == len(set(team.solved))


@pytest.mark.system
def test_only_what_a_change_touches_is_run_again(evaluated, provider, team, tmp_path):
    gateway = evaluated(**SHORT_SEARCH).start()
    gateway.event("search_finished")

    def after_reload(search):
        team.solved.clear()
        gateway.reload().raise_for_status()
        return gateway.event("search_finished", search)

    gateway.config["models"]["small"]["params"] = {"reasoning_effort": "low"}
    provider.received.clear()
    after_reload(2)
    planned = {call.body["model"] for call in provider.received if b"planner" in call.raw}
    assert planned == {"small"}

    trials = load_trials(gateway.server.database, "research")
    paid = {(each.combo["planner"], each.combo["solver"], each.item) for each in trials}
    write_items(tmp_path, 10, answer="another answer")
    assert after_reload(3)["estimate"]["score"] < 0.1
    assert not paid & set(team.solved)

    gateway.agent["version"] = "2"
    assert after_reload(4)["reused"] == 0

    assert gateway.order("reselect", discard_since="2020-01-01T00:00:00Z").status_code == 200
    found = gateway.event("search_finished", 5)
    assert (found["reused"], found["reused_calls"]) == (0, 0)


@pytest.mark.process
def test_a_killed_gateway_resumes_its_search(evaluated, team):
    team.delay = 0.05
    gateway = evaluated(eval={"concurrency": 2}).start()
    gateway.until(lambda: len(team.solved) >= 12)

    gateway.restart(signal.SIGKILL)

    assert gateway.event("promoted")["comparison"]["challenger"]["score"] == 0.9
    assert len(team.solved) - len(set(team.solved)) <= 2  # Only trials that were running at the kill.
    assert [len(gateway.events(kind)) for kind in ("search_started", "promoted")] == [1, 1]
    paid = len(team.solved)
    gateway.restart()
    gateway.until(lambda: "rolecast_last_step_timestamp_seconds{" in gateway.http.get("/metrics").text)
    time.sleep(1)  # A search that this step had wrongly started would have paid for a trial by now.
    assert (len(team.solved), gateway.status()["phase"]) == (paid, "steady")


def test_a_canary_serves_its_sessions_before_the_promotion(evaluated):
    gateway = evaluated(guard={"sessions": 8}, explore=0.5, **SHORT_SEARCH).start()
    gateway.event("canary_started")
    assert (gateway.status()["phase"], gateway.status()["challenger"]) == ("canary", SMALL_LARGE)

    canaries = 0
    for n in range(200):
        assert not gateway.events("promoted")
        canaries += gateway.call(f"s{n}").headers["x-rolecast-reason"] == "canary"
        if canaries == 8:
            break

    assert gateway.event("promoted")["canary"]["sessions"] == 8


def test_a_canary_shows_its_evidence_and_an_order_for_another_combo_is_refused(evaluated):
    gateway = evaluated(guard={"sessions": 50}, explore=0.5, **SHORT_SEARCH).start()
    gateway.event("canary_started")
    assert (gateway.status()["canary"]["sessions"], gateway.status()["canary"]["score"]) == (0, None)
    sessions = {"canary": [], "champion": []}
    while min(map(len, sessions.values())) < 4:
        session = f"s{sum(map(len, sessions.values()))}"
        sessions[gateway.call(session).headers["x-rolecast-reason"]].append(session)
    ours, theirs = sessions.values()
    for session, score in ((ours[0], 1), (ours[1], 0.5), (theirs[0], 0.25)):
        gateway.feedback(session, score).raise_for_status()

    gateway.until(lambda: gateway.status()["canary"]["counted"] == 2)
    champion = {"sessions": len(theirs), "scored": 1, "score": 0.25, "error_rate": 0}
    own = {"sessions": len(ours), "scored": 2, "score": 0.75, "error_rate": 0}
    assert gateway.status()["canary"] == own | {"counted": 2, "needed": 50, "champion": champion}
    shown = invoke("status", "--config", gateway.folder / "rolecast.yaml").stdout
    assert f"2 of 50 sessions\n    it        {len(ours)} served, 2 scored at 75.0%, 0.0% with errors" in shown

    assert [gateway.order("reject", combo=combo).status_code for combo in (LARGE_LARGE, "small")] == [409, 400]
    assert gateway.order("reject", combo=SMALL_LARGE).json()["canary"] is None
    gateway.order("promote", combo=SMALL_LARGE).raise_for_status()
    assert gateway.order("rollback", combo=LARGE_LARGE).status_code == 409
    assert gateway.order("rollback", combo=SMALL_LARGE).json()["champion"] == LARGE_LARGE


def test_a_canary_that_does_harm_is_rejected_and_not_proposed_again(evaluated):
    gateway = evaluated(guard={"sessions": 20}, explore=0.5, **SHORT_SEARCH).start()
    gateway.event("canary_started")

    for n in range(80):
        gateway.feedback(f"s{n}", float(gateway.combo(f"s{n}") == LARGE_LARGE))

    assert "did worse" in gateway.event("rejected")["message"]
    gateway.order("reselect")
    assert gateway.event("search_finished", 2)["best"] != SMALL_LARGE
    assert gateway.status()["champion"] == LARGE_LARGE


def test_a_canary_without_traffic_awaits_approval(evaluated):
    gateway = evaluated(explore=0.1, guard={"sessions": 5, "timeout": "500ms"}, **SHORT_SEARCH).start()

    assert "guard.timeout" in gateway.event("awaiting_approval")["message"]
    assert gateway.order("promote").json()["champion"] == SMALL_LARGE


def test_a_combo_that_was_rolled_back_is_not_promoted_again(evaluated):
    gateway = evaluated(**SHORT_SEARCH).start()
    gateway.event("promoted")

    gateway.order("rollback").raise_for_status()
    gateway.order("reselect").raise_for_status()

    assert gateway.event("search_finished", 2)["best"] != SMALL_LARGE
    assert gateway.status()["champion"] != SMALL_LARGE


def test_hold_and_freeze_stop_evals(evaluated, team):
    gateway = evaluated(items=10, hold={"planner": "small", "solver": "small"}).start()
    assert gateway.combo("held") == gateway.status()["champion"] == gateway.agent["hold"]
    assert gateway.order("promote", combo=SMALL_LARGE).status_code == gateway.order("reselect").status_code == 409

    gateway.order("freeze")
    del gateway.agent["hold"]
    gateway.reload()
    gateway.settle()
    assert (gateway.status()["phase"], team.solved) == ("frozen", [])

    gateway.order("promote", combo={"planner": "large", "solver": "small"})
    gateway.order("unfreeze")
    assert gateway.event("promoted", 2)["combo"] == SMALL_LARGE
