"""Serves a Responses client from another protocol's model: its request into Chat's form, and the reply back."""

import json
from dataclasses import dataclass
from typing import Any

from ....config.digests import digest
from ....config.prices import Usage
from ..base import Json, objects
from ..blocks import Block, BlockWriter, Writer, arguments_of, free_text_of
from ..reading import (
    Untranslatable,
    allow_only,
    as_parts,
    free_text_function,
    hints_in,
    known,
    picked,
    text_part,
    tool_call,
)
from ..reasoning import STATES
from ..seals import is_seal, unsealed
from ..sse import event
from .usage import RESPONSES_USAGE

_SAME = ("temperature", "top_p", "parallel_tool_calls", "prompt_cache_key", "user", "safety_identifier", "service_tier")
_FIELDS = (
    *_SAME, "model", "stream", "stream_options", "input", "instructions", "max_output_tokens", "tools", "tool_choice",
    "reasoning", "text", "include", "max_tool_calls", "top_logprobs",
)  # fmt: skip
_HINTS = (
    "store", "metadata", "client_metadata", "prompt_cache_retention", "prompt_cache_options", "truncation",
    "background", "context_management", "diagnostics", "image", "provider", "access_programs",
)  # fmt: skip
_REASONING_HINTS = ("summary", "generate_summary", "context", "mode", "experimental")
_STORED = "Nothing is stored for this model: send the whole conversation in `input`."
_LONGEST_NAME = 64


@dataclass(frozen=True, slots=True)
class _Tool:
    """A tool as the client declared it. The model knows every kind as a function."""

    kind: str
    names: Json


def read_responses(body: Json, now: float) -> tuple[Json, Writer]:
    for name in ("previous_response_id", "conversation"):
        if body.get(name):
            raise Untranslatable(name, _STORED)
    body = known(body, (*_FIELDS, *_HINTS))
    if "message.output_text.logprobs" in body.get("include", []):
        raise Untranslatable("include.message.output_text.logprobs")
    items = body.get("input", [])
    items = [{"role": "user", "content": items}] if isinstance(items, str) else items
    chat = picked(body, *_SAME, max_tokens="max_output_tokens")
    chat["messages"] = [{"role": "system", "content": body["instructions"]}] if body.get("instructions") else []
    for item in items:
        if item.get("type") == "configuration_update":  # It holds from that turn on.
            update = known(item, ("type", "id", "reasoning", "text"), "input.configuration_update")
            body |= {name: body.get(name, {}) | value for name, value in picked(update, "reasoning", "text").items()}
        else:
            _add_item(chat["messages"], item)
    chat["messages"] = _with_results_after_calls(chat["messages"])
    declared: dict[str, tuple[_Tool, Json]] = {}
    for tool in [*body.get("tools", []), *(tool for item in items for tool in item.get("tools") or [])]:
        declared |= _functions(tool)
    if declared:
        chat["tools"] = [{"type": "function", "function": function} for _, function in declared.values()]
    _read_choice(chat, body.get("tool_choice"))
    reasoning = known(body.get("reasoning", {}), ("effort", *_REASONING_HINTS), "reasoning")
    text = known(body.get("text", {}), ("format", "verbosity"), "text")
    chat |= picked(reasoning, reasoning_effort="effort") | picked(text, "verbosity")
    if (shape := text.get("format")) and shape["type"] != "text":
        schema = picked(shape, "name", "description", "schema", "strict")
        chat["response_format"] = {"type": shape["type"]} | ({"json_schema": schema} if schema else {})
    writer = ResponsesWriter(body, {name: tool for name, (tool, _) in declared.items()}, now)
    writer.dropped = (*hints_in(body, _HINTS), *hints_in(reasoning, _REASONING_HINTS, "reasoning."))
    return chat, writer


def _read_choice(chat: Json, choice: Any) -> None:
    if not isinstance(choice, dict):
        chat |= {"tool_choice": choice} if choice else {}
    elif choice["type"] == "allowed_tools":
        names = {_flat_name(tool) or tool["type"] for tool in choice["tools"]}
        spaces = tuple(f"{tool['name']}__" for tool in choice["tools"] if tool["type"] == "namespace")
        names |= {name for tool in chat.get("tools", []) if (name := tool["function"]["name"]).startswith(spaces)}
        allow_only(chat, names, choice["mode"])
    elif choice["type"] in ("function", "custom"):
        chat["tool_choice"] = {"type": "function", "function": {"name": _flat_name(choice)}}
    else:
        raise Untranslatable(f"tool_choice.{choice['type']}")


