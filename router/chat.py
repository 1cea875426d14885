"""The Chat Completions protocol: reading a request, and following a reply. No I/O."""

import zlib
from dataclasses import dataclass
from typing import Any

import msgspec

from ..config.prices import Usage
from ..config.settings import Candidate, digest
from .refusal import Refusal
from .usage import chat_usage, estimated_usage
from .wire import Fields, data_of, loads, object_in, raw, split_object

_REMEMBERED_TOOLS = 1024
_fingerprints: dict[tuple[int, int], str | None] = {}


@dataclass(frozen=True, slots=True)
class ChatRequest:
    fields: Fields
    model: str
    stream: bool
    stream_options: dict[str, Any]
    size: int

    @classmethod
    def parse(cls, body: bytes) -> "ChatRequest":
        try:
            fields = split_object(body)
            model, stream, options = (
                loads(fields[name]) if name in fields else None for name in ("model", "stream", "stream_options")
            )
        except ValueError as error:
            raise Refusal(400, "invalid_json", f"The body must be a JSON object: {error}.") from None
        if not isinstance(model, str) or not model:
            raise Refusal(400, "invalid_request", '`model` must be a string: "<agent>/<role>".', "model")
        if "messages" not in fields or memoryview(fields["messages"])[:1] != b"[":
            raise Refusal(400, "invalid_request", "`messages` must be a list of messages.", "messages")
        if not isinstance(stream, bool | None):
            raise Refusal(400, "invalid_request", "`stream` must be true or false.", "stream")
        if not isinstance(options, dict | None):
            raise Refusal(400, "invalid_request", "`stream_options` must be an object.", "stream_options")
        return cls(fields, model, bool(stream), options or {}, len(body))

    @property
    def has_tools(self) -> bool:
        return "tools" in self.fields or "functions" in self.fields

    def body_for(self, candidate: Candidate) -> bytes:
        """The client's own bytes, but for the model's name and settings. A stream is asked to report its usage."""
        changes: dict[str, Any] = {**candidate.params, "model": candidate.name}
        if self.stream:
            changes["stream_options"] = self.stream_options | {"include_usage": True}
        return msgspec.json.encode(self.fields | {name: raw(value) for name, value in changes.items()})


def _objects(value: Any) -> list[dict[str, Any]]:
    return [entry for entry in value if isinstance(entry, dict)] if isinstance(value, list) else []


class ChatReply:
    """What a provider's 200 reply, whole or streamed, has shown so far."""

    def __init__(self, request: ChatRequest) -> None:
        self.usage: Usage | None = None
        self.model: str | None = None
        self.failed = False
        self.closed = False
        """The stream's last event has come."""
        self._request = request
        self._choices: dict[str, bool] = {}
        self._text: list[str] = []

    @property
    def finished(self) -> bool:
        """Every choice has its finish reason; only usage may still follow."""
        return bool(self._choices) and all(self._choices.values())

    @property
    def text(self) -> str:
        """The reply's text and tool calls."""
        return "".join(self._text)

    def take_body(self, body: bytes) -> None:
        message = object_in(body)
        self._take(message, "message")
        self.failed = self.failed or "choices" not in message

    def take_event(self, event: bytes) -> bool:
        """Whether the client should get this event."""
        data = data_of(event)
        if data.startswith(b"[DONE]"):
            self.closed = True
            return True
        message = object_in(data)
        self._take(message, "delta")
        only_usage = "usage" in message and not message.get("choices") and not self.failed
        return not only_usage or bool(self._request.stream_options.get("include_usage"))

    def estimate(self) -> Usage:
        return estimated_usage(self._request.size, len(self.text), len(self._text))

    def _take(self, message: dict[str, Any], part: str) -> None:
        self.failed = self.failed or bool(message.get("error"))
        self.usage = chat_usage(message.get("usage")) or self.usage
        if isinstance(message.get("model"), str) and message["model"]:
            self.model = message["model"]
        for choice in _objects(message.get("choices")):
            index = str(choice.get("index"))
            self._choices[index] = self._choices.get(index, False) or bool(choice.get("finish_reason"))
            if isinstance(choice.get(part), dict):
                self._text += spoken(choice[part])


def spoken(message: dict[str, Any]) -> list[str]:
    """The pieces of text in a message, or in a streamed part of one."""
    content = message.get("content")
    pieces = [content, message.get("refusal")]
    pieces += [f"{part.get('text') or '[' + str(part.get('type')) + ']'}\n" for part in _objects(content)]
    for call in _objects(message.get("tool_calls")):
        if isinstance(function := call.get("function"), dict):
            pieces += [function.get("name") and f"\n[calls {function['name']}] ", function.get("arguments")]
    return [piece for piece in pieces if piece and isinstance(piece, str)]


def transcript(request: ChatRequest) -> list[tuple[str, str]]:
    """Who said what in the request."""
    try:
        messages = _objects(loads(request.fields["messages"]))
    except ValueError:
        return []
    return [(str(message.get("role")), "".join(spoken(message))) for message in messages]


def tools_fingerprint(request: ChatRequest) -> str | None:
    """The same for the same tools, whatever their order, their keys' order and the white space. None for no tools."""
    if (tools := request.fields.get("tools") or request.fields.get("functions")) is None:
        return None
    checksum = (len(tools), zlib.crc32(tools))
    if checksum not in _fingerprints:
        if len(_fingerprints) >= _REMEMBERED_TOOLS:
            _fingerprints.clear()
        try:
            each = sorted(map(digest, _objects(loads(tools))))
        except (ValueError, RecursionError):
            each = []
        _fingerprints[checksum] = digest(each) if each else None
    return _fingerprints[checksum]


def error_event(refusal: Refusal) -> bytes:
    """An event that makes the SDKs raise."""
    return b"data: " + refusal.body + b"\n\n"
