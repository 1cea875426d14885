"""A breach counts against its combo: in searches and in live traffic, with simulated providers."""

import time
from dataclasses import replace
from itertools import count
from statistics import fmean

import aiohttp
import pytest
from aiohttp import web
from live_world import AGENT, Result, World, settings_for

from rolecast.config.prices import Usage
from rolecast.controller.exploration.evidence import gather, scored_share, with_zeros
from rolecast.controller.rollout.live.canary import canary_of
from rolecast.controller.rollout.promotion import begin_ab_test
from rolecast.controller.rollout.state import Transaction
from rolecast.evaluator.trials.session_budgets import budgets_mark, demand_of, under_budgets
from rolecast.store.calls import Call
from rolecast.store.sessions import zeros_for
from rolecast.store.trials import Billed, TrialRecord
from support.gateway import HELLO, write_items
from support.provider import say

SMALL, LARGE = {"solver": "small"}, {"solver": "large"}


async def looping_agent(request, body):
    """It asks the large model once and the small one five times, gives up at an error, and always answers rightly."""
    if "model" in body:
        return await say(request, body, '{"score": 1}')
    url, headers = f"{body['base_url']}/chat/completions", {"authorization": f"Bearer {body['api_key']}"}
    async with aiohttp.ClientSession(headers=headers) as http:
        for _ in range(5):
            async with http.post(url, json={"model": "research/solver", "messages": HELLO}) as reply:
                if not reply.ok or (await reply.json())["model"] == "large":
                    break
    return web.json_response({"output": f"answer {body['input']}"})


def test_a_combo_that_loops_loses_a_search_until_the_budget_is_raised(make_gateway, provider, tmp_path):
    provider.answer = looping_agent
    write_items(tmp_path, 10)
    spec = {"dataset": "cases.jsonl", "budget_usd": 5, "concurrency": 8, "url": f"{provider.url}/looping"}
    budgets = {"roles": {"solver": {"calls": 3}}}
    gateway = make_gateway(roles={"solver": ["small", "large"]}, eval=spec, guard={"sessions": 0}, budgets=budgets)
    gateway.start()

    assert gateway.event("promoted")["combo"] == LARGE
    finished = gateway.event("search_finished")
    assert (finished["failed"], finished["unmeasured"], finished["problem"]) == (10, 0, None)
    assert "broke a budget in 10" in finished["message"]
    lost = gateway.http.get("/api/agents/research/sessions?reason=eval&model=small").json()["sessions"]
    trial = gateway.session(lost[0]["session"])
    assert (trial["score"], trial["breach"], len(trial["calls"])) == (0, "solver.calls", 4)
    assert "budgets.roles.solver.calls" in trial["trial"]["reason"]

    provider.received.clear()
    budgets["roles"]["solver"]["calls"] = 5
    gateway.reload().raise_for_status()

    finished = gateway.event("search_finished", 2)
    assert (finished["best"], finished["failed"]) == (SMALL, 0)
    assert {each.body.get("model") for each in provider.received} == {None, "small"}


@pytest.mark.system
def test_a_combo_that_loops_loses_live_whatever_its_feedback(make_gateway, provider):
    provider.answer = looping_agent
    judge = {"model": "large", "sample": 1}
    gateway = make_gateway(roles={"solver": ["small", "large"]}, explore=0.5, budgets={"session": {"calls": 1}})
    gateway.agent.update(judge=judge, objective={"source": "feedback"})
    gateway.save()
    gateway.start()

    deadline = time.monotonic() + 90
    for name in map(str, count()):
        if gateway.combo(name) == SMALL:
            looped = name
            assert gateway.call(name).status_code == 402
        gateway.http.post("/v1/sessions/end", json={"agent": "research", "session": name, "score": 1})
        gateway.step()
        if (status := gateway.status())["champion"] == LARGE:
            break
        assert time.monotonic() < deadline, status

    small, large = sorted(status["combos"], key=lambda each: each["combo"] == LARGE)
    assert (small["score"], small["breaches"], small["errors"]) == (0, small["sessions"], small["sessions"])
    assert (large["score"], large["breaches"]) == (1, 0)
    gateway.until(lambda: gateway.session(looped)["judge"]["state"] == "skipped")
    assert not gateway.events("candidate_unfit")


