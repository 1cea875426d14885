"""One gateway process: its socket, its parts, and the order in which they start and stop."""

import asyncio
import logging
import socket
import time
from random import Random

import uvicorn
from prometheus_client import CollectorRegistry, ProcessCollector, disable_created_metrics

from ..config.errors import InputError
from ..controller.configuration import Configuration, check_succession
from ..controller.controller import Controller
from ..controller.metrics import LoopMetrics
from ..router.access import is_loopback
from ..router.gateway import Gateway
from ..router.translation import load_litellm
from ..store.plans import load_plans
from ..store.schema import open_database
from .app import build_app

log = logging.getLogger("rolecast")
_DRAIN_S = 600
_KEEP_ALIVE_S = 620
"""Longer than load balancers keep an idle connection, so that they never send on one that is being closed."""


class Server(uvicorn.Server):
    def __init__(self, configuration: Configuration, host: str, port: int, only: str | None = None) -> None:
        """With `only`, the loop runs for that agent alone."""
        settings, is_public = configuration.settings, not is_loopback(host)
        if is_public and not settings.auth.client_keys_env:
            raise InputError(
                f"On {host}, anyone who can reach rolecast could spend with your provider keys. Add "
                "`auth: {client_keys_env: ROLECAST_KEYS, admin_keys_env: ROLECAST_ADMIN_KEYS}` to the config."
            )
        self.database = open_database(settings.database)
        check_succession(settings, load_plans(self.database))
        self._socket = _listen(host, port)
        reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        self.url = f"http://{f'[{reachable}]' if ':' in reachable else reachable}:{self._socket.getsockname()[1]}"

        disable_created_metrics()
        registry = CollectorRegistry()
        self.gateway = Gateway(settings, self.database, registry, time.time, Random())
        self.controller = Controller(self.gateway, configuration, self.url, is_public, only)
        registry.register(LoopMetrics(self.gateway, self.controller))
        ProcessCollector(registry=registry)
        super().__init__(
            uvicorn.Config(
                build_app(self.gateway, self.controller, registry),
                interface="asgi3",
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

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await self.gateway.start()
        protocols = {model.protocol for model in self.gateway.settings.models.values()}
        if "litellm" in protocols or len(protocols) > 1:  # Else it is loaded if a client speaks another protocol.
            await asyncio.to_thread(load_litellm)
        await super().startup([self._socket])
        log.info("rolecast is serving %s at %s/v1", ", ".join(self.gateway.settings.agents), self.url)
        self.controller.start()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await self.controller.stop()
        await super().shutdown([self._socket])
        await self.gateway.close()
        self.database.close()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --port or --host."
        ) from None
