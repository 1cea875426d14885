"""What an eval's agent can leave running, print and answer."""

import asyncio
import gzip
import os
import signal
import subprocess
import sys
import tracemalloc
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from aiohttp import web

from rolecast.config.schema import Eval
from rolecast.evaluator.scoring.unscored import Unscored
from rolecast.evaluator.trials.database_store import DatabaseStore
from rolecast.evaluator.trials.targets import Answered, Failed, TrialAccess, call_url, run_command
from rolecast.store.trials import LongOutput, load_trials, read_output
from support.gateway import wait_for
from support.provider import say

pytestmark = pytest.mark.timeout(120)
linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has subreapers")
MIB = 2**20
ITEM = SimpleNamespace(raw_id=1, input="task")
ACCESS = TrialAccess("session", "key", "http://gateway.invalid")
STRAYS = """
stay='echo $$ >> pids; exec sleep 50'
sh -c "$stay" &
setsid sh -c "$stay" &
timeout 50 sh -c "$stay" &
(setsid env -i PATH="$PATH" sh -c "trap '' TERM; setsid sh -c '$stay' & $stay" &)
until [ "$(cat pids 2>/dev/null | wc -l)" -ge 5 ]; do sleep 0.02; done
echo $$ >> pids
"""


def trial(folder, command, timeout=30):
    spec = Eval(dataset="cases.jsonl", budget_usd=1, run=command, timeout=timeout)
    return run_command(spec, folder, {"PATH": os.environ["PATH"]}, ITEM, ACCESS)


def run(folder, command, timeout=30):
    return asyncio.run(trial(folder, command, timeout))


def started(folder):
    return (folder / "pids").read_text().split() if (folder / "pids").exists() else []


def alive(folder):
    assert len(started(folder)) == 6
    return [pid for pid in started(folder) if Path("/proc", pid).exists()]


@linux
@pytest.mark.parametrize(
    ("ending", "result"),
    [
        ("echo done", Answered("done")),
        ("echo oh >&2; exit 3", Failed("the agent exited with code 3: oh")),
        ("kill -9 0", Failed("the agent exited with code -9")),
        ("kill $PPID; sleep 50", Unscored("the process that supervises the agent was stopped from outside")),
    ],
)
def test_nothing_that_a_command_started_outlives_its_trial(tmp_path, ending, result):
    assert run(tmp_path, STRAYS + ending) == result
    assert alive(tmp_path) == []


@linux
def test_a_cancelled_trial_kills_its_own_processes_and_no_others(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"

    async def both():
        tasks = []
        for folder in (first, second):
            folder.mkdir()
            tasks.append(asyncio.create_task(trial(folder, STRAYS + "sleep 50")))
            await asyncio.to_thread(wait_for, lambda folder=folder: len(started(folder)) == 6)
        tasks[0].cancel()
        await asyncio.wait(tasks[:1])
        assert (len(alive(first)), len(alive(second))) == (0, 6)

    asyncio.run(both())
    assert alive(second) == []


@linux
def test_a_slow_command_is_killed_with_what_it_started(tmp_path):
    async def waited():
        await asyncio.to_thread(wait_for, lambda: len(started(tmp_path)) == 6)
        return 0

    spec = Eval(dataset="cases.jsonl", budget_usd=1, run=STRAYS + "sleep 50", timeout=0.1)
    assert asyncio.run(run_command(spec, tmp_path, os.environ, ITEM, ACCESS, waited)).timed_out
    assert alive(tmp_path) == []


@linux
@pytest.mark.process
@pytest.mark.parametrize("victim", ["search", "gateway", "check"])
def test_nothing_is_left_after_kill_9(evaluated, tmp_path, victim):
    gateway = evaluated(eval={"run": STRAYS + "sleep 50", "concurrency": 1})
    if victim in ("search", "gateway"):
        process = gateway.start().process
    else:
        command = [sys.executable, "-P", "-m", "rolecast.cli", victim]
        process = subprocess.Popen(command, cwd=tmp_path, env=gateway.environment, stdin=subprocess.DEVNULL)
    try:
        wait_for(lambda: len(started(tmp_path)) >= 6 or process.poll() is not None)
        pid = process.pid
        if victim == "search":
            pid = parent_of(parent_of(started(tmp_path)[5]))
            assert parent_of(pid) == process.pid
        os.kill(pid, signal.SIGKILL)
        wait_for(lambda: not alive(tmp_path), 15)
    finally:
        process.kill()
        process.wait()


def parent_of(pid):
    return int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1])


