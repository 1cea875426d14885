"""What the operator's commands say beforehand and afterwards, through the admin API and the command line."""

import pytest

from support.gateway import LARGE_LARGE, SMALL_LARGE, write_items
from support.provider import Team

SMALL_SMALL = {"planner": "small", "solver": "small"}
CHALLENGER = "planner=small, solver=large"


@pytest.fixture
def waiting(make_gateway, provider):
    """A cheaper combo that scores as well as the champion awaits approval."""
    provider.answer = Team({("small", "large"): 9, ("large", "large"): 9})
    spec = {"dataset": "cases.jsonl", "url": f"{provider.url}/agent", "scorer": "exact", "budget_usd": 5}
    roles = {"planner": ["large", "small"], "solver": ["large"]}
    gateway = make_gateway(roles=roles, eval=spec, promotion="approve", objective={"cost_weight": 5}, margin=0.5)
    write_items(gateway.folder, 10)
    gateway.start().event("awaiting_approval")
    return gateway


@pytest.fixture
def idle(make_gateway):
    return make_gateway(segments=["billing"], explore=0.1).start()


def refusal(response, status=409):
    assert response.status_code == status, response.text
    return response.json()["error"]["message"]


def effects(gateway, command, **body):
    """Carries the command out, and checks that its preview said the same and changed nothing."""
    before = gateway.status()
    planned = gateway.order("preview", command=command, **body).raise_for_status().json()
    assert all(gateway.status()[field] == before[field] for field in ("champion", "challenger", "phase", "barred"))
    done = gateway.order(command, **body).raise_for_status().json()
    assert planned == {"has_effect": done["has_effect"], "effects": done["effects"]}
    return " ".join(done["effects"])


@pytest.mark.system
def test_a_rejected_combo_is_not_approved_is_named_by_a_search_and_can_come_back(waiting):
    summary = waiting.status()["comparison"]["summary"]
    assert "equal in score and 45% cheaper" in summary
    assert summary in waiting.event("awaiting_approval")["message"]
    assert summary in waiting.run("status").stdout
    assert "challenger is now" in refusal(waiting.order("promote", challenger=LARGE_LARGE))

    assert f"{CHALLENGER} is barred" in effects(waiting, "reject")
    assert "has been rejected" in refusal(waiting.order("promote", challenger=SMALL_LARGE))
    assert (waiting.status()["champion"], waiting.status()["barred"]) == (LARGE_LARGE, [SMALL_LARGE])

    said = effects(waiting, "reselect")
    assert "may spend up to $5.00" in said
    assert f"stay barred until you lift the bar: {CHALLENGER}" in said
    message = waiting.event("search_finished", 2)["message"]
    assert "still the best" not in message
    assert f"{CHALLENGER} would be chosen, but is barred" in message

    advice = message.split("`")[1].split()
    assert "is lifted" in waiting.run(*advice[1:], "--dry-run").stdout
    assert f"barred      {CHALLENGER}" in waiting.run("status").stdout
    assert "is lifted" in waiting.run(*advice[1:]).stdout
    assert "No combo is barred" in refusal(waiting.order("unbar"))
    waiting.order("reselect").raise_for_status()
    assert waiting.event("awaiting_approval", 2)["combo"] == SMALL_LARGE
    assert summary in effects(waiting, "promote", challenger=SMALL_LARGE)
    assert summary in waiting.event("promoted")["message"]


def test_a_new_price_stops_an_approval_while_frozen_and_a_spent_budget_is_said(waiting):
    assert "Nothing is searched" in effects(waiting, "freeze")
    waiting.config["models"]["small"]["price"] = {"input": 15, "output": 75}
    waiting.agent["eval"]["monthly_budget_usd"] = 0.01
    waiting.save()
    unseen = waiting.run("promote")  # No gateway has read the new price yet.
    assert (unseen.returncode != 0, "3.0 times as expensive" in unseen.stderr) == (True, True)
    waiting.reload().raise_for_status()
    for body in ({}, {"challenger": SMALL_LARGE}):
        assert "3.0 times as expensive" in refusal(waiting.order("promote", **body))
    assert waiting.status()["champion"] == LARGE_LARGE

    assert "3.0 times as expensive" in effects(waiting, "promote", combo=SMALL_LARGE)
    assert "eval budget of $0.01 is spent" in effects(waiting, "unfreeze")
    waiting.settle()
    assert "raise `eval.monthly_budget_usd`" in effects(waiting, "reselect")


def test_a_rollback_says_that_it_drops_the_challenger(waiting):
    waiting.agent["roles"]["solver"] = ["large", "small"]
    waiting.reload().raise_for_status()
    waiting.order("promote", combo=SMALL_SMALL).raise_for_status()
    waiting.order("reselect").raise_for_status()
    waiting.settle()
    said = effects(waiting, "rollback", evict=True)
    assert f"The challenger, {CHALLENGER}, is dropped." in said
    assert "planner=small, solver=small is barred" in said
    assert "Open sessions move too" in said


def test_a_command_with_no_effect_says_why(idle):
    assert "not frozen" in effects(idle, "unfreeze")
    assert "champion already" in effects(idle, "promote", combo=LARGE_LARGE)
    idle.order("freeze").raise_for_status()
    assert "frozen already" in effects(idle, "freeze")
    idle.agent["hold"] = SMALL_LARGE
    idle.reload().raise_for_status()
    assert "First unfreeze it and remove `hold`." in refusal(idle.order("preview", command="reselect"))
    assert "the agent stays paused: `hold`" in effects(idle, "unfreeze")
    assert idle.order("unfreeze").json()["has_effect"] is False
    assert "Unfreezing changes nothing: `hold`" in idle.run("unfreeze").stdout


def test_bars_in_segments_and_bad_arguments(idle):
    idle.order("promote", combo=SMALL_SMALL, segment="billing").raise_for_status()
    assert "The segment billing keeps its own champion" in effects(idle, "promote", combo=SMALL_LARGE)
    assert effects(idle, "rollback").count("is barred") == 1
    assert "In the segment billing: planner=small, solver=small is barred" in effects(
        idle, "rollback", segment="billing"
    )
    assert "solver=large; planner=small, solver=small in billing." in effects(idle, "reselect")
    assert "Several combos are barred" in refusal(idle.order("unbar"), 400)
    assert "is not barred" in refusal(idle.order("unbar", combo=LARGE_LARGE))
    effects(idle, "unbar", combo=SMALL_LARGE)
    assert (idle.status()["barred"], idle.status()["segments"]["billing"]["barred"]) == ([], [SMALL_SMALL])

    assert "`command` must be one of" in refusal(idle.order("preview", command="erase"), 400)
    assert "`command` must be one of" in refusal(idle.order("preview"), 400)
    assert "whole agent" in refusal(idle.order("preview", command="freeze", segment="billing"), 400)
    assert "not both" in refusal(idle.order("promote", combo=SMALL_LARGE, challenger=SMALL_LARGE), 400)
