"""Sessions as the admin API gives them: a page of summaries, or one session with its calls."""

import json
from collections.abc import Iterable
from itertools import accumulate
from typing import Any, NamedTuple

from msgspec import UNSET, Struct, UnsetType
from sqlalchemy import Row

from ...client.spend_tags import split
from ...config.prices import NANO, Usage
from ...config.schema import Agent
from ...config.settings import Combo, Settings, in_role_order
from ...evaluator.audit.results import advisors_part
from ...router.metering.tracing import KEPT_FIRST, may_have_gap
from ...store.calls import Call, CallCause, CallOutcome, calls_of, spent_in, spent_on, text_sizes
from ...store.db.database import Database, clean
from ...store.queries.spend import Spent
from ...store.scores import named_scores
from ...store.sessions import session_row
from ...store.trials import Status, TrialRecord, load_trials
from ..rollout.live.traffic import guardrail_source
from .timestamps import Timestamp, iso

_MOST_CALLS, _MOST_TEXT = 10_000, 64 * 2**20
"""In one reply."""
_BYTES_A_CALL, _TEXT_COPIES = 4000, 5


class SessionBasics(Struct, frozen=True):
    """What is told of a session both in a list and by itself."""

    session: str
    started_at: Timestamp
    combo: Combo
    reason: str
    segment: str | None
    score: float | None
    cost_usd: float
    latency_s: float
    breach: str | None


class SessionSummary(SessionBasics, frozen=True):
    """A session in a list."""

    calls: int
    errors: int
    judge_state: str | None


class SessionPage(Struct, frozen=True):
    """Sessions, the newest first. `next` is the `cursor` of the next page, which even an empty page may have."""

    sessions: list[SessionSummary]
    next: str | None
    searched_to: Timestamp | None
    """How far back the search went, if it stopped before the page was full. `next` goes on from there."""
    exact_id: str | None
    """`search`, if a session or an eval trial has exactly that id, whatever the other filters say."""


class ShownMessage(Struct, frozen=True):
    """One message of a call's request, as text."""

    role: str
    text: str


class MessageGap(Struct, frozen=True):
    """The middle of a long prompt, which is not stored."""

    after: int
    """How many of the stored messages come before it."""
    messages: int | None
    """How many are missing. It is None for a trace that did not count them, where there may be none."""


class CallContent(Struct, frozen=True, omit_defaults=True):
    """The stored text of a call. The last three fields are there only if the call has them."""

    messages: list[ShownMessage]
    reply: str
    gap: MessageGap | None = None
    instructions: str | None = None
    """What the candidate added to the system prompt."""
    error: str | None = None
    """The message of the call's error."""


class CallDetail(Struct, frozen=True):
    """One model call of a session."""

    request_id: str
    at: Timestamp
    tags: list[str]
    role: str
    model: str
    served_model: str | None
    status: int
    outcome: CallOutcome
    usage: Usage | None
    cost_usd: float
    estimated: bool
    cache_hit_rate: float | None
    cache_saved_usd: float
    latency_s: float
    first_token_s: float | None
    content: CallContent | None
    advisor_cost_usd: float | None
    fitted: list[str]
    cause: CallCause | None
    deployment: str | None
    finish_reason: str | None
    """Why the answer ended early, in the provider's word, such as `length`. It is None for a usual ending."""
    error_code: str | None
    reused: bool
    """It got another trial's reply. Its cost and latency count for the combo, and nothing was paid."""


class SessionTrial(Struct, frozen=True):
    """The eval trial that a session was run for."""

    item: str
    status: Status
    score: float | None
    reason: str | None


class SessionJudgement(Struct, frozen=True):
    """What the judge has made of a session so far."""

    state: str
    score: float | None
    reason: str | None


class SessionDetail(SessionBasics, frozen=True):
    """A session with its pin, its scores and its calls."""

    tags: list[str]
    probability: float
    plan_version: int
    counted: bool
    failed: bool
    """Its last call failed, or a budget refused one."""
    ended_at: Timestamp | None
    trial: SessionTrial | None
    feedback: float | None
    named_scores: dict[str, float]
    """Feedback that came with a name."""
    guardrails: dict[str, float | None]
    """The score that counts for each of the agent's guardrails. None where it has none."""
    judge: SessionJudgement | None
    estimated: bool
    cache_hit_rate: float | None
    cache_saved_usd: float
    calls: list[CallDetail]
    next_offset: int | UnsetType = UNSET
    """Only if the session has more calls than one reply holds: the `offset` that gives the next ones."""


class CallPage(NamedTuple):
    """Which of a session's calls go into one reply, and the bytes of memory that this takes."""

    offset: int
    limit: int
    has_more: bool
    memory: int


