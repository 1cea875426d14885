"""The `shadow` and `search` cases of the overhead benchmark: live calls' tail latency while background work runs."""

import asyncio
import json
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import aiohttp
import overhead_stacks as stacks
from overhead_stacks import CHAT, HEADERS, Stack, fetch

_ROLES = [f"role{number}" for number in range(5)]
_RECORDED = 200


def during_search(folder: Path, gateway: Stack, provider: Stack, added_p99: Callable[[], float]) -> Iterator[str]:
    idle = added_p99()
    (folder / "items.jsonl").write_text("\n".join(json.dumps({"id": n, "input": str(n)}) for n in range(500)))
    spec = {"dataset": "items.jsonl", "url": f"{provider.url}/agent", "scorer": "reported", "budget_usd": 1000}
    _add_agent(folder, "searched", eval=spec | {"concurrency": 8})
    time.sleep(10)
    busy, status = added_p99(), fetch(f"{gateway.url}/api/agents/searched")
    progress = f"{status['search']['trials']} trials so far" if status["search"] else "THE SEARCH WAS NOT RUNNING"
    yield f"added p99: idle {idle:.2f} ms, searching 100,000 combos {busy:.2f} ms ({busy / idle:.2f}x; {progress})"
    _remove_agent(folder, "searched")


def during_shadow_run(folder: Path, gateway: Stack, added_p99: Callable[[], float]) -> Iterator[str]:
    def summary() -> str:
        return fetch(f"{gateway.url}/api/agents/shadowed/shadow")["summary"]

    idle = added_p99()
    shadow = {"budget_usd": 1000, "min_sessions": _RECORDED // 2}
    _add_agent(folder, "shadowed", judge={"model": "judge", "sample": 0}, shadow=shadow, interval="1s")
    time.sleep(3)
    asyncio.run(_record_sessions(gateway))
    time.sleep(5)
    before, began = _shadow_calls(gateway), time.monotonic()
    busy = added_p99()
    rate = (_shadow_calls(gateway) - before) / (time.monotonic() - began)
    progress = f"{rate:.0f} replays and verdicts a second" if "has not finished" in summary() else "NO RUN WAS GOING ON"
    yield f"added p99: idle {idle:.2f} ms, in a shadow run {busy:.2f} ms ({busy / idle:.2f}x; {progress})"
    _remove_agent(folder, "shadowed")


def _add_agent(folder: Path, name: str, **settings: Any) -> None:
    """It has five roles, with ten models for each."""
    config = json.loads((folder / "rolecast.yaml").read_text())
    models = [key for key in config["models"] if key != "judge"]
    config["models"]["judge"] = config["models"][models[0]]
    config["agents"][name] = {"roles": dict.fromkeys(_ROLES, models), **settings}
    (folder / "rolecast.yaml").write_text(json.dumps(config))


def _remove_agent(folder: Path, name: str) -> None:
    config = json.loads((folder / "rolecast.yaml").read_text())
    del config["agents"][name]
    (folder / "rolecast.yaml").write_text(json.dumps(config))
    time.sleep(8)


async def _record_sessions(gateway: Stack) -> None:
    body = json.loads(stacks.body_of(3000)) | {"user": "replayed"}

    async def session(http: aiohttp.ClientSession, number: int) -> None:
        headers = HEADERS | {"x-session-id": f"recorded-{number}"}
        for role in _ROLES:
            await http.post(gateway.url + CHAT, json=body | {"model": f"shadowed/{role}"}, headers=headers)
        ended = {"agent": "shadowed", "session": f"recorded-{number}"}
        await http.post(f"{gateway.url}/v1/sessions/end", json=ended, headers=HEADERS)

    async with aiohttp.ClientSession(raise_for_status=True) as http:
        await asyncio.gather(*(session(http, number) for number in range(_RECORDED)))


def _shadow_calls(gateway: Stack) -> float:
    lines = stacks.read(f"{gateway.url}/metrics").decode().splitlines()
    counts = (line for line in lines if line.startswith("rolecast_requests_total") and 'kind="shadow"' in line)
    return sum(float(line.rpartition(" ")[2]) for line in counts)
