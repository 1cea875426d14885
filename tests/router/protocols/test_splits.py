"""However a stream's bytes are split, the client gets the same events and the trace the same usage."""

import asyncio
import json
from random import Random
from types import SimpleNamespace

import pytest
from live_world import AGENT, settings_for

from rolecast.router.http.asgi import Departure
from rolecast.router.http.call import ProxiedCall
from rolecast.router.http.relay import Relay
from rolecast.router.protocols.registry import CONVERSATIONS
from rolecast.router.protocols.sse import EventSplitter, data_of
from rolecast.router.response import Response, Stream
from rolecast.router.sessions.routing import Routing
from support.dialects import frame, message_events, response_events
from support.provider import USAGE, chunk, event

CHAT, MESSAGES, RESPONSES = CONVERSATIONS[:3]
PIECES = ("né ", "東京 🙂", "\u2028data: [DONE]\n\n", '"usage"')
ROUTING = Routing(settings_for({"solver": "a"}), {})


def frames(protocol, end):
    if protocol is CHAT:
        chunks = [
            *(chunk({"content": piece}) for piece in PIECES),
            chunk(finish="stop"),
            chunk(choices=[], usage=USAGE),
        ]
        return [event(each, end * 2) for each in (*chunks, "[DONE]")]
    return [frame(each, end) for each in (message_events if protocol is MESSAGES else response_events)(PIECES)]


def relay(protocol, pieces):
    """What the client got, as each event's data, and what was traced."""
    sent, traces = [], []

    async def chunks():
        for piece in pieces:
            yield piece

    async def send_upstream(*_, context):
        return Response(200, [], stream=Stream(chunks(), lambda: asyncio.sleep(0)))

    async def record(call):
        traces.append((call.outcome, call.usage, call.cost_nano, call.estimated))

    async def send(message):
        sent.append(message.get("body", b""))

    gateway = SimpleNamespace(upstream=SimpleNamespace(send=send_upstream), record=record, clock=lambda: 0.0)
    request = protocol.parse(json.dumps({"model": "agent/solver", "messages": [], "stream": True}).encode())
    call = ProxiedCall(gateway, ROUTING, request, AGENT, "solver", None)
    asyncio.run(Relay(call, send).run({}, Departure()))
    return [data for each in EventSplitter().feed(b"".join(sent)) if (data := data_of(each))], traces


@pytest.mark.parametrize("protocol", [CHAT, MESSAGES, RESPONSES], ids=lambda protocol: protocol.name)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"], ids=repr)
def test_whole_and_cut_streams(protocol, end):
    random = Random(0)
    whole = f": a comment{end}{end}".encode().join(frames(protocol, end))
    events, [(outcome, usage, _, estimated)] = relay(protocol, [whole])
    assert (outcome, usage.input_tokens, usage.output_tokens, estimated) == ("ok", 1000, 200, False)
    assert len(events) == len(frames(protocol, end)) - (protocol is CHAT)

    assert relay(protocol, frames(protocol, end)) == relay(protocol, [whole])
    assert relay(protocol, frames(protocol, end)[:4]) == relay(protocol, [b"".join(frames(protocol, end)[:4])])

    for length in [len(whole)] * 10 + random.sample(range(len(whole) // 2), 15):
        data = whole[:length]
        cuts = sorted(random.sample(range(length + 1), min(length, random.choice([1, 10, 200, length]))))
        pieces = [data[start:stop] for start, stop in zip([0, *cuts], [*cuts, length], strict=True)]
        events, traces = relay(protocol, pieces)
        assert (events, traces) == relay(protocol, [data])
        assert (traces[0][0] == "cut") == (b"broke off" in events[-1]) == (length < len(whole))
