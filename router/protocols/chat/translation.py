"""Serves a Chat Completions client from another protocol's model: checks its request, and writes its reply."""

import json

from ....config.prices import Usage
from ...fitting.settings import effort_for
from ..base import Json, objects, texts
from ..blocks import Block, Blocks, Writer, free_text_of, thinking_in
from ..reading import Untranslatable, allow_only, free_text_function, hints_in, known, picked, text_part, tool_call
from ..reasoning import STATES, TEXT_FIELDS
from ..seals import id_with_seal, state_in_id, without_seal
from ..sse import data_event
from .usage import CHAT_USAGE

# litellm reads its own options from the same arguments as the request's fields, so a client's unknown field could
# choose the address, the key or a callback. Only the protocol's fields get through.
FIELDS = frozenset({
    "messages", "frequency_penalty", "logit_bias", "logprobs", "max_completion_tokens", "max_tokens", "n",
    "parallel_tool_calls", "presence_penalty", "prompt_cache_key", "reasoning_effort", "response_format",
    "safety_identifier", "seed", "service_tier", "stop", "temperature", "thinking", "tool_choice", "tools", "top_k",
    "top_logprobs", "top_p", "user", "verbosity", "cache_control",
})  # fmt: skip
_MOST_CHOICES = 256
_HINTS = (
    "store", "metadata", "prediction", "prompt_cache_retention", "prompt_cache_options", "diagnostics",
    # OpenRouter's
    "provider", "models", "route", "transforms", "usage", "include_reasoning", "session_id", "trace", "debug",
    # Those of Groq, Cerebras, Z.ai, Mistral, Qwen and vLLM
    "reasoning_format", "clear_thinking", "disable_reasoning", "request_id", "user_id", "do_sample", "tool_stream",
    "prompt_mode", "enable_thinking", "thinking_budget", "chat_template_kwargs", "min_p", "top_a",
    "repetition_penalty",
)  # fmt: skip
_READ = ("model", "stream", "stream_options", "modalities", "reasoning", "random_seed", "safe_prompt")
_REASONING = (*TEXT_FIELDS, "thinking_blocks", "reasoning_details", "extra_content")
_MESSAGE = ("role", "content", "name", "tool_call_id", "cache_control")
_USUAL = frozenset({"role", "content", "tool_call_id", "tool_calls"})
_ROLES = {"developer": "system", "system": "system", "user": "user", "assistant": "assistant", "tool": "tool"}
_PARTS = {"image_url": ("url", "detail"), "file": ("file_data", "filename"), "input_audio": ("data", "format")}
_TOOL_HINTS = ("eager_input_streaming", "defer_loading")


def read_chat(body: Json) -> tuple[Json, Writer]:
    body = known(body, {*FIELDS, *_HINTS, *_READ})
    if body.get("modalities", ["text"]) != ["text"]:
        raise Untranslatable("modalities")
    if body.get("safe_prompt"):
        raise Untranslatable("safe_prompt")
    dropped = hints_in(body, _HINTS)
    chat = picked(body, seed="random_seed") | _effort(body.get("reasoning", {})) | picked(body, *FIELDS)
    chat["messages"] = [_message(message) for message in body["messages"]]
    if any(message.get("prefix") for message in body["messages"][-1:]):
        chat["prefilled"] = True
    if (thinking := chat.pop("thinking", {})).get("type") == "enabled" and "budget_tokens" not in thinking:
        chat.setdefault("reasoning_effort", "medium")  # DeepSeek and Z.ai turn it on without a budget.
    elif "type" in thinking:
        chat["thinking"] = picked(thinking, "type", "budget_tokens", "display", "block_binding")
    elif thinking:
        dropped.append("thinking:dropped")
    if tools := chat.get("tools"):
        dropped += [note for tool in tools for note in hints_in(tool, _TOOL_HINTS, "tools.")]
        chat["tools"] = [_tool(tool) for tool in tools]
    _read_choice(chat)
    writer = ChatWriter({tool["custom"]["name"] for tool in tools or [] if tool.get("type") == "custom"})
    writer.dropped = tuple(dict.fromkeys(dropped))
    return chat, writer


def _effort(reasoning: Json) -> Json:
    """Reads OpenRouter's `reasoning`."""
    if reasoning.get("enabled") is False:
        return {"reasoning_effort": "none"}
    budget = reasoning.get("max_tokens")
    effort = reasoning.get("effort") or (budget and effort_for(budget)) or (reasoning.get("enabled") and "medium")
    return {"reasoning_effort": effort} if effort else {}


def _tool(tool: Json) -> Json:
    kind = tool.get("type") or "function"  # Mistral's clients leave it out.
    if kind not in ("function", "custom"):
        raise Untranslatable(f"tools.{kind}", "Only tools that the client runs can be.")
    given = tool[kind]
    if kind == "custom":
        grammar = (given.get("format") or {}).get("grammar") or {}
        given = {"name": given["name"]} | free_text_function(given.get("description"), grammar)
    function = {"name": given["name"]} | picked(given, "description", "parameters", "strict")
    return {"type": "function", "function": function} | picked(tool, "cache_control")


