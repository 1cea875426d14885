"""Limits what a client's connection can hold up: the size of a request's head, and how long the client may stall.

uvicorn has neither limit. One periodic sweep looks at all connections, so a request sets no timer.
"""

import asyncio
import time
from collections.abc import Sequence
from http import HTTPStatus
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle
from uvicorn.server import ServerState

from ...router.errors import ApiError
from ...router.gateway import Gateway
from ...router.http.asgi import DEPARTURE, Departure
from ...router.memory import Part, Share, overloaded
from ...router.periodic import PeriodicTask
from ...router.protocols.registry import error_body_for

_HEAD_BYTES, _MOST_HEADERS, _BYTES_A_HEADER = 64 * 1024, 256, 150
_USUAL_HEAD_BYTES = 8 * 1024
"""A larger head is counted for as long as its connection lasts, so that connection ends with its reply."""
_HEAD_COPIES = 6
"""It is also held as text, at up to four bytes a character, and may be forwarded."""
_MOST_PIPELINED, _BYTES_A_REQUEST = 32, 4096
_PROGRESS_BYTES = 16 * 1024
"""A body that grows by less than this in `limits.client_timeout` has stalled."""
_TIMEOUTS_A_BODY = 12
"""A whole body may take so many times `limits.client_timeout`, since its memory is set aside from the start."""
_STOPPING_TIMEOUT_S = 5.0
_SWEEP_S = 1.0
_BYTES_A_CONNECTION = 12 * 1024


