"""Saves a database of today's format for test_saved.py. After adding a migration: python tests/store/save_database.py

A real gateway fills it, with simulated providers. Beside it go the config, what the gateway showed of it, and the
states of save_states.py. Nothing is saved if a column, or a field of a stored class, never got a value.
"""

import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
sys.path.insert(0, str(Path(__file__).parents[2] / "benchmarks"))

import msgspec
from save_states import live_states

from rolecast.store.db.schema import revisions
from rolecast.store.plans import load_state
from rolecast.store.tables import metadata
from support.gateway import HELLO, SMALL_LARGE, Gateway, config_for, write_items
from support.provider import Provider
from support.saved import KEYS, STORED_CLASSES, STRICT, Models, signed_in
from support.shadowing import TOOLS

SAVED = Path(__file__).with_name("saved")
STATUS = ("champion", "challenger", "phase", "eval_spent_usd")
SESSION = ("combo", "reason", "feedback", "cost_usd", "counted", "probability", "segment", "tags", "breach")
_OF_THE_FIRST_RELEASE = """
    calls.parts calls.waited_s sessions.moved_at trials.breach trials.reason Allocation.out_of_reach
    DriftWatch.repriced_at Findings.failed Findings.segments Findings.shifts Findings.unmeasured
    LiveState.cooldown_until LiveState.given_up LiveState.lacks_scores LiveState.over_budget LiveState.repricing
    LiveState.unfit ScoreDelay.wait_s SearchRun.attempt SearchRun.is_recheck SeenConfig.rules SequentialTest.looks_back
    SequentialTest.waiting Side.unpaired Side.zeros_owed State.announced_at State.capped_until State.frozen
    State.recheck_due State.retry State.segment_search Retry.reason
"""
_OUT_OF_REACH = "Comparison.missing ReplayResult.hands_off State.successor_sought State.version_check_due"
LEFT_UNSET = {*_OF_THE_FIRST_RELEASE.split(), *_OUT_OF_REACH.split()}
"""What may keep its default here. tests/compatibility has the first release's own states."""
TICKETS = 6


def saved_config(provider):
    spec = {"dataset": "cases.jsonl", "budget_usd": 5}
    config = config_for(
        provider,
        roles={"planner": ["large", "small"], "solver": ["large"]},
        eval=spec | {"url": f"{provider.url}/agent"},
        explore=0.5,
        segments=["billing"],
        budgets={"session": {"calls": 2}},
    )
    models, judge = config["models"], {"model": "judge", "rubric": "Is it right?", "sample": 1}
    models |= {key: dict(models["small"]) for key in ("judge", "rude", "plain", "retired", "broken", "new")}
    models["small"] |= {"instructions": "Be brief.", "advisor": {"model": "large"}}
    models["spread"] = models["large"] | {"deployments": [{"provider": "europe"}]}
    models["stateful"] = models["large"] | {"provider": "europe"}
    config["providers"]["europe"] = config["providers"]["mock"] | {"responses": True}
    config["providers"]["mock"]["responses"] = False
    judged = {"explore": 0, "judge": judge, "guardrails": {"polite": {"rubric": "Is it polite?", "max_drop": 0.5}}}
    tutor = {"roles": {"planner": ["large"], "solver": ["large", "rude", "plain"]}, "version": "1", "margin": 0.5}
    tutor |= {"promotion": "approve", "guard": {"sessions": 0}}
    config["agents"] |= {
        "desk": judged | {"roles": {"solver": ["spread", "plain", "rude", "broken"]}},
        "tutor": judged | tutor | {"eval": spec | {"url": f"{provider.url}/tutor", "scorer": "contains"}},
        "legacy": {"roles": {"solver": ["retired", "plain"]}, "explore": 0},
        "threads": {"roles": {"solver": ["stateful", "plain"]}, "explore": 0.5},
        "idle": {"roles": {"solver": ["stateful", "plain"]}, "explore": 0.5},
    }
    config["agents"]["desk"]["shadow"] = {"budget_usd": 5, "min_sessions": TICKETS + 1}
    return config | {"auth": {"admins": {"ops": {"keys_env": "OPS_KEY"}}}}


def post(gateway, path, **body):
    return gateway.http.post(path, json=body)


