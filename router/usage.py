"""Each protocol's usage object, read into token counts that do not overlap."""

from dataclasses import dataclass, field
from typing import Any, Literal

from ..config.prices import Usage

ProtocolName = Literal["chat", "messages", "responses"]


@dataclass(slots=True)
class Metered:
    """What a provider has said so far that bears on a call's bill."""

    protocol: ProtocolName
    """The one that `usage` is written in."""
    usage: dict[str, Any] | None = None
    is_final: bool = False
    details: dict[str, Any] = field(default_factory=dict)
    """`service_tier`, `stop_reason`, `stop_details`, and a response's `output_types`."""
    unseen_characters: int = 0
    """Of streamed reasoning, which is billed but is no part of the reply's text."""


def chat_usage(usage: Any) -> Usage | None:
    return _openai(usage, "prompt_tokens", "completion_tokens")


def responses_usage(usage: Any) -> Usage | None:
    return _openai(usage, "input_tokens", "output_tokens")


def messages_usage(usage: Any) -> Usage | None:
    """Anthropic's input count leaves out what was read from or written to the cache."""
    if not _has(usage, "input_tokens"):
        return None
    written = _count(usage, "cache_creation_input_tokens")
    written_1h = min(written, _count(usage, "cache_creation", "ephemeral_1h_input_tokens"))
    read = _count(usage, "cache_read_input_tokens")
    return Usage(_count(usage, "input_tokens"), _count(usage, "output_tokens"), read, written - written_1h, written_1h)


def gemini_usage(usage: Any) -> Usage | None:
    """Gemini's output count leaves out the thinking."""
    if not _has(usage, "promptTokenCount"):
        return None
    prompt, thinking = _count(usage, "promptTokenCount"), _count(usage, "thoughtsTokenCount")
    read = min(prompt, _count(usage, "cachedContentTokenCount"))
    return Usage(prompt - read, _count(usage, "candidatesTokenCount") + thinking, read, reasoning_tokens=thinking)


def _openai(usage: Any, given: str, taken: str) -> Usage | None:
    """OpenAI's input count includes the cache, and its output count the reasoning."""
    if not _has(usage, given):
        return None
    prompt, details = _count(usage, given), usage.get(f"{given}_details")
    read = min(prompt, _count(details, "cached_tokens"))
    # The second spelling and the one-hour split are litellm's, in replies that it translated.
    written = min(prompt - read, _count(details, "cache_write_tokens") or _count(details, "cache_creation_tokens"))
    written_1h = min(written, _count(details, "cache_creation_token_details", "ephemeral_1h_input_tokens"))
    reasoning = _count(usage, f"{taken}_details", "reasoning_tokens")
    return Usage(prompt - read - written, _count(usage, taken), read, written - written_1h, written_1h, reasoning)


def _has(usage: Any, name: str) -> bool:
    return isinstance(usage, dict) and isinstance(usage.get(name), int | float)


def _count(value: Any, *path: str) -> int:
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return int(value) if isinstance(value, int | float) and 0 < value < 2**32 else 0


def estimated_usage(request_bytes: int, reply_characters: int, reply_pieces: int = 0) -> Usage:
    """For a call that was billed, but whose usage never came: four bytes a token, and one for each streamed piece."""
    # A body beyond the cap is mostly images or files, whose bytes say little about tokens.
    return Usage(min(200_000, request_bytes // 4 + 1), max(reply_pieces, reply_characters // 4))
