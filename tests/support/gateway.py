"""A real `rolecast serve` process, and what a user does with one."""

import json
import os
import re
import signal
import subprocess
import sys
import time

import httpx
import openai

ROLECAST = [sys.executable, "-P", "-m", "rolecast.cli"]
HELLO = [{"role": "user", "content": "hello"}]
SMALL_LARGE = {"planner": "small", "solver": "large"}
LARGE_LARGE = {"planner": "large", "solver": "large"}


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(0.1)
    return result


def config_for(provider, **agent):
    research = {"roles": {"planner": ["large", "small"], "solver": ["large", "small"]}, "interval": "200ms"}
    research["explore"] = 0
    mock = {"protocol": "openai", "base_url": f"{provider.url}/v1", "api_key_env": "MOCK_KEY", "retries": 0}
    return {
        "providers": {"mock": mock},
        "models": {
            "large": {"provider": "mock", "price": {"input": 3, "output": 15, "cache_read": 0.3, "cache_write": 3.75}},
            "small": {"provider": "mock", "price": {"input": 0.3, "output": 1.5}},
        },
        "agents": {"research": research | agent},
    }


def write_items(folder, count, answer="answer"):
    lines = (json.dumps({"id": n, "input": str(n), "expected": f"{answer} {n}"}) for n in range(count))
    (folder / "cases.jsonl").write_text("\n".join(lines))


def share(gateway, provider):
    """The rest of a `shared` fixture: gives both, then stops them. The gateway may log no traceback."""
    yield gateway, provider
    gateway.stop()
    provider.close()
    assert "Traceback" not in gateway.log, gateway.log


class Gateway:
    def __init__(self, folder, config, **environment):
        self.folder, self.config = folder, config
        self.environment = os.environ | {"MOCK_KEY": "sk-provider-secret"} | environment
        self.process = None
        self.options = ()
        self.save()

    def save(self):
        (self.folder / "rolecast.yaml").write_text(json.dumps(self.config, indent=1))

    @property
    def agent(self):
        return self.config["agents"]["research"]

    @property
    def log(self):
        return (self.folder / "gateway.log").read_text()

    def start(self):
        with (self.folder / "gateway.log").open("w") as log:
            command = [*ROLECAST, "serve", "--port", "0", *self.options]
            self.process = subprocess.Popen(command, cwd=self.folder, env=self.environment, stdout=log, stderr=log)

        def address():
            assert self.process.poll() is None, self.log
            return re.search(r"at (http://\S+?)/v1", self.log)

        self.url = wait_for(address)[1]
        self.http = httpx.Client(base_url=self.url, timeout=30)
        self.client = openai.OpenAI(base_url=f"{self.url}/v1", api_key="sk-client", max_retries=0)
        return self

    def stop(self, how=signal.SIGTERM):
        if self.process and self.process.poll() is None:
            self.http.close()
            self.client.close()
            self.process.send_signal(how)
            try:
                self.process.wait(30)
            finally:
                self.process.kill()

    def restart(self, how=signal.SIGTERM):
        self.stop(how)
        self.start()

    def run(self, *arguments):
        command = [*ROLECAST, *arguments]
        return subprocess.run(command, cwd=self.folder, env=self.environment, capture_output=True, text=True)

    def reload(self):
        self.save()
        return self.http.post("/api/reload")

    def call(self, session=None, role="solver", **fields):
        body = {"model": f"research/{role}", "messages": HELLO} | fields
        return self.http.post("/v1/chat/completions", json=body, headers={"x-session-id": session} if session else {})

    def combo(self, session):
        return json.loads(self.call(session).headers["x-rolecast-combo"])

    def feedback(self, session, score, agent="research"):
        return self.http.post("/v1/feedback", json={"agent": agent, "session": session, "score": score})

    def end(self, session):
        return self.http.post("/v1/sessions/end", json={"agent": "research", "session": session}).raise_for_status()

    def order(self, name, **body):
        return self.http.post(f"/api/agents/research/{name}", json=body)

    def status(self):
        return self.http.get("/api/agents/research").raise_for_status().json()

    def session(self, session, agent="research"):
        return self.http.get(f"/api/agents/{agent}/sessions/{session}").raise_for_status().json()

    def events(self, kind):
        events = self.http.get("/api/agents/research/events").raise_for_status().json()
        return [event["detail"] for event in events if event["kind"] == kind]

    def event(self, kind, number=1):
        """Waits for the event of that kind and number."""
        return wait_for(lambda: self.events(kind)[number - 1 :])[0]
