"""Finds or makes each session's pin: from memory where it can, else from the database."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from random import Random
from typing import Any

from ...config.settings import Candidate
from ...store.active_config import ActiveConfig
from ...store.db.batcher import DbBatcher
from ...store.db.database import Database
from ...store.errors import Unavailable
from ...store.pins import Lineup, Pin, PinStore
from ..access import opens, wrong_trial_key
from ..periodic import PeriodicTask
from ..recording.recorder import Recorder
from ..telemetry.metrics import RouterMetrics
from ..upstream.deployments import spread
from .roll_call import RollCall
from .routing import Routing

Segmenter = Callable[[], str | None]

_CACHE_BYTES, _BYTES_A_PIN = 48 * 2**20, 700
"""About 60,000 sessions. One that is forgotten costs a read of the database."""
_FOLLOW_S = 0.5
_OVERLAP_S = 5.0
"""For a move that is slow to commit, and for clocks that differ."""


@dataclass(slots=True)
class CachedPin:
    """A session's pin as this process remembers it."""

    pin: Pin
    stored: bool
    """False for a pin that was made in memory while the database was down."""
    is_outdated: bool = False
    """The stored pin has moved or is gone. Other threads only set this, as the cache belongs to the event loop."""
    is_new: bool = False
    """This process stored the pin, and has yet to open an account for the session's budgets."""
    trying: dict[str, str] = field(default_factory=dict)
    """By role, the fallback that is being called in an outage, before the pin has moved to it."""
    size: int = 0
    """What it counts as in the cache, in bytes."""


