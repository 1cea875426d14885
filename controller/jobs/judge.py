"""Has the judge score the sampled sessions that have ended, as far as the day's budget goes."""

import asyncio
from dataclasses import dataclass
from functools import partial

from ...config.digests import digest
from ...config.prices import NANO, dollars
from ...config.schema import Judge
from ...config.settings import Settings
from ...evaluator.scoring.judge import Verdict, ask_guardrails, ask_judge, cautious_cost, guardrail_judges, rubric_hash
from ...evaluator.scoring.judge_input import FIRST_CALLS, LAST_CALLS, JudgeInput, session_record, traced_turns
from ...router.gateway import Gateway
from ...router.metering.tracing import CallPurpose
from ...store.calls import INTERRUPTIONS, Call, outer_calls
from ...store.db.database import Database
from ...store.labels import kept_verdicts, label_pairs, labelled_sessions
from ...store.queries.spend import DAY_S, spent_since
from ...store.scores import (
    NeededSessions,
    due_for_judge,
    save_verdict,
    skip_all,
    skip_breached,
    skip_empty,
    skip_quiet,
    skip_ready,
)
from ..figures.judge import feedback_pairs, present_rubric
from ..review.priority import reserve_nano, sessions_of_tests
from ..review.rejudging import Rejudging, Wanted
from ..review.transcripts import text_kept_since
from ..rollout.live.judge_accuracy import is_enough, judge_accuracy
from ..rollout.state import Transaction
from ..runtime.state_store import change_state, read_state
from .base import Job

_AT_ONCE = 8
_ATTEMPTS = 5
_GUARDRAIL_ATTEMPTS = 3
"""Fewer, because a session's verdicts are stored together, and so each attempt pays for the others again."""
_TRACE_DELAY_S = 10
"""How long another replica may take to store a call."""
_EXHAUSTED = "judge_budget "
"""Starts the key in `State.announced_at` that says when the budget last ran out."""


@dataclass(frozen=True)
class _Case:
    """A session that is about to be judged."""

    session: str
    attempts: int
    created_at: float
    record: JudgeInput


class JudgeJob(Job):
    """Works off each agent's queue of sessions, once in each of its intervals."""

    name = "judge"

    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway

    async def attend_agent(self, agent: str) -> None:
        await judge_labelled_sessions(self._gateway, agent)
        await judge_ended_sessions(self._gateway, agent)

    def decide(self, txn: Transaction) -> None:
        if txn.agent.judge is None:
            txn.state.live.judge_accuracy = None
            return
        database = self._gateway.database
        labels = label_pairs(labelled_sessions(database, txn.name, present_rubric(txn)))
        feedback = [] if is_enough(labels) else feedback_pairs(database, txn)
        txn.state.live.judge_accuracy = judge_accuracy(labels, feedback)


async def judge_labelled_sessions(gateway: Gateway, name: str) -> None:
    """Has a new rubric or model judge the labelled sessions, so that the labels go on checking and correcting it."""
    settings, database, now = gateway.settings, gateway.database, gateway.clock()
    if name not in settings.agents or (judge := settings.agents[name].judge) is None:
        return
    if settings.traces.content == "none":
        return
    candidate, since = settings.models[judge.model], text_kept_since(settings, now)
    rubric = rubric_hash(judge, candidate)
    labelled = await asyncio.to_thread(labelled_sessions, database, name, rubric)
    if lacking := [each.session for each in labelled if each.judge is None and each.created_at > since]:
        await gateway.writer.flush()
        asked = await asyncio.to_thread(kept_verdicts, database, name, rubric)
        needed = await asyncio.to_thread(sessions_of_tests, database, settings, name)
        budget = await asyncio.to_thread(_left, database, name, judge, now)
        if needed:
            budget -= await asyncio.to_thread(reserve_nano, database, settings, name, needed, now)
        rejudging = Rejudging(database, gateway.upstream, name, gateway.clock, gateway.record, budget)
        await rejudging.run(Wanted(session, judge, candidate) for session in lacking if session not in asked)


