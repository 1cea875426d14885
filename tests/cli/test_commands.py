import json

import pytest

from support.gateway import LARGE_LARGE, SMALL_LARGE, write_items
from support.provider import Team


@pytest.fixture
def project(make_gateway, provider, tmp_path):
    provider.answer = Team({("small", "large"): 9})
    write_items(tmp_path, 30)
    spec = {"dataset": "cases.jsonl", "url": f"{provider.url}/agent", "budget_usd": 5}
    return make_gateway(eval=spec, explore=0, champion=LARGE_LARGE)


def test_check_offline_calls_no_model_and_warns_that_tools_run(project, provider):
    result = project.run("check", "--offline")

    assert result.returncode == 0
    assert "tools for real" in result.stdout
    assert json.loads(project.run("check", "--offline", "--json").stdout)["agents"]["research"]["combos"] == 4
    assert not provider.received
    assert not list(project.folder.glob("rolecast.db*"))


@pytest.mark.parametrize("command", ["check", pytest.param("serve", marks=pytest.mark.system), "status", "select"])
def test_a_model_without_a_price_is_named_with_no_traceback(project, command):
    del project.config["models"]["small"]["price"]
    project.save()

    result = project.run(command)

    assert result.returncode == 1
    assert "models.small: no price is known" in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.system
def test_select_needs_no_running_gateway_and_its_champion_is_served_later(project):
    result = project.run("select", "--json")

    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout)["champion"] == SMALL_LARGE
    assert project.start().combo("s") == SMALL_LARGE
    shown = project.run("status").stdout
    assert "champion    planner=small, solver=large" in shown
    assert "`champion:` in the config says planner=large, solver=large" in shown
    assert len(project.events("search_started")) == 1


@pytest.mark.process
def test_commands_steer_a_running_gateway(project):
    project.start().event("promoted")

    assert json.loads(project.run("select", "--json").stdout)["findings"]["reused"] >= 60
    assert project.run("rollback").returncode == 0
    project.until(lambda: project.combo(None) == LARGE_LARGE)
    assert project.run("promote", "--combo", "planner=small,solver=small").returncode == 0
    assert project.run("freeze", "research").returncode == 0
    status = json.loads(project.run("status", "research", "--json").stdout)
    assert (status["champion"]["solver"], status["phase"]) == ("small", "frozen")
    assert "frozen" in project.run("select").stderr


@pytest.mark.system
def test_a_port_that_is_taken_is_explained(project, provider):
    result = project.run("serve", "--port", provider.url.rpartition(":")[2])
    assert (result.returncode, "Choose another --port" in result.stderr) == (1, True)