def say(gateway, model, session, text, **fields):
    body = {"model": model, "messages": [{"role": "user", "content": text}]} | fields
    return gateway.http.post("/v1/chat/completions", json=body, headers={"x-session-id": session})


def get(gateway, path):
    return gateway.http.get(f"/api/{path}").raise_for_status().json()


def fill_research(gateway):
    """A search has kept the champion. Without the eval set, a live test of the other combo begins."""
    del gateway.agent["eval"]
    gateway.reload().raise_for_status()
    gateway.call("open", stream=True).raise_for_status()
    gateway.order("promote", segment="billing", combo=SMALL_LARGE, reason="It is cheaper.").raise_for_status()
    labels = {"x-session-id": "billed", "x-rolecast-segment": "billing", "x-rolecast-tags": "team=search"}
    for _ in range(3):  # One more than its budget.
        gateway.http.post("/v1/chat/completions", json={"model": "research/planner", "messages": HELLO}, headers=labels)
    examples = {"open": "open", "billed": "billed"}
    for name in (f"user-{number}" for number in range(500)):
        headers = gateway.call(name, "planner").headers
        gateway.feedback(name, int(headers["x-rolecast-reason"] != "champion")).raise_for_status()
        gateway.end(name)
        examples[headers["x-rolecast-reason"]] = name
        gateway.clock.advance(1)
        gateway.step()
        if gateway.status()["live_test"] and "canary" in examples:
            return examples.values()
    sys.exit(f"No live test began: {gateway.status()}")


def fill_desk(gateway):
    """Recorded, imported, judged, labelled and erased sessions, a shadow run, and the verdicts of a second rubric."""
    for number in range(TICKETS):
        name = f"ticket-{number}"
        say(gateway, "desk/solver", name, f"ticket {number}", temperature=0.5).raise_for_status()
        if number == 0:
            say(gateway, "desk/solver", name, "at length").raise_for_status()
            say(gateway, "desk/solver", name, "look it up", tools=TOOLS).raise_for_status()
        post(gateway, "/v1/feedback", agent="desk", session=name, name="polite", score=0.75).raise_for_status()
        post(gateway, "/v1/sessions/end", agent="desk", session=name).raise_for_status()
    gateway.http.delete(f"/api/agents/desk/sessions/ticket-{TICKETS - 1}").raise_for_status()
    exchange = [{"role": "user", "content": "ticket from before"}, {"role": "assistant", "content": "Done."}]
    past = (json.dumps({"id": f"past-{n}", "model": "old", "reward": n, "messages": exchange}) for n in range(2))
    (gateway.folder / "past.jsonl").write_text("\n".join(past))
    assert (done := gateway.run("import", "past.jsonl", "--agent", "desk")).returncode == 0, done.stderr
    gateway.clock.advance(1)
    gateway.settle()
    found = post(gateway, "/api/agents/desk/review/draw").json()
    for label in ("bad", "bad", "good", "skip"):  # The last session stays drawn.
        found = post(gateway, "/api/agents/desk/review/label", id=found["session"]["id"], label=label).json()
    desk = gateway.config["agents"]["desk"]
    desk["judge"] = desk["judge"] | {"rubric": STRICT}
    gateway.reload().raise_for_status()
    gateway.settle()


def fill_legacy(gateway):
    """Its champion's model is gone."""
    for number in range(3):
        say(gateway, "legacy/solver", f"lost-{number}", "hello")
    gateway.settle()


def fill_threads(gateway):
    """Its calls rest on stored state, which one of its candidates cannot serve."""
    body = {"model": "threads/solver", "input": [{"type": "item_reference", "id": "msg_1"}, *HELLO]}
    for number in range(24):
        gateway.http.post("/v1/responses", json=body, headers={"x-session-id": f"thread-{number}"}).raise_for_status()
    gateway.clock.advance(60)
    gateway.settle()