class Connection(HttpToolsProtocol):
    """uvicorn's connection, which also notes how far its client has come."""

    def __init__(self, gateway: Gateway, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._gateway = gateway
        self.url, self.headers = b"", []
        self._is_receiving, self._is_in_body = True, False
        self._head_bytes = self._new_body_bytes = self._ahead_bytes = 0
        self._share: Share | None = None
        """For what the connection holds beside its call. An ordinary one has none."""
        self._earlier: Sequence[RequestResponseCycle] = ()
        self._refusal: ApiError | None = None
        self._began: float | None = None
        """When a sweep first saw the head or the body that is arriving."""
        self._received_at = self._sent_at = 0.0
        self._unsent = 0
        self._departure = Departure()

    def connection_made(self, transport: asyncio.Transport) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        super().connection_made(transport)
        if len(self.connections) > (most := self._gateway.settings.limits.connections):
            message = f"rolecast has {most} connections open (`limits.connections`). Send the request again."
            self._refuse(ApiError(503, "gateway_overloaded", message))

    def connection_lost(self, exc: Exception | None) -> None:
        self._disconnect()
        self._release()
        super().connection_lost(exc)
        self._departure.announce()

    def data_received(self, data: bytes) -> None:
        self._is_receiving = True
        self._head_bytes += len(data)
        super().data_received(data)
        if self.pipeline and not self.transport.is_closing():
            self._ahead_bytes += len(data)
            if not self._hold("ahead", _HEAD_COPIES * self._ahead_bytes + _BYTES_A_REQUEST * len(self.pipeline)):
                self._refuse(overloaded())
        if not self._head_bytes or self.transport.is_closing():  # The parser has passed on all that came.
            return
        if self._head_bytes > _HEAD_BYTES or len(self.headers) > _MOST_HEADERS:
            self._refuse(_head_too_large())
        elif not self._is_in_body and not self._hold("head", self._head_bytes + _BYTES_A_HEADER * len(self.headers)):
            self._refuse(overloaded())

    def on_message_begin(self) -> None:
        self._is_receiving = True
        super().on_message_begin()
        self.scope[DEPARTURE] = self._departure  # pyright: ignore[reportGeneralTypeIssues]

    def on_headers_complete(self) -> None:
        size = self._head_size() if self._head_bytes > _USUAL_HEAD_BYTES or self.pipeline else 0
        is_large = size > _USUAL_HEAD_BYTES
        if len(self.headers) > _MOST_HEADERS or size > _HEAD_BYTES:
            self._refusal = _head_too_large()
        elif len(self.pipeline) >= _MOST_PIPELINED:
            self._refusal = ApiError(429, "rate_limited", "Too many requests were sent ahead on one connection.")
        elif (is_large or self._share) and not self._hold("head", _HEAD_COPIES * size if is_large else 0):
            self._refusal = overloaded()
        if self._refusal:
            raise self._refusal  # This stops the parser, and uvicorn then calls `send_400_response`.
        self._is_in_body, self._head_bytes, self._began = True, 0, None
        if self.cycle and not self.cycle.response_complete:
            self._earlier = [each for each in (*self._earlier, self.cycle) if not each.response_complete]
        super().on_headers_complete()
        if is_large:
            self.cycle.keep_alive = False

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        self._new_body_bytes += len(body)
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._is_receiving = self._is_in_body = False
        self._head_bytes, self._began = 0, None
        super().on_message_complete()
        if self.flow.read_paused and not self.pipeline:
            self.flow.resume_reading()  # A large body has paused it, and only a read shows that the client has left.

    def on_response_complete(self) -> None:
        """uvicorn would keep the last request's headers, and a body that was refused unread, until the next one."""
        cycle = self.cycle
        if cycle.response_complete:
            cycle.body.clear()
            cycle.scope["headers"].clear()  # pyright: ignore[reportAttributeAccessIssue]
            if self._share and cycle.keep_alive:
                self._release()
        super().on_response_complete()

    def send_400_response(self, msg: str) -> None:
        if self._refusal:
            self._refuse(self._refusal)
        else:
            super().send_400_response(msg)

    def resume_writing(self) -> None:
        self._unsent = 0
        super().resume_writing()

    def drop_if_stalled(self, now: float, timeout_s: float) -> None:
        if self._has_stopped_reading(now, timeout_s) or (not self._has_room_for_unsent() and self._sent_at < now):
            self._gateway.metrics.refused("client_timeout")
            self.transport.abort()
        elif self.transport.is_closing():
            return
        elif self._is_receiving:
            if self._has_stopped_sending(now, timeout_s):
                message = "The request arrived too slowly, or stopped before its end (`limits.client_timeout`)."
                self._refuse(ApiError(408, "client_timeout", message, retry_after_s=1))
        elif self.timeout_keep_alive_task is None and self.cycle.response_complete:
            # The rest of a body that was refused unread has cancelled uvicorn's timer.
            self.timeout_keep_alive_task = self.loop.call_later(self.timeout_keep_alive, self.transport.close)

    def _has_stopped_reading(self, now: float, timeout_s: float) -> bool:
        before, self._unsent = self._unsent, self.transport.get_write_buffer_size()
        if not before or self._unsent < before:
            self._sent_at = now
        return now - self._sent_at >= timeout_s

    def _has_stopped_sending(self, now: float, timeout_s: float) -> bool:
        if self._began is None:
            self._began = self._received_at = now
        is_held_up = self.flow.read_paused or (self._is_in_body and self.cycle.waiting_for_100_continue)
        if self._new_body_bytes >= _PROGRESS_BYTES or (is_held_up and not self.cycle.response_complete):
            self._received_at, self._new_body_bytes = now, 0
        longest_s = _TIMEOUTS_A_BODY * self._gateway.settings.limits.client_timeout
        return now - self._received_at >= timeout_s or now - self._began >= longest_s

    def _head_size(self) -> int:
        return len(self.url) + sum(len(name) + len(value) for name, value in self.headers)

    def _has_room_for_unsent(self) -> bool:
        return not (self._unsent or self._share) or self._hold("unsent", self._unsent)

    def _hold(self, part: Part, size: int) -> bool:
        self._share = self._share or Share(self._gateway.upstream.in_flight)
        return self._share.take(part, size)

    def _release(self) -> None:
        if self._share:
            self._share.close()
        self._share, self._ahead_bytes, self._earlier = None, 0, ()

    def _refuse(self, error: ApiError) -> None:
        """Answers, unless that would fall into another reply, and closes the connection."""
        self._gateway.metrics.refused(error.code)
        cycle = self.cycle
        is_free = not cycle.response_started if self._is_in_body else cycle is None or cycle.response_complete
        if is_free and not self.pipeline:
            body = error_body_for({name.decode("latin-1"): "" for name, _ in self.headers}, error)
            headers = error.headers | {"content-type": "application/json", "content-length": len(body)}
            lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
            status = f"HTTP/1.1 {error.status} {HTTPStatus(error.status).phrase}"
            self.transport.write(f"{status}\r\n{lines}connection: close\r\n\r\n".encode() + body)
        self._disconnect()
        self.transport.close()

    def _disconnect(self) -> None:
        """uvicorn tells only the last of the requests that were sent ahead, and not the one that is being served."""
        for cycle in (*self._earlier, self.cycle):
            if cycle and not cycle.response_complete:
                cycle.disconnected = True
                cycle.message_event.set()


def _head_too_large() -> ApiError:
    message = f"A request's address and headers may have {_HEAD_BYTES // 1024} KiB, in {_MOST_HEADERS} lines."
    return ApiError(431, "headers_too_large", message)


class StallSweep:
    """Drops the clients that have stopped sending their request or reading their reply.

    It also sets aside the memory that the open connections and the queues for the database hold.
    """

    def __init__(self, gateway: Gateway, state: ServerState) -> None:
        self._gateway = gateway
        self._state = state
        self.is_stopping = False
        """While the server stops, a stalled client is given only a few seconds."""

    def periodic_task(self) -> PeriodicTask:
        return PeriodicTask("Dropping stalled clients", _SWEEP_S, self._sweep)

    async def _sweep(self) -> None:
        now, timeout_s = time.monotonic(), self._gateway.settings.limits.client_timeout
        timeout_s = min(timeout_s, _STOPPING_TIMEOUT_S) if self.is_stopping else timeout_s
        for connection in list(self._state.connections):
            if isinstance(connection, Connection):
                connection.drop_if_stalled(now, timeout_s)
        queued = self._gateway.writer.backlog_bytes + self._gateway.recorder.backlog_bytes
        self._gateway.upstream.in_flight.set_aside(queued + _BYTES_A_CONNECTION * len(self._state.connections))