def _read_choice(chat: Json) -> None:
    choice = chat.get("tool_choice")
    if choice == "any":  # Mistral's word.
        chat["tool_choice"] = "required"
    if not isinstance(choice, dict):
        return
    if (kind := choice.get("type") or "function") == "allowed_tools":
        names = {tool[tool["type"]]["name"] for tool in choice[kind]["tools"]}
        allow_only(chat, names, choice[kind]["mode"])
    elif kind in ("function", "custom"):
        chat["tool_choice"] = {"type": "function", "function": {"name": choice[kind]["name"]}}
    else:
        raise Untranslatable(f"tool_choice.{kind}")


def _message(given: Json) -> Json:
    """Clients send a reply back with whatever its vendor added, so a field that is not known here is left out."""
    if given["role"] not in _ROLES:
        raise Untranslatable(f"messages.role.{given['role']}")
    content = given.get("content")
    if given.keys() <= _USUAL and (content is None or isinstance(content, str)) and (usual := _usual(given)):
        return usual
    for name in ("audio", "function_call", "images"):
        if given.get(name):
            raise Untranslatable(f"messages.{name}")
    message = {"content": given.get("refusal")} | picked(given, *_MESSAGE) | {"role": _ROLES[given["role"]]}
    if not isinstance(message["content"], str | None):
        message["content"] = [_part(part) for part in message["content"] if part["type"] != "thinking"]
    calls = given.get("tool_calls") or []
    if calls:
        message["tool_calls"] = [_call(call) for call in calls]
    if states := [state for call in calls if (state := state_in_id(call.get("id")))]:
        message[STATES] = states  # They name their author, which the other fields do not.
    else:
        message |= picked(given, *_REASONING)
    if "tool_call_id" in message:
        message["tool_call_id"] = without_seal(message["tool_call_id"])
    return message


def _usual(given: Json) -> Json | None:
    """Reads the kind of message that long histories are made of, quickly. None if it needs more than copying."""
    message = {"role": _ROLES[given["role"]], "content": given.get("content")}
    if (answered := given.get("tool_call_id")) is not None:
        message["tool_call_id"] = without_seal(answered)
    for call in given.get("tool_calls") or ():
        function = call.get("function")
        if len(call) > 3 or not function or not call.get("id") or state_in_id(call["id"]) or "extra_content" in call:
            return None
        if not isinstance(arguments := function.get("arguments"), str):
            return None
        message.setdefault("tool_calls", []).append(tool_call(call["id"], function["name"], arguments or "{}"))
    return message


def _call(call: Json) -> Json:
    call_id = without_seal(call.get("id"))
    if custom := call.get("custom"):
        return tool_call(call_id, custom["name"], json.dumps({"input": custom["input"]}, ensure_ascii=False))
    arguments = call["function"].get("arguments") or "{}"
    arguments = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
    return tool_call(call_id, call["function"]["name"], arguments) | picked(call, "extra_content")


def _part(part: Json) -> Json:
    kind = part["type"]
    if kind in ("text", "refusal"):
        return text_part(part[kind]) | picked(part, "cache_control")
    if kind == "document_url":  # Mistral's.
        place = "file_data" if part[kind].startswith("data:") else "file_url"
        return {"type": "file", "file": {place: part[kind], "filename": part.get("document_name") or "document.pdf"}}
    if kind not in _PARTS:
        raise Untranslatable(f"content.{kind}")
    value = {"url": part[kind]} if isinstance(part[kind], str) else part[kind]
    return {"type": kind, kind: known(value, _PARTS[kind], kind)} | picked(part, "cache_control")


