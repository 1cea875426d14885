"""Seeded random histories of an agent with segments: traffic, searches, regressions, commands and config changes."""

from contextlib import suppress
from functools import cache
from itertools import chain
from random import Random

from live_world import DAY_S, Result, World, settings_for

from rolecast.controller.rollout import commands
from rolecast.controller.rollout.errors import CommandError
from rolecast.controller.rollout.findings import conclude_search
from rolecast.controller.rollout.live.regressions import raise_alarm
from rolecast.controller.rollout.search_outcome import Findings
from rolecast.controller.rollout.segments import segment_transactions
from rolecast.controller.rollout.state import KINDS, Comparison, Measured, SearchRun, Shift
from rolecast.controller.rollout.triggers import notice_changes

SEGMENTS = ("billing", "technical")
CONFIGS = [
    {},
    {"models": "ab"},
    {"models": "bc"},
    {"promotion": "approve"},
    {"explore": 0},
    {"guard": {"sessions": 0}},
    {"objective": {"cost_weight": 1}},
    {"segments": SEGMENTS[:1]},
    {"hold": {"solver": "a"}},
    {"version": "2"},
]


@cache
def settings_of(number):
    agent = {"explore": 0.5, "segments": SEGMENTS, "guard": {"sessions": 10}} | CONFIGS[number]
    return settings_for({"solver": agent.pop("models", "abc")}, **agent)


def findings_of(combo, verdict, segments=None):
    comparison = Comparison(50, Measured(0.8, 0.005, 2), Measured(0.7, 0.01, 2), 0.1, 0.02, 0.0, verdict)
    return Findings(combo, comparison.challenger, comparison, segments=segments or {})


def finish_search(txn, findings):
    txn.state.search = SearchRun(1)
    conclude_search(txn, findings, 1)


def random_history(seed, steps):
    """Gives the world after that many random happenings."""
    random, skills = Random(seed), {"a": 0.5, "b": 0.9, "c": 0.1}

    def serve(combo, users):
        return Result(float(users.random() < skills[combo["solver"]]))

    world = World(settings_of(0), serve, seed, step_every=40, segments=[*SEGMENTS, None])

    def combo():
        return {"solver": random.choice(world.settings.agents["agent"].roles["solver"])}

    def findings(segments=None):
        return findings_of(combo(), random.choice(["better", "cheaper", "cheaper", "unproven", "behind"]), segments)

    def search():
        world.decide(lambda txn: finish_search(txn, findings({name: findings() for name in SEGMENTS})))

    def regression():
        shift, segment = Shift(random.choice(KINDS), 0.9, 0.5, 50, world.now), random.choice([None, *SEGMENTS])

        def alarm(txn):
            for scope in chain([txn], segment_transactions(txn)):
                if scope.segment == segment:
                    raise_alarm(scope, shift, "eval", txn.now)

        world.decide(alarm)

    def command():
        chosen = random.choice(
            [
                commands.reject,
                lambda txn: commands.rollback(txn, False),
                lambda txn: commands.promote(txn, None),
                lambda txn: commands.promote(txn, combo()),
                lambda txn: commands.reselect(txn, 0.0) if txn.segment is None else None,
            ]
        )
        with suppress(CommandError):
            world.decide(commands.within(random.choice([None, None, *SEGMENTS]), chosen))

    def reload():
        world.settings = settings_of(random.choice([0, random.randrange(len(CONFIGS))]))
        world.decide(lambda txn: notice_changes(txn, None))
        world.state.live.repricing = []  # Simulated sessions have no tokens to price again.

    def traffic():
        skills[random.choice("abc")] = random.random()
        world.now += random.choice([0, 0, 0, 8 * DAY_S])
        world.run(80)

    for _ in range(steps):
        random.choice([search, search, regression, command, command, reload, traffic])()
    return world
