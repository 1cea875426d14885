"""What live sessions add up to."""

import json
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Row, func, select, update

from ..config.prices import NANO
from ..config.settings import Combo
from .database import Database
from .pins import is_session
from .tables import sessions, trials


@dataclass(frozen=True)
class ComboTotals:
    """Means are per session; the cost is what was billed."""

    combo: Combo
    sessions: int
    scored: int
    score: float | None
    cost_usd: float
    latency_s: float


def counting_score(source: str | None) -> ColumnElement[Any]:
    """A session's one score: that of the preferred source, else the other's."""
    both = (sessions.c.feedback_score, sessions.c.judge_score)
    return func.coalesce(*(both[::-1] if source == "judge" else both))


def session_row(database: Database, agent: str, session: str, source: str) -> Row[Any] | None:
    query = select(sessions, counting_score(source).label("score")).where(is_session(agent, session))
    with database.read() as connection:
        return connection.execute(query).first()


def totals_by_combo(database: Database, agent: str, source: str) -> list[ComboTotals]:
    score = counting_score(source)
    query = (
        select(sessions.c.combo, func.count(), func.count(score), func.avg(score))
        .add_columns(func.avg(sessions.c.cost_nano), func.avg(sessions.c.latency_s))
        .where(sessions.c.agent == agent, sessions.c.counted)
        .group_by(sessions.c.combo)
    )
    with database.read() as connection:
        rows = connection.execute(query).all()
    return [
        ComboTotals(json.loads(combo), count, scored, mean, float(cost) / NANO, latency)
        for combo, count, scored, mean, cost, latency in rows
    ]


def latest_sessions(database: Database, agent: str, arm: str, source: str, since: float, limit: int) -> list[Row[Any]]:
    """An arm's newest counted sessions that were assigned from `since` on."""
    query = (
        select(sessions.c.errors, sessions.c.cost_nano, sessions.c.latency_s, sessions.c.last_seen_at)
        .add_columns(sessions.c.ended_at, counting_score(source).label("score"))
        .where(sessions.c.agent == agent, sessions.c.arm == arm, sessions.c.created_at >= since)
        .where(sessions.c.counted, sessions.c.calls > 0)
        .order_by(sessions.c.created_at.desc())
    )
    with database.read() as connection:
        return list(connection.execute(query.limit(limit)))


def has_feedback(database: Database, agent: str, since: float) -> bool:
    query = select(sessions.c.serial).where(sessions.c.agent == agent, sessions.c.feedback_at >= since)
    with database.read() as connection:
        return connection.execute(query.limit(1)).first() is not None


def discard_evidence(database: Database, agent: str, since: float) -> None:
    """Takes trials and sessions from `since` on out of the statistics. Their traces stay."""
    with database.write() as connection:
        connection.execute(
            update(trials)
            .where(trials.c.agent == agent, trials.c.finished_at >= since)
            .values(status="unmeasured", reason="discarded on request")
        )
        connection.execute(
            update(sessions).where(sessions.c.agent == agent, sessions.c.created_at >= since).values(counted=False)
        )
