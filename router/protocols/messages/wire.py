"""The wire format of Messages: its requests, headers, replies, streams and errors."""

import json
import re
from collections.abc import Mapping
from typing import Any, ClassVar, Literal

import msgspec

from ....config.settings import Candidate
from ...errors import ApiError
from ...fitting.claude import EFFORT
from ...fitting.draft import Draft
from ...fitting.rules import ModelRules
from ...wire import Fields, loads, object_in, raw
from ..advising.memory import AdvisorMemory
from ..base import QUERY, Endpoint, Json, Reply, Request, leniently, objects, texts
from ..blocks import Writer
from ..conversation import Conversation, TokenCount
from ..instructions import GAP, extended
from ..reading import TOO_LONG, TOO_LONG_CODE
from ..usage import count
from .advisor import NATIVE_NAME, MessagesTurn
from .fitting import DEFAULT_VERSION, fit_messages, mend_messages_names, spell_for_messages
from .translation import ATTRIBUTION, read_messages
from .usage import MESSAGES_USAGE

_FIRST_WITH_BEARER = "2026-10-21"
_BILLED = ("stop_reason", "stop_details")
_ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    504: "timeout_error",
    529: "overloaded_error",
}
_OLD_CLAUDE_CODE_USER = re.compile(r"user_\w*_account_[\w-]*_session_([\w-]+)")
_MUST_READ = re.compile(rb'"(?:error"|message_)')
_LONGEST_OLD_USER = 400
"""Claude Code's had about 160 characters. The pattern takes more than linear time."""


class MessagesReply(Reply):
    """Follows a message, or the events of one."""

    @staticmethod
    def must_read(events: bytes) -> bool:
        return bool(_MUST_READ.search(events))

    @staticmethod
    def recognize(message: Json, streamed: bool) -> Literal["body", "event"] | None:
        if (kind := message.get("type")) == "message":
            return "body"
        return "event" if kind in ("message_start", "message_delta", "message_stop") else None

    def take_body(self, message: Json) -> None:
        self.failed = message.get("type") == "error" or "content" not in message
        self._note(message, *_BILLED)
        self._count(message.get("usage"), is_final=True)
        self.pieces += _spoken(message.get("content"))
        for block in objects(message.get("content")):
            self._note_fallback(block)

    def take_event(self, data: bytes) -> bool:
        event = object_in(data)
        kind = event.get("type")
        if kind == "content_block_delta" and isinstance(delta := event.get("delta"), dict):
            self.pieces += texts(delta.get("text"), delta.get("partial_json"))
            self.metered.unseen_characters += sum(map(len, texts(delta.get("thinking"))))
        elif kind == "content_block_start" and isinstance(block := event.get("content_block"), dict):
            self.pieces += texts(block.get("text"), block.get("name") and f"\n[calls {block['name']}] ")
            self._note_fallback(block)
        elif kind == "message_start" and isinstance(message := event.get("message"), dict):
            self._note(message)
            self._count(message.get("usage"), is_final=False)
        elif kind == "message_delta":
            self._note(delta if isinstance(delta := event.get("delta"), dict) else {}, *_BILLED)
            self.finished = "stop_reason" in self.metered.details
            self._count(event.get("usage"), is_final=self.finished)
        self.closed = self.closed or kind == "message_stop"
        self.failed = self.failed or kind == "error"
        return True

    def _note_fallback(self, block: Json) -> None:
        if block.get("type") == "fallback":
            self.metered.details.setdefault("fallback_triggers", []).append(block.get("trigger"))

    def _count(self, usage: Any, is_final: bool) -> None:
        """Counts are cumulative, and one that is left out or null stands."""
        if isinstance(usage, dict):
            given = {name: value for name, value in usage.items() if value is not None}
            self.metered.usage = (self.metered.usage or {}) | given
            self.metered.is_final = is_final and "output_tokens" in given


