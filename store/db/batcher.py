"""Database work on a request's path, done in batches, and given up on when the database stops making progress."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Generic, TypeVar

from ..errors import Unavailable
from .outage import OutageDetector

Work = TypeVar("Work")
Result = TypeVar("Result")
_PATIENCE_S = 2.0


class DbBatcher(Generic[Work, Result]):
    """Does requests' database work off the event loop. Work that comes while a batch runs makes up the next batch.

    So a busy gateway pays for one commit among many. A long queue that moves is load, and is waited for. Only a batch
    that fails or stands still is reported as an outage.
    """

    def __init__(
        self, name: str, work: Callable[[Sequence[Work]], Sequence[Result]], outage: OutageDetector, batch: int = 10
    ) -> None:
        self._work = work
        self._batch = batch
        self._outage = outage
        # Threads to spare, for batches that were given up on and have yet to return.
        self._threads = ThreadPoolExecutor(4, thread_name_prefix=f"rolecast-{name}")
        self._queue: list[tuple[Work, asyncio.Future[Result]]] = []
        self._running: list[tuple[Work, asyncio.Future[Result]]] = []
        self._next_step: asyncio.Handle | None = None
        """The start of the next batch, or the giving up of the one that runs."""

    def close(self) -> None:
        if self._next_step:
            self._next_step.cancel()
        self._running, self._next_step = [], None
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def run(self, job: Work) -> Result:
        """Raises `Unavailable`, and does so at once during an outage."""
        self._outage.check()
        loop = asyncio.get_running_loop()
        result = loop.create_future()
        self._queue.append((job, result))
        self._next_step = self._next_step or loop.call_soon(self._start_batch, loop)
        return await result

    def _start_batch(self, loop: asyncio.AbstractEventLoop) -> None:
        """Callbacks, because a task that waits for a thread with a timeout costs as much as the commit."""
        batch = self._running = self._queue[: self._batch]
        del self._queue[: self._batch]

        def end(outcome: Sequence[Result] | Exception) -> None:
            if batch is self._running:  # Otherwise it has been given up on.
                self._end_batch(loop, outcome)

        def work() -> None:
            if batch is self._running:
                try:
                    outcome = self._work([job for job, _ in batch])
                except Exception as error:
                    outcome = error
                with suppress(RuntimeError):  # The loop has been closed.
                    loop.call_soon_threadsafe(end, outcome)

        self._next_step = loop.call_later(_PATIENCE_S, lambda: end(Unavailable(f"no answer for {_PATIENCE_S:g} s")))
        self._threads.submit(work)

    def _end_batch(self, loop: asyncio.AbstractEventLoop, outcome: Sequence[Result] | Exception) -> None:
        batch, self._running = self._running, []
        if isinstance(outcome, Unavailable):
            self._outage.report(outcome)
            batch, self._queue = [*batch, *self._queue], []
        for number, (_, waiter) in enumerate(batch):
            if waiter.done():
                continue
            if isinstance(outcome, Exception):
                waiter.set_exception(outcome)
            else:
                waiter.set_result(outcome[number])
        if self._next_step:
            self._next_step.cancel()
        self._next_step = loop.call_soon(self._start_batch, loop) if self._queue else None
