"""Starts the stacks that the speed benchmarks compare, and puts load on them."""

import asyncio
import itertools
import json
import os
import re
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import aiohttp
import psutil

KEY, ADMIN_KEY = "sk-benchmark-key", "sk-benchmark-admin-key"
HEADERS = {"authorization": f"Bearer {KEY}", "content-type": "application/json"}
CALLS_A_SESSION = 5
CHAT = "/v1/chat/completions"
_SERVERS = str(Path(__file__).with_name("overhead_servers.py"))
_ENVIRONMENT = os.environ | {
    "BENCHMARK_KEYS": KEY,
    "BENCHMARK_ADMIN_KEYS": ADMIN_KEY,
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_MODE": "PRODUCTION",
    "NODE_ENV": "production",
}
_LOOPBACK_ONLY = (
    "data:text/javascript,import net from 'node:net'; const listen = net.Server.prototype.listen; "
    "net.Server.prototype.listen = function (port, _host, ...rest) "
    "{ return listen.call(this, port, '127.0.0.1', ...rest) }"
)
"""Portkey's gateway has no option for its address, and would listen on all."""
_sessions = itertools.count()


@dataclass
class Stack:
    url: str
    process: psutil.Process
    ready_s: float
    headers: dict[str, str] = field(default_factory=dict)
    """Those that each call to it needs, beside the key."""

    def cpu_s(self) -> float:
        return sum(sum(each.cpu_times()[:2]) for each in (self.process, *self.process.children(recursive=True)))

    def memory_mib(self) -> float:
        return sum(each.memory_info().rss for each in (self.process, *self.process.children(recursive=True))) / 2**20


