"""A search whose evidence cannot tell combos apart decides nothing, says why, and goes on once that is mended."""

import json

import pytest
from aiohttp import web

from rolecast.controller.jobs.search.comparison import is_cut_short
from rolecast.controller.rollout.state import Comparison, Measured
from rolecast.store.trials import load_trials
from support.gateway import LARGE_LARGE, SMALL_LARGE, wait_for
from support.provider import Team, say

TWO_COMBOS = {"planner": ["large", "small"], "solver": ["large"]}
BOTH_RIGHT = {("large", "large"): 10, ("small", "large"): 10}


def answering(team, change):
    """The team's solver, with its answer to each item changed."""

    async def answer(request, body):
        role, *rest = body["messages"][-1]["content"].split()
        if role != "solver":
            return await team(request, body)
        team.solved.append((rest[0], body["model"], rest[1]))
        return await say(request, body, change(int(rest[1])))

    return answer


def write_numbers(folder):
    items = (json.dumps({"id": n, "input": str(n), "expected": str(n)}) for n in range(60))
    (folder / "cases.jsonl").write_text("\n".join(items))


@pytest.mark.system
def test_a_scorer_that_does_not_fit_stops_the_search_and_the_named_one_reuses_its_outputs(
    evaluated, provider, team, tmp_path
):
    provider.answer = answering(team, lambda n: "7" if n == 7 else f"By sk-provider-secret I get {n} of them.")
    gateway = evaluated(roles=TWO_COMBOS, eval={"scorer": "exact"})
    gateway.config["alerts"] = {"webhook": f"{provider.url}/hook"}
    gateway.save()
    write_numbers(tmp_path)
    problem = gateway.start().event("problem")
    gateway.settle()

    status = gateway.status()
    assert (status["champion"], status["challenger"], problem["flaw"]) == (LARGE_LARGE, None, "floor")
    assert status["problem"] in problem["message"]
    assert all(words in status["problem"] for words in ("By [provider key] I get", "`expected` is", "`scorer: number`"))
    assert len(team.solved) <= 70
    assert wait_for(lambda: [call for call in provider.received if call.body.get("kind") == "problem"])

    gateway.agent["eval"]["scorer"] = "number"
    gateway.reload()

    assert gateway.event("promoted")["comparison"]["too_easy"]
    assert "too easy to show a loss" in gateway.event("search_finished", 2)["message"]
    assert (gateway.status()["problem"], len(gateway.events("problem_cleared"))) == (None, 1)
    assert len(team.solved) == len(set(team.solved))


def test_no_text_is_quoted_where_none_may_be_stored(evaluated, provider):
    provider.answer = Team(dict.fromkeys(BOTH_RIGHT, 0))
    gateway = evaluated(items=3, roles=TWO_COMBOS)
    gateway.config["traces"] = {"content": "none"}
    gateway.save()

    message = gateway.start().event("problem")["message"]

    assert "traces.content" in message
    assert "no idea" not in message


@pytest.mark.system
def test_a_harness_that_crashes_leaves_no_zeros_behind(evaluated, provider, team, tmp_path):
    async def unreadable(request, body):
        is_solver = body["messages"][-1]["content"].startswith("solver")
        return web.json_response({"choices": []}) if is_solver else await team(request, body)

    provider.answer = unreadable
    gateway = evaluated(items=60, roles=TWO_COMBOS, interval="1h").start()

    found = gateway.event("search_finished")
    assert (found["best"], found["flaw"], gateway.status()["challenger"]) == (None, "failing", None)
    assert found["problem"].startswith("every trial failed")
    assert "`expected` is 'answer " in found["problem"]
    assert found["trials"] <= 45
    assert {trial.score for trial in load_trials(gateway.server.database, "research")} == {None}

    provider.answer = team
    gateway.clock.advance(3600)
    assert gateway.event("promoted")["comparison"]["challenger"]["score"] == 0.9
    assert gateway.status()["problem"] is None


