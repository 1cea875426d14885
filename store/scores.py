"""Live sessions' ends and scores, and the judge's queue."""

from typing import Any, Literal

from sqlalchemy import func, or_, select, update

from .database import Database, clean
from .pins import is_session
from .tables import sessions

JudgeState = Literal["due", "scored", "failed"]


def report(database: Database, agent: str, session: str, now: float, *, score: float | None, end: bool) -> bool:
    """Replaces a session's feedback, ends the session, or both. False if there is no such session."""
    values: dict[str, Any] = {}
    if score is not None:
        values |= {"feedback_score": score, "feedback_at": now}
    if end:
        values["ended_at"] = func.coalesce(sessions.c.ended_at, now)
    with database.write() as connection:
        return connection.execute(update(sessions).where(is_session(agent, session)).values(values)).rowcount > 0


def due_for_judge(
    database: Database, agent: str, *, quiet_since: float, tried_before: float, limit: int
) -> list[tuple[str, int]]:
    """Sampled sessions that have ended, oldest first, each with its attempts so far."""
    query = (
        select(sessions.c.session, sessions.c.judge_attempts)
        .where(sessions.c.agent == agent, sessions.c.judge_state == "due")
        .where(or_(sessions.c.ended_at.is_not(None), sessions.c.last_seen_at <= quiet_since), sessions.c.calls > 0)
        .where(or_(sessions.c.judge_at.is_(None), sessions.c.judge_at <= tried_before))
        .order_by(sessions.c.serial)
        .limit(limit)
    )
    with database.read() as connection:
        return [(session, attempts) for session, attempts in connection.execute(query)]


def save_verdict(
    database: Database,
    agent: str,
    session: str,
    now: float,
    *,
    state: JudgeState,
    score: float | None,
    reason: str,
    rubric: str,
) -> None:
    with database.write() as connection:
        connection.execute(
            update(sessions)
            .where(is_session(agent, session))
            .values(judge_state=state, judge_score=score, judge_reason=clean(reason), judge_rubric=rubric)
            .values(judge_at=now, judge_attempts=sessions.c.judge_attempts + 1)
        )
