"""The rollout's table of transitions, and the rule that nothing else writes a champion or a challenger."""

import ast
from pathlib import Path

import msgspec
import pytest
from live_world import Result, World, settings_for

from rolecast.bandit.stats.sequential import Moments
from rolecast.controller.rollout import commands, machine
from rolecast.controller.rollout.live.regressions import follow_champion, raise_alarm
from rolecast.controller.rollout.live_state import FeedbackSums, FeedbackWatch, ScoreDelay
from rolecast.controller.rollout.machine import TRANSITIONS, RolloutEvent, TransitionError, fire
from rolecast.controller.rollout.promotion import accept, propose_successor, replace_champion
from rolecast.controller.rollout.state import RolloutState, Shift, State, phase_of
from rolecast.controller.rollout.triggers import notice_changes

from .random_history import findings_of, finish_search, random_history

A, B, C = ({"solver": model} for model in "abc")
ROOT = Path(__file__).parents[3]
SOURCE = ("bandit", "cli", "client", "config", "controller", "dashboards", "evaluator", "router", "store")
STATE_FIELDS = {"champion", "challenge"}
CHALLENGE_FIELDS = {"combo", "arm", "stage", "purpose", "ab_test"}


def settings(models="abc", **agent):
    return settings_for({"solver": models}, **{"explore": 0.5, "segments": ["billing"]} | agent)


def reload(world, **config):
    world.settings = settings(**config)
    world.decide(lambda txn: notice_changes(txn, None))


def search(world, combo, verdict):
    world.decide(lambda txn: finish_search(txn, findings_of(combo, verdict)))


def passes(world):
    world.decide(lambda txn: accept(txn, ""))


def promote(world, combo):
    world.decide(lambda txn: commands.promote(txn, combo))


def lead_without_scores(world):
    world.state.live.score_delay, world.state.live.lacks_scores = ScoreDelay(), True
    search(world, B, "unproven")


def lead_on_eval(world):
    if world.state.rollout is not RolloutState.AWAITING_APPROVAL:
        return search(world, B, "unproven")
    world.settings = settings(eval={"dataset": __file__, "run": "agent", "budget_usd": 1})
    world.state.live.lacks_scores = False
    return world.run(20)


def cheaper_takes_over(world):
    promote(world, B)
    search(world, A, "cheaper")
    passes(world)


def needs_approval(world):
    world.settings = settings(promotion="approve")
    passes(world)


def drop(world):
    world.decide(lambda txn: commands.reselect(txn, discard_since=0.0))


def roll_back_to_the_challenger(world):
    world.decide(lambda txn: commands.rollback(txn, evict=False))


def feedback_disagrees(world):
    liked = FeedbackSums(Moments(100, 90, 90), Moments(100, 90, 90))
    arms = tuple(world.settings.arm("agent", combo) for combo in (B, A))
    world.state.live.feedback_watch = FeedbackWatch(B, arms, world.now, 0.0, 0.5, before=liked)
    world.settings = settings(explore=0)
    world.run(500)


CAUSES = {
    RolloutEvent.PROVEN_ON_EVAL: lambda world: search(world, B, "better"),
    RolloutEvent.LEADS_ON_EVAL: lead_on_eval,
    RolloutEvent.LEADS_WITHOUT_SCORES: lead_without_scores,
    RolloutEvent.LEADS_LIVE: lambda world: world.run(2000, lambda: world.state.challenge),
    RolloutEvent.CHAMPION_REGRESSED: lambda world: world.decide(
        lambda txn: raise_alarm(txn, Shift("quality", 0.9, 0.5, 50, txn.now), "live", txn.now)
    ),
    RolloutEvent.CHEAPER_TOOK_OVER: cheaper_takes_over,
    RolloutEvent.SUCCESSOR_FOUND: lambda world: world.decide(lambda txn: propose_successor(txn, B)),
    RolloutEvent.MODEL_GONE: lambda world: world.decide(lambda txn: replace_champion(txn, B, "")),
    RolloutEvent.TEST_OUTDATED: lambda world: reload(world, objective={"cost_weight": 1}),
    RolloutEvent.APPROVAL_NEEDED: needs_approval,
    RolloutEvent.DROPPED: drop,
    RolloutEvent.PASSED: passes,
    RolloutEvent.FEEDBACK_DISAGREED: feedback_disagrees,
    RolloutEvent.OPERATOR_PROMOTED: lambda world: promote(world, B),
    RolloutEvent.OPERATOR_ROLLED_BACK: roll_back_to_the_challenger,
    RolloutEvent.CONFIG_FORCED: lambda world: reload(world, models="cb"),
    RolloutEvent.FOLLOWED_AGENT: lambda world: promote(world, C),
}
"""What a user, a search or the traffic does to bring each event about."""

ENTERED_BY = {
    RolloutState.CANARY: RolloutEvent.PROVEN_ON_EVAL,
    RolloutState.SEARCH_AB_TEST: RolloutEvent.LEADS_ON_EVAL,
    RolloutState.EXPLORATION_AB_TEST: RolloutEvent.LEADS_LIVE,
    RolloutState.RECALL: RolloutEvent.CHAMPION_REGRESSED,
    RolloutState.PROBATION: RolloutEvent.CHEAPER_TOOK_OVER,
    RolloutState.AWAITING_APPROVAL: RolloutEvent.LEADS_WITHOUT_SCORES,
}


