"""Which combo each session is promised."""

import json
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter, itemgetter
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Connection, Row, and_, bindparam, literal, select, update

from ..config.digests import digest
from ..config.secrets import keyless
from ..config.settings import Candidate, Combo, combo_key
from .db.database import Database
from .tables import imported_sessions, lineups, sessions


@dataclass(frozen=True)
class Lineup:
    """A combo with its candidates' definitions."""

    candidates: dict[str, Candidate]

    @cached_property
    def combo(self) -> Combo:
        return {role: candidate.key for role, candidate in self.candidates.items()}

    @cached_property
    def key(self) -> str:
        return combo_key(self.combo)

    @cached_property
    def text(self) -> str:
        stored = {role: keyless(candidate) for role, candidate in self.candidates.items()}
        return json.dumps(msgspec.to_builtins(stored), sort_keys=True)

    @cached_property
    def id(self) -> str:
        return digest(self.text)


@dataclass(frozen=True, slots=True)
class Pin:
    """The combo that a session was assigned, and why."""

    agent: str
    session: str
    lineup: Lineup
    reason: str
    arm: str
    plan_version: int
    probability: float
    pinned_at: float
    last_seen_at: float
    counted: bool = True
    judged: bool = False
    moves: int = 0
    segment: str | None = None
    search_id: int | None = None
    key_hash: str | None = None
    ended: bool = False
    tags: str = ""
    sample_rank: int | None = None
    """Set if the session's whole calls are recorded."""
    reuse_scope: str | None = None
    """Set for a trial that shares replies with the other trials of this scope."""
    reuse_since: float | None = None
    """It takes no reply that is older."""


def new_trial_session(item_hash: str) -> str:
    """The id for a trial's session. All trials of an item begin alike, and the rest is random."""
    return f"eval-{item_hash[:8]}{secrets.token_hex(8)}"


def item_prefix(trial_session: str) -> str:
    """What the ids of all trials of this trial's item begin with."""
    return trial_session[:-16]


def is_session(agent: Any, session: Any) -> ColumnElement[bool]:
    return and_(sessions.c.agent == agent, sessions.c.session == session)


def hold_session(connection: Connection, agent: str, session: str) -> str | None:
    """Gives the tags of a live or imported session, or None if it is gone. Its erasure waits for this transaction."""
    i = imported_sessions.c
    live = select(sessions.c.tags).where(is_session(agent, session))
    imported = select(literal("")).where(i.agent == agent, i.session == session)
    for query in (live, imported):
        if (tags := connection.scalar(query.with_for_update(read=True, key_share=True))) is not None:
            return tags
    return None


_MOVED = select(sessions.c.agent, sessions.c.session, sessions.c.moves).where(sessions.c.moved_at > bindparam("since"))
_FIND_IN_ANY = select(sessions).where(
    sessions.c.agent.in_(bindparam("agents", expanding=True)), sessions.c.session == bindparam("session")
)
_FIND = select(sessions).where(is_session(bindparam("agent"), bindparam("session")))