class Pinner:
    """Gives each call its session's pin, and goes on doing so while the database is down."""

    def __init__(
        self,
        database: Database,
        active_config: ActiveConfig,
        metrics: RouterMetrics,
        recorder: Recorder,
        clock: Callable[[], float],
        random: Random,
    ) -> None:
        self.roll_call = RollCall(database, clock, lambda: bool(self._unstored))
        self._store = PinStore(database)
        self._active_config = active_config
        self._followed_at = clock()
        self._metrics = metrics
        self._recorder = recorder
        self._clock = clock
        self._random = random
        self._cache: OrderedDict[tuple[str, str], CachedPin] = OrderedDict()
        self._cached_bytes = 0
        self._settling: dict[tuple[str, str], asyncio.Task[CachedPin]] = {}
        self._unstored: dict[tuple[str, str], CachedPin] = {}
        self._claims = DbBatcher("new pins", self._store.claim_all, database.writes, batch=200)
        # Apart, so that stored pins can be read while writers wait for a lock.
        self._reads: DbBatcher[Callable[[], Any], Any] = DbBatcher("reads of pins", _one_by_one, database.reads)
        self._moves: DbBatcher[Callable[[], Pin], Pin] = DbBatcher("moves of pins", _one_by_one, database.writes)

    def periodic_tasks(self) -> list[PeriodicTask]:
        return [
            PeriodicTask("Reading moved pins", _FOLLOW_S, partial(asyncio.to_thread, self._forget_moved)),
            PeriodicTask("Storing pins after an outage", _FOLLOW_S, self._store_unstored),
            self.roll_call.periodic_task(),
        ]

    def close(self) -> None:
        """Blocks on the database, to store the pins of an outage that has only just ended."""
        for batcher in (self._claims, self._reads, self._moves):
            batcher.close()
        if self._unstored:
            with suppress(Unavailable):
                self._store_served([cached.pin for cached in self._unstored.values() if not cached.is_outdated])
        self.roll_call.leave()

    async def pin(
        self, routing: Routing, agent: str, role: str, session: str, tags: str = "", segment: Segmenter | None = None
    ) -> CachedPin:
        """`tags` are kept, and `segment` is asked, if this is the session's first call."""
        key = (agent, session)
        while (settling := self._settling.get(key)) is not None:
            await asyncio.shield(settling)
        now, is_behind = self._clock(), self._active_config.is_behind
        cached = self._cache.get(key)
        if cached and cached.is_outdated:
            self._cached_bytes -= self._cache.pop(key).size
        elif cached and cached.stored and routing.successor(cached.pin, role, now, is_behind) is None:
            self._cache.move_to_end(key)
            if now - cached.pin.last_seen_at > routing.settings.agents[agent].pin_ttl / 1000:
                cached.pin = replace(cached.pin, last_seen_at=now)
            return cached
        named = segment() if segment and key not in self._cache else None
        self._settling[key] = asyncio.create_task(self._settle(routing, key, role, now, tags, named))
        return await asyncio.shield(self._settling[key])

    def forget(self, agent: str, session: str) -> None:
        """The session's next call reads its pin from the database. Call it on any thread."""
        if cached := self._cache.get((agent, session)):
            cached.is_outdated = True

    def _forget_moved(self) -> None:
        """Forgets the pins that other processes have moved. Blocks on the database."""
        now = self._clock()
        for agent, session, moves in self._store.moved_since(self._followed_at - _OVERLAP_S):
            if (cached := self._cache.get((agent, session))) and cached.pin.moves < moves:
                cached.is_outdated = True
        self._followed_at = now

    async def fall_back(self, cached: CachedPin, role: str, candidate: Candidate) -> None:
        """Keeps the session's role on this model. A call that runs beside this one may be moving another role."""
        for _ in range(len(cached.pin.lineup.candidates) + 1):
            pin = cached.pin
            if pin.reason == "fallback" and pin.lineup.candidates[role].key == candidate.key:
                return
            lineup = Lineup(pin.lineup.candidates | {role: candidate})
            move = partial(self._store.move, pin, lineup, "fallback", pin.plan_version, self._clock())
            try:
                cached.pin = (
                    await self._moves.run(move) if cached.stored else replace(pin, lineup=lineup, reason="fallback")
                )
            except Unavailable:
                cached.pin, cached.stored = replace(pin, lineup=lineup, reason="fallback"), False

    async def keep_to(self, cached: CachedPin, key: str, left: str | None, deployment: str) -> None:
        """Moves the session's roles that have this model to another of its deployments. Its combo stays as it is.

        If a call beside this one has already moved the session from the deployment `left`, that move stands.
        """
        for _ in range(len(cached.pin.lineup.candidates) + 1):
            pin = cached.pin
            roles = pin.lineup.candidates.items()
            moved = {
                role: replace(candidate, deployment=deployment)
                for role, candidate in roles
                if candidate.key == key and candidate.deployment == left
            }
            if not moved:
                return
            lineup = Lineup(pin.lineup.candidates | moved)
            move = partial(self._store.move_deployment, pin, lineup, self._clock())
            try:
                cached.pin = await self._moves.run(move) if cached.stored else replace(pin, lineup=lineup)
            except Unavailable:
                cached.pin = replace(pin, lineup=lineup)

    async def stored(self, agent: str, session: str) -> Pin | None:
        """Raises `Unavailable`. A pin that was made in memory during an outage is stored now."""
        if (cached := self._cache.get((agent, session))) and not cached.stored and not cached.is_outdated:
            return await self._claims.run(cached.pin)
        return await asyncio.to_thread(self._store.get, agent, session)

    async def trial(self, routing: Routing, session: str | None, key: str) -> Pin:
        """The open trial that this key belongs to. Raises `ApiError` if there is none."""
        agents = list(routing.settings.agents)
        for pin in await self._reads.run(partial(self._store.of_any, agents, session)) if session else ():
            if opens(key, pin):
                return pin
        raise wrong_trial_key()

    async def _settle(
        self, routing: Routing, key: tuple[str, str], role: str, now: float, tags: str, segment: str | None
    ) -> CachedPin:
        known, draw = self._cache.get(key), self._random.random
        offer = known.pin if known else routing.new_pin(*key, now, draw(), draw(), tags, segment)
        if known is None and routing.settings.deployments:
            offer = replace(offer, lineup=routing.shared(spread(offer.lineup, routing.settings, offer.session)))
        if known is None and (rank := self._recorder.rank_for(routing, offer, now)) is not None:
            offer = replace(offer, sample_rank=rank)
        try:
            cached = CachedPin(await self._ask_store(routing, offer, known, role, now), stored=True)
        except Unavailable:
            cached = CachedPin(
                _without_store(routing, offer, known is None, role, now, self._active_config.is_behind), False
            )
        finally:
            del self._settling[key]
        if cached.pin is offer and known is None:
            cached.is_new = True
            self._metrics.session_started(offer.agent, offer.reason)
            self._recorder.note_admitted(offer, now)
        if cached.pin.search_id is None:  # A trial's session is read afresh each time, to see that it is still open.
            if cached.pin.last_seen_at != now:
                cached.pin = replace(cached.pin, last_seen_at=now)
            self._remember(key, cached)
        if not cached.stored:
            self._unstored[key] = cached
        return cached

    def _remember(self, key: tuple[str, str], cached: CachedPin) -> None:
        cached.size = _BYTES_A_PIN + cached.pin.session.__sizeof__() + cached.pin.tags.__sizeof__()
        earlier = self._cache.pop(key, None)
        self._cache[key] = cached
        self._cached_bytes += cached.size - (earlier.size if earlier else 0)
        while self._cached_bytes > _CACHE_BYTES:
            oldest, forgotten = self._cache.popitem(last=False)
            self._cached_bytes -= forgotten.size
            self._unstored.pop(oldest, None)

    async def _store_unstored(self) -> None:
        """After an outage, other processes may get the next call or the feedback of a session that began in it."""
        while some := dict(islice(self._unstored.items(), 200)):
            pins = [cached.pin for cached in some.values() if not cached.is_outdated]
            await asyncio.to_thread(self._store_served, pins)
            for key in some:
                self._unstored.pop(key, None)

    def _store_served(self, served: Sequence[Pin]) -> None:
        """Stores pins that were served from memory. Blocks on the database."""
        for own, stored in zip(served, self._store.claim_all(served), strict=True):
            if _is_late_claim(stored, own):
                self._store.move(stored, own.lineup, own.reason, own.plan_version, self._clock())

    async def _ask_store(self, routing: Routing, offer: Pin, known: CachedPin | None, role: str, now: float) -> Pin:
        store, version = self._store, routing.version(offer.agent)
        try:
            pin = await self._claims.run(offer)
        except Unavailable:
            if (pin := await self._reads.run(lambda: store.get(offer.agent, offer.session))) is None:
                raise
        if known and not known.stored and _is_late_claim(pin, offer):
            return await self._moves.run(lambda: store.move(pin, offer.lineup, offer.reason, version, now))
        if known and known.pin.last_seen_at > pin.last_seen_at:
            pin = replace(pin, last_seen_at=known.pin.last_seen_at)
        if pin.search_id is not None or routing.successor(pin, role, now) is None:
            return pin
        # The pin may be from a config that came a moment ago.
        if successor := routing.successor(pin, role, now, await self._reads.run(self._active_config.look)):
            lineup = spread(successor, routing.settings, pin.session, pin.lineup)
            return await self._moves.run(lambda: store.move(pin, lineup, "repinned", version, now))
        return pin


def _one_by_one(jobs: Sequence[Callable[[], Any]]) -> list[Any]:
    return [job() for job in jobs]


def _is_late_claim(stored: Pin, served: Pin) -> bool:
    """Whether this process's own claim landed after it had given up waiting, and served another combo."""
    return stored.pinned_at == served.pinned_at and stored.lineup != served.lineup


def _without_store(routing: Routing, offer: Pin, is_new: bool, role: str, now: float, is_behind: bool) -> Pin:
    if is_new:
        champion = routing.champion(offer.agent, offer.segment)
        return replace(offer, lineup=champion, reason="champion", counted=False, judged=False, sample_rank=None)
    successor = routing.successor(offer, role, now, is_behind)
    if successor is None:
        return offer
    version = routing.version(offer.agent)
    return replace(offer, lineup=successor, reason="repinned", plan_version=version, pinned_at=now, counted=False)
