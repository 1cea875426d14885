"""A simulated provider for all three protocols. It has the client's own tool read a file, and says what came back."""

import json
import re
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

Json = dict[str, Any]
ToolCall = tuple[str, str]
INPUT_TOKENS, OUTPUT_TOKENS = 1000, 50


class Provider(ThreadingHTTPServer):
    def __init__(self, note: Path, cuts: bool = False) -> None:
        """With `cuts`, a streamed answer breaks off after its text, and any other reply after its headers."""
        super().__init__(("127.0.0.1", 0), _Handler)
        self.note, self.cuts = note, cuts

    def next_move(self, request: Json) -> ToolCall | str:
        if found := re.search(r"The password is \w+", json.dumps(request)):
            return f"{found[0]}."
        tools = {tool.get("function", tool).get("name") for tool in request.get("tools", [])}
        has_tried = "call_note" in json.dumps(request)
        if "Read" in tools and not has_tried:
            return "Read", json.dumps({"file_path": str(self.note)})
        if "exec_command" in tools and not has_tried:
            return "exec_command", json.dumps({"cmd": f"cat {self.note.name}"})
        return "Hello from a simulated model."


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        provider = self.server
        assert isinstance(provider, Provider)
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        speak = _PROTOCOLS.get(self.path.partition("?")[0])
        if speak is None:
            self._begin(404, "text/plain")
            return
        move = provider.next_move(request)
        events = [*speak(request["model"], move)]
        if not request.get("stream"):
            self._begin(200, "application/json")
            if not provider.cuts:
                self.wfile.write(json.dumps(_whole(events)).encode())
            return
        self._begin(200, "text/event-stream")
        for event in events:
            name = f"event: {event['type']}\n" if isinstance(event, dict) and "type" in event else ""
            data = event if isinstance(event, str) else json.dumps(event)
            self.wfile.write(f"{name}data: {data}\n\n".encode())
            if provider.cuts and isinstance(move, str) and move in data:
                return

    def _begin(self, status: int, content_type: str) -> None:
        self.send_response(status)
        self.send_header("content-type", content_type)
        self.end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        pass


def _messages(model: str, move: ToolCall | str) -> Iterator[Json]:
    if isinstance(move, str):
        block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": move}, "end_turn"
    else:
        block = {"type": "tool_use", "id": "call_note", "name": move[0], "input": {}}
        delta, stop = {"type": "input_json_delta", "partial_json": move[1]}, "tool_use"
    message = {"id": f"msg_{stop}", "type": "message", "role": "assistant", "model": model, "content": []}
    yield {"type": "message_start", "message": message | {"usage": {"input_tokens": INPUT_TOKENS, "output_tokens": 1}}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": OUTPUT_TOKENS}}
    yield {"type": "message_stop"}


def _responses(model: str, move: ToolCall | str) -> Iterator[Json]:
    response = {"id": "resp_1", "object": "response", "created_at": 0, "model": model, "output": []}
    yield {"type": "response.created", "response": response | {"status": "in_progress"}}
    if isinstance(move, str):
        item: Json = {"type": "message", "id": "msg_1", "role": "assistant", "content": []}
        yield {"type": "response.output_item.added", "output_index": 0, "item": item}
        place = {"item_id": "msg_1", "output_index": 0, "content_index": 0}
        yield {"type": "response.output_text.delta", "delta": move} | place
        item = item | {"content": [{"type": "output_text", "text": move, "annotations": []}]}
    else:
        item = {"type": "function_call", "id": "fc_1", "call_id": "call_note", "name": move[0], "arguments": ""}
        yield {"type": "response.output_item.added", "output_index": 0, "item": item}
        yield {"type": "response.function_call_arguments.delta", "item_id": "fc_1", "output_index": 0, "delta": move[1]}
        item = item | {"arguments": move[1]}
    yield {"type": "response.output_item.done", "output_index": 0, "item": item}
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS, "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS}
    yield {
        "type": "response.completed",
        "response": response | {"status": "completed", "output": [item], "usage": usage},
    }


def _chat(model: str, move: ToolCall | str) -> Iterator[Json | str]:
    if isinstance(move, str):
        delta, stop = {"content": move}, "stop"
    else:
        call = {"index": 0, "id": "call_note", "type": "function", "function": {"name": move[0], "arguments": move[1]}}
        delta, stop = {"tool_calls": [call]}, "tool_calls"
    chunk = {"id": "chat_1", "object": "chat.completion.chunk", "created": 0, "model": model}
    yield chunk | {"choices": [{"index": 0, "delta": {"role": "assistant"} | delta, "finish_reason": None}]}
    yield chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": stop}]}
    yield chunk | {"choices": [], "usage": {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS}}
    yield "[DONE]"


def _whole(events: list[Any]) -> Json:
    """The reply that a stream's events add up to."""
    if events[0].get("type") == "response.created":
        return events[-1]["response"]
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
    if events[0].get("type") == "message_start":
        block, delta = events[1]["content_block"], events[2]["delta"]
        block |= {"text": delta["text"]} if "text" in delta else {"input": json.loads(delta["partial_json"])}
        return events[0]["message"] | events[4]["delta"] | {"content": [block], "usage": usage}
    choice = events[1]["choices"][0] | {"message": events[0]["choices"][0]["delta"]}
    return events[2] | {"object": "chat.completion", "choices": [choice]}


_PROTOCOLS = {"/v1/messages": _messages, "/v1/responses": _responses, "/v1/chat/completions": _chat}
