"""For save_database.py: states that take thousands of sessions, reached by the real decisions in simulated traffic."""

from unittest.mock import patch

import msgspec
from live_world import World, settings_for

from rolecast.controller.rollout import commands
from rolecast.controller.rollout.live_state import JudgeAccuracy
from rolecast.controller.rollout.promotion import begin_ab_test
from rolecast.controller.rollout.state import RolloutState
from support.saved import Users

B, C = {"solver": "b"}, {"solver": "c"}
AGENT = {
    "explore": 0.2,
    "judge": {"model": "a", "sample": 1},
    "objective": {"source": "judge", "cost_weight": 1.5},
    "guard": {"ramp": [0.25, 0.5]},
    "guardrails": {"safety": {"rubric": "Is it safe?", "max_drop": 0.2}},
}


def live_states():
    """By name: the agent's config, the time, and the state as it is stored."""
    agent, users, states = AGENT, Users(), {}
    world = _world(agent, users)

    def save(name, once=lambda: True):
        assert world.run(6000, once), f"It never came to {name}, after: {[each.kind for each in world.events]}"
        states[name] = {"agent": agent, "now": world.now, "state": msgspec.json.encode(world.state).decode()}

    def awaits_approval():
        return world.state.rollout is RolloutState.AWAITING_APPROVAL

    def watch():
        return world.state.live.feedback_watch

    save("exploring", lambda: world.state.live.allocation)
    with _no_exploration():
        world.decide(lambda txn: begin_ab_test(txn, B, "live", ""))
        save("a test that has ramped up", lambda: world.happened("ramp_raised"))
        save("a probation, and a feedback watch", lambda: watch() and watch().champion_now.plain.count > 5)
        world.decide(lambda txn: begin_ab_test(txn, C, "live", ""))
        save("a paused probation", lambda: world.state.live.paused_probation)
        world.decide(commands.reject)
        save("a rejection, and a probation that goes on")
        users.safety["b"] = 0.2
        save("a regression of a guardrail", lambda: world.state.guardrail_regressions)
        users.right = 0
        save("scores that decide nothing", lambda: world.state.live.problem)
    users.right = 0.8
    save("scores that have recovered", lambda: not world.state.live.problem)
    with _no_exploration():
        agent = AGENT | {"promotion": "approve"}
        for name, by_people in ("passed on the judge alone", 0), ("passed with people's scores", 0.5):
            world = _world(agent, Users(by_people))
            world.decide(lambda txn: begin_ab_test(txn, B, "live", ""))
            save(name, awaits_approval)
    return states


def _no_exploration():
    """So that only its live test ends a challenge."""
    return patch("rolecast.controller.exploration.step.update_allocation")


def _world(agent, users):
    world = World(settings_for({"solver": "abc"}, **agent), users, 0, per_day=300, step_every=25)
    world.state.live.judge_accuracy = JudgeAccuracy("labels", 100, 0.9, 0.02)
    world.run(25)
    return world
