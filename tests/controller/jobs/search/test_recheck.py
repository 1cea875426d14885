from collections import Counter
from contextlib import closing

import numpy as np
import pytest
from aiohttp import web

from rolecast.controller.jobs.search.shifts import find_shifts
from rolecast.controller.rollout.state import KINDS, Shift
from rolecast.store.db.database import Database
from rolecast.store.trials import load_trials
from support.gateway import LARGE_LARGE, SMALL_LARGE
from support.provider import USAGE

ONE_COMBO = {"planner": "large", "solver": "large"}
GOOD, BAD = [1] * 18 + [0] * 2, [1] * 4 + [0] * 16


def shifts(kind, earlier, recent):
    """Each run is a list by item. The latest recheck comes first, and began at 0; the one before at -1."""
    arrays = [np.full((len(KINDS), len(runs[0]), len(runs)), np.nan) for runs in (earlier, recent)]
    for array, runs in zip(arrays, (earlier, recent), strict=True):
        array[KINDS.index(kind)] = np.transpose(runs)
    return find_shifts(*arrays, [-back for back in range(len(recent))])


def test_a_gross_change_shows_at_once_and_is_dated():
    assert shifts("quality", [GOOD], [BAD]) == (Shift("quality", 0.9, 0.2, 20, 0),)
    assert shifts("quality", [GOOD], [BAD, BAD, GOOD, GOOD]) == (Shift("quality", 0.9, 0.2, 40, -1),)
    assert shifts("cost", [[1] * 20], [[2] * 20]) == (Shift("cost", 1, 2, 20, 0),)
    assert shifts("errors", [[0] * 20], [GOOD]) == (Shift("errors", 0, 0.9, 20, 0),)


@pytest.mark.parametrize(
    ("kind", "earlier", "recent"),
    [
        ("quality", [BAD], [GOOD]),
        ("quality", [[0.9] * 30], [[0.81] * 30] * 7),
        ("quality", [[1] * 5], [[0] * 5]),
        ("quality", [GOOD], [[np.nan] * 20, BAD]),
        ("cost", [[1] * 30], [[1.19] * 30] * 7),
        ("cost", [[1] * 30], [[1] * 29 + [1000]]),
        ("cost", [[0] * 30], [[0] * 30]),
        ("latency", [[0.1] * 30], [[0.3] * 30] * 7),
        ("latency", [[1] * 30], [[9] * 30] * 3 + [[1] * 30] * 4),
        ("latency", [[1] * 30], [[1.4] * 30] * 7),
    ],
)
def test_a_small_thin_or_passing_change_is_no_shift(kind, earlier, recent):
    assert shifts(kind, earlier, recent) == ()


def test_pooling_shows_what_one_recheck_cannot():
    before, after = [1] * 24 + [0] * 6, [1] * 19 + [0] * 11
    assert not shifts("quality", [before], [after])
    assert shifts("quality", [before], [after] * 7)[0].count == 210
    assert shifts("latency", [[1] * 30] * 4, [[1.4] * 30] * 4)[0].kind == "latency"


def test_a_lucky_baseline_rarely_raises_an_alarm():
    rng = np.random.default_rng(0)

    def alarms():
        baseline = max(rng.random((81, 30)) < 0.7, key=sum)
        runs = rng.random((7, 30)) < 0.7
        return any(shifts("quality", [baseline], runs[day:]) for day in range(7))

    assert sum(alarms() for _ in range(200)) <= 8


def recheck(gateway, number):
    gateway.clock.advance(3600)
    return gateway.event("recheck_finished", number)


def test_a_model_that_silently_gets_worse_is_found_and_replaced(evaluated, team):
    team.skill = {("small", "small"): 10, ("large", "large"): 4}
    gateway = evaluated(items=20, eval={"recheck": {"every": "1h"}}).start()
    assert gateway.event("promoted")["combo"] == {"planner": "small", "solver": "small"}

    team.skill["small", "small"] = 0
    team.solved.clear()
    gateway.clock.advance(3600)
    regression = gateway.event("regression")

    assert [regression[key] for key in ("kind", "source", "before", "after")] == ["quality", "eval", 1, 0]
    assert gateway.status()["regressions"] == ["quality"]
    assert gateway.event("search_started", 2)["reasons"] == ["regression"]
    assert gateway.event("rolled_back")["combo"] == LARGE_LARGE
    # The recheck's trials stand for the champion, and the combo without its models keeps its own.
    assert gateway.event("search_finished", 2)["reused"] == 40
    runs = Counter(cell[:2] for cell in team.solved)
    assert (runs["small", "small"], runs["large", "large"]) == (20, 0)


@pytest.mark.system
def test_rechecks_take_the_items_in_turn_and_tell_more_tokens_from_a_higher_price(evaluated, provider, team):
    roles = {"planner": ["large", "small"], "solver": ["large"]}
    gateway = evaluated(items=40, roles=roles, eval={"recheck": {"items": 20, "every": "1h"}}).start()
    assert gateway.event("promoted")["combo"] == SMALL_LARGE

    recheck(gateway, 1)
    finished = recheck(gateway, 2)
    assert (finished["trials"], finished["spent_usd"], finished["problem"]) == (20, pytest.approx(20 * 0.0066), None)
    assert len({trial["id"] for trial in provider.trials[80:120]}) == 40

    gateway.config["models"]["small"]["price"] = {"input": 1.5, "output": 7.5}
    gateway.reload().raise_for_status()
    gateway.event("search_finished", 2)
    team.usage = {name: 2 * count for name, count in USAGE.items()}
    gateway.clock.advance(3600)
    regression = gateway.event("regression")
    assert (regression["kind"], regression["before"]) == ("cost", pytest.approx(0.009))


def test_items_without_a_baseline_get_one_and_an_outage_is_no_shift(evaluated, provider, team):
    async def outage(request, body):
        return web.json_response({}, status=503)

    team.skill = {("large", "large"): 10}
    gateway = evaluated(items=20, roles=ONE_COMBO, eval={"concurrency": 20, "recheck": {"every": "1h"}}).start()
    gateway.settle()
    assert recheck(gateway, 1)["trials"] == 20
    provider.answer = outage

    finished = recheck(gateway, 2)

    assert (finished["trials"], finished["problem"]) == (0, "the provider of 'large' failed with status 503")
    assert not gateway.events("regression")
    with closing(Database(f"sqlite:///{gateway.folder}/rolecast.db")) as database:
        stored = load_trials(database, "research")
    assert sum(record.repeat == 0 and record.score == 1 for record in stored) == 20
