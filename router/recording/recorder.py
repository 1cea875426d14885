"""Draws sessions into each agent's sample, and stores their calls from a queue, so that no request waits."""

import asyncio
import logging
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ...config.settings import Settings
from ...store.calls import Call
from ...store.db.database import Database
from ...store.errors import Unavailable
from ...store.pins import Pin
from ...store.recordings import Recording
from ...store.sample import add_to_sample, admit_trial, load_sample
from ..periodic import PeriodicTask
from ..sessions.routing import Routing
from ..telemetry.metrics import RouterMetrics
from .admission import Admission, rank_of
from .capture import Capture, LeftOut

log = logging.getLogger("rolecast")
QUEUE_BYTES = 48 * 2**20
_BYTES_A_CALL = 3000
_BATCH, _BATCH_BYTES = 200, 8 * 2**20
_STORE_S, _READ_S = 0.5, 10.0


class _Reading(NamedTuple):
    """When an agent's sample was last read, and under which config."""

    admission: Admission
    settings: Settings
    at: float


class Recorder:
    """Keeps the whole calls of a bounded sample of sessions, for each agent that has `shadow`."""

    def __init__(
        self, database: Database, settings: Callable[[], Settings], metrics: RouterMetrics, clock: Callable[[], float]
    ) -> None:
        self._database = database
        self._settings = settings
        self._metrics = metrics
        self._clock = clock
        self._readings: dict[str, _Reading] = {}
        self._queue: deque[tuple[Call, Capture]] = deque()
        self._queued_bytes = 0
        self._counting = threading.Lock()
        self._storing = threading.Lock()
        self._full: set[tuple[str, str | None]] = set()
        self._gone: set[tuple[str, str | None]] = set()
        """The sessions that the store has lately refused calls of. Their further calls are not worth parsing."""
        self._logged: set[tuple[str, LeftOut]] = set()

    @property
    def backlog_bytes(self) -> int:
        return self._queued_bytes

    def periodic_task(self) -> PeriodicTask:
        return PeriodicTask("Storing recordings", _STORE_S, self._catch_up, starts_at_once=True)

    def close(self) -> None:
        with suppress(Unavailable):
            self._store()

    def rank_for(self, routing: Routing, pin: Pin, now: float) -> int | None:
        """A new session's rank in the sample, or None if it is not wanted there."""
        if (reading := self._readings.get(pin.agent)) is None:
            return None
        is_champion = pin.lineup.key == routing.champion(pin.agent, pin.segment).key
        rank = rank_of(is_trial=pin.search_id is not None, is_champion=is_champion)
        return rank if reading.admission.wants(rank, now) else None

    def note_admitted(self, pin: Pin, now: float) -> None:
        if pin.sample_rank is not None and (reading := self._readings.get(pin.agent)):
            reading.admission.note(pin.sample_rank, now)

    async def draw_trial(self, routing: Routing, pin: Pin) -> Pin:
        """A search makes its trials' pins, so they are drawn at their first call. Raises `Unavailable`."""
        if pin.sample_rank is not None or (rank := self.rank_for(routing, pin, self._clock())) is None:
            return pin
        version = routing.settings.agents[pin.agent].version
        if await asyncio.to_thread(admit_trial, self._database, pin.agent, version, pin.session, rank):
            self.note_admitted(pin := replace(pin, sample_rank=rank), self._clock())
        return pin

    def add(self, call: Call, capture: Capture) -> None:
        """Takes a call that was answered."""
        if (call.agent, call.session) in self._gone:
            return
        if capture.is_too_large or (call.agent, call.session) in self._full:
            self._leave_out(call.agent, "too_large" if capture.is_too_large else "session_full")
            return
        with self._counting:
            if self._queued_bytes + _size(capture) <= QUEUE_BYTES:
                self._queued_bytes += _size(capture)
                self._queue.append((replace(call, content=None, tags="", traceparent=None), capture))
                return
        self._leave_out(call.agent, "queue_full")

    async def _catch_up(self) -> None:
        if self._queue:
            await asyncio.to_thread(self._store)
        settings, now = self._settings(), self._clock()
        for name in self._readings.keys() - settings.agents.keys():
            del self._readings[name]
        for name, agent in settings.agents.items():
            last = self._readings.get(name)
            if agent.shadow is None:
                self._readings.pop(name, None)
            elif last is None or last.settings is not settings or now - last.at >= _READ_S:
                sample = await asyncio.to_thread(load_sample, self._database, name)
                current = [each for each in sample if each.version == agent.version]
                admission = Admission(current, agent.shadow.sessions, last.admission.latest_at if last else 0)
                self._readings[name] = _Reading(admission, settings, now)
                self._full, self._gone = set(), set()

    def _store(self) -> None:
        """Stores what waits now. Calls leave the queue only after their commit. Raises `Unavailable`."""
        with self._storing:
            left = len(self._queue)
            while left:
                batch = self._oldest(left)
                self._save(batch)
                with self._counting:
                    self._queued_bytes -= sum(_size(self._queue.popleft()[1]) for _ in batch)
                left -= len(batch)

    def _oldest(self, most: int) -> list[tuple[Call, Capture]]:
        """They are of one agent, so that one transaction stores them and none is stored twice."""
        batch, size = [], 0
        while len(batch) < min(most, _BATCH) and size < _BATCH_BYTES:
            call, capture = self._queue[len(batch)]
            if batch and call.agent != batch[0][0].agent:
                break
            batch.append((call, capture))
            size += _size(capture)
        return batch

    def _save(self, batch: list[tuple[Call, Capture]]) -> None:
        name = batch[0][0].agent
        if (agent := self._settings().agents.get(name)) is None or agent.shadow is None:
            return
        try:
            made: list[Recording | LeftOut] = [capture.recording(call) for call, capture in batch]
            whole = [each for each in made if isinstance(each, Recording)]
            refused = add_to_sample(self._database, name, agent, whole, self._clock())
        except Unavailable:
            raise
        except Exception as error:
            # Only its kind, because a database's message may quote the row, with its prompt.
            log.error("%d calls of '%s' could not be recorded: %s", len(batch), name, type(error).__name__)
            for _ in batch:
                self._leave_out(name, "unreadable")
            return
        self._gone.update((name, session) for session in refused.gone)
        for session in refused.full:
            self._full.add((name, session))
            self._leave_out(name, "session_full")
        for each in made:
            if not isinstance(each, Recording):
                self._leave_out(name, each)

    def _leave_out(self, agent: str, reason: LeftOut) -> None:
        """Counts every such call, and logs each reason once."""
        self._metrics.left_unrecorded(agent, reason)
        if (agent, reason) not in self._logged:
            self._logged.add((agent, reason))
            log.warning("A call of '%s' was not recorded for shadow runs, because %s.", agent, _WHY[reason])


_WHY: dict[LeftOut, str] = {
    "too_large": "its request or reply is too large to keep whole",
    "session_full": "its session has as many recorded calls, or bytes, as one may",
    "queue_full": "too many calls are waiting for the database",
    "stateful": "it rests on state that its provider keeps, which no other model could read",
    "unreadable": "its reply could not be read as an answer",
}


def _size(capture: Capture) -> int:
    return _BYTES_A_CALL + capture.size
