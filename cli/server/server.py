"""One gateway process: its socket, its parts, and the order in which they start and stop."""

import asyncio
import ctypes
import gc
import logging
import platform
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from random import Random

import msgspec
import uvicorn
from prometheus_client import CollectorRegistry, ProcessCollector, disable_created_metrics, generate_latest

from ...config.errors import InputError
from ...config.settings import Settings
from ...controller.jobs.child import ChildProcess, Launcher
from ...controller.runtime.configuration import Configuration, check_succession, has_client_keys
from ...controller.runtime.metrics import LoopMetrics, Vitals
from ...controller.runtime.service import Controller
from ...router.access import is_loopback
from ...router.gateway import Gateway
from ...router.memory import InFlight
from ...router.telemetry.log import observe
from ...store.db.database import Database
from ...store.db.schema import open_database
from ...store.errors import Unavailable
from ...store.plans import load_plans
from .app import build_app
from .connections import Connection, StallSweep
from .ipc import WorkerIpc

log = logging.getLogger("rolecast")
_DRAIN_S = 600
_VITALS_S, _FLUSH_S, _RELOAD_S = 2.0, 15.0, 30.0
"""How long a worker waits for the others."""
_KEEP_ALIVE_S = 620
"""Longer than load balancers keep an idle connection, so that they never send on one that is being closed."""


class Server(uvicorn.Server):
    """Serves the router and the admin API on one socket, and runs the controller beside them."""

    def __init__(
        self,
        configuration: Configuration,
        host: str,
        port: int | socket.socket,
        only: str | None = None,
        ipc: WorkerIpc | None = None,
        *,
        clock: Callable[[], float] = time.time,
        random: Random | None = None,
        launch: Launcher = ChildProcess,
        embedded: bool = False,
    ) -> None:
        """With `only`, the loop runs for that agent alone. A worker has `ipc`, and its parent's socket.

        An `embedded` server shares its process with another program. It leaves the interpreter's settings alone and
        starts no timers, so that program has to call `step`.
        """
        self._embedded, random = embedded, random or Random()
        settings, self._ipc = configuration.settings, ipc
        self.database = open_database(settings.database) if ipc else open_checked(settings, host)
        self._socket = listen(host, port) if isinstance(port, int) else port
        self.url = url_of(host, self._socket)
        self.on_ready: Callable[[], None] = lambda: announce(self.gateway.settings, self.url)

        disable_created_metrics()
        counters = CollectorRegistry()
        self.gateway = Gateway(settings, self.database, counters, clock, random)
        self._flush_telemetry = observe(self.gateway)
        self.controller = Controller(self.gateway, configuration, self.url, not is_loopback(host), only, random, launch)
        self._loop_metrics = LoopMetrics(self.gateway, self.controller, counters)
        self._registry = CollectorRegistry() if ipc else counters
        self._registry.register(ipc or ProcessCollector(registry=None))
        self._registry.register(self._loop_metrics)
        self._app = build_app(self.gateway, self.controller, self._scrape)
        super().__init__(
            uvicorn.Config(
                self._app,
                interface="asgi3",
                http=partial(Connection, self.gateway),  # pyright: ignore[reportArgumentType]
                lifespan="off",
                ws="none",
                log_config=None,
                log_level="warning",
                access_log=False,
                server_header=False,
                proxy_headers=False,
                timeout_keep_alive=_KEEP_ALIVE_S,
                timeout_graceful_shutdown=_DRAIN_S,
            )
        )
        self._sweep = StallSweep(self.gateway, self.server_state)
        self.gateway.scheduler.add(self._sweep.periodic_task())

    def run_until_signalled(self) -> None:
        # uvicorn passes a signal on to the earlier handler after it has drained. With this one, that is a clean exit.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self.handle_exit)
        self.run()

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await self.gateway.start()
        if any(model.protocol == "litellm" for model in self.gateway.settings.models.values()):
            from ...router.translation import load_litellm

            await asyncio.to_thread(load_litellm)
        if self._ipc:
            await self._join(self._ipc)
        if not self._embedded:
            _tune_interpreter(self.gateway.upstream.in_flight)
        await super().startup([self._socket])
        self.on_ready()
        if not self._embedded:
            self.gateway.scheduler.start()
            self.controller.scheduler.start()
        self.controller.reloader.mention_other_champions()

    async def step(self) -> None:
        """Does once, and to its end, all that the timers do. A search that it starts runs on in the background."""
        await asyncio.to_thread(self.controller.reloader.is_due)  # A changed file must be found the same twice.
        await self.gateway.scheduler.run_all()
        await self.controller.scheduler.run_all()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._sweep.is_stopping = True
        await self.controller.stop()
        await super().shutdown([self._socket])
        self._app.close()
        await self.gateway.close()
        if self._ipc:
            self._ipc.close()
        await asyncio.to_thread(self._flush_telemetry)
        self.database.close()

    async def _scrape(self) -> bytes:
        others = await self._ipc.ask("vitals", _VITALS_S) if self._ipc else []
        theirs = [msgspec.json.decode(answer, type=Vitals) for answer in others if answer]
        self._loop_metrics.workers = [self._loop_metrics.vitals(), *theirs]
        return await asyncio.to_thread(generate_latest, self._registry)

    async def _join(self, ipc: WorkerIpc) -> None:
        loop, writer, controller = asyncio.get_running_loop(), self.gateway.writer, self.controller

        async def vitals() -> bytes:
            return msgspec.json.encode(self._loop_metrics.vitals())

        async def flush() -> bytes:
            try:
                await writer.flush_own()
            except Unavailable as error:
                return f"a worker cannot store its traces: {error}".encode()
            return b""

        async def flush_others() -> None:
            for trouble in await ipc.ask("flush", _FLUSH_S):
                if trouble != b"":
                    raise Unavailable(trouble.decode() if trouble else "a worker does not answer")

        async def reload() -> bytes:
            with suppress(InputError):  # The worker that got the command reports it.
                await asyncio.to_thread(controller.reload_own)
            return b""

        def reload_others() -> None:
            asyncio.run_coroutine_threadsafe(ipc.ask("reload", _RELOAD_S), loop).result()

        writer.flush_others, controller.reload_others = flush_others, reload_others
        controller.reloader.reread_soon()
        await ipc.listen({"vitals": vitals, "flush": flush, "reload": reload})


