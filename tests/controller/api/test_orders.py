"""Every order's events say who gave it, from where and why."""

import os
import pwd

import pytest
from aiohttp import web

from rolecast.cli.commands.steer import order_by_user
from support.gateway import LARGE_LARGE, SMALL_LARGE
from support.openapi import check_exchange

OPS = "ops-key-0123456789"
USER = pwd.getpwuid(os.getuid()).pw_name


def signed_in(gateway):
    gateway.config["auth"] = {"admins": {"ops": {"keys_env": "OPS"}}}
    gateway.save()
    gateway.start().http.headers["authorization"] = f"Bearer {OPS}"
    return gateway


def test_orders_are_signed_in_the_events_the_status_and_the_webhook(make_gateway, provider, monkeypatch):
    async def accept(request, body):
        return web.Response()

    provider.answer = accept
    monkeypatch.setenv("USER", "another")
    monkeypatch.setenv("LOGNAME", "another")
    gateway = make_gateway(environment={"OPS": OPS}, explore=0.1)
    gateway.config["alerts"] = {"webhook": f"{provider.url}/hook"}
    signed_in(gateway)

    reply = gateway.order("promote", combo=SMALL_LARGE, reason=f" <!channel>\r\n\x1b[2J\u202e@here {OPS} é ")
    order = {"who": "ops", "via": "api", "reason": "<!channel> [2J @here [provider key] é"}
    check_exchange(reply)
    assert reply.json()["origin"]["order"] == reply.json()["last_order"]["detail"]["order"] == order
    assert (gateway.event("promoted")["by"], gateway.event("promoted")["order"]) == ("operator", order)

    assert gateway.run("rollback", "--reason", "too slow").returncode == 0
    assert gateway.event("rolled_back")["by"] == "operator"
    assert gateway.event("rolled_back")["order"] == {"who": USER, "via": "cli", "reason": "too slow"}
    assert f'Ordered by the system user {USER} on the command line. Reason: "too slow"' in gateway.run("status").stdout

    kinds = {"unbar": "bar_lifted", "reselect": "exploration_resumed", "freeze": "frozen", "unfreeze": "unfrozen"}
    for name, kind in kinds.items():
        path, headers = f"/api/agents/research/{name}", {"x-rolecast-via": "dashboard"}
        last = gateway.http.post(path, json={"reason": name}, headers=headers).json()["last_order"]
        assert (last["kind"], last["detail"]["order"]) == (kind, {"who": "ops", "via": "dashboard", "reason": name})

    gateway.step()
    posts = [each.body for each in provider.received]
    assert [post["kind"] for post in posts] == ["promoted", "rolled_back", *kinds.values()]
    assert posts[0]["detail"]["order"] == order
    assert posts[0]["text"].endswith(
        'by ops through the API. Reason: "&lt;!channel&gt; [2J @\u200bhere [provider key] é"'
    )
    assert 'Ordered by ops on the dashboard. Reason: "freeze"' in gateway.log


def test_an_erasure_is_signed_but_names_no_session_and_is_not_posted(make_gateway, provider, database_url):
    gateway = make_gateway(environment={"OPS": OPS})
    gateway.config |= {"alerts": {"webhook": f"{provider.url}/hook"}, "database": database_url}
    signed_in(gateway)
    for session in ("user.7", "1"):
        gateway.call(session).raise_for_status()

    def erase(**body):
        return gateway.http.request("DELETE", "/api/agents/research/sessions/user.7", json=body)

    assert erase(reason="x" * 501).status_code == 400
    check_exchange(erase(reason=f"User.7 asked, user-7 did not. {OPS}").raise_for_status())
    assert erase().status_code == 404
    assert gateway.run("erase", "research", "1", "--reason", "ticket 19, session_1").returncode == 0
    gateway.step()

    assert [each["order"] for each in gateway.events("session_erased")] == [
        {"who": "ops", "via": "api", "reason": "[session] asked, user-7 did not. [provider key]"},
        {"who": USER, "via": "cli", "reason": "ticket 19, session_[session]"},
    ]
    assert "user.7" not in gateway.http.get("/api/agents/research/events").text.lower()
    assert (len(provider.received), gateway.status()["last_order"]) == (2, None)


@pytest.mark.system
def test_a_search_and_a_rejection_are_signed_but_the_loops_own_events_are_not(evaluated):
    roles = {"planner": ["large", "small"], "solver": ["large"]}
    gateway = signed_in(evaluated(items=10, environment={"OPS": OPS}, roles=roles, promotion="approve"))
    gateway.event("awaiting_approval")

    assert gateway.order("reject").json()["last_order"]["kind"] == "rejected"
    assert gateway.order("reselect", reason="new data").json()["last_order"]["kind"] == "search_requested"

    assert gateway.event("rejected")["order"] == {"who": "ops", "via": "api", "reason": None}
    assert gateway.event("search_requested")["order"]["reason"] == "new data"
    assert "order" not in gateway.event("awaiting_approval")


def test_a_bad_reason_changes_nothing_and_a_freeze_still_takes_any_other_body(make_gateway):
    gateway = make_gateway().start()
    orders = {"freeze": {}, "promote": {"combo": SMALL_LARGE}, "preview": {"command": "freeze"}}
    for reason, message in (("x" * 501, "501 characters, and may have 500"), (["why"], "`reason` must be text")):
        for name, body in orders.items():
            error = gateway.order(name, **body, reason=reason).json()["error"]
            assert (error["param"], message in error["message"]) == ("reason", True)
    assert "Did you mean 'reason'?" in gateway.order("reject", reson="why").text
    refused = gateway.run("freeze", "--reason", "x" * 501)
    assert (refused.returncode != 0, "Shorten it" in refused.stderr) == (True, True)
    assert (gateway.status()["champion"], gateway.status()["last_order"]) == (LARGE_LARGE, None)

    assert gateway.order("freeze", ticket=7, reason="x" * 500).json()["has_effect"]
    assert gateway.http.post("/api/agents/research/unfreeze", content="now").json()["has_effect"]
    assert gateway.event("unfrozen")["order"] == {"who": None, "via": "api", "reason": None}


@pytest.mark.parametrize(("given", "kept"), [(" \n", None), ("a\udcffb\0", "a b"), ("می\u200cرود", "می\u200cرود")])
def test_a_user_with_no_name_is_a_number_and_a_reason_is_printable(monkeypatch, given, kept):
    monkeypatch.setattr(os, "getuid", lambda: 1_234_567)
    assert (order_by_user(given).who, order_by_user(given).reason) == ("1234567", kept)
