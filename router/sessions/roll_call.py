"""Tells a session that does not exist from one that another process began in an outage, and has yet to store.

A process cannot tell that from its own view of the database, since only the other may have been cut off. So it calls
the roll, and each process answers once it holds no pin that is not stored. Roll calls are numbered, so no clocks are
compared.
"""

import asyncio
import math
import os
import socket
import threading
from collections.abc import Callable
from contextlib import suppress

from ...store.db.database import Database
from ...store.errors import Unavailable
from ...store.roll_call import (
    Member,
    call_roll,
    drop_member,
    drop_silent_members,
    latest_roll_call,
    load_members,
    save_member,
)
from ..periodic import PeriodicTask

SILENCE_S = 600
"""A process that is silent for this long is taken for dead. Until then it may be cut off, and still serving."""
CATCH_UP_S = 30
"""How long the others may take to connect again, after an outage that kept all of them silent."""
_ANSWER_S = 0.5
_RENEW_S = 10


class RollCall:
    """Keeps this process on the roll, answers the roll calls of others, and makes its own."""

    def __init__(self, database: Database, clock: Callable[[], float], has_unstored: Callable[[], bool]) -> None:
        self._database = database
        self._clock = clock
        self._has_unstored = has_unstored
        self._self = Member(os.urandom(8).hex(), socket.gethostname(), os.getpid(), answered=0)
        self._renewed_at = -math.inf
        self._connected_since = math.inf
        self._has_left = False
        self._writing = threading.Lock()

    def periodic_task(self) -> PeriodicTask:
        return PeriodicTask("Answering roll calls", _ANSWER_S, self._attend, starts_at_once=True)

    async def call(self) -> int:
        """Gives the roll call's number. Raises `Unavailable` if the database takes no writes."""
        return await asyncio.to_thread(call_roll, self._database, self._clock())

    async def is_answered(self, number: int) -> bool:
        """If so, every session that another process had served before that roll call is stored."""
        members = await asyncio.to_thread(load_members, self._database)
        return all(each.answered >= number or each.id == self._self.id or self._is_dead(each) for each in members)

    def leave(self) -> None:
        """Blocks on the database, unless that is known to be down."""
        self._has_left = True
        with suppress(Unavailable):
            self._database.writes.check()
            with self._writing:
                drop_member(self._database, self._self.id)

    async def _attend(self) -> None:
        try:
            latest = await asyncio.to_thread(latest_roll_call, self._database)
            answered = self._self.answered if self._has_unstored() else latest
            if answered != self._self.answered or self._clock() >= self._renewed_at + _RENEW_S:
                await asyncio.to_thread(self._renew, self._self._replace(answered=answered))
        except Unavailable:
            self._connected_since = math.inf
            raise

    def _renew(self, member: Member) -> None:
        now = self._clock()
        with self._writing:
            if self._has_left:
                return
            save_member(self._database, member, now)
        self._self, self._renewed_at, self._connected_since = member, now, min(now, self._connected_since)
        if now >= self._connected_since + CATCH_UP_S:
            drop_silent_members(self._database, now - SILENCE_S)

    def _is_dead(self, member: Member) -> bool:
        """Only of a process on this host can that be known."""
        if member.host != self._self.host:
            return False
        try:
            os.kill(member.pid, 0)
        except OSError as error:
            return isinstance(error, ProcessLookupError)
        return False
