"""Calls one candidate, with no server in between."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..config.settings import Candidate
from ..store.calls import Call
from .chat import ChatRequest
from .refusal import Refusal
from .tracing import Purpose, Tracer
from .upstream import BROKEN, Upstream, unreachable


@dataclass(frozen=True)
class Answer:
    call: Call
    """The trace, for the caller to store."""
    text: str


async def call_candidate(
    upstream: Upstream,
    candidate: Candidate,
    messages: list[dict[str, Any]],
    purpose: Purpose,
    clock: Callable[[], float],
) -> Answer:
    """A failure is an answer whose call has another outcome than `ok`."""
    request = ChatRequest.parse(json.dumps({"model": candidate.key, "messages": messages}).encode())
    tracer = Tracer(purpose, candidate, candidate.price, request, clock)
    try:
        response = await upstream.send(candidate, request.body_for(candidate), False, {})
    except Refusal as refusal:
        return Answer(tracer.finish(refusal.status, "unreachable"), "")
    try:
        body = await response.read()
    except BROKEN as error:
        return Answer(tracer.finish(unreachable(candidate, error).status, "cut"), "")
    finally:
        await response.close()
    return Answer(tracer.finish(*tracer.take_whole(response.status, body)), tracer.reply.text)
