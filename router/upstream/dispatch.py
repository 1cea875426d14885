"""Makes one attempt at a call: chooses its protocol, has it translated if need be, and fits it to its model."""

import time
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable, Mapping
from dataclasses import replace
from functools import partial

from ...config.settings import Candidate
from ..errors import ApiError
from ..fitting.draft import Draft
from ..fitting.mending import Mend, MendMemory, error_text, is_about_a_name, mends_for
from ..fitting.tools import name_restorer
from ..history import mended, portable
from ..metering.faults import Attribution, fault_of
from ..protocols.base import Request
from ..protocols.conversation import Conversation, FittedRequest, TokenCount, conversation_in
from ..protocols.embeddings.wire import Embeddings
from ..protocols.registry import spoken_by
from ..protocols.sse import EventSplitter
from ..response import Response, Sender, Stream, error_response
from ..translation import translated
from ..translation.via_litellm.embeddings import embed

_REFUSALS = (400, 422)
_USUAL_BYTES = 4096
_MOST_RESENDS = 3
"""A provider may name only one setting in each refusal."""
_MOST_HISTORY_MENDS = 2
"""One for its signatures, and one for its ids."""


def protocol_for(request: Request, candidate: Candidate) -> Conversation | None:
    """The protocol in which a conversation reaches the candidate: the client's own, if that will do.

    None for a model that litellm carries.
    """
    own = conversation_in(request)
    if own.is_spoken_by(candidate) and (not candidate.fit or own.suits(request, candidate)):
        return own
    spoken = spoken_by(candidate)
    suited = [protocol for protocol in spoken if not candidate.fit or protocol.suits(request, candidate)]
    return next(iter(suited or spoken), None)


