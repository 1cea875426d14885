"""The loop's live decisions, on simulated traffic with a fake clock."""

from collections import Counter
from statistics import fmean

import msgspec
import pytest
from live_world import DAY_S, Result, World, settings_for

from rolecast.controller.rollout import commands
from rolecast.controller.rollout.findings import conclude_search
from rolecast.controller.rollout.promotion import alpha_of, begin_ab_test, dismiss
from rolecast.controller.rollout.search_outcome import Findings
from rolecast.controller.rollout.state import Comparison, Measured, SearchRun, State, phase_of
from rolecast.controller.rollout.triggers import notice_changes

A, B = {"solver": "a"}, {"solver": "b"}


def world_of(skills, costs=None, seed=0, traffic=None, **agent):
    """`skills` and `costs` are by model, and may be changed on the way."""

    def serve(combo, random):
        model = combo["solver"]
        return Result(float(random.random() < skills[model]), (costs or {}).get(model, 0.01))

    settings = settings_for({"solver": list(skills)}, **{"explore": 0.3} | agent)
    return World(settings, serve, seed, **{"step_every": 10} | (traffic or {}))


def phase(world):
    return phase_of(world.state, world.settings.agents["agent"])


def served(world, last):
    return Counter(pin.lineup.combo["solver"] for pin in world.pins[-last:])


def decisions(world):
    return [event.kind for event in world.events if event.kind in ("promoted", "rolled_back")]


def test_a_better_combo_is_found_tested_and_promoted_once_and_bad_ones_get_no_more_users():
    world = world_of({"a": 0.5, "b": 0.85, "c": 0.1, "d": 0.2})
    world.run(3000)

    assert (world.state.champion, decisions(world), phase(world)) == (B, ["promoted"], "steady")
    found = world.happened("promoted")[0].detail["comparison"]
    assert (found["live"], found["verdict"], found["lower_bound"] >= 0) == (True, "better", True)
    assert served(world, 1000) == {"b": 1000}


def test_exploration_stays_within_its_share_and_logs_true_probabilities():
    world = world_of(dict.fromkeys("abcdef", 0.5), explore=0.2)
    world.run(3000)

    assert all(pin.probability >= 0.8 - 1e-9 for pin in world.pins if pin.reason == "champion")
    assert 0.1 < fmean(pin.reason != "champion" for pin in world.pins) < 0.22
    # Weighted by the inverse of its probability, the champion's share of sessions is all of them.
    assert fmean((pin.reason == "champion") / pin.probability for pin in world.pins) == pytest.approx(1, abs=0.03)


def test_evidence_is_shared_so_that_a_space_of_100_000_combos_is_climbed():
    roles = {f"role{n}": [f"m{k}" for k in range(10)] for n in range(5)}

    def skill(combo):
        return 0.1 + 0.16 * sum(model in ("m3", "m4", "m5") for model in combo.values())

    world = World(settings_for(roles, explore=1), lambda combo, _: Result(skill(combo)), 0, step_every=100)
    assert world.run(3000, lambda: skill(world.state.champion) > 0.7)


@pytest.mark.parametrize("fails", [True, False])
@pytest.mark.system
def test_a_combo_whose_bad_sessions_go_unscored_is_not_promoted(fails):
    def serve(combo, random):
        good = random.random() < (0.6 if combo == A else 0.45)
        return Result(float(good)) if good or combo == A else Result(None, failed=fails)

    world = World(settings_for({"solver": "ab"}, explore=0.5), serve, 0, step_every=10)
    world.decide(lambda txn: begin_ab_test(txn, B, "live", ""))
    world.run(3000)

    assert (decisions(world), len(world.happened("rejected"))) == ([], 1)
    assert served(world, 1000)["b"] == 0


def test_a_champion_whose_failures_go_unscored_is_replaced():
    def serve(combo, random):
        if combo == A and random.random() < 0.5:
            return Result(None, failed=True)
        return Result(float(random.random() < (0.9 if combo == A else 0.8)))

    world = World(settings_for({"solver": "ab"}, explore=0.3), serve, 0, step_every=10)
    assert world.run(2000, lambda: world.state.champion == B)


def test_a_challenger_with_more_errors_is_rejected_whatever_it_scores():
    def serve(combo, random):
        return Result(0.5) if combo == A else Result(0.6, failed=random.random() < 0.4)

    world = World(settings_for({"solver": "ab"}, explore=0.3), serve, 0, step_every=10)
    world.run(2000)

    assert decisions(world) == []
    assert "errors" in world.happened("rejected")[0].detail["message"]


@pytest.mark.parametrize(
    ("agent", "champion", "end"),
    [
        ({}, B, "steady"),
        ({"promotion": "approve"}, A, "awaiting_approval"),
        ({"guard": {"max_cost_ratio": 2}}, A, "awaiting_approval"),
        ({"objective": {"max_cost_usd": 0.02}}, A, "steady"),
        ({"objective": {"cost_weight": 20}}, A, "steady"),
        ({"hold": A}, A, "frozen"),
    ],
)
def test_a_better_but_dearer_combo(agent, champion, end):
    world = world_of({"a": 0.4, "b": 0.9}, {"b": 0.05}, **agent)
    world.run(1200)
    assert (world.state.champion, phase(world)) == (champion, end)