class ChatWriter(Writer):
    """Writes a reply for a Chat client. It holds finish reasons back, since a stream that has one looks complete."""

    def __init__(self, freeform: set[str] | None = None) -> None:
        """`freeform` names the tools that the client declared as `custom`."""
        self._freeform = freeform or set()
        self._head: Json = {}
        self._finishes: dict[int, str] = {}
        self._blocks: dict[int, Blocks] = {}
        self._written: dict[str, int] = {}
        """How many pieces of its arguments have been sent, for each call that has begun."""

    @property
    def kept_bytes(self) -> int:
        return sum(blocks.kept_bytes for blocks in self._blocks.values())

    def body(self, completion: Json, usage: Usage) -> Json:
        choices = []
        for index, choice in enumerate(completion["choices"]):
            blocks = self._blocks_of(index)
            blocks.take(choice["message"], is_whole=True)
            blocks.end()
            message = {"role": "assistant", "content": None} | _spoken(choice["message"]) | self._signed(blocks)
            if blocks.calls:
                message["tool_calls"] = [self._call(blocks, block) for block in blocks.calls]
            ending = {"finish_reason": _finish(choice.get("finish_reason"), blocks), "message": message}
            choices.append({"index": index} | picked(choice, "index", "logprobs") | ending)
        head = picked(completion, "id", "object", "created", "model", "service_tier", "system_fingerprint")
        return head | {"choices": choices, "usage": CHAT_USAGE.write(usage)}

    def take(self, chunk: Json, usage: Usage | None) -> bytes:
        self._head = self._head or picked(chunk, "id", "object", "created", "model")
        choices = []
        for choice in objects(chunk.get("choices")):
            index, delta = choice.get("index", 0), choice.get("delta") or {}
            spoken = _spoken(delta)
            if delta.keys() - {"content", "role"}:
                self._blocks_of(index).take(delta | {"content": None})
            if delta.get("tool_calls") and (calls := self._call_deltas(self._blocks[index], ended=False)):
                spoken["tool_calls"] = calls
            if spoken:
                choices.append({"index": index, "delta": spoken, "finish_reason": None} | picked(choice, "logprobs"))
            if choice.get("finish_reason"):
                self._finishes[index] = choice["finish_reason"]
        return self._chunk(choices) if choices else b""

    def text(self, piece: str) -> bytes:
        return self._chunk([{"index": 0, "delta": {"content": piece}, "finish_reason": None}])

    def end(self, usage: Usage) -> bytes:
        """Signed thinking comes once and whole: the SDK cannot join its pieces. The relay hides unwanted usage."""
        choices = []
        for index, reason in (self._finishes or {0: "stop"}).items():
            blocks = self._blocks_of(index)
            calls = self._call_deltas(blocks, ended=True)
            delta = self._signed(blocks) | ({"tool_calls": calls} if calls else {})
            choices.append({"index": index, "delta": delta, "finish_reason": _finish(reason, blocks)})
        return self._chunk(choices) + self._chunk([], usage=CHAT_USAGE.write(usage)) + b"data: [DONE]\n\n"

    def _blocks_of(self, index: int) -> Blocks:
        if index not in self._blocks:
            if len(self._blocks) >= _MOST_CHOICES:
                raise ValueError(f"it has over {_MOST_CHOICES} choices")
            self._blocks[index] = Blocks()
            self._blocks[index].shows_textless = True
        return self._blocks[index]

    def _signed(self, blocks: Blocks) -> Json:
        signed = [block.signed for block in blocks.all if block.signed]
        return {"thinking_blocks": signed} if signed and self._author.is_claude else {}

    def _call_deltas(self, blocks: Blocks, ended: bool) -> list[Json]:
        """What is new of each call. Free text waits for the end, as it is still inside its JSON string."""
        deltas = []
        for index, block in enumerate(blocks.calls):
            written = self._written.get(block.id)
            if written is None and not ended and (not block.name or block.name in self._freeform):
                continue
            if written is None:
                call = self._call(blocks, block)
                deltas.append({"index": index} | call)
                if "function" in call:
                    call["function"]["arguments"] = block.text
            elif text := "".join(block.pieces[written:]):
                deltas.append({"index": index, "function": {"arguments": text}})
            if ended and not block.pieces and block.name not in self._freeform:
                deltas.append({"index": index, "function": {"arguments": "{}"}})
            self._written[block.id] = len(block.pieces)
        return deltas

    def _call(self, blocks: Blocks, block: Block) -> Json:
        state = _state_for(blocks, block)
        call_id = id_with_seal(block.call_id, {"by": self._author.name} | state) if state else block.call_id
        if block.name in self._freeform:
            return {"id": call_id, "type": "custom", "custom": {"name": block.name, "input": free_text_of(block)}}
        return tool_call(call_id, block.name, block.text or "{}")

    def _chunk(self, choices: list[Json], **more: Json) -> bytes:
        return data_event(self._head | {"choices": choices} | more)


def _state_for(blocks: Blocks, call: Block) -> Json:
    """The signed reasoning that was written since the call before this one."""
    state: Json = {}
    for block in blocks.all:
        if block is call:
            break
        if block.kind == "tool":
            state = {}
        if block.signed:
            state.setdefault("blocks", []).append(block.signed)
        for name, value in block.state.items():
            state[name] = state.get(name, []) + value if isinstance(value, list) else value
    return state


def _finish(reason: str | None, blocks: Blocks) -> str:
    if reason in ("length", "content_filter"):
        return reason
    return "length" if reason == "model_length" else "tool_calls" if blocks.calls else "stop"


def _spoken(message: Json) -> Json:
    spoken = picked(message, "role", "content", "refusal", "annotations", "images")
    parts = objects(message.get("content"))
    if isinstance(message.get("content"), list):
        spoken["content"] = "".join(texts(*(part.get("text") for part in parts)))
    if thinking := texts(*map(message.get, TEXT_FIELDS), "".join(map(thinking_in, parts))):
        spoken["reasoning_content"] = thinking[0]
    return spoken
