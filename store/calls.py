"""Traces: one row per upstream call, and the totals that follow from them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Any, Literal, NamedTuple

import msgspec
from sqlalchemy import Connection, RowMapping, Select, case, func, select

from ..config.prices import COUNTS, Part, Usage
from .db.database import Database, clean
from .pins import hold_session
from .queries.lifetime_totals import add_served
from .queries.spend import Spent, add_spend
from .queries.tagged_spend import add_tagged
from .queries.turns import IS_TURN
from .tables import calls

CallKind = Literal["live", "eval", "judge", "shadow"]
CallOutcome = Literal["ok", "refused", "provider_error", "unreachable", "cut", "client_gone", "over_budget", "breach"]
"""`refused` blames the request, or with the cause `bad_output` the model's answer. The last two were not sent: for want
of a search's money, or because of the agent's `budgets`."""

CallCause = Literal["rate_limited", "model_gone", "account", "unsupported", "bad_output"]
"""Why a call failed, where its outcome does not say: the provider's rate limit, a model that the provider no longer
has, the account's key or money, a request that this model cannot serve, or a malformed answer of the model's."""

INTERRUPTIONS = ("provider_error", "unreachable", "cut", "over_budget")
"""Outcomes that say nothing about the agent or the model."""


class CallProfile(NamedTuple):
    """What a request shows of its role's traffic. It holds no text of a prompt."""

    protocol: str
    settings: str
    """A JSON object, in the protocol's own spelling."""
    features: tuple[tuple[str, str], ...] = ()
    """The kind and the name of each thing that only one vendor has."""


@dataclass(slots=True)
class Call:
    """The trace of one call to a model."""

    request_id: str
    agent: str
    session: str | None
    kind: CallKind
    search_id: int | None
    role: str
    model: str
    candidate: str
    billed_model: str
    served_model: str | None
    protocol: str
    streamed: bool
    status: int
    outcome: CallOutcome
    usage: Usage | None
    cost_nano: int
    estimated: bool
    started_at: float
    latency_s: float
    first_token_s: float | None = None
    content: str | None = None
    off_pin: bool = False
    """Takes its session out of the statistics: the pin could not be read, or background calls crowded it out."""
    tools: str | None = None
    """A fingerprint of the request's tools. It and `version` are kept as fingerprints, and not in the call's row."""
    version: str = ""
    traceparent: str | None = None
    """The client's header, for OpenTelemetry. It is not stored."""
    saved_nano: int = 0
    """By the prompt cache, less the premium for writing to it."""
    tags: str = ""
    """In their canonical form. A judge's call gets those of its session when it is stored."""
    waited_s: float | None = None
    """The part of `latency_s` that an outage took. Kept only under budgets."""
    breach: str | None = None
    """The budget that refused it, which is kept in its session's row."""
    fitted: str | None = None
    """What was changed so that the model would take the call, as in `temperature:dropped,max_tokens:renamed`."""
    cause: CallCause | None = None
    deployment: str | None = None
    """The provider that took the call, where the model has several."""
    finish_reason: str | None = None
    """Why the answer ended early, in the provider's word, such as `length`."""
    error_code: str | None = None
    repricing_nano: int = 0
    """What makes `cost_nano` the cost by which combos are compared. It is kept in its session's row."""
    profile: CallProfile | None = None
    """Kept as fingerprints, and not in the call's row."""
    reused_from: float | None = None
    """Set if it was not sent: when the call was whose reply it got. Its cost and latency count only as evidence."""

    @property
    def paid_nano(self) -> int:
        return self.cost_nano if self.reused_from is None else 0


_PARTS = msgspec.json.Decoder(tuple[Part, ...])
_COLUMNS = tuple(field.name for field in fields(Call) if field.name in calls.c)
_AS_THEY_ARE = tuple(name for name in _COLUMNS if name != "served_model")
_VALUES, _TOKENS = attrgetter(*_AS_THEY_ARE), attrgetter(*COUNTS)
_ROW = (*_AS_THEY_ARE, "served_model", *COUNTS, "parts")
_NO_USAGE = (None,) * (len(COUNTS) + 1)

