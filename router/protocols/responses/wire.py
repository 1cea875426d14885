"""The wire format of Responses: its requests, replies, streams and errors."""

import json
import re
from typing import Any, ClassVar, Literal

from ....config.settings import Candidate
from ...errors import ApiError
from ...fitting.draft import Draft
from ...fitting.rules import ModelRules
from ...wire import Fields, object_in
from ..advising.memory import AdvisorMemory
from ..base import Endpoint, Json, Reply, Request, leniently, objects, texts
from ..blocks import Writer
from ..conversation import Conversation, TokenCount
from ..instructions import extended, in_system_message
from .advisor import ResponsesTurn
from .fitting import fit_responses, mend_responses_names
from .translation import read_responses
from .usage import RESPONSES_USAGE

_ENDS = ("response.completed", "response.incomplete", "response.failed")
_MUST_READ = re.compile(rb'"(?:error"|response\.(?:completed|incomplete|failed))')


class ResponsesReply(Reply):
    """Follows a response, or the events of one."""

    _has_output = False
    """Whether the last event has given the whole text. Deltas that are read after it are already in that."""

    @staticmethod
    def must_read(events: bytes) -> bool:
        return bool(_MUST_READ.search(events))

    @staticmethod
    def recognize(message: Json, streamed: bool) -> Literal["body", "event"] | None:
        if not str(message.get("type")).startswith("response.") and message.get("object") != "response":
            return None
        return "event" if "type" in message else "body"

    def take_body(self, message: Json) -> None:
        self._end(message)
        self.failed = self.failed or "output" not in message

    def take_event(self, data: bytes) -> bool:
        event = object_in(data)
        kind, response = event.get("type"), event.get("response")
        if event.get("error"):
            self.failed = True
        elif kind == "error":  # `response.failed` may follow, with the usage.
            self.silent_error = str(event.get("message"))
        elif kind in _ENDS:
            self._end(response if isinstance(response, dict) else {})
            self.closed = self.finished = True
            self.failed = self.failed or kind == "response.failed"
        elif isinstance(response, dict):
            self._note(response)
        elif isinstance(kind, str) and "reasoning" in kind:
            self.metered.unseen_characters += sum(map(len, texts(event.get("delta"))))
        elif not self._has_output:
            self.pieces += texts(event.get("delta"))
        return True

    def _end(self, response: Json) -> None:
        self.failed = response.get("status") == "failed" or bool(response.get("error"))
        self._note(response, "service_tier")
        if isinstance(incomplete := response.get("incomplete_details"), dict):
            self.metered.note_finish(texts(incomplete.get("reason")))
        output = objects(response.get("output"))
        self.metered.details["output_types"] = [item.get("type") for item in output]
        self.metered.details["web_searches"] = sum(map(_is_search, output))
        if pieces := [piece for item in output for piece in _spoken(item)]:
            self.pieces, self._has_output = pieces, True
        if isinstance(usage := response.get("usage"), dict):
            self.metered.usage, self.metered.is_final = usage, True


class Responses(Conversation):
    """The Responses endpoint."""

    name = "responses"
    path = "responses"
    usage = RESPONSES_USAGE
    reply = ResponsesReply
    repeats_settings = True
    forwarded_headers = ("openai-beta", "x-openai-internal-codex-responses-lite")
    effort_setting = "reasoning.effort"
    settings: ClassVar = {
        "reasoning_effort": ("reasoning", "effort"),
        "verbosity": ("text", "verbosity"),
        "max_completion_tokens": ("max_output_tokens",),
        "max_tokens": ("max_output_tokens",),
    }

    def companions(self) -> tuple[Endpoint, ...]:
        return (TokenCount(self, "responses/input_tokens", {"object": "response.input_tokens"}),)

    def check(self, request: Request) -> None:
        if request.value("background"):
            message = "A background response cannot be followed or billed here. Leave `background` out, and stream."
            raise ApiError(400, "invalid_request", message, "background")

    def fit(self, draft: Draft, rules: ModelRules, candidate: Candidate) -> None:
        fit_responses(draft, rules, lambda text: self.instruct(draft, text))

    def mend_names(self, draft: Draft) -> bool:
        return mend_responses_names(draft)

    def instructed(self, fields: Fields, text: str) -> Fields:
        """Stored items come back with `previous_response_id`, and `instructions` do not: only there is it said once."""
        state = [bytes(fields.get(name, b"null")) for name in ("store", "previous_response_id", "conversation")]
        is_stateless = state == [b"false", b"null", b"null"] and "input" in fields
        if is_stateless and (items := in_system_message(fields["input"], text, "input_text")):
            return {"input": items}
        return {"instructions": extended(fields.get("instructions"), text, "input_text")}

    def is_spoken_by(self, candidate: Candidate) -> bool:
        return super().is_spoken_by(candidate) and candidate.responses

    def to_pivot(self, body: Json, now: float) -> tuple[Json, Writer]:
        return read_responses(body, now)

    def question(self, model: Candidate, system: str, text: str, reply_tokens: int) -> Json:
        asked = [{"role": "user", "content": text}]
        return {"model": model.key, "instructions": system, "input": asked, "store": False}

    def advised_turn(
        self, request: Request, tool_name: str, executor: Candidate, memory: AdvisorMemory
    ) -> ResponsesTurn:
        return ResponsesTurn(request, tool_name, executor, memory)

    def transcript(self, request: Request) -> list[tuple[str, str]]:
        given = leniently(request, "input")
        said = [("system", text) for text in texts(leniently(request, "instructions"))]
        said += [("user", text) for text in texts(given)]
        for item in objects(given):
            speaker = item.get("role") or ("tool" if "output" in item else "assistant")
            said += [(str(speaker), text) for text in texts(("\n" if speaker == "user" else "").join(_spoken(item)))]
        return said

    def error_event(self, error: ApiError) -> bytes:
        """The SDKs raise for the nested `error`. Codex reads only `response.failed`, or the lack of an ending."""
        flat = {"type": "error", "code": error.code, "message": error.message, "param": None, "sequence_number": 0}
        return b"event: error\ndata: " + json.dumps(flat | json.loads(error.body)).encode() + b"\n\n"

    def session_in(self, request: Request) -> str | None:
        conversation = request.value("conversation")
        return next(iter(texts(conversation.get("id") if isinstance(conversation, dict) else conversation)), None)


def _is_search(item: Json) -> bool:
    """Opening a page, or finding in one, has no fee."""
    kind = action.get("type") if isinstance(action := item.get("action"), dict) else "search"
    return item.get("type") == "web_search_call" and kind == "search"


def _spoken(item: Json) -> list[str]:
    if item.get("type") == "reasoning":
        return []
    if "name" in item:
        return [f"\n[calls {item['name']}] ", *texts(item.get("arguments"), item.get("input"))]
    return [*_parts(item.get("content")), *_parts(item.get("output"))]


def _parts(content: Any) -> list[str]:
    parts = (part.get("text") or part.get("refusal") or f"[{part.get('type')}]\n" for part in objects(content))
    return texts(content, *parts)
