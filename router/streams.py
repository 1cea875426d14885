"""Helpers for a streamed reply on its way: keeping it alive, checking its start, and reading it to its end."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable
from contextlib import suppress
from typing import Any

import aiohttp

from .errors import ApiError
from .protocols.base import Request
from .protocols.sse import EventSplitter, data_of
from .reply_limits import OverLimit
from .response import Stream

BROKEN = (aiohttp.ClientError, OSError, TimeoutError)
"""What reading a reply's chunks may raise."""
_PING_S = 5.0
_MOST_PINGS = 8
_PING = b": ping\n\n"


class Pinger:
    """Sends a comment into each silence of a stream, since clients give up on one."""

    def __init__(self, send: Callable[[bytes], Coroutine[Any, Any, None]]) -> None:
        self.is_silent = True
        """Clear it with each chunk."""
        self._send = send
        self._sending: asyncio.Task[None] | None = None
        self._timer: asyncio.TimerHandle | None = None

    def start(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(_PING_S, self._look)

    def stop(self) -> None:
        for pending in filter(None, (self._timer, self._sending)):
            pending.cancel()

    def _look(self) -> None:
        if self.is_silent and (self._sending is None or self._sending.done()):
            self._sending = asyncio.create_task(self._send(_PING))
        self.is_silent = True
        self.start()


async def begins_well(stream: Stream, request: Request, saw_error: Callable[[bytes], None] | None = None) -> bool:
    """Waits for the first event, which stays in the stream. One that fails or ends before it is closed."""
    reply, splitter, read, is_good = request.endpoint.reply(request), EventSplitter(), [], False
    refusal = None
    try:
        async for chunk in stream.chunks:
            read.append(chunk)
            events = splitter.feed(chunk)
            if data := next(filter(None, map(data_of, events)), None):
                reply.take_event(data)
                is_good = not (reply.failed or reply.silent_error)
                if not is_good and saw_error:
                    saw_error(data)
                break
            if events and len(read) > _MOST_PINGS:  # They hold nothing, and would pile up for as long as they come.
                read = [splitter.rest]
    except OverLimit as over:
        refusal, read = over.error, []
    except BROKEN:
        pass
    finally:
        if not is_good:
            await stream.close()
    stream.chunks = _replayed(read, stream.chunks if is_good else None, refusal)
    return is_good


async def drain(stream: Stream, timeout_s: float) -> None:
    """Reads what is left of a reply, so that its connection can be used again."""
    with suppress(*BROKEN):
        async with asyncio.timeout(timeout_s):
            async for _ in stream.chunks:
                pass


async def _replayed(
    read: Iterable[bytes], rest: AsyncIterator[bytes] | None, refusal: ApiError | None
) -> AsyncIterator[bytes]:
    for chunk in read:
        yield chunk
    if refusal:
        raise OverLimit(refusal)
    if rest:
        async for chunk in rest:
            yield chunk
