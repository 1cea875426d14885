"""Watches a call's HTTP exchange. litellm makes up usage and endings, and rewrites errors, so they are read here."""

from collections.abc import AsyncIterator, Callable
from contextvars import ContextVar
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import Any

import httpx

from ..metering.meter import Meter
from ..reply_limits import ReplyGuard

_KEY_HEADERS = ("authorization", "api-key", "x-api-key", "x-goog-api-key", "x-amz-security-token")


class Tap:
    """What has been seen of one translated call's HTTP exchange."""

    def __init__(self, streamed: bool, guard: ReplyGuard) -> None:
        self.meter = Meter()
        self.guard = guard
        self.streamed = streamed
        self.sent = False
        self.keys: set[str] = set()
        self.response: httpx.Response | None = None
        self.fault: Exception | None = None
        """What broke the reading of the reply."""
        self.fitted: tuple[str, ...] = ()
        """What was changed so that the model would take the call."""

    async def close(self) -> None:
        if self.response is not None:
            await self.response.aclose()


current_tap: ContextVar[Callable[[], Tap | None]] = ContextVar("current_tap", default=lambda: None)
"""A weak reference, as pooled connections and litellm's own tasks keep the context in which they began."""


class _Watched(httpx.AsyncByteStream):
    """A reply's bytes, which the tap's meter reads as they pass."""

    def __init__(self, stream: Any, tap: Tap) -> None:
        self._stream = stream
        self._tap = tap

    async def __aiter__(self) -> AsyncIterator[bytes]:
        meter, guard = self._tap.meter, self._tap.guard
        try:
            async for chunk in self._stream:
                if guard.take(meter.feed(chunk)):
                    await guard.check()
                yield chunk
            if not guard.is_stream:
                await guard.check_whole(meter.body)
        except Exception as error:
            self._tap.fault = error
            raise
        meter.end()

    async def aclose(self) -> None:
        await self._stream.aclose()


async def _on_request(request: httpx.Request) -> None:
    if tap := current_tap.get()():
        tap.sent, tap.response = True, None
        request.headers["accept-encoding"] = "identity"  # The meter reads the bytes before httpx decodes them.
        keys = [request.headers.get(name, "").removeprefix("Bearer ") for name in _KEY_HEADERS]
        tap.keys.update(keys, [request.url.params.get("key", "")])


async def _on_response(response: httpx.Response) -> None:
    if tap := current_tap.get()():
        tap.response = response
        if 300 <= response.status_code < 400:  # Following it would take the key to another address.
            raise httpx.TooManyRedirects("The provider answered with a redirect.")
        if response.headers.get("content-encoding", "").lower() not in ("", "identity", "gzip"):
            # httpx would unpack it whole, and nothing would count its size.
            raise httpx.DecodingError("The provider packed its reply in a way that was not asked for.")
        tap.guard.is_stream = tap.streamed and response.is_success
        tap.meter.begin(response.headers, tap.guard.is_stream)
        response.stream = _Watched(response.stream, tap)


def tapped(client: httpx.AsyncClient) -> httpx.AsyncClient:
    if _on_request not in client.event_hooks["request"]:
        client.event_hooks["request"].append(_on_request)
        client.event_hooks["response"].append(_on_response)
    return client


def new_client() -> httpx.AsyncClient:
    no_cookies = CookieJar(DefaultCookiePolicy(allowed_domains=[]))
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=20)
    return tapped(httpx.AsyncClient(limits=limits, cookies=no_cookies))
