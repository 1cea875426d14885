"""From a skipped role to a variant that is told to delegate, with simulated models."""

import json
from dataclasses import replace

import aiohttp
import msgspec
import pytest
from aiohttp import web
from ruamel.yaml import YAML

from rolecast.bandit.objective import Objective
from rolecast.config.errors import InputError
from rolecast.config.load import load
from rolecast.config.prices import Usage
from rolecast.controller.api.export.champion import as_env, as_markdown, champion_export
from rolecast.controller.api.public_models import public_entries
from rolecast.evaluator.audit.audit import audit
from rolecast.evaluator.audit.report import WhatIf
from rolecast.evaluator.audit.results import ComboRow, Results, SessionRun, Tariff
from rolecast.evaluator.trials.plan import load_plan
from rolecast.store.trials import Billed
from support.commands import invoke
from support.gateway import write_items
from support.provider import say

PRICE = {"input": 3, "output": 15, "above": {"1000": {"input": 6, "output": 30}}}


def paste(config, snippet):
    def merge(into, more):
        for key, value in more.items():
            into[key] = merge(into.get(key, {}), value) if isinstance(value, dict) else value
        return into

    return merge(config, YAML(typ="safe").load(snippet))


@pytest.mark.system
def test_a_planner_that_skips_is_told_to_delegate_and_its_variant_is_promoted(make_gateway, provider, tmp_path):
    async def answer(request, body):
        """The large planner answers by itself, badly, unless it is told of the solver. The small one plans badly."""
        if request.path == "/skipping-agent":
            plan = await ask(body, "planner", body["input"])
            return web.json_response({"output": await ask(body, "solver", plan) if "plan" in plan else plan})
        *system, user = (message["content"] for message in body["messages"])
        if "plan" in user:
            return await say(request, body, user.replace("plan", "answer"))
        if body["model"] == "small":
            return await say(request, body, f"plan {user}" if int(user) % 2 else "plan nothing")
        is_told = any("solver" in text for text in system)
        return await say(request, body, f"plan {user}" if is_told else f"answer {user}" if int(user) % 4 == 0 else "no")

    async def ask(trial, role, text):
        body = {"model": f"research/{role}", "messages": [{"role": "user", "content": text}]}
        async with aiohttp.request("POST", f"{trial['base_url']}/chat/completions", json=body) as reply:
            return (await reply.json())["choices"][0]["message"]["content"]

    provider.answer = answer
    write_items(tmp_path, 32)
    spec = {"dataset": "cases.jsonl", "url": f"{provider.url}/skipping-agent", "budget_usd": 10, "concurrency": 16}
    gateway = make_gateway(roles={"planner": ["large", "small"], "solver": ["small"]}, eval=spec).start()
    gateway.event("search_finished")

    def report():
        return json.loads(invoke("report", "--json", "-c", tmp_path / "rolecast.yaml").stdout)

    before = report()
    (skip,) = before["skipped"]
    assert "suggested variant large-delegating" in before["summary"][1]

    paste(gateway.config, skip["suggestion"])
    gateway.reload().raise_for_status()

    gateway.until(lambda: gateway.status()["champion"]["planner"] == "large-delegating")
    after = report()
    assert [skip["suggestion"] for skip in after["skipped"]] == [""]
    assert "calls the solver in 100% of sessions, and large-delegating + small scores 100%" in after["summary"][1]
    assert after["summary"][1].endswith("the prompt was at fault.")


@pytest.fixture
def project(tmp_path):
    """Saves `project.config`, and loads it."""

    def project():
        (tmp_path / "rolecast.yaml").write_text(json.dumps(project.config))
        return load(tmp_path / "rolecast.yaml")

    project.config = {
        "providers": {"here": {"protocol": "openai", "base_url": "http://127.0.0.1:1/v1"}},
        "models": {key: {"provider": "here", "price": PRICE} for key in ("big", "small")},
        "agents": {"a": {"roles": {"planner": ["big", "small"], "solver": ["small"]}}},
    }
    return project


