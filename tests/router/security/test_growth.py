"""What grows with a client's or a provider's input, apart from its bytes, is counted or has a limit."""

import asyncio
import json
from dataclasses import replace

import pytest
from aiohttp import web

from rolecast.config.prices import Usage
from rolecast.config.schema import Limits
from rolecast.controller.api import sessions
from rolecast.router.errors import ApiError
from rolecast.router.http.parsed_memory import hold_more, parsed_memory
from rolecast.router.memory import MIB, InFlight, Share
from rolecast.router.protocols import blocks
from rolecast.router.protocols.advising import memory as advisor_memory
from rolecast.router.protocols.registry import ENDPOINTS
from rolecast.router.sessions import pinning
from support.gateway import HELLO, Gateway, config_for, share
from support.provider import Provider, say

BY_PATH = {each.path: each for each in ENDPOINTS}
CHAT, MESSAGES, RESPONSES = (BY_PATH[path] for path in ("chat/completions", "messages", "responses"))
TINY = [{}] * 30_000


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    provider = Provider()
    config = config_for(provider, roles={"solver": ["large"]}) | {
        "limits": {"event_mb": 1},
        "traces": {"content": "all"},
    }
    config["providers"]["mock"]["responses"] = False
    config["models"]["advised"] = config["models"]["large"] | {"advisor": {"model": "small"}}
    yield from share(Gateway(tmp_path_factory.mktemp("growth"), config).start(), provider)


def request_to(endpoint, **fields):
    return endpoint.parse(json.dumps({"model": "research/solver"} | fields).encode())


def test_only_calls_that_keep_their_values_parsed_are_charged_for_them(shared):
    models = shared[0].server.gateway.settings.models
    chat = request_to(CHAT, messages=HELLO, tools=TINY)

    assert parsed_memory(chat, models["large"]) == 0
    assert parsed_memory(chat, models["advised"]) > 4 * MIB
    assert parsed_memory(request_to(RESPONSES, input="hello", tools=TINY), models["large"]) > 4 * MIB
    assert parsed_memory(request_to(RESPONSES, input=TINY), models["large"]) < 1000


def test_a_body_that_litellm_could_never_carry_in_the_memory_gets_413(shared):
    carried = replace(shared[0].server.gateway.settings.models["large"], protocol="litellm")

    async def hold():
        with Share(InFlight(lambda: Limits(in_flight_mb=8))):
            await hold_more(parsed_memory(request_to(CHAT, messages=TINY), carried), carried)

    with pytest.raises(ApiError, match=r"raise `limits\.in_flight_mb`") as refusal:
        asyncio.run(hold())
    assert refusal.value.status == 413


def test_a_body_has_at_most_256_fields(shared):
    reply = shared[0].call(**{f"field{number}": 0 for number in range(255)})

    assert reply.status_code == 400
    assert "at most 256 fields" in reply.json()["error"]["message"]


@pytest.mark.parametrize(
    ("path", "delta", "count", "said"),
    [
        ("messages", {"reasoning_details": [{"data": "x", "more": [{}] * 1000}]}, 200, "over 1 MiB to translate"),
        ("chat/completions", {"content": "🙂" + "x" * 10_000}, 60, "text of over 0.25 MiB"),
        ("chat/completions", {"content": "x" * 10_000}, 60, "[DONE]"),
        ("messages", {"content": "x" * 10_000}, 60, "text of over 0.25 MiB"),
    ],
    ids=["hidden state", "wide text", "narrow text", "translated text"],
)
def test_what_a_stream_keeps_has_a_limit(shared, path, delta, count, said):
    gateway, provider = shared

    async def stream(request, _):
        response = web.StreamResponse(headers={"content-type": "text/event-stream"})
        await response.prepare(request)
        for _ in range(count):
            await response.write(b"data: %s\n\n" % json.dumps({"choices": [{"index": 0, "delta": delta}]}).encode())
            await asyncio.sleep(0.001)
        await response.write(b"data: [DONE]\n\n")
        return response

    provider.answer = stream
    body = {"model": "research/solver", "max_tokens": 5, "messages": HELLO, "stream": True}

    assert said in gateway.http.post(f"/v1/{path}", json=body).text[-300:]
    provider.answer = say


def calls(*each):
    return {"choices": [{"delta": {"tool_calls": list(each)}}]}


def test_a_reply_has_at_most_1000_tool_calls():
    gathered = blocks.Blocks()
    gathered.take({"tool_calls": [{"index": number} for number in range(1000)]})

    with pytest.raises(ValueError, match="over 1000 tool calls"):
        gathered.take({"tool_calls": [{"index": 1000}]})


def test_the_arguments_of_a_call_that_others_wait_for_are_not_parsed_at_every_chunk(monkeypatch):
    parsed, arguments_of = [], blocks.arguments_of
    monkeypatch.setattr(blocks, "arguments_of", lambda block: parsed.append(1) or arguments_of(block))
    _, writer = MESSAGES.to_pivot({"model": "m", "max_tokens": 5, "messages": HELLO}, 0)
    first, second = ({"index": n, "id": f"c{n}", "function": {"name": "f", "arguments": '{"a": ['}} for n in (0, 1))

    events = writer.take(calls(first, second), None)
    for index, piece in [(0, "{}"), *[(0, ",{}")] * 500, (0, "]}"), (1, "]}")]:
        events += writer.take(calls({"index": index, "function": {"arguments": piece}}), None)
    events += writer.end(Usage(1, 1))

    assert len(parsed) < 100
    assert events.count(b"event: content_block_stop") == 2


def test_pins_with_long_tags_leave_the_cache_sooner_and_still_hold(shared, monkeypatch):
    monkeypatch.setattr(pinning, "_CACHE_BYTES", 10_000)
    gateway, tags = shared[0], ",".join(f"{number}{'x' * 90}" for number in range(16))
    body = {"model": "research/solver", "messages": HELLO}

    for number in range(8):
        headers = {"x-session-id": f"s{number}", "x-rolecast-tags": tags}
        gateway.http.post("/v1/chat/completions", json=body, headers=headers).raise_for_status()

    assert len(gateway.server.gateway.pinner._cache) == 4
    gateway.call("s0")
    assert [len(call["tags"]) for call in gateway.session("s0")["calls"]] == [16, 16]


def test_the_advisors_memory_is_bounded_in_bytes():
    memory = advisor_memory.AdvisorMemory()

    for number in range(30):
        memory.keep(f"r{number}", advisor_memory.Continuation("x" * MIB, ()))

    assert list(memory.continuations) == [f"r{number}" for number in range(7, 30)]


@pytest.mark.parametrize(("limit", "value"), [("_MOST_CALLS", 2), ("_MOST_TEXT", 2500)])
def test_a_long_session_comes_in_pages_that_each_have_its_whole_totals(shared, monkeypatch, limit, value):
    gateway = shared[0]
    for number in range(5):
        gateway.call(limit, messages=[{"role": "user", "content": str(number) * 1000}])
    whole = gateway.session(limit)
    monkeypatch.setattr(sessions, limit, value)

    pages = [gateway.session(f"{limit}?offset={offset}") for offset in (0, 2, 4)]

    assert [page.pop("next_offset", None) for page in pages] == [2, 4, None]
    assert [call for page in pages for call in page.pop("calls")] == whole.pop("calls")
    assert pages == [whole] * 3
