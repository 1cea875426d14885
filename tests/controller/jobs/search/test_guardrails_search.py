"""Guardrails on the eval set. Every combo is equally right, and those in `models.rude` add an insult."""

import json
from datetime import UTC, datetime

import pytest
from aiohttp import web

from rolecast.config import retirement
from rolecast.config.catalog import ModelInfo
from support.provider import say

LARGE, MEDIUM, SMALL = ({"planner": "large", "solver": model} for model in ("large", "medium", "small"))
BY_SCORER = {"polite": {"scorer": "checks:polite", "max_drop": 0.5}}
BY_JUDGE = {"polite": {"rubric": "Is it polite?", "max_drop": 0.5}}
CHECKS = """
def polite(output, expected):
    return "fool" not in output

def broken(output, expected):
    raise KeyError("tone")
"""


class Models:
    def __init__(self):
        self.rude, self.judged, self.judge_is_down = lambda model, item: model == "small", 0, False
        self.right = lambda model, item: item % 10 > 0

    async def __call__(self, request, body):
        text = body["messages"][-1]["content"]
        if body["model"] == "judge":
            self.judged += 1
            verdict = json.dumps({"reason": "As read.", "score": int("fool" not in text)})
            return web.json_response({}, status=503) if self.judge_is_down else await say(request, body, verdict)
        role, item = text.split()
        answer = f"answer {item}" if self.right(body["model"], int(item)) else "no idea"
        insult = ", you fool" if self.rude(body["model"], int(item)) else ""
        return await say(request, body, item if role == "planner" else answer + insult)


@pytest.fixture
def models(provider):
    provider.answer = Models()
    return provider.answer


@pytest.fixture
def guarded(evaluated, models, tmp_path):
    def make(guardrails, items=10, eval=None, **agent):
        (tmp_path / "checks.py").write_text(CHECKS)
        agent = {"roles": {"planner": ["large"], "solver": ["large", "medium", "small"]}, "margin": 0.5} | agent
        judge = {"model": "judge", "rubric": "Is it right?"}
        gateway = evaluated(items, {"scorer": "contains"} | (eval or {}), guardrails=guardrails, judge=judge, **agent)
        for model in ("medium", "judge"):
            gateway.config["models"][model] = {"provider": "mock", "price": {"input": 1, "output": 5}}
        gateway.save()
        return gateway

    return make


def settled(gateway):
    gateway.start().settle()
    return gateway


@pytest.mark.system
def test_the_search_finds_the_cheapest_combo_that_keeps_the_guardrail(guarded):
    gateway = settled(guarded(BY_SCORER))

    status, finished = gateway.status(), gateway.event("search_finished")
    assert status["champion"] == MEDIUM
    assert [each["combo"] for each in finished["set_aside"]] == [SMALL]
    assert "set aside. On the guardrail `polite` it is 100.0 points lower" in finished["message"]
    assert status["guardrails"][0]["champion"]["eval"] == {"mean": 1, "count": 10}

    combos = gateway.http.get("/api/agents/research/report").json()["combos"]
    assert [each["combo"] for each in combos if each["on_frontier"]] == [MEDIUM]
    assert [(each["combo"], each["set_aside"]) for each in combos if each["unavailable"]] == [(SMALL, "polite")]
    printed = gateway.run("report").stdout
    assert "set aside" in printed
    assert "cannot serve" not in printed

    compared = gateway.http.get("/api/agents/research/compare?combo=solver=small").json()
    first = compared["items"][0]
    assert (first["outcome"], first["ours"]["score"]) == ("loss", first["theirs"]["score"])
    assert [first[side]["guardrails"]["polite"]["score"] for side in ("ours", "theirs")] == [0, 1]
    assert "100.0% in 10 eval items" in gateway.run("status").stdout
    report = gateway.http.get("/api/agents/research/report").json()
    means = {each["combo"]["solver"]: each["guardrails"]["polite"]["mean"] for each in report["combos"]}
    assert (means, report["winner"]) == ({"large": 1, "medium": 1, "small": 0}, MEDIUM)
    assert "100.0% (10)" in gateway.run("report").stdout
    assert "It breaks a guardrail on the eval set" in gateway.order("preview", command="promote", combo=SMALL).text
    assert gateway.status()["champion"] == MEDIUM