def audited(planners, entries):
    """`planners` gives each one's score, whether it calls the solver, and perhaps that a budget stops it."""

    def row(planner, score, delegates, breached=False):
        combo = {"planner": planner, "solver": "small"}
        calls = tuple(Billed(role, model, Usage(1, 1)) for role, model in combo.items())[: 1 + delegates]
        return ComboRow(
            combo, [SessionRun(0.01, calls, item=str(item), score=score, breached=breached) for item in range(30)]
        )

    rows = [row(planner, *facts) for planner, facts in planners.items() if facts]
    results = Results("a", "eval", {"planner": list(planners), "solver": ["small"]}, rows, Tariff())
    return audit(replace(results, entries=entries), Objective(), WhatIf())


SKIPPING = {"big": (0.3, False), "small": (0.6, True)}


def test_a_planner_that_a_budget_stops_is_not_said_to_skip():
    assert len(audited(SKIPPING | {"big": (0.0, False)}, {}).skipped) == 1
    assert audited(SKIPPING | {"big": (0.0, False, True)}, {}).skipped == ()


def test_the_variant_is_the_same_model_under_a_free_key_and_has_no_secret(project):
    params = {"temperature": 0, "api_key": "hush-hush", "api_base": "https://me:hush@example.com", "stop": ["no"]}
    project.config["models"]["big"] = {
        "litellm": "gemini/x",
        "params": params,
        "price": PRICE,
        "instructions": "Be: #1",
    }
    project.config["models"]["big-delegating"] = project.config["models"]["small"]

    (skip,) = audited(SKIPPING, public_entries(project())).skipped
    paste(project.config, skip.suggestion)

    assert "hush" not in skip.suggestion
    assert "# Copy api_key, api_base from the params of big" in skip.suggestion
    settings = project()
    original, variant = settings.models["big"], settings.models["big-delegating-2"]
    assert (variant.name, variant.price) == (original.name, original.price)
    assert variant.params == {"temperature": 0, "stop": ["no"]}
    assert variant.instructions.startswith("Be: #1\n\n")
    assert settings.agents["a"].roles["planner"] == ("big", "small", "big-delegating-2")


@pytest.mark.parametrize("is_table", [False, True])
@pytest.mark.parametrize(
    ("result", "lesson"),
    [
        (None, "too few results yet"),
        ((0.0, False, True), "too few results yet"),
        ((0.3, False), "still skips the solver in every session: the model is at fault"),
        ((0.3, True), "delegating is not shown to score better"),
        ((0.9, True), "scores 90%, against 30% untold: the prompt was at fault."),
    ],
)
def test_once_there_is_a_variant_its_lesson_is_told_and_no_other_is_suggested(project, is_table, result, lesson):
    (skip,) = audited(SKIPPING, {} if is_table else public_entries(project())).skipped
    paste(project.config, skip.suggestion)
    assert ("PROVIDER" in skip.suggestion) == is_table

    report = audited(SKIPPING | {"big-delegating": result}, {} if is_table else public_entries(project()))

    assert sum(lesson in sentence for sentence in report.summary) == 1
    assert not any(skip.suggestion for skip in report.skipped)


@pytest.mark.parametrize("setting", [{"instructions": "Delegate."}, {"advisor": {"model": "small"}}])
def test_a_variant_is_not_the_plain_model_to_evidence_or_exports(project, tmp_path, setting):
    write_items(tmp_path, 1)
    (tmp_path / "old.csv").write_text("item,role:planner,role:solver,score,cost_usd\n0,big-1,small,1,0.1\n")
    spec = {"dataset": "cases.jsonl", "run": "true", "budget_usd": 1}
    project.config["agents"]["a"] |= {"eval": spec, "evidence": "old.csv"}
    project.config["models"]["big"]["name"] = "big-1"
    plain, combo = project(), {"planner": "big", "solver": "small"}
    assert len(load_plan(plain, "a").evidence) == 1

    project.config["models"]["big"] |= setting

    assert project().arm("a", combo) != plain.arm("a", combo)
    with pytest.raises(InputError, match="none of its combos"):
        load_plan(project(), "a")
    cast, (name,) = champion_export(project(), "a", combo, ()), setting
    roles = msgspec.to_builtins(cast)["roles"]
    assert roles["planner"].keys() - roles["solver"].keys() == {name}
    assert f"SOLVER_{name.upper()}=''" in as_env(cast)
    assert f"PLANNER_{name.upper()}=''" not in as_env(cast)
    assert as_markdown(cast)[2].endswith(("told `Delegate.`)", "advised by `small`)"))