_ADD_TO_SESSION = """
    UPDATE sessions SET calls = calls + ?, errors = errors + ?, failed = ?, cost_nano = cost_nano + ?,
        latency_s = latency_s + ?, counted = counted AND ?,
        last_seen_at = CASE WHEN last_seen_at < ? THEN ? ELSE last_seen_at END
    WHERE agent = ? AND session = ?
"""

_REPRICE_SESSION = "UPDATE sessions SET repricing_nano = repricing_nano + ? WHERE agent = ? AND session = ?"

# A trial's refused call has not been counted as begun.
_MARK_BREACH = """
    UPDATE sessions SET breach = COALESCE(breach, ?),
        calls_begun = calls_begun + CASE WHEN search_id IS NULL THEN 0 ELSE 1 END
    WHERE agent = ? AND session = ?
"""
_ADD_TO_SEARCH = "UPDATE searches SET spent_nano = spent_nano + ? WHERE id = ?"
_ADD_REUSE = "UPDATE searches SET reused_calls = reused_calls + 1, reused_nano = reused_nano + ? WHERE id = ?"


def save_calls(database: Database, batch: Sequence[Call]) -> None:
    """Stores calls and adds them to the totals of sessions, searches and days. Storing one again changes nothing."""
    by_id = {call.request_id: call for call in batch}
    verdicts = [call for call in by_id.values() if call.kind == "judge" and call.session is not None]
    rows = {id: _row(call) for id, call in by_id.items()}
    with database.write() as connection:
        for call in verdicts:
            _tie_to_session(connection, call)
            rows[call.request_id] = _row(call)
        stored = {id for (id,) in database.insert_values(connection, calls, _ROW, [*rows.values()], ("request_id",))}
        fresh = [call for id, call in by_id.items() if id in stored]
        routed: defaultdict[tuple[str, str], list[Call]] = defaultdict(list)
        for call in fresh:
            if call.session is not None and call.kind != "judge":
                routed[call.agent, call.session].append(call)
        # One order of locking for all writers, so that two batches cannot deadlock.
        changes = [_session_change(routed[key]) for key in sorted(routed)]
        database.execute_each(connection, _ADD_TO_SESSION, changes)
        if repriced := [(nano, *key) for key in sorted(routed) if (nano := _repricing(routed[key]))]:
            database.execute_each(connection, _REPRICE_SESSION, repriced)
        if breaches := [(call.breach, call.agent, call.session) for call in fresh if call.breach]:
            database.execute_each(connection, _MARK_BREACH, breaches)
            fresh = [call for call in fresh if not call.breach]
        spent: Counter[int] = Counter()
        for call in fresh:
            if call.search_id is not None:
                spent[call.search_id] += call.paid_nano
        database.execute_each(connection, _ADD_TO_SEARCH, [(nano, id) for id, nano in sorted(spent.items())])
        if reused := [call for call in fresh if call.reused_from is not None]:
            savings = [(call.cost_nano, call.search_id) for call in reused if call.usage]
            database.execute_each(connection, _ADD_REUSE, savings)
            fresh = [call for call in fresh if call.reused_from is None]
        add_spend(database, connection, map(_bill, fresh))
        add_tagged(database, connection, [(*_bill(call), call.tags) for call in fresh if call.tags])
        gains = [(agent, id, count - faults, cost) for count, faults, _, cost, _, _, _, _, agent, id in changes]
        add_served(database, connection, gains)


def calls_of(database: Database, agent: str, session: str, offset: int = 0, limit: int | None = None) -> list[Call]:
    """The agent's own calls in a session, oldest first."""
    query = _own(agent, session).order_by(calls.c.started_at, calls.c.serial).offset(offset).limit(limit)
    with database.read() as connection:
        return [_call(row) for row in connection.execute(query).mappings()]


def text_sizes(database: Database, agent: str, session: str, offset: int, limit: int) -> list[int]:
    """The length of the stored text of each call that `calls_of` would give."""
    query = _own(agent, session).with_only_columns(func.coalesce(func.length(calls.c.content), 0))
    query = query.order_by(calls.c.started_at, calls.c.serial).offset(offset).limit(limit)
    with database.read() as connection:
        return list(connection.scalars(query))


