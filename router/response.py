"""A provider's reply, in the client's protocol."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass

from ..config.settings import Candidate
from ..store.calls import CallCause, CallOutcome
from .errors import ApiError
from .protocols.base import Endpoint, Request
from .protocols.usage import Metered

JSON_TYPE, STREAM_TYPE = (b"content-type", b"application/json"), (b"content-type", b"text/event-stream")
_NOT_RELAYED = frozenset(
    name.encode() for name in (
        "connection", "keep-alive", "proxy-connection", "te", "trailer", "transfer-encoding", "upgrade",
        "content-encoding", "content-length", "date", "server", "set-cookie", "alt-svc", "strict-transport-security",
        "openai-organization", "openai-project", "anthropic-organization-id",
    )
)  # fmt: skip


@dataclass(slots=True)
class Stream:
    """The body of a streamed reply."""

    chunks: AsyncIterator[bytes]
    close: Callable[[], Awaitable[None]]
    """Ends the upstream call, unless it was read to its end."""


@dataclass(slots=True)
class Response:
    """What a call to a provider came to, whether an answer or a failure."""

    status: int
    headers: list[tuple[bytes, bytes]]
    body: bytes = b""
    stream: Stream | None = None
    """Instead of `body`."""
    needs_pings: bool = False
    """The gateway writes the stream itself, in whole events, so the provider's own pings do not reach the client."""
    outcome: CallOutcome | None = None
    """Set where the status and the body would not tell it."""
    final: bool = False
    """A failure that is not to be sent again, as that would not help or could be billed twice."""
    metered: Metered | None = None
    """For a translated reply: the usage as the provider gave it, kept current while the stream is read."""
    fitted: tuple[str, ...] = ()
    """What was changed so that the model would take the call, each as `setting:change`."""
    cause: CallCause | None = None
    """Set where the status and the body would not tell it."""
    deployment: str | None = None
    """The provider that took the call, where the model has several."""
    error: ApiError | None = None
    """The gateway's own error that the body states, so that a translation can state it in another protocol."""

    @property
    def is_overload(self) -> bool:
        """The gateway had no memory for the reply. That is no fault of the provider's, and another would not help."""
        return self.error is not None and self.error.code == "gateway_overloaded"


Sender = Callable[[Candidate, Request, Mapping[str, str], str | None], Awaitable[Response]]
"""Sends a request to a candidate, given the client's headers and a prompt cache key."""


def error_response(
    endpoint: Endpoint, error: ApiError, outcome: CallOutcome | None = None, *, final: bool = False
) -> Response:
    headers = [(name.encode(), value.encode()) for name, value in error.headers.items()]
    headers.append(JSON_TYPE)
    return Response(error.status, headers, endpoint.error_body(error), outcome=outcome, final=final, error=error)


def relayed(headers: Iterable[tuple[bytes, bytes]]) -> list[tuple[bytes, bytes]]:
    """A provider's reply headers, less those that describe its connection or its account."""
    kept, named = [], []
    for spelled, value in headers:
        if (name := spelled.lower()) == b"connection":
            named += map(bytes.strip, value.lower().split(b","))
        elif name not in _NOT_RELAYED and not name.startswith((b"access-control-", b"x-rolecast-")):
            kept.append((name, value))
    return [header for header in kept if header[0] not in named] if named else kept
