"""Erases what is old, and sessions on request. Spend totals and trials are never touched.

Each statement changes a bounded batch. In the tables that grow with traffic an index finds it, and what has been dealt
with leaves that index's range.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from sqlalchemy import Connection, Select, Table, bindparam, delete, exists, func, insert, select, update

from ..config.errors import InputError
from ..config.settings import Settings
from .db.database import Database
from .errors import Unavailable
from .pins import is_session
from .recordings import IMPORT_PREFIX, REPEAT_SUFFIX, hashed_import_id
from .replies import MOST_STORED_BYTES
from .sample import drop_recordings, load_sample, lock_sample, surplus
from .tables import (
    calls,
    erasures,
    imported_sessions,
    plans,
    recordings,
    replies,
    sessions,
    shadow_replies,
    trial_requests,
    verdicts,
)

NOTICE_S = 86400
"""How long an erased session's id is kept, for gateways that still have one of its calls."""
PAUSE_S = 0.05
"""Between batches, so that other processes get SQLite's write lock."""
_ROWS, _TEXTS, _RECORDED = 500, 50, 5
_CHECKPOINT_WAIT_MS = 200


def sweep(database: Database, settings: Settings, now: float) -> bool:
    """Erases one batch of each kind that is due. Whether more may be."""
    traces, s, c = settings.traces, sessions.c, calls.c
    cutoff = now - min(traces.content_retention, traces.retention or traces.content_retention)
    texts = select(c.serial).where(c.content.is_not(None), c.started_at < cutoff).order_by(c.started_at)
    reasons = select(s.serial).where(s.judge_reason.is_not(None), s.judge_at < cutoff).order_by(s.judge_at)
    more_texts = _change(database, calls, texts, _TEXTS, content=None)
    more = _change(database, sessions, reasons, _ROWS, judge_reason=None)
    more |= _sweep_recordings(database, settings, now if traces.content == "none" else cutoff)
    more |= _sweep_replies(database, now if traces.content == "none" else cutoff)
    more |= _sweep_verdicts(database, cutoff)
    more |= _change(database, erasures, select(erasures.c.serial).where(erasures.c.at < now - NOTICE_S), _ROWS)
    if traces.retention is None or more_texts:  # Rows wait for their text to go, as it would make their batch slow.
        return more or more_texts
    # Calls are stored in about the order in which they began, so the old ones need no index of their own.
    head = select(c.serial, c.started_at).order_by(c.serial).limit(2 * _ROWS).subquery().c
    more |= _change(database, calls, select(head.serial).where(head.started_at < now - traces.retention), _ROWS)
    with database.read() as connection:
        agents = {*connection.scalars(select(plans.c.agent)), *settings.agents}
    for name in agents:
        pin_ttl = settings.agents[name].pin_ttl if name in settings.agents else 0
        more |= _sweep_sessions(database, name, now - max(traces.retention, pin_ttl))
    return more


def erase_session(database: Database, agent: str, session: str, now: float) -> bool:
    """Whether anything was stored of it. Running gateways learn of it from `erasures_since`."""
    with _overwriting(database) as connection:
        lock_sample(database, connection, agent)
        if connection.scalar(select(sessions.c.search_id).where(is_session(agent, session))) is not None:
            raise InputError(f"'{session}' is an eval trial's session, which its search reads. Only retention ends it.")
        connection.execute(insert(erasures).values(agent=agent, session=session, at=now))
        had_pin = connection.execute(delete(sessions).where(is_session(agent, session))).rowcount > 0
        imported = _imported_as(connection, agent, session)
        had_rows = _delete_shadow_rows(connection, agent, (session, *imported)) or had_pin
        # Whenever they began: a verdict's later calls may have been stored while this waited for its lock.
        judged = calls.c.agent == agent, calls.c.session.in_((session, *imported)), calls.c.kind == "judge"
        had_rows |= connection.execute(delete(calls).where(*judged)).rowcount > 0
    had_calls = sum(erase_calls(database, agent, each, now) for each in {session, *imported}) > 0
    if had_rows and not had_calls:
        _empty_wal(database)
    return had_rows or had_calls


def erase_calls(database: Database, agent: str, session: str, begun_by: float) -> bool:
    """Whether there were any. Later ones belong to a new session with the same id."""
    own = select(calls.c.serial).where(calls.c.agent == agent, calls.c.session == session)
    own = own.where(calls.c.started_at <= begun_by)
    if not _serials(database, own, 1):
        return False
    while _change(database, calls, own, _TEXTS):
        time.sleep(PAUSE_S)
    _empty_wal(database)
    return True


_ERASED = (
    select(erasures.c.agent, erasures.c.session, erasures.c.at)
    .where(erasures.c.at > bindparam("since"))
    .order_by(erasures.c.at)
)


def erasures_since(database: Database, since: float) -> list[tuple[str, str, float]]:
    """Agent, session and time, oldest first."""
    with database.read() as connection:
        return [(agent, session, at) for agent, session, at in connection.execute(_ERASED, {"since": since})]


def _imported_as(connection: Connection, agent: str, name: str) -> set[str]:
    """The ids under which an import may have stored the transcripts that had this id in their file."""
    own, i = {IMPORT_PREFIX + name, hashed_import_id(name)}, imported_sessions.c
    repeats = connection.scalars(select(i.session).where(i.agent == agent, i.session.contains("#")))
    return own | {each for each in repeats if REPEAT_SUFFIX.sub("", each) in (name, *own)}


