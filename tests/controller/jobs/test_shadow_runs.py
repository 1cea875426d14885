"""Shadow runs through a gateway and from the command line, on simulated models."""

import asyncio
import json
import threading
from collections import Counter

import msgspec
import pytest
from aiohttp import web

from rolecast.controller.jobs.shadow.job import due_run
from rolecast.controller.jobs.shadow.runs import Outcome, terms_of
from rolecast.controller.runtime.state_store import read_state
from rolecast.store.shadow import latest_run, load_results, open_run, take_lease
from rolecast.store.tables import calls, recordings, shadow_replies
from support.gateway import wait_for
from support.openapi import check_exchange
from support.provider import completion
from support.shadowing import TOOLS, Models, record, record_sessions, recording, shadowing, tool_call


def report(gateway):
    return gateway.http.get("/api/agents/research/shadow").raise_for_status().json()["report"]


def rows(found):
    return {row["model"]: row for row in found["rows"]}


def verdicts(found):
    return {model: row["verdict"] for model, row in rows(found).items()}


def sent(provider):
    return Counter(each.body["model"] for each in provider.received)


def proposal(gateway):
    return read_state(gateway.server.database, gateway.server.gateway.settings, "research").live.shadow


def test_live_sessions_start_a_run_that_proposes_and_a_new_model_pays_for_itself(make_gateway, provider):
    gateway = shadowing(make_gateway, provider).start()
    for number in range(12):
        gateway.call(f"s{number}", tools=TOOLS, store=True, metadata={"user": "u"})
        gateway.end(f"s{number}") if number < 11 else None
    gateway.step()
    server = gateway.server
    assert not due_run(server.database, server.gateway.settings, "research", gateway.clock()), "the last is open"
    assert set(sent(provider)) == {"large"}
    gateway.clock.advance(61)
    provider.received.clear()
    assert "Plainly worse: solver=bad" in gateway.event("shadow_finished")["message"]

    found = report(gateway)
    assert verdicts(found) == {"large": "champion", "small": "contender", "bad": "worse", "broken": "unfit"}
    assert [rows(found)[model]["same_action"]["mean"] for model in ("large", "small", "bad")] == [1, 1, 0]
    assert rows(found)["small"]["cost_usd"] == pytest.approx(0.0006, rel=0.01)
    assert sent(provider)["large"] == 12, "the recorded reply is the reference, so only the noise floor is paid for"
    assert sent(provider)["broken"] < 12
    assert sent(provider)["judge"] == 2 * sent(provider)["bad"]
    assert not any("store" in each.body or "metadata" in each.body for each in provider.received)
    assert not any("bad" in json.dumps(each.body["messages"]) for each in provider.received), "the judge is blind"
    assert gateway.status()["champion"] == {"solver": "large"}
    assert len(gateway.session("s0")["calls"]) == 1
    assert gateway.http.get("/api/spend").json()["total"]["shadow_usd"] == found["spent_usd"] > 0
    assert gateway.http.get("/api/agents/research/overview").json()["savings"]["net_usd"] == -found["spent_usd"]
    assert 'kind="shadow"' in gateway.http.get("/metrics").text

    for route in ("agents/research/shadow", "agents/research/shadow/differences", "spend"):
        check_exchange(gateway.http.get(f"/api/{route}"))
    refusal, wrong = gateway.http.get("/api/agents/research/shadow/differences?limit=2").json()[::-1]
    assert (wrong["champion_reply"], wrong["preference"]) == ('[calls look_up] {"full": true, "id": 1}', -1)
    assert refusal["refused"]
    assert "Not with" in refusal["reply"]
    assert "sk-provider-secret" not in refusal["reply"]

    provider.received.clear()
    gateway.config["models"]["small"]["price"] = {"input": 0.6, "output": 3}
    gateway.reload()
    gateway.settle()
    assert not provider.received
    assert len(gateway.events("shadow_finished")) == 1
    assert proposal(gateway).estimates[1].cost_usd == pytest.approx(0.0012, rel=0.01)

    with gateway.server.database.write() as connection:
        connection.execute(shadow_replies.delete())
    gateway.agent["roles"]["solver"].append("new")
    gateway.reload()
    gateway.event("shadow_finished", 2)
    assert set(sent(provider)) == {"new"}
    assert verdicts(report(gateway)) == verdicts(found) | {"new": "contender"}


