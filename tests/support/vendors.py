"""Simulated replies in each vendor's wire format, for `Provider.answer`."""

import asyncio
import json
import struct
import zlib

from aiohttp import web

from .provider import chunk, completion, event

CALLS = [("call_a", "first", {"a": 1}), ("call_b", "second", {"b": 2})]
THOUGHT, SIGNATURE = "let me think", "c2lnbmVk"


class Vendor:
    """Thinks, says hello and makes `calls`, with 1,000 tokens in and 200 out.

    `then` is what follows a stream's first text instead of the rest: "cut", "error" or "hang".
    """

    content_type = "text/event-stream"

    def __init__(self, calls=(), usage=None, then=None):
        self.calls, self.then = calls, then
        self.usage = usage or self.usage

    async def __call__(self, request, body):
        if not (body.get("stream") or "stream" in request.path):
            return web.json_response(self.whole())
        response = web.StreamResponse(headers={"content-type": self.content_type})
        await response.prepare(request)
        for piece in self.pieces():
            await response.write(piece)
            if self.then and b"hel" in piece:
                if self.then == "error":
                    await response.write(self.error())
                await asyncio.sleep(3600 if self.then == "hang" else 0)
                break
        return response


class Anthropic(Vendor):
    usage = {"input_tokens": 1000, "output_tokens": 200}  # noqa: RUF012

    def whole(self):
        content = [{"type": "thinking", "thinking": THOUGHT, "signature": SIGNATURE}, {"type": "text", "text": "hello"}]
        content += [{"type": "tool_use", "id": id, "name": name, "input": given} for id, name, given in self.calls]
        head = {"id": "m1", "type": "message", "role": "assistant", "model": "claude-sonnet-4-6", "usage": self.usage}
        return head | {"content": content, "stop_reason": "tool_use" if self.calls else "end_turn"}

    def pieces(self):
        whole = self.whole()
        start = {name: value for name, value in self.usage.items() if name != "iterations"} | {"output_tokens": 1}
        yield self._event("message_start", message=whole | {"content": [], "stop_reason": None, "usage": start})
        for index, block in enumerate(whole["content"]):
            field, kind, empty = {
                "thinking": ("thinking", "thinking_delta", {"thinking": "", "signature": ""}),
                "text": ("text", "text_delta", {"text": ""}),
                "tool_use": ("partial_json", "input_json_delta", {"input": {}}),
            }[block["type"]]
            text = block.get(field) or json.dumps(block["input"])
            yield self._event("content_block_start", index=index, content_block=block | empty)
            for piece in (text[:3], text[3:]):
                yield self._event("content_block_delta", index=index, delta={"type": kind, field: piece})
            if "signature" in block:
                delta = {"type": "signature_delta", "signature": SIGNATURE}
                yield self._event("content_block_delta", index=index, delta=delta)
            yield self._event("content_block_stop", index=index)
        end = {name: value for name, value in self.usage.items() if name in ("output_tokens", "iterations")}
        yield self._event("message_delta", delta={"stop_reason": whole["stop_reason"]}, usage=end)
        yield self._event("message_stop")

    def error(self):
        return self._event("error", error={"type": "overloaded_error", "message": "Overloaded"})

    def _event(self, kind, **fields):
        return f"event: {kind}\n".encode() + event({"type": kind} | fields)


class OpenAI(Vendor):
    """Chat Completions, with parallel calls interleaved."""

    usage = {"prompt_tokens": 1000, "completion_tokens": 200, "total_tokens": 1200}  # noqa: RUF012

    def whole(self):
        calls = [
            {"id": id, "type": "function", "function": {"name": name, "arguments": json.dumps(given)}}
            for id, name, given in self.calls
        ]
        whole = completion("m", usage=self.usage, reasoning_content=THOUGHT, tool_calls=calls or None)
        whole["choices"][0]["finish_reason"] = "tool_calls" if calls else "stop"
        return whole

    def pieces(self):
        deltas = [{"role": "assistant", "reasoning_content": THOUGHT}, {"content": "hel"}, {"content": "lo"}]
        for index, (id, name, _) in enumerate(self.calls):
            function = {"name": name, "arguments": "{"}
            deltas.append({"tool_calls": [{"index": index, "id": id, "type": "function", "function": function}]})
        for index, (*_, given) in enumerate(self.calls):
            deltas.append({"tool_calls": [{"index": index, "function": {"arguments": json.dumps(given)[1:]}}]})
        yield from (event(chunk(delta)) for delta in deltas)
        yield event(chunk(finish="tool_calls" if self.calls else "stop"))
        yield event(chunk(choices=[], usage=self.usage))
        yield event("[DONE]")

    def error(self):
        return event({"error": {"type": "server_error", "message": "Overloaded"}})


