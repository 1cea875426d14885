"""A worker's peak memory under the worst loads, with default limits: python benchmarks/scaling_load.py

Each load is sent to a worker at rest. Then the database is locked, its queues and caches are filled, 9,000 connections
are left open, and each load is sent again, and once more when that is over. The provider is simulated. It needs Linux,
and takes a few minutes.
"""

import asyncio
import json
import resource
import socket
import sqlite3
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, closing
from typing import NamedTuple

import aiohttp
from scaling import Served, gateway
from scaling_provider import MIB, Provider, request_body

CHAT, MESSAGES, RESPONSES = "/v1/chat/completions", "/v1/messages", "/v1/responses"
SESSIONS, CONNECTIONS = 19_000, 9000
SETTINGS = {"traces": {"content": "all"}}
AGENT = {"shadow": {"budget_usd": 1}, "budgets": {"session": {"calls": 1000}}}


class Load(NamedTuple):
    """Calls that are all alike, but for their headers."""

    calls: int
    path: str
    body: bytes
    order: str = "whole=10"
    is_chunked: bool = False


def loads() -> dict[str, Load]:
    largest = request_body(MESSAGES, 64 * MIB - 300).replace(b"xxxx", "🙂".encode(), 1)
    tool = {"type": "function", "name": "tool", "parameters": {"enum": [{}] * 250_000}}
    tiny = json.dumps({"model": "research/solver", "input": "hello", "tools": [tool]}).encode()
    streamed = request_body(MESSAGES, 30_000_000, stream=True)
    return {
        "900 bodies of 200 KB, translated": Load(900, MESSAGES, request_body(MESSAGES, 200_000), "wait=3000"),
        "20 bodies of 30 MB": Load(20, CHAT, request_body(CHAT, 30_000_000), "wait=500"),
        "The same, chunked, translated and streamed": Load(20, MESSAGES, streamed, "thinking=10", is_chunked=True),
        "2 bodies of 64 MiB with an emoji, translated": Load(2, MESSAGES, largest),
        "40 bodies of 1 MB in tiny values, translated": Load(40, RESPONSES, tiny, "wait=1000"),
        "8 replies of 400 MiB": Load(8, CHAT, request_body(CHAT), f"whole={400 * MIB}"),
    }


async def send(url: str, load: Load, at_once: int = 0, headers: Callable[[int], dict[str, str]] | None = None) -> int:
    """Gives how many calls were served. The others must have been refused, as overload or as too large."""

    async def pieces() -> AsyncIterator[bytes]:
        for start in range(0, len(load.body), MIB):
            yield load.body[start : start + MIB]

    async def call(number: int) -> int:
        own = {"tracestate": load.order, "content-type": "application/json"} | (headers(number) if headers else {})
        own |= {} if load.is_chunked else {"content-length": str(len(load.body))}
        async with http.post(url + load.path, data=pieces(), headers=own) as reply:
            await reply.read()
            return reply.status

    connector, timeout = aiohttp.TCPConnector(limit=at_once), aiohttp.ClientTimeout(1200)
    async with aiohttp.ClientSession(connector=connector, timeout=timeout) as http:
        statuses = Counter(await asyncio.gather(*map(call, range(load.calls))))
    assert statuses.keys() <= {200, 502, 503}, statuses
    return statuses[200]


def peak(served: Served, load: Load) -> str:
    served.meter.reset_peak()
    count = asyncio.run(send(served.url, load))
    return f"{served.meter.mib('VmHWM'):,.0f} MiB ({count})"


def fill(served: Served, stack: ExitStack) -> None:
    """The database stays locked, and the connections open, until the stack is closed."""

    def recorded(number: int) -> dict[str, str]:
        return {"x-session-id": f"recorded-{number % 40}"}

    def tagged(number: int) -> dict[str, str]:
        tags = ",".join(f"key{key}={number}{'t' * 85}" for key in range(16))
        return {"x-session-id": f"{number}{'s' * 200}", "x-rolecast-tags": tags}

    messages = [{"role": "user", "content": "x" * 7900}] * 40
    long = json.dumps({"model": "research/solver", "messages": messages}).encode()
    asyncio.run(send(served.url, Load(40, CHAT, long), 4, recorded))
    database = sqlite3.connect(next(served.folder.rglob("*.db")), timeout=60, isolation_level=None)
    stack.enter_context(closing(database)).execute("BEGIN IMMEDIATE")
    asyncio.run(send(served.url, Load(500, CHAT, long), 8, recorded))
    asyncio.run(send(served.url, Load(SESSIONS, CHAT, request_body(CHAT)), 16, tagged))
    for _ in range(CONNECTIONS):
        connection = stack.enter_context(socket.create_connection(("127.0.0.1", int(served.url.rpartition(":")[2]))))
        connection.sendall(b"GET /healthz HTTP/1.1\r\nhost: localhost\r\n\r\n")
        connection.recv(1000)
    time.sleep(2)


def main() -> None:
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    each = loads()

    def column() -> list[str]:
        return [f"{served.meter.mib():.0f} MiB", *(peak(served, load) for load in each.values())]

    with closing(Provider()) as provider, gateway(provider, SETTINGS, AGENT) as served:
        at_rest = column()
        with ExitStack() as stack:
            fill(served, stack)
            when_full = column()
        time.sleep(20)  # For the queues to be stored.
        afterwards = column()
    print("| Load | From rest | With everything full | After that |\n|---|--:|--:|--:|")
    for row in zip(["None", *each], at_rest, when_full, afterwards, strict=True):
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()
