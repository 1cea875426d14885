"""A translated call to a provider whose protocol the gateway speaks itself."""

import json
from collections.abc import AsyncIterator, Mapping
from typing import Any

import msgspec

from ...config.prices import Usage
from ...config.settings import Candidate
from ..errors import ApiError
from ..metering.billing import estimated_usage
from ..protocols.base import QUERY, Json, Request
from ..protocols.blocks import Writer
from ..protocols.conversation import Conversation
from ..protocols.registry import ENDPOINTS, PROVIDER_SIDES
from ..protocols.sse import EventSplitter, data_of
from ..reply_limits import STEP, ReplyGuard
from ..response import JSON_TYPE, STREAM_TYPE, Response, Sender, Stream
from ..wire import dumps, object_in
from .failures import MALFORMED, providers_error, unreadable

_OF_ONE_PROTOCOL = frozenset({QUERY, *(name for endpoint in ENDPOINTS for name in endpoint.forwarded_headers)})


class NativeExchange:
    """Sends a request in its model's protocol, and turns the reply into the client's.

    The provider's `Response` is changed in place, so its headers and what it says of fitting and deployment remain.
    """

    def __init__(
        self, candidate: Candidate, request: Request, chat: Json, writer: Writer, target: Conversation, now: float
    ) -> None:
        """`chat` is the client's `request` in Chat's form. Raises what a provider side does for a bad request."""
        self._candidate, self._request, self._writer, self._target = candidate, request, writer, target
        self._side = PROVIDER_SIDES[target.name](now)
        body = self._side.request(chat) | {"model": request.model} | ({"stream": True} if request.stream else {})
        fields = {name: _encoded(value) for name, value in body.items()}
        self._sent = Request(target, fields, request.model, request.stream, request.size)
        self._reply = target.reply(self._sent)
        self._events = 0
        self._unanswered_bytes = 0
        """Of the events that gave the client none, as what they hold may be waiting in the writer."""
        self._is_over = False
        """Whether the client's stream has had its last event."""

    async def run(self, send: Sender, client: Mapping[str, str], cache_key: str | None) -> Response:
        betas = self._target.beta_headers
        headers = {name: value for name, value in client.items() if name not in _OF_ONE_PROTOCOL or name in betas}
        response = await send(self._candidate, self._sent, headers, cache_key)
        response.metered = self._reply.metered = response.metered or self._reply.metered
        if stream := response.stream:
            response.stream, response.needs_pings = Stream(self._chunks(stream.chunks), stream.close), True
        elif error := self._whole(response):
            response.status, response.body = error.status, self._request.endpoint.error_body(error)
        kept = [header for header in response.headers if header[0] != b"content-type"]
        response.headers = [STREAM_TYPE if stream else JSON_TYPE, *kept]
        response.fitted = (*self._side.changes, *response.fitted)
        return response

    def _whole(self, response: Response) -> ApiError | None:
        """Rewrites a reply that is not streamed, or gives the error that the client gets instead."""
        candidate, endpoint, reply = self._candidate, self._request.endpoint, self._reply
        if response.status >= 300:
            reply.metered.error = reply.metered.error or response.body
            return response.error or providers_error(candidate, endpoint, response.body, response.status)
        body = object_in(response.body)
        reply.take_body(body)
        if reply.silent_error or (reply.failed and ("error" in body or body.get("status") == "failed")):
            reply.metered.error, response.final = response.body, True
            return providers_error(candidate, endpoint, response.body)
        try:
            if reply.failed or self._request.stream:
                raise ValueError(f"it is not what /{self._target.path} answers with")
            completion = self._side.completion(body)
        except MALFORMED as error:
            response.final = True
            return unreadable(error, candidate)
        try:
            response.body = dumps(self._writer.body(completion, self._usage() or self._guess(len(reply.text))))
        except MALFORMED as error:
            # A writer raises ValueError for what the model wrote, such as arguments that are not JSON.
            response.final, response.cause = True, "bad_output" if isinstance(error, ValueError) else None
            return unreadable(error, candidate)
        return None

    async def _chunks(self, received: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
        """A stream that was cut just ends, and the relay says so. What follows the last event is read and ignored."""
        splitter, guard, unchecked = EventSplitter(), ReplyGuard(self._candidate), 0
        async for chunk in received:
            if (unchecked := unchecked + len(chunk)) > STEP:
                unchecked = 0
                await guard.check_translation(self._writer.kept_bytes + self._unanswered_bytes)
            if events := b"".join([self._take(data_of(event)) for event in splitter.feed(chunk)]):
                yield events
        last = data_of(splitter.rest)  # Some servers leave out the last blank line.
        if events := (self._take(last) if last == b"[DONE]" or object_in(last) else b"") + self._end():
            yield events

    def _take(self, data: bytes) -> bytes:
        """The client's events for one of the provider's. Only the few that bear on the bill are parsed twice."""
        if not data or self._is_over:
            return b""
        reply, events = self._reply, b""
        self._events += 1
        if self._events == 1 or reply.must_read(data):
            reply.take_event(data)
            if reply.failed or reply.silent_error:
                reply.metered.error = reply.metered.error or data
        if reply.metered.error:
            return self._end() if reply.failed or reply.closed else b""  # The usage may still follow an error.
        try:
            if not data.startswith(b"[DONE]") and (chunk := self._side.chunk(_event_in(data))):
                events = self._writer.text(chunk) if isinstance(chunk, str) else self._writer.take(chunk, self._usage())
                self._unanswered_bytes += 0 if events else len(data)
        except MALFORMED as error:
            return self._fail(unreadable(error, self._candidate))
        return events + self._end() if reply.closed else events

    def _end(self) -> bytes:
        """The last events. A stream that closes within a tool call gets none, since the client would run the call."""
        reply = self._reply
        if reply.metered.error and not self._is_over:
            return self._fail(providers_error(self._candidate, self._request.endpoint, reply.metered.error))
        if self._is_over or not reply.is_whole or (self._side.has_calls and not reply.finished):
            return b""
        self._is_over = True
        try:
            return self._writer.end(self._usage() or self._guess(4 * self._events))
        except MALFORMED as error:
            return self._fail(unreadable(error, self._candidate))

    def _fail(self, error: ApiError) -> bytes:
        self._is_over = True
        return self._request.endpoint.error_event(error)

    def _usage(self) -> Usage | None:
        metered = self._reply.metered
        return metered.format.read(metered.usage) if metered.usage else None

    def _guess(self, characters: int) -> Usage:
        """For the client, whose protocol needs a count. The trace marks the call's cost as an estimate."""
        return estimated_usage(self._request.size, characters)


def _event_in(data: bytes) -> Json:
    """Raises ValueError for broken JSON, since passing over it would lose a piece of the answer."""
    event = object_in(data)
    if not event and data.startswith(b'{"'):
        raise ValueError("an event is not JSON")
    return event


def _encoded(value: Any) -> msgspec.Raw:
    try:
        return msgspec.Raw(msgspec.json.encode(value))
    except UnicodeEncodeError:  # Cut text can hold half an emoji (a lone surrogate), which providers refuse.
        return msgspec.Raw(json.dumps(value, ensure_ascii=False).encode("utf-8", "replace"))
