"""Takes one gateway, with a simulated provider, through most of its states, and describes all that it answers.

`research` searches an eval set, and its challenger goes through a canary to approval. `live` has no eval set and
begins a live test. `desk` has segments, an advisor, a judge, a rule and a budget. `faulty` has failing models.
"""

import asyncio
import itertools
import json
import re
import tempfile
import threading
from collections import defaultdict
from contextlib import closing
from functools import cache
from pathlib import Path

from aiohttp import web
from prometheus_client.parser import text_string_to_metric_families

from support.gateway import Gateway, config_for, wait_for, write_items
from support.provider import Provider, Team, completion, say

from .commands import printed_json
from .facts import fields

_HEADERS = ("x-should-retry", "retry-after", "www-authenticate", "content-security-policy", "x-content-type-options")
_FIXED_LABELS = ("kind", "type", "outcome", "phase", "budget", "source", "le")
_KEYS = {"CLIENT_KEYS": "client-key-0123456789", "ADMIN_KEYS": "admin-key-0123456789", "DESK_KEYS": "desk-0123456789ab"}
_LIVE_TEST = "in a live test"
_FLEETING = re.compile(r"\.(leader( has|\.)|shares\[|outlook\.\w+ has|live_test\.)")
_LARGE_LARGE = {"planner": "large", "solver": "large"}
_SMALL_LARGE = {"planner": "small", "solver": "large"}
_LARGE_SMALL = {"planner": "large", "solver": "small"}
_ADVISED_LARGE = {"planner": "advised", "solver": "large"}


def describe():
    """The descriptions of `http`, `metrics` and `json_outputs`."""
    scenario = played()
    parts = {"http": scenario.http, "metrics": scenario.metrics, "json_outputs": scenario.outputs}
    return {part: {subject: _stable(subject, facts) for subject, facts in its.items()} for part, its in parts.items()}


@cache
def played():
    """The finished scenario. It runs once in a process, so the tests that use it belong in one file."""
    with tempfile.TemporaryDirectory() as name, closing(Provider()) as provider:
        folder, provider.answer = Path(name), _Models()
        write_items(folder, 20)
        gateway = Gateway(folder, _config(provider), **_KEYS)
        try:
            scenario = _Scenario(gateway.start(), provider.answer)
            scenario.play()
        finally:
            provider.answer.may_answer.set()
            gateway.stop()
        assert "Traceback" not in gateway.log, gateway.log
        scenario.commands_that_serve(_config(provider))
    return scenario


def _stable(subject, facts):
    """Exploration's figures come and go with the loop's timing, so they count only where the scenario awaits them."""
    return facts if subject.endswith(f"({_LIVE_TEST})") else {fact for fact in facts if not _FLEETING.search(fact)}


def _config(provider):
    config = config_for(
        provider,
        roles={"planner": ["large", "small"], "solver": ["large"]},
        eval={"dataset": "cases.jsonl", "budget_usd": 5, "concurrency": 8, "url": f"{provider.url}/agent"},
        explore=0.5,
        promotion="approve",
    )
    del config["providers"]["mock"]["api_key_env"]
    config["limits"] = {"body_mb": 1}
    config["providers"]["retrying"] = config["providers"]["mock"] | {"retries": 1}
    config["providers"]["claude"] = {"protocol": "anthropic", "base_url": provider.url}
    small = config["models"]["small"]
    advised = {"name": "small", "instructions": "Be brief.", "params": {"seed": 1}, "advisor": {"model": "large"}}
    config["models"] |= {
        "advised": small | advised,
        "judge": small,
        "cut": small,
        "down": small | {"provider": "retrying", "fallback": ["small"]},
        "claude": small | {"provider": "claude"},
    }
    quick = {"interval": "200ms", "explore": 0}
    config["agents"] |= {
        "live": quick | {"roles": {"solver": ["large", "small"]}, "explore": 0.5, "promotion": "approve"},
        "desk": quick
        | {
            "roles": {"planner": ["large", "small", "advised"], "solver": ["large", "small"]},
            "champion": _LARGE_LARGE,
            "segments": ["billing", "technical"],
            "rules": {"forbid": [{"planner": "small", "solver": "small"}]},
            "budgets": {"roles": {"solver": {"calls": 1}}},
            "judge": {"model": "judge", "sample": 1},
            "objective": {"source": "feedback"},
            "daily_budget_usd": 100,
        },
        "faulty": quick | {"roles": {"down": ["down"], "cut": ["cut"]}},
        "vendors": quick | {"roles": {"claude": ["claude"], "gpt": ["large"]}, "aliases": {"fixed-name": "gpt"}},
    }
    return config


