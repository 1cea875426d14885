"""Per-segment champions, on simulated traffic with a fake clock."""

from collections import Counter
from statistics import fmean

import msgspec
import pytest
from live_world import Result, World, settings_for

from rolecast.controller.exploration.shares import plan_of
from rolecast.controller.rollout import commands
from rolecast.controller.rollout.errors import CommandArgumentError, CommandConflictError
from rolecast.controller.rollout.promotion import begin_ab_test
from rolecast.controller.rollout.state import State
from rolecast.controller.rollout.triggers import notice_changes

A, B, C = ({"solver": model} for model in "abc")
SEGMENTS = ["billing", "technical"]
CROSSED = {"billing": {"a": 0.85, "b": 0.5}, "technical": {"a": 0.5, "b": 0.85}, "other": {"a": 0.8, "b": 0.6}}


def world_of(skills, seed=0, **agent):
    """`skills` are by the sessions' segment, listed or not, and by model."""

    def serve(combo, random):
        return Result(float(random.random() < skills[world.segment][combo["solver"]]))

    settings = settings_for({"solver": [*skills["billing"]]}, **{"explore": 0.3, "segments": SEGMENTS} | agent)
    world = World(settings, serve, seed, step_every=30, segments=[*skills])
    return world


def champions(world):
    return [world.state.champion, *(segment.state.champion for segment in world.state.segments.values())]


def served(world, segment, last=300):
    return Counter(pin.lineup.combo["solver"] for pin in world.pins[-last:] if pin.segment == segment)


def command_in(world, segment, decision):
    world.decide(commands.within(segment, decision))


def split(world, combo=B):
    command_in(world, "technical", lambda txn: commands.promote(txn, combo))


def test_only_the_segment_that_differs_gets_a_champion_and_only_by_a_test():
    world = world_of(CROSSED)
    world.run(3000)

    assert champions(world) == [A, A, B]
    [promoted] = [event.detail for event in world.happened("promoted")]
    assert (promoted["segment"], promoted["by"], promoted["comparison"]["lower_bound"] > 0) == (
        "technical",
        "test",
        True,
    )
    assert served(world, "technical").most_common(1)[0][0] == "b"
    assert served(world, None).most_common(1)[0][0] == served(world, "billing").most_common(1)[0][0] == "a"
    assert world.happened("regression") == []
    assert msgspec.json.decode(msgspec.json.encode(world.state), type=State) == world.state


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.system
def test_a_gain_that_all_segments_share_is_promoted_for_the_agent(seed):
    world = world_of({"billing": {"a": 0.6, "b": 0.9}, "technical": {"a": 0.3, "b": 0.6}}, seed)
    world.run(1500)

    assert champions(world) == [B, B, B]
    assert [event.detail.get("segment") for event in world.happened("promoted")] == [None]


def test_a_rare_segment_avoids_what_the_others_found_bad():
    skills = {"a": 0.8, "b": 0.1, "c": 0.1}
    world = world_of({"billing": skills, "other": skills})
    world.run(1200)

    technical = plan_of(world.state, world.settings.agents["agent"], 1).segments["technical"]
    assert sum(share.share for share in technical.shares) == 0


def test_no_segment_passes_its_share_and_the_agents_test_meets_one_mix_on_both_sides():
    world = world_of({"billing": {"a": 0.9, "b": 0.9, "c": 0.1}, "technical": {"a": 0.2, "b": 0.2, "c": 0.3}})
    world.run(600)
    world.decide(lambda txn: begin_ab_test(txn, B, "eval", ""))

    plan = plan_of(world.state, world.settings.agents["agent"], 1)
    for each in plan.segments.values():
        assert each.shares[0] == plan.shares[0]
        assert sum(share.share for share in each.shares) == pytest.approx(sum(share.share for share in plan.shares))
    assert all(pin.probability >= 0.7 - 1e-9 for pin in world.pins if pin.reason == "champion")


def test_a_segment_with_its_own_champion_is_no_evidence_in_the_agents_test():
    world = world_of({"billing": {"a": 0.3, "b": 0.3}, "technical": {"a": 0.3, "b": 1.0}})
    split(world)
    world.decide(lambda txn: begin_ab_test(txn, B, "recall", ""))
    test = world.state.challenge.ab_test
    world.run(900)

    assert world.state.champion == A
    assert test.challenger.score.count > 30
    assert test.challenger.score.mean < 0.5


def test_a_segment_follows_again_when_the_agent_catches_up_or_it_is_rolled_back_or_its_model_goes():
    world = world_of({"billing": dict.fromkeys("abc", 0.5)})
    split(world)
    world.decide(lambda txn: commands.promote(txn, C))
    assert champions(world) == [C, C, B]

    command_in(world, "technical", lambda txn: commands.rollback(txn, False))
    assert champions(world) == [C, C, C]
    with pytest.raises(CommandConflictError, match="no champion of its own"):
        command_in(world, "technical", lambda txn: commands.rollback(txn, False))

    split(world, A)
    world.decide(lambda txn: commands.promote(txn, A))
    world.decide(lambda txn: commands.promote(txn, C))
    assert champions(world) == [C, C, C]

    split(world)
    world.settings = settings_for({"solver": "ac"}, segments=SEGMENTS)
    world.decide(lambda txn: notice_changes(txn, None))
    assert champions(world) == [C, C, C]
    assert [event.detail["segment"] for event in world.happened("segment_joined")] == ["technical"] * 3


