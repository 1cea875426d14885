"""The sharing of memory among calls, and the limits on replies that reach no client's connection directly."""

import asyncio
import gc
import json
import time
import weakref
from contextlib import closing
from dataclasses import replace

import pytest
from scaling_provider import Provider, request_body

from rolecast.config.schema import Limits
from rolecast.router import memory
from rolecast.router.json_size import values_size
from rolecast.router.memory import MIB, InFlight, Share
from rolecast.router.metering.tracing import CallPurpose
from rolecast.router.translation import load_litellm
from rolecast.router.upstream.client import Upstream
from rolecast.router.upstream.direct import call_candidate
from support.gateway import HELLO, Gateway, config_for, share

CHAT = "/v1/chat/completions"


@pytest.fixture(scope="module")
def sized(tmp_path_factory):
    load_litellm()
    provider = Provider()
    config = config_for(provider, roles={"solver": ["large"], "carried": ["carried"]})
    config["models"]["large"]["fallback"] = ["small"]
    here = {"api_base": f"{provider.url}/v1", "api_key": "sk-carried"}
    config["models"]["carried"] = {"litellm": "deepseek/m", "params": here, "price": {"input": 1, "output": 1}}
    config["models"]["vectors"] = config["models"]["carried"] | {"litellm": "openai/text-embedding-3-small"}
    config["limits"] = {"in_flight_mb": 16, "reply_mb": 4, "event_mb": 1}
    yield from share(Gateway(tmp_path_factory.mktemp("sized"), config).start(), provider)


def shares(count):
    in_flight = InFlight(lambda: Limits(in_flight_mb=80))
    return in_flight, *(Share(in_flight) for _ in range(count))


def test_a_call_that_finds_no_room_in_time_is_refused_and_holds_nothing(monkeypatch):
    monkeypatch.setattr(memory, "WAIT_S", 0.01)
    in_flight, first, second, small = shares(3)

    assert first.take("request", 500 * MIB)
    assert not asyncio.run(second.wait_for("request", 11 * MIB))
    assert small.take("request", 4 * MIB)
    assert in_flight.used == 64 * MIB
    for each in (first, second, small):
        each.close()
    assert in_flight.used == 0


def test_of_two_calls_that_wait_for_each_other_one_gives_way_at_once():
    async def run():
        _, first, second = shares(2)
        assert all(each.take("reply", 30 * MIB) for each in (first, second))
        waiting = asyncio.create_task(first.wait_for("reply", 50 * MIB))
        await asyncio.sleep(0)
        assert not await asyncio.wait_for(second.wait_for("reply", 50 * MIB), 5)
        second.close()
        assert await waiting

    asyncio.run(run())


def test_new_calls_leave_room_for_the_replies_under_way():
    _, streaming, *others = shares(31)
    assert streaming.take("reply", MIB)

    assert sum(each.take("request", 3 * MIB) for each in others) == 24
    assert streaming.take("reply", 4 * MIB)


def test_full_queues_take_up_to_half_of_the_room_and_give_it_back():
    async def run():
        in_flight, ordinary, large = shares(2)
        in_flight.set_aside(500 * MIB)
        assert ordinary.take("request", 20 * MIB)
        waiting = asyncio.create_task(large.wait_for("request", 20 * MIB))
        await asyncio.sleep(0)
        assert not waiting.done()
        in_flight.set_aside(0)
        assert await waiting
        assert in_flight.used == 40 * MIB

    asyncio.run(run())


def test_ended_calls_that_a_cycle_holds_are_collected():
    class Held:
        pass

    async def end():
        in_flight.note_ended(alive(), 50 * MIB)
        await asyncio.sleep(0.01)

    in_flight, held = InFlight(Limits), Held()
    held.itself, alive = held, weakref.ref(held)
    gc.disable()
    try:
        del held
        asyncio.run(end())
    finally:
        gc.enable()

    assert alive() is None


def test_only_marks_outside_strings_count_as_values():
    text = json.dumps(["\\", '"{[,' * 400_000, {}]).encode()

    assert values_size(text) == 90 + 130 + 2 * 32 + 4 * 12


@pytest.mark.parametrize("kind", ["judge", "shadow"])
def test_a_reply_to_a_call_of_the_gateways_own_has_the_same_limits(sized, kind):
    gateway, provider = sized
    model = replace(gateway.server.gateway.settings.models["small"], timeout=1)

    async def ask(order, reply_mb=1):
        provider.order, upstream = order, Upstream()
        upstream.in_flight.limits = lambda: Limits(reply_mb=reply_mb, reply_timeout=0.1)
        try:
            reply = await call_candidate(upstream, model, HELLO, CallPurpose("research", "solver", kind), time.time)
        finally:
            await upstream.close()
        return reply.call.outcome, reply.call.error_code, upstream.in_flight.used

    assert asyncio.run(ask(f"whole={2 * MIB}")) == ("cut", "reply_too_large", 0)
    assert asyncio.run(ask(f"whole={4 * MIB}", reply_mb=160)) == ("cut", "reply_too_large", 0)
    assert asyncio.run(ask("trickle")) == ("cut", "provider_timeout", 0)


@pytest.mark.parametrize(("order", "said"), [(f"whole={5 * MIB}", "reply_mb"), (f"event={3 * MIB}", "event_mb")])
def test_a_reply_that_litellm_carries_has_the_same_limits(sized, order, said):
    body = request_body(CHAT, stream=order.startswith("event"), model="research/carried")

    assert f"limits.{said}" in sized[0].http.post(CHAT, content=body, headers={"tracestate": order}).text


def test_so_do_embeddings_that_litellm_carries(sized):
    gateway, provider = sized
    provider.order = f"whole={5 * MIB}"

    reply = gateway.http.post("/v1/embeddings", json={"model": "vectors", "input": "hello"})

    assert (reply.status_code, reply.json()["error"]["code"]) == (502, "reply_too_large")


def test_a_reply_with_no_room_is_not_blamed_on_its_provider(sized, monkeypatch):
    monkeypatch.setattr(memory, "WAIT_S", 0.01)
    gateway = sized[0]

    def post(size):
        return gateway.http.post(CHAT, content=request_body(CHAT), headers={"tracestate": f"whole={size}"})

    with closing(Share(gateway.server.gateway.upstream.in_flight)) as other:
        assert other.take("request", 12 * MIB)
        refused = [post(2 * MIB) for _ in range(5)]

    assert {(each.status_code, each.headers["x-rolecast-model"]) for each in refused} == {(503, "large")}
    assert (served := post(2 * MIB)).status_code == 200
    assert served.headers["x-rolecast-model"] == "large"
