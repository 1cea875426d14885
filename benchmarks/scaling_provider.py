"""A simulated Chat provider whose replies are as large or as slow as a call orders, and a meter for a process.

An order is the request's `tracestate` header, which the gateway forwards: a kind and a number, as `whole=1000`.
"""

import json
import os
import re
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import chain, takewhile
from pathlib import Path

from overhead_servers import chat_replies, chunk, completion

MIB = 2**20
_END = chat_replies("").end
_STREAMS = ("event", "events", "text", "pings", "flood", "thinking")


def _around(message: bytes, size: int) -> Iterator[bytes]:
    """The message, with its @ replaced by so many bytes."""
    before, after = message.split(b"@")
    yield before
    for start in range(0, size, MIB):
        yield b"x" * min(MIB, size - start)
    yield after


def _pieces(kind: str, number: int) -> Iterator[bytes]:
    match kind:
        case "whole" | "gzip":  # So many bytes of text.
            yield from _around(completion("@"), number)
        case "values":  # So many empty objects.
            yield completion("hi")[:-1] + b', "more": [' + b"{}," * number + b"{}]}"
        case "trickle":  # White space without end, which some resellers send while a model thinks.
            while True:
                yield b" "
                time.sleep(0.05)
        case "event":  # One event with so many bytes of text.
            yield from _around(chunk("@"), number)
        case "events":  # So many events of one word.
            for start in range(0, number, 100):
                yield chunk("word ") * min(100, number - start)
        case "text":  # So many events of 10,000 characters.
            yield from (chunk("x" * 10_000) for _ in range(number))
        case "pings" | "thinking":  # Pings without end, or so many before the answer.
            while kind == "pings" or (number := number - 1) >= 0:
                yield b": ping\n\n"
                time.sleep(0.05)
            yield chunk("done")
        case _:  # A flood: events for as long as they are read.
            while True:
                yield chunk("word ", padding="x" * 10_000)
    if kind in _STREAMS:
        yield _END


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: "Provider"  # pyright: ignore[reportIncompatibleVariableOverride]

    def do_POST(self) -> None:
        left = int(self.headers["content-length"])
        while left and (read := len(self.rfile.read(min(left, MIB)))):
            left -= read
        kind, _, number = self.headers.get("tracestate", self.server.order).partition("=")
        self.server.answering.add(self)
        try:
            if kind == "wait":  # So many milliseconds before a short reply.
                time.sleep(int(number) / 1000)
                kind, number = "whole", "10"
            self._reply(kind, int(number or 0))
        except OSError:
            self.close_connection = True
        finally:
            self.server.answering.remove(self)

    def _reply(self, kind: str, number: int) -> None:
        self.send_response(200)
        self.send_header("content-type", "text/event-stream" if kind in _STREAMS else "application/json")
        self.send_header("transfer-encoding", "chunked")
        pieces = _pieces(kind, number)
        if kind == "gzip":
            self.send_header("content-encoding", "gzip")
            pieces = _zipped(pieces)
        self.end_headers()
        if kind == "flood":  # It begins once so many calls are being answered.
            waiting = takewhile(lambda _: len(self.server.answering) < number, _pieces("pings", 0))
            pieces = chain(waiting, pieces)
        for piece in filter(None, pieces):
            self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece))
        self.wfile.write(b"0\r\n\r\n")

    def handle(self) -> None:
        with suppress(OSError):
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        pass


def _zipped(pieces: Iterator[bytes]) -> Iterator[bytes]:
    packer = zlib.compressobj(1, wbits=31)
    yield from map(packer.compress, pieces)
    yield packer.flush()


class Provider(ThreadingHTTPServer):
    """Serves from threads of this process, on loopback."""

    request_queue_size = 2048

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.order = "whole=10"
        """For a request that has none."""
        self.answering: set[_Handler] = set()
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def close(self) -> None:
        self.shutdown()
        self.server_close()


def request_body(path: str, size: int = 10, stream: bool = False, model: str = "research/solver") -> bytes:
    """A request for the route at `path`, with so many bytes of text."""
    said = {"input": "@"} if path.endswith("responses") else {"messages": [{"role": "user", "content": "@"}]}
    limit = {"max_tokens": 100} if path.endswith("messages") else {}
    return b"".join(_around(json.dumps({"model": model, "stream": stream} | limit | said).encode(), size))


class ProcessMeter:
    """Reads a process's memory and CPU time. It needs Linux."""

    def __init__(self, pid: int) -> None:
        self._folder = Path(f"/proc/{pid}")

    def mib(self, field: str = "VmRSS") -> float:
        """`VmHWM` is the peak."""
        found = re.search(rf"{field}:\s*(\d+)", (self._folder / "status").read_text())
        assert found
        return int(found[1]) / 1024

    def reset_peak(self) -> None:
        (self._folder / "clear_refs").write_text("5")

    def cpu_s(self) -> float:
        user, system = (self._folder / "stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
