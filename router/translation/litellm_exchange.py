"""A translated call that litellm carries, with its usage, errors and ending read from the provider's own bytes."""

import weakref
from collections.abc import AsyncIterator, Iterator, Mapping

import aiohttp
import httpx

from ...config.prices import Usage
from ...config.settings import Candidate
from ..errors import ApiError
from ..metering.billing import estimated_usage
from ..protocols.base import Endpoint, Json, Request
from ..protocols.blocks import Writer
from ..protocols.registry import PIVOT
from ..reply_limits import OverLimit, ReplyGuard
from ..response import JSON_TYPE, STREAM_TYPE, Response, Stream, error_response, relayed
from ..wire import dumps
from .failures import providers_error, refusal, unreadable
from .tap import Tap, current_tap
from .via_litellm import call as litellm_call

_FORWARDED = ("traceparent", "tracestate")
_KEPT = (b"retry", b"ratelimit", b"request-id", b"service-tier")
"""Words in the names of the provider's headers that go on to the client."""
_UNSENT = (httpx.ConnectTimeout, aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError, ConnectionRefusedError)


async def through_litellm(
    candidate: Candidate, request: Request, chat: Json, writer: Writer, client: Mapping[str, str], cache_key: str | None
) -> Response:
    """`chat` is the client's `request` in Chat's form. Every failure is a reply, too."""
    tap, stream = Tap(request.stream, ReplyGuard(candidate)), None
    token = current_tap.set(weakref.ref(tap))
    try:
        headers = {name: client[name] for name in _FORWARDED if name in client}
        reply = await litellm_call.send(candidate, chat, headers, cache_key, tap)
        if isinstance(reply, dict):
            body = writer.body(reply, tap.meter.usage or _guessed(request, reply, len(tap.meter.body)))
            response = Response(200, [JSON_TYPE], dumps(body))
        else:
            stream = Stream(_events(reply, writer, candidate, request, tap), tap.close)
            response = Response(200, [STREAM_TYPE], stream=stream, needs_pings=True)
    except Exception as error:
        response = _failure(error, candidate, request.endpoint, tap)
    finally:
        current_tap.reset(token)
        if stream is None:
            await tap.close()
    if tap.response is not None:
        response.headers += [each for each in relayed(tap.response.headers.raw) if any(w in each[0] for w in _KEPT)]
    response.metered, response.fitted = tap.meter.metered, tap.fitted
    return response


def _guessed(request: Request, reply: Json, characters: int) -> Usage:
    """For the client, whose protocol needs a count. The trace marks the call's cost as an estimate."""
    return PIVOT.usage.read(reply.get("usage")) or estimated_usage(request.size, characters)


async def _events(
    chunks: AsyncIterator[Json], writer: Writer, candidate: Candidate, request: Request, tap: Tap
) -> AsyncIterator[bytes]:
    """A stream that was cut just ends, and the relay says so."""
    meter, endpoint, last, count, problem = tap.meter, request.endpoint, {}, 0, None
    try:
        async for last in chunks:
            count += 1
            if events := writer.take(last, meter.usage):
                yield events
        if meter.is_whole and not meter.error:
            yield writer.end(meter.usage or _guessed(request, last, 4 * count))
    except Exception as error:
        problem = unreadable(error, candidate, tap.keys)
    if isinstance(tap.fault, OverLimit):
        raise OverLimit(tap.fault.error)
    if meter.error:
        yield endpoint.error_event(providers_error(candidate, endpoint, _stated(tap), keys=tap.keys))
    elif problem and tap.fault is None and not (meter.has_ended and not meter.is_whole):
        yield endpoint.error_event(problem)


def _stated(tap: Tap) -> bytes:
    return dumps({"error": tap.meter.error}) if tap.meter.error else tap.meter.body


def _failure(error: Exception, candidate: Candidate, endpoint: Endpoint, tap: Tap) -> Response:
    if not tap.sent:
        return refusal(error, candidate, endpoint)
    if isinstance(tap.fault, OverLimit):
        return error_response(endpoint, tap.fault.error, "cut", final=True)
    reply, provider = tap.response, f"The provider of model '{candidate.key}'"
    if reply is not None and reply.status_code >= 400:
        stated = providers_error(candidate, endpoint, _stated(tap), reply.status_code, tap.keys)
        tap.meter.metered.error = tap.meter.metered.error or tap.meter.body
        return Response(stated.status, [JSON_TYPE], endpoint.error_body(stated))  # Whether to retry is theirs to say.
    if reply is not None and reply.status_code >= 300:
        message = f"{provider} answered with a redirect. Correct its address."
        return error_response(endpoint, ApiError(502, "provider_unreachable", message), "unreachable", final=True)
    if tap.meter.error:
        return error_response(endpoint, providers_error(candidate, endpoint, _stated(tap), keys=tap.keys), final=True)
    if reply is not None and tap.fault is None:
        return error_response(endpoint, unreadable(error, candidate, tap.keys), final=True)
    causes = [*_causes(error), *_causes(tap.fault)]
    unsent = any(isinstance(cause, _UNSENT) or _is_httpcores(cause, "ConnectError") for cause in causes)
    api_error = ApiError(502, "provider_unreachable", f"{provider} failed to answer: {type(causes[-1]).__name__}.")
    if not unsent and any(isinstance(cause, TimeoutError | httpx.TimeoutException) for cause in causes):
        api_error = ApiError(504, "provider_timeout", f"{provider} did not answer in time.")
    return error_response(endpoint, api_error, "unreachable" if reply is None else "cut", final=not unsent)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(20):  # litellm's can form a ring.
        if error is not None:
            yield error
            error = error.__cause__ or error.__context__


def _is_httpcores(error: BaseException, name: str) -> bool:
    """litellm's aiohttp transport raises httpx's ConnectError for a connection that broke later, too."""
    return type(error).__module__.startswith("httpcore") and type(error).__name__ == name