def test_what_an_operator_rolls_back_does_not_return_in_a_segment():
    world = world_of(CROSSED)
    world.decide(lambda txn: commands.promote(txn, B))
    world.decide(lambda txn: commands.rollback(txn, False))
    world.run(900)

    assert {pin.lineup.combo["solver"] for pin in world.pins} == {"a"}


def test_a_segments_regression_is_its_own_and_brings_the_agents_champion_back():
    skills = {"billing": {"a": 0.9, "b": 0.4}, "technical": {"a": 0.6, "b": 0.9}}
    world = world_of(skills)
    split(world)
    world.run(600)
    skills["technical"]["b"] = 0.1

    assert world.run(3000, lambda: champions(world) == [A, A, A])
    assert {event.detail.get("segment") for event in world.happened("regression")} == {"technical"}
    assert world.happened("rolled_back")[0].detail["segment"] == "technical"
    assert "b" in world.state.stale


def test_a_split_is_no_regression_of_the_agents_champion():
    world = world_of({"billing": {"a": 0.3, "b": 0.3}, "technical": {"a": 1.0, "b": 1.0}}, explore=0)
    world.run(600)
    split(world)
    world.run(900)

    assert world.happened("regression") == []


@pytest.mark.parametrize(("agent", "technical"), [({"hold": A}, "a"), ({}, "b")])
def test_hold_overrules_segments_and_a_freeze_keeps_their_champions(agent, technical):
    world = world_of(CROSSED)
    split(world)
    world.settings = settings_for({"solver": "ab"}, segments=SEGMENTS, **agent)
    world.decide(commands.freeze)
    world.run(90)

    assert (served(world, "technical"), served(world, "billing")) == ({technical: 30}, {"a": 30})
    assert fmean(pin.probability for pin in world.pins) == 1


def test_what_a_segment_turned_down_does_not_reach_it_through_the_agent():
    world = world_of({name: {"a": 0.5, "b": 0.9, "c": 0.5} for name in SEGMENTS})
    split(world)
    command_in(world, "technical", lambda txn: commands.rollback(txn, False))

    assert world.run(3000, lambda: world.state.champion == B)
    world.run(60)
    assert champions(world) == [B, B, A]
    assert "b" not in served(world, "technical", 0)
    assert world.happened("rejected")[-1].detail["segment"] == "technical"

    command_in(world, "technical", lambda txn: commands.promote(txn, B))
    assert champions(world) == [B, B, B]


def test_the_agent_drops_a_test_that_no_segment_would_take_part_in():
    world = world_of({"billing": {"a": 0.3, "b": 0.9, "c": 0.8}})
    world.decide(lambda txn: begin_ab_test(txn, B, "eval", ""))
    command_in(world, "billing", lambda txn: commands.promote(txn, B))
    command_in(world, "billing", lambda txn: commands.rollback(txn, False))

    assert world.run(3000, lambda: world.state.champion == C)


def test_what_an_operator_promotes_for_the_agent_is_no_longer_barred_in_its_segments():
    world = world_of(CROSSED)
    world.decide(lambda txn: commands.promote(txn, B))
    world.decide(lambda txn: commands.rollback(txn, False))
    world.decide(lambda txn: commands.promote(txn, B))

    assert champions(world) == [B, B, B]
    assert [segment.state.barred for segment in world.state.segments.values()] == [[], []]


def test_a_segment_keeps_its_champion_in_another_letter_case_and_its_removal_is_told():
    world = world_of(CROSSED)
    split(world)
    world.settings = settings_for({"solver": "ab"}, segments=["billing", "Technical"])
    world.step()
    assert champions(world) == [A, A, B]

    world.settings = settings_for({"solver": "ab"}, segments=["billing", "tech"])
    world.step()
    assert champions(world) == [A, A, A]
    assert [event.detail["segment"] for event in world.happened("segment_joined")] == ["Technical"]


def test_a_command_without_a_segment_names_those_that_have_a_challenger():
    world = world_of(CROSSED)
    command_in(world, "technical", lambda txn: begin_ab_test(txn, B, "live", ""))

    for decision in (lambda txn: commands.promote(txn, None), commands.reject):
        with pytest.raises(CommandConflictError, match="--segment technical"):
            world.decide(decision)


def test_rules_hold_in_every_segment():
    forbidden, other = {"planner": "b", "solver": "b"}, {"planner": "a", "solver": "b"}

    def settings(*forbid):
        return settings_for(dict.fromkeys(other, "ab"), explore=0.3, segments=SEGMENTS, rules={"forbid": forbid})

    def serve(combo, random):
        return Result(float(random.random() < CROSSED[world.segment][combo["solver"]]))

    world = World(settings(forbidden), serve, 0, step_every=30, segments=SEGMENTS)
    first = world.state.champion
    assert world.run(4000, lambda: champions(world) == [first, first, other])
    with pytest.raises(CommandArgumentError, match="breaks the rule"):
        split(world, forbidden)
    assert forbidden not in [pin.lineup.combo for pin in world.pins]

    world.settings = settings(forbidden, other)
    world.decide(lambda txn: notice_changes(txn, None))
    world.run(600)
    assert champions(world) == [first] * 3
    assert {pin.lineup.combo["solver"] for pin in world.pins[-600:]} == {"a"}
