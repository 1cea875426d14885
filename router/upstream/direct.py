"""Calls one candidate, with no server in between."""

import asyncio
import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from ...config.settings import Candidate
from ...store.calls import Call
from ..advisor import AdvisedCall, AdvisorMemory
from ..errors import ApiError
from ..memory import MIB, Share
from ..metering.tracing import CLIENT_GONE, CallPurpose, Tracer
from ..protocols.base import Request
from ..protocols.registry import PIVOT
from ..response import Response, error_response
from .client import Upstream
from .context import CallContext

_LARGEST_OWN_REPLY = 4 * MIB
"""For a judge or a shadow run, which go on to search a reply's text, compare it or store it."""


@dataclass(frozen=True)
class DirectReply:
    """A candidate's answer to a call that rolecast made itself."""

    call: Call
    """The trace, for the caller to store."""
    text: str
    response: Response
    """The provider's own words, which may quote its key."""


async def call_candidate(
    upstream: Upstream,
    candidate: Candidate,
    messages: list[dict[str, Any]],
    purpose: CallPurpose,
    clock: Callable[[], float],
) -> DirectReply:
    """As `send_request`, for Chat messages with no settings."""
    request = PIVOT.parse(json.dumps({"model": candidate.key, "messages": messages}).encode())
    return await send_request(upstream, candidate, request, purpose, clock)


async def send_request(
    upstream: Upstream,
    candidate: Candidate,
    request: Request,
    purpose: CallPurpose,
    clock: Callable[[], float],
    cache_key: str | None = None,
) -> DirectReply:
    """Sends a request that is not streamed. A failure is an answer whose call has another outcome than `ok`.

    The calls of a judge and of a shadow run give way to live ones.
    """
    context = CallContext(is_background=purpose.kind in ("judge", "shadow"))
    send = partial(upstream.send, context=context)
    if advisor := candidate.advisor:
        prices = {advisor.candidate.name: advisor.candidate.price}
        tracer = Tracer(purpose, candidate, candidate.price, request, clock, prices.get)
        sending = AdvisedCall(send, AdvisorMemory(), tracer, advisor).send({}, cache_key)
    else:
        tracer = Tracer(purpose, candidate, candidate.price, request, clock)
        sending = send(candidate, request, {}, cache_key)
    try:
        with Share(upstream.in_flight) as share:
            response = await sending
            if share.size:
                upstream.in_flight.note_ended(None if candidate.protocol == "litellm" else request, share.size)
    except asyncio.CancelledError:
        if upstream.cut_off and context.is_background and not context.is_waiting:  # The provider may bill it.
            upstream.cut_off(tracer.finish(CLIENT_GONE, "client_gone"))
        raise
    tracer.take(response)
    status, outcome = tracer.take_whole(response)
    if context.is_background and len(response.body) > _LARGEST_OWN_REPLY:
        message = f"The reply of model '{candidate.key}' is larger than {_LARGEST_OWN_REPLY // MIB} MiB."
        response = error_response(request.endpoint, ApiError(502, "reply_too_large", message))
        tracer.saw_error(response.body)
        status, outcome = 502, "cut"
    call = tracer.finish(status, outcome)
    context.discount(call)
    return DirectReply(call, tracer.reply.text, response)
