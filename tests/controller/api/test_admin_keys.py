"""What named, read-only and limited admin keys may do, on every admin route, and how they are configured."""

import json
import os

import pytest

from rolecast.cli.server import app
from rolecast.config.errors import InputError
from rolecast.config.secrets import hide, known_keys
from rolecast.controller.api.routes.base import AdminRoutes
from rolecast.controller.runtime.configuration import prepare
from rolecast.evaluator.trials.targets import without_secrets
from support.gateway import HELLO, Gateway, config_for, share
from support.openapi import OPERATIONS, check_exchange
from support.provider import Provider

KEYS = {name: f"{name.lower()}-key-0123456789" for name in ("CLIENT", "UNNAMED", "OPS", "VIEWER", "TEAM", "GUEST")}
AUTH = {
    "client_keys_env": "CLIENT",
    "admin_keys_env": "UNNAMED",
    "admins": {
        "ops": {"keys_env": "OPS"},
        "viewer": {"keys_env": "VIEWER", "read_only": True},
        "team": {"keys_env": "TEAM", "agents": ["research"]},
        "guest": {"keys_env": "GUEST", "agents": "research", "read_only": True},
    },
}
# Every route has to be listed here, so that whoever adds one decides who may use it.
READ_AN_AGENT = {
    *("get_status", "list_events", "get_overview", "get_history", "get_report", "list_sessions", "get_session"),
    *("list_disagreements", "get_shadow", "list_shadow_differences", "get_comparison", "get_trial_sets"),
    "preview_command",
}
CHANGE_AN_AGENT = {
    *("reselect", "promote", "rollback", "reject", "unbar", "freeze", "unfreeze", "delete_session"),
    *("draw_session", "label_session", "undo_last_label"),
}
READ_ALL = {"list_agents", "get_spend", "get_openapi_document"}
CHANGE_ALL = {"reload_config"}


def bearer(key):
    return {"authorization": f"Bearer {KEYS[key]}"}


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """Two agents with a session each, and three routes whose author gave no thought to keys."""
    provider, careless = Provider(), AdminRoutes()
    config = config_for(provider) | {"auth": AUTH}
    config["agents"]["payroll"] = config["agents"]["research"]

    async def anything():
        return "done"

    careless.add("GET", "/new")(anything)
    careless.add("PUT", "/agents/{agent}/new")(anything)
    careless.router.get("/undecorated")(anything)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(app, "ROUTE_GROUPS", (*app.ROUTE_GROUPS, careless))
        gateway = Gateway(tmp_path_factory.mktemp("keys"), config, **KEYS).start()
    for agent in config["agents"]:
        headers = bearer("CLIENT") | {"x-session-id": f"{agent}-1", "x-rolecast-tags": f"for={agent}"}
        body = {"model": f"{agent}/solver", "messages": HELLO}
        gateway.http.post("/v1/chat/completions", json=body, headers=headers).raise_for_status()
    yield from share(gateway, provider)


def walk(gateway, key, agent):
    """Every route's reply. No such session exists, so that none is erased."""
    return {
        name: gateway.http.request(
            method,
            path.format(agent=agent, session="none"),
            headers=bearer(key),
            json={"command": "freeze"} if name == "preview_command" else None,
        )
        for name, (method, path, _) in OPERATIONS.items()
    }


def test_every_route_has_been_given_its_keys():
    assert OPERATIONS.keys() == READ_AN_AGENT | CHANGE_AN_AGENT | READ_ALL | CHANGE_ALL


@pytest.mark.parametrize(
    ("key", "agent", "refused"),
    [
        ("UNNAMED", "research", set()),
        ("OPS", "research", set()),
        ("VIEWER", "payroll", CHANGE_AN_AGENT | CHANGE_ALL),
        ("TEAM", "research", CHANGE_ALL),
        ("TEAM", "payroll", READ_AN_AGENT | CHANGE_AN_AGENT | CHANGE_ALL),
        ("TEAM", "payrol", READ_AN_AGENT | CHANGE_AN_AGENT | CHANGE_ALL),
        ("GUEST", "research", CHANGE_AN_AGENT | CHANGE_ALL),
        ("GUEST", "payroll", READ_AN_AGENT | CHANGE_AN_AGENT | CHANGE_ALL),
    ],
)
def test_a_key_opens_its_routes_and_no_others(gateway, key, agent, refused):
    replies = walk(gateway, key, agent)

    assert {name for name, reply in replies.items() if reply.status_code in (401, 403)} == refused
    assert all(reply.status_code < 500 for reply in replies.values())
    assert gateway.http.get("/api/agents/payroll", headers=bearer("OPS")).json()["last_order"] is None
    if key in ("TEAM", "GUEST") and agent != "payroll":
        assert [name for name, reply in replies.items() if "payroll" in reply.text] == []


def test_client_keys_and_admin_keys_do_not_open_each_others_routes(gateway):
    assert {reply.status_code for reply in walk(gateway, "CLIENT", "research").values()} == {401}
    assert {gateway.http.get("/v1/models", headers=bearer(key)).status_code for key in ("OPS", "VIEWER")} == {401}


def test_a_new_route_is_safe_by_default(gateway):
    def opened_by(method, path):
        return {key for key in KEYS if gateway.http.request(method, path, headers=bearer(key)).is_success}

    assert opened_by("GET", "/api/new") == opened_by("GET", "/api/undecorated") == {"UNNAMED", "OPS", "VIEWER"}
    assert opened_by("PUT", "/api/agents/research/new") == {"UNNAMED", "OPS", "TEAM"}
    assert opened_by("PUT", "/api/agents/payroll/new") == {"UNNAMED", "OPS"}


