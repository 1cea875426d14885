"""What a protocol's requests show of a role's traffic, and how to write a small request like them. No I/O."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

from .base import Json, Request, an_object, leniently, objects

STORED_STATE, HOSTED_TOOL = "stored_state", "hosted_tool"
USE = "use"
"""A sign that any vendor may serve: `stream`, `tools`, `strict_tools`, `forced_tool`, `schema` or `images`."""
Sign = tuple[str, str]
"""The kind and the name of something that a request makes use of."""

TOOL_NAME = "get_code"
TOOL = {"name": TOOL_NAME, "description": "Returns the code of a locker."}
TOOL_INPUT = {
    "type": "object",
    "properties": {"locker": {"type": "string"}},
    "required": ["locker"],
    "additionalProperties": False,
}
REPLY_SCHEMA = {
    "type": "object",
    "properties": {"answer": {"type": "string"}},
    "required": ["answer"],
    "additionalProperties": False,
}

_WORDS = frozenset({
    "none", "minimal", "low", "medium", "high", "xhigh", "max", "auto", "concise", "detailed", "enabled", "disabled",
    "adaptive", "between_tools", "summarized", "omitted",
})  # fmt: skip
_STAND_INS = {"seed": 1, "stop": ["<END>"], "stop_sequences": ["<END>"]}
"""Stored in place of values that may be a part of the prompt, or that differ from call to call."""
_TOOL_TYPE = re.compile(r"[a-z][a-z0-9_:.-]{0,47}")


@dataclass(frozen=True)
class SampleRequest:
    """A small request that is like a role's own, apart from any protocol."""

    text: str
    settings: Json
    """In the protocol's spelling."""
    uses: frozenset[str] = frozenset()
    png: str | None = None
    """An image, in base64."""


class ProtocolProfile(ABC):
    """Reads the settings of one protocol's requests, and the vendor's features that they use. It keeps no text."""

    protocol: str
    setting_paths: ClassVar[tuple[str, ...]]
    """The settings that are kept. A dot leads into an object."""
    sign_fields: ClassVar[tuple[str, ...]]
    """The other fields that `signs` reads."""
    state_fields: ClassVar[tuple[str, ...]] = ()
    """The fields that name something which the vendor has stored."""
    stores_by_default = False
    """Whether the vendor stores a reply unless the request has `store: false`."""
    history_field = "messages"
    history_marks: ClassVar[tuple[bytes, ...]]
    """A history that holds none of these is not worth decoding for `history_signs`."""
    common_settings: ClassVar[Json]
    """What an ordinary client sends."""
    limit_fields: ClassVar[tuple[str, ...]]
    """The names of the limit on a reply's tokens, the commonest first."""

    def settings(self, request: Request) -> Json:
        """Only numbers, booleans and known words are kept, so that nothing a user wrote is."""
        kept: Json = {}
        for path in self.setting_paths:
            field, _, inner = path.partition(".")
            value = an_object(leniently(request, field)).get(inner) if inner else leniently(request, field)
            if path in _STAND_INS and value not in (None, []):
                kept[path] = _STAND_INS[path]
            elif (isinstance(value, int | float) and abs(value) < 2**31) or (
                isinstance(value, str) and value in _WORDS
            ):
                (kept.setdefault(field, {}) if inner else kept)[inner or field] = value
        return kept

    def limited(self, settings: Json, most: int) -> Json:
        """The settings with a limit of at most `most` tokens, and a thinking budget that is still below it."""
        given = {name: settings[name] for name in self.limit_fields if isinstance(settings.get(name), int)}
        limited = settings | ({name: min(limit, most) for name, limit in given.items()} or {self.limit_fields[0]: most})
        budget = an_object(settings.get("thinking")).get("budget_tokens")
        if isinstance(budget, int) and budget >= most:
            limited["thinking"] = settings["thinking"] | {"budget_tokens": most // 2}
        return limited

    def vendor_feature(self, request: Request) -> Sign | None:
        """The first hosted tool or piece of stored state that the request uses, in its settings or its history."""
        signs = [(STORED_STATE, name) for name in self.state_fields if leniently(request, name)]
        signs += [*self.signs(request), *self.history_signs(objects(leniently(request, self.history_field)))]
        return next((sign for sign in signs if sign[0] != USE), None)

    @abstractmethod
    def signs(self, request: Request) -> Iterator[Sign]:
        """What the `sign_fields` make use of."""

    @abstractmethod
    def history_signs(self, history: list[Json]) -> Iterator[Sign]: ...

    @abstractmethod
    def first_turn(self, sample: SampleRequest) -> Json:
        """The sample as a request's body, but for `model` and `stream`."""

    @abstractmethod
    def second_turn(self, first: Json, reply: Json, result: str) -> Json | None:
        """The request that answers each of the reply's tool calls with `result`. None if it made no call."""


def hosted_tool(kind: Any) -> Sign:
    """A tool's type is the vendor's word. Anything else in its place is not stored."""
    return HOSTED_TOOL, kind if isinstance(kind, str) and _TOOL_TYPE.fullmatch(kind) else "unknown"


def unforced(body: Json) -> Json:
    """Clients force a tool for one turn, and then let the model answer."""
    return {name: value for name, value in body.items() if name != "tool_choice"}