async def judge_ended_sessions(gateway: Gateway, name: str) -> None:
    """Works off the agent's queue. A session whose judge was unreachable is tried again at a later step."""
    started, dearest = gateway.clock(), None
    while name in (settings := gateway.settings).agents:
        await gateway.writer.flush()
        cases = await asyncio.to_thread(
            _next_cases, gateway.database, settings, name, gateway.clock(), started, dearest
        )
        judge = settings.agents[name].judge
        if judge is None or not cases:
            return
        judged = await asyncio.gather(*(_judge(gateway, settings, name, judge, case) for case in cases))
        calls = [own[0] for own in judged]
        costs = [sum(call.cost_nano for call in own) for own in judged if own[0].outcome == "ok"]
        # One session that the judge keeps failing on must not hold up the others, so a lone failure ends nothing.
        if all(call.outcome in INTERRUPTIONS for call in calls) and (len(calls) > 1 or cases[0].attempts == 0):
            return
        dearest = max(dearest or 0, *costs) if costs else dearest


def is_over_budget(database: Database, settings: Settings, name: str, now: float) -> bool:
    """Whether live judging has stopped for this UTC day."""
    if (judge := settings.agents[name].judge) is None:
        return False
    exhausted_at = read_state(database, settings, name).announced_at.get(_budget_key(settings, judge))
    if exhausted_at is not None and exhausted_at // DAY_S == now // DAY_S:
        return True
    return not _is_free(settings, judge) and _left(database, name, judge, now) <= 0


def _next_cases(
    database: Database, settings: Settings, name: str, now: float, started: float, dearest: int | None
) -> list[_Case]:
    """The sessions to judge at once, those that a live test needs first.

    `dearest` is the most that one session has cost since `started`.
    """
    agent = settings.agents[name]
    if (judge := agent.judge) is None:
        skip_all(database, name, now, "the judge was removed from the config")
        return []
    if settings.traces.content == "none":
        skip_all(database, name, now, "traces.content is none")
        return []
    skip_breached(database, name, now, "the session breached a budget, and scores 0")
    quiet_since = now - agent.session_idle
    longest_call = max(candidate.timeout for candidate in settings.models.values())
    begun_by = quiet_since - longest_call
    skip_empty(database, name, now, "the session has no calls", ended_by=now - _TRACE_DELAY_S, begun_by=begun_by)
    skip_quiet(database, name, now, "the judge did not get to it within a day", since=quiet_since - DAY_S)
    tried_before = started - agent.interval / 2
    needed, reserve = sessions_of_tests(database, settings, name), 0
    first = _due_cases(database, name, now, quiet_since, tried_before, needed) if needed else []
    if not (due := first or _due_cases(database, name, now, quiet_since, tried_before)):
        return []
    candidate, judges = settings.models[judge.model], [judge, *guardrail_judges(judge, agent.guardrails).values()]
    if needed and not first:
        reserve = reserve_nano(database, settings, name, needed, now)
    if not is_over_budget(database, settings, name, now):
        cases: list[_Case] = []
        left = _left(database, name, judge, now) - reserve
        # What a model writes, its thinking included, is known only afterwards. So the first verdict runs alone.
        for case in due[: 1 if dearest is None else None]:
            left -= max(sum(cautious_cost(each, candidate, case.record) for each in judges), 2 * (dearest or 0))
            if left < 0 and not _is_free(settings, judge):
                break
            cases.append(case)
        if cases:
            return cases
        if reserve:
            reason = "the rest of judge.daily_budget_usd was kept for the sessions of a live test"
            skip_ready(database, name, now, reason, quiet_since=quiet_since, but=needed)
            return []
    # The day ends for all sessions alike: going on with those that still fit would favour combos that say little.
    change_state(database, settings, name, now, partial(_end_the_day, judge=judge))
    skip_ready(database, name, now, "judge.daily_budget_usd was used up", quiet_since=quiet_since)
    return []


