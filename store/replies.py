"""The replies that eval trials share, and the claims of the calls that are under way to get one."""

from itertools import count
from typing import NamedTuple

from sqlalchemy import bindparam, delete, select

from .db.database import Database
from .tables import calls, replies, trial_requests

LEASE_S = 15.0
"""A claim that has not been renewed for so long is that of a process which has died."""
MOST_STORED_BYTES = 256 * 2**20
_NUMBER = ("occurrence",)
_OCCURRENCE = (*_NUMBER, "session", "request", "at")

# Built once, as they run for every call of a trial, beside live traffic.
_TAKEN = select(trial_requests.c.occurrence).filter_by(session=bindparam("session"), request=bindparam("request"))
_FIND = select(replies.c.body, replies.c.at).filter_by(key=bindparam("key"))
_CLAIM = """
    INSERT INTO replies (key, owner, at, size) VALUES (?, ?, ?, 0)
    ON CONFLICT (key) DO UPDATE SET owner = excluded.owner, at = excluded.at, body = NULL, size = 0
    WHERE (replies.body IS NULL AND replies.at <= ?) OR (replies.body IS NOT NULL AND replies.at < ?)
"""
_IS_CLAIM = "key = ? AND owner = ? AND body IS NULL"
_SAVE = f"UPDATE replies SET body = ?, size = ?, at = ? WHERE {_IS_CLAIM}"


class Found(NamedTuple):
    """A stored reply, and when its request was sent."""

    packed: bytes
    at: float


def take_occurrence(database: Database, session: str, request: str, now: float) -> int:
    """Numbers a trial's identical requests from 0, whichever process serves each."""
    with database.write() as connection:
        taken = set(connection.scalars(_TAKEN, {"session": session, "request": request}))
        rows = ((n, session, request, now) for n in count() if n not in taken)
        won = (row for row in rows if database.insert_values(connection, trial_requests, _OCCURRENCE, [row], _NUMBER))
        return next(won)[0]


def free_occurrence(database: Database, session: str, request: str, occurrence: int) -> None:
    """For a call that got no reply, so that the agent's next try takes its place."""
    with database.write() as connection:
        connection.execute(delete(trial_requests).filter_by(session=session, request=request, occurrence=occurrence))


def drop_occurrences(database: Database, session: str) -> None:
    with database.write() as connection:
        connection.execute(delete(trial_requests).filter_by(session=session))


def find_or_claim(database: Database, key: str, owner: str, since: float, now: float) -> Found | bool:
    """Gives the reply, if its request was sent at `since` or later. Otherwise says whether `owner` is to get it."""
    with database.read() as connection:
        row = connection.execute(_FIND, {"key": key}).first()
    if row and row.body is None and row.at > now - LEASE_S:
        return False
    if row and row.body is not None and row.at >= since:
        return Found(row.body, row.at)
    with database.write() as connection:
        return database.execute_each(connection, _CLAIM, [(key, owner, now, now - LEASE_S, since)]) > 0


def renew_claim(database: Database, key: str, owner: str, now: float) -> None:
    with database.write() as connection:
        database.execute_each(connection, f"UPDATE replies SET at = ? WHERE {_IS_CLAIM}", [(now, key, owner)])


def save_reply(database: Database, key: str, owner: str, packed: bytes, sent_at: float) -> None:
    """Does nothing if another call has taken the claim over."""
    with database.write() as connection:
        database.execute_each(connection, _SAVE, [(packed, len(packed), sent_at, key, owner)])


def drop_claim(database: Database, key: str, owner: str) -> None:
    with database.write() as connection:
        database.execute_each(connection, f"DELETE FROM replies WHERE {_IS_CLAIM}", [(key, owner)])


def drop_replies_of(database: Database, agent: str, session: str) -> None:
    """Deletes the replies that a trial has paid for."""
    own = select(calls.c.request_id).where(calls.c.agent == agent, calls.c.session == session)
    with database.write() as connection:
        connection.execute(delete(replies).where(replies.c.owner.in_(own)))
