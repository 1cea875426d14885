"""Reading requests and writing replies in plain ASGI, which costs a fraction of a framework's route."""

from collections.abc import Callable, Mapping, Sequence
from io import BytesIO

from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from ..errors import ApiError
from ..json_size import text_size, values_size
from ..memory import MIB, current_share, overloaded

Headers = Sequence[tuple[bytes, bytes]]
DEPARTURE = "rolecast.departure"
"""The key of the connection's `Departure` in a request's scope."""
_LISTS = ("anthropic-beta", "openai-beta", "baggage", "tracestate", "x-rolecast-tags")
"""Headers that may come in several lines."""
_BYTES_A_CALL = 128 * 1024
"""Its objects, its headers, its connection to the provider, and the first 64 KiB of its reply."""
_COPIES = 3
"""The client's body, its translated or fitted fields, and the body that the provider gets."""
_MOST_VALUES_SIZE = 96 * MIB
"""About a million JSON values."""
_PIECE = 64 * 1024


class Departure:
    """Tells a connection's calls that their client has left. ASGI's own way takes a second task for each call."""

    def __init__(self) -> None:
        self._has_left = False
        self._watchers: set[Callable[[], None]] = set()

    def watch(self, left: Callable[[], None]) -> None:
        if self._has_left:
            left()
        else:
            self._watchers.add(left)

    def unwatch(self, left: Callable[[], None]) -> None:
        self._watchers.discard(left)

    def announce(self) -> None:
        self._has_left = True
        while self._watchers:
            self._watchers.pop()()


def headers_of(scope: Scope) -> dict[str, str]:
    try:
        headers = {name.decode("latin-1"): value.decode() for name, value in scope["headers"]}
    except UnicodeDecodeError:
        headers = {name.decode("latin-1"): _text(value) for name, value in scope["headers"]}
    if len(headers) < len(scope["headers"]):
        for name in headers.keys() & _LISTS:
            headers[name] = ",".join(_text(value) for each, value in scope["headers"] if each == name.encode())
    return headers


def _text(value: bytes) -> str:
    try:
        return value.decode()
    except UnicodeDecodeError:
        return value.decode("latin-1")


async def read_body(receive: Receive, headers: Mapping[str, str], limit: int, parsed_above: int = 4096) -> bytes:
    """Reads a body once there is memory for it. Above `parsed_above` bytes, that includes the memory to parse it."""
    if "content-encoding" in headers and headers["content-encoding"].lower() not in ("", "identity"):
        message = "rolecast takes no compressed requests. Send plain JSON, without Content-Encoding."
        raise ApiError(415, "unsupported_encoding", message)
    if (declared := int(headers.get("content-length") or 0)) > limit:
        raise _too_large(limit)
    await hold_request(_COPIES * declared + (2 * declared if declared > parsed_above else 0))
    buffer, has_more = BytesIO(), True
    while has_more:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise ClientDisconnect
        buffer.write(message.get("body", b""))
        has_more = message.get("more_body", False)
        if buffer.tell() > limit:
            raise _too_large(limit)
        if not declared:
            await hold_request(buffer.tell() * (1 if has_more else _COPIES))
    body = buffer.getvalue()
    if len(body) > parsed_above:
        if (values := values_size(body)) > max(_MOST_VALUES_SIZE, limit):
            message = "The body has too many JSON values to be read. Send fewer messages, tools or inputs in a call."
            raise ApiError(413, "request_too_large", message)
        await hold_request((_COPIES + 1) * len(body) + text_size(body) + _COPIES * values)
    return body


async def hold_request(size: int) -> None:
    """Sets the memory that the current request needs. Raises `ApiError` if there is no room for it soon."""
    if (share := current_share.get()) and not await share.wait_for("request", _BYTES_A_CALL + size):
        raise overloaded()


def _too_large(limit: int) -> ApiError:
    return ApiError(413, "request_too_large", f"The body is larger than this route's limit of {limit // MIB} MiB.")


async def respond(send: Send, status: int, headers: Headers, body: bytes) -> None:
    length = (b"content-length", b"%d" % len(body))
    await send({"type": "http.response.start", "status": status, "headers": [*headers, length]})
    await send_last(send, body)


async def send_last(send: Send, data: bytes) -> None:
    """Ends a reply. A large end goes in pieces, so that its call lasts, and counts, until the client has read it."""
    start = 0
    while len(data) - start > _PIECE:
        await send({"type": "http.response.body", "body": data[start : start + _PIECE], "more_body": True})
        start += _PIECE
    await send({"type": "http.response.body", "body": data[start:]})
