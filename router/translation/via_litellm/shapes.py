"""Gives messages the shapes that litellm carries to a provider without losing a part or fetching a URL. No I/O."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from ...protocols.base import Json, objects
from ...protocols.reading import Untranslatable, as_parts, attached_to_result, text_part

OPENAI = ("openai", "azure")
GOOGLE = ("gemini", "vertex_ai")
_TAKERS = {"file": (*OPENAI, *GOOGLE, "anthropic", "bedrock", "openrouter"), "input_audio": (*OPENAI, *GOOGLE)}
# The whole of it, because litellm fetches whatever has "https://" anywhere inside.
_INLINE = re.compile(r"data:[\w.+-]+/[\w.+-]+;base64,[\w+/=\s-]*")


@dataclass(frozen=True, slots=True)
class LitellmRoute:
    """The provider and model to which litellm carries a call, and the fields that it can carry there."""

    provider: str
    model: str
    takes: Collection[str]

    @property
    def is_claude(self) -> bool:
        return self.provider == "anthropic" or (self.provider not in OPENAI and "claude" in self.model.lower())


def shaped_messages(given: list[Json], route: LitellmRoute) -> list[Json]:
    messages: list[Json] = []
    attached: list[Json] = []
    results = 0
    for message in given:
        message, role = with_own_marks(message, route), message["role"]
        results = results + 1 if role == "tool" else 0
        parts = [_part(part, role, route) for part in as_parts(message["content"])]
        if attached and role != "tool":
            messages.append({"role": "user", "content": attached})
            attached = []
        if role == "tool" and not route.is_claude and (files := [part for part in parts if part["type"] != "text"]):
            attached += attached_to_result(results, files)
            parts = [part for part in parts if part["type"] == "text"] or [text_part("The result is attached below.")]
        if role == "system" and len(messages) == 1 and messages[0]["role"] == "system":
            parts = messages.pop()["content"] + parts  # Many chat templates take only one.
        if "tool_calls" in message:
            message["tool_calls"] = [with_own_marks(call, route) for call in message["tool_calls"]]
        if route.provider in OPENAI:
            message.pop("thinking_blocks", None)
        elif route.is_claude:
            message.pop("reasoning_content", None)
            message.pop("reasoning", None)
        if parts or role != "assistant" or "tool_calls" in message:
            messages.append(message | {"content": parts})
    messages += [{"role": "user", "content": attached}] if attached else []
    return [message | {"content": _content(message, route)} for message in messages]


def _content(message: Json, route: LitellmRoute) -> Any:
    """A string where that says the same, since some servers take nothing else."""
    parts = objects(message["content"])
    if not parts:
        return None if message["role"] == "assistant" else ""
    if all(part.keys() == {"type", "text"} for part in parts) and (len(parts) == 1 or not route.is_claude):
        return "\n\n".join(part["text"] for part in parts)
    return parts


def _part(part: Json, role: str, route: LitellmRoute) -> Json:
    kind = part["type"]
    if kind == "text":
        if not isinstance(part["text"], str):
            raise TypeError("`text` must be a string")
        return with_own_marks(part, route)
    if role not in ("user", "tool") or route.provider not in _TAKERS.get(kind, (route.provider,)):
        raise Untranslatable(f"content.{kind}")
    value = part[kind]
    if kind == "input_audio":
        address = f"data:audio/{value['format']};base64,{value['data']}"
    else:
        address = value["url" if kind == "image_url" else "file_data"]
    provider_fetches = kind == "image_url" and (
        route.provider in OPENAI or (route.provider == "anthropic" and address.startswith("https://"))
    )
    if not provider_fetches and not _INLINE.fullmatch(address):
        raise Untranslatable(kind, "The gateway fetches no URL: send the bytes in base64, as a `data:` URL.")
    return with_own_marks(part, route)


def with_own_marks(value: Json, route: LitellmRoute) -> Json:
    """Cache marks are Claude's. For Gemini, litellm would create a cache that is billed by the hour."""
    return {name: field for name, field in value.items() if name != "cache_control" or route.is_claude}