class _Models:
    """The simulated provider's answers. Eval trials wait for `may_answer`, so that a running search can be seen."""

    def __init__(self):
        self.may_answer = threading.Event()
        self._team = Team({("small", "large"): 10})

    async def __call__(self, request, body):
        tokens = {"input_tokens": 10, "output_tokens": 2}
        if request.path.endswith(("/count_tokens", "/input_tokens")):
            return web.json_response({"input_tokens": 10})
        if request.path.endswith("/messages"):
            content = [{"type": "text", "text": "hello"}]
            return web.json_response({"type": "message", "role": "assistant", "content": content, "usage": tokens})
        if request.path.endswith("/responses"):
            return web.json_response({"object": "response", "status": "completed", "output": [], "usage": tokens})
        model, text = body["model"], body["messages"][-1]["content"]
        if model == "down":
            return web.json_response({"error": {"message": "Overloaded."}}, status=503)
        if model == "cut":
            request.transport.close()
            return web.Response()
        if model == "judge":
            return await say(request, body, json.dumps({"reason": "Fine.", "score": 0.9 if "good" in text else 0.1}))
        if text == "ask" and body.get("tools"):
            function = {"name": body["tools"][0]["function"]["name"], "arguments": "{}"}
            reply = completion(model, None, tool_calls=[{"id": "call_1", "type": "function", "function": function}])
            reply["choices"][0]["finish_reason"] = "tool_calls"
            return web.json_response(reply)
        if not text.startswith(("planner ", "solver ")):
            return await say(request, body)
        while not self.may_answer.is_set():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        return await self._team(request, body)


