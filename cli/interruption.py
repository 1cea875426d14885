"""Runs a command's work so that SIGTERM ends it as Ctrl-C does, and no agent is left running."""

import asyncio
import signal
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

_Result = TypeVar("_Result")


def run_interruptibly(work: Coroutine[Any, Any, _Result]) -> _Result:
    """Raises `KeyboardInterrupt` once the work has cleaned up, even in a background job, which ignores Ctrl-C."""

    async def main() -> _Result:
        task = asyncio.ensure_future(work)
        with suppress(NotImplementedError, RuntimeError):  # Windows has no such handlers, nor has a second thread.
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        return await task

    try:
        return asyncio.run(main())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None


@contextmanager
def interruptible() -> Iterator[None]:
    """For a main thread that only waits, while another does the work."""
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, earlier)
