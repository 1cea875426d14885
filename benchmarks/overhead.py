"""Measure what rolecast adds to a call, beside the LiteLLM proxy, Portkey's gateway and a bare ASGI passthrough.

    python -m venv litellm && litellm/bin/pip install 'litellm[proxy]'
    npm install --prefix portkey --ignore-scripts --legacy-peer-deps @portkey-ai/gateway @hono/node-server@1.13
    python benchmarks/overhead.py --litellm litellm/bin/litellm \\
        --portkey portkey/node_modules/@portkey-ai/gateway/build/start-server.js [--cases cpu latency ...]

Each has one worker, and the same simulated provider on loopback. The stacks take turns, and a figure is the median of
the rounds.
"""

import argparse
import asyncio
import os
import resource
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Any

import overhead_background
import overhead_stacks as stacks
import overhead_translation
import psutil
import uvloop
from overhead_servers import CHUNKS
from overhead_stacks import Stack, body_of, cpu_per_call, load

SMALL = body_of(2000)


@dataclass
class Bench:
    folder: Path
    provider: Stack
    stacks: dict[str, Stack]
    rounds: int
    seconds: float
    has_postgres: bool

    def compare(self, title: str, unit: str, measure: Callable[[Stack], float], rounds: int | None = None) -> str:
        taken = [[measure(stack) for stack in self.stacks.values()] for _ in range(rounds or self.rounds)]
        figures = dict(zip(self.stacks, map(median, zip(*taken, strict=True)), strict=True))
        line = f"{title}: " + ", ".join(f"{name} {figure:,.3f} {unit}" for name, figure in figures.items())
        own = figures.pop("rolecast")
        return f"{line}; " + ", ".join(f"{stacks.ratio(own, figure)} of {name}" for name, figure in figures.items())

    def latencies(self, stack: Stack, pause_s: float = 0.0) -> list[float]:
        return asyncio.run(load(stack, SMALL, 1, self.seconds, pause_s=pause_s)).latencies

    def added_p99(self) -> float:
        """In milliseconds: what rolecast adds to the 99th percentile of one client's latency."""

        def tail(stack: Stack) -> float:
            return p99(self.latencies(stack, pause_s=0.002))

        return 1000 * median(tail(self.stacks["rolecast"]) - tail(self.provider) for _ in range(self.rounds))


def rest(bench: Bench) -> Iterator[str]:
    yield bench.compare("time to ready", "s", lambda stack: stack.ready_s, 1)
    yield bench.compare("memory at rest", "MiB", Stack.memory_mib, 1)
    before = {name: stack.cpu_s() for name, stack in bench.stacks.items()}
    time.sleep(10)
    used = (f"{name} {100 * (stack.cpu_s() - before[name]):.0f} ms" for name, stack in bench.stacks.items())
    yield f"CPU per second at rest: {', '.join(used)}"


def cpu(bench: Bench) -> Iterator[str]:
    for title, body in (("2 KB", SMALL), ("200 KB", body_of(200_000)), ("100-chunk stream", body_of(2000, 0.01))):
        yield bench.compare(
            f"CPU per call, {title}",
            "ms",
            lambda stack, body=body: 1000 * cpu_per_call(stack, body, 16, bench.seconds),
        )


def postgres(bench: Bench) -> Iterator[str]:
    def cpu_s() -> float:
        return sum(sum(each.cpu_times()[:4]) for each in psutil.process_iter() if each.name() == "postgres")

    if bench.has_postgres:
        before = cpu_s()
        calls = len(asyncio.run(load(bench.stacks["rolecast"], SMALL, 16, 2 * bench.seconds)).latencies)
        time.sleep(0.5)
        yield f"CPU per call in this machine's PostgreSQL: {1000 * (cpu_s() - before) / calls:.3f} ms"


def latency(bench: Bench) -> Iterator[str]:
    direct = median(bench.latencies(bench.provider))
    yield bench.compare("added median latency", "ms", lambda stack: 1000 * (median(bench.latencies(stack)) - direct))


def streams(bench: Bench) -> Iterator[str]:
    """A chunk is held back if it has not arrived when the next one leaves."""
    gap_s = 0.25
    for name in ("bare", "rolecast"):
        seen = asyncio.run(load(bench.stacks[name], body_of(2000, gap_s), 1000, 0, ramp_s=3))
        delays = seen.chunk_delays
        yield (
            f"1,000 open streams, {name}: {seen.errors} errors, {len(delays):,} of {1000 * CHUNKS:,} chunks, "
            f"{sum(delay > gap_s for delay in delays)} held back; delay p99 {1000 * p99(delays):.1f} ms, "
            f"most {1000 * max(delays):.1f} ms"
        )


def shadow(bench: Bench) -> Iterator[str]:
    yield from overhead_background.during_shadow_run(bench.folder, bench.stacks["rolecast"], bench.added_p99)


def search(bench: Bench) -> Iterator[str]:
    yield from overhead_background.during_search(
        bench.folder, bench.stacks["rolecast"], bench.provider, bench.added_p99
    )


def translation(bench: Bench) -> Iterator[str]:
    peer = bench.stacks.get("LiteLLM")
    yield from overhead_translation.measure(bench.folder, bench.provider, peer, bench.rounds, bench.seconds)


def stolen(before: Any) -> float:
    """Latencies mean little unless this is near 0."""
    after = psutil.cpu_times()
    return (getattr(after, "steal", 0) - getattr(before, "steal", 0)) / (sum(after) - sum(before) or 1)


def p99(values: list[float]) -> float:
    return quantiles(values, n=100)[98]


CASES = {case.__name__: case for case in (rest, cpu, postgres, latency, streams, shadow, search, translation)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--litellm", type=os.path.abspath, help="the proxy's program; unset, it is left out")
    parser.add_argument("--portkey", type=os.path.abspath, help="the gateway's script; unset, it is left out")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=4)
    parser.add_argument("--database", help="an empty PostgreSQL database; unset, SQLite")
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(8192, hard := resource.getrlimit(resource.RLIMIT_NOFILE)[1]), hard))
    asyncio.set_event_loop_policy(uvloop.EventLoopPolicy())
    with TemporaryDirectory() as name, ExitStack() as running:
        folder = Path(name)
        provider = running.enter_context(stacks.upstream(folder))
        config = stacks.rolecast_config(provider.url) | ({"database": options.database} if options.database else {})
        started = {
            "rolecast": running.enter_context(stacks.rolecast(folder, config)),
            "bare": running.enter_context(stacks.bare(folder, provider.url)),
        }
        if options.litellm:
            started["LiteLLM"] = running.enter_context(stacks.litellm(folder, provider.url, options.litellm))
        if options.portkey:
            started["Portkey"] = running.enter_context(stacks.portkey(folder, provider.url, options.portkey))
        for stack in started.values():
            cpu_per_call(stack, SMALL, 4, 1)
        bench = Bench(folder, provider, started, options.rounds, options.seconds, bool(options.database))
        for case in options.cases:
            before = psutil.cpu_times()
            for line in CASES[case](bench):
                print(line, flush=True)
            print(f"  ({stolen(before):.0%} of the CPU went to the host's other guests meanwhile)", flush=True)


if __name__ == "__main__":
    main()
