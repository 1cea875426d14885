import json

from support.advice import ASK, Script
from support.commands import invoke
from support.gateway import write_items
from support.provider import say


def test_check_offers_the_tool_tries_the_advisor_and_says_what_its_estimate_omits(make_gateway, provider, monkeypatch):
    spec = {"dataset": "cases.jsonl", "url": f"{provider.url}/agent", "scorer": "exact", "budget_usd": 5}
    project = make_gateway(eval=spec, hold={"planner": "small", "solver": "small"})
    project.config["models"]["small"]["advisor"] = {"model": "large"}
    project.save()
    write_items(project.folder, 3)
    monkeypatch.chdir(project.folder)
    monkeypatch.setenv("MOCK_KEY", "sk-provider-secret")
    small = Script([ASK], [])
    provider.answer = lambda request, body: (small if body["model"] == "small" else say)(request, body)

    found = json.loads(invoke("check", "--json").stdout)

    assert small.executed[0]["tools"][0]["function"]["name"] == "advisor"
    assert (found["ok"], found["models"]["large"]["call"]["ok"]) == (True, True)
    assert found["models"]["small"]["advisor"] == {"model": "large", "max_uses": 3}
    text = invoke("check", "--offline").stdout
    assert "It may consult large 3 times in a call." in text
    assert "It leaves out what advisors cost" in text
