"""People's labels of randomly drawn sessions, and what each rubric's judge said of those sessions.

A session's `label_state` goes from `drawn` to `labelled` or `skipped`, and back on an undo.
"""

from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, and_, case, func, select, update

from .db.database import Database, clean
from .pins import hold_session
from .tables import sessions, verdicts

MOST_LABELS = 2000
"""How many of the latest labels are read."""
MOST_JUDGED = 5000
"""How many of the latest judged sessions are drawn from, and go into a corrected score."""
_c = sessions.c


class Labelled(NamedTuple):
    """A labelled session. `judge` and `reason` are the verdict under one rubric, if it has one."""

    session: str
    combo: str
    arm: str
    segment: str | None
    created_at: float
    label: float
    label_by: str | None
    judge: float | None
    reason: str | None


class Judged(NamedTuple):
    """A live session that the judge has scored."""

    serial: int
    session: str
    arm: str
    segment: str | None
    created_at: float
    rubric: str
    score: float
    label_state: str | None


class Drawn(NamedTuple):
    """A session that was drawn for a label."""

    serial: int
    session: str


def labelled_sessions(database: Database, agent: str, rubric: str) -> list[Labelled]:
    """The latest label first. A verdict is the one that the session got live, or else one that was asked for later."""
    is_live = and_(_c.judge_rubric == rubric, _c.judge_score.is_not(None))
    later = and_(verdicts.c.agent == agent, verdicts.c.session == _c.session, verdicts.c.rubric == rubric)
    query = (
        select(_c.session, _c.assigned_combo, _c.arm, _c.segment, _c.created_at, _c.label, _c.label_by)
        .add_columns(case((is_live, _c.judge_score), else_=verdicts.c.score))
        .add_columns(case((is_live, _c.judge_reason), else_=verdicts.c.reason))
        .outerjoin(verdicts, later)
        .where(_was_drawn(agent), _c.label.is_not(None))
        .order_by(_c.label_at.desc(), _c.serial.desc())
        .limit(MOST_LABELS)
    )
    with database.read() as connection:
        return [*map(Labelled._make, connection.execute(query))]


def label_pairs(labelled: list[Labelled]) -> list[tuple[float, float]]:
    """The judge's score and the label, where both exist."""
    return [(each.judge, each.label) for each in labelled if each.judge is not None]


def judged_sessions(database: Database, agent: str) -> list[Judged]:
    """The latest ones. Those whose score says nothing of one combo are left out, as they are from all statistics."""
    query = (
        select(*(_c[name] for name in Judged._fields[:5]), _c.judge_rubric, _c.judge_score, _c.label_state)
        .where(_c.agent == agent, _c.judge_state == "scored", _c.counted, _c.reason != "fallback", _c.breach.is_(None))
        .order_by(_c.serial.desc())
        .limit(MOST_JUDGED)
    )
    with database.read() as connection:
        return [*map(Judged._make, connection.execute(query))]


def mark_drawn(database: Database, agent: str, serial: int, now: float) -> None:
    _change(database, agent, serial, _c.label_state.is_(None), label_state="drawn", label_at=now)


def save_label(
    database: Database, agent: str, serial: int, label: float | None, now: float, by: str | None = None
) -> bool:
    """None skips the session. False if it is not one that was drawn and still awaits its label."""
    state = "skipped" if label is None else "labelled"
    answer = {"label_state": state, "label": label, "label_at": now, "label_by": by}
    return _change(database, agent, serial, _c.label_state == "drawn", **answer)


def undo_label(database: Database, agent: str, serial: int) -> bool:
    """The session awaits its label again, ahead of any that was drawn since. False unless it is the latest answered."""
    if last_answered(database, agent) != serial:
        return False
    return _change(database, agent, serial, _c.label_state != "drawn", label_state="drawn", label=None, label_by=None)


def awaiting_label(database: Database, agent: str) -> Drawn | None:
    query = select(_c.serial, _c.session).where(_was_drawn(agent), _c.label_state == "drawn")
    with database.read() as connection:
        row = connection.execute(query.order_by(_c.label_at, _c.serial).limit(1)).first()
    return Drawn._make(row) if row else None


def last_answered(database: Database, agent: str) -> int | None:
    """The serial number of the session that was labelled or skipped last."""
    query = select(_c.serial).where(_was_drawn(agent), _c.label_state != "drawn")
    with database.read() as connection:
        return connection.scalar(query.order_by(_c.label_at.desc(), _c.serial.desc()).limit(1))


def count_answers(database: Database, agent: str) -> tuple[int, int]:
    """How many sessions were labelled, and how many were skipped."""
    query = select(func.count(_c.label), func.count(case((_c.label_state == "skipped", 1)))).where(_was_drawn(agent))
    with database.read() as connection:
        labelled, skipped = connection.execute(query).one()
    return labelled, skipped


def kept_verdicts(database: Database, agent: str, rubric: str) -> dict[str, float | None]:
    """By session, the scores that were asked for later. None stands for a reply that had no score."""
    query = select(verdicts.c.session, verdicts.c.score).where(verdicts.c.agent == agent, verdicts.c.rubric == rubric)
    with database.read() as connection:
        return dict(connection.execute(query).all())


def keep_verdict(
    database: Database, agent: str, session: str, rubric: str, score: float | None, reason: str, now: float
) -> None:
    """Does nothing if the session was erased while the judge read it."""
    row = {"agent": agent, "session": session, "rubric": rubric, "score": score, "reason": clean(reason), "at": now}
    with database.write() as connection:
        if hold_session(connection, agent, session) is not None:
            connection.execute(database.upsert(verdicts).on_conflict_do_nothing().values(row))


def _was_drawn(agent: str) -> ColumnElement[bool]:
    return and_(_c.agent == agent, _c.label_at.is_not(None))


def _change(database: Database, agent: str, serial: int, only_if: ColumnElement[bool], **values: Any) -> bool:
    change = update(sessions).where(_c.agent == agent, _c.serial == serial, only_if).values(values)
    with database.write() as connection:
        return connection.execute(change).rowcount > 0
