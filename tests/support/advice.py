"""Simulated executors that call an advisor, and the advisor that they call."""

import json

from aiohttp import web

from .dialects import frame, message, response
from .provider import completion
from .vendors import SIGNATURE, THOUGHT, Anthropic, Gemini, OpenAI, Vendor

ADVICE = "Try the other way."
ASK = ("call_ask", "advisor", {"question": "which way?"})
ADVISOR_USAGE = {"prompt_tokens": 3000, "completion_tokens": 500, "prompt_tokens_details": {"cached_tokens": 1000}}


class Claude(Anthropic):
    usage = Anthropic.usage | {"cache_read_input_tokens": 0, "cache_creation_input_tokens": 0}


class Responses(Vendor):
    """Reasons before its text, and again before its calls."""

    usage = {"input_tokens": 1000, "output_tokens": 200, "total_tokens": 1200}  # noqa: RUF012
    number, text, sealed = 1, "hello", True

    async def __call__(self, request, body):
        self.settings = {name: body.get(name) for name in ("tools", "previous_response_id", "max_output_tokens")}
        return await super().__call__(request, body)

    def whole(self):
        def reasoning(name):
            seal = {"encrypted_content": SIGNATURE} if self.sealed else {}
            return {"type": "reasoning", "id": f"rs_{name}{self.number}", "summary": []} | seal

        whole = response(text=self.text) | self.settings | {"id": f"resp_{self.number}", "usage": self.usage}
        output = [reasoning("text"), whole["output"][0] | {"id": f"msg_{self.number}"}] if self.text else []
        output += [reasoning("calls")] if self.calls else []
        for id, name, given in self.calls:
            call = {"type": "function_call", "id": f"fc_{id}{self.number}", "call_id": id, "name": name}
            output.append(call | {"arguments": json.dumps(given)})
        return whole | {"output": output}

    def pieces(self):
        whole = self.whole()
        events = [("created", {"response": whole | {"status": "in_progress", "output": [], "usage": None}})]
        for index, item in enumerate(whole["output"]):
            at = {"output_index": index, "item_id": item["id"]}
            empty = {name: type(item[name])() for name in ("content", "arguments") if name in item}
            events.append(("output_item.added", {"output_index": index, "item": item | empty}))
            if item["type"] == "message":
                at |= {"content_index": 0}
                events.append(("content_part.added", at | {"part": item["content"][0] | {"text": ""}}))
                events += [("output_text.delta", at | {"delta": piece, "logprobs": []}) for piece in ("hel", "lo")]
            elif item["type"] == "function_call":
                events.append(("function_call_arguments.delta", at | {"delta": item["arguments"]}))
            events.append(("output_item.done", {"output_index": index, "item": item}))
        for number, (kind, fields) in enumerate([*events, ("completed", {"response": whole})]):
            yield frame({"type": f"response.{kind}", "sequence_number": number} | fields)

    def error(self):
        failed = self.whole() | {"status": "failed", "error": {"code": "server_error", "message": "Overloaded"}}
        return frame({"type": "response.failed", "sequence_number": 9, "response": failed})


NATIVE_ASK = {"type": "server_tool_use", "id": "srvtoolu_1", "name": "advisor", "input": {}}
THINKING = {"type": "thinking", "thinking": THOUGHT, "signature": SIGNATURE}
HELLO = {"type": "text", "text": "hello"}


def native_result(**content):
    content = content or {"type": "advisor_redacted_result", "encrypted_content": "c2VhbGVk"}
    return {"type": "advisor_tool_result", "tool_use_id": "srvtoolu_1", "content": content}


class Native(Vendor):
    """Anthropic with its own advisor tool. `iterations` has a `message` or an `advisor_message` for each."""

    def __init__(self, content, stop_reason="end_turn", iterations=("message",), then=None):
        counts = {"input_tokens": 1000, "output_tokens": 200}
        advice = {"input_tokens": 2000, "cache_read_input_tokens": 1000, "output_tokens": 500, "model": "sage-20260101"}
        entries = [{"type": kind} | (counts if kind == "message" else advice) for kind in iterations]
        cache = {"cache_read_input_tokens": 0, "cache_creation_input_tokens": 0}
        usage = cache | {"input_tokens": 1000, "output_tokens": 200 * iterations.count("message")}
        super().__init__(usage=usage | {"iterations": entries}, then=then)
        self.content, self.stop_reason = content, stop_reason

    def whole(self):
        return message("m", self.content, self.usage, self.stop_reason)

    def pieces(self):
        start = message("m", [], {"input_tokens": 1000, "output_tokens": 1}, None)
        yield frame({"type": "message_start", "message": start})
        for index, block in enumerate(self.content):
            yield frame({"type": "content_block_start", "index": index, "content_block": block})
            yield frame({"type": "content_block_stop", "index": index})
        yield frame({"type": "message_delta", "delta": {"stop_reason": self.stop_reason}, "usage": self.usage})
        yield frame({"type": "message_stop"})


async def advise(request, body):
    if request.path.endswith("/messages"):
        usage = {"input_tokens": 2000, "cache_read_input_tokens": 1000, "output_tokens": 500}
        return web.json_response(message("sage", [{"type": "text", "text": ADVICE}], usage))
    return web.json_response(completion("sage", ADVICE, ADVISOR_USAGE))


class Script:
    """Answers the executor's rounds in turn, the last one for ever: each is its tool calls, or an answer."""

    def __init__(self, *rounds, advisor=advise):
        self.rounds, self.advisor = rounds, advisor
        self.executed, self.consulted = [], []

    async def __call__(self, request, body):
        if "You advise another model" in json.dumps(body):
            self.consulted.append(body)
            return await self.advisor(request, body)
        self.executed.append(body)
        step = self.rounds[min(len(self.executed), len(self.rounds)) - 1]
        if not callable(step):
            step = vendor_at(request.path)(step)
        if isinstance(step, Responses):
            step.number = len(self.executed)
        return await step(request, body)


def vendor_at(path):
    ends = {"/messages": Claude, "/responses": Responses, "generateContent": Gemini, "GenerateContent": Gemini}
    return next((vendor for end, vendor in ends.items() if end in path), OpenAI)
