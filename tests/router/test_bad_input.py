"""Rows that a database would refuse, a provider that hangs, and a database from the future."""

import asyncio
import json
import socket
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import httpx
import pytest
from aiohttp import web

from rolecast.store.db.schema import open_database
from support.gateway import HELLO, wait_for
from support.provider import USAGE, completion, say

ODD_TEXTS = ["a\0b", "a\ud83db"]
ODD_COUNTS = [2**32 - 1, 2**63, 10**30, 1e308, -5]


def test_odd_text_and_absurd_counts_sink_no_trace(make_gateway, provider, database_url):
    async def answer(_, body):
        said = body["messages"][0]["content"]
        count = ODD_COUNTS[int(said)] if said.isdigit() else None
        usage = USAGE if count is None else dict.fromkeys(USAGE, count)
        return web.json_response(completion(said, said, usage))

    def call(number, said):
        body = {"model": "research/solver", "messages": [{"role": "user", "content": said}], "user": said}
        headers = {"x-session-id": f"s{number}", "content-type": "application/json"}
        return gateway.http.post("/v1/chat/completions", content=json.dumps(body), headers=headers).status_code

    provider.answer = answer
    gateway = make_gateway(judge={"model": "small", "sample": 1})  # So that the text is stored.
    gateway.config["database"] = database_url
    gateway.save()
    gateway.start()
    prompts = [*ODD_TEXTS, *["hello"] * 43, *map(str, range(len(ODD_COUNTS)))]
    with ThreadPoolExecutor(50) as pool:
        assert list(pool.map(call, range(50), prompts)) == [200] * 50

    views = [gateway.session(f"s{number}") for number in range(50)]
    assert [len(view["calls"]) for view in views] == [1] * 50
    assert [view["cost_usd"] for view in views[:45]] == [0.006] * 45
    assert all(view["cost_usd"] > 0 for view in views[45:])
    assert gateway.status()["combos"][0]["sessions"] > 0
    assert "rolecast_traces_dropped_total 0.0" in gateway.http.get("/metrics").text


def test_a_hung_provider_does_not_starve_another(make_gateway, provider):
    async def answer(request, body):
        if request.path.startswith("/hung"):
            await asyncio.Event().wait()
        return await say(request, body)

    provider.answer = answer
    gateway = make_gateway(roles={"planner": "small", "solver": "large"})
    gateway.config["providers"]["hung"] = gateway.config["providers"]["mock"] | {"base_url": f"{provider.url}/hung"}
    gateway.config["models"]["small"]["provider"] = "hung"
    gateway.save()
    address, body = httpx.URL(gateway.start().url), json.dumps({"model": "research/planner", "messages": HELLO})
    head = f"POST /v1/chat/completions HTTP/1.1\r\nhost: {address.host}\r\ncontent-length: {len(body)}\r\n"
    with ExitStack() as open_calls:
        for number in range(300):
            client = open_calls.enter_context(socket.create_connection((address.host, address.port)))
            client.sendall(f"{head}x-session-id: h{number}\r\n\r\n{body}".encode())
        wait_for(lambda: provider.in_flight == 300)

        assert [gateway.call(f"s{number}").status_code for number in range(10)] == [200] * 10
        assert provider.in_flight >= 300


def test_headers_that_trickle_in_meet_the_providers_timeout(make_gateway, provider):
    async def answer(request, _):
        request.transport.write(b"HTTP/1.1 200 OK\r\nx-slow: ")
        while not request.transport.is_closing():
            request.transport.write(b"a")
            await asyncio.sleep(0.05)

    provider.answer = answer
    gateway = make_gateway()
    gateway.config["providers"]["mock"]["timeout"] = 0.3
    gateway.save()

    reply = gateway.start().call("s")

    assert (reply.status_code, reply.json()["error"]["code"]) == (504, "provider_timeout")


@pytest.mark.parametrize(("lines", "status"), [(4, 200), (5, 502)])
def test_a_replys_headers_have_a_limit(make_gateway, provider, lines, status):
    async def answer(*_):
        return web.json_response(completion("large", "hi"), headers={f"x-{n}": "a" * 8000 for n in range(lines)})

    provider.answer = answer

    reply = make_gateway().start().call("s")

    assert (reply.status_code, "32 KiB of headers" in reply.text) == (status, status == 502)


@pytest.mark.parametrize("size", [10, 300_000])
def test_a_client_that_leaves_ends_its_call_however_large_its_body_was(make_gateway, provider, size):
    provider.answer = lambda *_: asyncio.Event().wait()
    gateway = make_gateway().start()
    body = json.dumps({"model": "research/solver", "messages": [{"role": "user", "content": "a" * size}]})
    address = httpx.URL(gateway.url)
    head = f"POST /s/s/v1/chat/completions HTTP/1.1\r\nhost: {address.host}\r\ncontent-length: {len(body)}\r\n\r\n"
    with socket.create_connection((address.host, address.port)) as client:
        client.sendall(f"{head}{body}".encode())
        wait_for(lambda: provider.in_flight == 1)

    wait_for(lambda: [call["outcome"] for call in gateway.session("s")["calls"]] == ["client_gone"])


@pytest.mark.system
def test_serve_refuses_a_newer_database(make_gateway):
    gateway = make_gateway()
    open_database(f"sqlite:///{gateway.folder}/rolecast.db").close()
    with closing(sqlite3.connect(gateway.folder / "rolecast.db", isolation_level=None)) as connection:
        connection.execute("UPDATE rolecast_version SET version_num = 'v999'")

    result = gateway.run("serve", "--port", "0")

    said = " ".join(result.stderr.split())
    assert result.returncode != 0
    assert "written by a newer rolecast" in said
    assert "Upgrade rolecast, or restore a backup" in said
    assert "Traceback" not in said