def _due_cases(
    database: Database,
    name: str,
    now: float,
    quiet_since: float,
    tried_before: float,
    only: NeededSessions | None = None,
) -> list[_Case]:
    """The next sessions of the queue. One with nothing to read, as it has only made embeddings, is skipped."""
    cases: list[_Case] = []
    # Another replica may hold the last traces of a session that has only just ended.
    times = {"quiet_since": quiet_since, "ended_before": now - 0.5, "tried_before": tried_before}
    while not cases and (due := due_for_judge(database, name, **times, limit=_AT_ONCE, only=only)):
        for session, attempts, created_at in due:
            if turns := outer_calls(database, name, session, first=FIRST_CALLS, last=LAST_CALLS):
                cases.append(_Case(session, attempts, created_at, session_record(traced_turns(turns))))
            else:
                reason = "the session has no conversation"
                save_verdict(database, name, session, now, state="skipped", score=None, reason=reason, rubric="")
    return cases


def _left(database: Database, name: str, judge: Judge, now: float) -> int:
    return round(judge.daily_budget_usd * NANO) - spent_since(database, name, "judge", now)


def _is_free(settings: Settings, judge: Judge) -> bool:
    rates = settings.models[judge.model].price.base
    return not rates.input and not rates.output


def _budget_key(settings: Settings, judge: Judge) -> str:
    """Another budget or price lets judging go on within the day."""
    return _EXHAUSTED + digest(judge.daily_budget_usd, settings.models[judge.model].price)


def _end_the_day(txn: Transaction, judge: Judge) -> None:
    announced_at = txn.state.announced_at
    earlier = [key for key in announced_at if key.startswith(_EXHAUSTED)]
    today = [announced_at[key] for key in earlier if announced_at[key] // DAY_S == txn.now // DAY_S]
    key = _budget_key(txn.settings, judge)
    for stale in set(earlier) - {key}:
        del announced_at[stale]
    announced_at[key] = today[0] if today else txn.now
    if not today:
        message = (
            f"The judge's budget of {dollars(judge.daily_budget_usd)} a day does not cover another verdict, so "
            "sessions go unjudged until 00:00 UTC. Raise judge.daily_budget_usd, or lower judge.sample."
        )
        txn.note("budget_exhausted", message, budget="judge")


async def _judge(gateway: Gateway, settings: Settings, name: str, judge: Judge, case: _Case) -> list[Call]:
    """Gives the traces of its calls, the main verdict's first."""
    candidate, purpose = settings.models[judge.model], CallPurpose(name, "judge", "judge", case.session)
    verdict, call = await ask_judge(gateway.upstream, judge, candidate, case.record, purpose, gateway.clock)
    await gateway.record(call)
    calls, named = [call], {}
    again = call.cause == "rate_limited" or (call.outcome in INTERRUPTIONS and case.attempts + 1 < _ATTEMPTS)
    if call.outcome == "ok":
        judges = guardrail_judges(judge, settings.agents[name].guardrails)
        asked = ask_guardrails(gateway.upstream, judges, candidate, case.record, purpose, gateway.clock)
        async for guardrail, its_verdict, its_call in asked:
            await gateway.record(its_call)
            calls.append(its_call)
            if isinstance(its_verdict, Verdict):
                named[guardrail] = its_verdict.score
    await gateway.writer.flush()  # A verdict that is stored has been counted against the budget.
    rubric = rubric_hash(judge, candidate)
    save = partial(save_verdict, gateway.database, name, case.session, gateway.clock())
    save = partial(save, rubric=rubric, named=named, created_at=case.created_at)
    if any(each.outcome in INTERRUPTIONS for each in calls[1:]) and case.attempts + 1 < _GUARDRAIL_ATTEMPTS:
        await asyncio.to_thread(save, state="due", score=None, named={}, reason="a guardrail's verdict is yet to come")
    elif isinstance(verdict, Verdict):
        await asyncio.to_thread(save, state="scored", score=verdict.score, reason=verdict.reason)
        gateway.metrics.scored(name, "judge", verdict.score)
    else:
        await asyncio.to_thread(save, state="due" if again else "failed", score=None, reason=verdict.reason)
    return calls
