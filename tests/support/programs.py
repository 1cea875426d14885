"""Programs that are not installed with the project."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest


def program(name, *folders):
    """Skips the test on a machine without the program, but fails it in CI."""
    found = shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]]))
    if found is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return found


class Postgres:
    """A private PostgreSQL that listens on a socket in its own folder."""

    def __init__(self, folder):
        versions = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self._tools, self._folder = Path(program("initdb", *versions)).parent, folder
        self._user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
        if self._user:
            shutil.chown(folder, self._user)
        self._run("initdb", "-D", "data", "-U", "rolecast", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")

    def __call__(self, name):
        """Creates a database, and gives its address."""
        self._run("createdb", "-h", self._folder, "-U", "rolecast", name)
        return f"postgresql+psycopg://rolecast@/{name}?host={self._folder}"

    def start(self):
        self._run("pg_ctl", "-D", "data", "-l", "log", "-o", f"-k {self._folder} -h '' -F", "-w", "start")

    def stop(self):
        self._run("pg_ctl", "-D", "data", "-m", "immediate", "stop")

    @contextmanager
    def frozen(self):
        """The server keeps its sockets open, and answers on none."""
        parent = (Path(self._folder) / "data/postmaster.pid").read_text().split()[0]
        stopped = [parent]
        os.kill(int(parent), signal.SIGSTOP)
        try:
            stopped += _children(parent)
            for child in stopped[1:]:
                os.kill(int(child), signal.SIGSTOP)
            yield
        finally:
            for process in reversed(stopped):
                os.kill(int(process), signal.SIGCONT)

    def _run(self, tool, *arguments):
        command = [self._tools / tool, *arguments]
        subprocess.run(command, user=self._user, cwd=self._folder, check=True, stdout=subprocess.DEVNULL)


@contextmanager
def postgres_server():
    with tempfile.TemporaryDirectory() as folder:
        server = Postgres(folder)
        server.start()
        try:
            yield server
        finally:
            server.stop()


def _children(parent):
    listing = Path(f"/proc/{parent}/task/{parent}/children")
    if listing.exists():
        return listing.read_text().split()
    return subprocess.check_output([program("pgrep"), "-P", parent], text=True).split()
