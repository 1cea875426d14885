"""Keeps the memory of the calls in flight within `limits.in_flight_mb`.

Each call has a `Share`, and asks it for room before it takes in a body or a reply. The sizes are estimates, from the
copies that a call makes and from what JSON grows to when it is parsed.
"""

import asyncio
import gc
import weakref
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from typing import Literal

from ..config.schema import Limits
from .errors import ApiError

MIB = 2**20
WAIT_S = 10.0
"""How long a call waits for room."""
_MOST_WAITING = 128
"""Each has a socket's buffer of up to 320 KiB that no share counts."""
_SMALL = 4 * MIB
"""An eighth of the limit is kept for shares up to this size, so that large calls never shut out ordinary ones."""
_ENDED_BYTES, _GARBAGE_BYTES = 48 * MIB, 12 * MIB
_TRIM_BYTES = 32 * MIB
"""Memory is trimmed each time its use has moved by so much. A buffer that grows leaves freed blocks behind, too."""
_SETTLE_S = 0.005
"""For a call's task, and those that it has cancelled, to end."""

Part = Literal["head", "ahead", "unsent", "request", "reply", "text", "translation"]


def overloaded() -> ApiError:
    message = (
        "rolecast has no memory free for this call, because of the other calls that are under way. Send it again. If "
        "this happens often, add workers or raise `limits.in_flight_mb`."
    )
    return ApiError(503, "gateway_overloaded", message, retry_after_s=2)


class InFlight:
    """The memory that one process's calls share. Use it on one event loop."""

    def __init__(self, limits: Callable[[], Limits]) -> None:
        self.limits = limits
        self.used = 0
        self.trim: Callable[[], object] | None = None
        """Gives freed memory back to the system."""
        self._used_at_trim = self._aside = 0
        self._waiting: dict[Share, tuple[int, asyncio.Future[None]]] = {}
        self._ended: list[tuple[weakref.ref[object] | None, int]] = []
        self._ended_bytes = 0

    def resize(self, share: "Share", size: int) -> bool:
        """Whether there was room. A share can always shrink."""
        growth = size - share.size
        if growth > 0 and self.used + growth > _ceiling(share, size):
            return False
        self.used, share.size = self.used + growth, size
        if abs(self.used - self._used_at_trim) > _TRIM_BYTES and self.trim:
            self._used_at_trim = self.used
            asyncio.get_running_loop().call_later(2 * _SETTLE_S, self.trim)
        if growth < 0 and self._waiting:
            self._grant()
        return True

    def set_aside(self, size: int) -> None:
        """Takes what queues and connections hold out of the calls' room. Calls always keep half of the limit."""
        size = min(size, self.limits().in_flight_mb * MIB // 2)
        self.used, self._aside = self.used + size - self._aside, size
        self._grant()

    def _grant(self) -> None:
        for waiter, (wanted, granted) in self._waiting.items():
            if not granted.done() and wanted > waiter.size and self.resize(waiter, wanted):
                granted.set_result(None)

    async def wait_for(self, share: "Share", size: int) -> bool:
        """Gives up at once if the room is set aside or held by calls that wait too, since none of them could go on."""
        stuck = self._aside + sum(waiter.size for waiter, (_, granted) in self._waiting.items() if not granted.done())
        if len(self._waiting) >= _MOST_WAITING or share in self._waiting or stuck + size > _ceiling(share, size):
            return False
        granted = asyncio.get_running_loop().create_future()
        self._waiting[share] = size, granted
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(granted, WAIT_S)
        finally:
            del self._waiting[share]
        return share.size >= size

    def note_ended(self, request: object | None, size: int) -> None:
        """Collects garbage if ended calls are still in memory, as after an exception or in a library's cycles.

        Python's own collections go by the number of objects, and a few objects can hold a large body. `request`
        is None for a call that always leaves garbage.
        """
        self._ended.append((None if request is None else weakref.ref(request), size))
        self._ended_bytes += size
        if self._ended_bytes >= _ENDED_BYTES:
            asyncio.get_running_loop().call_later(_SETTLE_S, _collect, self._ended)
            self._ended, self._ended_bytes = [], 0


class Share:
    """One call's part of the memory. As a context, it is the `current_share`, and is given back at the end."""

    __slots__ = ("_in_flight", "_is_closed", "_parts", "_token", "limits", "size")

    def __init__(self, in_flight: InFlight) -> None:
        self.limits = in_flight.limits()
        self.size = 0
        self._in_flight = in_flight
        self._parts: dict[Part, int] = {}
        self._is_closed = False

    def __enter__(self) -> "Share":
        self._token = current_share.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        current_share.reset(self._token)
        del self._token  # It refers to the context.
        self.close()

    def close(self) -> None:
        self._is_closed = True
        self._in_flight.resize(self, 0)

    def size_of(self, part: Part) -> int:
        return self._parts.get(part, 0)

    def take(self, part: Part, size: int) -> bool:
        """Sets a part's size. Whether there was room for it now."""
        self._parts[part] = size
        return self._is_closed or self._in_flight.resize(self, self._wanted())

    async def wait_for(self, part: Part, size: int) -> bool:
        """As `take`, but waits a while for room."""
        return self.take(part, size) or await self._in_flight.wait_for(self, self._wanted())

    def _wanted(self) -> int:
        """No call counts for more than three quarters of the limit, so that the largest one can still be served."""
        return min(sum(self._parts.values()), self.limits.in_flight_mb * MIB * 3 // 4)


current_share: ContextVar[Share | None] = ContextVar("current_share", default=None)


def _collect(ended: list[tuple[weakref.ref[object] | None, int]]) -> None:
    if sum(size for alive, size in ended if alive is None or alive() is not None) >= _GARBAGE_BYTES:
        gc.collect()


def _ceiling(share: Share, size: int) -> int:
    limit = share.limits.in_flight_mb * MIB
    if size > _SMALL:
        return limit * 7 // 8
    return limit if share.size_of("reply") else limit * 15 // 16  # New calls leave room for replies under way to grow.