def _add_item(messages: list[Json], item: Json) -> None:
    def assistant() -> Json:
        if not messages or messages[-1]["role"] != "assistant":
            messages.append({"role": "assistant", "content": []})
        return messages[-1]

    def call(name: str, arguments: str) -> None:
        assistant().setdefault("tool_calls", []).append(tool_call(item["call_id"], name, arguments))

    match item.get("type") or ("message" if "role" in item else "item_reference"):
        case "message" if item["role"] == "assistant":
            assistant()["content"] += _parts(item["content"])
        case "message":
            role = {"user": "user", "system": "system", "developer": "system"}[item["role"]]
            messages.append({"role": role, "content": _parts(item["content"])})
        case "reasoning":
            if is_seal(seal := item.get("encrypted_content")):
                text = "".join(part["text"] for part in objects(item.get("summary")))
                assistant().setdefault(STATES, []).append(unsealed(seal) | {"text": text})
        case "current_time_reminder":
            messages.append({"role": "system", "content": f"The current time is {item['current_time']}."})
        case "function_call":
            call(_flat_name(item), item["arguments"])
        case "custom_tool_call":
            call(_flat_name(item), json.dumps({"input": item["input"]}, ensure_ascii=False))
        case "tool_search_call" if item.get("execution") == "client":
            call("tool_search", json.dumps(item["arguments"]))
        case "function_call_output" | "custom_tool_call_output":
            messages.append({"role": "tool", "tool_call_id": item["call_id"], "content": _parts(item["output"])})
        case "tool_search_output" if item.get("execution") == "client":
            found = json.dumps([name for tool in item["tools"] for name in _functions(tool)])
            messages.append({"role": "tool", "tool_call_id": item["call_id"], "content": f"Tools found: {found}"})
        case "additional_tools":
            pass  # They are declared with the request's own.
        case "item_reference":
            raise Untranslatable("input.item_reference", _STORED)
        case kind:
            raise Untranslatable(f"input.{kind}")


def _with_results_after_calls(messages: list[Json]) -> list[Json]:
    """Responses pairs them by id, and Codex puts messages in between. The other protocols allow nothing there."""
    turns: list[list[Json]] = []
    asking: dict[str, list[Json]] = {}
    for message in messages:
        if message["role"] == "tool" and (turn := asking.get(message["tool_call_id"])):
            if turns[-1][0]["role"] == "assistant" and "tool_calls" not in turns[-1][0]:
                turn[0]["content"] += turns.pop()[0]["content"]  # After the results, it could be taken for a prefill.
            turn.append(message)
            continue
        turns.append([message])
        for call in message.get("tool_calls", ()):
            asking[call["id"]] = turns[-1]
    return [message for turn in turns for message in turn]


def _parts(content: Any) -> list[Json]:
    return [_part(part) for part in as_parts(content)]


def _part(part: Json) -> Json:
    kind = part["type"]
    if kind in ("text", "input_text", "output_text", "refusal"):
        return text_part(part["refusal" if kind == "refusal" else "text"])
    if kind == "input_image":
        part = known(part, ("type", "image_url", "detail", "prompt_cache_breakpoint"), kind)
        detail = {"detail": "high"} if part.get("detail") == "original" else picked(part, "detail")
        return {"type": "image_url", "image_url": {"url": part["image_url"]} | detail}
    if kind == "input_file":
        part = known(part, ("type", "file_data", "file_url", "filename", "detail", "prompt_cache_breakpoint"), kind)
        return {"type": "file", "file": picked(part, "file_data", "file_url", "filename")}
    if kind == "input_audio":
        return {"type": kind, kind: picked(part[kind], "data", "format")}
    raise Untranslatable(f"content.{kind}")


def _flat_name(named: Json) -> str:
    name = "__".join(picked(named, "namespace", "name").values())
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 9]}_{digest(name)[:8]}"


def _functions(tool: Json, namespace: Json | None = None) -> dict[str, tuple[_Tool, Json]]:
    kind = tool["type"]
    if kind == "namespace":
        return {name: each for inner in tool["tools"] for name, each in _functions(inner, tool).items()}
    if kind == "web_search" and tool.get("external_web_access") is False:
        return {}  # Codex offers OpenAI's own search index unasked, and works without it.
    if kind == "tool_search" and tool.get("execution") == "client":
        tool = tool | {"name": kind}
    elif kind not in ("function", "custom"):
        fix = 'Only tools that the client runs can be. In Codex, set web_search = "disabled".'
        raise Untranslatable(f"tools.{kind}", fix if kind == "web_search" else "Declare it as a function.")
    names = picked(namespace or {}, namespace="name") | {"name": tool["name"]}
    about = [(namespace or {}).get("description"), tool.get("description")]
    function = {"name": _flat_name(names), "parameters": tool.get("parameters") or {"type": "object", "properties": {}}}
    function |= {"description": "\n\n".join(filter(None, about))} | ({"strict": True} if tool.get("strict") else {})
    if kind == "custom":
        function |= free_text_function(function["description"], tool.get("format") or {})
    return {function["name"]: (_Tool(kind, names), function)}


