"""The `translation` case of the overhead benchmark: translated calls, beside passed-through ones and LiteLLM's."""

import asyncio
import json
import time
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import overhead_stacks as stacks
from overhead_servers import CHUNKS
from overhead_stacks import CHAT, Stack, cpu_per_call, load

_GAP_MS = 16
"""Between a stream's chunks. It travels as the limit on tokens, and Responses takes no lower one."""
_TEXT = "word " * 192
_SCHEMA = {"type": "object", "properties": {"query": {"type": "string"}}}


class Crossing(NamedTuple):
    """A client's route, and the role whose one model it calls."""

    name: str
    path: str
    role: str


CROSSINGS = (
    Crossing("passed through", CHAT, "chat"),
    Crossing("Chat to Anthropic", CHAT, "messages"),
    Crossing("Messages to Chat", "/v1/messages", "chat"),
    Crossing("Chat to Responses", CHAT, "responses"),
)


def config_for(provider: str) -> dict[str, Any]:
    """The models have real names, since those decide how a call is fitted and which endpoint it needs."""
    price = {"input": 1, "output": 4}
    models = {
        "chat": {"provider": "openai", "name": "gpt-4.1", "price": price},
        "messages": {"provider": "anthropic", "name": "claude-sonnet-4-6", "price": price},
        "responses": {"provider": "openai", "name": "gpt-5.3-codex", "price": price},
    }
    providers = {
        "openai": {"protocol": "openai", "base_url": f"{provider}/v1", "responses": True},
        "anthropic": {"protocol": "anthropic", "base_url": provider},
    }
    agents = {"agent": {"roles": {key: key for key in models}}}
    return stacks.rolecast_config(provider) | {"providers": providers, "models": models, "agents": agents}


def body_of(crossing: Crossing, size: int, stream: bool = False) -> bytes:
    """A question, and then tool calls whose results have 1 KB each, as in an agent's loop."""
    messages: list[dict[str, Any]] = [{"role": "user", "content": _TEXT}]
    for id in (f"call_{number}" for number in range(size // 1200)):
        if crossing.path == CHAT:
            call = {"id": id, "type": "function", "function": {"name": "search", "arguments": '{"query": "word"}'}}
            messages.append({"role": "assistant", "content": None, "tool_calls": [call]})
            messages.append({"role": "tool", "tool_call_id": id, "content": _TEXT})
        else:
            use = {"type": "tool_use", "id": id, "name": "search", "input": {"query": "word"}}
            messages.append({"role": "assistant", "content": [use]})
            messages.append({"role": "user", "content": [{"type": "tool_result", "tool_use_id": id, "content": _TEXT}]})
    function = {"type": "function", "function": {"name": "search", "parameters": _SCHEMA}}
    tool = function if crossing.path == CHAT else {"name": "search", "input_schema": _SCHEMA}
    body = {"model": f"agent/{crossing.role}", "messages": messages, "tools": [tool], "max_tokens": _GAP_MS}
    return json.dumps(body | {"stream": stream}).encode()


def measure(folder: Path, provider: Stack, litellm: Stack | None, rounds: int, seconds: float) -> Iterator[str]:
    """The gateway is a new one, so that the first calls and the memory show whatever translation loads."""
    (folder := folder / "translation").mkdir()
    with stacks.rolecast(folder, config_for(provider.url)) as gateway:
        memory = {"at rest": gateway.memory_mib()}
        first = (f"{each.name} {_first_call_ms(gateway, each):.0f} ms" for each in CROSSINGS)
        yield f"CPU for the first call: {', '.join(first)}"
        memory["after the first calls"] = gateway.memory_mib()
        loads = (("call, 2 KB", 2000, False), ("call, 200 KB", 200_000, False), ("stream chunk", 2000, True))
        compared = {"rolecast": gateway} | ({"LiteLLM": litellm} if litellm else {})
        for each in CROSSINGS if litellm else ():  # It loads much at the first call of each kind.
            for stream in (False, True):
                cpu_per_call(compared["LiteLLM"], body_of(each, 2000, stream), 1, 0, each.path)
        taken: dict[tuple[str, Crossing, str], list[float]] = {}
        for number in range(1, rounds + 1):
            for title, size, stream in loads:
                for each, name in product(CROSSINGS, compared):
                    cpu_s = cpu_per_call(compared[name], body_of(each, size, stream), 16, seconds, each.path)
                    taken.setdefault((title, each, name), []).append(1000 * cpu_s / (CHUNKS if stream else 1))
            memory[f"after round {number}"] = gateway.memory_mib()
        figures = {key: median(values) for key, values in taken.items()}
        for (title, *_), each in product(loads, CROSSINGS):
            own, passed = figures[title, each, "rolecast"], figures[title, CROSSINGS[0], "rolecast"]
            line = f"CPU per {title}, {each.name}: {own:.3f} ms, {own / passed:.2f}x of passed through"
            theirs = figures.get((title, each, "LiteLLM"))
            yield f"{line}; LiteLLM {theirs:.3f} ms, {stacks.ratio(own, theirs)} of it" if theirs else line
        yield "memory: " + ", ".join(f"{mib:.0f} MiB {when}" for when, mib in memory.items())


def _first_call_ms(gateway: Stack, crossing: Crossing) -> float:
    """The system counts CPU in ticks, usually of 10 ms."""
    before = gateway.cpu_s()
    if asyncio.run(load(gateway, body_of(crossing, 2000), 1, 0, path=crossing.path)).errors:
        raise SystemExit(f"The first call failed: {crossing.name}")
    time.sleep(0.2)
    return 1000 * (gateway.cpu_s() - before)
