"""Holds a provider's reply to the limits on its size and its time, and finds room for it in memory."""

import time
from collections.abc import Iterable
from itertools import chain

from ..config.schema import Limits
from ..config.settings import Candidate
from .errors import ApiError
from .json_size import marks_size, parsed_size
from .memory import MIB, Part, current_share, overloaded

STEP = 64 * 1024
"""A reply's size is looked at each time it has grown by so much. An ordinary reply never is."""
_MOST_PARSED = 384 * MIB
_HEADERS_KIB = 32
_EVENT_COPIES = 8
"""Of an event that is cut out, parsed, translated and written. A stream's whole text may be sent as one, too."""
_BYTES_A_PIECE = 64
TRANSLATED_COPIES = 4
"""A reply, an event or a text takes so many times the memory if it is translated, and counts so towards its limit."""
_DEFAULTS = Limits()


class OverLimit(OSError):
    """Ends the reading of a reply as a broken connection would, with the error that its client gets."""

    def __init__(self, error: ApiError) -> None:
        super().__init__(error.message)
        self.error = error


class ReplyGuard:
    """Follows one reply's bytes. Its methods raise `OverLimit`."""

    __slots__ = (
        "_checked", "_copies", "_deadline", "_event", "_event_copies", "_event_values", "_key", "_limits", "_share",
        "_size", "is_stream",
    )  # fmt: skip

    def __init__(self, candidate: Candidate, is_translated: bool = False) -> None:
        self.is_stream = False
        self._key = candidate.key
        self._copies = TRANSLATED_COPIES if is_translated or candidate.protocol == "litellm" else 1
        # Not all streams that litellm carries have blank lines, and one without them counts as a single event.
        self._event_copies = TRANSLATED_COPIES if is_translated else 1
        self._share = current_share.get()
        self._limits = self._share.limits if self._share else _DEFAULTS
        self._deadline = time.monotonic() + max(self._limits.reply_timeout, candidate.timeout)
        self._size = self._checked = self._event = self._event_values = 0

    def take(self, chunk: bytes) -> bool:
        """Counts a chunk. If this gives True, await `check` before the chunk is used."""
        self._size += len(chunk)
        if self.is_stream:
            if chunk[-2:] == b"\n\n" or b"\n\n" in chunk or b"\n\r\n" in chunk or b"\r\r" in chunk:
                self._event = self._event_values = 0
            else:
                self._event += len(chunk)
                self._event_values += marks_size(chunk) if self._event > STEP else 0
        return self._size - self._checked > STEP or time.monotonic() > self._deadline

    async def check(self) -> None:
        self._checked = self._size
        if time.monotonic() > self._deadline:
            message = f"The reply of model '{self._key}' did not end within `limits.reply_timeout`."
            raise OverLimit(ApiError(504, "provider_timeout", message))
        self.check_size(self._size)
        if (event := self._event_copies * self._event) > self._limits.event_mb * MIB:
            raise self._too_large(f"has an event of over {self._limit('event_mb', self._event_copies)}")
        if self._event_values > _MOST_PARSED // 2:
            raise self._too_large("has an event with too many JSON values to be read")
        # Of a stream, only what waits in buffers and an unfinished event are held. Its text is counted apart.
        streamed = min(self._size // 4, 2 * MIB) + _EVENT_COPIES * event + self._event_values
        await self._hold("reply", streamed if self.is_stream else self._copies * self._size)

    def check_headers(self, headers: Iterable[tuple[bytes, bytes]]) -> None:
        if sum(map(len, chain.from_iterable(headers))) > _HEADERS_KIB * 1024:
            raise self._too_large(f"has over {_HEADERS_KIB} KiB of headers")

    def check_size(self, size: int) -> None:
        if (copies := 1 if self.is_stream else self._copies) * size > self._limits.reply_mb * MIB:
            raise self._too_large(f"is larger than {self._limit('reply_mb', copies)}")

    async def check_whole(self, body: bytes) -> None:
        """Finds room to parse a reply that is not streamed, and to write it again."""
        if len(body) > STEP:
            self.check_size(len(body))
            parsed = parsed_size(body)
            if parsed > max(_MOST_PARSED, 2 * self._limits.reply_mb * MIB):
                raise self._too_large("would take too much memory to read")
            await self._hold("reply", 2 * self._copies * len(body) + parsed)

    async def check_text(self, characters: int, width: int, pieces: int, copied: int) -> None:
        """Finds room for the text that a stream has had so far, and for `copied` bytes that are kept to be stored.

        Each character counts as `width` bytes.
        """
        if width * characters > self._limits.event_mb * MIB:
            raise self._too_large(f"has text of over {self._limit('event_mb', width)}")
        await self._hold("text", _EVENT_COPIES * width * characters + _BYTES_A_PIECE * pieces + copied)

    async def check_translation(self, kept: int) -> None:
        """Finds room for the bytes that a translation has `kept` of its stream, beside the text."""
        if kept > self._limits.event_mb * MIB:
            raise self._too_large(f"takes over {self._limits.event_mb} MiB to translate (`limits.event_mb`)")
        await self._hold("translation", 2 * kept)

    async def _hold(self, part: Part, size: int) -> None:
        if self._share and not await self._share.wait_for(part, size):
            raise OverLimit(overloaded())

    def _limit(self, name: str, copies: int) -> str:
        return f"{getattr(self._limits, name) / copies:g} MiB ({'a quarter of ' if copies > 1 else ''}`limits.{name}`)"

    def _too_large(self, fault: str) -> OverLimit:
        return OverLimit(ApiError(502, "reply_too_large", f"The reply of model '{self._key}' {fault}."))