def fill_tutor(gateway, provider):
    """Combos are set aside and rejected, new versions regress, and the last search is in the middle of a call.

    Gives its stored state after each of these searches, because the next one clears what that had found.
    """
    tutor, states = gateway.config["agents"]["tutor"], [load_state(gateway.server.database, "tutor")[1]]
    for order in ("reject", "reselect"):
        post(gateway, f"/api/agents/tutor/{order}").raise_for_status()
    gateway.settle()
    for version, solves in ("2", 0), ("3", Models().tutor_solves):
        tutor["version"], provider.answer.tutor_solves = version, solves
        gateway.reload().raise_for_status()
        gateway.settle()
        states.append(load_state(gateway.server.database, "tutor")[1])
    provider.answer.new_model_hangs = True
    tutor["roles"]["solver"].append("new")
    tutor["eval"]["concurrency"] = 1
    gateway.reload().raise_for_status()
    gateway.until(lambda: provider.received[-1].body.get("model") == "new")
    gateway.step()
    return states


def shown(gateway, examples):
    status, tickets = gateway.status(), (f"agents/desk/sessions/ticket-{number}" for number in range(2))
    pages = (*tickets, "agents/legacy/sessions/lost-0", "agents/desk/shadow/differences")
    return {
        "saved_at": gateway.clock(),
        "status": {key: status[key] for key in STATUS},
        "segments": {name: each["champion"] for name, each in status["segments"].items()},
        "sessions": {name: {key: gateway.session(name)[key] for key in SESSION} for name in examples},
        "events": [event["kind"] for event in get(gateway, "agents/research/events")],
        "pages": {path: get(gateway, path) for path in (*pages, "agents/desk/review/disagreements")},
    }


def unset_columns(connection):
    def is_set(column):
        return connection.execute(f'SELECT count("{column.name}") FROM {column.table.name}').fetchone()[0]

    return {str(column) for table in metadata.tables.values() for column in table.c if not is_set(column)}


def unset_fields(connection, states):
    """The fields of stored classes that have their default in everything that is saved."""
    fields, used = set(), set()

    def visit(value):
        if isinstance(value, msgspec.Struct):
            for field in msgspec.structs.fields(value):
                own, name = getattr(value, field.name), f"{type(value).__name__}.{field.name}"
                fields.add(name)
                if own != (field.default_factory() if callable(field.default_factory) else field.default):
                    used.add(name)
                visit(own)
        elif isinstance(value, dict | list | tuple):
            for each in value.values() if isinstance(value, dict) else value:
                visit(each)

    for (table, column), kind in STORED_CLASSES.items():
        texts = [text for (text,) in connection.execute(f"SELECT {column} FROM {table} WHERE {column} IS NOT NULL")]
        texts += states if column == "state" else []
        visit([msgspec.json.decode(text, type=kind) for text in texts])
    return fields - used


def main():
    with (
        tempfile.TemporaryDirectory() as name,
        closing(Provider()) as provider,
        closing(sqlite3.connect(":memory:")) as copy,
    ):
        folder, provider.answer = Path(name), Models()
        write_items(folder, 10)
        provider.answer.tutor_solves = 10
        gateway = Gateway(folder, saved_config(provider), **KEYS)
        try:
            signed_in(gateway.start()).settle()
            fill_desk(gateway)
            fill_legacy(gateway)
            fill_threads(gateway)
            examples = fill_research(gateway)
            states = {"searched_states": fill_tutor(gateway, provider), "live_states": live_states()}
            then = {"config": gateway.config} | shown(gateway, examples) | states
            with closing(sqlite3.connect(folder / "rolecast.db")) as connection:
                connection.backup(copy)  # While the gateway runs, so this is what `kill -9` would leave.
        finally:
            gateway.stop()
        texts = [*states["searched_states"], *(each["state"] for each in states["live_states"].values())]
        if unset := sorted((unset_columns(copy) | unset_fields(copy, texts)) - LEFT_UNSET):
            sys.exit(f"Nothing would be saved in {', '.join(unset)}. Have this script use what writes them.")
        for suffix, text in ("sql", "\n".join(copy.iterdump())), ("json", json.dumps(then, indent=1)):
            portable = text.replace(provider.url, "PROVIDER_URL")
            if found := [local for local in (name, "127.0.0.1", sys.prefix) if local in portable]:
                sys.exit(f"The saved database would hold {found[0]}, which is of this machine.")
            (SAVED / f"{revisions()[-1]}.{suffix}").write_text(f"{portable}\n")


if __name__ == "__main__":
    main()
