"""JSON and server-sent events, as bytes."""

import json
import re
from collections.abc import Callable
from typing import Any

import msgspec

Fields = dict[str, msgspec.Raw]
"""An object whose values are left as the sender wrote them."""

_fields = msgspec.json.Decoder(Fields)
_BLANK_LINE = re.compile(rb"(?>\r\n|\n|\r){2}")


def _no_constant(name: str) -> Any:
    raise ValueError(f"{name} is not JSON")


def loads(data: bytes | msgspec.Raw, constant: Callable[[str], Any] = _no_constant) -> Any:
    """Raises ValueError. Takes the half emoji (a lone surrogate) that cut text holds and msgspec refuses."""
    try:
        try:
            return msgspec.json.decode(data)
        except msgspec.DecodeError:
            return json.loads(bytes(data), parse_constant=constant)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def raw(value: Any) -> msgspec.Raw:
    return msgspec.Raw(json.dumps(value, separators=(",", ":")).encode())


def split_object(data: bytes) -> Fields:
    """Raises ValueError."""
    try:
        return _fields.decode(data)
    except (msgspec.DecodeError, RecursionError):
        value = loads(data)
    if not isinstance(value, dict):
        raise ValueError("it is not an object")
    try:
        return {name.encode("utf-8", "replace").decode(): raw(field) for name, field in value.items()}
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def object_in(data: bytes) -> dict[str, Any]:
    """A provider's JSON object; empty if the bytes are anything else. Some write -Infinity in their logprobs."""
    try:
        value = loads(data, float)
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


class EventSplitter:
    """Cuts a stream into whole events, each with its own bytes, however the chunks fall."""

    def __init__(self) -> None:
        self._pending = bytearray()

    def feed(self, chunk: bytes) -> list[bytes]:
        """An event that ends in CRLF may come without its last LF, which then starts the next one."""
        if not self._pending and b"\r" not in chunk:
            *whole, rest = chunk.split(b"\n\n")
            self._pending += rest
            return [event + b"\n\n" for event in whole]
        searched = max(0, len(self._pending) - 3)
        self._pending += chunk
        events, start = [], 0
        for blank in _BLANK_LINE.finditer(self._pending, searched):
            events.append(bytes(self._pending[start : blank.end()]))
            start = blank.end()
        del self._pending[:start]
        return events

    @property
    def rest(self) -> bytes:
        return bytes(self._pending)


def data_of(event: bytes) -> bytes:
    if event.startswith(b"data: ") and event.count(b"\n") == 2 and event.endswith(b"\n\n") and b"\r" not in event:
        return event[6:-2]
    lines = event.removeprefix(b"\xef\xbb\xbf").splitlines()
    return b"\n".join(line[5:].removeprefix(b" ") for line in lines if line.startswith(b"data:"))
