"""Each search's budget, spend and outcome."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import bindparam, case, func, select, update

from .db.database import Database
from .notes import Note, load_note, save_note
from .pins import is_session
from .tables import searches, sessions

_QUEUE = "search queue"
# Built once, as they run for every call of a trial, beside live traffic.
_BUDGET_AND_SPEND = select(searches.c.budget_nano, searches.c.spent_nano).where(searches.c.id == bindparam("id"))
_COUNT_A_CALL = (
    update(sessions)
    .where(is_session(bindparam("for_agent"), bindparam("for_session")), sessions.c.ended_at.is_(None))
    .values(calls_begun=sessions.c.calls_begun + 1)
    .values(tags=case((sessions.c.calls_begun == 0, bindparam("its_tags")), else_=sessions.c.tags))
    .returning(sessions.c.search_id)
)


@dataclass(frozen=True)
class SearchRecord:
    """A search as it is stored: its budget, its spend and its outcome."""

    id: int
    agent: str
    number: int
    budget_nano: int
    spent_nano: int
    started_at: float
    finished_at: float | None
    outcome: str | None
    reused_calls: int = 0
    reused_nano: int = 0
    """What those calls would have cost."""


def open_search(database: Database, agent: str, number: int, budget_nano: int, now: float) -> SearchRecord:
    """The agent's search of that number, created if it is new. A resumed search keeps its spend."""
    row = {"agent": agent, "number": number, "budget_nano": budget_nano, "spent_nano": 0, "started_at": now}
    upsert = database.upsert(searches).on_conflict_do_update(
        index_elements=["agent", "number"], set_={"budget_nano": budget_nano}
    )
    with database.write() as connection:
        return SearchRecord(**connection.execute(upsert.returning(searches), row).mappings().one())


def find_search(database: Database, agent: str, number: int) -> SearchRecord | None:
    query = select(searches).where(searches.c.agent == agent, searches.c.number == number)
    with database.read() as connection:
        row = connection.execute(query).mappings().first()
    return SearchRecord(**row) if row else None


def budget_and_spend(database: Database, search_id: int) -> tuple[int, int]:
    with database.read() as connection:
        budget, spent = connection.execute(_BUDGET_AND_SPEND, {"id": search_id}).one()
    return budget, spent


def begin_trial_calls(database: Database, calls: Sequence[tuple[str, str, str]]) -> list[tuple[int, int] | None]:
    """Counts calls of open trials, each given by its agent, session and tags.

    Gives each one's search's budget and spend, or None if its trial has ended.
    """
    search_ids: dict[int, int | None] = {}
    with database.write() as connection:
        # One order of locking for all writers, so that two batches cannot deadlock.
        for number, (agent, session, tags) in sorted(enumerate(calls), key=lambda each: each[1][:2]):
            values = {"for_agent": agent, "for_session": session, "its_tags": tags}
            search_ids[number] = connection.scalar(_COUNT_A_CALL, values)
    spending = {id: budget_and_spend(database, id) for id in set(search_ids.values()) if id is not None}
    return [None if (id := search_ids[number]) is None else spending[id] for number in range(len(calls))]


def open_calls(database: Database, agent: str, session: str) -> int:
    query = select(sessions.c.calls_begun - sessions.c.calls).where(is_session(agent, session))
    with database.read() as connection:
        return connection.execute(query).scalar_one()


def finish_search(database: Database, search_id: int, outcome: str, now: float) -> None:
    with database.write() as connection:
        connection.execute(update(searches).where(searches.c.id == search_id).values(outcome=outcome, finished_at=now))


def load_queue(database: Database) -> list[str]:
    """The agents whose searches wait for their turn, the next first."""
    note = load_note(database, _QUEUE)
    return json.loads(note.value) if note else []


def save_queue(database: Database, agents: list[str], now: float) -> None:
    save_note(database, _QUEUE, Note(now, json.dumps(agents)))


def total_spend(database: Database, agent: str) -> int:
    with database.read() as connection:
        return int(connection.scalar(select(func.sum(searches.c.spent_nano)).where(searches.c.agent == agent)) or 0)
