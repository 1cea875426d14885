import asyncio
import json
from functools import partial
from xml.etree import ElementTree

import pytest
from aiohttp import web

from rolecast.cli.commands.gate import measure
from rolecast.cli.commands.gate.reports import as_junit, as_markdown
from rolecast.evaluator.gate.checks import Check
from rolecast.evaluator.gate.outcome import Loss, Outcome
from support.gateway import LARGE_LARGE, SMALL_LARGE, write_items
from support.provider import USAGE, say

REPORTS = ("--markdown", "gate.md", "--junit", "gate.xml")


@pytest.fixture(autouse=True)
def retries_without_waiting(monkeypatch):
    monkeypatch.setattr(measure, "GateTrials", partial(measure.GateTrials, sleep=lambda seconds: asyncio.sleep(0)))


@pytest.fixture
def saved(evaluated):
    """Makes a project whose baseline ran a combo that scores 90%, and that is not the config's first."""

    def make(items=10, **options):
        project = evaluated(items=items, **options)
        result = project.run("gate", "--save", "base.json", "--combo", "planner=small,solver=large")
        assert result.returncode == 0, result.stdout + result.stderr
        return project

    return make


def compare(project, *options):
    project.save()
    result = project.run("gate", "--baseline", "base.json", "--json", "--max-latency-rise", "inf", *options)
    found = json.loads(result.stdout)
    assert result.returncode == {"passed": 0, "regressed": 1, "unmeasured": 2}[found["verdict"]]
    return found | {"regressed": [check["name"] for check in found["checks"] if check["regressed"]]}


@pytest.mark.system
def test_an_unchanged_agent_runs_afresh_and_passes_with_no_database(saved, provider):
    project = saved()
    result = project.run("gate", "--baseline", "base.json", "--max-latency-rise", "inf", *REPORTS)

    assert result.returncode == 0, result.stdout + result.stderr
    assert "planner=small, solver=large (the baseline's combo)" in result.stdout
    assert "could have gone unseen on these 10 items" in result.stdout
    assert len(provider.received) == 2 * 10 * 2
    assert not (project.folder / "rolecast.db").exists()
    assert ElementTree.parse(project.folder / "gate.xml").find("testsuite").get("failures") == "0"
    assert sum(line.startswith('    {"id"') for line in (project.folder / "base.json").read_text().splitlines()) == 10

    project.agent["champion"] = LARGE_LARGE
    found = compare(project)
    assert (found["combo"], found["regressed"]) == (LARGE_LARGE, ["score", "cost"])


@pytest.mark.system
def test_a_broken_prompt_stops_early_and_leaves_the_baseline(saved, team):
    project = saved(40, eval={"concurrency": 4})
    before, team.skill = (project.folder / "base.json").read_bytes(), {("small", "large"): 0}

    found = compare(project, "--save", "base.json", *REPORTS)

    assert (found["regressed"], found["stopped_early"], found["trials"] < 30) == (["score"], True, True)
    assert found["losses"][0]["answer"] == "no idea"
    assert "Regression in score" in (project.folder / "gate.md").read_text()
    assert ElementTree.parse(project.folder / "gate.xml").find(".//testcase[@name='score']/failure") is not None
    assert (project.folder / "base.json").read_bytes() == before


@pytest.mark.system
def test_a_crash_before_any_call_is_a_regression_only_if_other_items_run(saved, provider, team):
    project = saved()
    del project.agent["eval"]["url"]
    # Node's last line names neither the error nor the module.
    project.agent["eval"]["run"] = "echo Cannot find module >&2; echo Node.js v22 >&2; exit 1"
    found = compare(project)
    assert (found["verdict"], found["checks"]) == ("unmeasured", [])
    assert "on every item that was tried: the agent exited with code 1: Node.js v22" in found["problem"]

    async def crash_on_most(request, body):
        if "messages" in body:
            return await team(request, body)
        if body["input"] in ("0", "1"):
            return await provider._agent(request)
        return web.Response(status=500, text="KeyError: question")

    provider.answer = crash_on_most
    del project.agent["eval"]["run"]
    project.agent["eval"]["url"] = f"{provider.url}/crashing"
    found = compare(project)
    assert found["regressed"] == ["score"]
    assert found["losses"][0]["reason"] == "the agent answered with status 500: KeyError: question"


@pytest.mark.system
def test_failures_to_measure_exit_2(saved, provider, team, monkeypatch):
    project = saved()
    calls = len(provider.received)
    assert "budget ran out" in compare(project, "--budget-usd", "0.02")["problem"]
    assert (len(provider.received) - calls) / 2 * 0.0066 <= 0.02

    first = provider.received[calls].body["messages"][-1]["content"]

    async def one_failure(request, body):
        if body["messages"][-1]["content"] == first:
            return web.json_response({}, status=503)
        return await team(request, body)

    provider.answer = one_failure
    assert "budget ran out" in compare(project, "--budget-usd", "0.02")["problem"]

    for status in (401, 503):

        async def outage(request, body, status=status):
            return web.json_response({}, status=status)

        provider.answer = outage
        assert f"status {status}" in compare(project)["problem"]

    provider.answer, team.skill = team, {("large", "large"): 0}
    flawed = project.run("gate", "--save", "other.json")
    assert (flawed.returncode, (project.folder / "other.json").exists()) == (2, False)

    for options in ([], ["--nonsense"], ["--save", "rolecast.yaml"], ["--save", "no/folder.json"]):
        assert project.run("gate", *options).returncode == 2
    assert "is no candidate" in compare(project, "--combo", "planner=tiny,solver=large")["problem"]
    assert "another option" in project.run("gate", "--baseline", "base.json", "--junit", "base.json").stderr
    project.variables["MOCK_KEY"] = ""
    assert "MOCK_KEY" in compare(project, *REPORTS)["problem"]
    assert ElementTree.parse(project.folder / "gate.xml").find("testsuite").get("errors") == "1"
    monkeypatch.setattr(measure, "measure", lambda request: 1 / 0)
    assert "ZeroDivisionError" in compare(project)["problem"]


