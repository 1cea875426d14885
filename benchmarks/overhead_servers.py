"""The servers that the overhead benchmark needs beside the gateways.

python overhead_servers.py upstream PORT         a simulated provider, and an agent for evals
python overhead_servers.py bare PORT UPSTREAM    the least that an ASGI proxy can do
"""

import asyncio
import json
import sys
import time
import zlib
from collections.abc import Callable
from typing import Any, NamedTuple

import aiohttp
import msgspec
import uvicorn

CHUNKS = 100
USAGE = {"prompt_tokens": 500, "completion_tokens": CHUNKS, "total_tokens": 500 + CHUNKS}
HEAD = {"id": "chatcmpl-1", "created": 1, "model": "simulated"}


def chunk(text: str | None, **fields: Any) -> bytes:
    choice = {"index": 0, "delta": {"content": text} if text else {}, "finish_reason": None if text else "stop"}
    return (
        b"data: %s\n\n" % json.dumps(HEAD | {"object": "chat.completion.chunk", "choices": [choice]} | fields).encode()
    )


def completion(text: str) -> bytes:
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    return json.dumps(HEAD | {"object": "chat.completion", "choices": [choice], "usage": USAGE}).encode()


def event(kind: str, **fields: Any) -> bytes:
    return b"event: %s\ndata: %s\n\n" % (kind.encode(), json.dumps({"type": kind} | fields).encode())


class Replies(NamedTuple):
    """One protocol's whole reply, and its stream: the start, the event for a piece of text, and the end."""

    whole: bytes
    start: bytes
    piece: Callable[[str], bytes]
    end: bytes


def chat_replies(text: str) -> Replies:
    return Replies(
        completion(text), b"", chunk, chunk(None) + chunk(None, choices=[], usage=USAGE) + b"data: [DONE]\n\n"
    )


def messages_replies(text: str) -> Replies:
    usage = {"input_tokens": 500, "output_tokens": CHUNKS}
    head = {"id": "msg_1", "type": "message", "role": "assistant", "model": "simulated", "usage": usage}
    return Replies(
        json.dumps(head | {"content": [{"type": "text", "text": text}], "stop_reason": "end_turn"}).encode(),
        event("message_start", message=head | {"content": []})
        + event("content_block_start", index=0, content_block={"type": "text", "text": ""}),
        lambda piece: event("content_block_delta", index=0, delta={"type": "text_delta", "text": piece}),
        event("content_block_stop", index=0)
        + event("message_delta", delta={"stop_reason": "end_turn"}, usage=usage)
        + event("message_stop"),
    )


def responses_replies(text: str) -> Replies:
    part = {"type": "output_text", "text": text, "annotations": []}
    item = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": [part]}
    head = {"id": "resp_1", "object": "response", "created_at": 1, "model": "simulated"}
    head |= {"status": "in_progress", "output": []}
    usage = {"input_tokens": 500, "output_tokens": CHUNKS, "total_tokens": 500 + CHUNKS}
    done = head | {"status": "completed", "output": [item], "usage": usage}
    place = {"item_id": "msg_1", "output_index": 0, "content_index": 0}
    return Replies(
        json.dumps(done).encode(),
        event("response.created", response=head)
        + event("response.output_item.added", output_index=0, item=item | {"content": []}),
        lambda piece: event("response.output_text.delta", **place, delta=piece),
        event("response.output_item.done", output_index=0, item=item) + event("response.completed", response=done),
    )


class Fields(msgspec.Struct):
    model: str = ""
    stream: bool = False
    user: str = ""
    max_tokens: int = 0
    """Taken as the milliseconds between a stream's chunks, since every proxy passes it on."""
    max_output_tokens: int = 0
    """The same, in Responses."""


async def body_of(receive: Any) -> bytes:
    parts = [await receive()]
    while parts[-1].get("more_body"):
        parts.append(await receive())
    return b"".join(part.get("body", b"") for part in parts)


async def start(send: Any, status: int, kind: bytes, length: int | None = None) -> None:
    sized = [] if length is None else [(b"content-length", b"%d" % length)]
    await send({"type": "http.response.start", "status": status, "headers": [(b"content-type", kind), *sized]})


async def whole(send: Any, status: int, body: bytes) -> None:
    await start(send, status, b"application/json", len(body))
    await send({"type": "http.response.body", "body": body})


class Upstream:
    def __init__(self) -> None:
        text = "word " * CHUNKS
        self._chat = chat_replies(text)
        self._others = {"/v1/messages": messages_replies(text), "/v1/responses": responses_replies(text)}
        self._http: aiohttp.ClientSession | None = None

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        body, replies = await body_of(receive), self._others.get(scope["path"], self._chat)
        if scope["path"] == "/agent":
            await whole(send, 200, await self._trial(json.loads(body)))
        elif (fields := msgspec.json.decode(body or b"{}", type=Fields)).stream:
            await start(send, 200, b"text/event-stream")
            for number in range(CHUNKS):
                # Each chunk says when it left, so that the client can tell whether it was held back.
                piece = (b"" if number else replies.start) + replies.piece(f"@{time.time():.6f}@")
                await send({"type": "http.response.body", "body": piece, "more_body": True})
                await asyncio.sleep((fields.max_tokens or fields.max_output_tokens) / 1000)
            await send({"type": "http.response.body", "body": replies.end})
        elif fields.user == "replayed" or fields.model == "judge":
            await asyncio.sleep(0.1)
            verdict = json.dumps({"reason": "By chance.", "score": zlib.crc32(body) % 2})
            await whole(send, 200, completion(verdict if fields.model == "judge" else f"{fields.model} " * CHUNKS))
        else:
            await asyncio.sleep(0.1 if fields.user == "trial" else 0)
            await whole(send, 200, replies.whole)

    async def _trial(self, trial: dict[str, Any]) -> bytes:
        """Five roles, each of which takes 0.1 s. The score depends on the combo and the item."""
        self._http = self._http or aiohttp.ClientSession()
        skill = 0
        for role in range(5):
            body = {"model": f"searched/role{role}", "messages": [], "user": "trial"}
            headers = {"authorization": f"Bearer {trial['api_key']}"}
            async with self._http.post(f"{trial['base_url']}/chat/completions", json=body, headers=headers) as reply:
                skill += zlib.crc32(f"{role}{reply.headers.get('x-rolecast-model')}".encode()) % 20
        return json.dumps({"output": float(zlib.crc32(trial["input"].encode()) % 100 < skill)}).encode()


class Bare:
    """Replaces the model's name and relays the bytes."""

    def __init__(self, upstream: str) -> None:
        self._url = f"{upstream}/v1/chat/completions"
        self._http: aiohttp.ClientSession | None = None

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        self._http = self._http or aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))
        fields = msgspec.json.decode(await body_of(receive) or b"{}") | {"model": "simulated"}
        headers = {"content-type": "application/json"}
        async with self._http.post(self._url, data=msgspec.json.encode(fields), headers=headers) as reply:
            if not fields.get("stream"):
                await whole(send, reply.status, await reply.read())
                return
            await start(send, reply.status, b"text/event-stream")
            async for piece in reply.content.iter_any():
                await send({"type": "http.response.body", "body": piece, "more_body": True})
            await send({"type": "http.response.body", "body": b""})


if __name__ == "__main__":
    app = Upstream() if sys.argv[1] == "upstream" else Bare(sys.argv[3])
    options = {"lifespan": "off", "log_level": "warning", "backlog": 4096, "timeout_keep_alive": 600}
    uvicorn.run(app, port=int(sys.argv[2]), interface="asgi3", **options)
