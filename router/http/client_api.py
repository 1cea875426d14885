"""The client routes that call no model: the list of roles, feedback, and a session's end."""

import asyncio
from typing import Any

from fastapi import APIRouter, Request

from ...config.embeddings import embedding_keys
from ...config.errors import InputError, suggest
from ...store.pins import Pin
from ...store.scores import report, save_named_score
from ..access import Caller, opens, wrong_trial_key
from ..errors import ApiError
from ..gateway import Gateway
from ..sessions.routing import Routing
from ..wire import loads
from .asgi import headers_of, read_body
from .identity import checked_session, session_of

_LONGEST_NAME = 64
_PAUSES_S = (0, 0.2, 0.2, 0.2, 0.4, 0.5)
"""Before each look for the answers to a roll call, which mostly take up to half a second."""


async def json_body(request: Request) -> dict[str, Any]:
    """The request's JSON object; an empty body counts as an empty object."""
    data = await read_body(request.receive, request.headers, 2**20)
    try:
        body = loads(data) if data.strip() else {}
    except ValueError as error:
        raise ApiError(400, "invalid_json", f"The body must be a JSON object: {error}.") from None
    if not isinstance(body, dict):
        raise ApiError(400, "invalid_json", "The body must be a JSON object.")
    return body


def known_agent(gateway: Gateway, name: str) -> str:
    if name not in gateway.settings.agents:
        message = f"'{name[:100]}' is not an agent. {suggest(name, gateway.settings.agents)}"
        raise ApiError(404, "agent_not_found", message, "agent")
    return name


def role_for(caller: Caller, routing: Routing, model: str) -> tuple[str, str]:
    """The agent and role that `model` names, if the caller may use them. Other agents' names are not suggested."""
    try:
        agent, role = routing.resolve(model)
    except ApiError as refusal:
        if caller.agents is None:
            raise
        message = f"'{model[:100]}' is not a role. {suggest(model, _names(caller, routing))}"
        raise ApiError(refusal.status, refusal.code, message, refusal.param) from None
    caller.check(agent)
    return agent, role


def _names(caller: Caller, routing: Routing) -> list[str]:
    return [name for name, (agent, _) in routing.names.items() if caller.may_use(agent)]


def no_session(agent: str, session: str) -> ApiError:
    message = f"Agent '{agent}' has no session '{session}'. A session begins with its first model call."
    return ApiError(404, "session_not_found", message, "session")


def client_routes(gateway: Gateway) -> APIRouter:
    routes = APIRouter()

    async def check_reader(request: Request) -> Caller:
        headers = headers_of(request.scope)
        caller = gateway.access.check_client(headers)
        if caller.trial_key is None:
            return caller
        session = session_of(request.path_params.get("session"), headers)
        return Caller(frozenset([(await gateway.pinner.trial(gateway.routing, session, caller.trial_key)).agent]))

    @routes.get("/v1/models")
    async def models(request: Request) -> dict[str, Any]:
        names = _names(await check_reader(request), gateway.routing)
        paging = {"has_more": False, "first_id": names[0], "last_id": names[-1]}
        return {"object": "list", "data": [*map(_listing, names)], **paging}

    @routes.get("/v1/models/{name:path}")
    async def model(request: Request, name: str) -> dict[str, Any]:
        caller, (agent, _, key) = await check_reader(request), name.partition("/")
        of_its_agent = agent in gateway.settings.agents and caller.may_use(agent)
        if not {name, key if of_its_agent else name}.intersection(embedding_keys(gateway.settings)):
            role_for(caller, gateway.routing, name)
        return _listing(name)

    @routes.post("/v1/feedback")
    async def feedback(request: Request) -> dict[str, Any]:
        return await _report(gateway, request, end=False)

    @routes.post("/v1/sessions/end")
    async def end(request: Request) -> dict[str, Any]:
        return await _report(gateway, request, end=True)

    both = APIRouter()
    both.include_router(routes)
    both.include_router(routes, prefix="/s/{session:path}")
    return both


def _listing(name: str) -> dict[str, Any]:
    """Has both vendors' fields."""
    anthropic = {"type": "model", "display_name": name, "created_at": "1970-01-01T00:00:00Z"}
    return {"id": name, "object": "model", "created": 0, "owned_by": "rolecast"} | anthropic


async def _report(gateway: Gateway, request: Request, *, end: bool) -> dict[str, Any]:
    caller = gateway.access.check_client(headers_of(request.scope))
    body = await json_body(request)
    agent, session, score = (
        body.get("agent"),
        body.get("session", request.path_params.get("session")),
        body.get("score"),
    )
    if not isinstance(agent, str):
        raise ApiError(400, "invalid_request", "`agent` must be the agent's name.", "agent")
    caller.check(agent)
    if not isinstance(session, str | int) or isinstance(session, bool):
        raise ApiError(400, "invalid_request", "`session` must be the session's id.", "session")
    in_range = isinstance(score, int | float) and not isinstance(score, bool) and 0 <= score <= 1
    if not in_range and not (end and score is None):
        raise ApiError(400, "invalid_score", "`score` must be a number from 0 to 1. Rescale it first.", "score")
    session, name = checked_session(str(session)), None if score is None else _score_name(body)
    pin = await gateway.pinner.stored(agent, session) if agent in gateway.settings.agents else None
    if caller.trial_key is not None and not opens(caller.trial_key, pin):
        raise wrong_trial_key()
    if pin is None:
        pin = await _pin_from_elsewhere(gateway, known_agent(gateway, agent), session)
    if pin.search_id is None:  # A trial is scored and ended by its search, whatever the agent's own code reports.
        if end:
            await gateway.writer.flush()  # The judge may read the session as soon as it has ended.
        if name and score is not None:
            try:
                await asyncio.to_thread(save_named_score, gateway.database, agent, session, name, float(score))
            except InputError as error:
                raise ApiError(400, "invalid_request", str(error), "name") from None
        main = None if name else score
        if end or main is not None:
            await asyncio.to_thread(report, gateway.database, agent, session, gateway.clock(), score=main, end=end)
        if main is not None:
            gateway.metrics.scored(agent, "feedback", main)
    return {"agent": agent, "session": session, "score": score} | ({"name": name} if name else {})


async def _pin_from_elsewhere(gateway: Gateway, agent: str, session: str) -> Pin:
    """A session that began in an outage is stored by the process that served it, about a second after the outage."""
    pinner = gateway.pinner
    number = await pinner.roll_call.call()
    for pause_s in _PAUSES_S:
        await asyncio.sleep(pause_s)
        is_answered = await pinner.roll_call.is_answered(number)  # First, as a process stores and then answers.
        if pin := await pinner.stored(agent, session):
            return pin
        if is_answered:
            raise no_session(agent, session)
    message = (
        f"Session '{session}' is not stored, but a gateway process that has lost touch with the database may have yet "
        "to store it. Send the request again."
    )
    raise ApiError(503, "database_unavailable", message)


def _score_name(body: dict[str, Any]) -> str | None:
    """None for the main score."""
    name = body.get("name")
    if name is None or (isinstance(name, str) and name.isprintable() and len(name) <= _LONGEST_NAME):
        return name or None
    message = f"`name` must be text of up to {_LONGEST_NAME} printable characters. Leave it out for the main score."
    raise ApiError(400, "invalid_request", message, "name")