class PinStore:
    """Stores and reads pins. Of two processes that claim one session, the first wins."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._lineups: dict[str, Lineup] = {}

    def get(self, agent: str, session: str) -> Pin | None:
        with self._database.read() as connection:
            return self._read(connection, agent, session)

    def of_any(self, agents: list[str], session: str) -> list[Pin]:
        """The pins that any of these agents has under this id."""
        with self._database.read() as connection:
            rows = connection.execute(_FIND_IN_ANY, {"agents": agents, "session": session}).all()
            return [self._pin(connection, row) for row in rows]

    def claim(self, pin: Pin) -> Pin:
        return self.claim_all([pin])[0]

    def claim_all(self, offers: Sequence[Pin]) -> list[Pin]:
        """Stores each pin unless its session has one, and gives those that are stored: the first writer wins."""
        for pin in offers:
            self._save_lineup(pin.lineup)
        # One order of locking for all writers, so that two batches cannot deadlock.
        rows = sorted(map(_row, offers), key=itemgetter(0, 1))
        with self._database.write() as connection:
            won = set(self._database.insert_values(connection, sessions, _ROW, rows, ("agent", "session")))
            return [
                pin if (pin.agent, pin.session) in won else self._read(connection, pin.agent, pin.session) or pin
                for pin in offers
            ]

    def move(self, old: Pin, lineup: Lineup, reason: str, plan_version: int, now: float) -> Pin:
        """Moves a session once, however many processes try. It then leaves the statistics.

        One that falls back stays in them, as an error of the combo that it was assigned.
        """
        counted = sessions.c.counted if reason == "fallback" else False
        self._save_lineup(lineup)
        with self._database.write() as connection:
            connection.execute(
                update(sessions)
                .where(is_session(old.agent, old.session), sessions.c.moves == old.moves)
                .values(combo=lineup.key, lineup=lineup.id, reason=reason, moves=old.moves + 1, counted=counted)
                .values(plan_version=plan_version, pinned_at=now, moved_at=now, last_seen_at=now)
            )
            return self._read(connection, old.agent, old.session) or old

    def move_deployment(self, old: Pin, lineup: Lineup, now: float) -> Pin:
        """Stores a lineup that differs from the session's only in its deployments. The session's evidence stands."""
        self._save_lineup(lineup)
        with self._database.write() as connection:
            connection.execute(
                update(sessions)
                .where(is_session(old.agent, old.session), sessions.c.moves == old.moves)
                .values(lineup=lineup.id, moves=old.moves + 1, moved_at=now, last_seen_at=now)
            )
            return self._read(connection, old.agent, old.session) or old

    def moved_since(self, since: float) -> list[tuple[str, str, int]]:
        """Each with its agent, its id and how often it has moved."""
        with self._database.read() as connection:
            return [(agent, session, moves) for agent, session, moves in connection.execute(_MOVED, {"since": since})]

    def _save_lineup(self, lineup: Lineup) -> None:
        if lineup.id not in self._lineups:
            with self._database.write() as connection:
                insert = self._database.upsert(lineups).on_conflict_do_nothing()
                connection.execute(insert, {"id": lineup.id, "candidates": lineup.text})
            self._remember(lineup.id, lineup)

    def _remember(self, id: str, lineup: Lineup) -> Lineup:
        if len(self._lineups) > 10_000:
            self._lineups.clear()
        self._lineups[id] = lineup
        return lineup

    def _read(self, connection: Connection, agent: str, session: str) -> Pin | None:
        row = connection.execute(_FIND, {"agent": agent, "session": session}).first()
        return None if row is None else self._pin(connection, row)

    def _pin(self, connection: Connection, row: Row[Any]) -> Pin:
        if (lineup := self._lineups.get(row.lineup)) is None:
            text = connection.execute(select(lineups.c.candidates).where(lineups.c.id == row.lineup)).scalar_one()
            lineup = self._remember(row.lineup, Lineup(msgspec.convert(json.loads(text), dict[str, Candidate])))
        return Pin(
            **{name: getattr(row, name) for name in _SAME_NAME},
            lineup=lineup,
            judged=row.judge_state == "due",
            ended=row.ended_at is not None,
        )


_SAME_NAME = (
    "agent", "session", "reason", "arm", "plan_version", "probability", "pinned_at", "last_seen_at", "counted",
    "moves", "segment", "search_id", "key_hash", "tags", "sample_rank", "reuse_scope", "reuse_since",
)  # fmt: skip
_DERIVED = {
    "combo": "lineup.key",
    "assigned_combo": "lineup.key",
    "assigned_reason": "reason",
    "lineup": "lineup.id",
    "created_at": "pinned_at",
}
_AT_FIRST = {
    "judge_attempts": 0,
    "calls": 0,
    "calls_begun": 0,
    "errors": 0,
    "failed": False,
    "cost_nano": 0,
    "repricing_nano": 0,
    "latency_s": 0.0,
}
_ROW = (*_SAME_NAME, *_DERIVED, "judge_state", *_AT_FIRST)
_VALUES = attrgetter(*_SAME_NAME, *_DERIVED.values())


def _row(pin: Pin) -> tuple[Any, ...]:
    """The values for `_ROW`."""
    return *_VALUES(pin), "due" if pin.judged else None, *_AT_FIRST.values()
