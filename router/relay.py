"""Carries one call to its provider and the reply back, and leaves exactly one trace however it ends."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress

from starlette.types import Message, Receive, Send

from ..store.calls import Call, Outcome
from .asgi import Headers, refuse, respond
from .chat import error_event
from .refusal import Refusal
from .tracing import CLIENT_GONE, Tracer
from .upstream import BROKEN, Response, Upstream, unreachable
from .wire import EventSplitter, data_of, object_in

_TAIL_S = 2.0
"""How long to wait for a stream's last bytes once its answer is complete."""


class Relay:
    def __init__(self, tracer: Tracer, record: Callable[[Call], Awaitable[None]], send: Send, tags: Headers) -> None:
        """`record` is awaited before the reply's last byte, so whoever has the reply can find its trace."""
        self._tracer = tracer
        self._record = record
        self._send = send
        self._tags = tags
        self._traced = False

    async def run(self, upstream: Upstream, headers: Mapping[str, str], receive: Receive) -> None:
        loop = asyncio.get_running_loop()
        try:
            async with asyncio.timeout(None) as patience:

                def client_left(_: asyncio.Future[Message]) -> None:
                    if not self._traced:
                        patience.reschedule(loop.time() + (_TAIL_S if self._tracer.reply.finished else 0))

                departure = asyncio.ensure_future(receive())
                departure.add_done_callback(client_left)
                try:
                    await self._exchange(upstream, headers)
                finally:
                    departure.remove_done_callback(client_left)
                    departure.cancel()
        except TimeoutError:
            pass
        finally:
            await self._trace(CLIENT_GONE, "client_gone")

    async def _exchange(self, upstream: Upstream, headers: Mapping[str, str]) -> None:
        candidate, request = self._tracer.candidate, self._tracer.request
        try:
            response = await upstream.send(candidate, request.body_for(candidate), request.stream, headers)
        except Refusal as refusal:
            await self._trace(refusal.status, "unreachable" if refusal.status >= 500 else "refused")
            await refuse(self._send, refusal, self._tags)
            return
        try:
            await (self._stream(response) if response.is_stream else self._whole(response))
        finally:
            await response.close()

    async def _whole(self, response: Response) -> None:
        try:
            body = await response.read()
        except BROKEN as error:
            refusal = unreachable(self._tracer.candidate, error)
            await self._trace(refusal.status, "cut" if response.status < 300 else "unreachable")
            await refuse(self._send, refusal, self._tags)
            return
        status, outcome = self._tracer.take_whole(response.status, body)
        await self._trace(status, outcome)
        body = self._without_key(body) if status >= 300 else body
        await respond(self._send, response.status, [*response.headers, *self._tags], body)

    async def _stream(self, response: Response) -> None:
        headers = [*response.headers, *self._tags, (b"x-accel-buffering", b"no")]
        await self._send({"type": "http.response.start", "status": 200, "headers": headers})
        reply, splitter, last = self._tracer.reply, EventSplitter(), b""
        with suppress(*BROKEN):
            async for chunk in response.chunks:
                passed = self._take(splitter.feed(chunk))
                if reply.closed or reply.failed:
                    last = passed
                    break
                if passed:
                    await self._send({"type": "http.response.body", "body": passed, "more_body": True})
            else:
                data = data_of(splitter.rest)
                if data == b"[DONE]" or object_in(data):  # Some servers leave out the last blank line.
                    last = self._take([splitter.rest.rstrip() + b"\n\n"])
        if reply.failed:
            await self._trace(502, "provider_error")
            last = self._without_key(last)
        elif reply.closed or reply.finished:
            await self._trace(200, "ok")
        else:
            await self._trace(502, "cut")
            message = f"The stream from the provider of model '{self._tracer.candidate.key}' broke off before its end."
            last += error_event(Refusal(502, "stream_cut", message))
        await self._send({"type": "http.response.body", "body": last + b"\n" if last.endswith(b"\r") else last})
        if reply.closed:
            with suppress(*BROKEN):  # A reply that is read to its end leaves a connection that can be used again.
                await asyncio.wait_for(response.read(), _TAIL_S)

    def _take(self, events: list[bytes]) -> bytes:
        reply, passed = self._tracer.reply, []
        for event in events:
            if reply.take_event(event):
                passed.append(event)
            if reply.closed or reply.failed:
                break
            if b"data:" in event:
                self._tracer.saw_event()
        return b"".join(passed)

    def _without_key(self, body: bytes) -> bytes:
        """Some providers quote the key in their errors. A short placeholder key would match ordinary words."""
        key = self._tracer.candidate.api_key or ""
        return body.replace(key.encode(), b"[provider key]") if len(key) >= 8 else body

    async def _trace(self, status: int, outcome: Outcome) -> None:
        if not self._traced:
            self._traced = True
            await self._record(self._tracer.finish(status, outcome))