def world_where_b_loops(breaching, scored, **agent):
    def serve(combo, random):
        breached = random.random() < breaching[combo["solver"]]
        return Result(1.0 if random.random() < scored else None, breached=breached)

    return World(settings_for({"solver": "ab"}, **agent), serve, 0, step_every=100)


@pytest.mark.parametrize("scored", [1, 0.1])
def test_a_breach_weighs_like_its_true_share(scored):
    world = world_where_b_loops({"a": 0.3}, scored, explore=0)
    world.run(3000)
    turn = Transaction(AGENT, world.settings, world.state, world.now)

    (record,) = gather(turn, world.traffic).values()
    assert with_zeros(record, scored_share([record])).mean == pytest.approx(0.7, abs=0.04)

    begin_ab_test(turn, {"solver": "b"}, "live", "")
    world.state.challenge.since = 0
    as_a_canary = canary_of(turn, world.state.challenge, _AsCanary(world, world.state.challenge.arm)).challenger
    assert fmean(each.score for each in as_a_canary if each.score is not None) == pytest.approx(0.7, abs=0.04)
    assert zeros_for(30, 70 * scored, 100) == 30 * scored


class _AsCanary:
    def __init__(self, world, arm):
        self.sessions = [each._replace(arm=arm) for each in world.traffic.latest("champion", 0, 3000)]

    def latest(self, reason, since, limit):
        return self.sessions if reason == "canary" else []


@pytest.mark.parametrize(("scored", "alarms"), [(0.5, {"errors", "quality"}), (0, {"errors"})])
def test_a_champion_that_starts_to_loop_raises_the_alarm(scored, alarms):
    breaching = {"a": 0}
    world = world_where_b_loops(breaching, scored, explore=0)
    world.run(1000)
    breaching["a"] = 0.4
    world.run(1000)

    assert set(world.state.regressions) == alarms


def trial_under(settings, *starts, **changes):
    """Each call takes a second, and has 100 output tokens for $0.0001."""
    usage = Usage(0, 100)
    head = "", AGENT, "s", "eval", 1, "solver", "a", "", "", None, "chat", False, 200, "ok"
    calls = [Call(*head, usage, 10**5, False, at, 1) for at in starts]
    billed, combo = (Billed("solver", "a", usage),) * len(calls), {"solver": "a"}
    figures = 1.0, None, "", billed, 10**5 * len(calls), len(calls), 0
    record = TrialRecord(AGENT, "", combo, "1", "1", 1, "s", "answered", "", *figures)
    return replace(record, budgets=budgets_mark(settings, AGENT, combo), demand=demand_of(calls), **changes)


def with_budget(price=1, **limits):
    return settings_for({"solver": "a"}, {"a": (1, price)}, budgets={"roles": {"solver": limits}})


BREACHED = {"status": "failed", "score": 0.0, "breach": "solver.calls"}


@pytest.mark.parametrize(
    ("starts", "changes", "today", "score"),
    [
        ((0, 1, 2), {}, {"calls": 3}, 1),
        ((0, 0, 0), {}, {"calls": 2}, 0),
        ((0, 1, 2), {}, {"output_tokens": 201}, 1),
        ((0, 1, 2), {}, {"output_tokens": 200}, 0),
        ((0, 0, 0), {}, {"output_tokens": 1}, 1),
        ((0, 1, 2), {}, {"cost_usd": 0.0002}, 0),
        ((0, 1, 2), {}, {"cost_usd": 0.001, "price": 2}, 1),
        ((0, 1, 2), {}, {"cost_usd": 0.0003, "price": 2}, None),
        ((0, 1, 2), {}, {"seconds": 2.5}, 1),
        ((0, 1, 2), {}, {"seconds": 2}, None),
        ((0, 1, 2), BREACHED, {"calls": 9}, 0),
        ((0, 1, 2), BREACHED, {"calls": 1}, 0),
        ((0, 1, 2), BREACHED, {"calls": 10}, None),
        ((0, 1, 2), BREACHED, {}, None),
        ((0, 1, 2), {"status": "imported"}, {"output_tokens": 301}, 1),
        ((0, 1, 2), {"status": "imported"}, {"calls": 50}, None),
    ],
)
def test_a_stored_trial_holds_scores_0_or_runs_again_under_other_budgets(starts, changes, today, score):
    record = under_budgets(trial_under(with_budget(calls=9), *starts, **changes), with_budget(**today), AGENT)

    assert (record and record.score) == score
