"""Finds or makes each session's pin: from memory where it can, else from the database."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from random import Random

from ..store.database import Database
from ..store.errors import Unavailable
from ..store.pins import Pin, PinStore
from .metrics import RouterMetrics
from .routing import Routing

log = logging.getLogger("rolecast")
_REMEMBERED = 100_000
_PATIENCE_S = 2.0
_RETRY_AFTER_S = 2.0


@dataclass(slots=True)
class Held:
    pin: Pin
    stored: bool
    """False for a pin that was made in memory while the database was down."""


class Pinner:
    def __init__(self, database: Database, metrics: RouterMetrics, clock: Callable[[], float], random: Random) -> None:
        self._store = PinStore(database)
        self._metrics = metrics
        self._clock = clock
        self._random = random
        self._held: OrderedDict[tuple[str, str], Held] = OrderedDict()
        self._settling: dict[tuple[str, str], asyncio.Task[Held]] = {}
        self._threads = ThreadPoolExecutor(4, thread_name_prefix="rolecast-pins")
        self._down_until = 0.0

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def pin(self, routing: Routing, agent: str, role: str, session: str) -> Held:
        key = (agent, session)
        while (settling := self._settling.get(key)) is not None:
            await asyncio.shield(settling)
        now = self._clock()
        held = self._held.get(key)
        if held and held.stored and routing.successor(held.pin, role, now) is None:
            self._held.move_to_end(key)
            if now - held.pin.last_seen_at > routing.settings.agents[agent].pin_ttl / 1000:
                held.pin = replace(held.pin, last_seen_at=now)
            return held
        self._settling[key] = asyncio.create_task(self._settle(routing, key, role, now))
        return await asyncio.shield(self._settling[key])

    async def stored(self, agent: str, session: str) -> Pin | None:
        """Raises `Unavailable`."""
        return await asyncio.to_thread(self._store.get, agent, session)

    async def _settle(self, routing: Routing, key: tuple[str, str], role: str, now: float) -> Held:
        known = self._held.get(key)
        offer = known.pin if known else routing.new_pin(*key, now, self._random.random(), self._random.random())
        try:
            held = Held(await self._ask_store(routing, offer, known, role, now), stored=True)
        except (Unavailable, TimeoutError) as error:
            if now >= self._down_until:
                log.error("New sessions get the champion, because the database is unavailable: %r", error)
                self._down_until = self._clock() + _RETRY_AFTER_S
            held = Held(_without_store(routing, offer, known is None, role, now), stored=False)
        finally:
            del self._settling[key]
        if held.pin is offer and known is None:
            self._metrics.session_started(offer.agent, offer.reason)
        if held.pin.search_id is None:  # A trial's session is read afresh each time, to see that it is still open.
            held.pin = replace(held.pin, last_seen_at=now)
            self._held[key] = held
            self._held.move_to_end(key)
            if len(self._held) > _REMEMBERED:
                self._held.popitem(last=False)
        return held

    async def _ask_store(self, routing: Routing, offer: Pin, known: Held | None, role: str, now: float) -> Pin:
        if now < self._down_until:
            raise Unavailable("it failed a moment ago")

        def claim() -> Pin:
            pin = self._store.claim(offer)
            if known and not known.stored and pin.pinned_at == offer.pinned_at and pin.lineup != offer.lineup:
                # This process's own claim landed after it had given up waiting and served the champion.
                pin = self._store.move(pin, offer.lineup, offer.reason, now)
            pin = pin if pin is offer else replace(pin, last_seen_at=max(pin.last_seen_at, _seen(known)))
            successor = routing.successor(pin, role, now) if pin.search_id is None else None
            return self._store.move(pin, successor, "repinned", now) if successor else pin

        return await asyncio.wait_for(asyncio.get_running_loop().run_in_executor(self._threads, claim), _PATIENCE_S)


def _seen(known: Held | None) -> float:
    return known.pin.last_seen_at if known else 0.0


def _without_store(routing: Routing, offer: Pin, is_new: bool, role: str, now: float) -> Pin:
    if is_new:
        return replace(offer, lineup=routing.champion(offer.agent), reason="champion", counted=False, judged=False)
    successor = routing.successor(offer, role, now)
    return replace(offer, lineup=successor, reason="repinned", pinned_at=now, counted=False) if successor else offer
