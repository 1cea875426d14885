"""Database work on a request's path, given up on when the database stops making progress."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from ..store.errors import Unavailable

log = logging.getLogger("rolecast")
Result = TypeVar("Result")
_PATIENCE_S = 2.0
_RETRY_AFTER_S = 2.0


class Lane:
    """A long queue that moves is load, and is waited for. Only one that stands still is an outage."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._threads = ThreadPoolExecutor(4, thread_name_prefix=f"rolecast-{name}")
        self._progress_at = 0.0
        self._down_until = 0.0

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def run(self, work: Callable[[], Result]) -> Result:
        """Raises `Unavailable`, and does so at once for a moment after a failure."""
        if time.monotonic() < self._down_until:
            raise Unavailable("it failed a moment ago")
        future = asyncio.get_running_loop().run_in_executor(self._threads, self._noting_progress, work)
        try:
            while not (await asyncio.wait([future], timeout=_PATIENCE_S))[0]:
                if time.monotonic() - self._progress_at > _PATIENCE_S:
                    raise Unavailable(f"no answer for {_PATIENCE_S:g} s")
            return future.result()
        except Unavailable as error:
            if time.monotonic() >= self._down_until:
                log.error("New sessions get the champion, because %s fail: %s", self._name, error)
                self._down_until = time.monotonic() + _RETRY_AFTER_S
            raise
        finally:
            future.cancel()

    def _noting_progress(self, work: Callable[[], Result]) -> Result:
        result = work()
        self._progress_at = time.monotonic()
        return result