def _tune_interpreter(in_flight: InFlight) -> None:
    gc.freeze()  # A full collection would otherwise walk every imported object, and stall all requests.
    gc.set_threshold(10_000)
    sys.setswitchinterval(0.0005)  # How long a request may wait for a thread that writes traces or takes a step.
    if platform.libc_ver()[0] == "glibc":
        # By default glibc keeps freed blocks of up to 32 MiB, and a burst of large bodies would leave hundreds of MiB.
        mallopt, trim_threshold, mmap_threshold = ctypes.CDLL(None).mallopt, -1, -3
        mallopt(mmap_threshold, 2 * 2**20)
        mallopt(trim_threshold, 8 * 2**20)
        in_flight.trim = partial(ctypes.CDLL(None).malloc_trim, ctypes.c_size_t(0))  # And smaller ones too.


def open_checked(settings: Settings, host: str) -> Database:
    """Raises `InputError` unless the config may be served on this address, from its database."""
    if not is_loopback(host) and not has_client_keys(settings):
        raise InputError(
            f"On {host}, anyone who can reach rolecast could spend with your provider keys. Add "
            "`auth: {client_keys_env: ROLECAST_KEYS, admin_keys_env: ROLECAST_ADMIN_KEYS}` to the config."
        )
    database = open_database(settings.database)
    check_succession(settings, load_plans(database))
    return database


def announce(settings: Settings, url: str) -> None:
    log.info("rolecast is serving %s at %s/v1", ", ".join(settings.agents), url)


def url_of(host: str, listening: socket.socket) -> str:
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{f'[{reachable}]' if ':' in reachable else reachable}:{listening.getsockname()[1]}"


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --port or --host."
        ) from None