def test_a_command_starts_as_it_would_from_a_shell(tmp_path):
    assert run(tmp_path, ["cat"]) == Answered('{"id": 1, "input": "task"}')
    assert run(tmp_path, "yes 2>&1 | head -1; echo ${LC_CTYPE-unset} >> /dev/stdout") == Answered("y\nunset")
    assert run(tmp_path, "kill -PIPE $$") == Failed("the agent exited with code -13")
    assert run(tmp_path, ["./absent"]) == Unscored("`run` cannot start './absent': No such file or directory")


@pytest.mark.parametrize("command", ["cat /dev/zero", "cat /dev/zero >&2"])
def test_a_command_that_prints_without_end_is_stopped(tmp_path, command):
    assert run(tmp_path, command).reason.startswith("the agent printed more than 256 MiB")


@linux
def test_the_end_of_a_long_output_is_kept_with_no_file_and_little_memory(tmp_path):
    output = run(tmp_path, "ulimit -f 1; head -c 100000000 /dev/zero; grep VmHWM /proc/$PPID/status").output
    assert MIB - 2 <= len(output) <= MIB
    assert int(output.split()[-2]) < 32 * 1024


def ask(provider, answer):
    async def post():
        spec = Eval(dataset="cases.jsonl", budget_usd=1, url=f"{provider.url}/own-agent")
        async with httpx.AsyncClient() as http:
            return await call_url(spec, http, ITEM, ACCESS)

    provider.answer = answer
    return asyncio.run(post())


@pytest.mark.parametrize(
    ("status", "result"),
    [
        (200, Failed("the agent's reply is larger than 16 MiB")),
        (500, Failed(f"the agent answered with status 500: {'x' * 200}")),
        (503, Unscored(f"the agent answered with status 503: {'x' * 200}")),
    ],
)
def test_a_reply_without_end_is_read_only_up_to_the_limit(provider, status, result):
    async def endless(request, _):
        response = web.StreamResponse(status=status)
        await response.prepare(request)
        while True:
            await response.write(b"x" * 2**18)

    tracemalloc.start()
    try:
        assert ask(provider, endless) == result
        assert tracemalloc.get_traced_memory()[1] < 40 * MIB
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("start", "filler", "size", "end", "result"),
    [
        (b'{"output": "', b"x", MIB, b'"}', Answered("x" * MIB)),
        (b'{"output": "', b"x", MIB + 1, b'"}', Failed("the agent's output is larger than 1 MiB")),
        (b'{"output": ["', b"x", MIB, b'"]}', Failed("the agent's output is larger than 1 MiB")),
        (b'{"output": 1, "log": "', b"x", 2 * MIB, b'"}', Answered(1)),
        (b'{"output": "', b"x", 17 * MIB, b'"}', Failed("the agent's reply is larger than 16 MiB")),
        (b"", b"[", MIB, b"", Unscored(f'the agent must answer {{"output": …}}, but sent {"[" * 200!r}')),
    ],
    ids=["at the limit", "text", "list", "other field", "reply", "deep"],
)
def test_the_limits_count_what_a_reply_unpacks_to(provider, start, filler, size, end, result):
    async def packed(*_):
        return web.Response(body=gzip.compress(start + filler * size + end, 1), headers={"content-encoding": "gzip"})

    assert ask(provider, packed) == result


def test_a_reply_of_countless_values_or_packed_twice_is_not_read(provider):
    async def countless(*_):
        return web.Response(body=b'{"output": 1, "log": [' + b"{}," * 10**6 + b"{}]}")

    async def twice(*_):
        return web.Response(body=gzip.compress(gzip.compress(b"{}")), headers={"content-encoding": "gzip, gzip"})

    assert ask(provider, countless) == Failed("the agent's reply has too many JSON values to be read")
    assert "Content-Encoding 'gzip, gzip'" in ask(provider, twice).reason


def test_long_outputs_stay_in_the_database_and_are_still_scored_again(evaluated, provider):
    async def wordy(request, body):
        return await say(request, body, f"{'x' * 3000} so answer {body['messages'][-1]['content'].split()[-1]}")

    gateway, provider.answer = evaluated(4, {"scorer": "exact"}), wordy
    spec = gateway.agent["eval"]
    gateway.start().settle()
    database = gateway.server.database
    before = {each.session: each for each in load_trials(database, "research")}
    store = DatabaseStore(database, {})
    store.save(replace(first := next(iter(before.values())), output=read_output(first.output)))

    spec["scorer"] = "contains"
    gateway.reload().raise_for_status()
    gateway.settle()

    after = [each for each in load_trials(database, "research") if each.session in before]
    assert {type(each.output) for each in (*before.values(), *store.records)} == {LongOutput}
    assert (max(each.score for each in before.values()), max(each.score for each in after)) == (0, 1)
    assert all(read_output(each.output).startswith("x" * 3000) for each in after)
