"""Downloads litellm's price table on a period, and keeps it in the database so that all processes price alike."""

import asyncio
import base64
import logging
import zlib
from collections.abc import Callable
from contextlib import closing

import aiohttp
import msgspec

from ...config.catalog import PriceTable, bundled_prices, overlaid, usable_prices
from ...config.digests import digest
from ...config.errors import InputError
from ...config.prices import Price
from ...config.settings import Settings
from ...router.json_size import values_size
from ...store.db.database import Database
from ...store.errors import Unavailable
from ...store.notes import Note, can_hold_notes, load_note, noted_at, save_note
from .base import Job

log = logging.getLogger("rolecast")
_NOTE = "prices"
_MOST_MB = 32
_MOST_PARSED = 96 * 2**20
"""About ten times what litellm's table takes."""
_TIMEOUT_S = 120
_FIRST_PAUSE_S = 30
_LONGEST_PAUSE_S = 3600


class _Download(msgspec.Struct, frozen=True):
    """A price table as it is stored."""

    at: float
    source: str
    """A digest of the address, which may hold a token."""
    count: int
    """How many usable prices it had."""
    prices: dict[str, Price]
    """Those, and the last known price of every other model."""


def stored_prices(database_url: str) -> PriceTable | None:
    """For loading a config before its database is open. Creates and migrates nothing."""
    try:
        with closing(Database(database_url)) as database:
            download = _load(database) if can_hold_notes(database) else None
    except (Unavailable, InputError) as error:
        log.warning("The downloaded prices cannot be read from the database: %s", error)
        return None
    return download.prices if download else None


class PriceRefresh(Job):
    """Downloads the price table in the process that leads, and reads the stored one in every process."""

    name = "prices"

    def __init__(self, database: Database, clock: Callable[[], float]) -> None:
        self._database = database
        self._clock = clock
        self._known: _Download | None = None
        self._address: str | None = None
        self._pause = 0.0
        self._failed_at = 0.0

    @property
    def failing(self) -> bool:
        """The last download failed or was refused."""
        return self._pause > 0

    def table(self) -> PriceTable | None:
        """The stored prices: the same object until another download is stored."""
        download = self._latest()
        return download.prices if download else None

    async def attend(self, settings: Settings | None) -> None:
        """Downloads the table if that is due. `settings` is None in a process that does not lead."""
        period = settings.prices.refresh if settings else None
        address = settings.prices.url if settings and period else None
        if address != self._address:
            self._address, self._pause = address, 0.0
        if address is None or period is None:
            return
        last = await asyncio.to_thread(self._latest)
        if last and last.source == digest(address) and self._clock() < last.at + period:
            self._pause = 0.0
            return
        if self.failing and self._clock() < self._failed_at + min(self._pause, period):
            return
        try:
            await asyncio.to_thread(self._adopt, await _fetch(address), address, last)
            self._pause = 0.0
        except (InputError, Unavailable) as error:
            self._pause, self._failed_at = min(2 * self._pause or _FIRST_PAUSE_S, _LONGEST_PAUSE_S), self._clock()
            message = "The price table was not refreshed, and the present prices stay: %s. Next try in %g s."
            log.warning(message, error, min(self._pause, period))

    def _latest(self) -> _Download | None:
        known = self._known
        if noted_at(self._database, _NOTE) != (known.at if known else None):
            known = self._known = _load(self._database)
        return known

    def _adopt(self, body: bytes, address: str, last: _Download | None) -> None:
        if values_size(body) > _MOST_PARSED:
            raise InputError("the table from prices.url has too many JSON values to be read")
        try:
            prices = usable_prices(body)
        except (ValueError, RecursionError):
            raise InputError(f"the {len(body):,} bytes from prices.url are not a whole JSON object") from None
        known = last.prices if last else bundled_prices()
        expected = last.count if last else len(known)
        if len(prices) <= expected / 2:
            raise InputError(f"prices.url has {len(prices):,} usable prices, and the table in use has {expected:,}")
        download = _Download(self._clock(), digest(address), len(prices), overlaid(known, prices))
        packed = base64.b64encode(zlib.compress(msgspec.json.encode(download))).decode()
        save_note(self._database, _NOTE, Note(download.at, packed))
        log.info("Downloaded the list prices of %d models", len(prices))


def _load(database: Database) -> _Download | None:
    note = load_note(database, _NOTE)
    return msgspec.json.decode(zlib.decompress(base64.b64decode(note.value)), type=_Download) if note else None


async def _fetch(address: str) -> bytes:
    body = bytearray()
    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(_TIMEOUT_S), trust_env=True) as http,
            http.get(address) as response,
        ):
            while response.status == 200 and len(body) <= _MOST_MB * 2**20:
                if not (piece := await response.content.readany()):
                    return bytes(body)
                body += piece
    except (aiohttp.ClientError, OSError, ValueError) as error:
        raise InputError(f"the download from prices.url failed ({type(error).__name__})") from None
    if response.status != 200:
        raise InputError(f"prices.url answered with status {response.status}")
    raise InputError(f"prices.url sent more than {_MOST_MB} MB")
