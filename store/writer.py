"""Writes traces in batches, on a thread of its own, so that no request waits for the database."""

import asyncio
import logging
import threading
from collections import deque
from concurrent.futures import Future
from itertools import islice

from .calls import Call, save_calls
from .database import Database
from .errors import Unavailable
from .sightings import Lookout

log = logging.getLogger("rolecast")
_BATCH = 1000


class TraceWriter:
    def __init__(self, database: Database, *, period: float = 0.2, capacity: int = 100_000) -> None:
        self.dropped = 0
        """Traces that were lost, to a full buffer or a row that the database refused."""
        self._database = database
        self._lookout = Lookout(database)
        self._period = period
        self._capacity = capacity
        self._calls: deque[Call] = deque()
        self._waiters: deque[Future[None]] = deque()
        self._wake = threading.Event()
        self._closing = False
        self._thread = threading.Thread(target=self._run, name="rolecast-traces", daemon=True)
        self._thread.start()

    @property
    def backlog(self) -> int:
        return len(self._calls)

    def add(self, call: Call) -> None:
        if len(self._calls) < self._capacity:
            self._calls.append(call)
        else:
            self.dropped += 1

    async def flush(self) -> None:
        """Returns once every call added so far is committed, or raises `Unavailable`."""
        if self._calls:
            waiter: Future[None] = Future()
            self._waiters.append(waiter)
            self._wake.set()
            await asyncio.wrap_future(waiter)

    def close(self) -> None:
        self._closing = True
        self._wake.set()
        self._thread.join()
        if self._calls:
            log.error("%d traces were lost: the database was unavailable at shutdown", len(self._calls))

    def _run(self) -> None:
        outage: Unavailable | None = None
        last_round = False
        while not last_round:
            self._wake.wait(self._period)
            self._wake.clear()
            last_round = self._closing
            waiters = [self._waiters.popleft() for _ in range(len(self._waiters))]
            try:
                self._drain()
                outage = None
            except Unavailable as error:
                if outage is None:
                    log.error("Traces are waiting in memory, because the database is unavailable: %s", error)
                outage = error
            for waiter in filter(Future.set_running_or_notify_cancel, waiters):
                if outage:
                    waiter.set_exception(outage)
                else:
                    waiter.set_result(None)

    def _drain(self) -> None:
        """Calls leave the buffer only after their commit."""
        waiting = self._calls.copy()
        while batch := list(islice(waiting, _BATCH)):
            self._save(batch)
            for _ in batch:
                waiting.popleft()
                self._calls.popleft()

    def _save(self, batch: list[Call]) -> None:
        try:
            save_calls(self._database, batch)
            self._lookout.watch(batch)
        except Unavailable:
            raise
        except Exception:
            if len(batch) == 1:
                self.dropped += 1
                log.exception("The database refused the trace of request %s", batch[0].request_id)
            else:
                self._save(batch[: len(batch) // 2])
                self._save(batch[len(batch) // 2 :])
