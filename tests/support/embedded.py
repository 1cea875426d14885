"""Runs the server, its searches and the commands inside the test's process, for `support.gateway.Gateway`."""

import asyncio
import gc
import io
import logging
import os
import pkgutil
import queue
import subprocess
import sys
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, chdir, closing, contextmanager, redirect_stderr, redirect_stdout, suppress
from functools import partial
from random import Random

from rolecast.cli.failures import no_traceback
from rolecast.cli.main import app
from rolecast.cli.server.logs import log_formatter
from rolecast.cli.server.server import Server
from rolecast.controller.jobs.search.worker import run_search
from rolecast.controller.runtime.configuration import prepare
from rolecast.store.db.database import Database
from rolecast.store.errors import Unavailable
from rolecast.store.plans import load_events

_this_thread = threading.local()
_layers = []
_originals = {}


class Clock:
    """Real time, plus all that the test has skipped."""

    def __init__(self):
        self._skipped = 0.0

    def __call__(self):
        return time.time() + self._skipped

    def advance(self, seconds):
        self._skipped += seconds


@contextmanager
def variables_set(variables):
    """Sets environment variables. Unlike with `monkeypatch`, the blocks may end in any order."""
    layer = dict(variables)
    for name in layer:
        _originals.setdefault(name, os.environ.get(name))
    _layers.append(layer)
    os.environ.update(layer)
    try:
        yield
    finally:
        _layers[:] = [other for other in _layers if other is not layer]
        for name in layer:
            others = [other[name] for other in _layers if name in other]
            if (value := others[-1] if others else _originals.pop(name)) is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value


class _GatewayLog(logging.FileHandler):
    """Writes what one gateway's threads log. A rolecast thread that no gateway has claimed logs to all of them."""

    def claim_thread(self):
        _this_thread.log = self

    def filter(self, record):
        if owner := getattr(_this_thread, "log", None):
            return owner is self and not record.name.startswith("LiteLLM")  # `rolecast serve` turns those off.
        return record.name.startswith("rolecast") and threading.current_thread() is not threading.main_thread()


class ChildThread:
    """A job's `Child` on a thread. Unlike a process it cannot be killed, so its scorer must not hang."""

    def __init__(self, entry_point, request, clock, log, gateway_database):
        self._write_lock = gateway_database._writer and gateway_database._writer.lock
        self.request, self.exit_code, self.told_to_stop = request, None, False
        self._work = pkgutil.resolve_name(entry_point)
        if self._work is run_search:  # A trial that is tried again does not wait first.
            self._work = partial(run_search, sleep=lambda seconds: asyncio.sleep(0))
        self._aborts = queue.SimpleQueue()
        self.thread = threading.Thread(target=self._run, args=(clock, log), name="search", daemon=True)
        self.thread.start()

    @property
    def is_over(self):
        return self.exit_code is not None

    @property
    def has_crashed(self):
        return bool(self.exit_code) and not self.told_to_stop

    def finish_up(self):
        if not self.told_to_stop:
            self.told_to_stop = True
            self._aborts.put(False)

    def close(self, patience_s=0.0):
        self.finish_up()
        self.thread.join(patience_s)
        self._aborts.put(True)
        self.thread.join(5)

    def _listen(self, finish_up, abort):
        while not self._aborts.get():
            finish_up()
        abort()

    def _run(self, clock, log):
        log.claim_thread()
        try:
            with closing(Database(self.request.settings.database)) as database:
                if database._writer:  # Or each of the two would poll for SQLite's lock.
                    database._writer.lock = self._write_lock
                self._work(self.request, database, clock, self._listen)
            self.exit_code = 0
        except BaseException:
            logging.getLogger("rolecast").exception("The search crashed")
            self.exit_code = 1


class _PromptServer(Server):
    """Stops as soon as it is told to, where uvicorn would look ten times a second."""

    async def main_loop(self):
        self.loop, self.stopping = asyncio.get_running_loop(), asyncio.Event()
        await self.on_tick(0)  # This sets the `date` header.
        self.on_serving()
        await self.stopping.wait()


class ServerThread:
    """The server on a thread. It takes requests once it is made, and a config that it refuses raises `InputError`."""

    def __init__(self, path, variables, log_file, clock, seed):
        self._clock, self._searches = clock, []
        with ExitStack() as cleanup:
            cleanup.enter_context(variables_set(variables))
            configuration = prepare(path)
            self._log = cleanup.enter_context(closing(_GatewayLog(log_file, encoding="utf-8", errors="replace")))
            self._log.setFormatter(log_formatter(configuration.settings))
            logging.getLogger("rolecast").setLevel(logging.INFO)
            logging.root.addHandler(self._log)
            cleanup.callback(logging.root.removeHandler, self._log)
            self.server = _PromptServer(
                configuration, "127.0.0.1", 0, clock=clock, random=Random(seed), launch=self._launch, embedded=True
            )
            self._serving, self._ended = Future(), Future()
            self.server.on_serving = lambda: self._serving.set_result(None)
            threading.Thread(target=self._run, name="gateway", daemon=True).start()
            self._serving.result(60)
            self._cleanup = cleanup.pop_all()

    def step(self):
        async def step():
            with suppress(Unavailable):  # The writer logs that, and the step has to cope with it too.
                await self.server.gateway.writer.flush()
            await self.server.step()

        asyncio.run_coroutine_threadsafe(step(), self.server.loop).result(60)

    def pause(self, search_s=0.1):
        """Leaves the processor to the other threads between two steps, and for `search_s` while a search runs."""
        if running := [search.thread for search in self._searches if search.thread.is_alive()]:
            running[0].join(search_s)
        else:
            time.sleep(0.01)

    def last_event(self, agent):
        return load_events(self.server.database, agent, last=1)

    def stop(self):
        with self._cleanup:
            self.server.loop.call_soon_threadsafe(self.server.stopping.set)
            self._ended.result(30)

    def _launch(self, entry_point, request):
        self._searches.append(search := ChildThread(entry_point, request, self._clock, self._log, self.server.database))
        return search

    def _run(self):
        self._log.claim_thread()
        try:
            with asyncio.Runner(loop_factory=self.server.config.get_loop_factory()) as runner:
                runner.get_loop().set_default_executor(ThreadPoolExecutor(initializer=self._log.claim_thread))
                runner.run(self.server.serve())
        except BaseException as error:
            (self._ended if self._serving.done() else self._serving).set_exception(error)
        else:
            self._ended.set_result(None)


@contextmanager
def _interpreter_restored():
    """Undoes the tuning of a command that starts a server."""
    thresholds, interval = gc.get_threshold(), sys.getswitchinterval()
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
        sys.setswitchinterval(interval)


def run_command(folder, arguments):
    """Runs `rolecast` with these arguments, and gives what `subprocess.run` would."""
    out, err = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True) for _ in range(2))
    warnings, code = logging.StreamHandler(err), 0
    warnings.setLevel(logging.WARNING)
    caller = threading.get_ident()
    warnings.addFilter(lambda record: record.thread == caller)
    logging.root.addHandler(warnings)
    try:
        with chdir(folder), redirect_stdout(out), redirect_stderr(err), _interpreter_restored(), no_traceback():
            app([*map(str, arguments)], prog_name="rolecast")
    except SystemExit as ending:
        code = ending.code or 0
    finally:
        logging.root.removeHandler(warnings)
    if isinstance(code, str):
        print(code, file=err)
        code = 1
    out.seek(0)
    err.seek(0)
    return subprocess.CompletedProcess(arguments, code, out.read(), err.read())
