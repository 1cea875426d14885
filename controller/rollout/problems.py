"""Raises and clears an agent's problems, and notices live scores that cannot tell combos apart."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from heapq import nlargest

from ...bandit.stats.flaws import ComboScores, Flaw, flaw_of, is_at_ceiling, usual_score
from ...bandit.stats.sequential import Moments
from ...store.queries.traffic import LiveSession
from .live.traffic import SessionQuery, SessionReader
from .live_state import LiveProblem
from .promotion import restart_live_test
from .search_outcome import Findings
from .state import RolloutState, Transaction

_RECENT_SCORES = 200
_MOST_SESSIONS = 2000
_ENOUGH = 30
_LEAST_FOR_A_LENIENT_JUDGE = 200
_CLEAR_OF_THE_FLOOR = 0.15
"""A problem at the floor lasts until the mean is above this, so that a mean near the limit does not raise it daily."""


def set_search_problem(txn: Transaction, findings: Findings) -> None:
    """Announces a search's problem, unless the last search had one of the same kind."""
    state = txn.state
    had, had_flaw = state.problem, state.flaw
    state.problem, state.flaw = findings.problem, findings.flaw
    if findings.problem and (not had or findings.flaw not in (had_flaw, None, "cut_short")):
        txn.note("problem", f"The search has a problem: {findings.problem}", flaw=findings.flaw, source="eval")
    elif had and not findings.problem:
        txn.note("problem_cleared", "The search's problem is over.", source="eval")


def review_scores(txn: Transaction, sessions: SessionQuery) -> None:
    """Raises or clears the problem with the latest live scores. A canary looks at its own sessions instead."""
    live = txn.state.live
    if txn.state.rollout is RolloutState.CANARY:
        return
    champion, others = _recent_scores(txn, sessions, live.problem.since if live.problem else live.sound_since)
    combos, counts = [*champion, *others], [sum(len(e.given) + e.failed for e in side) for side in (champion, others)]
    flaw = _flaw(txn, combos, _LEAST_FOR_A_LENIENT_JUDGE if live.problem is None else 0)
    if live.problem is None:
        has_changed = flaw is not None and min(counts) >= _ENOUGH
    else:
        is_low = all(each.moments.total - 1 <= _CLEAR_OF_THE_FLOOR * each.moments.count for each in combos)
        has_changed = flaw is None and sum(counts) >= _ENOUGH and not (is_low and live.problem.flaw == "floor")
    if has_changed:
        set_live_problem(txn, flaw, combos)


def review_test_scores(txn: Transaction, sessions: SessionQuery, since: float) -> None:
    """Raises the problem if the sessions that an A/B test is about to pass on have a flaw, however few they are."""
    champion, others = _recent_scores(txn, sessions, since)
    if champion and others and (flaw := _flaw(txn, [*champion, *others], 0)):
        set_live_problem(txn, flaw, [*champion, *others])


def _flaw(txn: Transaction, combos: Sequence[ComboScores], least_ones: int) -> Flaw | None:
    """Feedback of 1 for all is the users' own word. A judge that never gives less may not be able to."""
    is_enough = sum(len(each.given) for each in combos) >= least_ones
    if is_enough and txn.state.live.score_delay.source == "judge" and is_at_ceiling([e.moments for e in combos]):
        return "constant"
    return flaw_of(combos)


def _recent_scores(txn: Transaction, sessions: SessionQuery, since: float) -> tuple[list[ComboScores], ...]:
    """Gives the latest results of the champion's sessions, and then those of all other sessions, by combo."""
    live = txn.state.live
    reader = SessionReader(txn.agent, live.score_delay, txn.now)
    wanted = min(_MOST_SESSIONS, round(_RECENT_SCORES / (live.scored_share or 1.0)))

    def is_ready(session: LiveSession) -> bool:
        return reader.is_due(session) or reader.score(session) is not None

    def latest(reason: str) -> list[LiveSession]:
        found = sessions.latest(reason, max(since, live.since), wanted)
        if 2 * sum(map(is_ready, found)) < len(found) == wanted:  # Most of their scores are yet to come.
            found = sessions.latest(reason, max(since, live.since), _MOST_SESSIONS)
        return [each for each in found if each.arm and each.calls and not each.fell_back]

    def by_combo(found: list[LiveSession]) -> list[ComboScores]:
        # Scores that come early would stand alone, without the ones that `missing_score` will stand for.
        ready = filter(is_ready if reader.missing_score is None else reader.is_due, found)
        results: defaultdict[str, list[tuple[float | None, bool]]] = defaultdict(list)
        for each in nlargest(wanted, ready, key=lambda session: session.created_at):
            results[each.arm].append((reader.score(each), each.failed and not each.breached))
        return [*map(session_scores, results.values())]

    return by_combo(latest("champion")), by_combo(latest("explore") + latest("canary"))


def session_scores(sessions: Iterable[tuple[float | None, bool]]) -> ComboScores:
    """Adds up live sessions, each given as its score, if it has one, and whether it failed."""
    scores = ComboScores()
    for score, failed in sessions:
        if failed and not score:
            scores.failed += 1
        elif score is None:
            scores.unscored += 1
        else:
            scores.given.append(score)
    return scores


def set_live_problem(txn: Transaction, flaw: Flaw | None, combos: Sequence[ComboScores]) -> None:
    """Once a problem is over, the sessions from before no longer count in a canary or a test."""
    state, had = txn.state, txn.state.live.problem
    if flaw and not had:
        state.live.problem = LiveProblem(flaw, _explain(txn, flaw, combos), txn.now)
        txn.note("problem", state.live.problem.message, flaw=flaw, source="live")
    elif had and not flaw:
        state.live.problem, state.live.sound_since = None, txn.now
        txn.note("problem_cleared", "Live sessions can tell combos apart again.", source="live")
        if state.challenge and state.challenge.since < had.since:
            restart_live_test(txn, "some of its sessions could not tell the combos apart")


def _explain(txn: Transaction, flaw: Flaw, combos: Sequence[ComboScores]) -> str:
    by_judge, scores = txn.state.live.score_delay.source == "judge", sum(len(each.given) for each in combos)
    advice = "Check the judge's rubric and model." if by_judge else "Check the code that sends the feedback."
    if flaw == "failing":
        failed, runs = sum(each.failed for each in combos), sum(each.runs for each in combos)
        seen, advice = f"{failed} of the last {runs} live sessions failed", "The sessions' pages show the errors."
    elif flaw == "constant":
        who, usual = "The judge" if by_judge else "Feedback", usual_score(combos)
        seen = f"{who} gave {1 if usual is None else usual:g} to all or nearly all of the last {scores} scored sessions"
    else:
        seen = f"The last {scores} scored sessions average {sum((e.moments for e in combos), Moments()).mean:.1%}"
    return f"{seen}, whichever combo served them. That cannot tell combos apart, so it promotes none. {advice}"
