"""The soak's simulated provider, which keeps its own count of what it bills, and the agent that its searches run."""

import asyncio
import json
import re
import socket
import time
import zlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import aiohttp
from aiohttp import web
from overhead_servers import chat_replies, messages_replies, responses_replies


class Model(NamedTuple):
    """Prices are in dollars per million tokens."""

    provider: str
    input_price: int
    output_price: int
    skill: float


MODELS = {
    "large": Model("openai", 5, 20, 0.80),
    "medium": Model("anthropic", 3, 15, 0.78),
    "small": Model("chat_only", 2, 8, 0.74),
    "judge": Model("openai", 1, 4, 0),
}
ROLES = ("planner", "solver")
SIGNATURE = re.compile(r"served:(\w+):(\w+):")
"""Every reply names the model and the protocol that served it, so that clients need not trust the gateway's headers."""
_REPLIES = {"completions": chat_replies, "messages": messages_replies, "responses": responses_replies}
_PIECES = 8
_INPUTS, _OUTPUTS, _STRIDE = 2000, 500, 618_033
"""The stride has no factor in common with the million pairs of counts, so it visits each once."""


@dataclass(slots=True)
class Bill:
    """A call that the provider took. No two have the same token counts, which ties each to its trace."""

    model: str
    input_tokens: int
    output_tokens: int
    port: int
    """The caller's end of the connection."""
    began: float
    ended: float

    @property
    def cost_nano(self) -> int:
        model = MODELS[self.model]
        return 1000 * (self.input_tokens * model.input_price + self.output_tokens * model.output_price)


class Provider:
    """Speaks all three protocols. It bills a call in full once it has taken it, even if the caller goes away."""

    def __init__(self, random: Random, http: aiohttp.ClientSession, url: str) -> None:
        self.url = url
        self.bills: list[Bill] = []
        self.trials = 0
        """Those that the agent ran to their end."""
        self._random = random
        self._http = http

    async def answer(self, request: web.Request) -> web.StreamResponse:
        port = request.transport.get_extra_info("peername")[1] if request.transport else 0
        body, protocol = await request.json(), request.path.rpartition("/")[2]
        outputs, inputs = divmod(len(self.bills) * _STRIDE % (_INPUTS * _OUTPUTS), _INPUTS)
        bill = Bill(body["model"], 200 + inputs, 20 + outputs, port, time.time(), time.time())
        self.bills.append(bill)
        text = self._verdict(body) if bill.model == "judge" else f"served:{bill.model}:{protocol}:{len(self.bills)}"
        replies, seconds = _REPLIES[protocol](text), self._random.uniform(0.2, 0.8)
        try:
            if not body.get("stream"):
                await asyncio.sleep(seconds)
                return web.Response(body=_billed(replies.whole, bill), content_type="application/json")
            stream = web.StreamResponse(headers={"content-type": "text/event-stream"})
            with suppress(ConnectionError):
                await stream.prepare(request)
                await stream.write(_billed(replies.start + replies.piece(text), bill))
                for _ in range(_PIECES):
                    await asyncio.sleep(seconds / _PIECES)
                    await stream.write(_billed(replies.piece(" "), bill))
                await stream.write_eof(_billed(replies.end, bill))
            return stream
        finally:
            bill.ended = time.time()

    async def run_trial(self, request: web.Request) -> web.Response:
        """Calls each role once. The more skilled the combo, the more items it solves."""
        trial, skill = await request.json(), 1.0
        headers = {"authorization": f"Bearer {trial['api_key']}"}
        for role in ROLES:
            body = {"model": f"searched/{role}", "messages": [{"role": "user", "content": trial["input"]}]}
            try:
                async with self._http.post(f"{trial['base_url']}/chat/completions", json=body, headers=headers) as got:
                    served = SIGNATURE.search(await got.text())
            except aiohttp.ClientError:
                served = None
            if served is None:
                return web.Response(status=503)
            skill *= MODELS[served[1]].skill
        self.trials += 1
        return web.json_response({"output": float(zlib.crc32(trial["input"].encode()) % 100 < 100 * skill)})

    def _verdict(self, body: dict[str, object]) -> str:
        """Of a pair of replies it mostly prefers the more skilled model's. A session gets a random score."""
        skills = [MODELS[model].skill for model, _ in SIGNATURE.findall(json.dumps(body).partition("## Reply A")[2])]
        score = skills[0] + self._random.gauss(0, 0.1) > skills[1] if len(skills) == 2 else self._random.random()
        return json.dumps({"reason": "Simulated.", "score": float(score)})


def _billed(reply: bytes, bill: Bill) -> bytes:
    """Puts the bill's model and tokens into a canned reply."""
    counts = {b"prompt|input": bill.input_tokens, b"completion|output": bill.output_tokens}
    for names, count in (counts | {b"total": sum(counts.values())}).items():
        reply = re.sub(rb'("(?:%s)_tokens": )\d+' % names, rb"\g<1>%d" % count, reply)
    return reply.replace(b'"simulated"', b'"%s"' % bill.model.encode())


@asynccontextmanager
async def serving(random: Random) -> AsyncIterator[Provider]:
    listening = socket.create_server(("127.0.0.1", 0), backlog=1024)
    async with aiohttp.ClientSession() as http:
        provider, app = Provider(random, http, f"http://127.0.0.1:{listening.getsockname()[1]}"), web.Application()
        app.router.add_post("/agent", provider.run_trial)
        app.router.add_post("/v1/{route:.*}", provider.answer)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=2)
        await runner.setup()
        await web.SockSite(runner, listening).start()
        try:
            yield provider
        finally:
            await runner.cleanup()