def test_a_champion_that_breaks_a_constraint_yields_to_a_worse_combo_that_meets_it():
    world = world_of({"a": 0.9, "b": 0.5}, {"a": 0.05}, objective={"max_cost_usd": 0.02})
    assert world.run(1000, lambda: world.state.champion == B)
    assert world.happened("promoted")[0].detail["comparison"]["verdict"] == "meets_constraints"


def test_after_a_promotion_on_the_margin_the_old_champion_comes_back_if_the_loss_is_real():
    skills = {"a": 0.8, "b": 0.8}
    world = world_of(skills, {"b": 0.001}, explore=0.5, objective={"tolerance": 0.05})
    assert world.run(6000, lambda: world.state.champion == B)
    assert (phase(world), world.state.challenge.purpose) == ("steady", "probation")

    skills["b"] = 0.65
    world.run(4000)
    assert (world.state.champion, decisions(world)) == (A, ["promoted", "rolled_back"])


def test_repeated_challengers_share_one_error_budget():
    assert sum(alpha_of(test) for test in range(1, 10_000)) < 0.05
    world = world_of({"a": 0.5, "b": 0.5})
    for _ in range(3):
        world.decide(lambda txn: dismiss(txn, "another test follows"))
        world.decide(lambda txn: begin_ab_test(txn, B, "live", ""))
    assert [event.detail["alpha"] for event in world.happened("canary_started")] == [*map(alpha_of, (1, 2, 3))]


@pytest.mark.parametrize("score_delay", ["2d", 0])
def test_scores_that_come_two_days_late_promote_and_status_forecasts_the_wait(score_delay):
    world = world_of({"a": 0.3, "b": 0.8}, score_delay=score_delay, traffic={"per_day": 100, "late_s": 2 * DAY_S})
    assert world.run(3000, lambda: phase(world) == "canary")
    started, outlook = world.now, world.outlook
    assert world.run(3000, lambda: world.state.champion == B)

    assert outlook.sessions_per_day == pytest.approx(100, rel=0.05)
    assert 0.5 < outlook.days_to_decision * DAY_S / (world.now - started) < 2
    assert 0.03 < outlook.detectable_gap < 0.2


def test_exploration_pauses_without_scores_and_goes_on_with_them():
    score = None
    world = World(settings_for({"solver": "abc"}, explore=0.3), lambda *_: Result(score), 0, step_every=10)
    world.run(1000)
    assert (len(world.happened("exploration_paused")), served(world, 500)) == (1, {"a": 500})
    assert "without scores" in world.outlook.summary

    score = 0.5
    world.run(100)
    assert len(world.happened("exploration_resumed")) == 1
    assert served(world, 80)["a"] < 80


def test_a_dead_feedback_pipeline_promotes_nothing_through_missing_score():
    def serve(combo, _):
        return Result(None, 0.01 if combo == A else 0.001)

    world = World(settings_for({"solver": "ab"}, explore=0.5, missing_score=0), serve, 0, step_every=10)
    world.run(2000)
    assert decisions(world) == []