class Messages(Conversation):
    """The Messages endpoint."""

    name = "messages"
    path = "messages"
    usage = MESSAGES_USAGE
    reply = MessagesReply
    provider_protocol = "anthropic"
    path_prefix = "/v1"
    client_header = "anthropic-version"
    forwarded_headers = ("anthropic-beta", "anthropic-version")
    beta_headers = ("anthropic-beta",)
    native_advisor = NATIVE_NAME
    needs_cache_marks = True
    tool_result_end = "\n"
    effort_setting = EFFORT
    settings: ClassVar = {
        "max_completion_tokens": ("max_tokens",),
        "max_output_tokens": ("max_tokens",),
        "stop": ("stop_sequences",),
    }

    def companions(self) -> tuple[Endpoint, ...]:
        return (TokenCount(self, "messages/count_tokens"),)

    def query(self, client: Mapping[str, str]) -> str:
        return "?beta=true" if "beta=true" in client.get(QUERY, "") else ""

    def add_headers(self, headers: dict[str, str], candidate: Candidate) -> None:
        version = headers.setdefault("anthropic-version", DEFAULT_VERSION)
        if key := candidate.api_key:
            if version >= _FIRST_WITH_BEARER:
                headers["authorization"] = f"Bearer {key}"
            headers["x-api-key"] = key

    def spell(self, draft: Draft, rules: ModelRules) -> None:
        spell_for_messages(draft, rules)

    def fit(self, draft: Draft, rules: ModelRules, candidate: Candidate) -> None:
        fit_messages(draft, rules)

    def mend_names(self, draft: Draft) -> bool:
        return mend_messages_names(draft)

    def instructed(self, fields: Fields, text: str) -> Fields:
        """A new block has no cache mark: a request may have only four, and the client's next one covers it."""
        system = fields.get("system")
        if system is not None and bytes(memoryview(system)[: len(ATTRIBUTION) + 1]) == f'"{ATTRIBUTION}'.encode():
            system = msgspec.Raw(b'[{"type":"text","text":%s}]' % bytes(system))
        return {"system": extended(system, text, "text")}

    def instructed_in_translation(self, fields: Fields, text: str) -> Fields:
        """The text joins the last block, so that a cache mark there covers it."""
        blocks = objects(loads(fields["system"])) if "system" in fields else []
        if not blocks:
            return self.instructed(fields, text)
        return {"system": raw([*blocks[:-1], blocks[-1] | {"text": f"{blocks[-1].get('text', '')}{GAP}{text}"}])}

    def is_prefilled(self, request: Request) -> bool:
        try:
            return msgspec.json.decode(request.fields["messages"], type=list[_Turn])[-1:] == [_Turn("assistant")]
        except (msgspec.DecodeError, RecursionError):
            return any(turn.get("role") == "assistant" for turn in objects(leniently(request, "messages"))[-1:])

    def to_pivot(self, body: Json, now: float) -> tuple[Json, Writer]:
        return read_messages(body)

    def question(self, model: Candidate, system: str, text: str, reply_tokens: int) -> Json:
        asked = [{"role": "user", "content": text}]
        limit = reply_tokens + count(model.params.get("thinking"), "budget_tokens")
        return {"model": model.key, "system": system, "messages": asked, "max_tokens": limit}

    def advised_turn(
        self, request: Request, tool_name: str, executor: Candidate, memory: AdvisorMemory
    ) -> MessagesTurn:
        return MessagesTurn(request, tool_name)

    def transcript(self, request: Request) -> list[tuple[str, str]]:
        said = [("system", "".join(_spoken(system)))] if (system := leniently(request, "system")) else []
        for message in objects(leniently(request, "messages")):
            content = message.get("content")
            only_results = objects(content) and all(block.get("type") == "tool_result" for block in objects(content))
            speaker = "tool" if only_results else str(message.get("role"))
            said.append((speaker, ("\n" if speaker == "user" else "").join(_spoken(content))))
        return said

    def error_body(self, error: ApiError) -> bytes:
        kind = _ERROR_TYPES.get(error.status, "api_error" if error.status >= 500 else "invalid_request_error")
        return json.dumps({"type": "error", "error": {"type": kind, "message": error.message}}).encode()

    def error_event(self, error: ApiError) -> bytes:
        return b"event: error\ndata: " + self.error_body(error) + b"\n\n"

    def error_message(self, code: str, message: str) -> str:
        """The code goes into the message, as these errors have no field for it."""
        if code == TOO_LONG_CODE and TOO_LONG not in message:
            message = f"{TOO_LONG}: {message}"
        return message if code == "provider_error" else f"{message} ({code})"

    def session_in(self, request: Request) -> str | None:
        """Reads Claude Code's session. Any other `user_id` names a person, who has many sessions."""
        metadata = request.value("metadata")
        if not isinstance(metadata, dict) or not isinstance(user := metadata.get("user_id"), str):
            return None
        if len(user) <= _LONGEST_OLD_USER and (old := _OLD_CLAUDE_CODE_USER.fullmatch(user)):
            return old[1]
        return next(iter(texts(object_in(user.encode("utf-8", "replace")).get("session_id"))), None)


class _Turn(msgspec.Struct):
    """A message, of which only the role is decoded."""

    role: str = ""


def _spoken(content: Any, depth: int = 0) -> list[str]:
    pieces = texts(content)
    for block in objects(content):
        kind = block.get("type")
        if kind == "text":
            pieces += texts(block.get("text"))
        elif "name" in block:
            pieces.append(f"\n[calls {block['name']}] {json.dumps(block.get('input'), ensure_ascii=False)}")
        elif kind == "tool_result" and not depth:
            pieces += [*_spoken(block.get("content"), depth + 1), "\n"]
        elif kind not in ("thinking", "redacted_thinking"):
            pieces.append(f"[{kind}]\n")
    return pieces