class _Scenario:
    def __init__(self, gateway, models):
        self.gateway, self.models = gateway, models
        self.http, self.metrics, self.outputs = defaultdict(set), defaultdict(set), {}
        self._numbers = itertools.count()
        self.replies = []
        gateway.http.event_hooks["response"].append(self.replies.append)
        self.until = getattr(gateway, "until", wait_for)  # A gateway that has no timers must be stepped meanwhile.

    def play(self):
        self.search()
        self.desk()
        self.client_routes()
        self.live_test()
        self.canary()
        self.figures()
        self.commands()
        self.review()
        self.orders()
        self.errors()
        self.scrape()
        self.events()
        self.keys()

    def see(self, request, note="", *, body=True, **options):
        """Sends a request such as "GET /healthz", and describes its reply. A vendor's own `body` is left out."""
        method, path = request.split()
        reply = self.gateway.http.request(method, path.format(**options.pop("ids", {})), **options)
        facts, media_type = self.http[f"{request} ({note})" if note else request], reply.headers.get("content-type", "")
        facts |= {f"status is {reply.status_code}", f"media type is {media_type.partition(';')[0]}"}
        facts |= {f"has header {name}" for name in reply.headers if name.startswith("x-rolecast-") or name in _HEADERS}
        if media_type == "text/csv; charset=utf-8":
            facts |= {f"column {place} is {name}" for place, name in enumerate(reply.text.splitlines()[0].split(","))}
        if body and media_type.startswith("application/json"):
            facts |= fields(value := reply.json())
            if reply.is_error:
                error = value["error"]
                facts |= {f"error {key} is {error[key]}" for key in ("code", "type", "param") if error.get(key)}
            elif isinstance(value, dict) and "phase" in value:
                facts.add(f"phase is {value['phase']}")
        return reply

    def get(self, path):
        return self.gateway.http.get(path).raise_for_status().json()

    def post(self, path, **body):
        return self.gateway.http.post(path, json=body).raise_for_status()

    def chat(self, model, session, text="hello", note=None, headers=(), **settings):
        body = {"model": model, "messages": [{"role": "user", "content": text}]} | settings
        options = {"json": body, "headers": {"x-session-id": session} | dict(headers)}
        if note:
            return self.see("POST /v1/chat/completions", note, **options)
        return self.gateway.http.post("/v1/chat/completions", **options)

    def scored_session(self, agent, role):
        """The small model always succeeds, and the large one never. Returns why the session got its combo."""
        session = f"user-{next(self._numbers)}"
        headers = self.chat(f"{agent}/{role}", session).raise_for_status().headers
        self.post("/v1/sessions/end", agent=agent, session=session, score=int(headers["x-rolecast-model"] == "small"))
        return headers["x-rolecast-reason"]

    def search(self):
        self.gateway.event("search_started")
        self.until(lambda: self.gateway.status()["search"])
        self.see("GET /api/agents/research", "searching")
        self.models.may_answer.set()

    def desk(self):
        def serve(stem, combo, segment, right, calls, own=False):
            self.post("/api/agents/desk/promote", combo=combo, **({"segment": segment} if own else {}))
            headers = {"x-rolecast-segment": segment, "x-rolecast-tags": "team=search"}
            for number in range(10):
                for role, text in calls:
                    self.chat(f"desk/{role}", f"{stem}-{number}", text, headers=headers)
                self.gateway.feedback(f"{stem}-{number}", int(number < right), "desk").raise_for_status()

        plan, solve = ("planner", "hello"), ("solver", "good")
        serve("skips", _LARGE_LARGE, "technical", 3, [plan])
        serve("cheap", _SMALL_LARGE, "technical", 9, [plan, solve])
        serve("asks", _ADVISED_LARGE, "technical", 10, [("planner", "ask"), solve])
        serve("own", _LARGE_SMALL, "billing", 9, [plan, solve], own=True)
        labels = {"x-rolecast-segment": "billing", "x-rolecast-tags": "team=search"}
        self.chat("desk/solver", "over", note="streamed, in a segment", headers=labels, stream=True)
        self.chat("desk/solver", "over", note="over its budget", headers=labels)
        for session in ("skips-9", "asks-0"):
            self.post("/v1/sessions/end", agent="desk", session=session)

    def client_routes(self):
        messages = [{"role": "user", "content": "hello"}]
        claude = {"model": "vendors/claude", "messages": messages}
        calls = {
            "chat/completions": {"model": "fixed-name", "messages": messages},
            "messages": claude | {"max_tokens": 9},
            "messages/count_tokens": claude,
            "responses": {"model": "vendors/gpt", "input": "hello"},
            "responses/input_tokens": {"model": "vendors/gpt", "input": "hello"},
        }
        for prefix, session in ("", {"session": "by-header"}), ("/s/by-path", {}):
            headers = {"x-session-id": "by-header"} if session else {}
            for route, body in calls.items():
                self.see(f"POST {prefix}/v1/{route}", json=body, headers=headers, body=False)
            self.see(f"GET {prefix}/v1/models")
            self.see(f"GET {prefix}/v1/models/vendors/gpt")
            for route in ("feedback", "sessions/end"):
                self.see(f"POST {prefix}/v1/{route}", json={"agent": "vendors", "score": 1} | session)
        names = ("x-claude-code-session-id", "session-id", "session_id", "thread-id")
        for name, value in (*((name, "named") for name in names), ("baggage", "session.id=named")):
            headers = {name: value, "x-rolecast-agent": "vendors", "x-rolecast-role": "gpt"}
            body = {"model": "any", "messages": messages}
            self.see("POST /v1/chat/completions", f"session in {name}", json=body, headers=headers, body=False)
        self.chat("faulty/down", "falls-back", note="from a fallback")
        for request in ("GET /healthz", "GET /readyz", "GET /", "HEAD /", "GET /api/agents"):
            self.see(request)

    def live_test(self):
        def has_begun():
            for _ in range(10):
                self.scored_session("live", "solver")
            return self.get("/api/agents/live")["live_test"]

        def has_figures():
            status = self.get("/api/agents/live")
            if not (ready := status["live_test"]["items"] > 0):
                self.scored_session("live", "solver")
            return ready

        self.until(has_begun)
        self.until(has_figures)
        self.see("GET /api/agents/live", _LIVE_TEST)

    def canary(self):
        gateway = self.gateway
        gateway.event("canary_started")
        reasons = []
        while min(reasons.count("canary"), reasons.count("champion")) < 2:
            assert len(reasons) < 100, reasons
            reasons.append(self.scored_session("research", "planner"))
        self.until(lambda: (canary := gateway.status()["canary"])["scored"] and canary["champion"]["scored"])
        self.see("GET /api/agents/research", "in a canary")
        gateway.agent["guard"] = {"sessions": 2}
        gateway.save()
        self.see("POST /api/reload")
        gateway.event("awaiting_approval")
        self.see("GET /api/agents/research", "awaiting approval")

    def figures(self):
        self.until(lambda: self.get("/api/agents/desk")["judge"]["agreement"]["sessions"] == 2)
        self.see("GET /api/agents/desk")
        for agent in ("research", "desk"):
            for page in ("overview", "history", "report"):
                self.see(f"GET /api/agents/{agent}/{page}")
        self.see("GET /api/agents/research/report?source=eval&price=small=1,2&cost_weight=5&monthly_sessions=1000")
        self.see("GET /api/agents/desk/report?source=live&segment=technical")
        self.see("GET /api/agents/desk/history?window=3600")
        self.see("GET /api/agents/desk/shadow")
        self.see("GET /api/agents/desk/shadow/differences")
        self.see("GET /api/agents/research/trial-sets")
        self.see("GET /api/agents/research/compare?combo=champion&limit=3")
        for session in ("asks-0", "over"):
            self.see(f"GET /api/agents/desk/sessions/{session}")
        trial = self.see("GET /api/agents/research/sessions?reason=eval").json()["sessions"][0]["session"]
        self.see("GET /api/agents/research/sessions/{trial}", ids={"trial": trial})
        self.see("DELETE /api/agents/research/sessions/{trial}", ids={"trial": trial})
        cursor = self.see("GET /api/agents/desk/sessions?limit=2").json()["next"]
        self.see("GET /api/agents/desk/sessions?limit=2&cursor={next}", ids={"next": cursor})
        filters = "search=asks reason=canary model=advised segment=billing min_score=1 max_score=0"
        for query in (*filters.split(), "errors=true", "judged=true", "breached=true"):
            request = f"GET /api/agents/desk/sessions?{query}"
            self.http[request].add(f"lists {len(self.see(request).json()['sessions'])} sessions")
        grouped = "from=2020-01-01&to=2100-01-01&by=agent,model,day,tag:team&tag=team=search"
        for query in ("", f"?{grouped}", "?by=tag,month", "?csv=true"):
            self.see(f"GET /api/spend{query}")

    def commands(self):
        folder = self.gateway.folder
        config, table = ("-c", folder / "rolecast.yaml"), folder / "table.csv"
        cells = itertools.product(range(12), ("large", "small"))
        rows = (f"{item},{model},{int(item % 4 > 0)},{len(model) + (model == 'large')},1" for item, model in cells)
        table.write_text("\n".join(["item,role:solver,score,cost_usd,latency_s", *rows]))
        for command in (
            "status --json",
            "status desk --json",
            "spend --json",
            "spend --by agent,model,day,tag:team --json",
            "report research --json",
            "report desk --json",
            "export desk --format json",
            "check --offline --json",
            "compare research --combo champion --json",
        ):
            self.outputs[command] = fields(printed_json(*command.split(), *config))
        self.outputs["report TABLE --json"] = fields(printed_json("report", table, "--json"))
        self.outputs["replay TABLE --seeds 2 --json"] = fields(printed_json("replay", table, "--seeds", 2, "--json"))

    def commands_that_serve(self, config):
        """These serve a port of their own, so they run once the gateway has stopped."""
        research = config["agents"]["research"] | {"guard": {"sessions": 0}}
        models = {key: config["models"][key] for key in ("large", "small", "judge")}
        self.gateway.config = config | {
            "models": models,
            "agents": {"research": research},
            "database": "sqlite:///new.db",
        }
        self.gateway.save()
        messages = [{"role": "user", "content": "hello"}, {"role": "assistant", "content": "good"}]
        past = (json.dumps({"id": n, "model": "large", "reward": n % 2, "messages": messages}) for n in range(4))
        (self.gateway.folder / "past.jsonl").write_text("\n".join(past))
        self.gateway.run("import", "past.jsonl", "--role", "*=planner").check_returncode()
        paid = ("shadow --budget-usd 1 --json", "judge --model judge --json")
        gates = ("gate --save base.json --json", "gate --baseline base.json --max-latency-rise inf --json")
        for command in ("check --json", "select --json", *paid, *gates):
            result = self.gateway.run(*command.split())
            assert result.returncode == 0, result.stdout + result.stderr
            self.outputs[command] = fields(json.loads(result.stdout))

    def review(self):
        route = "POST /api/agents/desk/review"
        drawn = self.see(f"{route}/draw").json()["session"]["id"]
        self.see(f"{route}/label", json={"id": drawn, "label": "bad"})
        self.see("GET /api/agents/desk/review/disagreements", body=False)
        self.see(f"{route}/undo", json={"id": drawn})

    def orders(self):
        research = "POST /api/agents/research"
        self.see(f"{research}/freeze")
        self.see(f"{research}/promote")
        self.see(f"{research}/rollback", json={"evict": True, "combo": _SMALL_LARGE})
        self.see("POST /api/agents/live/reject", json={"combo": {"solver": "small"}})
        self.see("POST /api/agents/desk/promote", json={"segment": "technical", "combo": _SMALL_LARGE})
        self.see("POST /api/agents/desk/rollback", json={"segment": "technical"})
        self.see("POST /api/agents/desk/unbar", json={"segment": "technical", "combo": _SMALL_LARGE})
        self.see(f"{research}/preview", json={"command": "unfreeze"})
        self.see("POST /api/agents/live/reselect", json={"discard_since": "2020-01-31T09:00:00Z"})
        self.see(f"{research}/unfreeze")
        self.see("DELETE /api/agents/desk/sessions/cheap-0")

    def errors(self):
        see, chat = self.see, self.chat
        chat("desk/nobody", "s", note="unknown role")
        chat("desk/planner", "s" * 300, note="long session id")
        chat("desk/planner", "s", note="bad tags", headers={"x-rolecast-tags": "=,="})
        chat("desk/planner", "s", note="compressed", headers={"content-encoding": "gzip"})
        chat("desk/planner", "s", "x" * 2**20, note="too large")
        chat("faulty/cut", "cut", note="connection cut")
        as_json = {"content-type": "application/json"}
        see("POST /v1/chat/completions", "not JSON", content="{", headers=as_json)
        unknown = {"model": "desk/nobody", "messages": []}
        see("POST /v1/messages", "unknown role", json=unknown, headers={"anthropic-version": "2023-06-01"})
        see("POST /v1/responses", "unknown role", json=unknown)
        see("POST /v1/feedback", "bad score", json={"agent": "desk", "session": "over", "score": 2})
        see("POST /v1/feedback", "unknown session", json={"agent": "desk", "session": "nobody", "score": 1})
        see("POST /v1/feedback", "no agent", json={})
        see("POST /api/agents/desk/reject", "no challenger")
        see("POST /api/agents/desk/promote", "unknown field", json={"kombo": {}})
        see("POST /api/agents/desk/promote", "bad combo", json={"combo": 1})
        see("POST /api/agents/desk/rollback", "unknown segment", json={"segment": "nobody"})
        see("POST /api/agents/desk/rollback", "bad evict", json={"evict": "yes"})
        see("POST /api/agents/live/reselect", "bad time", json={"discard_since": "soon"})
        see("GET /api/agents", "from a web page", headers={"sec-fetch-site": "cross-site"})
        for path in ("nobody", "desk/sessions/nobody", "desk/sessions?limit=0", "desk/sessions?cursor=x"):
            see(f"GET /api/agents/{path}")
        for request in ("GET /api/spend?by=nothing", "GET /nowhere", "GET /v1/feedback"):
            see(request)
        self.gateway.config["unknown"] = True
        self.gateway.save()
        see("POST /api/reload", "bad config")
        see("GET /api/agents/faulty", "bad config")
        del self.gateway.config["unknown"]
        self.gateway.config["agents"]["desk"]["daily_budget_usd"] = 0.01
        self.gateway.reload().raise_for_status()
        self.until(lambda: chat("desk/planner", "spent").is_error)
        chat("desk/planner", "spent", note="daily budget spent")
        self.until(lambda: "budget_exhausted" in [event["kind"] for event in self.get("/api/agents/desk/events")])

    def scrape(self):
        for family in text_string_to_metric_families(self.see("GET /metrics").text):
            if not family.name.startswith("rolecast_") or family.name.endswith("_created"):
                continue
            facts = self.metrics[family.name]
            facts.add(f"is a {family.type}")
            for sample in family.samples:
                facts.add(f"has the series {sample.name}")
                facts |= {f"has the label {label}" for label in sample.labels}
                facts |= {f"has {label}={value}" for label, value in sample.labels.items() if label in _FIXED_LABELS}

    def events(self):
        for agent in ("research", "live", "desk"):
            for event in self.get(f"/api/agents/{agent}/events"):
                self.http[f"event {event['kind']} of {agent}"] |= fields(event)
        for query, count in ("last=1", 1), (f"after={2**40}", 0):
            request = f"GET /api/agents/desk/events?{query}"
            if len(self.see(request, body=False).json()) == count:
                self.http[request].add(f"lists {count} events")

    def keys(self):
        self.gateway.config["auth"] = {"client_keys_env": "CLIENT_KEYS", "admin_keys_env": "ADMIN_KEYS"}
        self.gateway.config["agents"]["desk"]["client_keys_env"] = "DESK_KEYS"
        self.gateway.reload().raise_for_status()
        client, admin, desk = ({"authorization": f"Bearer {key}"} for key in _KEYS.values())
        self.chat("vendors/gpt", "s", note="no key")
        self.chat("vendors/gpt", "s", note="another agent's key", headers=desk)
        self.see("GET /v1/models", "client key", headers=client)
        self.see("GET /v1/models", "client key in x-api-key", headers={"x-api-key": _KEYS["CLIENT_KEYS"]})
        self.see("GET /api/agents", "no key")
        self.see("GET /api/agents", "admin key", headers=admin)