def test_the_command_needs_no_gateway_and_a_later_one_takes_up_its_proposal(make_gateway, provider):
    gateway = shadowing(make_gateway, provider, ("large", "small", "bad"), shadow=None, judge=None).start()
    assert "rolecast import" in gateway.run("shadow", "--budget-usd", "1").stderr
    record_sessions(gateway)
    gateway.stop()
    for arguments, advice in [
        ((), "--budget-usd"),
        (("--last",), "no shadow run"),
        (("--budget-usd", "nan"), "amount"),
    ]:
        assert advice in gateway.run("shadow", *arguments).stderr

    found = json.loads(gateway.run("shadow", "--budget-usd", "1", "--json").stdout)
    assert verdicts(found) == {"large": "champion", "small": "contender", "bad": "worse"}
    assert sent(provider)["large"] == 24, "an imported reply is no reference"
    provider.received.clear()
    assert "has no `judge`" in gateway.run("shadow", "--budget-usd", "1").stdout
    assert '{"id": "wrong"}' in gateway.run("shadow", "--differences", "1", "--model", "bad").stdout
    assert not provider.received

    header, row = gateway.run("spend", "--csv").stdout.splitlines()
    assert (header.split(",")[-1], float(row.split(",")[-1])) == ("shadow_usd", found["spent_usd"])
    assert "shadow      Shadow run 2 had 12 recorded sessions" in gateway.run("status").stdout

    gateway.start()
    assert [each.verdict for each in proposal(gateway).estimates] == ["contender", "contender", "worse"]
    assert take_lease(gateway.server.database, "research", "another", gateway.clock())
    assert "Another process" in gateway.run("shadow", "--budget-usd", "1").stderr


def test_no_vendor_runs_a_tool_or_stores_a_reply(make_gateway, provider):
    gateway = shadowing(
        make_gateway, provider, ("large", "new"), judge=None, shadow={"budget_usd": 5, "min_sessions": 1}
    )
    gateway.config["models"]["new"] = gateway.config["models"]["new"] | {"params": {"web_search_options": {}}}
    gateway.config["providers"]["mock"]["responses"] = True
    gateway.config["models"]["large"]["params"] = {"store": True}
    gateway.save()

    async def answer(request, body):
        text = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Hi"}]}
        return web.json_response({"object": "response", "status": "completed", "output": [text]})

    provider.answer = answer
    asked = {"messages": [{"role": "user", "content": "Hi"}], "max_tokens": 9}
    unsafe = [
        recording("a", protocol="responses", input="Hi", previous_response_id="resp_1"),
        recording("b", protocol="responses", input="Hi", tools=[{"type": "mcp", "server_label": "shop"}]),
        recording("c", protocol="messages", mcp_servers=[{"name": "shop"}], **asked),
        recording("d", web_search_options={}),
        recording("e", role="retired"),
    ]
    record(gateway.start(), [*unsafe, recording("f", protocol="responses", input="Safe", stream=True)])
    gateway.event("shadow_finished")
    assert [each.body for each in provider.received] == [{"model": "large", "input": "Safe", "store": False}] * 2
    found = report(gateway)
    assert list(found["not_replayed"].values()) == [1] * 5
    assert rows(found)["large"]["refused"] == 0
    assert "solver=new was sent nothing" in " ".join(found["notes"])


def test_the_budget_holds_when_every_reply_is_as_long_as_it_may_be(make_gateway, provider):
    gateway = shadowing(make_gateway, provider, ("large", "small"), shadow={"budget_usd": 0.1, "min_sessions": 12})

    async def wordy(request, body):
        usage = {"prompt_tokens": 50, "completion_tokens": body.get("max_tokens", 32_000)}
        return web.json_response(completion(body["model"], usage=usage))

    provider.answer = wordy
    record_sessions(gateway.start())
    gateway.event("shadow_finished")
    first = report(gateway)
    assert 0.08 < gateway.http.get("/api/spend").json()["total"]["shadow_usd"] == first["spent_usd"] <= 0.1
    assert "The budget ended the run" in " ".join(first["notes"])
    gateway.agent["shadow"]["budget_usd"] = 0.2
    gateway.reload()
    gateway.settle()
    assert report(gateway)["run"] == 1
    assert 0.1 < report(gateway)["spent_usd"] <= 0.2


def test_a_restart_goes_on_and_counts_the_calls_that_were_in_flight(make_gateway, provider):
    gateway = shadowing(make_gateway, provider, ("large", "small"), shadow={"budget_usd": 5, "min_sessions": 5}).start()
    models = provider.answer

    async def hang_at_last(request, body):
        await asyncio.sleep(60 if len(provider.received) > 10 else 0)
        return await models(request, body)

    provider.answer = hang_at_last
    record_sessions(gateway, 5)
    stepping = threading.Thread(target=gateway.step)
    stepping.start()
    wait_for(lambda: len(provider.received) > 10 and len(load_results(gateway.server.database, "research")) == 10)
    gateway.server.controller._end_loops(0)
    stepping.join()
    assert latest_run(gateway.server.database, "research").finished_at is None
    lost, provider.answer = len(provider.received) - 10, models
    gateway.restart()
    gateway.event("shadow_finished")
    assert report(gateway)["run"] == 1
    assert len(provider.received) == 15 + lost
    assert report(gateway)["spent_usd"] > gateway.http.get("/api/spend").json()["total"]["shadow_usd"]
    with gateway.server.database.read() as connection:
        cut_off = connection.execute(calls.select().filter_by(kind="shadow", outcome="client_gone")).all()
    assert len(cut_off) >= lost > 0
    assert all(call.estimated and call.cost_nano > 0 for call in cut_off)