def call_page(database: Database, name: str, session: str, offset: int) -> CallPage:
    totals = list(accumulate(text_sizes(database, name, session, offset, _MOST_CALLS + 1)))
    fitting = [total for total in totals[:_MOST_CALLS] if total <= _MOST_TEXT] or totals[:1]
    memory = _BYTES_A_CALL * len(fitting) + _TEXT_COPIES * max(fitting, default=0)
    return CallPage(offset, len(fitting), len(fitting) < len(totals), memory)


def session_summary(row: Row[Any], roles: Iterable[str]) -> SessionSummary:
    return SessionSummary(*_basics(row, roles, row.score), row.calls, row.errors, row.judge_state)


def session_detail(
    database: Database, settings: Settings, name: str, session: str, page: CallPage
) -> SessionDetail | None:
    agent = settings.agents[name]
    if (row := session_row(database, name, session, agent.objective.source)) is None:
        return None
    calls = calls_of(database, name, session, page.offset, page.limit)
    trial = next(iter(load_trials(database, name, session=session)), None) if row.search_id is not None else None
    spent, is_estimated = spent_in(database, name, session)
    return SessionDetail(
        *_basics(row, agent.roles, trial.score if trial else row.score),
        tags=split(row.tags),
        probability=row.probability,
        plan_version=row.plan_version,
        counted=row.counted,
        failed=bool(row.failed or row.breach),
        ended_at=None if row.ended_at is None else iso(row.ended_at),
        trial=trial and SessionTrial(trial.item, trial.status, trial.score, trial.reason),
        feedback=row.feedback_score,
        named_scores=named_scores(row.named_scores),
        guardrails={each: _guardrail_score(agent, each, row, trial) for each in agent.guardrails},
        judge=SessionJudgement(row.judge_state, row.judge_score, row.judge_reason) if row.judge_state else None,
        estimated=is_estimated,
        cache_hit_rate=cache_hit_rate(spent),
        cache_saved_usd=spent.saved_nano / NANO,
        calls=[_call_detail(settings, call) for call in calls],
        next_offset=page.offset + page.limit if page.has_more else UNSET,
    )


def _guardrail_score(agent: Agent, name: str, row: Row[Any], trial: TrialRecord | None) -> float | None:
    if trial:
        return trial.named_scores[name].score if name in trial.named_scores else None
    by_judge = guardrail_source(agent, name) == "judge"
    return named_scores(row.judge_named_scores if by_judge else row.named_scores).get(name)


def cache_hit_rate(spent: Spent) -> float | None:
    """The share of the prompt tokens that were read from the provider's cache."""
    return spent.cache_read_tokens / spent.prompt_tokens if spent.prompt_tokens else None


def _basics(
    row: Row[Any], roles: Iterable[str], score: float | None
) -> tuple[str, Timestamp, Combo, str, str | None, float | None, float, float, str | None]:
    """The fields of `SessionBasics`, in their order."""
    combo, cost = in_role_order(json.loads(row.combo), roles), row.cost_nano / NANO
    return row.session, iso(row.created_at), combo, row.reason, row.segment, score, cost, row.latency_s, row.breach


def _call_detail(settings: Settings, call: Call) -> CallDetail:
    spent = spent_on(call)
    return CallDetail(
        request_id=call.request_id,
        at=iso(call.started_at),
        tags=split(call.tags),
        role=call.role,
        model=call.model,
        served_model=call.served_model,
        status=call.status,
        outcome=call.outcome,
        usage=call.usage,
        cost_usd=call.cost_nano / NANO,
        estimated=call.estimated,
        cache_hit_rate=cache_hit_rate(spent),
        cache_saved_usd=spent.saved_nano / NANO,
        latency_s=call.latency_s,
        first_token_s=call.first_token_s,
        content=_content(call.content) if call.content else None,
        advisor_cost_usd=_advisor_cost_usd(settings, call),
        fitted=call.fitted.split(",") if call.fitted else [],
        cause=call.cause,
        deployment=call.deployment,
        finish_reason=call.finish_reason,
        error_code=call.error_code,
        reused=call.reused_from is not None,
    )


def _content(stored: str) -> CallContent:
    content = json.loads(stored)
    messages = [ShownMessage(clean(speaker), clean(text)) for speaker, text in content["messages"]]
    left_out = content.get("left_out")
    has_gap = may_have_gap(len(messages), 0) if left_out is None else left_out > 0
    instructions, error = (clean(content.get(name) or "") or None for name in ("instructions", "error"))
    gap = MessageGap(KEPT_FIRST, left_out) if has_gap else None
    return CallContent(messages, clean(content["reply"]), gap, instructions, error)


def _advisor_cost_usd(settings: Settings, call: Call) -> float | None:
    """The advisor's part of the bill at today's prices. It is None with no consultation, or once the model is gone."""
    if not (call.usage and call.usage.consultations and call.model in settings.models):
        return None
    part, whole = (settings.nanodollars(call.model, usage) for usage in (advisors_part(call.usage), call.usage))
    return call.cost_nano * part / whole / NANO if whole else 0.0
