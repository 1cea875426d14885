import pytest

from rolecast.controller.jobs.search.versions import compare_versions
from support.gateway import LARGE_LARGE, SMALL_LARGE
from support.provider import say

ROLES = {"planner": ["small", "large"], "solver": ["large"]}


def release(gateway, version):
    searches = len(gateway.events("search_finished"))
    gateway.agent["version"] = version
    gateway.reload().raise_for_status()
    return gateway.event("search_finished", searches + 1)


@pytest.mark.system
def test_a_version_that_falls_from_90_to_45_is_a_regression_until_a_later_one_recovers(evaluated, provider, team):
    gateway = evaluated(items=20, roles=ROLES, version="1").start()
    gateway.event("search_finished")

    async def broken_prompt(request, body):
        text = body["messages"][-1]["content"]
        is_lost = text.startswith("solver") and int(text.split()[-1]) >= 10
        return await (say(request, body, "no idea") if is_lost else team(request, body))

    provider.answer = broken_prompt
    finished = release(gateway, "2")

    (regression,) = gateway.events("regression")
    assert [regression[key] for key in ("kind", "version", "previous_version")] == ["quality", "2", "1"]
    assert (regression["before"], regression["after"], regression["count"]) == (0.9, 0.45, 20)
    assert "The agent has regressed: version '2' scores" in finished["message"]
    assert "still the best" not in finished["message"]
    assert gateway.status()["regressions"] == ["quality"]
    assert 'rolecast_regression{agent="research",kind="quality"} 1.0' in gateway.http.get("/metrics").text

    release(gateway, "3")  # As bad as the last, which is no excuse.
    assert gateway.events("regression")[1]["previous_version"] == "1"
    assert not gateway.events("regression_cleared")

    provider.answer = team
    assert "regressed" not in release(gateway, "4")["message"]
    assert "version '4'" in gateway.event("regression_cleared")["message"]
    assert gateway.status()["regressions"] == []


@pytest.mark.system
def test_a_version_that_scores_nothing_regresses_and_only_a_recovery_or_a_revert_ends_it(evaluated, team):
    gateway = evaluated(items=12, roles=ROLES).start()
    gateway.event("search_finished")
    team.skill = {("small", "large"): 0, ("large", "large"): 0}

    release(gateway, "2")
    assert gateway.event("regression")["combo"] == SMALL_LARGE
    gateway.order("promote", combo=LARGE_LARGE).raise_for_status()
    gateway.settle()
    assert (gateway.status()["regressions"], len(gateway.events("regression"))) == (["quality"], 1)

    del gateway.agent["version"]
    gateway.reload().raise_for_status()
    gateway.event("regression_cleared")


def test_only_a_clear_drop_counts():
    assert compare_versions([(1, 0)] * 9 + [(1, 1)] * 11).is_worse
    assert not compare_versions([(1, 0)] * 6 + [(0, 1)] * 3 + [(1, 1)] * 11).is_worse
    assert not compare_versions([(0.9, 0.88)] * 100).is_worse
    assert not compare_versions([]).is_worse


@pytest.mark.system
def test_select_names_the_regression_and_keeps_its_exit_status(evaluated, team):
    project = evaluated(items=10, roles=ROLES, version="1")
    assert project.run("select").returncode == 0
    project.agent["version"], team.skill = "2", {("small", "large"): 4, ("large", "large"): 0}
    project.save()

    result = project.run("select")

    assert result.returncode == 0, result.stderr
    assert (
        "REGRESSION. The agent has regressed: version '2' scores 40.0%, where version '1' scored 90.0%" in result.stdout
    )
    assert "still the best" not in result.stdout + result.stderr
