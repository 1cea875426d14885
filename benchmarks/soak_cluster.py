"""The soak's replicas: their config, their processes, and the memory that those use."""

import asyncio
import json
import sys
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil
from overhead_stacks import Stack, running
from soak_provider import MODELS, ROLES

AGENTS = ("searched", "shadowed")
_SERVE = [sys.executable, "-P", "-m", "rolecast.cli", "serve", "--workers", "2", "--port", "PORT"]
_ITEMS = 60


def write_config(folder: Path, database: str, provider: str, version: int) -> None:
    """Both agents get live traffic. One is searched again and again. Each `version` gives the other a shadow run."""
    live = {
        "roles": {role: [name for name in MODELS if name != "judge"] for role in ROLES},
        "explore": 0.5,
        "interval": "5s",
        "judge": {"model": "judge", "sample": 0.1, "daily_budget_usd": 1000},
    }
    search = {"dataset": "items.jsonl", "url": f"{provider}/agent", "scorer": "reported", "concurrency": 2}
    again = {"every": "10s", "max_age": "30s", "budget_usd": 5, "monthly_budget_usd": 100_000}
    config: dict[str, Any] = {
        "database": database,
        "auth": {"client_keys_env": "BENCHMARK_KEYS", "admin_keys_env": "BENCHMARK_ADMIN_KEYS"},
        "providers": {
            "openai": {"protocol": "openai", "base_url": f"{provider}/v1"},
            "chat_only": {"protocol": "openai", "base_url": f"{provider}/v1", "responses": False},
            "anthropic": {"protocol": "anthropic", "base_url": provider},
        },
        "models": {
            name: {"provider": model.provider, "price": {"input": model.input_price, "output": model.output_price}}
            for name, model in MODELS.items()
        },
        "agents": {
            "searched": live | {"eval": search | again},
            "shadowed": live | {"version": str(version), "shadow": {"budget_usd": 1, "min_sessions": 20}},
        },
    }
    if not (items := folder / "items.jsonl").exists():
        items.write_text("\n".join(json.dumps({"id": n, "input": f"Item {n}"}) for n in range(_ITEMS)))
    (folder / "next.yaml").write_text(json.dumps(config))
    (folder / "next.yaml").replace(folder / "rolecast.yaml")


class Replica:
    """One `rolecast serve` with two workers. As behind a load balancer, it gets requests only while it has a `url`."""

    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        self.url: str | None = None
        self.supervisor: psutil.Process | None = None
        self._folder = folder
        self._running = ExitStack()

    async def start(self) -> None:
        stack: Stack = await asyncio.to_thread(self._running.enter_context, running(_SERVE, "/readyz", self._folder))
        self.url, self.supervisor = stack.url, stack.process

    async def stop(self) -> None:
        """With SIGTERM. It raises if the replica takes more than 20 seconds."""
        self.url = None
        await asyncio.to_thread(self._running.close)
        self.supervisor = None

    def workers(self) -> list[psutil.Process]:
        return _children(self.supervisor) if self.supervisor else []

    def searches(self) -> list[tuple[psutil.Process, psutil.Process]]:
        """Each search's process, after the worker that started it, which is the one that leads."""
        return [(worker, search) for worker in self.workers() for search in _children(worker)]


def _children(parent: psutil.Process) -> list[psutil.Process]:
    with suppress(psutil.NoSuchProcess):
        return [child for child in parent.children() if child.status() != psutil.STATUS_ZOMBIE]
    return []


@dataclass
class Life:
    """What was sampled of one process."""

    kind: str
    replica: str
    times: list[float] = field(default_factory=list)
    memory_mib: list[float] = field(default_factory=list)
    cpu_s: float = 0.0
    has_led: bool = False


def sample(replicas: list[Replica], lives: dict[psutil.Process, Life]) -> None:
    """Adds each process's resident memory to its life."""
    for replica in replicas:
        searches = replica.searches()
        kinds = {
            "supervisor": [replica.supervisor] if replica.supervisor else [],
            "worker": replica.workers(),
            "search": [search for _, search in searches],
        }
        for kind, processes in kinds.items():
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    if memory := process.memory_info().rss:
                        life = lives.setdefault(process, Life(kind, replica.name))
                        life.times.append(time.time())
                        life.memory_mib.append(memory / 2**20)
                        life.has_led |= any(process == leader for leader, _ in searches)
                        life.cpu_s = sum(process.cpu_times()[:2])
