"""SIGTERM ends a command that spends money as Ctrl-C does: the calls that it cuts off are traced."""

import asyncio
import json
import sqlite3
import subprocess
from contextlib import closing

import pytest
from aiohttp import web

from support.gateway import HELLO, ROLECAST, Gateway, config_for, wait_for, write_items


@pytest.mark.parametrize(
    ("arguments", "kind"), [(["shadow", "--budget-usd", "1"], "shadow"), (["judge"], "judge"), (["select"], "eval")]
)
def test_sigterm_leaves_no_call_untraced(provider, tmp_path, arguments, kind):
    failures = 2 if kind == "eval" else 0

    async def never(request, body):
        if len(provider.received) <= failures:
            return web.json_response({"error": {"message": "Busy.", "code": "overloaded"}}, status=503)
        return await asyncio.Future()

    roles = {"planner": ["large"], "solver": ["large", "small"]}
    judge = {"model": "small", "rubric": "Is it right?"}
    spec = {"dataset": "cases.jsonl", "url": f"{provider.url}/agent", "budget_usd": 1, "concurrency": 1}
    project = Gateway(tmp_path, config_for(provider, roles=roles, judge=judge, eval=spec))
    write_items(tmp_path, 3)
    past = {"id": "1", "reward": 1, "messages": [*HELLO, {"role": "assistant", "content": "Hi."}]}
    (tmp_path / "past.jsonl").write_text(json.dumps(past))
    assert (imported := project.run("import", "past.jsonl", "--role", "*=solver")).returncode == 0, imported.stderr
    provider.answer = never

    options = {"cwd": tmp_path, "env": project.environment, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*ROLECAST, *arguments], **options) as process:
        try:
            wait_for(lambda: len(provider.received) > failures or process.poll() is not None)
            process.terminate()
            said = process.communicate(timeout=60)[1]
        finally:
            process.kill()

    assert (process.returncode, "Traceback" in said) == (130, False), said
    with closing(sqlite3.connect(tmp_path / "rolecast.db")) as connection:
        traced = connection.execute("SELECT kind, outcome FROM calls ORDER BY serial").fetchall()
        assert connection.execute("SELECT name FROM notes WHERE name LIKE 'shadow/%'").fetchall() == []
    assert traced[failures:] == [(kind, "client_gone")] * (len(provider.received) - failures) != []
    if failures:
        assert said.count("Calls to 'large' fail: its provider answers with an error (status 503, overloaded).") == 1
        assert "call failed\n" not in said
