"""Keeps the accounts of sessions that have budgets in memory, and in step with what other processes store."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from itertools import islice, takewhile

from prometheus_client import CollectorRegistry, Counter

from ...store.db.batcher import DbBatcher
from ...store.db.database import Database
from ...store.errors import Unavailable
from ...store.queries.budget_usage import KnownUsage, news_of
from ...store.writer import TraceWriter
from ..metering.tracing import Tracer
from ..periodic import PeriodicTask
from ..sessions.pinning import CachedPin
from .session import Account, Breach, BudgetReservation

_Key = tuple[str, str]
_REMEMBERED = 20_000
_FRESH_S = 1.0
"""An account that was last read longer ago is read before its next call."""
_POLL_S, _FOLLOWED_S, _MOST_FOLLOWED, _BATCH = 0.4, 60.0, 2000, 500
"""Sessions with a recent call are read in the background, so that their next one need not wait."""


class Accounts:
    """Admits or refuses each call of a session that has budgets."""

    def __init__(
        self, database: Database, writer: TraceWriter, registry: CollectorRegistry, clock: Callable[[], float]
    ) -> None:
        self._news_of = partial(news_of, database)
        self._writer = writer
        self._clock = clock
        self._accounts: OrderedDict[_Key, tuple[float, Account]] = OrderedDict()
        """Each with the time of its latest call, the latest last."""
        self._reads = DbBatcher("reads of budgets", self._news_of, database.reads, _BATCH)
        labels = ("agent", "role", "model", "kind", "budget")
        self._breaches = Counter(
            "budget_breaches", "Sessions that met a budget's refusal.", labels, namespace="rolecast", registry=registry
        )

    def periodic_task(self) -> PeriodicTask:
        return PeriodicTask("Reading sessions' budgets", _POLL_S, self._read_recent)

    def close(self) -> None:
        self._reads.close()

    async def admit(self, cached: CachedPin, limits: Mapping[str, float], tracer: Tracer) -> BudgetReservation:
        """Raises `ApiError`. While the database is down, only what this process knows is counted."""
        key, role, now = (cached.pin.agent, cached.pin.session), tracer.purpose.role, self._clock()
        account, is_trial = self._account(key, cached, now), cached.pin.search_id is not None
        # A trial's calls are stored before their replies end, so reading each time leaves it no slack.
        if cached.stored and (now - account.read_at > _FRESH_S or (is_trial and not account.breach(limits, role))):
            with suppress(Unavailable):
                account.take(await self._reads.run(_known(key, account)), now)
        if (breach := account.breach(limits, role)) is None:
            return BudgetReservation(account, role, tracer.candidate.key)
        if not account.has_traced(breach):
            self._trace(account, breach, tracer)
        if is_trial:  # Its runner reads its traces as soon as its agent answers.
            with suppress(Unavailable):
                await TraceWriter.flush(self._writer)
        raise breach.error(cached.pin.agent)

    def _account(self, key: _Key, cached: CachedPin, now: float) -> Account:
        _, account = self._accounts.pop(key, (now, None))
        if cached.is_new:
            account, cached.is_new = Account(created_at=cached.pin.pinned_at, read_at=cached.pin.pinned_at), False
        account = account or Account()
        self._accounts[key] = now, account
        if len(self._accounts) > _REMEMBERED:
            self._accounts.popitem(last=False)
        return account

    def _trace(self, account: Account, breach: Breach, tracer: Tracer) -> None:
        """Past the gateway's metrics, circuits and spans, which are of calls to providers."""
        call = tracer.finish(402, "breach")
        call.breach, call.content, call.latency_s = breach.budget, None, 0.0
        account.traced += (breach,)
        account.add(call)
        self._writer.add(call)
        self._breaches.labels(call.agent, call.role, call.model, call.kind, breach.budget).inc()

    async def _read_recent(self) -> None:
        recent = self._recent()
        for start in range(0, len(recent), _BATCH):
            some, now = recent[start : start + _BATCH], self._clock()
            news = await asyncio.to_thread(self._news_of, [_known(*each) for each in some])
            for (_, account), stored in zip(some, news, strict=True):
                account.take(stored, now)

    def _recent(self) -> list[tuple[_Key, Account]]:
        since = self._clock() - _FOLLOWED_S
        latest = islice(reversed(self._accounts.items()), _MOST_FOLLOWED)
        return [(key, account) for key, (_, account) in takewhile(lambda entry: entry[1][0] >= since, latest)]


def _known(key: _Key, account: Account) -> KnownUsage:
    return KnownUsage(*key, account.created_at, account.traces)
