import math
from dataclasses import replace

import pytest

from rolecast.bandit import Estimate, Objective
from rolecast.config.load import load
from rolecast.config.rules import Rulebook
from rolecast.controller.jobs.search.contenders import contenders, neighbours
from rolecast.controller.jobs.search.stored import baselines, new_evidence, still_valid
from rolecast.evaluator.trials.imported import ImportedTrial
from rolecast.evaluator.trials.plan import load_plan
from rolecast.store.db.schema import open_database
from rolecast.store.trials import load_trials, save_trials
from support.gateway import LARGE_LARGE, SMALL_LARGE

TWO_COMBOS = {"planner": ["large", "small"], "solver": ["large"]}


@pytest.fixture
def agent(evaluated, tmp_path, monkeypatch):
    """The settings, name and plan of an agent that has evidence of two combos on its one item."""
    monkeypatch.setenv("MOCK_KEY", "key")
    evaluated(items=1)
    settings = load(tmp_path / "rolecast.yaml")
    plan = load_plan(settings, "research")
    (item,) = plan.items.values()
    evidence = [ImportedTrial(combo, item, 1.0, (), 1000, 1.0) for combo in (LARGE_LARGE, SMALL_LARGE)]
    return settings, "research", replace(plan, evidence=evidence)


def run(imported, at, repeat=0):
    return replace(imported, status="answered", session=f"eval-{at}", finished_at=at, repeat=repeat)


@pytest.mark.parametrize(
    ("stale", "oldest", "left"),
    [
        ({}, -math.inf, [LARGE_LARGE, SMALL_LARGE]),
        ({"small": 101}, -math.inf, [LARGE_LARGE]),
        ({"small": 100}, 100, [LARGE_LARGE, SMALL_LARGE]),
        ({"large": 101, "small": 50}, -math.inf, []),
        ({"small": 50}, 101, []),
    ],
)
def test_only_the_trials_that_a_change_or_their_age_touches_lapse(agent, stale, oldest, left):
    imported = new_evidence([], *agent, 100)

    for stored in (imported, [run(record, 100) for record in imported]):
        assert [record.combo for record in still_valid(stored, *agent, stale, oldest)] == left


def test_a_repeat_counts_only_once_its_baseline_has_lapsed(agent):
    imported = new_evidence([], *agent, 100)[0]
    stored = [imported, run(imported, 110), run(imported, 120, repeat=2), run(imported, 130, repeat=3)]

    def evidence(stored, stale):
        records, adopted = baselines(still_valid(stored, *agent, {"large": stale}, -math.inf))
        return list(records.values()), adopted

    assert evidence(stored, 0) == ([stored[1]], [])
    assert evidence([imported, *stored[2:]], 0) == ([imported], [])
    assert evidence(stored, 120) == ([run(imported, 130)], [run(imported, 130)])
    assert evidence(stored, 131) == ([], [])


def test_a_row_is_not_imported_again_after_its_cell_is_run(agent):
    database, imported = open_database(agent[0].database), new_evidence([], *agent, 100)
    save_trials(database, imported)
    save_trials(database, [run(record, 200) for record in imported])

    assert new_evidence(load_trials(database, "research"), *agent, 300) == []
    database.close()


def test_a_schedule_runs_old_trials_again(evaluated, team):
    gateway = evaluated(items=10, roles=TWO_COMBOS, eval={"every": "1s", "max_age": "1s"}).start()
    gateway.event("search_finished")
    first = set(team.solved)

    assert gateway.event("search_started", 2)["reasons"] == ["schedule"]
    assert gateway.event("search_finished", 2)["reused"] == 0
    assert any(team.solved.count(cell) > 1 for cell in first)


@pytest.mark.system
def test_the_monthly_cap_bounds_searches_together(evaluated):
    spec = {"budget_usd": 0.25, "monthly_budget_usd": 0.3, "every": "500ms", "max_age": "500ms"}
    gateway = evaluated(items=10, roles=TWO_COMBOS, eval=spec).start()

    assert gateway.event("budget_exhausted")["budget"] == "eval"

    spends = [event["spent_usd"] for event in gateway.events("search_finished")]
    assert min(spends[:2]) > 0
    assert 0.2 < gateway.status()["eval_spent_usd"] <= 0.3


def estimate(name, score, doubt=0.0, cost_usd=0.01, chance=0.0):
    return Estimate({"solver": name}, 1, score, score - doubt, score + doubt, cost_usd, 1.0, chance)


@pytest.mark.parametrize(
    ("objective", "expected"),
    [
        (Objective(), ["best", "unsure", "close"]),
        (Objective(cost_weight=30), ["cheap"]),
        (Objective(tolerance=0.2), ["cheap"]),
        (Objective(min_score=0.99), []),
    ],
)
def test_contenders_are_those_that_the_objective_might_choose(objective, expected):
    measured = [
        estimate("best", 0.8, chance=0.8),
        estimate("close", 0.77),
        estimate("cheap", 0.7, cost_usd=0.001),
        estimate("bad", 0.3, 0.1),
    ]

    found = contenders(measured, [estimate("unsure", 0.7, 0.15, chance=0.2)], objective, 200)

    assert [combo["solver"] for combo in found] == expected


def test_neighbours_are_all_other_combos_the_nearest_first():
    found = list(neighbours(Rulebook({"a": "xyz", "b": "xy"}), {"a": "x", "b": "x"}))

    assert ["".join(combo.values()) for combo in found] == ["yx", "zx", "xy", "yy", "zy"]


def test_a_search_names_its_contenders_but_no_barred_one(evaluated, team):
    team.skill = {("small", "large"): 9, ("small", "small"): 8}
    gateway = evaluated(items=20).start()
    small_small = {"planner": "small", "solver": "small"}
    assert gateway.event("search_finished")["contenders"] == [SMALL_LARGE, small_small]

    gateway.event("promoted")
    gateway.order("rollback").raise_for_status()
    gateway.order("reselect").raise_for_status()
    assert gateway.event("search_finished", 2)["contenders"] == [small_small]

    assert gateway.event("promoted", 2)["combo"] == small_small
    gateway.order("reselect").raise_for_status()
    assert gateway.event("search_finished", 3)["contenders"] == []
