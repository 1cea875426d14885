"""Per-segment champions, through a real gateway."""

import itertools
import json

import anthropic
import pytest

from rolecast.client import session
from support.gateway import HELLO, LARGE_LARGE, SMALL_LARGE
from support.provider import say

ROLES = {"planner": ["large", "small"], "solver": ["large"]}
TOOL = {"type": "function", "function": {"name": "refund", "parameters": {}}}
numbers = itertools.count()


def call(gateway, segment=None, name=None, **fields):
    headers = {"x-session-id": name or f"user-{next(numbers)}"} | ({"x-rolecast-segment": segment} if segment else {})
    body = {"model": "research/planner", "messages": HELLO} | fields
    return gateway.http.post("/v1/chat/completions", json=body, headers=headers).raise_for_status().headers


def champions(gateway):
    status = gateway.status()
    return {None: status["champion"]} | {name: each["champion"] for name, each in status["segments"].items()}


def test_a_header_or_a_rule_names_the_segment_once_and_operators_steer_each(make_gateway):
    rules = [{"vip": {"metadata": {"tier": 1, "paid": True}}}, {"billing": {"tools": ["refund"]}}, "technical"]
    gateway = make_gateway(roles=ROLES, segments=[*rules, {"long": {"min_chars": 100, "tools": False}}]).start()
    long = [{"role": "user", "content": "word " * 20}]
    for expected, segment, fields in [
        (None, None, {}),
        ("technical", "Technical", {"tools": [TOOL]}),
        (None, "sales", {"tools": [TOOL]}),
        ("billing", None, {"tools": [TOOL], "messages": long, "metadata": {"tier": "1"}}),
        ("vip", None, {"tools": [TOOL], "metadata": {"tier": "1", "paid": "true"}}),
        ("long", None, {"messages": long, "metadata": "odd"}),
        (None, None, {"messages": [5, {"content": {}}], "tools": 7}),
    ]:
        assert call(gateway, segment, **fields).get("x-rolecast-segment") == expected, fields
    claude = anthropic.Anthropic(base_url=gateway.url, api_key="key").messages.with_raw_response
    tools = [{"name": "refund", "input_schema": {"type": "object"}}]
    reply = claude.create(model="research/planner", messages=HELLO, max_tokens=9, tools=tools)
    assert reply.headers["x-rolecast-segment"] == "billing"

    assert call(gateway, "technical", "early")["x-rolecast-model"] == "large"
    gateway.order("promote", segment="technical", combo=SMALL_LARGE).raise_for_status()
    assert champions(gateway) == dict.fromkeys([None, "vip", "billing", "long"], LARGE_LARGE) | {
        "technical": SMALL_LARGE
    }
    models = [
        call(gateway, *each)["x-rolecast-model"] for each in [("technical", "late"), ("technical", "early"), ("x",)]
    ]
    assert models == ["small", "large", "large"]
    with session("research", "from-python", segment="technical", url=gateway.url):
        gateway.client.chat.completions.create(model="research/planner", messages=HELLO)
    assert (gateway.session("from-python")["segment"], gateway.combo("from-python")) == ("technical", SMALL_LARGE)

    gateway.restart()
    assert call(gateway, "billing", "late")["x-rolecast-segment"] == "technical"
    assert "technical" in gateway.run("status").stdout
    metric = 'rolecast_segment_champion{agent="research",model="small",role="planner",segment="technical"} 1.0'
    assert metric in gateway.http.get("/metrics").text
    assert "Did you mean 'technical'" in gateway.order("rollback", segment="tecnical").json()["error"]["message"]
    assert gateway.run("rollback", "--segment", "technical", "--evict").returncode == 0
    assert champions(gateway)["technical"] == LARGE_LARGE
    gateway.until(lambda: call(gateway, name="late")["x-rolecast-model"] == "large")


def test_live_scores_give_one_segment_its_own_champion(make_gateway, database_url):
    gateway = make_gateway(roles=ROLES, explore=0.5, segments=["billing", "technical"])
    gateway.config["database"] = database_url
    gateway.save()
    gateway.start()

    def serve():
        for segment in ("billing", "technical") * 5:
            reply = call(gateway, segment)
            score = float((reply["x-rolecast-model"] == "small") == (segment == "technical"))
            ending = {"agent": "research", "session": reply["x-rolecast-session"], "score": score}
            gateway.http.post("/v1/sessions/end", json=ending)
        return champions(gateway)["technical"] == SMALL_LARGE and champions(gateway)["billing"] == LARGE_LARGE

    gateway.until(serve, 90)
    assert gateway.events("promoted")[-1]["comparison"]["live"]


@pytest.mark.parametrize("differ", [True, False])
@pytest.mark.system
def test_eval_items_give_a_segment_its_own_champion_only_where_it_differs(evaluated, provider, tmp_path, differ):
    async def answer(request, body):
        role, *rest = body["messages"][-1]["content"].split()
        if role == "planner":
            return await say(request, body, f"{body['model']} {rest[0]}")
        planner, item = rest
        wanted = "small" if differ and int(item) >= 24 else "large"
        return await say(request, body, f"answer {item}" if planner == wanted else "no idea")

    gateway = evaluated(roles=ROLES, segments=["billing", "technical"], eval={"dataset": "cases.csv"})
    rows = (f"{n},answer {n},{'Technical' if n >= 24 else 'billing' if n > 3 else ''}" for n in range(40))
    (tmp_path / "cases.csv").write_text("\n".join(["question,answer,Segment", *rows]))
    provider.answer = answer
    gateway.start()
    gateway.event("search_finished", 1 + differ)

    technical = SMALL_LARGE if differ else LARGE_LARGE
    assert champions(gateway) == {None: LARGE_LARGE, "billing": LARGE_LARGE, "technical": technical}
    assert [(event["segment"], event["comparison"]["items"]) for event in gateway.events("promoted")] == [
        ("technical", 16)
    ] * differ
    assert gateway.status()["phase"] == "steady"
    cells = [(trial["id"], json.dumps(gateway.session(trial["session"])["combo"])) for trial in provider.trials]
    assert len(cells) == len(set(cells)) <= (80 if differ else 65)
