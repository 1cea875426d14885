"""Routing plans, the controller's state and its events. The three change together or not at all."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
from sqlalchemy import Connection, insert, select, update

from ..config.settings import Combo
from .db.database import Database
from .tables import events, plans

_PAGE = 10


class Share(msgspec.Struct, frozen=True):
    """A share of new sessions that goes to another combo than the champion."""

    combo: Combo
    share: float
    reason: str


def judged_shares(shares: Sequence[Share], sample: float) -> dict[str, float]:
    """By reason, the share of those sessions that is judged. Of all sessions together, it is `sample`.

    A comparison is sharpest with as many scores on one side as on the other. So the sessions off the champion get up
    to half of the sample, and a challenger has first call on four fifths of that.
    """
    tested, explored = (sum(each.share for each in shares if each.reason == why) for why in ("canary", "explore"))
    others = tested + explored
    spent = min(others, max(sample / 2, sample * others))
    on_tested = min(tested, max(0.8 * spent, spent - explored, sample * tested))
    parts = {
        "canary": (on_tested, tested),
        "explore": (spent - on_tested, explored),
        "champion": (sample - spent, 1 - others),
    }
    return {why: part / whole if whole > 0 and 0 < sample < 1 else sample for why, (part, whole) in parts.items()}


class Plan(msgspec.Struct, frozen=True):
    """How an agent's new sessions are routed."""

    champion: Combo
    shares: tuple[Share, ...] = ()
    evicted: dict[str, int] = {}
    """By combo key: sessions that were pinned to it under an earlier version than this must move."""
    version: int = 0
    segments: dict[str, "Plan"] = {}
    """What each segment's sessions get instead."""


@dataclass(frozen=True)
class Event:
    """Something that happened to an agent, as its history shows it."""

    at: float
    kind: str
    detail: dict[str, Any]
    id: int = 0


_ALL_PLANS = select(plans.c.agent, plans.c.plan)


def load_plans(database: Database) -> dict[str, Plan]:
    with database.read() as connection:
        rows = connection.execute(_ALL_PLANS)
        return {agent: msgspec.json.decode(plan, type=Plan) for agent, plan in rows}


def load_state(database: Database, agent: str) -> tuple[Plan, str] | None:
    with database.read() as connection:
        row = connection.execute(select(plans.c.plan, plans.c.state).where(plans.c.agent == agent)).first()
    return (msgspec.json.decode(row.plan, type=Plan), row.state) if row else None


def swap(database: Database, agent: str, plan: Plan, state: str, happened: Sequence[Event]) -> bool:
    """Stores `plan` only if it follows the stored version. False means that another writer came first."""
    row = {"version": plan.version, "plan": msgspec.json.encode(plan).decode(), "state": state}
    if plan.version == 1:
        change = database.upsert(plans).on_conflict_do_nothing().values(agent=agent, **row)
    else:
        change = update(plans).where(plans.c.agent == agent, plans.c.version == plan.version - 1).values(row)
    with database.write() as connection:
        if connection.execute(change.returning(plans.c.agent)).first() is None:
            return False
        for event in happened:
            _insert(connection, agent, event)
    return True


def add_event(database: Database, agent: str, event: Event) -> None:
    """For an event that changes no state. It waits for a `swap`, so that events appear in the order of their ids."""
    with database.write() as connection:
        connection.execute(select(plans.c.agent).where(plans.c.agent == agent).with_for_update())
        _insert(connection, agent, event)


def _insert(connection: Connection, agent: str, event: Event) -> None:
    detail = json.dumps(event.detail, allow_nan=False)
    connection.execute(insert(events).values(agent=agent, at=event.at, kind=event.kind, detail=detail))


def load_events(database: Database, agent: str, *, after: int = 0, last: int | None = None) -> list[Event]:
    """Oldest first."""
    query = select(events).where(events.c.agent == agent, events.c.serial > after).order_by(events.c.serial.desc())
    with database.read() as connection:
        rows = connection.execute(query.limit(last)).all()
    return [Event(row.at, row.kind, json.loads(row.detail), row.serial) for row in reversed(rows)]


def events_since(database: Database, agent: str, kinds: Sequence[str], at: float) -> list[Event]:
    """Those of some kinds that happened after a time, in no order."""
    query = select(events).where(events.c.agent == agent, events.c.kind.in_(kinds), events.c.at > at)
    with database.read() as connection:
        return [Event(row.at, row.kind, json.loads(row.detail), row.serial) for row in connection.execute(query)]


def latest_event(
    database: Database, agent: str, kinds: Sequence[str], is_wanted: Callable[[dict[str, Any]], bool]
) -> Event | None:
    """The latest of some kinds whose detail is wanted, however long ago it was."""
    query = select(events).where(events.c.agent == agent, events.c.kind.in_(kinds)).order_by(events.c.serial.desc())
    with database.read() as connection:
        page = connection.execute(query.limit(_PAGE)).all()
        while page:
            for row in page:
                if is_wanted(detail := json.loads(row.detail)):
                    return Event(row.at, row.kind, detail, row.serial)
            page = connection.execute(query.where(events.c.serial < page[-1].serial).limit(_PAGE)).all()
    return None