def test_the_daily_cap_stops_exploration_until_midnight():
    world = world_of(dict.fromkeys("abc", 0.5), explore_budget_usd=0.25, traffic={"per_day": 1000, "step_every": 1})
    world.run(1600)

    days = Counter(pin.pinned_at // DAY_S for pin in world.pins if pin.reason != "champion")
    assert [count in (25, 26) for count in days.values()] == [True, True]
    assert [event.detail["budget"] for event in world.happened("budget_exhausted")] == ["explore"] * 2


@pytest.mark.parametrize(
    ("kind", "after"),
    [
        ("quality", Result(0.4)),
        ("cost", Result(0.8, cost_usd=0.02)),
        ("latency", Result(0.8, latency_s=5)),
        ("errors", Result(0.8, failed=True)),
    ],
)
def test_each_kind_of_regression_is_announced_once_and_clears_on_recovery(kind, after):
    result = Result(0.8)
    world = World(settings_for({"solver": "a"}, hold=A), lambda *_: result, 0, step_every=10)
    world.run(300)
    result = after
    world.run(300)
    assert [event.detail["kind"] for event in world.happened("regression")] == [*world.state.regressions] == [kind]

    result = Result(0.8)
    world.run(300)
    assert (world.state.regressions, len(world.happened("regression_cleared"))) == ({}, 1)
    assert len(world.happened("regression")) == 1


@pytest.mark.parametrize(("former", "expected"), [(0.7, ["promoted", "rolled_back"]), (0.1, ["promoted"])])
def test_a_regression_brings_the_previous_champion_back_only_if_it_is_better_now(former, expected):
    skills = {"a": 0.6, "b": 0.9}
    world = world_of(skills)
    world.run(2000)
    skills |= {"a": former, "b": 0.35}
    world.run(1500)
    assert decisions(world) == expected

    skills["b"] = 0.95  # A combo that was rolled back does not return by itself.
    world.run(1000)
    assert decisions(world) == expected


def test_an_outage_of_the_champion_brings_the_previous_one_back_without_any_score():
    down = False
    settings = settings_for({"solver": "ab"})
    world = World(settings, lambda combo, _: Result(None, failed=down and combo == B), 0, step_every=10)
    world.decide(lambda txn: commands.promote(txn, B))
    world.run(1000)
    down = True
    assert world.run(1500, lambda: world.state.champion == A)
    assert (world.state.barred, len(world.state.live.cooldown_until)) == ([], 1)


def test_an_eval_set_does_not_undo_what_live_traffic_has_shown():
    world = world_of({"a": 0.4, "b": 0.9}, guard={"sessions": 0})
    assert world.run(1000, lambda: world.state.champion == B)
    world.state.search = SearchRun(1)
    comparison = Comparison(200, Measured(0.9, 0.01, 1), Measured(0.5, 0.01, 1), 0.4, 0.3, 0.0, "better")
    world.decide(lambda txn: conclude_search(txn, Findings(A, comparison.challenger, comparison), 1))
    assert (world.state.champion, phase(world)) == (B, "canary")

    world.run(1000)
    assert (decisions(world), phase(world)) == (["promoted"], "steady")


def test_a_new_version_drops_live_evidence_and_its_test():
    world = world_of({"a": 0.4, "b": 0.9}, traffic={"step_every": 1})
    assert world.run(1000, lambda: phase(world) == "canary")
    world.settings = settings_for({"solver": "ab"}, explore=0.3, version="2")
    world.decide(lambda txn: notice_changes(txn, None))
    world.step()
    assert (world.state.challenge, world.state.live.allocation.evidence) == (None, 0)


def test_a_restart_after_every_step_changes_nothing():
    def story(restarts):
        skills = {"a": 0.6, "b": 0.9, "c": 0.3}
        world = world_of(skills)

        def restart():
            if restarts:
                world.state = msgspec.json.decode(msgspec.json.encode(world.state), type=State)

        world.run(1200, restart)
        skills["b"] = 0.2
        world.run(800, restart)
        return world

    plain, restarted = story(False), story(True)
    assert decisions(plain) == ["promoted", "rolled_back"]
    assert restarted.events == plain.events


def test_hours_when_the_test_is_paused_do_not_make_a_challenger_look_cheap():
    def serve(combo, random):
        return Result(0.8 if combo == A else 0.76, 0.01 if world.now % DAY_S < 8 * 3600 else 0.05)

    settings = settings_for({"solver": "ab"}, explore=0.5, explore_budget_usd=1, objective={"tolerance": 0.05})
    world = World(settings, serve, 0, per_day=1000, step_every=10)
    world.now -= world.now % DAY_S - DAY_S
    world.decide(lambda txn: begin_ab_test(txn, B, "live", ""))
    world.run(3000)
    assert decisions(world) == []


def test_after_a_regression_a_third_combo_need_not_wait_for_the_previous_champion():
    skills = {"a": 0.5, "b": 0.95, "c": 0.8}
    world = world_of(skills)
    world.decide(lambda txn: commands.promote(txn, B))
    world.run(1000)
    skills["b"] = 0.5
    assert world.run(2500, lambda: world.state.champion == {"solver": "c"})


def test_the_better_combo_wins_where_none_meets_min_score():
    world = world_of({"a": 0.2, "b": 0.7}, objective={"min_score": 0.9})
    assert world.run(1500, lambda: world.state.champion == B)
    world.run(1000)
    assert "min_score" in world.outlook.summary


def test_a_failure_scores_0_where_silence_means_success():
    def serve(combo, random):
        return Result(0.0 if random.random() < 0.1 else None, failed=combo == A and random.random() < 0.4)

    world = World(settings_for({"solver": "ab"}, explore=0.3, missing_score=1), serve, 0, step_every=10)
    assert world.run(2000, lambda: world.state.champion == B)


def test_a_person_decides_where_only_the_champions_good_sessions_are_scored():
    def serve(combo, random):
        good = random.random() < (0.45 if combo == A else 0.8)
        return Result(float(good) if good or combo == B else None)

    world = World(settings_for({"solver": "ab"}, explore=0.3), serve, 0, step_every=10)
    assert world.run(2000, lambda: phase(world) == "awaiting_approval")


def test_an_unproven_leader_goes_to_the_live_test_once_there_are_scores():
    world = world_of({"a": 0.4, "b": 0.9}, eval={"dataset": "unused", "run": "unused", "budget_usd": 1})
    world.state.search, world.state.due = SearchRun(1), []
    comparison = Comparison(10, Measured(0.9, 0.01, 1), Measured(0.5, 0.01, 1), 0.4, -0.1, 0.0, "unproven")
    world.decide(lambda txn: conclude_search(txn, Findings(B, comparison.challenger, comparison), 1))
    assert phase(world) == "awaiting_approval"
    assert world.run(1000, lambda: world.state.champion == B)
