"""Keeps each segment's state in line with the agent's, so that the loop's decisions can run on either. No I/O."""

from collections.abc import Iterator
from dataclasses import replace

from ..config.settings import combo_label
from .live.memory import Watch
from .promotion import dismiss, restart_live_test
from .regressions import clear
from .state import Retry, Running, Segment, State, Turn


def segment_turns(turn: Turn) -> Iterator[Turn]:
    """A turn for each segment, with events in common. What is decided in it takes effect as the next is asked for."""
    state, names = turn.state, () if turn.segment else turn.agent.segments
    if any(segment.is_own for name, segment in state.segments.items() if name not in names):
        _mix_changed(turn)
    state.segments = {
        name: state.segments.get(name) or Segment(State(state.champion, barred=[*state.barred])) for name in names
    }
    for name, segment in state.segments.items():
        own = replace(turn, state=segment.state, segment=name)
        _inherit(turn, own, segment)
        champion = segment.state.champion
        yield own
        _settle(turn, own, segment, segment.is_own or segment.state.champion != champion)


def align_segments(turn: Turn) -> None:
    """The last thing in every change to an agent's state."""
    state = turn.state
    if not turn.agent.segments and not state.segments:
        return
    won = any(event.kind == "promoted" and event.detail.get("comparison") for event in turn.events)
    if won and (last := state.segment_search) and not state.is_searching:
        # Each comparison was with a champion, on the items that it serves. The search goes on, with the same budget.
        state.retry = Retry(Running(last.number, last.attempt + 1), turn.now, "new champion")
    for _ in segment_turns(turn):
        pass


def _inherit(turn: Turn, own: Turn, segment: Segment) -> None:
    """`stale` and `due` are the agent's very objects, so that a segment's regression counts for all."""
    ours, its = turn.state, own.state
    its.frozen, its.stale, its.due, its.search = ours.frozen, ours.stale, ours.due, ours.search
    for name in ("pace", "scored_share", "starved", "over_budget", "since"):
        setattr(its.live, name, getattr(ours.live, name))
    if its.live.unfit != ours.live.unfit:
        its.live.unfit = [*ours.live.unfit]
        its.live.survey_again()
    if segment.is_own and (carried := turn.agent.carried_over(its.champion)) not in (None, ours.champion):
        its.champion, its.former[:1] = carried or its.champion, [ours.champion]
    elif segment.is_own or its.champion != ours.champion:
        dismiss(own, "the champion has changed")
        its.champion, its.live.tests, its.live.given_up = ours.champion, 0, ours.live.given_up
        its.live.survey_again()
        _settle(turn, own, segment, False)


def _settle(turn: Turn, own: Turn, segment: Segment, has_chosen: bool) -> None:
    state, was_own = own.state, segment.is_own
    segment.is_own = has_chosen and state.champion != turn.state.champion
    if segment.is_own != was_own:
        _mix_changed(turn)
    if was_own and not segment.is_own:
        state.former = []
        for kind in list(state.regressions):
            clear(own, kind, "the agent's own champion serves now")
        message = f"It follows the agent's champion again, which is {combo_label(state.champion)}."
        own.note("segment_joined", message, combo=state.champion)
    if segment.is_own or (state.challenge and state.challenge.stage == "canary"):
        segment.joined = None
    elif segment.joined is None:
        segment.joined = turn.version


def _mix_changed(turn: Turn) -> None:
    """The agent's champion serves other sessions now. That could pass for a regression, and outdates a test."""
    live, start, challenge = turn.state.live, (turn.now, 0), turn.state.challenge
    live.watch = Watch(live.watch.arm, start, start)
    live.survey_again()
    why = "the agent's champion serves other segments now"
    if challenge and challenge.purpose == "live":
        dismiss(turn, why)
    else:
        restart_live_test(turn, why)