def test_lists_and_spend_have_only_the_keys_agents(gateway):
    def get(key, path):
        return gateway.http.get(f"/api/{path}", headers=bearer(key))

    assert (get("TEAM", "agents").json(), get("VIEWER", "agents").json()) == (["research"], ["research", "payroll"])
    own, whole = (get(key, "spend?by=model").json()["total"]["total_usd"] for key in ("TEAM", "VIEWER"))
    assert 0 < own == pytest.approx(whole / 2)
    for query in ("by=tag", "by=agent&csv=true"):
        assert "payroll" in get("VIEWER", f"spend?{query}").text
        assert "payroll" not in get("TEAM", f"spend?{query}").text


def test_another_agents_session_can_be_neither_read_nor_erased(gateway):
    def status(method, key, agent):
        return gateway.http.request(method, f"/api/agents/{agent}/sessions/payroll-1", headers=bearer(key)).status_code

    assert [status("GET", "TEAM", "research"), status("DELETE", "TEAM", "research")] == [404, 404]
    assert [status("DELETE", "TEAM", "payroll"), status("DELETE", "VIEWER", "payroll")] == [403, 403]
    assert [status("GET", "VIEWER", "payroll"), status("DELETE", "OPS", "payroll")] == [200, 200]
    assert "payroll: An operator erased a session. Ordered by ops through the API." in gateway.log


def test_the_metrics_need_no_key_and_the_page_takes_any_admin_key(gateway):
    for headers in ({}, bearer("VIEWER"), bearer("TEAM")):
        assert 'agent="payroll"' in gateway.http.get("/metrics", headers=headers).text
        assert gateway.http.get("/", headers=headers).status_code == (200 if headers else 401)


def test_the_status_names_the_key_and_keeps_the_configs_faults_from_a_limited_one(gateway):
    def status(key):
        reply = gateway.http.get("/api/agents/research", headers=bearer(key))
        check_exchange(reply)
        return reply

    faulty = gateway.config | {"agents": gateway.config["agents"] | {"payroll": {"roles": 1}}}
    (gateway.folder / "rolecast.yaml").write_text(json.dumps(faulty))
    assert gateway.http.post("/api/reload", headers=bearer("OPS")).status_code == 400
    viewer, team, unnamed = map(status, ("VIEWER", "TEAM", "UNNAMED"))
    gateway.save()
    gateway.http.post("/api/reload", headers=bearer("OPS"), json={"reason": "mended"}).raise_for_status()

    assert "payroll" in viewer.json()["config_error"]
    assert team.json()["config_error"]
    assert "payroll" not in team.text
    assert viewer.json()["key"] == {"name": "viewer", "read_only": True}
    assert "key" not in unnamed.json()
    assert 'A reload was asked for. Ordered by ops through the API. Reason: "mended"' in gateway.log


def test_named_keys_are_hidden_and_kept_from_an_evals_command(gateway):
    settings = gateway.server.gateway.settings
    environment = KEYS | {"COPY": f"Bearer {KEYS['TEAM']}", "LANG": "C"}

    assert "-key-" not in hide(" ".join(KEYS.values()), known_keys(settings))
    assert without_secrets(environment, settings) == {"LANG": "C"}


@pytest.mark.parametrize(
    ("admins", "message"),
    [
        ({"a": {"keys_env": "OPS", "agents": ["reserch"]}}, "'reserch' is not in `agents`. Did you mean 'research'?"),
        ({"a": {"keys_env": "OPS", "agents": []}}, "auth.admins.a.agents: is empty"),
        ({"a": {"keys_env": "OPS", "agents": None}}, "auth.admins.a.agents: expected a list"),
        ({"a": {"keys_env": "OPS", "readonly": True}}, "Did you mean 'read_only'?"),
        ({"a": {"keys_env": "OPS", "read_only": None}}, "auth.admins.a.read_only: must be a valid boolean"),
        ({"a": {"read_only": True}}, "auth.admins.a.keys_env: missing"),
        ({"a": {"keys_env": "NOT_EXPORTED"}}, "NOT_EXPORTED is not set"),
        ({"a": {"keys_env": KEYS["OPS"]}}, "expected the name of an environment variable"),
        ({"a": KEYS["OPS"]}, "such as `ops: {keys_env: OPS_KEYS}`"),
        ([KEYS["OPS"]], "such as `ops: {keys_env: OPS_KEYS}`"),
        ({"a b": {"keys_env": "OPS"}}, "'a b' is not a usable name"),
        ({"a": {"keys_env": "CLIENT"}}, "is also a client key"),
        ({"a": {"keys_env": "UNNAMED", "read_only": True}}, "is also in `auth.admin_keys_env`"),
        ({"a": {"keys_env": "OPS"}, "b": {"keys_env": "OPS"}}, "is also in `auth.admins.a.keys_env`"),
    ],
)
def test_a_fault_in_the_admins_is_named_and_shows_no_key(gateway, tmp_path, admins, message):
    assert os.environ["OPS"] == KEYS["OPS"]
    (tmp_path / "rolecast.yaml").write_text(json.dumps(gateway.config | {"auth": AUTH | {"admins": admins}}))

    with pytest.raises(InputError) as raised:
        prepare(tmp_path / "rolecast.yaml")

    assert message in str(raised.value)
    assert "-key-" not in str(raised.value)
