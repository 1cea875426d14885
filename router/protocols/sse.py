"""Reads and writes server-sent events, the framing of every streamed reply. No I/O."""

import re
from typing import Any

from ..wire import dumps

_BLANK_LINE = re.compile(rb"(?>\r\n|\n|\r)(?:\r\n|\n|\r(?=[^\n])|(?<=\r)\r)")
_NAMED = re.compile(rb"event: [\w.]+\ndata: (.*)\n\n")


class EventSplitter:
    """Cuts a stream into whole events, each with its own bytes, however the chunks fall."""

    def __init__(self) -> None:
        self._pending = bytearray()

    def feed(self, chunk: bytes) -> list[bytes]:
        """An event that ends in CRLF waits for its last LF. Only where lines end in CR alone does a CR end one."""
        if not self._pending and b"\r" not in chunk:
            *whole, rest = chunk.split(b"\n\n")
            self._pending += rest
            return [event + b"\n\n" for event in whole]
        searched, was_waiting = max(0, len(self._pending) - 3), self._pending.endswith(b"\r")
        self._pending += chunk
        if b"\n" not in chunk and b"\r" not in chunk and not was_waiting:
            return []
        events, start = [], 0
        for blank in _BLANK_LINE.finditer(self._pending, searched):
            events.append(bytes(self._pending[start : blank.end()]))
            start = blank.end()
        del self._pending[:start]
        return events

    @property
    def is_between_events(self) -> bool:
        return not self._pending

    @property
    def rest(self) -> bytes:
        return bytes(self._pending)


def data_of(event: bytes) -> bytes:
    if event.startswith(b"data: ") and event.count(b"\n") == 2 and event.endswith(b"\n\n") and b"\r" not in event:
        return event[6:-2]
    if b"\r" not in event and (plain := _NAMED.fullmatch(event)):
        return plain[1]
    lines = event.removeprefix(b"\xef\xbb\xbf").splitlines()
    return b"\n".join(line[5:].removeprefix(b" ") for line in lines if line.startswith(b"data:"))


def event(kind: str, **fields: Any) -> bytes:
    """A named event, whose data repeats the name as its `type`."""
    return b"event: %s\ndata: %s\n\n" % (kind.encode(), dumps({"type": kind, **fields}))


def data_event(data: dict[str, Any]) -> bytes:
    return b"data: %s\n\n" % dumps(data)
