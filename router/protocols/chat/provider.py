"""Serves a client of another protocol from a Chat Completions server. No I/O."""

from ..base import Json
from ..provider_side import (
    TOOL_FAILED,
    ProviderSide,
    effort_of,
    limit_of,
    offered,
    plain_text,
    refuse_prefill,
    stops_of,
    text_of,
)
from ..reading import Untranslatable, as_parts, attached_to_result, picked

_SAME = (
    "frequency_penalty", "logit_bias", "logprobs", "n", "presence_penalty", "prompt_cache_key", "safety_identifier",
    "seed", "service_tier", "top_k", "top_logprobs", "user", "verbosity",
)  # fmt: skip
_GAP = "\n\n"
_NOT_CHATS = ("thinking_blocks", "cache_control", "is_error")


class ChatSide(ProviderSide):
    """Takes out of the form between protocols what Chat Completions itself lacks. The reply needs no change."""

    fields = _SAME

    def __init__(self, now: float) -> None:
        super().__init__(now)
        self._has_begun = False

    def _request(self, chat: Json) -> Json:
        refuse_prefill(chat)
        body = picked(chat, *_SAME, "temperature", "top_p", "response_format")
        body |= {"messages": self._messages(chat["messages"]), "max_tokens": limit_of(chat)}
        body |= {"reasoning_effort": effort_of(chat), "stop": stops_of(chat) or None}
        tools, choice = offered(chat)
        if tools:
            body |= {
                "tools": [self._plain(tool) for tool in tools],
                "tool_choice": None if choice == "auto" else choice,
            }
            body["parallel_tool_calls"] = False if chat.get("parallel_tool_calls") is False else None
        return body

    def _messages(self, given: list[Json]) -> list[Json]:
        messages: list[Json] = []
        attached: list[Json] = []
        results = 0
        for message in given:
            role, content = message["role"], plain_text(message)
            results = results + 1 if role == "tool" else 0
            if attached and role != "tool":
                messages.append({"role": "user", "content": attached})
                attached = []
            if content is None:
                content = self._content(message, attached, results)
            if role == "system" and len(messages) == 1 and messages[0]["role"] == "system":
                content = f"{messages.pop()['content']}{_GAP}{content}"  # Many chat templates take only one.
            message = self._plain(message)
            message["content"] = content or (None if role == "assistant" else "")
            if calls := message.pop("tool_calls", None):
                message["tool_calls"] = list(map(self._plain, calls))
            if content or calls or role != "assistant":
                messages.append(message)
        return [*messages, {"role": "user", "content": attached}] if attached else messages

    def _content(self, message: Json, attached: list[Json], number: int) -> list[Json] | str:
        """A string where that says the same, since some servers take nothing else.

        The files of a tool's result, which has this `number` in its turn, are added to `attached`.
        """
        parts = [self._part(part, message["role"]) for part in as_parts(message.get("content"))]
        said = [TOOL_FAILED] if message.get("is_error") else []
        said += [part["text"] for part in parts if part["type"] == "text"]
        if not (files := [part for part in parts if part["type"] != "text"]):
            return _GAP.join(said)
        if message["role"] != "tool":
            return parts
        attached += attached_to_result(number, files)
        return _GAP.join(said) or "The result is attached below."

    def _part(self, part: Json, role: str) -> Json:
        kind = part["type"]
        if kind == "text":
            text_of(part)
        elif role not in ("user", "tool"):
            raise Untranslatable(f"content.{kind}", "Only a user's turn or a tool's result can hold it.")
        elif kind == "file" and "file_data" not in part["file"]:
            raise Untranslatable("file.file_url", "Send its bytes in base64, as a `data:` URL.")
        return self._plain(part)

    def _plain(self, value: Json) -> Json:
        if value.keys().isdisjoint(_NOT_CHATS):
            return value
        if "cache_control" in value:
            self._note("cache_control")
        return {name: field for name, field in value.items() if name not in _NOT_CHATS}

    def completion(self, body: Json) -> Json:
        if not body["choices"]:
            raise ValueError("it has no choices")
        return body

    def chunk(self, event: Json) -> Json | str | None:
        for choice in event.get("choices") or ():
            delta = choice.get("delta") or {}
            if self._has_begun and len(delta) == 1 and not choice.get("finish_reason") and not choice.get("logprobs"):
                text = delta.get("content")
                if text and isinstance(text, str):
                    return text
            self._has_begun = True
            self.has_calls = self.has_calls or bool(delta.get("tool_calls"))
        return event
