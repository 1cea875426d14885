"""Writes traces in batches, on a thread of its own, so that no request waits for the database."""

import asyncio
import logging
import threading
import time
from collections import deque
from concurrent.futures import Future

from .calls import Call, save_calls
from .db.database import Database
from .errors import Unavailable
from .queries.fingerprints import FingerprintRecorder

log = logging.getLogger("rolecast")
_BATCH, _BATCH_BYTES = 1000, 8 * 2**20
_BYTES_A_CALL = 1000
_RETRY_S = 0.2
_QUIET_S = 60.0


class TraceWriter:
    """Buffers calls in memory, up to a limit, and stores them in batches."""

    def __init__(
        self,
        database: Database,
        *,
        period: float = 0.2,
        capacity: int = 100_000,
        capacity_bytes: int = 256 * 2**20,
        patience_s: float = 10.0,
    ) -> None:
        """`close` waits `patience_s` for a database that is unavailable."""
        self.dropped = 0
        """Traces that were lost, to a full buffer or a row that the database refused."""
        self._database = database
        self._fingerprints = FingerprintRecorder(database)
        self._period = period
        self._capacity = capacity
        self._free_bytes = self._capacity_bytes = capacity_bytes
        self._patience_s = patience_s
        self._calls: deque[Call] = deque()
        self._sizes: deque[int] = deque()
        """As they were counted, since storing a call may change it."""
        self._counting = threading.Lock()
        self._quiet_until: dict[str, float] = {}
        self._waiters: deque[Future[None]] = deque()
        self._wake = threading.Event()
        self._give_up_at: float | None = None
        self._thread = threading.Thread(target=self._run, name="rolecast-traces", daemon=True)
        self._thread.start()

    @property
    def backlog(self) -> int:
        return len(self._calls)

    @property
    def backlog_bytes(self) -> int:
        return self._capacity_bytes - self._free_bytes

    def add(self, call: Call) -> None:
        size = _size(call)
        with self._counting:
            if len(self._calls) < self._capacity and size <= self._free_bytes:
                self._free_bytes -= size
                self._sizes.append(size)
                self._calls.append(call)
                return
        self._lose("Traces are being lost, because %d are waiting for the database already", len(self._calls))

    async def flush(self) -> None:
        """Returns once every call added so far is committed, or raises `Unavailable`."""
        if self._calls:
            waiter: Future[None] = Future()
            self._waiters.append(waiter)
            self._wake.set()
            await asyncio.wrap_future(waiter)

    def close(self) -> None:
        self._give_up_at = time.monotonic() + self._patience_s
        self._wake.set()
        self._thread.join()
        if self._calls:
            log.error("%d traces were lost: the database was unavailable at shutdown", len(self._calls))

    def _run(self) -> None:
        outage: Unavailable | None = None
        while True:
            self._wake.wait(_RETRY_S if outage else self._period)
            self._wake.clear()
            give_up_at, waiters = self._give_up_at, self._take_waiters()
            try:
                self._drain()
                if outage:
                    log.info("The database is back, and the traces that waited are stored")
                outage = None
            except Unavailable as error:
                if outage is None:
                    log.error("Traces are waiting in memory, because the database is unavailable: %s", error)
                outage = error
                waiters += self._take_waiters()
            for waiter in filter(Future.set_running_or_notify_cancel, waiters):
                if outage:
                    waiter.set_exception(Unavailable(str(outage)))
                else:
                    waiter.set_result(None)
            if give_up_at is not None and (outage is None or time.monotonic() >= give_up_at):
                return

    def _take_waiters(self) -> list[Future[None]]:
        return [self._waiters.popleft() for _ in range(len(self._waiters))]

    def _drain(self) -> None:
        left = len(self._calls)
        while left:
            batch, size = [], 0
            while len(batch) < min(left, _BATCH) and size < _BATCH_BYTES:
                batch.append(self._calls[len(batch)])
                size += self._sizes[len(batch) - 1]
            self._save(batch)
            left -= len(batch)

    def _save(self, oldest: list[Call]) -> None:
        """Calls leave the buffer only after their commit."""
        try:
            save_calls(self._database, oldest)
            self._fingerprints.watch(oldest)
        except Unavailable:
            raise
        except Exception as error:
            if len(oldest) > 1:
                self._save(oldest[: len(oldest) // 2])
                self._save(oldest[len(oldest) // 2 :])
                return
            # Only the first line, because PostgreSQL goes on to quote the row, with its prompt.
            cause = str(error).partition("\n")[0]
            self._lose("The database refused the trace of request %s: %s", oldest[0].request_id, cause)
        with self._counting:
            for _ in oldest:
                self._calls.popleft()
                self._free_bytes += self._sizes.popleft()

    def _lose(self, message: str, *details: object) -> None:
        """Counts every loss, and logs each kind once a minute."""
        with self._counting:
            self.dropped += 1
        if (now := time.monotonic()) >= self._quiet_until.get(message, 0):
            self._quiet_until[message] = now + _QUIET_S
            log.error(message, *details)


def _size(call: Call) -> int:
    texts = (call.content, call.served_model, call.session, call.tags, call.traceparent)
    return _BYTES_A_CALL + sum([text.__sizeof__() for text in texts if text])
