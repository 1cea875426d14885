"""Traces: one row per upstream call, and the totals that follow from them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal

import msgspec
from sqlalchemy import RowMapping, Select, and_, bindparam, case, select, update

from ..config.prices import COUNTS, Part, Usage
from .database import Database, clean
from .pins import is_session
from .spend import Spent, add_spend
from .tables import calls, searches, sessions

Kind = Literal["live", "eval", "judge"]
Outcome = Literal["ok", "refused", "provider_error", "unreachable", "cut", "client_gone", "over_budget"]
"""`refused` is a 4xx that blames the request. `over_budget` is an eval call that was not sent."""

INTERRUPTIONS = ("provider_error", "unreachable", "cut", "over_budget")
"""Outcomes that say nothing about the agent or the model."""


@dataclass(slots=True)
class Call:
    request_id: str
    agent: str
    session: str | None
    kind: Kind
    search_id: int | None
    role: str
    model: str
    candidate: str
    billed_model: str
    served_model: str | None
    protocol: str
    streamed: bool
    status: int
    outcome: Outcome
    usage: Usage | None
    cost_nano: int
    estimated: bool
    started_at: float
    latency_s: float
    first_token_s: float | None = None
    content: str | None = None
    off_pin: bool = False
    """Routed while the session's stored pin could not be read, which takes the session out of the statistics."""
    tools: str | None = None
    """A fingerprint of the request's tools. It and `version` are kept as sightings, and not in the call's row."""
    version: str = ""
    traceparent: str | None = None
    """The client's header, for OpenTelemetry. It is not stored."""
    saved_nano: int = 0
    """By the prompt cache, less the premium for writing to it."""


_PARTS = msgspec.json.Decoder(tuple[Part, ...])
_COLUMNS = tuple(field.name for field in fields(Call) if field.name in calls.c)

_ADD_TO_SESSION = (
    update(sessions)
    .where(is_session(bindparam("for_agent"), bindparam("for_session")))
    .values(
        calls=sessions.c.calls + 1,
        errors=sessions.c.errors + bindparam("faults"),
        failed=bindparam("is_fault"),
        cost_nano=sessions.c.cost_nano + bindparam("cost"),
        latency_s=sessions.c.latency_s + bindparam("latency"),
        counted=and_(sessions.c.counted, bindparam("on_pin", type_=sessions.c.counted.type)),
        last_seen_at=case((sessions.c.last_seen_at < bindparam("at"), bindparam("at")), else_=sessions.c.last_seen_at),
    )
)


def save_calls(database: Database, batch: Sequence[Call]) -> None:
    """Stores calls and adds them to the totals of sessions, searches and days. Storing one again changes nothing."""
    insert = database.upsert(calls).on_conflict_do_nothing().returning(calls.c.request_id)
    with database.write() as connection:
        stored = set(connection.execute(insert, [_row(call) for call in batch]).scalars())
        fresh = [call for call in batch if call.request_id in stored]
        # One order of locking for all writers, so that two batches cannot deadlock.
        routed = sorted(
            (call for call in fresh if call.session is not None and call.kind != "judge"),
            key=lambda call: (call.agent, call.session),
        )
        if routed:
            connection.execute(_ADD_TO_SESSION, [_session_change(call) for call in routed])
        spent: Counter[int] = Counter()
        for call in fresh:
            if call.search_id is not None:
                spent[call.search_id] += call.cost_nano
        for search_id, nano in sorted(spent.items()):
            connection.execute(
                update(searches).where(searches.c.id == search_id).values(spent_nano=searches.c.spent_nano + nano)
            )
        add_spend(database, connection, map(_bill, fresh))


def calls_of(database: Database, agent: str, session: str) -> list[Call]:
    """The agent's own calls in a session, oldest first."""
    with database.read() as connection:
        rows = connection.execute(_own(agent, session).order_by(calls.c.started_at, calls.c.serial))
        return [_call(row) for row in rows.mappings()]


def outer_calls(database: Database, agent: str, session: str, *, first: int, last: int) -> dict[int, Call]:
    """The first and the last of the agent's own calls in a session, oldest first, by their number from 1."""
    ordered = _own(agent, session).with_only_columns(calls.c.serial).order_by(calls.c.started_at, calls.c.serial)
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


def _call(row: RowMapping) -> Call:
    return Call(**{name: row[name] for name in _COLUMNS}, usage=usage_in(row))


def _bill(call: Call) -> tuple[str, float, str, str, Spent]:
    kind = call.kind if call.search_id is None else "eval"
    return call.agent, call.started_at, kind, call.model, spent_on(call)


def _row(call: Call) -> dict[str, Any]:
    row = {name: getattr(call, name) for name in _COLUMNS}
    row["served_model"] = call.served_model and clean(call.served_model[:200])
    parts = call.usage.parts if call.usage else None
    row["parts"] = None if parts is None else msgspec.json.encode(parts).decode()
    return row | {name: getattr(call.usage, name, None) for name in COUNTS}


def _session_change(call: Call) -> dict[str, Any]:
    is_fault = call.outcome not in ("ok", "client_gone")
    return {
        "for_agent": call.agent,
        "for_session": call.session,
        "faults": int(is_fault),
        "is_fault": is_fault,
        "cost": call.cost_nano,
        "latency": call.latency_s,
        "on_pin": not call.off_pin,
        "at": call.started_at + call.latency_s,
    }
