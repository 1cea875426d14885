"""One client call to a model that has an advisor: the executor's rounds, and the consultations between them."""

import json
import logging
from collections.abc import AsyncIterator, Mapping
from dataclasses import replace

from ...config.settings import ResolvedAdvisor
from ..errors import ApiError
from ..metering.tracing import Tracer
from ..protocols.advising.memory import AdvisorMemory
from ..protocols.advising.turn import without
from ..protocols.base import an_object, texts
from ..protocols.conversation import conversation_in
from ..protocols.sse import EventSplitter, data_of
from ..response import Response, Sender, Stream
from ..streams import drain
from ..wire import object_in
from .bill import AdvisedBill, BillEntry
from .consulting import consult
from .rounds import Rounds
from .terms import Terms

_BAD_REQUEST = (400, 422)
_TAIL_S = 0.5

_log = logging.getLogger(__name__)


class AdvisedCall:
    """Sends a call whose model may consult an advisor. From the start, `tracer` bills all that the two use."""

    def __init__(self, send: Sender, memory: AdvisorMemory, tracer: Tracer, advisor: ResolvedAdvisor) -> None:
        self._send, self._memory, self._tracer, self._advisor = send, memory, tracer, advisor
        self._request, executor = tracer.request, tracer.candidate
        self._terms = Terms(self._request, executor)
        self._bill = AdvisedBill(advisor.candidate.name)
        self._pair = (executor.base_url, executor.name, advisor.candidate.name)
        self._headers: Mapping[str, str] = {}
        self._cache_key: str | None = None
        self._stream: Stream | None = None
        fits = self._terms.tool_name == conversation_in(self._request).native_advisor
        is_native = advisor.native and fits and self._terms.takes_tool and not self._terms.is_structured
        self._begin(is_native and self._pair not in memory.not_native)
        tracer.bill = self._bill.billed

    async def send(self, headers: Mapping[str, str], cache_key: str | None = None) -> Response:
        self._headers, self._cache_key = headers, cache_key
        entry, response = await self._first_round()
        if not self._rounds.has_tool or not self._request.endpoint.is_billed:
            self._tracer.bill = None  # It is a call like any other.
            return response
        if response.stream:
            return replace(response, stream=Stream(self._events(entry), self._close), needs_pings=True, metered=None)
        while entry.outcome == "ok":
            self._rounds.turn.take_body(object_in(response.body))
            self._rounds.turn.end_round(goes_on := self._goes_on(entry))
            if not goes_on:
                body = json.dumps(self._rounds.turn.body(self._rounds.is_cut_short)).encode()
                return replace(response, body=body, metered=None)
            entry, response = await self._next_round()
        return response

    def _begin(self, is_native: bool) -> None:
        request, executor = self._request, self._tracer.candidate
        self._rounds = Rounds(request, executor, self._advisor, self._terms, self._memory, is_native=is_native)
        self._bill.native = self._rounds.native

    async def _first_round(self) -> tuple[BillEntry, Response]:
        """Providers word their refusals as they please. That the call goes through without the tool is what tells."""
        entry, response = await self._round()
        if self._rounds.native and response.status in (*_BAD_REQUEST, 403, 404):
            self._begin(is_native=False)
            entry, response = await self._round()
            if response.status < 300 and self._request.endpoint.is_billed:
                self._memory.not_native.add(self._pair)
                message = "The provider of '%s' refused its advisor tool, so the gateway now consults '%s' itself."
                _log.warning(message, self._tracer.candidate.key, self._advisor.candidate.key)
        elif response.status in _BAD_REQUEST and self._rounds.has_tool and self._terms.is_structured:
            self._rounds.has_tool = False  # Some models take tools or a schema, and not both.
            entry, response = await self._round()
        return entry, response

    async def _next_round(self) -> tuple[BillEntry, Response]:
        advice = None
        if said := self._rounds.question:
            advice = await consult(self._send, self._advisor, said, self._headers, self._tracer, self._bill)
        self._rounds.answer(advice)
        return await self._round()

    async def _round(self) -> tuple[BillEntry, Response]:
        executor, request, headers = self._rounds.next(self._headers, self._bill.executor_tokens)
        self._headers = without(dict(self._headers), "idempotency-key")  # It would get the first reply again.
        entry = self._bill.open(self._tracer.beside(executor, request))
        response = await self._send(executor, request, headers, self._cache_key)
        entry.tracer.take(response)
        self._stream = response.stream
        if response.stream is None:
            entry.status, entry.outcome = entry.tracer.take_whole(response)
        return entry, response

    def _goes_on(self, entry: BillEntry) -> bool:
        return self._rounds.goes_on(entry.tracer.reply.text, self._bill.executor_tokens)

    async def _events(self, entry: BillEntry) -> AsyncIterator[bytes]:
        """A stream that was cut just ends, and the relay says so."""
        turn = self._rounds.turn
        while self._stream:
            async for events in self._relayed(entry, self._stream):
                yield events
            if entry.outcome != "ok":
                return
            held = turn.written(turn.end_round(goes_on := self._goes_on(entry)))
            if held := held + (b"" if goes_on else turn.ending(self._rounds.is_cut_short)):
                yield held
            await drain(self._stream, _TAIL_S)
            await self._close()
            if not goes_on:
                return
            entry, response = await self._next_round()
            if response.stream is None:
                yield self._request.endpoint.error_event(self._failure(entry, response))

    async def _relayed(self, entry: BillEntry, stream: Stream) -> AsyncIterator[bytes]:
        """One round's events, as the client gets them."""
        reply, turn = entry.tracer.reply, self._rounds.turn
        async for batch in _data_in(stream):
            events = []
            for data in batch:
                reply.take_event(data)
                if event := object_in(data):
                    events += turn.failure(event) if reply.failed or reply.silent_error else turn.take_event(event)
                if reply.closed or reply.failed:
                    break
                if entry.tracer.first_token_s is None and not reply.silent_error:
                    entry.tracer.saw_event()
            if reply.failed or reply.silent_error:
                entry.status, entry.outcome = 502, "provider_error"
            if events:
                yield turn.written(events)
            if reply.closed or reply.failed:
                break
        if entry.outcome != "provider_error":
            entry.status, entry.outcome = (200, "ok") if reply.is_whole else (502, "cut")

    def _failure(self, entry: BillEntry, response: Response) -> ApiError:
        error = object_in(response.body).get("error")
        said = next(iter(texts(an_object(error).get("message"), error)), f"status {entry.status}")
        message = f"The provider of model '{self._tracer.candidate.key}' failed in the middle of its reply: {said}"
        return ApiError(entry.status, "provider_error", message)

    async def _close(self) -> None:
        stream, self._stream = self._stream, None
        if stream:
            await stream.close()


async def _data_in(stream: Stream) -> AsyncIterator[list[bytes]]:
    splitter = EventSplitter()
    async for chunk in stream.chunks:
        yield [data for data in map(data_of, splitter.feed(chunk)) if data]
    if data := data_of(splitter.rest):  # Some servers leave out the last blank line.
        yield [data]
