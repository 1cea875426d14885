"""Carries a reply back to its client, and sees that the call is traced however it ends."""

import asyncio
from collections.abc import Mapping

from starlette.types import Send

from ..errors import ApiError
from ..metering.tracing import CLIENT_GONE
from ..protocols.sse import EventSplitter, data_of
from ..reply_limits import TRANSLATED_COPIES, OverLimit, ReplyGuard
from ..response import Response, Stream, error_response
from ..streams import BROKEN, Pinger, drain
from ..wire import object_in
from .asgi import Departure, respond, send_last
from .call import ProxiedCall

_TAIL_S = 2.0
"""How long to wait for a stream's last bytes once its answer is complete."""
_ENDS = (b"\n\n", b"\r\n\r\n")
_MOST_UNREAD = 128 * 1024
"""In bytes. The memory that a stream's text takes is counted at such steps, too."""


class Relay:
    """Sends one call's reply to its client. It traces the call before the last byte, so the client finds the trace."""

    def __init__(self, call: ProxiedCall, send: Send) -> None:
        self._call = call
        self._send = send
        self._unread: list[bytes] = []
        """Whole events that were sent on. They are read, in one go, only for their text or for an estimate."""
        self._pieces = self._characters = 0
        """Of the reply's text, as far as it has been counted."""
        self._width = 1
        """The bytes that each character counts as. Once the text is joined, one emoji makes all of them take 4."""

    async def run(self, headers: Mapping[str, str], departure: Departure) -> None:
        call = self._call
        try:
            async with asyncio.timeout(None) as deadline:

                def client_left() -> None:
                    lingers = call.tracer.reply.finished or call.tracer.is_finished
                    deadline.reschedule(asyncio.get_running_loop().time() + (_TAIL_S if lingers else 0))

                departure.watch(client_left)
                try:
                    await self._exchange(headers)
                finally:
                    departure.unwatch(client_left)
        except TimeoutError:
            pass
        finally:
            if not call.tracer.is_finished:
                self._catch_up()
                await call.trace(CLIENT_GONE, "client_gone")

    async def _exchange(self, headers: Mapping[str, str]) -> None:
        response = await self._call.send(headers)
        if response.stream is None and response.status < 300 and response.outcome != "ok":
            response = self._as_an_error(response)
        if response.stream is None:
            await respond(self._send, response.status, [*response.headers, *self._call.tags], response.body)
            return
        try:
            # In a task of its own, or each chunk would wake all the coroutines that led here.
            await asyncio.create_task(self._stream(response, response.stream))
        finally:
            await response.stream.close()

    def _as_an_error(self, response: Response) -> Response:
        """For a 200 that no client would see the fault in."""
        tracer, body = self._call.tracer, object_in(response.body)
        if body and not tracer.request.stream:
            return response
        fault = f"is no stream: {response.body[:500].decode(errors='replace')}" if body else "is not JSON."
        message = f"The reply from the provider of model '{tracer.candidate.key}' {fault}"
        return error_response(tracer.request.endpoint, ApiError(502, "provider_error", message))

    async def _stream(self, response: Response, stream: Stream) -> None:
        headers = [*response.headers, *self._call.tags, (b"x-accel-buffering", b"no")]
        if response.metered or self._call.tracer.candidate.advisor:  # The gateway writes this stream itself.
            self._width = TRANSLATED_COPIES
        await self._send({"type": "http.response.start", "status": 200, "headers": headers})
        tracer, splitter, last = self._call.tracer, EventSplitter(), b""
        reply, unread, must_read, can_skim = tracer.reply, self._unread, tracer.reply.must_read, False
        was_aborted, refusal, room = True, None, _MOST_UNREAD
        capture, pinger = self._call.capture, Pinger(self._send_more)
        if response.needs_pings:
            pinger.start()
        try:
            async for chunk in capture.copying(stream.chunks) if capture else stream.chunks:
                pinger.is_silent = False
                if (room := room - len(chunk)) < 0:
                    room = _MOST_UNREAD
                    await self._count_text()
                if can_skim and chunk.endswith(_ENDS) and not must_read(chunk):
                    unread.append(chunk)
                    await self._send({"type": "http.response.body", "body": chunk, "more_body": True})
                    continue
                passed = self._take(splitter.feed(chunk))
                if reply.closed or reply.failed:
                    last = passed
                    break
                can_skim = tracer.first_token_s is not None and splitter.is_between_events and not reply.silent_error
                if passed:
                    await self._send_more(passed)
            else:
                data, was_aborted = data_of(splitter.rest), False
                if data == b"[DONE]" or object_in(data):  # Some servers leave out the last blank line.
                    last = self._take([splitter.rest.rstrip() + b"\n\n"])
        except OverLimit as over:
            refusal = over.error
        except BROKEN:
            pass
        finally:
            pinger.stop()
        last += await self._end(was_aborted, refusal)
        last = self._call.without_keys(last) if reply.failed or reply.silent_error else last
        await send_last(self._send, last + b"\n" if last.endswith(b"\r") else last)
        if reply.closed:
            await drain(stream, _TAIL_S)

    async def _send_more(self, events: bytes) -> None:
        await self._send({"type": "http.response.body", "body": events, "more_body": True})

    async def _count_text(self) -> None:
        """Raises `OverLimit` if the text that is kept of the stream has grown too large."""
        self._catch_up()
        call, reply = self._call, self._call.tracer.reply
        new = reply.pieces[self._pieces :]
        self._characters += sum(map(len, new))
        self._width = self._width if all(map(str.isascii, new)) else 4
        self._pieces = len(reply.pieces)
        copied = (call.capture.kept_bytes if call.capture else 0) + (call.shared.kept_bytes if call.shared else 0)
        characters = self._characters + reply.metered.unseen_characters
        await ReplyGuard(call.tracer.candidate).check_text(characters, self._width, self._pieces, copied)

    async def _end(self, was_aborted: bool, refusal: ApiError | None) -> bytes:
        """Traces the stream. Gives the event that keeps a cut one from looking complete."""
        tracer, reply = self._call.tracer, self._call.tracer.reply
        if tracer.purpose.keep_content or not tracer.has_usage:
            self._catch_up()
        if reply.closed or (reply.failed and not reply.silent_error) or (reply.is_whole and not was_aborted):
            await self._call.trace(*tracer.stream_outcome("provider_error" if reply.failed else "ok"))
            return b""
        if refusal:
            await self._call.trace(refusal.status, "cut")
            return tracer.request.endpoint.error_event(refusal)
        await self._call.trace(*tracer.stream_outcome("provider_error" if reply.silent_error else "cut"))
        message = f"The stream from the provider of model '{tracer.candidate.key}' broke off before its end."
        return tracer.request.endpoint.error_event(ApiError(502, "stream_cut", reply.silent_error or message))

    def _catch_up(self) -> None:
        for event in EventSplitter().feed(b"".join(self._unread)) if self._unread else ():
            if data := data_of(event):
                self._call.tracer.reply.take_event(data)
        self._unread.clear()

    def _take(self, events: list[bytes]) -> bytes:
        tracer, passed = self._call.tracer, []
        if tracer.purpose.keep_content:
            self._catch_up()
        reply = tracer.reply
        for event in events:
            data = data_of(event)
            if not data or reply.take_event(data):
                passed.append(self._call.without_keys(event) if reply.silent_error else event)
            if reply.failed or reply.silent_error:
                tracer.saw_error(data)
            if reply.closed or reply.failed:
                break
            if data and tracer.first_token_s is None and not reply.silent_error:
                tracer.saw_event()
        return b"".join(passed)