class ResponsesWriter(BlockWriter):
    """Writes a Chat reply as a response, or as the events of one."""

    def __init__(self, body: Json, tools: dict[str, _Tool], now: float) -> None:
        super().__init__(body["model"])
        self._blocks.shows_textless = True
        self._tools = tools
        self._sequence = -1
        self._settings = {"created_at": int(now), "tools": [], "tool_choice": "auto", "parallel_tool_calls": True}
        self._settings |= picked(body, "tools", "tool_choice", "parallel_tool_calls", "metadata", "text", "reasoning")

    def _whole(self, usage: Usage) -> Json:
        reason = {"length": "max_output_tokens", "content_filter": "content_filter"}.get(self._finish or "")
        return self._response() | {
            "status": "incomplete" if reason else "completed",
            "incomplete_details": reason and {"reason": reason},
            "output": [self._item(block) for block in self._blocks.all],
            "usage": RESPONSES_USAGE.write(usage),
        }

    def _start(self, usage: Usage | None) -> bytes:
        return b"".join(self._event(kind, response=self._response()) for kind in ("created", "in_progress"))

    def _open(self, index: int, block: Block) -> bytes:
        item = self._item(block) | {"status": "in_progress"}
        empty = {"content": [], "summary": [], "encrypted_content": None, "input": ""}
        empty |= {"arguments": ""} if item["type"] == "function_call" else {}
        item |= {name: value for name, value in empty.items() if name in item}
        added = self._event("output_item.added", output_index=index, item=item)
        if block.kind == "tool" or not block.pieces:
            return added
        kind = "reasoning_summary_part.added" if block.kind == "thinking" else "content_part.added"
        return added + self._about(kind, index, block, part=_output_part(Block(block.kind)))

    def _add(self, index: int, block: Block, text: str) -> bytes:
        if block.kind == "tool" and self._tool(block).kind != "function":
            return b""  # Free text is still inside its JSON string.
        return self._about(f"{_STREAMS[block.kind][0]}.delta", index, block, delta=text)

    def _close(self, index: int, block: Block) -> bytes:
        item, (stream, field), events = self._item(block), _STREAMS[block.kind], b""
        if block.kind != "tool" and block.pieces:
            part = "reasoning_summary_part.done" if block.kind == "thinking" else "content_part.done"
            events = self._about(f"{stream}.done", index, block, **{field: block.text})
            events += self._about(part, index, block, part=_output_part(block))
        elif item["type"] == "function_call":
            events = self._about(f"{stream}.done", index, block, **picked(item, "name", "arguments"))
        elif item["type"] == "custom_tool_call":
            events = self._about("custom_tool_call_input.delta", index, block, delta=item["input"])
            events += self._about("custom_tool_call_input.done", index, block, input=item["input"])
        return events + self._event("output_item.done", output_index=index, item=item)

    def _stop(self, usage: Usage) -> bytes:
        response = self._whole(usage)
        return self._event(response["status"], response=response)

    def _response(self) -> Json:
        head = {"id": f"resp_{self._id}", "object": "response", "model": self._model, "store": False}
        return head | self._settings | {"status": "in_progress", "error": None, "output": []}

    def _tool(self, block: Block) -> _Tool:
        return self._tools.get(block.name) or _Tool("function", {"name": block.name})

    def _item(self, block: Block) -> Json:
        item = {"id": self._item_id(block), "status": "completed"}
        if block.kind == "thinking":
            summary = [_output_part(block)] if block.text else []
            return item | {"type": "reasoning", "summary": summary, "encrypted_content": block.seal(self._author)}
        if block.kind != "tool":
            return item | {"type": "message", "role": "assistant", "content": [_output_part(block)]}
        tool, item = self._tool(block), item | {"call_id": block.call_id}
        if tool.kind == "function":
            return item | tool.names | {"type": "function_call", "arguments": block.text or "{}"}
        if tool.kind == "tool_search":
            return item | {"type": "tool_search_call", "execution": "client", "arguments": arguments_of(block) or {}}
        return item | tool.names | {"type": "custom_tool_call", "input": free_text_of(block)}

    def _item_id(self, block: Block) -> str:
        kind = self._tool(block).kind if block.kind == "tool" else block.kind
        return f"{_PREFIXES.get(kind, 'msg')}_{block.id}"

    def _about(self, kind: str, index: int, block: Block, **fields: Any) -> bytes:
        fields |= {"tool": {}, "thinking": {"summary_index": 0}}.get(block.kind, {"content_index": 0})
        fields |= {"logprobs": []} if kind.startswith("output_text") else {}
        return self._event(kind, item_id=self._item_id(block), output_index=index, **fields)

    def _event(self, kind: str, **fields: Any) -> bytes:
        self._sequence += 1
        return event(f"response.{kind}", sequence_number=self._sequence, **fields)


_PREFIXES = {"thinking": "rs", "function": "fc", "custom": "ctc", "tool_search": "tsc"}
_STREAMS = {
    "text": ("output_text", "text"),
    "refusal": ("refusal", "refusal"),
    "thinking": ("reasoning_summary_text", "text"),
    "tool": ("function_call_arguments", "arguments"),
}


def _output_part(block: Block) -> Json:
    if block.kind == "refusal":
        return {"type": "refusal", "refusal": block.text}
    if block.kind == "thinking":
        return {"type": "summary_text", "text": block.text}
    return {"type": "output_text", "text": block.text, "annotations": []}
