"""Run Claude Code, Codex or curl through a gateway to a simulated provider, and check what the gateway recorded."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx
from ruamel.yaml import YAML
from simulated import Provider

HERE = Path(__file__).resolve().parent
NOTE, QUESTION = "The password is marmalade.", "What does note.txt say?"
CLIENTS = {  # Its program, its agent in rolecast.yaml, and the arguments of its script.
    "claude-code": ("claude", "claude-code", ["-p", QUESTION, "--output-format", "json"]),
    "codex": ("codex", "codex", ["exec", "--skip-git-repo-check", "--json", QUESTION]),
    "curl": ("curl", "notes", []),
}
QUIET_CLAUDE = {
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "DISABLE_TELEMETRY": "1",
    "DISABLE_ERROR_REPORTING": "1",
    "DISABLE_AUTOUPDATER": "1",
    "CLAUDE_CODE_MAX_RETRIES": "1",
}
QUIET_CODEX = """
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features = {apps = false, plugins = false, remote_plugin = false, daemon_auto_start = false, daemon_updates = false}
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other arguments go to the client.")
    parser.add_argument("client", choices=CLIENTS)
    parser.add_argument("--serve", metavar="MODEL", help="a model of rolecast.yaml, to serve every role")
    parser.add_argument("--cut", action="store_true", help="break off every answer, and expect the client to fail")
    options, extra = parser.parse_known_args()
    program, agent, arguments = CLIENTS[options.client]
    if not shutil.which(program):
        sys.exit(f"`{program}` is not on the PATH. Install it first.")

    with TemporaryDirectory(prefix="rolecast-clients-") as name:
        folder = Path(name).resolve()
        note = folder / "work" / "note.txt"
        note.parent.mkdir()
        note.write_text(NOTE)
        with Provider(note, options.cut) as provider:
            threading.Thread(target=provider.serve_forever, daemon=True).start()
            with gateway(folder, config_for(provider, agent, options.serve)) as api:
                command = [str(HERE.parent / f"{options.client}.sh"), *arguments, *extra]
                run = run_client(command, folder, str(api.base_url).rstrip("/"))
                print(run.stdout, run.stderr, sep="")
                faults = [*faults_of(run, recorded(api, agent, run.stdout), options.cut)]
            provider.shutdown()
    if faults:
        sys.exit(f"Failed: {'; '.join(faults)}.")
    print("The client did not take the cut answer as complete." if options.cut else "One run was one traced session.")


def config_for(provider: Provider, agent: str, model: str | None) -> dict[str, Any]:
    config = YAML().load(HERE / "rolecast.yaml")
    for entry in config["providers"].values():
        entry["base_url"] = entry["base_url"].replace(":8081", f":{provider.server_port}")
    config["agents"][agent]["explore"] = 0
    if model:
        config["agents"][agent]["roles"] = dict.fromkeys(config["agents"][agent]["roles"], model)
    # The gateway starts seconds sooner where all of its models speak one protocol.
    config["agents"] = {agent: config["agents"][agent]}
    if model in config["models"]:
        config["models"] = {model: config["models"][model]}
    return config


@contextmanager
def gateway(folder: Path, config: dict[str, Any]) -> Iterator[httpx.Client]:
    YAML().dump(config, folder / "rolecast.yaml")
    log, command = folder / "gateway.log", [sys.executable, "-P", "-m", "rolecast.cli", "serve", "--port", "0"]
    with log.open("w") as output, subprocess.Popen(command, cwd=folder, stdout=output, stderr=output) as process:
        try:
            while not (address := re.search(r"at (http://\S+)/v1", log.read_text())):
                if process.poll() is not None:
                    sys.exit(f"The gateway did not start:\n{log.read_text()}")
                time.sleep(0.1)
            with httpx.Client(base_url=address[1], timeout=30, trust_env=False) as api:
                yield api
        finally:
            process.terminate()


def run_client(command: list[str], folder: Path, url: str) -> subprocess.CompletedProcess[str]:
    """In a home of its own, so that none of your keys and settings are used."""
    (folder / ".codex").mkdir()
    (folder / ".codex" / "config.toml").write_text(QUIET_CODEX)
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "ROLECAST_URL": url} | QUIET_CLAUDE
    return subprocess.run(
        command, cwd=folder / "work", env=environment, input="", capture_output=True, text=True, timeout=180
    )


def recorded(api: httpx.Client, agent: str, output: str) -> dict[str, Any] | None:
    """The session whose id the client printed, unless the run has made others too."""
    printed = re.search(r'(?:"session_id":"|"thread_id":"|^Session: )([\w-]+)', output)
    if printed is None:
        return None
    record = api.get(f"/api/agents/{agent}/sessions/{printed[1]}")
    combos = api.get(f"/api/agents/{agent}").raise_for_status().json()["combos"]
    if record.is_error or sum(combo["sessions"] for combo in combos) != 1:
        return None
    session = record.json()
    print(f"Session {session['session']}, on {json.dumps(session['combo'])}, scored {session['score']}:")
    for call in session["calls"]:
        mark = ", estimated" if call["estimated"] else ""
        print(f"  {call['role']}={call['model']}: {call['outcome']}, ${call['cost_usd']:.6f}{mark}")
    return session


def faults_of(run: subprocess.CompletedProcess[str], session: dict[str, Any] | None, is_cut: bool) -> Iterator[str]:
    if (run.returncode != 0) != is_cut:
        yield f"the client's exit code was {run.returncode}"
    calls = session["calls"] if session else []
    if is_cut:
        if not any(call["outcome"] == "cut" and call["estimated"] for call in calls):
            yield "no call was traced as cut"
    elif not calls:
        yield "the run was not one session under the id that the client printed"
    elif not all(call["outcome"] == "ok" and call["cost_usd"] > 0 and not call["estimated"] for call in calls):
        yield "a call failed, or has no exact cost"
    elif QUESTION in run.args and NOTE not in run.stdout.rpartition("agent_message")[2]:
        yield "the answer does not have what the tool read"


if __name__ == "__main__":
    main()
