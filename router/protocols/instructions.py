"""Adds a candidate's `instructions` to the end of a system prompt, and leaves the bytes around them as they are."""

import json
import re
from contextlib import suppress

import msgspec

from ..wire import raw, split_object

GAP = "\n\n"
_SYSTEM = ("system", "developer")
_BETWEEN = re.compile(r"[\s,]*")
_TURN = re.compile(r'\{\s*"role"\s*:\s*"(?:user|assistant)"')
_decoder = json.JSONDecoder()


def extended(content: msgspec.Raw | None, text: str, part: str) -> msgspec.Raw:
    """`content` is a string, or a list of parts of the type `part`. Anything else is the provider's to refuse."""
    given = b"null" if content is None else bytes(content)
    if given in (b"null", b'""'):
        return raw(text)
    if given.startswith(b'"'):
        return msgspec.Raw(given[:-1] + bytes(raw(GAP + text))[1:])
    if given.startswith(b"["):
        comma = b"," if given[1:-1].strip() else b""
        return msgspec.Raw(b"".join((given[:-1], comma, raw({"type": part, "text": text}), b"]")))
    return msgspec.Raw(given)


def in_system_message(messages: msgspec.Raw, text: str, part: str) -> msgspec.Raw | None:
    """Extends the last of the system messages that open the list. None if none does.

    A later one is passed over: the text would move to it as the conversation grows, and the cache would miss.
    """
    if (span := _last_opening(messages)) is None:
        return None
    whole, (start, end) = memoryview(messages), span
    message = split_object(bytes(whole[start:end]))
    message["content"] = extended(message.get("content"), text, part)
    return msgspec.Raw(b"".join((whole[:start], msgspec.json.encode(message), whole[end:])))


def with_system_message(messages: msgspec.Raw, text: str) -> msgspec.Raw:
    rest = memoryview(messages)[1:]
    comma = b"" if re.match(rb"\s*\]", rest) else b","
    return msgspec.Raw(b"".join((b"[", raw({"role": "system", "content": text}), comma, rest)))


def _last_opening(messages: msgspec.Raw) -> tuple[int, int] | None:
    """Reads no further than the first turn, however long the conversation is."""
    source, span, at = str(messages, "latin-1"), None, 1  # So that a position in the text is one in the bytes.
    with suppress(ValueError, RecursionError):
        while source.startswith("[") and (gap := _BETWEEN.match(source, at)) and not _TURN.match(source, gap.end()):
            message, at = _decoder.raw_decode(source, gap.end())
            if not isinstance(message, dict) or message.get("role") not in _SYSTEM:
                break
            if "content" in message:  # Codex declares its tools in a developer's item that has none.
                span = gap.end(), at
    return span
