"""Starts llama.cpp servers and the gateway for run.py, and stops them when the `ExitStack` closes."""

import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx

START_S = 300


def model_server(stack: ExitStack, source: str, llama_server: str, threads: int | None, log: Path) -> tuple[str, str]:
    """The base URL and model name for a GGUF path, or for `URL` or `URL#MODEL` of a running server."""
    if source.startswith(("http://", "https://")):
        url, _, name = source.partition("#")
        return url.rstrip("/"), name or _only_model(url.rstrip("/"))
    if not Path(source).is_file():
        sys.exit(f"{source}: no such file. Give a GGUF file, or a server's base URL such as http://127.0.0.1:8080/v1.")
    if not shutil.which(llama_server):
        sys.exit(f"{llama_server} was not found. Install llama.cpp, then put it on the PATH or give --llama-server.")
    command = [llama_server, "-m", source, "-c", "2048", "-np", "1", *(["-t", str(threads)] if threads else [])]
    return _serve(stack, command, "/health", log) + "/v1", Path(source).stem


def gateway(stack: ExitStack, config: Path) -> str:
    command = [sys.executable, "-P", "-m", "rolecast.cli", "serve", "--config", str(config)]
    return _serve(stack, command, "/readyz", config.with_name("gateway.log"))


def _only_model(url: str) -> str:
    try:
        names = [model["id"] for model in httpx.get(f"{url}/models").raise_for_status().json()["data"]]
    except (httpx.HTTPError, httpx.InvalidURL, LookupError, TypeError, ValueError) as error:
        sys.exit(f"{url}/models gave no list of models ({error}). Is the server up, and does the URL end in /v1?")
    if len(names) != 1:
        sys.exit(f"{url} serves {', '.join(names) or 'no model'}. Name one, as {url}#MODEL.")
    return names[0]


def _serve(stack: ExitStack, command: list[str], ready_path: str, log: Path) -> str:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with log.open("wb") as output:
        process = subprocess.Popen(
            [*command, "--host", "127.0.0.1", "--port", str(port)],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    stack.callback(_stop, process)
    url, deadline = f"http://127.0.0.1:{port}", time.monotonic() + START_S
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if httpx.get(url + ready_path, trust_env=False).is_success:
                return url
        time.sleep(0.2)
    sys.exit(f"`{' '.join(command)}` did not start. Its log ends:\n{log.read_text(errors='replace')[-1500:]}")


def _stop(process: subprocess.Popen[bytes]) -> None:
    try:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(10)
    finally:
        process.kill()
        process.wait()