class Dispatcher:
    """Gets a call to its model in a form that the model takes. `post` sends a request as it is."""

    def __init__(self, post: Sender, clock: Callable[[], float] = time.monotonic) -> None:
        self._post = post
        self._memory = MendMemory(clock)

    async def send(
        self, candidate: Candidate, request: Request, client: Mapping[str, str], cache_key: str | None
    ) -> Response:
        """Every failure is a reply, too."""
        endpoint = request.endpoint
        if isinstance(endpoint, Embeddings) and candidate.protocol == "litellm":
            return await embed(candidate, request)
        is_conversation = isinstance(endpoint, Conversation) and not endpoint.keeps_to_its_model
        if endpoint.keeps_to_its_model or (not is_conversation and endpoint.is_spoken_by(candidate)):
            send = self._count if isinstance(endpoint, TokenCount) else self._post
            return await send(candidate, request, client, cache_key)
        try:
            target = protocol_for(request, candidate)
            if target is endpoint:
                return await self._send_native(candidate, request, client, cache_key)
            if target is None and is_conversation:
                return await self._send_via_litellm(candidate, request, client, cache_key)
        except ApiError as error:
            return _refusal(request, error)
        send = partial(self._send_native, is_translated=True)
        response = await translated(candidate, request, client, cache_key, target, send)
        if _lacks_route(response, candidate) and target is not next(iter(spoken_by(candidate)), None):
            return await self._send_without_responses(candidate, request, client, cache_key) or response
        return response

    async def _send_without_responses(
        self, candidate: Candidate, request: Request, client: Mapping[str, str], cache_key: str | None
    ) -> Response | None:
        """For a server that turns out to have only Chat. None if the call cannot be served there either."""
        response = await self.send(replace(candidate, responses=False), request, client, cache_key)
        response.fitted += ("endpoint:mended",)
        return None if response.status == 404 or response.cause == "unsupported" else response

    async def _count(
        self, candidate: Candidate, request: Request, client: Mapping[str, str], cache_key: str | None
    ) -> Response:
        """Counts the tokens of what a call would send. What a call would refuse is the provider's to judge."""
        request = portable(request, candidate)
        try:
            draft = conversation_in(request).fitted(request, replace(candidate, params={}), client)
        except ApiError:
            return await self._post(candidate, request, client, cache_key)
        return await self._post(candidate, replace(request, fields=draft.fields()), client, cache_key)

    async def _send_native(
        self,
        candidate: Candidate,
        request: Request,
        client: Mapping[str, str],
        cache_key: str | None,
        is_translated: bool = False,
    ) -> Response:
        """Sends a request that is written in a protocol which the candidate speaks."""
        adapted = portable(request, candidate, is_translated)
        response = await self._send_fitted(candidate, adapted, client, cache_key, is_translated)
        note = () if adapted is request else ("history:adapted",)
        for _ in range(_MOST_HISTORY_MENDS):
            if response.status not in (*_REFUSALS, 404) or not (again := mended(adapted, candidate, response.body)):
                break
            adapted, note = again, ("history:mended",)
            response = await self._send_fitted(candidate, adapted, client, cache_key, is_translated)
        response.fitted += note
        return response

    async def _send_fitted(
        self,
        candidate: Candidate,
        request: Request,
        client: Mapping[str, str],
        cache_key: str | None,
        is_translated: bool,
    ) -> Response:
        protocol = conversation_in(request)
        try:
            draft = protocol.fitted(request, candidate, client, is_translated)
        except ApiError as error:
            return _refusal(request, error)
        headers = {**client, **draft.headers} if draft.headers else client

        async def post() -> Response:
            fields = draft.fields()
            if request.size > _USUAL_BYTES:
                draft.set_encoded(fields)  # It then holds nothing parsed while the model answers.
            fitted = FittedRequest(protocol, fields, request.model, request.stream, request.size, is_translated)
            return await self._post(candidate, fitted, headers, cache_key)

        return await self._mending(candidate, protocol, draft, post)

    async def _send_via_litellm(
        self, candidate: Candidate, request: Request, client: Mapping[str, str], cache_key: str | None
    ) -> Response:
        """Such a call is fitted after its translation, so a mend is made to the client's own request."""
        protocol, draft = conversation_in(request), Draft(request.fields, candidate.key, client)
        draft.params.update(candidate.params)

        async def post() -> Response:
            return await translated(candidate, replace(request, fields=draft.fields()), client, cache_key)

        return await self._mending(candidate, protocol, draft, post)

    async def _mending(
        self, candidate: Candidate, protocol: Conversation, draft: Draft, post: Callable[[], Awaitable[Response]]
    ) -> Response:
        """Posts the draft, and again with whatever the provider refuses mended, where that keeps the meaning."""
        key = _memory_key(candidate, protocol, draft) if self._memory and candidate.fit else None
        for mend in self._memory.recall(key) if key else ():
            mend.apply(draft)
        response = await post()
        made: list[Mend] = []
        for _ in range(_MOST_RESENDS if candidate.fit else 0):
            if response.status not in _REFUSALS or response.cause == "unsupported":
                break
            error = error_text(response.body)
            if is_about_a_name(error) and protocol.mend_names(draft):
                response = await post()
                continue
            mends = mends_for(error, draft, protocol.limit_names)
            if not mends or any(mend.repeats(earlier) for mend in mends for earlier in made):
                break
            key = key or _memory_key(candidate, protocol, draft)
            for mend in mends:
                mend.apply(draft)
            made += mends
            response = await post()
        if made and response.status < 300:
            self._memory.remember(key, made)
        if draft.notes:
            response.fitted = tuple(dict.fromkeys((*response.fitted, *draft.notes)))
        if draft.names and response.status < 300:
            _restore_names(response, draft.names)
        return response


def _memory_key(candidate: Candidate, protocol: Conversation, draft: Draft) -> Hashable:
    """A model may refuse a setting only while it reasons, or only beside tools, so those calls are kept apart."""
    effort = draft.get(protocol.effort_setting)
    mode = (effort is None, effort == "none", draft.get("thinking") is None, "tools" in draft.given)
    return candidate.base_url, candidate.name, protocol.name, mode


def _lacks_route(response: Response, candidate: Candidate) -> bool:
    """Whether a translated call's error means that the address is not served, and not that the model is gone."""
    if response.status != 404 or response.metered is None:
        return response.status == 405
    return fault_of(404, response.metered.error, candidate.name) == Attribution("provider_error")


def _refusal(request: Request, error: ApiError) -> Response:
    response = error_response(request.endpoint, error, final=True)
    response.cause = "unsupported" if error.code in ("unsupported", "untranslatable") else None
    return response


def _restore_names(response: Response, names: Mapping[str, str]) -> None:
    restore = name_restorer(names)

    async def restored(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
        splitter = EventSplitter()
        async for chunk in chunks:
            if events := splitter.feed(chunk):
                yield restore(b"".join(events))
        if splitter.rest:
            yield restore(splitter.rest)

    if response.stream:
        response.stream = Stream(restored(response.stream.chunks), response.stream.close)
    else:
        response.body = restore(response.body)
