"""The data path's long-lived parts, and the routing that is in force."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from random import Random

from prometheus_client import CollectorRegistry

from ..config.settings import Settings
from ..store.active_config import ActiveConfig
from ..store.calls import Call
from ..store.db.database import Database
from ..store.errors import Unavailable
from ..store.plans import load_plans
from ..store.writer import TraceWriter
from .access import Access
from .advisor import AdvisorMemory
from .limits.accounts import Accounts
from .periodic import PeriodicTask, Scheduler
from .recording.recorder import Recorder
from .sessions.pinning import Pinner
from .sessions.routing import Routing
from .telemetry.metrics import RouterMetrics
from .upstream.client import Upstream
from .upstream.resilience import Breakers
from .upstream.throttles import Throttles

_FOLLOW_S = 0.5
_TRACE_QUEUE_BYTES = 100 * 2**20


class _Writer(TraceWriter):
    """A trace writer whose flush covers all workers."""

    flush_others: Callable[[], Awaitable[None]] | None = None
    """Set in a worker, because whoever reads a session needs the calls that the other workers served too."""

    async def flush(self) -> None:
        await self.flush_own()
        if self.flush_others:
            await self.flush_others()

    async def flush_own(self) -> None:
        await super().flush()


class Gateway:
    """Holds all that the requests of one process share."""

    upstream: Upstream

    def __init__(
        self,
        settings: Settings,
        database: Database,
        registry: CollectorRegistry,
        clock: Callable[[], float],
        random: Random,
    ) -> None:
        self.database = database
        database.reads.is_logging = database.writes.is_logging = True
        self.clock = clock
        self.scheduler = Scheduler()
        """Runs all that the data path does periodically, such as taking in what other processes have stored."""
        self.metrics = RouterMetrics(registry)
        self.active_config = ActiveConfig(database, clock)
        self.recorder = Recorder(database, lambda: self.settings, self.metrics, clock)
        self.pinner = Pinner(database, self.active_config, self.metrics, self.recorder, clock, random)
        self.writer = _Writer(database, capacity_bytes=_TRACE_QUEUE_BYTES)
        self.accounts = Accounts(database, self.writer, registry, clock)
        self.routing = Routing(settings, load_plans(database))
        self.access = Access(settings)
        self.breakers = Breakers()
        self.throttles = Throttles(lambda: self.settings, clock)
        self.advisor_memory = AdvisorMemory()
        self.observers: list[Callable[[Call], None]] = []
        """Each is told of every call to a provider that ends, on the event loop."""
        self._random = random
        self._changing = threading.Lock()
        self.scheduler.add(PeriodicTask("Reading the plans", _FOLLOW_S, partial(asyncio.to_thread, self.refresh_plans)))
        for task in (
            *self.pinner.periodic_tasks(),
            self.accounts.periodic_task(),
            self.recorder.periodic_task(),
            self.throttles.periodic_task(database),
        ):
            self.scheduler.add(task)

    @property
    def settings(self) -> Settings:
        return self.routing.settings

    async def start(self) -> None:
        self.upstream = Upstream(self._random, self.metrics.retried, self.throttles, self.writer.add)

    async def close(self) -> None:
        self.scheduler.stop()
        await self.upstream.close()
        self.accounts.close()
        self.writer.close()
        self.pinner.close()  # After the writer, which waits a while for a database that is down.
        self.recorder.close()

    def configure(self, settings: Settings) -> None:
        with self._changing:
            self.routing = Routing(settings, self.routing.plans)
            self.access = Access(settings)

    def refresh_plans(self) -> None:
        """Blocks on the database, so it is called from threads and never on a request's path."""
        stored = load_plans(self.database)
        with self._changing:
            known = self.routing.plans
            newer = {
                name: plan for name, plan in stored.items() if name not in known or plan.version > known[name].version
            }
            if newer:
                self.routing = Routing(self.settings, known | newer, self.routing)

    async def record(self, call: Call) -> None:
        self.writer.add(call)
        if call.reused_from is None:
            self.metrics.called(call)
            self.breakers.note(call)
            self.throttles.count_output(call)
            for observer in self.observers:
                observer(call)
        if call.search_id is not None:
            # A trial's cost is read from the database as soon as its agent answers. If the database is down, that
            # read fails too, and the trial is run again.
            with suppress(Unavailable):
                await self.writer.flush_own()
