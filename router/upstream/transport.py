"""Posts one request to a provider over HTTP, in the protocol that it is written in."""

import asyncio
import time
from collections.abc import Mapping
from contextvars import ContextVar
from functools import lru_cache, partial
from io import BytesIO
from typing import Any, Literal
from urllib.request import getproxies
from weakref import WeakSet

import aiohttp

from ...config.settings import Candidate
from ..errors import ApiError
from ..memory import MIB
from ..protocols.base import Request
from ..protocols.conversation import FittedRequest
from ..protocols.registry import ENDPOINTS
from ..reply_limits import OverLimit, ReplyGuard
from ..response import Response, Stream, error_response, relayed
from ..streams import BROKEN
from .proxies import proxy_for

# Other headers stay here: they hold the client's keys and cookies, or choose whose account is billed.
_FORWARDED = (
    *("user-agent", "idempotency-key", "traceparent", "tracestate"),
    *dict.fromkeys(name for endpoint in ENDPOINTS for name in endpoint.forwarded_headers),
)
_STALE_CONNECTION_S = 0.5
_STALE_RETRIES = 2
_SILENCE_CHECKS = 8
_TIMEOUT = aiohttp.ClientTimeout(connect=10)
"""A candidate's own `timeout` is kept here, since aiohttp's would start anew with each byte of the headers."""


def unreachable(candidate: Candidate, error: BaseException) -> ApiError:
    if isinstance(error, OverLimit):
        return error.error
    if isinstance(error, TimeoutError) and not isinstance(error, aiohttp.ConnectionTimeoutError):
        return ApiError(504, "provider_timeout", f"The provider of model '{candidate.key}' did not answer in time.")
    cause = getattr(error, "strerror", None) or type(error).__name__
    return ApiError(502, "provider_unreachable", f"The provider of model '{candidate.key}' failed to answer: {cause}.")


def _unusable_proxy(candidate: Candidate, proxy: str) -> ApiError:
    message = (
        f"The environment names a {proxy.partition('://')[0]} proxy for the provider of model '{candidate.key}', and "
        "rolecast can only use HTTP proxies. Set HTTPS_PROXY to one, or add the provider's host to NO_PROXY."
    )
    return ApiError(502, "provider_unreachable", message)


_connection: ContextVar[Literal["none", "new", "reused"]] = ContextVar("connection", default="none")
"""What the current task's latest request has been sent on."""


class _Connector(aiohttp.TCPConnector):
    """Tells the sending task whether its connection has been used before. aiohttp's tracing would, at a higher cost."""

    def __init__(self, limit: int) -> None:
        super().__init__(limit=limit)
        self._used: WeakSet[object] = WeakSet()

    async def connect(self, *args: Any, **kwargs: Any) -> aiohttp.connector.Connection:
        connection = await super().connect(*args, **kwargs)
        if connection.protocol in self._used:
            _connection.set("reused")
        else:
            _connection.set("new")
            self._used.add(connection.protocol)
        return connection