def test_a_run_that_a_new_version_interrupts_waits_for_that_versions_sessions(make_gateway, provider):
    gateway = shadowing(make_gateway, provider, ("large", "small"), shadow={"budget_usd": 5, "min_sessions": 4}).start()
    database, settings = gateway.server.database, gateway.server.gateway.settings
    unfinished = msgspec.json.encode(Outcome(terms_of(settings, "research"), by_hand=False)).decode()
    open_run(database, "research", 1, 5 * 10**9, unfinished, gateway.clock())
    assert due_run(database, settings, "research", gateway.clock()).number == 1

    gateway.agent["version"] = "2"
    gateway.reload().raise_for_status()
    for number in range(4):
        assert not gateway.events("shadow_finished")
        gateway.call(f"s{number}", tools=TOOLS)
        gateway.end(f"s{number}")
        gateway.step()
    assert "Shadow run 2 had 4 recorded sessions" in gateway.event("shadow_finished")["message"]


def test_a_freeze_holds_a_run_back_and_an_outage_is_not_the_models_fault(make_gateway, provider):
    gateway = shadowing(make_gateway, provider, ("large", "small"), shadow={"budget_usd": 5, "min_sessions": 4}).start()
    provider.answer.statuses["small"] = 503
    gateway.order("freeze")
    record_sessions(gateway, 4)
    gateway.settle()
    assert not provider.received
    gateway.order("unfreeze")
    assert "The provider of small kept failing (status 503" in gateway.event("shadow_finished")["message"]
    assert verdicts(report(gateway))["small"] == "undecided"
    assert len(proposal(gateway).estimates) == 1
    provider.answer.statuses.clear()
    gateway.clock.advance(3601)
    gateway.event("shadow_finished", 2)
    assert verdicts(report(gateway))["small"] == "contender"


def test_a_judge_that_always_says_first_decides_nothing(make_gateway, provider):
    gateway = shadowing(make_gateway, provider, ("large", "bad")).start()
    provider.answer.score = lambda first, second: 1
    provider.answer.replies = {"large": {"content": "right"}, "bad": {"content": "wrong"}}
    record_sessions(gateway, 18)
    assert "chose by the order" in gateway.event("shadow_finished")["message"]
    assert verdicts(report(gateway))["bad"] == "undecided"
    assert proposal(gateway).estimates[1].preference_se == 1
    assert sent(provider)["judge"] <= 28


def test_a_reply_to_a_recording_that_was_erased_meanwhile_is_not_stored(make_gateway, provider):
    gateway, models = shadowing(make_gateway, provider, ("large", "small")).start(), Models()

    async def erase_first(request, body):
        with gateway.server.database.write() as connection:
            connection.execute(recordings.delete())
        return await models(request, body)

    provider.answer = erase_first
    record_sessions(gateway)
    gateway.event("shadow_finished")
    assert provider.received
    assert not load_results(gateway.server.database, "research")


def test_the_command_asks_again_where_a_refusal_cost_nothing(make_gateway, provider):
    gateway = shadowing(make_gateway, provider, ("large", "broken"), shadow=None).start()
    record_sessions(gateway, 3)
    assert "Unfit: solver=broken" in gateway.run("shadow", "--budget-usd", "1").stdout
    provider.answer.statuses.clear()
    provider.received.clear()
    assert "Not ruled out: solver=broken" in gateway.run("shadow", "--budget-usd", "1").stdout
    assert sent(provider) == {"broken": 3}


def test_the_summary_names_the_undecided_and_those_that_got_no_calls(make_gateway, provider):
    gateway = shadowing(make_gateway, provider, ("large", "small", "new"), shadow=None, judge=None)
    gateway.config["models"]["new"] = gateway.config["models"]["new"] | {"params": {"web_search_options": {}}}
    gateway.save()
    provider.answer.replies = {"large": {"content": "Yes."}, "small": {"content": "No."}}
    record_sessions(gateway.start(), 3, reply={"content": "Yes."})
    printed = " ".join(gateway.run("shadow", "--budget-usd", "1").stdout.split())
    assert "Undecided: solver=small. Not compared: solver=new." in printed


def test_a_skipped_hand_off_is_counted(make_gateway, provider):
    gateway = shadowing(make_gateway, provider, ("large", "bad"), shadow={"budget_usd": 5, "min_sessions": 2}).start()
    provider.answer.replies = {"large": tool_call("ask_billing"), "bad": {"content": "I can do that myself."}}
    for session in "ab":
        record(gateway, [recording(session, reply=tool_call("ask_billing")), recording(session, role="billing", at=1)])
    gateway.event("shadow_finished")
    assert [(row["skipped_hand_offs"], row["hand_offs"]) for row in report(gateway)["rows"]] == [(0, 2), (2, 2)]
