"""Programs that are not installed with the project."""

import os
import shutil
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


@contextmanager
def postgres_server():
    """A private PostgreSQL that listens on a socket in its own folder. Gives the address of a named database."""
    tools = Path(program("initdb", *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))).parent
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(tool, *arguments):
            subprocess.run([tools / tool, *arguments], user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-D", "data", "-U", "rolecast", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")
        run("pg_ctl", "-D", "data", "-l", "log", "-o", f"-k {folder} -h '' -F", "-w", "start")

        def create(name):
            run("createdb", "-h", folder, "-U", "rolecast", name)
            return f"postgresql+psycopg://rolecast@/{name}?host={folder}"

        try:
            yield create
        finally:
            run("pg_ctl", "-D", "data", "-m", "immediate", "stop")