class Transport:
    """The connections to providers. Create and close it inside the event loop that uses it."""

    def __init__(self) -> None:
        # No shared limit on connections: a provider that hangs must not starve the others.
        self._http = aiohttp.ClientSession(
            connector=_Connector(limit=0), cookie_jar=aiohttp.DummyCookieJar(), timeout=_TIMEOUT
        )
        # aiohttp's own support for proxies has other rules, and looks them up again, on a thread, for every request.
        self._proxy_for = lru_cache(maxsize=256)(partial(proxy_for, proxies=getproxies()))

    async def close(self) -> None:
        await self._http.close()

    async def send(
        self, candidate: Candidate, request: Request, client: Mapping[str, str], cache_key: str | None
    ) -> Response:
        """Returns with a whole reply, or with the start of a stream. Every failure is a reply, too."""
        endpoint = request.endpoint
        url, body = endpoint.url(candidate, client), endpoint.body_for(request, candidate, cache_key)
        headers = {name: client[name] for name in _FORWARDED if name in client}
        headers |= {"content-type": "application/json", "accept-encoding": "gzip"}
        endpoint.add_headers(headers, candidate)
        proxy = self._proxy_for(candidate.base_url or "")
        if proxy and not proxy.lower().startswith(("http://", "https://")):
            return error_response(endpoint, _unusable_proxy(candidate, proxy), "unreachable", final=True)
        guard = ReplyGuard(candidate, is_translated=isinstance(request, FittedRequest) and request.is_translated)
        try:
            reply = await self._post(candidate, endpoint.method, url, body, headers, proxy)
        except BROKEN as error:
            # A provider that hangs up on a request which it has read may have done the work.
            unsent = isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError)
            return error_response(endpoint, unreachable(candidate, error), "unreachable", final=not unsent)

        try:
            guard.check_headers(reply.raw_headers)
        except OverLimit as over:
            reply.close()
            return error_response(endpoint, over.error, "cut", final=True)
        if request.stream and reply.status == 200 and reply.content_type != "application/json":
            guard.is_stream = True
            chunks = _Chunks(reply, guard, candidate.timeout)
            return Response(200, relayed(reply.raw_headers), stream=Stream(chunks, chunks.close))
        try:
            if 300 <= reply.status < 400:
                message = f"The provider of model '{candidate.key}' answered with a redirect. Correct its base_url."
                return error_response(
                    endpoint, ApiError(502, "provider_unreachable", message), "unreachable", final=True
                )
            return Response(reply.status, relayed(reply.raw_headers), await _read_whole(reply, guard, candidate))
        except BROKEN as error:
            was_answering = reply.status < 300 or isinstance(error, OverLimit)
            outcome = "cut" if was_answering else "unreachable"
            return error_response(endpoint, unreachable(candidate, error), outcome, final=was_answering)
        finally:
            reply.release()

    async def _post(
        self, candidate: Candidate, method: str, url: str, body: bytes, headers: dict[str, str], proxy: str | None
    ) -> aiohttp.ClientResponse:
        retries = _STALE_RETRIES
        while True:
            started = time.monotonic()
            _connection.set("none")
            try:
                async with asyncio.timeout(candidate.timeout):
                    return await self._http.request(
                        method,
                        url,
                        data=BytesIO(body) if len(body) > MIB else body or None,  # aiohttp would copy bytes whole.
                        headers=headers,
                        allow_redirects=False,
                        proxy=proxy,
                    )
            except TimeoutError:
                if _connection.get() == "none":
                    raise aiohttp.ConnectionTimeoutError from None
                raise
            except (aiohttp.ServerDisconnectedError, aiohttp.ClientOSError, aiohttp.ClientConnectionResetError):
                # A kept-alive connection that the provider had dropped fails at once. After a wait, the provider may
                # have done the work, and sending again could pay for it twice.
                retries -= 1
                if retries < 0 or _connection.get() != "reused" or time.monotonic() - started > _STALE_CONNECTION_S:
                    raise


async def _read_whole(reply: aiohttp.ClientResponse, guard: ReplyGuard, candidate: Candidate) -> bytes:
    if reply.content.is_eof():  # A small reply comes with its headers.
        body = reply.content.read_nowait()
    else:
        guard.check_size(reply.content_length or 0)
        buffer, chunks = BytesIO(), _Chunks(reply, guard, candidate.timeout)
        try:
            async for chunk in chunks:
                buffer.write(chunk)
        finally:
            await chunks.close()
        body = buffer.getvalue()
    await guard.check_whole(body)
    return body


class _Chunks:
    """A reply's chunks, with a few checks for silence in each `timeout`. aiohttp would set a timer at every chunk.

    Only the time spent waiting for the provider is silence. While the client does not read, nothing is asked of it.
    """

    def __init__(self, reply: aiohttp.ClientResponse, guard: ReplyGuard, timeout: float) -> None:
        self._reply, self._content, self._guard = reply, reply.content, guard
        self._check_s = timeout / _SILENCE_CHECKS
        self._is_waiting = False
        self._look_later(0)

    def __aiter__(self) -> "_Chunks":
        return self

    async def __anext__(self) -> bytes:
        self._is_waiting = True
        chunk = await self._content.readany()
        self._is_waiting = False
        if not chunk:
            raise StopAsyncIteration
        if self._guard.take(chunk):
            await self._guard.check()
        return chunk

    async def close(self) -> None:
        self._timer.cancel()
        self._reply.release()  # Closes the connection, unless the reply was read to its end.

    def _look_later(self, silent_checks: int) -> None:
        loop = asyncio.get_running_loop()
        self._timer = loop.call_later(self._check_s, self._look, self._content.total_bytes, silent_checks)

    def _look(self, size: int, silent_checks: int) -> None:
        silent_checks = silent_checks + 1 if self._is_waiting and self._content.total_bytes == size else 0
        if silent_checks < _SILENCE_CHECKS:
            self._look_later(silent_checks)
        elif not self._content.is_eof():
            self._content.set_exception(TimeoutError())
