"""Plays a provider's stream, in given pieces, through translation and the relay to a client. It opens no socket."""

import asyncio
import json
import re
from types import SimpleNamespace

from live_world import AGENT, settings_for

from rolecast.router.http.asgi import Departure
from rolecast.router.http.call import ProxiedCall
from rolecast.router.http.relay import Relay
from rolecast.router.response import Response, Stream
from rolecast.router.sessions.routing import Routing
from rolecast.router.upstream.dispatch import Dispatcher

from .direct import PROTOCOLS, model, posting_to
from .random_requests import random_answer
from .strict.recordings import HEADERS
from .strict.server import KINDS

MODELS = {
    "chat": model("deepseek", "deepseek-v4-pro"),
    "messages": model("anthropic", "claude-opus-5-5"),
    "responses": model("openai", "gpt-5.5-pro"),
}
"""For each protocol, a model that thinks, and takes calls only in that protocol."""
_CHAT_MODELS = [
    MODELS["chat"],
    *[model("openai", "gpt-4o")] * 3,
    model("groq", "openai/gpt-oss-20b"),
    model("mistral", "mistral-small-2603"),
]
"""Their streams differ in where the usage and the thinking stand."""
_ROUTING = Routing(settings_for({"solver": "a"}), {})
_MADE_UP = re.compile(rb'(?<=rolecast)[0-9a-f]{16}|(?<=_)[0-9a-f]{24}"|"created(_at)?":\d+')


def request_in(protocol):
    history = {"input" if protocol == "responses" else "messages": [{"role": "user", "content": "Hi"}]}
    limit = {"max_tokens": 4000} if protocol == "messages" else {}
    return PROTOCOLS[protocol].parse(json.dumps({"model": "agent/solver", "stream": True} | history | limit).encode())


async def random_stream(random, protocol):
    """The events of a simulated vendor's answer, with their text in UTF-8."""
    writer = random.choice(_CHAT_MODELS) if protocol == "chat" else MODELS[protocol]
    vendor = next(kind() for kind in KINDS if kind.name == writer.provider)
    vendor.say(random_answer(random, ["f", "g"]))
    await posting_to({vendor.name: vendor})(writer, request_in(protocol), HEADERS, None)
    return [_in_utf8(frame) for frame in vendor.exchanges[0].reply.frames]


def _in_utf8(frame):
    head, _, data = frame.partition("data: ")
    data = data if data.startswith("[DONE]") else json.dumps(json.loads(data), ensure_ascii=False) + "\n\n"
    return f"{head}data: {data}".encode("utf-8", "backslashreplace")


def random_pieces(random, data, most_cuts=200):
    cuts = sorted(random.sample(range(1, len(data) or 1), min(len(data[1:]), random.choice([1, 3, most_cuts]))))
    return [data[start:stop] for start, stop in zip([0, *cuts], [*cuts, len(data)], strict=True)]


async def relayed(client, provider, pieces):
    """The bytes that the client got, less the ids and times that the gateway made up, and what was traced."""
    sent, traces = [], []

    async def chunks():
        for piece in pieces:
            yield piece

    async def post(*_):
        return Response(200, [], stream=Stream(chunks(), lambda: asyncio.sleep(0)))

    async def record(call):
        traces.append((call.outcome, call.usage, call.cost_nano, call.estimated))

    async def send(message):
        sent.append(message.get("body", b""))

    upstream = SimpleNamespace(send=lambda *call, context: Dispatcher(post).send(*call))
    gateway = SimpleNamespace(upstream=upstream, record=record, clock=lambda: 0.0)
    call = ProxiedCall(gateway, _ROUTING, request_in(client), AGENT, "solver", None, named=MODELS[provider])
    await Relay(call, send).run({}, Departure())
    [trace] = traces
    return _MADE_UP.sub(b"", b"".join(sent)), trace
