"""How a call's CPU time and memory grow with its request and its reply: python benchmarks/scaling.py

A gateway serves each kind of call at its usual size, and at 10 and 100 times that, from a simulated provider.
It needs Linux.
"""

import json
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import httpx
from scaling_provider import ProcessMeter, Provider, request_body

WAYS = {"passed through": "/v1/chat/completions", "translated": "/v1/messages"}
CASES = {
    "Request of 200 KB": ("request", 200_000),
    "Reply of 200 KB": ("whole", 200_000),
    "One event of 50 KB": ("event", 50_000),
    "1,000 events": ("events", 1000),
}
CALLS = {1: 300, 10: 40, 100: 5}
"""How many calls are made at each multiple of the usual size. Linux counts CPU time in steps of 10 ms."""


class Served(NamedTuple):
    """A gateway's process, and where it runs."""

    url: str
    folder: Path
    meter: ProcessMeter


@contextmanager
def gateway(provider: Provider, settings: dict[str, Any], agent: dict[str, Any]) -> Iterator[Served]:
    """`settings` are added to the config, and `agent` to its one agent."""
    config = settings | {
        "providers": {"simulated": {"protocol": "openai", "base_url": f"{provider.url}/v1", "responses": False}},
        "models": {name: {"provider": "simulated", "price": {"input": 1, "output": 1}} for name in ("model", "other")},
        "agents": {"research": {"roles": {"solver": ["model", "other"]}} | agent},
    }
    command = [sys.executable, "-P", "-m", "rolecast.cli", "serve", "--port", "0"]
    with TemporaryDirectory() as name:
        folder, log = Path(name), Path(name, "gateway.log")
        (folder / "rolecast.yaml").write_text(json.dumps(config))
        with log.open("w") as output, subprocess.Popen(command, cwd=folder, stdout=output, stderr=output) as process:
            try:
                while not (found := re.search(r"at (http\S+)/v1", log.read_text())):
                    assert process.poll() is None, log.read_text()
                    time.sleep(0.1)
                yield Served(found[1], folder, ProcessMeter(process.pid))
            finally:
                process.kill()


def measure(
    client: httpx.Client, meter: ProcessMeter, path: str, kind: str, size: int, calls: int
) -> tuple[float, float]:
    """The gateway's milliseconds of CPU for a call, and the MiB by which its memory rose at the peak."""
    is_stream = kind.startswith("event")
    body = request_body(path, size if kind == "request" else 10, is_stream)
    order = "whole=10" if kind == "request" else f"{kind}={size}"
    meter.reset_peak()
    cpu_s, mib = meter.cpu_s(), meter.mib()
    for _ in range(calls):
        reply = client.post(path, content=body, headers={"tracestate": order}).raise_for_status()
        assert not is_stream or re.search(rb"\[DONE|message_stop", reply.content[-100:]), reply.content[-300:]
    return 1000 * (meter.cpu_s() - cpu_s) / calls, max(0.0, meter.mib("VmHWM") - mib)


def main() -> None:
    print("| Usual size | Way | CPU | ×10 | ×100 | Memory | ×10 | ×100 |\n|---|---|" + "--:|" * 6)
    for (name, (kind, size)), (way, path) in product(CASES.items(), WAYS.items()):
        # A new gateway for each row, or a call's peak would hide in the memory that earlier ones have freed.
        with (
            closing(Provider()) as provider,
            gateway(provider, {}, {}) as (url, _, meter),
            httpx.Client(base_url=url, timeout=300) as client,
        ):
            time.sleep(2)  # Its first step, and its first calls, load code.
            measure(client, meter, path, kind, 10, 5)
            rows = [measure(client, meter, path, kind, size * times, calls) for times, calls in CALLS.items()]
        cells = [f"{cpu:.1f} ms" for cpu, _ in rows] + [f"{mib:.1f} MiB" for _, mib in rows]
        print(f"| {name} | {way} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
