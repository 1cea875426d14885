"""An agent that uses segments, a variant with an advisor, a rule and a budget, and its traffic so far."""

from .browser import HOSTILE
from .gateway import LARGE_LARGE, SMALL_LARGE

ADVISED_LARGE = {"planner": "advised", "solver": "large"}
LARGE_SMALL = {"planner": "large", "solver": "small"}


def add_desk(config):
    settings = {"instructions": f"Be brief. {HOSTILE}", "advisor": {"model": "large", "max_uses": 2}}
    params = {"temperature": 0.2, "metadata": {"api_key": "sk-in-params"}}
    config["models"]["advised"] = config["models"]["small"] | settings | {"name": "small", "params": params}
    config["agents"]["desk"] = {
        "roles": {"planner": ["large", "small", "advised"], "solver": ["large", "small"]},
        "segments": ["billing", "technical", "quiet"],
        "rules": {"forbid": [{"planner": "small", "solver": "small"}]},
        "budgets": {"roles": {"solver": {"calls": 1}}},
        "explore": 0,
    }


def serve_desk(gateway):
    """A call whose text is `ask` is to consult the advisor once."""

    def serve(stem, combo, segment, count, right, calls, *, own=False):
        order = {"combo": combo} | ({"segment": segment} if own else {})
        gateway.http.post("/api/agents/desk/promote", json=order).raise_for_status()
        for number in range(count):
            headers = {"x-session-id": f"{stem}-{number}", "x-rolecast-segment": segment}
            for role, text in calls(number):
                body = {"model": f"desk/{role}", "messages": [{"role": "user", "content": text}]}
                gateway.http.post("/v1/chat/completions", json=body, headers=headers)
            gateway.feedback(f"{stem}-{number}", int(number < right), "desk").raise_for_status()

    plan, solve, ask = ("planner", "hello"), ("solver", "hello"), ("planner", "ask")
    serve("skips", LARGE_LARGE, "technical", 10, 3, lambda number: [plan])
    serve("loops", SMALL_LARGE, "technical", 12, 12, lambda number: [plan, *[solve] * (1 + (number < 6))])
    serve("asks", ADVISED_LARGE, "technical", 10, 9, lambda number: [ask if number < 5 else plan, solve])
    serve("before", ADVISED_LARGE, "billing", 10, 2, lambda number: [plan, solve])
    serve("own", LARGE_SMALL, "billing", 10, 10, lambda number: [plan, solve], own=True)