@pytest.mark.parametrize(("crashing", "flaw"), [({"large", "small", "new"}, "failing"), ({"new"}, None)])
@pytest.mark.system
def test_stored_trials_do_not_hide_a_harness_that_has_broken_since(evaluated, provider, team, crashing, flaw):
    async def unreadable(request, body):
        return web.json_response({"choices": []}) if body["model"] in crashing else await team(request, body)

    gateway = evaluated(items=20, roles=TWO_COMBOS, interval="1h").start()
    gateway.settle()
    provider.answer = unreadable
    gateway.config["models"]["new"] = gateway.config["models"]["small"] | {"price": {"input": 0.1, "output": 0.5}}
    gateway.config["agents"]["research"]["roles"] = TWO_COMBOS | {"planner": ["large", "small", "new"]}
    gateway.save()
    gateway.settle()

    assert [each["flaw"] for each in gateway.events("search_finished")] == [None, flaw]
    trials = load_trials(gateway.server.database, "research")
    assert {trial.score for trial in trials if trial.combo["planner"] == "new"} == {None if flaw else 0}
    assert all(trial.status == "answered" for trial in trials if trial.combo["planner"] != "new")

    if flaw:  # The unreadable replies are not reused.
        provider.answer = team
        gateway.clock.advance(86400)
        assert gateway.event("search_finished", 3)["failed"] == 0


@pytest.mark.parametrize(("right", "wrong", "flaw"), [(0.8, 0.8, "constant"), (1, 1, "constant"), (1, 0, None)])
@pytest.mark.system
def test_a_judge_counts_only_if_it_can_give_less(evaluated, provider, right, wrong, flaw):
    team = Team(BOTH_RIGHT)

    async def answer(request, body):
        if body["model"] != "referee":
            return await team(request, body)
        score = wrong if "no idea" in body["messages"][1]["content"] else right
        return await say(request, body, json.dumps({"score": score}))

    provider.answer = answer
    gateway = evaluated(items=5, eval={"scorer": "judge"}, judge={"model": "referee"}, roles=TWO_COMBOS)
    gateway.config["models"]["referee"] = {"provider": "mock", "price": {"input": 1, "output": 0}}
    gateway.save()

    found = gateway.start().event("search_finished")

    assert (found["flaw"], found["too_easy"], found["best"]) == (flaw, not flaw, None if flaw else SMALL_LARGE)
    assert found["spent_usd"] == pytest.approx(gateway.status()["eval_spent_usd"])
    assert not flaw or f"The judge gave {right} to" in gateway.status()["problem"]


def test_a_comparison_that_faults_cut_short_is_finished_first(evaluated, provider, team):
    async def refuses_some(request, body):
        role, *rest = body["messages"][-1]["content"].split()
        is_lost = role == "solver" and rest[0] == "small" and int(rest[1]) % 4 == 3
        return web.json_response({}, status=500) if is_lost else await team(request, body)

    provider.answer = refuses_some
    gateway = evaluated(items=12, roles=TWO_COMBOS, interval="1h").start()

    found = gateway.event("search_finished")
    assert (found["flaw"], found["comparison"], gateway.status()["challenger"]) == ("cut_short", None, None)
    assert gateway.status()["champion"] == LARGE_LARGE

    provider.answer = team
    gateway.clock.advance(3600)
    assert gateway.event("promoted")["comparison"]["items"] == 12


@pytest.mark.system
def test_a_segment_at_the_floor_is_named_and_the_rest_is_decided(evaluated, team, tmp_path):
    gateway = evaluated(roles=TWO_COMBOS, segments=["sound", "odd"])
    items = [{"id": n, "input": str(n), "expected": f"answer {n}", "segment": "sound"} for n in range(30)]
    items += [{"id": n, "input": str(n), "expected": "never", "segment": "odd"} for n in range(30, 40)]
    (tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, items)))

    assert gateway.start().event("promoted")["combo"] == SMALL_LARGE
    assert gateway.event("problem")["segment"] == "odd"


@pytest.mark.parametrize(
    ("missing", "is_starved", "may_finish", "is_short"),
    [(92, True, True, True), (1, True, False, True), (5, False, True, False), (6, False, True, True),
     (10, False, False, False), (11, False, False, True)],
)  # fmt: skip
def test_how_many_of_100_items_may_be_missing(missing, is_starved, may_finish, is_short):
    side = Measured(0.8, 0.01, 1)
    comparison = Comparison(100 - missing, side, side, 0, 0, -0.1, "cheaper", missing=missing)
    assert is_cut_short(comparison, is_starved=is_starved, may_finish=may_finish) == is_short
