"""The wire format of Chat Completions: its requests, replies and streams."""

import re
from typing import ClassVar, Literal

from ....config.prices import Usage
from ....config.settings import Candidate
from ...errors import ApiError
from ...fitting.draft import Draft
from ...fitting.rules import ModelRules, rules_for
from ...wire import Fields, object_in
from ..advising.memory import AdvisorMemory
from ..base import Json, Reply, Request, an_object, leniently, objects, texts
from ..blocks import Writer
from ..conversation import Conversation, conversation_in
from ..instructions import in_system_message, with_system_message
from .advisor import ChatTurn
from .fitting import LIMITS, OPENAI_EXTRAS, fit_chat, has_tools, mend_chat_names, refuses_tools
from .translation import FIELDS, read_chat
from .usage import CHAT_USAGE, reported_usage

_MOST_CHOICES = 256
"""OpenAI gives at most 128."""
_MUST_READ = re.compile(rb'"(?:error"|usage"\s*:\s*[^n\s]|finish_reason"\s*:\s*[^n\s])')


class ChatReply(Reply):
    """Follows a completion, or the chunks of one."""

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self._ended: set[str] = set()
        """The choices that have had a finish reason."""
        self._has_begun = False
        self._wanted = n if isinstance(n := leniently(request, "n"), int) else 1

    @property
    def is_whole(self) -> bool:
        """Some servers leave out `[DONE]`."""
        return self.closed or self.finished

    @property
    def has_cut_tool_call(self) -> bool:
        return self.closed and not self.finished and "[calls " in self.text

    @staticmethod
    def must_read(events: bytes) -> bool:
        return bool(_MUST_READ.search(events)) or b"[DONE" in events  # In the pattern, it would slow the search.

    @staticmethod
    def recognize(message: Json, streamed: bool) -> Literal["body", "event"] | None:
        if "choices" not in message and "prompt_tokens" not in an_object(message.get("usage")):
            return None
        return "event" if streamed else "body"

    def take_body(self, message: Json) -> None:
        self._take(message, "message")
        self.failed = self.failed or "choices" not in message

    def take_event(self, data: bytes) -> bool:
        if data.startswith(b"[DONE]"):
            self.closed = True
            return True
        message = object_in(data)
        self._take(message, "delta")
        only_usage = bool(message.get("usage")) and not message.get("choices") and not self.failed
        return not only_usage or bool((self._request.value("stream_options") or {}).get("include_usage"))

    def _take(self, message: Json, part: str) -> None:
        """After the first, a chunk without `must_read` may be read late or never. So it gives only text and a name."""
        self.failed = self.failed or bool(message.get("error"))
        bears_on_bill, self._has_begun = not self._has_begun, True
        if message.get("object") == "error":
            self.failed, self.silent_error = True, str(message.get("message"))
        for choice in objects(message.get("choices")):
            if reason := choice.get("finish_reason"):
                if len(self._ended) < _MOST_CHOICES:
                    self._ended.add(str(choice.get("index")))
                self.finished, bears_on_bill = len(self._ended) >= self._wanted, True
                self.metered.note_finish(texts(reason, choice.get("native_finish_reason")))
            if choice.get("finish_reason") == "error" and not self.failed:
                self.failed, self.silent_error = True, "The provider ended its answer with an error."
            if isinstance(choice.get(part), dict):
                self.pieces += _spoken(choice[part])
                if isinstance(thought := choice[part].get("reasoning_content") or choice[part].get("reasoning"), str):
                    self.metered.unseen_characters += len(thought)
        if usage := reported_usage(message):
            # Some servers report the usage so far with every chunk.
            self.metered.usage, self.metered.is_final = usage, self.finished or not message.get("choices")
        self._note(message, *(("service_tier",) if bears_on_bill or usage else ()))
        self.metered.is_final = self.metered.usage is not None and (self.metered.is_final or part == "message")


class Chat(Conversation):
    """The Chat Completions endpoint."""

    name = "chat"
    path = "chat/completions"
    usage = CHAT_USAGE
    reply = ChatReply
    forwarded_headers = ("openai-beta",)
    translated_fields = FIELDS
    """The fields that a request keeps in translation."""
    limit_names = LIMITS
    settings: ClassVar = {"max_output_tokens": ("max_completion_tokens",), "stop_sequences": ("stop",)}

    def check(self, request: Request) -> None:
        super().check(request)
        if not isinstance(request.value("stream_options"), dict | None):
            raise ApiError(400, "invalid_request", "`stream_options` must be an object.", "stream_options")

    def usage_object(self, usage: Usage) -> Json:
        return CHAT_USAGE.write(usage)

    def usage_fields(self, request: Request) -> Json:
        return {"stream_options": an_object(request.value("stream_options")) | {"include_usage": True}}

    def suits(self, request: Request, candidate: Candidate) -> bool:
        """Translation to Responses also serves stop sequences, by cutting the reply."""
        rules = rules_for(candidate)
        if not rules.is_openai_reasoner:
            return not rules.responses_only
        source, draft = conversation_in(request), Draft(request.fields, candidate.key, {})
        if candidate.params:
            source.add_params(draft, candidate.params)
        effort = candidate.params.get("reasoning_effort") or source.effort_in(draft)
        has_stop = not rules.stop and not draft.params & {"stop", "stop_sequences"}
        has_stop = has_stop and (draft.get("stop") or draft.get("stop_sequences"))
        return not (rules.responses_only or has_stop or (has_tools(draft) and refuses_tools(rules, effort)))

    def fit(self, draft: Draft, rules: ModelRules, candidate: Candidate) -> None:
        if draft.is_translated and not candidate.responses and not candidate.cache_key:
            draft.drop(*[name for name in OPENAI_EXTRAS if name not in draft.params])
        fit_chat(draft, rules, lambda text: self.instruct(draft, text))

    def mend_names(self, draft: Draft) -> bool:
        return mend_chat_names(draft)

    def instructed(self, fields: Fields, text: str) -> Fields:
        messages = fields["messages"]
        return {"messages": in_system_message(messages, text, "text") or with_system_message(messages, text)}

    def to_pivot(self, body: Json, now: float) -> tuple[Json, Writer]:
        return read_chat(body)

    def question(self, model: Candidate, system: str, text: str, reply_tokens: int) -> Json:
        messages = [{"role": "system", "content": system}, {"role": "user", "content": text}]
        return {"model": model.key, "messages": messages}

    def advised_turn(self, request: Request, tool_name: str, executor: Candidate, memory: AdvisorMemory) -> ChatTurn:
        return ChatTurn(request, tool_name)

    def transcript(self, request: Request) -> list[tuple[str, str]]:
        return [(str(each.get("role")), "".join(_spoken(each))) for each in objects(leniently(request, "messages"))]


def _spoken(message: Json) -> list[str]:
    """The pieces of text in a message, or in a streamed part of one."""
    content = message.get("content")
    pieces = [content, message.get("refusal")]
    pieces += [f"{part.get('text') or '[' + str(part.get('type')) + ']'}\n" for part in objects(content)]
    for call in objects(message.get("tool_calls")):
        if isinstance(function := call.get("function"), dict):
            pieces += [function.get("name") and f"\n[calls {function['name']}] ", function.get("arguments")]
    return texts(*pieces)