class Gemini(Vendor):
    usage = {"promptTokenCount": 1000, "candidatesTokenCount": 150, "thoughtsTokenCount": 50}  # noqa: RUF012

    def whole(self):
        return self._reply([{"text": "hello"}, *self._calls()], finishReason="STOP")

    def pieces(self):
        yield event(self._reply([{"text": "hel"}]))
        yield event(self._reply([{"text": "lo"}, *self._calls()], finishReason="STOP"))

    def error(self):
        return event({"error": {"code": 503, "status": "UNAVAILABLE", "message": "Overloaded"}})

    def _calls(self):
        parts = [{"functionCall": {"name": name, "args": given}} for _, name, given in self.calls]
        return [part | {"thoughtSignature": SIGNATURE} for part in parts[:1]] + parts[1:]

    def _reply(self, parts, **end):
        candidate = {"index": 0, "content": {"role": "model", "parts": parts}} | end
        return {"candidates": [candidate], "usageMetadata": self.usage | {"totalTokenCount": 1200}}


class Ollama(Vendor):
    content_type = "application/x-ndjson"
    usage = {"prompt_eval_count": 1000, "eval_count": 200}  # noqa: RUF012

    def whole(self):
        return self._reply("hello", self.calls, done=True, done_reason="stop", **self.usage)

    def pieces(self):
        end = self._reply("", done=True, done_reason="stop", **self.usage)
        for reply in (self._reply("hel"), self._reply("lo"), *(self._reply("", [call]) for call in self.calls), end):
            yield json.dumps(reply).encode() + b"\n"

    def error(self):
        return b'{"error": "Overloaded"}\n'

    def _reply(self, text, calls=(), **end):
        message = {"role": "assistant", "content": text}
        if calls:
            message["tool_calls"] = [{"function": {"name": name, "arguments": given}} for _, name, given in calls]
        return {"model": "m", "created_at": "2026-01-01T00:00:00Z", "message": message, "done": False} | end


class Bedrock(Vendor):
    """The Converse API."""

    content_type = "application/vnd.amazon.eventstream"
    usage = {"inputTokens": 1000, "outputTokens": 200, "totalTokens": 1200}  # noqa: RUF012

    def whole(self):
        content = [
            {"reasoningContent": {"reasoningText": {"text": THOUGHT, "signature": SIGNATURE}}},
            {"text": "hello"},
        ]
        content += [{"toolUse": {"toolUseId": id, "name": name, "input": given}} for id, name, given in self.calls]
        stop = "tool_use" if self.calls else "end_turn"
        return {
            "output": {"message": {"role": "assistant", "content": content}},
            "stopReason": stop,
            "usage": self.usage,
        }

    def pieces(self):
        yield self._frame("messageStart", role="assistant")
        thinking = [{"reasoningContent": {"text": THOUGHT}}, {"reasoningContent": {"signature": SIGNATURE}}]
        for index, deltas in enumerate([thinking, [{"text": "hel"}, {"text": "lo"}]]):
            yield from (self._frame("contentBlockDelta", contentBlockIndex=index, delta=delta) for delta in deltas)
            yield self._frame("contentBlockStop", contentBlockIndex=index)
        for index, (id, name, given) in enumerate(self.calls, 2):
            at = {"contentBlockIndex": index}
            yield self._frame("contentBlockStart", **at, start={"toolUse": {"toolUseId": id, "name": name}})
            yield self._frame("contentBlockDelta", **at, delta={"toolUse": {"input": json.dumps(given)}})
            yield self._frame("contentBlockStop", **at)
        yield self._frame("messageStop", stopReason=self.whole()["stopReason"])
        yield self._frame("metadata", usage=self.usage, metrics={"latencyMs": 1})

    def error(self):
        return self._frame("serviceUnavailableException", "exception", message="Overloaded")

    def _frame(self, name, kind="event", **payload):
        fields = {":message-type": kind, f":{kind}-type": name, ":content-type": "application/json"}
        headers = b"".join(
            bytes([len(key)]) + key.encode() + struct.pack(">BH", 7, len(value)) + value.encode()
            for key, value in fields.items()
        )
        body = json.dumps(payload).encode()
        prelude = struct.pack(">II", len(headers) + len(body) + 16, len(headers))
        frame = prelude + struct.pack(">I", zlib.crc32(prelude)) + headers + body
        return frame + struct.pack(">I", zlib.crc32(frame))
