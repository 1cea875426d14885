"""What providers say in the Messages and Responses protocols."""

import json

from aiohttp import web

from .provider import open_stream

THINKING = {"type": "thinking", "thinking": "né 東京", "signature": "c2ln\u2028=="}
MESSAGE_USAGE = {"input_tokens": 1000, "output_tokens": 200}


def frame(value, end="\n"):
    return f"event: {value['type']}{end}data: {json.dumps(value, ensure_ascii=False)}{end}{end}".encode()


def message(model="m", content=None, usage=MESSAGE_USAGE, stop_reason="end_turn"):
    content = [{"type": "text", "text": "hello"}] if content is None else content
    head = {"id": "msg_1", "type": "message", "role": "assistant", "model": model}
    return head | {"content": content, "stop_reason": stop_reason, "stop_sequence": None, "usage": usage}


def message_events(pieces=("hel", "lo")):
    deltas = [{"type": "text_delta", "text": piece} for piece in pieces]
    return [
        {"type": "message_start", "message": message("m", [], {"input_tokens": 1000, "output_tokens": 1}, None)},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        {"type": "ping"},
        *({"type": "content_block_delta", "index": 0, "delta": delta} for delta in deltas),
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 200}},
        {"type": "message_stop"},
    ]


def response(model="m", text="hello", status="completed"):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    output = [{"id": "msg_1", "type": "message", "role": "assistant", "status": status, "content": content}]
    head = {"id": "resp_1", "object": "response", "created_at": 1, "model": model, "status": status, "error": None}
    return head | {"output": output, "usage": MESSAGE_USAGE | {"total_tokens": 1200}}


def response_events(pieces=("hel", "lo")):
    whole, where = response(text="".join(pieces)), {"item_id": "msg_1", "output_index": 0, "content_index": 0}
    item = whole["output"][0]
    events = [
        {"type": "response.created", "response": whole | {"status": "in_progress", "output": [], "usage": None}},
        {"type": "response.output_item.added", "output_index": 0, "item": item | {"content": []}},
        {"type": "response.content_part.added", **where, "part": item["content"][0] | {"text": ""}},
        *({"type": "response.output_text.delta", **where, "delta": piece, "logprobs": []} for piece in pieces),
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": whole},
    ]
    return [event | {"sequence_number": number} for number, event in enumerate(events)]


def streaming(events):
    async def answer(request, body):
        stream = await open_stream(request)
        for event in events:
            await stream.write(frame(event))
        return stream

    return answer


async def speak(request, body):
    """Answers in the protocol that the path names."""
    is_messages = "/messages" in request.path
    if request.path.endswith("_tokens"):
        return web.json_response({"input_tokens": 42})
    if body.get("stream"):
        return await streaming(message_events() if is_messages else response_events())(request, body)
    return web.json_response((message if is_messages else response)(body["model"]))
