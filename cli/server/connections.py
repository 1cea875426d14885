"""Limits what a client's connection can hold up: the size of a request's head, and how long the client may stall.

uvicorn has neither limit. One periodic sweep looks at all connections, so a request sets no timer.
"""

import asyncio
import time
from http import HTTPStatus
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.server import ServerState

from ...router.errors import ApiError
from ...router.gateway import Gateway
from ...router.http.asgi import DEPARTURE, Departure
from ...router.memory import Share, overloaded
from ...router.periodic import PeriodicTask
from ...router.protocols.registry import error_body_for

_HEAD_BYTES, _MOST_HEADERS, _BYTES_A_HEADER = 64 * 1024, 256, 150
_MOST_PIPELINED = 32
_PROGRESS_BYTES = 16 * 1024
"""A body that grows by less than this in `limits.client_timeout` has stalled."""
_TIMEOUTS_A_BODY = 12
"""A whole body may take so many times `limits.client_timeout`, since its memory is set aside from the start."""
_STOPPING_TIMEOUT_S = 5.0
_SWEEP_S = 1.0


class Connection(HttpToolsProtocol):
    """uvicorn's connection, which also notes how far its client has come."""

    def __init__(self, gateway: Gateway, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._gateway = gateway
        self.url, self.headers = b"", []
        self._is_receiving, self._is_in_body = True, False
        self._head_bytes = self._new_body_bytes = 0
        self._head_share: Share | None = None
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
        self._release_head()
        super().connection_lost(exc)
        self._departure.announce()

    def data_received(self, data: bytes) -> None:
        self._is_receiving = True
        self._head_bytes += len(data)
        super().data_received(data)
        if not self._head_bytes or self.transport.is_closing():  # The parser has passed on all that came.
            return
        if self._head_bytes > _HEAD_BYTES or len(self.headers) > _MOST_HEADERS:
            self._refuse(_head_too_large())
        elif not self._is_in_body:
            self._head_share = self._head_share or Share(self._gateway.upstream.in_flight)
            if not self._head_share.take("head", self._head_bytes + _BYTES_A_HEADER * len(self.headers)):
                self._refuse(overloaded())

    def on_message_begin(self) -> None:
        self._is_receiving = True
        super().on_message_begin()
        self.scope[DEPARTURE] = self._departure  # pyright: ignore[reportGeneralTypeIssues]

    def on_headers_complete(self) -> None:
        if len(self.headers) > _MOST_HEADERS or (self._head_bytes > _HEAD_BYTES and self._head_size() > _HEAD_BYTES):
            self._refusal = _head_too_large()
        elif len(self.pipeline) >= _MOST_PIPELINED:
            self._refusal = ApiError(429, "rate_limited", "Too many requests were sent ahead on one connection.")
        if self._refusal:
            raise self._refusal  # This stops the parser, and uvicorn then calls `send_400_response`.
        self._is_in_body, self._head_bytes, self._began = True, 0, None
        if self._head_share:
            self._release_head()
        super().on_headers_complete()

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

    def send_400_response(self, msg: str) -> None:
        if self._refusal:
            self._refuse(self._refusal)
        else:
            super().send_400_response(msg)

    def resume_writing(self) -> None:
        self._unsent = 0
        super().resume_writing()

    def drop_if_stalled(self, now: float, timeout_s: float) -> None:
        if self._has_stopped_reading(now, timeout_s):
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

    def _release_head(self) -> None:
        if self._head_share:
            self._head_share.close()
            self._head_share = None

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
        if cycle and not cycle.response_complete:
            cycle.disconnected = True
        self.transport.close()


def _head_too_large() -> ApiError:
    message = f"A request's address and headers may have {_HEAD_BYTES // 1024} KiB, in {_MOST_HEADERS} lines."
    return ApiError(431, "headers_too_large", message)


class StallSweep:
    """Drops the clients that have stopped sending their request or reading their reply."""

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
