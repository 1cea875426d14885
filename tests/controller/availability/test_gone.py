"""A model that its provider no longer has, through a real gateway and a simulated provider."""

import json

import pytest
from aiohttp import web

from support.gateway import LARGE_LARGE, write_items
from support.provider import Team, say

THREE = {"solver": ["large", "small", "medium"]}


class Vendor:
    """Answers as OpenAI does for a model that it does not have."""

    def __init__(self, provider, answer=say):
        self.lacks = lambda request, body: False
        self._answer = answer
        provider.answer = self

    def retire(self, *models):
        self.lacks = lambda request, body: body["model"] in models

    async def __call__(self, request, body):
        if not self.lacks(request, body):
            return await self._answer(request, body)
        message = f"The model `{body['model']}` does not exist or you do not have access to it."
        error = {"message": message, "type": "invalid_request_error", "param": None, "code": "model_not_found"}
        return web.json_response({"error": error}, status=404)


def start(make_gateway, **agent):
    gateway = make_gateway(**{"roles": THREE, "interval": "1h"} | agent)
    gateway.config["models"]["medium"] = {"provider": "mock", "price": {"input": 1, "output": 5}}
    gateway.save()
    return gateway.start()


def fail_thrice(gateway, prefix="lost"):
    assert all(gateway.call(f"{prefix}{n}").status_code >= 400 for n in range(3))
    gateway.step()


def warnings(gateway):
    return {each["model"]: each for each in gateway.status()["model_warnings"]}


@pytest.mark.system
def test_the_best_combo_of_the_stored_trials_takes_over_without_approval(make_gateway, provider, tmp_path):
    skill = {("large", "large"): 10, ("large", "medium"): 9, ("medium", "small"): 7}
    vendor = Vendor(provider, Team(skill))
    write_items(tmp_path, 10)
    spec = {"dataset": "cases.jsonl", "url": f"{provider.url}/agent", "budget_usd": 5}
    roles = {"planner": ["large", "medium"], "solver": ["large", "medium", "small"]}
    gateway = start(make_gateway, roles=roles, eval=spec, promotion="approve")
    gateway.settle()
    assert gateway.status()["champion"] == gateway.combo("open") == LARGE_LARGE

    vendor.retire("large")
    fail_thrice(gateway)

    assert gateway.status()["champion"] == gateway.combo("new") == gateway.combo("open")
    assert "large" not in gateway.combo("new").values()
    assert gateway.events("promoted")[-1]["by"] == "model_gone"
    asked = len(provider.received)
    gateway.settle()
    assert gateway.events("search_finished")[-1]["best"] == {"planner": "medium", "solver": "small"}
    assert "large" not in {each.body["model"] for each in provider.received[asked:]}
    metrics = gateway.http.get("/metrics").text
    assert 'rolecast_model_gone{agent="research",model="large"} 1.0' in metrics
    assert 'rolecast_champion_gone{agent="research"} 0.0' in metrics
    for refused in (gateway.order("rollback"), gateway.order("promote", combo=LARGE_LARGE)):
        assert (refused.status_code, "large is gone" in refused.text) == (409, True)


def test_one_client_is_not_enough_and_a_model_that_returns_is_readmitted(make_gateway, provider):
    vendor, gateway = Vendor(provider), start(make_gateway)
    vendor.lacks = lambda request, body: body.get("user") == "odd"
    assert {gateway.call(f"odd{n}", user="odd").status_code for n in range(10)} == {404}
    gateway.step()
    assert (gateway.events("model_gone"), gateway.combo("a")) == ([], {"solver": "large"})

    gateway.clock.advance(10)
    vendor.retire("large")
    gateway.call("stray")
    gateway.step()
    assert gateway.events("model_gone") == []
    fail_thrice(gateway)
    assert gateway.combo("b") == {"solver": "small"}  # Nothing is known of the others, so the next listed serves.

    gateway.restart()
    assert warnings(gateway)["large"]["kind"] == "gone"
    vendor.retire()
    gateway.clock.advance(300)
    gateway.step()
    assert (len(gateway.events("model_gone")), len(gateway.events("model_back")), warnings(gateway)) == (1, 1, {})
    assert gateway.combo("c") == {"solver": "small"}
    assert gateway.order("rollback").status_code == 200


@pytest.mark.parametrize("pause", ["freeze", "hold"])
def test_a_paused_agent_keeps_its_champion_and_says_what_is_wrong(make_gateway, provider, pause):
    vendor = Vendor(provider)
    gateway = start(make_gateway, **{"hold": {"solver": "large"}} if pause == "hold" else {})
    if pause == "freeze":
        gateway.order("freeze")
    vendor.retire("large")
    fail_thrice(gateway)

    assert gateway.combo("new") == {"solver": "large"}
    assert 'rolecast_champion_gone{agent="research"} 1.0' in gateway.http.get("/metrics").text
    gateway.step()
    lines = gateway.run("status").stdout.splitlines()
    cause, effect = (line for line in lines if line.startswith(("  FAILING", "  sessions ")))
    assert pause in cause
    assert "4 of the champion's last" in effect

    gateway.agent.pop("hold", None)
    gateway.reload()
    gateway.order("unfreeze")
    assert gateway.combo("newer") == {"solver": "small"}


def test_each_segment_moves_and_the_last_model_stays(make_gateway, provider):
    vendor, gateway = Vendor(provider), start(make_gateway, segments=["own", "follows"])
    gateway.order("promote", combo={"solver": "small"}, segment="own").raise_for_status()

    def call(session, segment):
        body, headers = {"model": "research/solver", "messages": []}, {"x-session-id": session}
        reply = gateway.http.post("/v1/chat/completions", json=body, headers=headers | {"x-rolecast-segment": segment})
        return json.loads(reply.headers["x-rolecast-combo"])["solver"]

    vendor.retire("large", "small")
    assert {call(f"own{n}", "own") for n in range(3)} == {"small"}
    fail_thrice(gateway)
    assert {call("a", "own"), call("b", "follows"), gateway.combo("c")["solver"]} == {"medium"}

    vendor.retire("large", "small", "medium")
    fail_thrice(gateway, "last")
    assert gateway.status()["champion"] == {"solver": "medium"}
    assert "Add a candidate" in warnings(gateway)["medium"]["message"]


def test_every_deployment_has_to_say_so(make_gateway, provider):
    vendor, gateway = Vendor(provider), make_gateway(roles={"solver": ["large", "small"]})
    providers = gateway.config["providers"]
    providers["second"] = providers["mock"] | {"base_url": f"{provider.url}/second/v1"}
    gateway.config["models"]["large"]["deployments"] = ["second"]
    gateway.save()
    gateway.start()
    vendor.lacks = lambda request, body: body["model"] == "large" and ("second" not in request.path or "user" in body)
    assert {gateway.call(f"s{n}", user="odd").status_code for n in range(4)} == {404}
    gateway.step()
    assert gateway.events("model_gone") == []

    gateway.clock.advance(10)
    vendor.retire("large")
    fail_thrice(gateway)
    assert gateway.combo("new") == {"solver": "small"}
