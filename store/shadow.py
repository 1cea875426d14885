"""Shadow runs, with their budgets, and the replies that they have paid for."""

from dataclasses import dataclass, fields
from operator import attrgetter
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, select, update

from .db.database import Database, upsert_sql
from .tables import calls, notes, recordings, shadow_replies, shadow_runs

LEASE_S = 30.0
"""How long a process that has died keeps others from running an agent's shadow run."""


@dataclass(frozen=True)
class ShadowRun:
    """A run as it is stored."""

    id: int
    agent: str
    number: int
    budget_nano: int
    spent_nano: int
    """It includes the most that each call in flight may cost, so a crash cannot lose a charge."""
    started_at: float
    finished_at: float | None
    outcome: str


class ReplyKey(NamedTuple):
    """Identifies a stored reply."""

    recording: int
    candidate: str
    repeat: int


@dataclass(frozen=True)
class ShadowReply:
    """A candidate's reply to a recorded request."""

    agent: str
    session: str
    recording: int
    role: str
    model: str
    candidate: str
    repeat: int
    at: float
    result: str
    reply: str


# Built once, as they run for every replay, beside live traffic.
_REPLY_FIELDS = tuple(field.name for field in fields(ShadowReply))
_SPEND = "UPDATE shadow_runs SET spent_nano = spent_nano + ? WHERE id = ?"
_RESERVE = f"{_SPEND} AND spent_nano + ? <= budget_nano"
_HOLD_RECORDING = select(recordings.c.serial).filter_by(serial=bindparam("serial")).with_for_update(read=True)
_SAVE_REPLY = upsert_sql(shadow_replies, ReplyKey._fields, _REPLY_FIELDS)
_FIND_REPLY = select(*shadow_replies.c[_REPLY_FIELDS]).where(
    *(shadow_replies.c[name] == bindparam(name) for name in ReplyKey._fields)
)


def open_run(database: Database, agent: str, number: int, budget_nano: int, outcome: str, now: float) -> ShadowRun:
    """The agent's run of that number, created if it is new. One that is taken up again keeps its spend."""
    terms = {"budget_nano": budget_nano, "outcome": outcome, "finished_at": None}
    row = terms | {"agent": agent, "number": number, "spent_nano": 0, "started_at": now}
    upsert = database.upsert(shadow_runs).on_conflict_do_update(index_elements=["agent", "number"], set_=terms)
    with database.write() as connection:
        return ShadowRun(**connection.execute(upsert.returning(shadow_runs), row).mappings().one())


def finish_run(database: Database, run_id: int, outcome: str, now: float) -> None:
    change = update(shadow_runs).where(shadow_runs.c.id == run_id).values(outcome=outcome, finished_at=now)
    with database.write() as connection:
        connection.execute(change)


def latest_run(database: Database, agent: str, before: int | None = None) -> ShadowRun | None:
    query = select(shadow_runs).where(shadow_runs.c.agent == agent).order_by(shadow_runs.c.number.desc()).limit(1)
    if before is not None:
        query = query.where(shadow_runs.c.number < before)
    with database.read() as connection:
        row = connection.execute(query).mappings().first()
    return ShadowRun(**row) if row else None


def last_finished_at(database: Database, agent: str) -> float | None:
    with database.read() as connection:
        return connection.scalar(select(func.max(shadow_runs.c.finished_at)).where(shadow_runs.c.agent == agent))


def reserve(database: Database, run_id: int, nano: int) -> bool:
    """Counts an amount as spent, unless the budget does not cover it."""
    with database.write() as connection:
        return database.execute_each(connection, _RESERVE, [(nano, run_id, nano)]) > 0


def correct_spend(database: Database, run_id: int, by_nano: int) -> None:
    with database.write() as connection:
        database.execute_each(connection, _SPEND, [(by_nano, run_id)])


def take_lease(database: Database, agent: str, holder: str, now: float) -> bool:
    """Takes or renews the right to run the agent's shadow run. False while another process has it."""
    row = {"at": now, "value": holder}
    is_free = (notes.c.value == holder) | (notes.c.at < now - LEASE_S)
    upsert = database.upsert(notes).values(name=f"shadow/{agent}", **row)
    upsert = upsert.on_conflict_do_update(index_elements=["name"], set_=row, where=is_free)
    with database.write() as connection:
        return connection.execute(upsert.returning(notes.c.name)).first() is not None


def release_lease(database: Database, agent: str, holder: str) -> None:
    with database.write() as connection:
        connection.execute(delete(notes).where(notes.c.name == f"shadow/{agent}", notes.c.value == holder))


def save_reply(database: Database, reply: ShadowReply) -> bool:
    """Stores a reply or its new result. False, and nothing is stored, if its recording has been erased."""
    with database.write() as connection:
        if connection.scalar(_HOLD_RECORDING, {"serial": reply.recording}) is None:
            return False
        database.execute_each(connection, _SAVE_REPLY, [attrgetter(*_REPLY_FIELDS)(reply)])
        return True


def load_results(database: Database, agent: str) -> dict[ReplyKey, str]:
    r = shadow_replies.c
    query = select(r.recording, r.candidate, r.repeat, r.result).where(r.agent == agent).order_by(r.serial)
    with database.read() as connection:
        return {ReplyKey(*key): result for *key, result in connection.execute(query)}


def load_reply(database: Database, key: ReplyKey) -> ShadowReply | None:
    with database.read() as connection:
        row = connection.execute(_FIND_REPLY, key._asdict()).mappings().first()
    return ShadowReply(**row) if row else None


def candidates_in(database: Database, agent: str, session: str) -> set[str]:
    """The identities of the candidates that answered in a session, as far as its traces are still kept."""
    c = calls.c
    query = select(c.candidate).where(c.agent == agent, c.session == session, c.kind != "judge").distinct()
    with database.read() as connection:
        return set(connection.scalars(query))
