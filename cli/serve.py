"""`rolecast serve`."""

import logging
import signal
from typing import Annotated

import typer

from .options import DEFAULT_CONFIG, ConfigOption


def serve(
    config: ConfigOption = DEFAULT_CONFIG,
    host: Annotated[str, typer.Option(help="The address to listen on. Beyond loopback it needs `auth`.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on; 0 picks a free one.")] = 4100,
) -> None:
    """Run the gateway and its loop."""
    from ..controller.configuration import prepare
    from .server import Server

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("rolecast").setLevel(logging.INFO)
    server = Server(prepare(config), host, port)
    # uvicorn passes a signal on to the earlier handler after it has drained. With this one, that is a clean exit.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, server.handle_exit)
    server.run()
