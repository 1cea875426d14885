"""The loop's decisions, with no server and no database."""

import json
import random
from statistics import fmean
from types import SimpleNamespace

import pytest

from rolecast.bandit import Objective
from rolecast.bandit.stats.paired import lower_bound
from rolecast.config.load import load
from rolecast.controller.jobs.search.comparison import compare
from rolecast.controller.rollout.findings import conclude_search
from rolecast.controller.rollout.live.canary import Canary, CanarySession, review_canary
from rolecast.controller.rollout.search_outcome import Findings
from rolecast.controller.rollout.state import Measured, SearchRun, State, Transaction, phase_of
from rolecast.evaluator.trials.budget import TrialBudget
from support.gateway import LARGE_LARGE, SMALL_LARGE, config_for

TOLERANCE = Objective(tolerance=0.01)


def pairs(ours, theirs, cost=1.0, items=200):
    """The challenger gets its first `ours` items right, the champion its first `theirs`, at $1 each."""
    return [(Measured(float(n < ours), cost, 1), Measured(float(n < theirs), 1.0, 1)) for n in range(items)]


def test_the_bound_is_the_padded_t_bound():
    # Mean 2/6, sd 0.8165, and t(0.99, 5) = 3.3649 from a table.
    assert lower_bound([1, 1, 0, 0], challengers=5) == pytest.approx(2 / 6 - 3.3649 * 0.8165 / 6**0.5, abs=1e-3)


def test_the_luckiest_of_many_equal_challengers_rarely_passes():
    draws = random.Random(0)

    def passes():
        champion, *others = ([draws.random() < 0.6 for _ in range(60)] for _ in range(9))
        return lower_bound([a - b for a, b in zip(max(others, key=sum), champion, strict=True)], 8) > 0

    assert fmean(passes() for _ in range(1000)) <= 0.05


@pytest.mark.parametrize(
    ("results", "objective", "verdict"),
    [
        (pairs(160, 120), TOLERANCE, "better"),
        (pairs(122, 120), TOLERANCE, "unproven"),
        (pairs(119, 120, cost=0.8), TOLERANCE, "cheaper"),
        (pairs(120, 120, cost=0.85), TOLERANCE, "unproven"),
        (pairs(3, 3, cost=0.1, items=5), TOLERANCE, "unproven"),
        (pairs(110, 120, cost=0.1), TOLERANCE, "behind"),
        (pairs(120, 120), TOLERANCE, "behind"),
        (pairs(110, 120, cost=0.1), Objective(cost_weight=0.5), "better"),
        (pairs(60, 120, cost=0.5), Objective(max_cost_usd=0.6), "meets_constraints"),
        (pairs(1, 0, items=1), Objective(min_score=0.5), "unproven"),
        (pairs(160, 120, cost=2), Objective(max_cost_usd=1.5), "behind"),
    ],
)
def test_the_eval_set_rule(results, objective, verdict):
    assert compare(results, objective, margin=0.1, challengers=3, items=200).verdict == verdict


@pytest.fixture
def concluded(tmp_path):
    def conclude(results, **agent):
        (tmp_path / "rolecast.yaml").write_text(
            json.dumps(config_for(SimpleNamespace(url="http://127.0.0.1"), **{"explore": 0.1} | agent))
        )
        txn = Transaction("research", load(tmp_path / "rolecast.yaml"), State(LARGE_LARGE, search=SearchRun(1)), now=0)
        comparison = compare(results, TOLERANCE, 0.1, 3, 200)
        conclude_search(txn, Findings(SMALL_LARGE, comparison.challenger, comparison), 1)
        return txn

    return conclude


@pytest.mark.parametrize(
    ("ours", "agent", "phase", "champion"),
    [
        (160, {}, "canary", LARGE_LARGE),
        (160, {"explore": 0}, "steady", SMALL_LARGE),
        (160, {"guard": {"sessions": 0}}, "steady", SMALL_LARGE),
        (160, {"explore": 0, "promotion": "approve"}, "awaiting_approval", LARGE_LARGE),
        (122, {"explore": 0}, "awaiting_approval", LARGE_LARGE),
        (100, {"explore": 0}, "steady", LARGE_LARGE),
    ],
)
def test_what_follows_a_search(concluded, ours, agent, phase, champion):
    txn = concluded(pairs(ours, 120), **agent)
    assert (phase_of(txn.state, txn.agent), txn.state.champion) == (phase, champion)


@pytest.mark.parametrize(
    ("session", "is_scored", "event"),
    [
        (CanarySession(0.72, False, 0, 0), True, "promoted"),
        (CanarySession(0.7, False, 0, 0), True, "problem"),
        (CanarySession(0.3, False, 0, 0), True, "rejected"),
        (CanarySession(None, True, 0, 0), False, "rejected"),
        (CanarySession(None, False, 0, 0), False, "promoted"),
        (CanarySession(None, False, 0, 0), True, "canary_started"),
    ],
)
def test_what_follows_a_canary(concluded, session, is_scored, event):
    txn = concluded(pairs(160, 120))
    review_canary(txn, Canary([session] * 50, [CanarySession(0.7, False, 0, 0)] * 400, is_scored))
    assert txn.events[-1].kind == event


@pytest.mark.parametrize(("score", "event"), [(0.0, "rejected"), (0.7, "canary_started")])
def test_during_a_search_a_canary_can_be_rejected_but_not_promoted(concluded, score, event):
    txn = concluded(pairs(160, 120))
    txn.state.search = SearchRun(2)
    review_canary(txn, Canary([CanarySession(score, False, 0, 0)] * 50, [CanarySession(0.7, False, 0, 0)] * 400, True))
    assert txn.events[-1].kind == event


def test_money_is_held_for_running_trials_and_an_unknown_cost_runs_alone():
    allowance = TrialBudget(budget=10**9, spent=0, judged=False)
    probe = allowance.hold(None)
    assert allowance.hold(None) is None
    assert allowance.hold(0.3) is None

    allowance.settle(probe, 3 * 10**8, 0, was_scored=True)

    assert [allowance.hold(0.3) for _ in range(3)] == [3 * 10**8, 3 * 10**8, None]
