"""Runs a job's work in a child process, where neither arithmetic nor a user's code can hold up traffic."""

import gc
import os
import pkgutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from typing import Any, Generic, Protocol, TypeVar

from ...config.settings import Settings
from ...store.db.database import Database
from ...store.errors import Unavailable
from .base import Job
from .queue import ChildQueue

_FINISH_UP_S = 60
_ABORT_S = 5
_START = f"import gc; gc.disable(); from {__name__} import main; main()"
"""Imports make little garbage, and looking for it would take a third of their time."""

Listener = Callable[[Callable[[], object], Callable[[], object]], None]
"""Runs on a thread of its own. It calls its first argument to have the work finish up, and its second to abort it."""


class ChildRequest(Protocol):
    """What a child is to do. It is pickled."""

    @property
    def settings(self) -> Settings: ...


_Request = TypeVar("_Request", bound=ChildRequest)


class Child(Protocol):
    """What a job needs of its running work. `ChildProcess` says what each member means, and tests use a thread."""

    @property
    def has_crashed(self) -> bool: ...

    @property
    def is_over(self) -> bool: ...

    def finish_up(self) -> None: ...

    def close(self, patience_s: float = 0.0) -> None: ...


Launcher = Callable[[str, ChildRequest], Child]


class ChildProcessJob(Job, Generic[_Request]):
    """A job with at most one child for each agent. It calls `launch` in `after_step`, and reads results in `decide`."""

    entry_point: str
    """The `module:function` that the child calls with the request, a `Database`, a clock and a `Listener`.

    The function stores its own results. It is given by name, so that the gateway need not import what it imports.
    """

    def __init__(self, database: Database, clock: Callable[[], float], gateway_url: str, launch: Launcher) -> None:
        self.database, self.clock, self.gateway_url = database, clock, gateway_url
        self.running: dict[str, _Request] = {}
        """By agent: the request that its child works on."""
        self.crashed: dict[str, _Request] = {}
        """By agent: the request whose child died just before this step."""
        self.queue = ChildQueue()
        self._launch = launch
        self._children: dict[str, Child] = {}

    @property
    def is_busy(self) -> bool:
        return bool(self._children or self.queue.waiting)

    def launch(self, agent: str, limit: int, make_request: Callable[[], _Request]) -> None:
        """If `limit` children run, or others have waited longer, the agent waits. It gets a step at its turn."""
        if not self.queue.take_turn(agent, limit):
            return
        try:
            request = make_request()
            self._children[agent] = self._launch(self.entry_point, request)
        except BaseException:
            self.queue.end_turn(agent)
            raise
        self.running[agent] = request

    def needs_a_step(self, agent: str) -> bool:
        child = self._children.get(agent)
        return child.is_over if child else self.queue.is_due(agent)

    def before_step(self, agent: str) -> None:
        self.crashed.pop(agent, None)
        if (child := self._children.get(agent)) and child.is_over:
            if child.has_crashed:
                self.crashed[agent] = self.running[agent]
            self.stop(agent, 0.0)

    def finish_up(self, agent: str) -> None:
        self.queue.leave(agent)
        if child := self._children.get(agent):
            child.finish_up()

    def stop(self, agent: str, patience_s: float) -> None:
        self.queue.leave(agent)
        if child := self._children.get(agent):
            child.close(patience_s)
            del self._children[agent], self.running[agent]
            self.queue.end_turn(agent)


class ChildProcess:
    """A process that does one request and exits. It aborts when its connection closes, so it dies with the gateway."""

    def __init__(self, entry_point: str, request: ChildRequest) -> None:
        self._stop_by: float | None = None
        self._telling = threading.Lock()  # Two threads may find at once that the lead is lost.
        self._process, self._connection = spawn(["-c", _START], (entry_point, request), stdout=sys.__stderr__)

    @property
    def has_crashed(self) -> bool:
        """It has exited with an error, though it was not told to stop."""
        return self._stop_by is None and self._process.poll() not in (None, 0)

    @property
    def is_over(self) -> bool:
        """It has exited, or has had its time to."""
        return self._process.poll() is not None or (self._stop_by is not None and time.monotonic() > self._stop_by)

    def finish_up(self) -> None:
        """Lets the work that is running, and so already being paid for, end and be stored."""
        if self._stop_by is None:
            self._stop_by = time.monotonic() + _FINISH_UP_S
            with self._telling, suppress(OSError):  # It has exited already.
                self._connection.send("finish up")

    def close(self, patience_s: float = 0.0) -> None:
        self.finish_up()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(patience_s)
        with self._telling:
            self._connection.close()
        try:
            self._process.wait(_ABORT_S)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()


def spawn(
    arguments: list[str], message: object, pass_fds: tuple[int, ...] = (), stdout: Any = None
) -> tuple["subprocess.Popen[bytes]", Connection]:
    """Starts Python with these arguments, and sends it a first message. It gets that from `parent_connection()`."""
    ours, theirs = Pipe()
    with theirs:
        process = subprocess.Popen(
            [sys.executable, "-P", *arguments, str(theirs.fileno())],
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            pass_fds=(theirs.fileno(), *pass_fds),
            start_new_session=True,  # This keeps the terminal's Ctrl-C away: the parent decides when it stops.
        )
    with suppress(OSError):  # It has died already, which its exit status shows.
        ours.send(message)
    return process, ours


def parent_connection() -> Connection:
    """In a process that `spawn` started, gives the connection to its parent."""
    descriptor = int(sys.argv.pop())
    os.set_inheritable(descriptor, False)
    return Connection(descriptor)


def main() -> None:
    """The life of a `ChildProcess`."""
    with suppress(OSError):
        os.nice(10)  # Live traffic comes first.
    # A thread that holds SQLite's write lock must not wait long for the arithmetic's, as new sessions wait for it.
    sys.setswitchinterval(0.0001)
    parent = parent_connection()
    try:
        entry_point, request = parent.recv()
    except (EOFError, OSError):  # The parent has gone already.
        return

    def listen(finish_up: Callable[[], object], abort: Callable[[], object]) -> None:
        with suppress(EOFError, OSError):
            while parent.recv():
                finish_up()
        abort()
        time.sleep(_ABORT_S)
        os._exit(1)  # The work hangs, and a parent that has died cannot kill it.

    work = pkgutil.resolve_name(entry_point)
    gc.freeze()
    gc.enable()
    try:
        work(request, Database(request.settings.database), time.time, listen)
    except Unavailable as error:
        print(f"A background job stopped, because the database is unavailable: {error}", file=sys.stderr, flush=True)
        os._exit(1)
    sys.stdout.flush()
    os._exit(0)  # An ordinary exit would wait for a scorer that hangs.