def _delete_shadow_rows(connection: Connection, agent: str, ids: tuple[str, ...]) -> bool:
    """Deletes what shadow runs, imports and trials of a judge hold of these sessions. Whether there was any."""
    # The import goes first, as that waits for a verdict that is being stored.
    tables = (imported_sessions, recordings, shadow_replies, verdicts)
    statements = [delete(table).where(table.c.agent == agent, table.c.session.in_(ids)) for table in tables]
    return sum(connection.execute(statement).rowcount for statement in statements) > 0


def _sweep_recordings(database: Database, settings: Settings, cutoff: float) -> bool:
    """A session goes whole, when its first call is old or when its agent's sample has no room for it."""
    r, i = recordings.c, imported_sessions.c
    old = select(r.agent, r.session, r.imported).where(r.stored_at <= cutoff).order_by(r.stored_at).limit(_ROWS)
    with database.read() as connection:
        due = [tuple(row) for row in connection.execute(old)]
        old_imports = select(i.agent, i.session).where(i.imported_at <= cutoff).limit(_RECORDED)
        due += [(agent, session, True) for agent, session in connection.execute(old_imports)]
        sampled = connection.scalars(select(r.agent).distinct()).all()
    for name in sampled:
        due += [(name, each.session, False) for each in surplus(load_sample(database, name), settings.agents.get(name))]
    batch = list(dict.fromkeys(due))[:_RECORDED]
    for agent, session, is_imported in batch:  # One at a time, as each may be large.
        with _overwriting(database) as connection:
            lock_sample(database, connection, agent)
            if is_imported:
                _delete_shadow_rows(connection, agent, (session,))
            else:
                drop_recordings(connection, agent, [session])
    # A shadow run may have stored a reply at the moment when its recording went.
    orphans = select(shadow_replies.c.serial).where(~exists().where(r.serial == shadow_replies.c.recording))
    return _change(database, shadow_replies, orphans, _TEXTS) or len(batch) == _RECORDED or len(due) >= _ROWS


def _sweep_replies(database: Database, cutoff: float) -> bool:
    """The replies that trials share go when they are old, and the oldest also when all together are too large."""
    r, t = replies.c, trial_requests.c
    with database.read() as connection:
        is_full = (connection.scalar(select(func.sum(r.size))) or 0) > MOST_STORED_BYTES
    oldest = select(r.serial).order_by(r.at)
    more = _change(database, replies, oldest if is_full else oldest.where(r.at <= cutoff), _TEXTS)
    # A trial deletes its own rows, unless its search was killed.
    return _change(database, trial_requests, select(t.serial).where(t.at < cutoff - NOTICE_S), _ROWS) or more


def _sweep_verdicts(database: Database, cutoff: float) -> bool:
    """As with a live verdict, the reason is text, and the score lasts as long as its session."""
    v, i = verdicts.c, imported_sessions.c
    is_live = exists().where(is_session(v.agent, v.session))
    is_imported = exists().where(i.agent == v.agent, i.session == v.session)
    more = _change(database, verdicts, select(v.serial).where(~is_live, ~is_imported), _ROWS)
    reasons = select(v.serial).where(v.reason.is_not(None), v.at < cutoff)
    return _change(database, verdicts, reasons, _ROWS, reason=None) or more


def _sweep_sessions(database: Database, agent: str, cutoff: float) -> bool:
    s = sessions.c
    due = _serials(database, select(s.serial).where(s.agent == agent, s.seen_by_sweep < cutoff), _ROWS)
    if due:
        with _overwriting(database) as connection:
            free = s.serial.in_(_unlocked(connection, sessions, due))
            connection.execute(delete(sessions).where(free, s.last_seen_at < cutoff))
            connection.execute(update(sessions).where(free).values(seen_by_sweep=s.last_seen_at))
    return len(due) == _ROWS


def _change(database: Database, table: Table, which: Select[Any], limit: int, **values: None) -> bool:
    """Sets `values` in a batch of rows, or with none deletes it. Whether the batch was full."""
    if due := _serials(database, which, limit):
        change = update(table).values(values) if values else delete(table)
        with _overwriting(database) as connection:
            # Asked again, because SQLite may have given the number of a row that is gone to a new one.
            still_due = table.c.serial.in_(connection.scalars(which.limit(limit)).all())
            is_free = table.c.serial.in_(_unlocked(connection, table, due))
            connection.execute(change.where(still_due, is_free))
    return len(due) == limit


def _serials(database: Database, which: Select[Any], limit: int) -> list[int]:
    with database.read() as connection:
        return list(connection.scalars(which.limit(limit)))


def _unlocked(connection: Connection, table: Table, serials: list[int]) -> list[int]:
    """Waiting for sessions that a batch of traces has locked could deadlock. They are left for the next sweep."""
    query = select(table.c.serial).where(table.c.serial.in_(serials))
    return list(connection.scalars(query.with_for_update(skip_locked=table is sessions)))


@contextmanager
def _overwriting(database: Database) -> Iterator[Connection]:
    with database.write() as connection:
        if database.file:
            connection.exec_driver_sql("PRAGMA secure_delete=ON")
        yield connection


def _empty_wal(database: Database) -> None:
    """SQLite's log holds earlier copies of pages. Writers wait meanwhile, so a long reader is not waited for."""
    if database.file:
        with suppress(Unavailable), database.read() as connection:
            usual = connection.exec_driver_sql("PRAGMA busy_timeout").scalar_one()
            connection.exec_driver_sql(f"PRAGMA busy_timeout={_CHECKPOINT_WAIT_MS}")
            try:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").all()
            finally:
                connection.exec_driver_sql(f"PRAGMA busy_timeout={usual}")
