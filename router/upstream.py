"""Sends one request to a candidate's provider."""

import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass
from weakref import WeakSet

import aiohttp

from ..config.settings import Candidate
from .refusal import Refusal

# Other headers stay here: they hold the client's keys and cookies, or choose whose account is billed.
_FORWARDED = ("user-agent", "openai-beta", "anthropic-beta", "idempotency-key", "traceparent", "tracestate")
_NOT_RELAYED = frozenset({
    "connection", "keep-alive", "proxy-connection", "te", "trailer", "transfer-encoding", "upgrade",
    "content-encoding", "content-length", "date", "server", "set-cookie", "alt-svc", "strict-transport-security",
    "openai-organization", "openai-project", "anthropic-organization-id",
})  # fmt: skip
_STALE_CONNECTION_S = 0.5
_STALE_RETRIES = 2

BROKEN = (aiohttp.ClientError, OSError, TimeoutError)
"""What reading a reply's chunks may raise."""


@dataclass(slots=True)
class Response:
    status: int
    headers: list[tuple[bytes, bytes]]
    is_stream: bool
    chunks: AsyncIterator[bytes]
    close: Callable[[], Awaitable[None]]

    async def read(self) -> bytes:
        return b"".join([chunk async for chunk in self.chunks])


def relayed(headers: Iterable[tuple[bytes, bytes]]) -> list[tuple[bytes, bytes]]:
    """A provider's reply headers, less those that describe its connection or its account."""
    lowered = [(name.lower(), value) for name, value in headers]
    named = {part.strip().lower() for name, value in lowered if name == b"connection" for part in value.split(b",")}
    return [
        (name, value)
        for name, value in lowered
        if name.decode("latin-1") not in _NOT_RELAYED
        and name not in named
        and not name.startswith((b"access-control-", b"x-rolecast-"))
    ]


def unreachable(candidate: Candidate, error: BaseException) -> Refusal:
    if isinstance(error, TimeoutError):
        return Refusal(504, "provider_timeout", f"The provider of model '{candidate.key}' did not answer in time.")
    cause = getattr(error, "strerror", None) or type(error).__name__
    return Refusal(502, "provider_unreachable", f"The provider of model '{candidate.key}' failed to answer: {cause}.")


@lru_cache(maxsize=256)
def _proxy_for(base_url: str) -> str | None:
    # aiohttp's own support for HTTPS_PROXY looks it up again, on a thread, for every request.
    parts = urlsplit(base_url)
    return None if proxy_bypass(parts.hostname or "") else getproxies().get(parts.scheme)


_reused: ContextVar[bool] = ContextVar("reused", default=False)


class _Connector(aiohttp.TCPConnector):
    """Tells the sending task whether its connection has been used before. aiohttp's tracing would, at a higher cost."""

    def __init__(self, limit: int) -> None:
        super().__init__(limit=limit)
        self._used: WeakSet[object] = WeakSet()

    async def connect(self, *args: Any, **kwargs: Any) -> aiohttp.connector.Connection:
        _reused.set(False)
        connection = await super().connect(*args, **kwargs)
        _reused.set(connection.protocol in self._used)
        self._used.add(connection.protocol)
        return connection


class Upstream:
    """Create and close it inside the event loop that uses it."""

    def __init__(self) -> None:
        # No shared limit on connections: a provider that hangs must not starve the others.
        self._http = aiohttp.ClientSession(connector=_Connector(limit=0), cookie_jar=aiohttp.DummyCookieJar())

    async def close(self) -> None:
        await self._http.close()

    async def send(self, candidate: Candidate, body: bytes, stream: bool, client: Mapping[str, str]) -> Response:
        """Sends a Chat Completions body. Returns when the reply's headers have come; raises `Refusal` if none do."""
        if candidate.protocol != "openai":
            from .translation import translated

            return await translated(candidate, body, stream)
        headers = {name: client[name] for name in _FORWARDED if name in client}
        headers |= {"content-type": "application/json", "accept-encoding": "gzip"}
        if key := candidate.api_key:
            headers["authorization"] = f"Bearer {key}"
        try:
            response = await self._post(candidate, body, headers)
        except BROKEN as error:
            raise unreachable(candidate, error) from None

        async def close() -> None:
            response.release()  # Closes the connection, unless the reply was read to its end.

        if 300 <= response.status < 400:
            await close()
            message = f"The provider of model '{candidate.key}' answered with a redirect. Correct its base_url."
            raise Refusal(502, "provider_unreachable", message)
        is_stream = stream and response.status == 200 and response.content_type != "application/json"
        return Response(response.status, relayed(response.raw_headers), is_stream, response.content.iter_any(), close)

    async def _post(self, candidate: Candidate, body: bytes, headers: dict[str, str]) -> aiohttp.ClientResponse:
        retries = _STALE_RETRIES
        while True:
            started = time.monotonic()
            try:
                return await self._http.post(
                    f"{candidate.base_url}/chat/completions",
                    data=body,
                    headers=headers,
                    allow_redirects=False,
                    proxy=_proxy_for(candidate.base_url or ""),
                    timeout=aiohttp.ClientTimeout(connect=min(10, candidate.timeout), sock_read=candidate.timeout),
                )
            except (aiohttp.ServerDisconnectedError, aiohttp.ClientOSError, aiohttp.ClientConnectionResetError):
                # A kept-alive connection that the provider had dropped fails at once. After a wait, the provider may
                # have done the work, and sending again could pay for it twice.
                retries -= 1
                if retries < 0 or not _reused.get() or time.monotonic() - started > _STALE_CONNECTION_S:
                    raise