@pytest.mark.system
def test_new_prices_items_and_scorers_are_no_regression_but_more_tokens_are(saved, team):
    project = saved(14)
    project.config["auth"] = {"admin_keys_env": "NOT_SET_IN_CI"}
    project.config["models"]["large"]["price"] = {"input": 30, "output": 150}
    (project.folder / "halves.py").write_text("def score(output, expected):\n    return 0.3 * (output == expected)\n")
    project.agent["eval"]["scorer"] = "halves:score"
    project.agent["guardrails"] = {"right": {"scorer": "exact"}}
    lines = (project.folder / "cases.jsonl").read_text().splitlines()[1:]
    lines[0] = json.dumps({"id": 1, "input": "21", "expected": "answer 21"})
    (project.folder / "cases.jsonl").write_text("\n".join([*lines, '{"id": 50, "input": "50", "expected": "x"}']))

    found = compare(project)

    assert found["verdict"] == "passed"
    assert [(check["items"], check["before"]) for check in found["checks"][:2]] == [
        (12, pytest.approx(0.3 * 11 / 12)),
        (12, pytest.approx(11 / 12)),
    ]
    for said in ("1 new item, 1 edited item, 1 removed item", "scorer or `expected`", "Prices have", "`right` is new"):
        assert said in " ".join(found["notes"])

    team.usage = {name: 2 * count for name, count in USAGE.items()}
    assert compare(project)["regressed"] == ["cost"]

    write_items(project.folder, 40)
    assert "only 14 of today's 40 items" in compare(project)["problem"]


@pytest.mark.system
def test_a_guardrail_regresses_by_itself(saved, provider, team, tmp_path):
    (tmp_path / "manners.py").write_text("def polite(output, expected):\n    return float('fool' not in output)\n")
    project = saved(eval={"scorer": "contains"}, guardrails={"polite": {"scorer": "manners:polite"}})

    async def rude(request, body):
        role, *_, item = body["messages"][-1]["content"].split()
        return await (say(request, body, f"answer {item}, fool") if role == "solver" else team(request, body))

    provider.answer = rude
    assert compare(project)["regressed"] == ["polite"]


@pytest.mark.system
def test_the_database_names_the_champion_and_no_text_is_kept_if_traces_keep_none(evaluated):
    project = evaluated(items=10)
    project.config["traces"] = {"content": "none"}
    project.save()
    assert project.run("promote", "--combo", "planner=small,solver=large").returncode == 0

    assert "the champion in the database" in project.run("gate", "--save", "base.json").stdout

    text = (project.folder / "base.json").read_text()
    assert (json.loads(text)["combo"], "answer" in text) == (SMALL_LARGE, False)
    project.agent["eval"]["scorer"] = "contains"
    assert "does not have their answers" in compare(project)["problem"]


@pytest.mark.system
def test_a_new_rubric_judges_the_baseline_again_and_a_lenient_judge_is_refused(saved, provider, team):
    marks = {"right": 1, "wrong": 0}

    async def judged(request, body):
        text = body["messages"][-1]["content"]
        if text.split()[0] in ("planner", "solver"):
            return await team(request, body)
        score = marks["wrong" if "no idea" in text else "right"]
        return await say(request, body, json.dumps({"reason": "So it is.", "score": score}))

    provider.answer = judged
    project = saved(eval={"scorer": "judge"}, judge={"model": "small", "rubric": "Is it right?"})
    project.agent["judge"]["rubric"], marks["right"] = "Is it perfect?", 0.5

    found = compare(project)

    assert (found["verdict"], found["checks"][0]["before"]) == ("passed", pytest.approx(0.45))
    assert found["spent_usd"] == pytest.approx(10 * 0.0066 + 20 * 0.0006)
    marks.update(right=1, wrong=1)
    assert "to a wrong one too" in compare(project)["problem"]


def test_reports_are_safe_and_bounded_whatever_the_agent_says():
    nasty = "\x00\x1b[2J\ud800\uffff ``` <img src=x> @everyone | ]]>\n# " + "😀" * 300
    losses = [Loss(nasty * 9, None, 1, 0, *[nasty] * 5)] * 500
    checks = [Check("score", "score", 0.02, 500, 1, 0, True), Check("guardrail", "a|<b>", 0.05)]
    outcome = Outcome("agent", SMALL_LARGE, checks=checks, losses=losses, notes=[nasty])

    markdown = as_markdown(outcome)

    assert len(markdown.encode()) < 65_536
    assert "more, which" in markdown
    assert all(
        line.count("```` ") and line.index("````") < line.index("<img")
        for line in markdown.splitlines()
        if "<img" in line
    )
    assert {line.count("|") for line in markdown.splitlines() if line.startswith("|")} == {8}
    suite = ElementTree.fromstring(as_junit(outcome).encode()).find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == ["3", "1", "0", "1"]
