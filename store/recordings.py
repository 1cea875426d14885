"""Whole requests and replies of a bounded sample of sessions, from live traffic or imported. Shadow runs read them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields

import msgspec
from sqlalchemy import Connection, RowMapping, bindparam, func, insert, inspect, select

from ..config.digests import digest
from ..config.prices import Usage
from .db.database import Database
from .tables import recordings, sessions

IMPORT_PREFIX = "import:"
"""Stands before the id that a file gives an imported session, so that it is not taken for a live one."""
REPEAT_SUFFIX = re.compile(r"#[0-9a-f]{8}\Z")
"""Ends the id of a further transcript that has the same id in its file."""


def hashed_import_id(name: str) -> str:
    """The stored id of an imported session whose own id cannot be stored."""
    own = REPEAT_SUFFIX.sub("", name)
    return IMPORT_PREFIX + digest(ascii(own)) + name[len(own) :]


@dataclass(frozen=True, slots=True)
class Recording:
    """One call that was answered, whole."""

    agent: str
    session: str
    role: str
    imported: bool
    version: str
    """The agent's `version` at the time."""
    model: str
    """The key of the model that answered. For an imported call, the name that its file gives."""
    protocol: str
    """The name of the endpoint that `request` is written for. Imported calls are Chat Completions."""
    request: str
    """The client's JSON body, before any fitting."""
    reply: str
    """The answer as the JSON of a Chat Completions assistant message, whatever the protocol."""
    usage: Usage | None
    started_at: float
    latency_s: float | None
    serial: int = 0
    """Given when it is stored."""

    @property
    def size(self) -> int:
        """In bytes."""
        return len(self.request.encode()) + len(self.reply.encode())


@dataclass(frozen=True)
class RecordedCalls:
    """How many calls are recorded, and the mean of their bytes."""

    count: int
    mean_size: float


_AS_THEY_ARE = tuple(field.name for field in fields(Recording) if field.name not in ("usage", "serial"))


def add_recordings(connection: Connection, batch: Sequence[Recording], now: float) -> None:
    rows = [
        {name: getattr(each, name) for name in _AS_THEY_ARE}
        | {"usage": each.usage and msgspec.json.encode(each.usage).decode()}
        | {"stored_at": now, "size": each.size}
        for each in batch
    ]
    if rows:
        connection.execute(insert(recordings), rows)


def recorded_sessions(database: Database, agent: str, version: str) -> list[str]:
    """The sessions that have recordings from this version of the agent, the latest to be stored first."""
    r = recordings.c
    query = select(r.session).where(r.agent == agent, r.version == version).group_by(r.session)
    with database.read() as connection:
        return list(connection.scalars(query.order_by(func.max(r.serial).desc())))


def count_open(database: Database, agent: str, version: str, quiet_since: float) -> int:
    """How many recorded sessions may still make calls: they have no end, no feedback, and a call after that time."""
    r, s = recordings.c, sessions.c
    recorded = select(r.session).where(r.agent == agent, r.version == version)
    is_open = s.ended_at.is_(None) & s.feedback_at.is_(None) & (s.last_seen_at > quiet_since)
    with database.read() as connection:
        return connection.scalar(select(func.count()).where(s.agent == agent, s.session.in_(recorded), is_open)) or 0


def recordings_of(database: Database, agent: str, session: str) -> list[Recording]:
    """A session's calls, oldest first."""
    r = recordings.c
    query = select(recordings).where(r.agent == agent, r.session == session).order_by(r.started_at, r.serial)
    with database.read() as connection:
        return [_recording(row) for row in connection.execute(query).mappings()]


def recorded_calls(database: Database, agent: str, version: str) -> dict[str, RecordedCalls]:
    """By role. Empty for a database that an earlier release made, and that no gateway has upgraded yet."""
    r = recordings.c
    query = select(r.role, func.count(), func.avg(r.size)).where(r.agent == agent, r.version == version)
    with database.read() as connection:
        rows = connection.execute(query.group_by(r.role)) if inspect(connection).has_table(recordings.name) else ()
        return {role: RecordedCalls(count, float(size)) for role, count, size in rows}


_FIND = select(recordings).where(recordings.c.serial == bindparam("serial"))


def find_recording(database: Database, serial: int) -> Recording | None:
    with database.read() as connection:
        row = connection.execute(_FIND, {"serial": serial}).mappings().first()
    return _recording(row) if row else None


def _recording(row: RowMapping) -> Recording:
    usage = row["usage"] and msgspec.json.decode(row["usage"], type=Usage)
    return Recording(**{name: row[name] for name in _AS_THEY_ARE}, usage=usage, serial=row["serial"])
