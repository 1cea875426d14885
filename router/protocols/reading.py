"""Helpers with which each protocol reads a client's request into Chat's form. No I/O."""

from collections.abc import Collection
from itertools import takewhile
from typing import Any

from .base import Json
from .instructions import GAP

TOO_LONG, TOO_LONG_CODE = "prompt is too long", "context_length_exceeded"
"""Claude Code and Codex shorten their history when they read their own vendor's words for a full context."""


class Untranslatable(Exception):
    """Raised for a part of a request that would lose its meaning in another protocol."""

    def __init__(self, name: str, fix: str = "Leave it out of the request.") -> None:
        super().__init__(name)
        self.name = name
        self.fix = fix


def known(value: Json, names: Collection[str], where: str = "") -> Json:
    """The fields that are set. One that is not in `names` is refused."""
    given = {}
    for name, field in value.items():
        if name in names:
            if field is not None:
                given[name] = field
        elif field not in (None, [], {}):
            raise Untranslatable(f"{where}.{name}" if where else name)
    return given


def hints_in(value: Json, names: Collection[str], where: str = "") -> list[str]:
    """A note for each of the named hints that is set, and so is lost."""
    return [f"{where}{name}:dropped" for name in names if value.get(name) not in (None, False, "", [], {})]


def allow_only(chat: Json, names: Collection[str], mode: str) -> None:
    """Keeps a choice of `allowed_tools` by offering no others, which every model understands."""
    chat["tools"] = [tool for tool in chat.get("tools", []) if tool["function"]["name"] in names]
    chat["tool_choice"] = mode
    if not chat["tools"]:
        del chat["tools"], chat["tool_choice"]


def free_text_function(description: str | None, grammar: Json) -> Json:
    """The description and parameters with which a freeform tool is shown as a function."""
    about = [description, "Pass the tool's raw text as the string `input`."]
    if definition := grammar.get("definition"):
        about.append(f"It must match this {grammar.get('syntax')} grammar:\n{definition}")
    parameters = {"type": "object", "properties": {"input": {"type": "string"}}, "required": ["input"]}
    return {"description": "\n\n".join(filter(None, about)), "parameters": parameters}


def picked(value: Json, *names: str, **renamed: str) -> Json:
    """`renamed` goes from the new name to the old."""
    found = {}  # Loops, since this runs several times for each message and comprehensions cost three times as much.
    for name in names:
        if name in value and value[name] is not None:
            found[name] = value[name]
    for name, source in renamed.items():
        if value.get(source) is not None:
            found[name] = value[source]
    return found


def text_part(text: str) -> Json:
    return {"type": "text", "text": text}


def as_parts(content: Any) -> list[Json]:
    return [text_part(content)] if isinstance(content, str) else content or []


def attached_to_result(number: int, files: list[Json]) -> list[Json]:
    """Chat's tool messages hold text alone, so a result's files go into a user's turn, as these parts.

    They name the result by its number in its turn, since its call's id may yet be replaced by one that the model takes.
    """
    return [text_part(f"Attached to tool result {number} of the last turn:"), *files]


def instruct(messages: list[Json], text: str) -> None:
    """Adds a candidate's `instructions` to the last of the system messages that open the conversation."""
    opening = list(takewhile(lambda message: message["role"] == "system", messages))
    if not opening:
        messages.insert(0, {"role": "system", "content": text})
    elif isinstance(content := opening[-1]["content"], list):
        content.append(text_part(text))
    else:
        opening[-1]["content"] = content + GAP + text if content else text


def tool_call(call_id: str, name: str, arguments: str) -> Json:
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}
