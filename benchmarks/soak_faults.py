"""What the soak does to the gateway, and when. It signals only processes that the benchmark started, and theirs."""

import asyncio
import itertools
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

import psutil
from soak_cluster import Replica

_PAUSES_S = (10, 20)
"""Between the end of a fault and the next."""
_FREEZES_S = (3, 8, 15, 40)
"""The shortest is given up on by calls, but keeps its connections. The longest outlasts a shadow run's lease."""
_DRAINING_FREEZE_S = 8
"""A gateway that is stopping waits ten seconds for its database."""
_SEARCH_WAIT_S = 45
_OPENING_SHARE = 1 / 3


class Plan(NamedTuple):
    """`action` is a signal or `freeze`. `target` is a `worker`, a `replica`, a `search` or the `database`."""

    action: str
    target: str
    at_leader: bool = False
    with_freeze: bool = False

    def __str__(self) -> str:
        target = f"the leading {self.target}" if self.at_leader else f"a {self.target}"
        name = "Database frozen" if self.action == "freeze" else f"{self.action} to {target}"
        return f"{name}, in a freeze" if self.with_freeze else name


_FREEZE = Plan("freeze", "database")
_SIGNALS = ("SIGKILL", "SIGTERM")
_AT_LEADER = [Plan(signal, target, at_leader=True) for target in ("replica", "worker") for signal in _SIGNALS]
_AT_OTHERS = [
    *(Plan(signal, target) for target in ("replica", "worker", "search") for signal in _SIGNALS),
    Plan("SIGTERM", "replica", with_freeze=True),
    *[_FREEZE] * 2,
]


@dataclass
class Fault:
    """One that was carried out."""

    plan: Plan
    began: float
    ended: float = 0.0
    frozen: tuple[float, float] | None = None
    killed_ports: set[int] = field(default_factory=set)
    """Of the connections that the processes had open when they got SIGKILL."""


def _dealt(plans: list[Plan], random: Random) -> Iterator[Plan]:
    """Each once in a random order, again and again."""
    while True:
        yield from random.sample(plans, len(plans))


class Faults:
    """Carries out one fault after another, in a seeded order.

    The first third of the run goes for the leader. The worker that then leads is spared, with its supervisor, so that
    the busiest process lives long enough to show a trend in its memory.
    """

    def __init__(
        self, replicas: list[Replica], frozen: Callable[[], AbstractContextManager[object]], random: Random
    ) -> None:
        self.done: list[Fault] = []
        self.skipped: list[Plan] = []
        """For want of a running search, which is also how the leader is found."""
        self._replicas = replicas
        self._frozen = frozen
        self._random = random
        self._freezes_s = itertools.cycle(_FREEZES_S)
        self._spared: psutil.Process | None = None

    async def run(self, seconds: float) -> None:
        began = time.monotonic()
        opening, others = (_dealt(plans, Random(self._random.random())) for plans in (_AT_LEADER, _AT_OTHERS))
        while time.monotonic() + (pause_s := self._random.uniform(*_PAUSES_S)) < began + seconds:
            await asyncio.sleep(pause_s)
            is_opening = time.monotonic() < began + seconds * _OPENING_SHARE
            if not is_opening and self._spared is None and (found := await self._search()):
                self._spared = found[1]
            await self._carry_out(next(opening if is_opening else others))

    async def _carry_out(self, plan: Plan) -> None:
        if plan.at_leader or plan.target == "search":
            if (found := await self._search()) is None:
                self.skipped.append(plan)
                return
            replica, leader, search = found
            process = leader if plan.at_leader else search
        else:
            replica, process = self._victim(plan)
        fault = Fault(plan, time.time())
        print(f"{time.strftime('%X')} {plan}", flush=True)
        if plan == _FREEZE:
            await self._freeze(fault, next(self._freezes_s))
        elif plan.target == "replica":
            await self._restart(fault, replica)
        else:
            await _end(fault, [process])
        fault.ended = time.time()
        self.done.append(fault)

    def _victim(self, plan: Plan) -> tuple[Replica, psutil.Process]:
        replicas = [each for each in self._replicas if plan.target != "replica" or self._spared not in each.workers()]
        workers = [(each, worker) for each in replicas for worker in each.workers() if worker != self._spared]
        return workers[int(self._random.random() * len(workers))]

    async def _search(self) -> tuple[Replica, psutil.Process, psutil.Process] | None:
        """The leading replica and worker, and the search, once one has been running for a few seconds."""
        for _ in range(_SEARCH_WAIT_S):
            for replica in self._replicas:
                for leader, search in replica.searches():
                    if time.time() - search.create_time() > 5:
                        return replica, leader, search
            await asyncio.sleep(1)
        return None

    async def _freeze(self, fault: Fault, seconds: float) -> None:
        began = time.time()
        with self._frozen():
            await asyncio.sleep(seconds)
        fault.frozen = began, time.time()

    async def _restart(self, fault: Fault, replica: Replica) -> None:
        async def stop_halfway() -> None:
            await asyncio.sleep(_DRAINING_FREEZE_S / 2)
            await replica.stop()

        if fault.plan.with_freeze:
            await asyncio.gather(self._freeze(fault, _DRAINING_FREEZE_S), stop_halfway())
        elif fault.plan.action == "SIGKILL" and replica.supervisor:
            replica.url = None
            await _end(fault, [replica.supervisor, *replica.supervisor.children(recursive=True)])
        await replica.stop()
        await replica.start()


async def _end(fault: Fault, processes: list[psutil.Process]) -> None:
    """Sends the fault's signal, and waits for the processes to end."""
    if fault.plan.action == "SIGKILL":
        fault.began = time.time()
        for process in processes:  # Stopped first, so that none opens a connection after they are listed.
            with suppress(psutil.NoSuchProcess):
                process.suspend()
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if fault.plan.action == "SIGKILL":
                fault.killed_ports |= {each.laddr.port for each in process.net_connections("tcp4")}
                process.kill()
            else:
                process.terminate()
    async with asyncio.timeout(30):
        while any(map(_is_alive, processes)):  # noqa: ASYNC110  They are not children, so they cannot be awaited.
            await asyncio.sleep(0.1)


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
