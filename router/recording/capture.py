"""A sampled call's bytes, held as they are until a thread turns them into a recording. No I/O."""

from collections.abc import AsyncIterator
from typing import Literal

import msgspec

from ...config.secrets import hide
from ...store.calls import Call
from ...store.db.database import clean
from ...store.recordings import Recording
from ..protocols.base import Request, leniently
from ..protocols.registry import PROFILES
from ..translation.failures import MALFORMED
from ..wire import dumps
from .replies import assistant_message, streamed_message

REQUEST_BYTES = 8 * 2**20
REPLY_BYTES = 32 * 2**20
"""As it was sent. A stream takes a few hundred bytes for each token."""
_BYTES_A_PART = 100

LeftOut = Literal["too_large", "session_full", "queue_full", "stateful", "unreadable"]
"""Why a call of a sampled session has no recording."""


class Capture:
    """One model's attempt at a request, and the reply as the client got it."""

    def __init__(self, request: Request, version: str, keys: tuple[str, ...]) -> None:
        """`keys` are kept out of the recording, should the request or the reply hold one."""
        self._request = request
        self._version = version
        self._keys = keys
        self._reply: list[bytes] = []
        self._reply_bytes = 0

    @property
    def size(self) -> int:
        return self._request.size + _BYTES_A_PART * (len(self._request.fields) + len(self._reply)) + self._reply_bytes

    @property
    def kept_bytes(self) -> int:
        """Of the reply."""
        return min(self._reply_bytes, REPLY_BYTES)

    @property
    def is_too_large(self) -> bool:
        return self._request.size > REQUEST_BYTES or self._reply_bytes > REPLY_BYTES

    def take(self, data: bytes) -> None:
        self._reply_bytes += len(data)
        if not self.is_too_large:
            self._reply.append(data)

    async def copying(self, chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
        async for chunk in chunks:
            self.take(chunk)
            yield chunk

    def recording(self, call: Call) -> Recording | LeftOut:
        """Parses the whole reply, so it is not for the event loop."""
        request, protocol = self._request, self._request.endpoint.name
        if any(leniently(request, name) for name in PROFILES[protocol].state_fields):
            return "stateful"
        read = streamed_message if request.stream else assistant_message
        try:
            reply = dumps(read(protocol, b"".join(self._reply)))
        except MALFORMED:
            return "unreadable"
        return Recording(
            agent=call.agent,
            session=call.session or "",
            role=call.role,
            imported=False,
            version=self._version,
            model=call.model,
            protocol=protocol,
            request=self._text(msgspec.json.encode(request.fields)),
            reply=self._text(reply),
            usage=call.usage,
            started_at=call.started_at,
            latency_s=call.latency_s,
        )

    def _text(self, data: bytes) -> str:
        return clean(hide(data.decode(errors="replace"), self._keys))