def world_in(state):
    """A is the champion. B is the better model, the previous champion, and the challenger if there is one."""
    world = World(settings(), lambda combo, _: Result(0.9 if combo == B else 0.3), 0, step_every=10)
    promote(world, B)
    promote(world, A)
    world.state.live.score_delay = ScoreDelay(has_scores=True)
    if state in ENTERED_BY:
        CAUSES[ENTERED_BY[state]](world)
    world.decide(follow_champion)
    assert world.state.rollout is state
    return world


@pytest.mark.parametrize(("state", "event"), TRANSITIONS)
def test_every_transition_is_reached_by_a_real_decision(monkeypatch, state, event):
    world, taken, next_state = world_in(state), [], machine.next_state
    monkeypatch.setattr(machine, "next_state", lambda *pair: taken.append(pair) or next_state(*pair))

    CAUSES[event](world)

    assert (state, event) in taken


@pytest.mark.parametrize("state", RolloutState)
def test_a_missing_pair_names_both_halves_and_changes_nothing(state):
    world = world_in(state)
    stored = msgspec.json.encode(world.state)
    missing = [event for event in RolloutEvent if (state, event) not in TRANSITIONS]
    assert missing

    for event in missing:
        with pytest.raises(TransitionError, match=f"state '{state}'.*event '{event}'"):
            world.decide(lambda txn, event=event: fire(txn, event, C))
    assert msgspec.json.encode(world.state) == stored


@pytest.mark.parametrize(
    ("state", "stored", "phase"),
    [
        (RolloutState.CANARY, ("canary", "eval", False), "canary"),
        (RolloutState.SEARCH_AB_TEST, ("canary", "eval", True), "canary"),
        (RolloutState.EXPLORATION_AB_TEST, ("canary", "live", True), "canary"),
        (RolloutState.RECALL, ("canary", "recall", True), "canary"),
        (RolloutState.PROBATION, ("canary", "probation", True), "steady"),
        (RolloutState.AWAITING_APPROVAL, ("awaiting_approval", "eval", False), "awaiting_approval"),
    ],
)
def test_each_state_is_stored_and_shown_in_the_released_words(state, stored, phase):
    world = world_in(state)
    saved = msgspec.to_builtins(world.state)

    assert (saved["challenge"]["stage"], saved["challenge"]["purpose"], bool(saved["challenge"]["duel"])) == stored
    assert msgspec.convert(saved, State).rollout is state
    assert phase_of(world.state, world.settings.agents["agent"]) == phase


@pytest.mark.parametrize(
    ("change", "kept"),
    [(lambda world: reload(world, models="cb"), (0.0, 0)), (lambda world: promote(world, C), (0, 0))],
)
def test_no_new_champion_inherits_the_tolerance_used_and_the_test_count(change, kept):
    world = world_in(RolloutState.STEADY)
    world.state.live.given_up, world.state.live.tests = 0.05, 3

    change(world)

    assert (world.state.champion, world.state.live.given_up, world.state.live.tests) == (C, *kept)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.system
def test_no_history_fires_an_event_that_the_table_lacks(seed):
    world = random_history(seed, steps=100)

    assert {"promoted", "rejected", "canary_started"} <= {event.kind for event in world.events}


def writes_in(source, guarded, is_state=False):
    """Gives the lines that set a guarded attribute of another object, or that build a `Challenge`."""

    def writes(node):
        match node:
            case ast.Attribute(value=ast.Name("self")) if not is_state:
                return False
            case ast.Attribute(attr=name, ctx=ast.Store() | ast.Del()):
                return name in guarded
            case ast.Subscript(value=ast.Attribute(attr=name), ctx=ast.Store() | ast.Del()):
                return name in guarded
            case ast.Call(func=ast.Name(called) | ast.Attribute(attr=called)):
                named = {each.arg for each in node.keywords} | {getattr(each, "value", None) for each in node.args}
                # A changed copy of a challenge takes effect only when it is assigned to `challenge`.
                watched = {"setattr": guarded, "replace": STATE_FIELDS}.get(called, set())
                return called == "Challenge" or bool(named & watched)
        return False

    return [node.lineno for node in ast.walk(ast.parse(source)) if writes(node)]


def test_only_the_machine_writes_a_champion_or_a_challenger():
    writers = set()
    for folder in SOURCE:
        guarded = STATE_FIELDS | CHALLENGE_FIELDS if folder == "controller" else STATE_FIELDS
        for path in (ROOT / folder).rglob("*.py"):
            if writes_in(path.read_text(encoding="utf-8"), guarded, is_state=path.name == "state.py"):
                writers.add(path.relative_to(ROOT).as_posix())

    assert writers == {"controller/rollout/machine.py"}


@pytest.mark.parametrize(
    "line",
    [
        "state.champion = combo",
        "previous, txn.state.champion = a, b",
        "state.champion |= change",
        "state.champion[role] = model",
        "setattr(state, 'champion', combo)",
        "msgspec.structs.replace(state, champion=combo)",
        "Challenge(combo, arm, 'canary', now)",
    ],
)
def test_the_scan_sees_each_way_to_write(line):
    assert writes_in(line, {"champion"}) == [1]


def test_only_the_state_reads_the_stored_stage():
    readers = {
        path.name
        for path in (ROOT / "controller").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Attribute) and node.attr == "stage" and isinstance(node.ctx, ast.Load)
    }

    assert readers == {"state.py"}
