"""A mock provider and a planner-solver agent, on one loopback server."""

import asyncio
import json
import socket
import threading
from dataclasses import dataclass

import aiohttp
from aiohttp import web

USAGE = {"prompt_tokens": 1000, "completion_tokens": 200, "total_tokens": 1200}


@dataclass
class Received:
    headers: dict
    raw: bytes
    body: dict


def completion(model, text="hello", usage=USAGE, **message):
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": text, **message}}
    return {"id": "c1", "object": "chat.completion", "created": 1, "model": model, "choices": [choice], "usage": usage}


def chunk(delta=None, finish=None, **fields):
    choices = [{"index": 0, "delta": delta or {}, "finish_reason": finish}]
    return {"id": "c1", "object": "chat.completion.chunk", "created": 1, "model": "m", "choices": choices} | fields


def event(value, end="\n\n"):
    return f"data: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}{end}".encode()


async def open_stream(request):
    response = web.StreamResponse(headers={"content-type": "text/event-stream"})
    await response.prepare(request)
    return response


async def say(request, body, text="hello", usage=USAGE):
    """Answers as OpenAI does: a stream reports its usage only when asked."""
    if not body.get("stream"):
        return web.json_response(completion(body["model"], text, usage))
    response = await open_stream(request)
    for letter in text:
        await response.write(event(chunk({"content": letter})))
    await response.write(event(chunk(finish="stop")))
    if body.get("stream_options", {}).get("include_usage"):
        await response.write(event(chunk(choices=[], usage=usage)))
    await response.write(event("[DONE]"))
    return response


class Provider:
    """`answer(request, body)` makes each reply; tests replace it."""

    def __init__(self):
        self.reset()
        self._socket = socket.create_server(("127.0.0.1", 0), backlog=1024)
        self.url = f"http://127.0.0.1:{self._socket.getsockname()[1]}"
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._wait(self._start())

    def reset(self):
        self.answer = say
        self.received = []
        self.trials = []
        self.in_flight = self.most_in_flight = 0

    def close(self):
        self._wait(self._http.close())
        self._wait(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()

    def _wait(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _start(self):
        app = web.Application(client_max_size=2**27)
        app.router.add_post("/agent", self._agent)
        app.router.add_post("/{path:.*}", self._model)
        self._http = aiohttp.ClientSession()
        self._runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1, access_log=None)
        await self._runner.setup()
        await web.SockSite(self._runner, self._socket).start()

    async def _model(self, request):
        raw = await request.read()
        self.received.append(Received({k.lower(): v for k, v in request.headers.items()}, raw, json.loads(raw)))
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            return await self.answer(request, json.loads(raw))
        finally:
            self.in_flight -= 1

    async def _agent(self, request):
        trial = await request.json()
        self.trials.append(trial | {"headers": dict(request.headers)})
        text = trial["input"]
        for role in ("planner", "solver"):
            body = {"model": f"research/{role}", "messages": [{"role": "user", "content": f"{role} {text}"}]}
            url, headers = f"{trial['base_url']}/chat/completions", {"authorization": f"Bearer {trial['api_key']}"}
            try:
                async with self._http.post(url, json=body, headers=headers) as response:
                    text = (await response.json())["choices"][0]["message"]["content"]
            except (aiohttp.ClientError, KeyError):
                return web.Response(status=500, text="the model call failed")
        return web.json_response({"output": text})


class Team:
    """Models for that agent. Of every ten items, a pair solves as many as `skill` gives it, and else two."""

    def __init__(self, skill, usage=USAGE, delay=0.0):
        self.skill, self.usage, self.delay = skill, usage, delay
        self.solved = []

    async def __call__(self, request, body):
        role, *rest = body["messages"][-1]["content"].split()
        await asyncio.sleep(self.delay)
        if role == "planner":
            return await say(request, body, f"{body['model']} {rest[0]}", self.usage)
        if role != "solver":
            return await say(request, body)
        planner, item = rest
        self.solved.append((planner, body["model"], item))
        right = int(item) % 10 < self.skill.get((planner, body["model"]), 2)
        return await say(request, body, f"answer {item}" if right else "no idea", self.usage)