def spent_in(database: Database, agent: str, session: str) -> tuple[Spent, bool]:
    """The sums over the agent's own calls in a session, and whether any of their costs is an estimate."""
    c = calls.c
    prompt = [c[name] for name in COUNTS if name == "input_tokens" or name.startswith("cache_")]
    summed = (c.cost_nano, c.cache_read_tokens, c.saved_nano, case((c.estimated, 1), else_=0), *prompt)
    query = _own(agent, session).with_only_columns(func.count(), *(func.coalesce(func.sum(each), 0) for each in summed))
    with database.read() as connection:
        count, cost, read, saved, estimated, *tokens = map(int, connection.execute(query).one())
    return Spent(count, cost, sum(tokens), read, saved), estimated > 0


def outer_calls(database: Database, agent: str, session: str, *, first: int, last: int) -> dict[int, Call]:
    """The first and the last of the agent's turns in a session, oldest first, by their number from 1."""
    turns = _own(agent, session).where(IS_TURN)
    ordered = turns.with_only_columns(calls.c.serial).order_by(calls.c.started_at, calls.c.serial)
    with database.read() as connection:
        serials = connection.scalars(ordered).all()
        numbers = {serial: n for n, serial in enumerate(serials, 1) if n <= first or n > len(serials) - last}
        rows = connection.execute(select(calls).where(calls.c.serial.in_(numbers))).mappings()
        return dict(sorted((numbers[row["serial"]], _call(row)) for row in rows))


def spent_on(call: Call) -> Spent:
    prompt, read = (call.usage.prompt_tokens, call.usage.cache_read_tokens) if call.usage else (0, 0)
    return Spent(1, call.cost_nano, prompt, read, call.saved_nano)


def usage_in(row: RowMapping) -> Usage | None:
    if row["input_tokens"] is None:
        return None
    parts = None if row["parts"] is None else _PARTS.decode(row["parts"])
    return Usage(**{name: row[name] for name in COUNTS}, parts=parts)


def _own(agent: str, session: str) -> Select[Any]:
    return select(calls).where(calls.c.agent == agent, calls.c.session == session, calls.c.kind != "judge")


def _tie_to_session(connection: Connection, verdict: Call) -> None:
    """A judge's call gets its session's tags. If the session was erased meanwhile, the call keeps only its cost."""
    tags = hold_session(connection, verdict.agent, verdict.session or "")
    verdict.tags = tags or ""
    if tags is None and verdict.search_id is None:
        verdict.session = verdict.content = None


def _call(row: RowMapping) -> Call:
    return Call(**{name: row[name] for name in _COLUMNS}, usage=usage_in(row))


def _bill(call: Call) -> tuple[str, float, str, str, Spent]:
    kind = call.kind if call.search_id is None else "eval"
    return call.agent, call.started_at, kind, call.model, spent_on(call)


def _row(call: Call) -> tuple[Any, ...]:
    """The values for `_ROW`."""
    if usage := call.usage:
        tokens = (*_TOKENS(usage), None if usage.parts is None else msgspec.json.encode(usage.parts).decode())
    else:
        tokens = _NO_USAGE
    return *_VALUES(call), call.served_model and clean(call.served_model[:200]), *tokens


def _repricing(of_one_session: list[Call]) -> int:
    return sum(call.repricing_nano for call in of_one_session)


def _session_change(of_one_session: list[Call]) -> tuple[Any, ...]:
    """The values for `_ADD_TO_SESSION`."""
    faults, is_fault, cost, latency, on_pin, at = 0, False, 0, 0.0, True, 0.0
    for call in of_one_session:
        is_fault = call.outcome not in ("ok", "client_gone")
        faults += is_fault
        cost += call.cost_nano
        latency += call.latency_s
        on_pin = on_pin and not call.off_pin
        at = max(at, call.started_at + call.latency_s)
    first = of_one_session[0]
    return len(of_one_session), faults, is_fault, cost, latency, on_pin, at, at, first.agent, first.session
