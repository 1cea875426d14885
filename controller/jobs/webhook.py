"""Posts the events that need a person's eye: in order and at least once, from a stored cursor per agent."""

import asyncio
import html
import logging
import re
from collections.abc import Callable
from typing import Any

import aiohttp
import msgspec

from ...config.settings import Settings
from ...store.db.database import Database
from ...store.notes import Note, drop_notes, load_note, save_note
from ...store.plans import Event, load_events
from ..api.events import event_entry
from ..rollout.orders import ERASED, event_text
from .base import Job

log = logging.getLogger("rolecast")
_KINDS = (
    "regression",
    "regression_cleared",
    "promoted",
    "rolled_back",
    "awaiting_approval",
    "budget_exhausted",
    "tools_changed",
    "served_model_changed",
    "exploration_paused",
    "candidate_unfit",
    "candidate_excluded",
    "model_retiring",
    "model_gone",
    "model_back",
    "problem",
    "problem_cleared",
)
_CURSOR = "webhook/"
_TIMEOUT_S = 10
_LONGEST_PAUSE_S = 60
_AS_PLAIN_TEXT = {"mrkdwn": False, "unfurl_links": False, "unfurl_media": False}
_MENTION = re.compile(r"(?<![^\W_])@(?=\w)")
"""Chats that take Slack's form, such as Mattermost, act on a bare @channel. A space of no width breaks it."""


class Webhook(Job):
    """Sends each agent's events to `alerts.webhook`, and pauses for longer after each failure."""

    name = "webhook"

    def __init__(self, database: Database, clock: Callable[[], float]) -> None:
        self._failing = False
        self._database = database
        self._clock = clock
        self._address: str | None = None
        self._has_cleared = False
        self._pauses: dict[str, tuple[float, float]] = {}
        """By agent: how long the pause after its last failure is, and when it ends."""

    @property
    def failing(self) -> bool:
        return self._failing

    def configure(self, settings: Settings) -> None:
        """Starts each agent's cursor at its latest event, unless it has a cursor already."""
        for name in settings.agents if settings.alerts.webhook else ():
            self._cursor(name)

    async def attend(self, settings: Settings | None) -> None:
        """Sends what is due. `settings` is None in a process that does not lead."""
        address = settings.alerts.webhook if settings else None
        if address != self._address:
            self._address, self._pauses, self._failing = address, {}, False
        if settings and not address and not self._has_cleared:
            # Or else a webhook that comes back would get all that it has missed.
            await asyncio.to_thread(drop_notes, self._database, _CURSOR)
        self._has_cleared = settings is not None and address is None
        if settings is None or address is None:
            return
        self._pauses = {name: pause for name, pause in self._pauses.items() if name in settings.agents}
        for name in settings.agents:
            if name not in self._pauses or self._clock() >= self._pauses[name][1]:
                await self._catch_up(address, name)

    async def _catch_up(self, address: str, name: str) -> None:
        waiting = await asyncio.to_thread(lambda: load_events(self._database, name, after=self._cursor(name)))
        for event in waiting:
            # A program may erase sessions by the thousand, and that needs nobody's eye.
            is_wanted = event.kind in _KINDS or ("order" in event.detail and event.kind != ERASED)
            if is_wanted and not await self._deliver(address, name, event):
                return
            if is_wanted or event is waiting[-1]:
                await asyncio.to_thread(save_note, self._database, _CURSOR + name, Note(self._clock(), str(event.id)))

    async def _deliver(self, address: str, name: str, event: Event) -> bool:
        """Whether the event is done with: accepted, or refused for good."""
        try:
            status = await _post(address, _message(name, event))
            reason = f"status {status}"
        except (aiohttp.ClientError, OSError, ValueError) as error:
            status, reason = 0, type(error).__name__  # The error's text holds the address, which is a secret.
        last_pause, _ = self._pauses.pop(name, (0.5, 0))
        accepted, refused = 200 <= status < 300, 400 <= status < 500 and status not in (408, 429)
        if refused:
            log.error("%s: alerts.webhook refused event %d (%s), which is not sent again.", name, event.id, reason)
        elif not accepted:
            pause = min(2 * last_pause, _LONGEST_PAUSE_S)
            self._pauses[name] = pause, self._clock() + pause
            log.warning(
                "%s: alerts.webhook did not take event %d (%s). Next try in %g s.", name, event.id, reason, pause
            )
        self._failing = refused or bool(self._pauses)
        return accepted or refused

    def _cursor(self, name: str) -> int:
        if note := load_note(self._database, _CURSOR + name):
            return int(note.value)
        latest = max((event.id for event in load_events(self._database, name, last=1)), default=0)
        save_note(self._database, _CURSOR + name, Note(self._clock(), str(latest)), overwrite=False)
        return self._cursor(name)


def _message(name: str, event: Event) -> dict[str, Any]:
    # Slack writes mentions and links in angle brackets, and a message may quote a provider, an agent or an operator.
    text = html.escape(f"rolecast, {name}: {event_text(event.detail)}", quote=False)
    entry = msgspec.to_builtins(event_entry(event))
    return {"text": _MENTION.sub("@\u200b", text), **_AS_PLAIN_TEXT, "agent": name, **entry}


async def _post(address: str, body: dict[str, Any]) -> int:
    # Not httpx, which logs each address.
    async with (
        aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(_TIMEOUT_S), trust_env=True) as http,
        http.post(address, json=body, allow_redirects=False) as response,
    ):
        return response.status