@pytest.mark.system
def test_a_new_or_changed_guardrail_scores_stored_answers_and_runs_none_again(guarded, models, provider):
    gateway = settled(guarded({}, promotion="approve"))
    assert gateway.status()["challenger"] == SMALL

    def change(**guardrail):
        before = len(provider.trials), models.judged
        gateway.agent["guardrails"] = {"polite": BY_JUDGE["polite"] | guardrail}
        gateway.reload().raise_for_status()
        gateway.settle()
        return len(provider.trials) - before[0], models.judged - before[1]

    assert change()[1] == 30
    assert (len(provider.trials), gateway.status()["challenger"]) == (30, MEDIUM)
    assert gateway.event("search_finished", 2)["spent_usd"] >= 30 * 0.002 - 1e-9
    assert change(max_drop=0.6) == (0, 0)
    assert gateway.status()["comparison"]["guardrails"][0]["max_drop"] == 0.6
    assert change(rubric="Is it courteous?") == (0, 30)

    gateway.agent["eval"] |= {"budget_usd": 0.02, "monthly_budget_usd": 5}
    trials, judged = change(rubric="Is it kind?")
    finished = gateway.event("search_finished", 5)
    assert (trials, finished["stop_reason"]) == (0, "budget")
    assert 0 < judged * 0.002 == pytest.approx(finished["spent_usd"])
    assert finished["spent_usd"] <= 0.02


@pytest.mark.parametrize(
    ("guardrail", "why", "problem"),
    [
        ({"scorer": "checks:polite", "max_drop": 0.05}, "it is equal, but could be up to", None),
        ({}, "There are no scores for the guardrail `polite`", None),
        ({"scorer": "checks:broken"}, "There are no scores", "raised KeyError"),
        ({"rubric": "Is it polite?"}, "There are no scores", "failed with status 503"),
    ],
)
@pytest.mark.system
def test_a_guardrail_that_is_not_shown_to_hold_keeps_a_challenger_waiting(guarded, models, guardrail, why, problem):
    models.judge_is_down = True
    gateway = guarded({"polite": guardrail}, roles={"planner": ["large"], "solver": ["large", "medium"]})

    assert why in gateway.start().event("awaiting_approval")["message"]
    status = gateway.status()
    assert (status["champion"], status["challenger"], status["comparison"]["verdict"]) == (LARGE, MEDIUM, "unproven")
    assert problem in status["problem"] if problem else status["problem"] is None


@pytest.mark.system
def test_a_segment_goes_on_to_the_cheapest_combo_that_is_safe_there(guarded, models, tmp_path):
    gateway = guarded(BY_SCORER, eval={"concurrency": 1}, segments=["billing"])  # One order of trials in every run.
    items = ({"id": n, "input": str(n), "expected": f"answer {n}", "segment": "billing" * (n < 12)} for n in range(30))
    (tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, items)))
    models.right = lambda model, item: (model == "large") == (item >= 12)
    models.rude = lambda model, item: model == "small" and item < 12

    status = settled(gateway).status()

    assert (status["champion"], status["segments"]["billing"]["champion"]) == (LARGE, MEDIUM)
    found = gateway.event("search_finished")
    assert (found["set_aside"], found["segments"]["billing"]["set_aside"][0]["combo"]) == ([], SMALL)


@pytest.mark.system
def test_a_recheck_finds_a_drop_in_the_guardrail_alone(guarded, models):
    roles = {"planner": ["large"], "solver": ["large", "medium"]}
    gateway = settled(guarded(BY_JUDGE, 20, {"recheck": {"every": "1h"}}, roles=roles))
    models.rude = lambda model, item: True
    gateway.clock.advance(3600)

    found = gateway.event("regression")

    assert [found[key] for key in ("kind", "guardrail", "source", "before", "after")] == [
        "guardrail", "polite", "eval", 1, 0,
    ]  # fmt: skip
    assert gateway.status()["guardrails"][0]["regressed"]


@pytest.mark.system
@pytest.mark.parametrize(("rude", "phase"), [({"small"}, "steady"), ({"small", "medium"}, "awaiting_approval")])
def test_a_successor_that_breaks_a_guardrail_needs_an_operator(guarded, models, monkeypatch, rude, phase):
    models.rude = lambda model, item: model in rude and (model == "small" or item % 5 > 0)
    models.right = lambda model, item: item < (9 if model == "large" else 6)
    roles = {"planner": ["medium"], "solver": ["large", "medium", "small"]}
    gateway = guarded(BY_JUDGE, roles=roles)
    end = str(datetime.fromtimestamp(gateway.clock() + 62 * 86400, UTC).date())
    monkeypatch.setattr(retirement, "model_info", lambda _, name: ModelInfo(deprecation_date={"large": end}.get(name)))
    settled(gateway)

    assert gateway.status()["champion"]["solver"] == "large"
    gateway.clock.advance(3 * 86400)
    gateway.settle()

    status = gateway.status()
    assert status["phase"] == phase
    assert (status["challenger"] or status["champion"])["solver"] == "medium"