@contextmanager
def running(command: list[str], ready_path: str, folder: Path) -> Iterator[Stack]:
    """`PORT` in the command stands for a free one."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    url, started = f"http://127.0.0.1:{port}", time.monotonic()
    with (folder / f"{port}.log").open("w") as log:
        process = subprocess.Popen(
            [re.sub(r"\bPORT$", port, word) for word in command], cwd=folder, env=_ENVIRONMENT, stdout=log, stderr=log
        )
    try:
        while True:
            if process.poll() is not None:
                sys.exit(f"{command[0]} ended:\n{(folder / f'{port}.log').read_text()}")
            with suppress(urllib.error.URLError, ConnectionError), urllib.request.urlopen(url + ready_path):
                break
            time.sleep(0.02)
        yield Stack(url, psutil.Process(process.pid), time.monotonic() - started)
    finally:
        process.terminate()
        try:
            process.wait(20)
        finally:
            process.kill()


def upstream(folder: Path) -> Any:
    return running([sys.executable, _SERVERS, "upstream", "PORT"], "/", folder)


def bare(folder: Path, provider: str) -> Any:
    return running([sys.executable, _SERVERS, "bare", "PORT", provider], "/", folder)


def litellm(folder: Path, provider: str, program: str) -> Any:
    """With a master key, and with no database, logging or callbacks. All roles but `solver` are for translation."""
    models = {
        "solver": ("openai/simulated", "/v1"),
        "chat": ("openai/gpt-4.1", "/v1"),
        "messages": ("anthropic/claude-sonnet-4-6", ""),
        "responses": ("openai/responses/gpt-5.3-codex", "/v1"),
    }
    listed = [
        {"model_name": f"agent/{role}", "litellm_params": {"model": name, "api_base": provider + path, "api_key": "x"}}
        for role, (name, path) in models.items()
    ]
    settings = {"use_chat_completions_url_for_anthropic_messages": True, "telemetry": False}
    config = {"model_list": listed, "litellm_settings": settings}
    (folder / "litellm.yaml").write_text(json.dumps(config | {"general_settings": {"master_key": KEY}}))
    command = [program, "--config", "litellm.yaml", "--host", "127.0.0.1", "--port", "PORT", "--num_workers", "1"]
    return running(command, "/health/liveliness", folder)


@contextmanager
def portkey(folder: Path, provider: str, script: str) -> Iterator[Stack]:
    """With no keys, logs or console. Each call names its provider in headers."""
    command = ["node", "--import", _LOOPBACK_ONLY, script, "--headless", "--port=PORT"]
    with running(command, "/", folder) as stack:
        stack.headers = {"x-portkey-provider": "openai", "x-portkey-custom-host": f"{provider}/v1"}
        yield stack


def rolecast_config(provider: str) -> dict[str, Any]:
    return {
        "auth": {"client_keys_env": "BENCHMARK_KEYS", "admin_keys_env": "BENCHMARK_ADMIN_KEYS"},
        "limits": {"requests_per_second": 1_000_000},
        "providers": {"simulated": {"protocol": "openai", "base_url": f"{provider}/v1"}},
        "models": {f"m{n}": {"provider": "simulated", "price": {"input": 1 + n, "output": 4}} for n in range(10)},
        "agents": {"agent": {"roles": {"planner": ["m0", "m1", "m2"], "solver": ["m0", "m1", "m2"]}}},
    }


def rolecast(folder: Path, config: dict[str, Any]) -> Any:
    """With keys, pins, traces, metrics, exploration and the loop."""
    (folder / "rolecast.yaml").write_text(json.dumps(config))
    return running([sys.executable, "-P", "-m", "rolecast.cli", "serve", "--port", "PORT"], "/readyz", folder)


def body_of(size: int, gap_s: float | None = None) -> bytes:
    """A conversation of 1 KB messages. With `gap_s`, it asks for a stream with that gap between its chunks."""
    messages = [{"role": ("user", "assistant")[n % 2], "content": "word " * 192} for n in range(size // 1000)]
    stream = {} if gap_s is None else {"stream": True, "max_tokens": round(1000 * gap_s)}
    return json.dumps({"model": "agent/solver", "messages": messages} | stream).encode()


@dataclass
class Load:
    latencies: list[float] = field(default_factory=list)
    chunk_delays: list[float] = field(default_factory=list)
    errors: int = 0


async def load(
    stack: Stack, body: bytes, clients: int, seconds: float, *, ramp_s: float = 0, pause_s: float = 0, path: str = CHAT
) -> Load:
    """Each client makes one call after another, and at least one."""
    seen, deadline = Load(), time.monotonic() + seconds

    async def client(http: aiohttp.ClientSession, number: int) -> None:
        await asyncio.sleep(ramp_s * number / clients)
        while True:
            headers = HEADERS | stack.headers | {"x-session-id": f"{os.getpid()}-{next(_sessions)}"}
            for _ in range(CALLS_A_SESSION):
                started = time.perf_counter()
                async with http.post(stack.url + path, data=body, headers=headers) as reply:
                    last = b""
                    async for last in reply.content.iter_any():
                        seen.chunk_delays += [time.time() - float(at) for at in re.findall(rb"@([\d.]{17})@", last)]
                    seen.errors += reply.status != 200 or b'"error"' in last
                seen.latencies.append(time.perf_counter() - started)
                if time.monotonic() > deadline:
                    return
                if pause_s:
                    await asyncio.sleep(pause_s)

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as http:
        await asyncio.gather(*(client(http, number) for number in range(clients)))
    return seen


def cpu_per_call(stack: Stack, body: bytes, clients: int, seconds: float, path: str = CHAT) -> float:
    """In seconds, with the work that follows the replies, such as writing traces."""
    before = stack.cpu_s()
    seen = asyncio.run(load(stack, body, clients, seconds, path=path))
    time.sleep(0.5)
    if seen.errors:
        sys.exit(f"{seen.errors} calls to {stack.url} failed")
    return (stack.cpu_s() - before) / len(seen.latencies)


def ratio(own: float, other: float) -> str:
    return f"1/{other / own:.1f}" if 0 < own < other else f"{own / other:.2f}x"


def fetch(url: str) -> Any:
    return json.loads(read(url))


def read(url: str) -> bytes:
    with urllib.request.urlopen(urllib.request.Request(url, headers={"authorization": f"Bearer {ADMIN_KEY}"})) as reply:
        return reply.read()
