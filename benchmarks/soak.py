"""Run two replicas under mixed traffic, kill their processes and freeze their database, and count what is lost.

    python benchmarks/soak.py [--minutes 20] [--seed 1] [--logs FOLDER]

It needs Linux, PostgreSQL's programs and the `dev` extra, and starts a database of its own. The provider is simulated.
It prints its results as Markdown, and exits with status 1 if anything acknowledged is lost or memory is not level.
"""

import argparse
import asyncio
import itertools
import json
import shutil
import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager, AsyncExitStack, closing
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import psutil
import soak_provider
from soak_accounting import StoredSession, Trace
from soak_clients import Clients
from soak_cluster import Life, Replica, sample, write_config
from soak_faults import Faults
from soak_report import Run, Stored, report_on

from rolecast.store.db.database import Database

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.programs import postgres_server

_SAMPLE_S = 2
_VERSION_S = 150


async def soak(
    folder: Path, database: str, frozen: Callable[[], AbstractContextManager[object]], options: argparse.Namespace
) -> Run:
    seconds, seeds = 60 * options.minutes, Random(options.seed)
    replicas, lives = [Replica(name, folder) for name in "AB"], dict[psutil.Process, Life]()
    clients = Clients(lambda: {each.name: each.url for each in replicas if each.url}, Random(seeds.random()))
    faults = Faults(replicas, frozen, Random(seeds.random()))
    async with AsyncExitStack() as running:
        provider = await running.enter_async_context(soak_provider.serving(Random(seeds.random())))
        versions = itertools.count(1)

        def release() -> None:
            write_config(folder, database, provider.url, next(versions))

        release()
        for replica in replicas:
            running.push_async_callback(replica.stop)
            await replica.start()
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(clients.run(seconds, options.sessions_a_second))
            tasks.create_task(faults.run(seconds))
            tasks.create_task(repeat(release, _VERSION_S, seconds))
            tasks.create_task(repeat(partial(sample, replicas, lives), _SAMPLE_S, seconds))
    for plan in faults.skipped:
        print(f"Skipped, as no search was running: {plan}")
    tracebacks = sum(log.read_text().count("Traceback") for log in folder.glob("*.log"))  # noqa: ASYNC240
    stored = read_stored(database)
    return Run(
        seconds, clients.traffic, faults.done, provider.bills, provider.trials, [*lives.values()], stored, tracebacks
    )


async def repeat(work: Callable[[], None], period_s: float, seconds: float) -> None:
    until = time.monotonic() + seconds
    while time.monotonic() + period_s < until:
        await asyncio.sleep(period_s)
        work()


def read_stored(url: str) -> Stored:
    with closing(Database(url)) as database, database.read() as connection:
        sql = connection.exec_driver_sql
        sessions = sql("SELECT agent, session, combo, feedback_score, ended_at IS NOT NULL FROM sessions")
        traces = sql(
            "SELECT kind, model, input_tokens, output_tokens, cost_nano, estimated, started_at FROM calls "
            "WHERE reused_from IS NULL"
        )
        return Stored(
            {(agent, id): StoredSession(json.loads(combo), *rest) for agent, id, combo, *rest in sessions},
            [Trace(*row) for row in traces],
            int(sql("SELECT COALESCE(SUM(cost_nano), 0) FROM spend").scalar_one()),
            sql("SELECT COUNT(score) FROM trials").scalar_one(),
            Counter(sql("SELECT kind FROM events").scalars()),
            sql("SELECT COUNT(finished_at) FROM shadow_runs").scalar_one(),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--sessions-a-second", type=float, default=3)
    parser.add_argument("--logs", type=Path, help="a folder to keep the replicas' logs in")
    options = parser.parse_args()
    with TemporaryDirectory() as name, postgres_server() as postgres:
        try:
            report = report_on(asyncio.run(soak(Path(name), postgres("soak"), postgres.frozen, options)))
        finally:
            if options.logs:
                shutil.copytree(name, options.logs, dirs_exist_ok=True)
    print("", *report.lines, *(f"FAILED: {each}" for each in report.failures), sep="\n")
    if report.failures:
        sys.exit(1)
    print("Passed.")


if __name__ == "__main__":
    main()
