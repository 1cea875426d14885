"""The model routes. They are served ahead of the web framework, which gets every other request."""

import asyncio
import re
from contextlib import suppress
from functools import partial
from urllib.parse import unquote

from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send

from ...client.spend_tags import HEADER as TAGS_HEADER
from ...config.embeddings import EMBEDDINGS_ROLE
from ...config.schema import Agent
from ...store.db.batcher import DbBatcher
from ...store.errors import Unavailable
from ...store.pins import Pin
from ...store.queries.early_calls import adopt_early_calls
from ...store.searches import begin_trial_calls
from ..access import Caller, wrong_trial_key
from ..errors import ApiError, database_down
from ..gateway import Gateway
from ..limits.daily import DailyCaps
from ..memory import MIB, Share
from ..protocols.base import QUERY, Endpoint
from ..protocols.registry import EMBEDDINGS, ENDPOINTS, stored_route
from ..response import error_response
from ..sessions.erasures import ErasureFollower
from ..sessions.pinning import CachedPin, Segmenter
from ..sessions.routing import Routing
from ..sessions.segments import HEADER as SEGMENT_HEADER
from ..sessions.segments import segment_of
from ..upstream.client import lost_time
from .asgi import DEPARTURE, Headers, headers_of, hold_request, read_body, respond
from .call import ProxiedCall
from .client_api import known_agent, role_for
from .embedding_target import embedding_model, unknown_payer
from .identity import TRIAL_SESSION, checked_session, checked_tags, session_of
from .parsed_memory import hold_more, parsed_memory
from .relay import Relay
from .stored_responses import relay_stored
from .unserved import unserved

_ENDPOINTS = {endpoint.path.encode(): endpoint for endpoint in ENDPOINTS}
_ROUTE = re.compile(rb"(?:/s/(.+))?/v1/(%s)/?" % b"|".join(_ENDPOINTS))
_OTHER_ROUTE = re.compile(rb"(?:/s/(.+))?/v1/(.+?)/?")
_WATCHED_BYTES = 512 * 1024
_BYTES_A_STREAM = 192 * 1024
"""Events that wait to be read, and the buffers of TLS. They are held from the start, so that no stream is cut."""


class Proxy:
    """The ASGI application that admits each model call, pins its session and relays its reply."""

    def __init__(self, gateway: Gateway, rest: ASGIApp) -> None:
        self._gateway = gateway
        self._rest = rest
        self._caps = DailyCaps(gateway)
        self._erasures = ErasureFollower(gateway)
        database = gateway.database
        self._trial_calls = DbBatcher("calls of trials", partial(begin_trial_calls, database), database.writes)

    def close(self) -> None:
        self._caps.close()
        self._trial_calls.close()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        endpoint, from_path = _route_of(scope) if scope["type"] == "http" else (None, None)
        share, refusal = Share(self._gateway.upstream.in_flight), None
        if endpoint is None:
            with share:
                await self._rest(scope, receive, send)
            return
        try:
            with share:
                await self._serve(scope, receive, send, share, endpoint, unquote(from_path) if from_path else None)
        except (ApiError, Unavailable) as error:
            refusal = self._refusal(endpoint, error if isinstance(error, ApiError) else database_down())
        except ClientDisconnect:
            return
        if refusal:
            await respond(send, *refusal)

    def _refusal(self, endpoint: Endpoint, error: ApiError) -> tuple[int, Headers, bytes]:
        """Holds nothing of the error, whose traceback would keep the request's body in memory."""
        self._gateway.metrics.refused(error.code)
        response = error_response(endpoint, error)
        return response.status, response.headers, response.body

    async def _serve(
        self, scope: Scope, receive: Receive, send: Send, share: Share, endpoint: Endpoint, from_path: str | None
    ) -> None:
        gateway, headers = self._gateway, headers_of(scope)
        if scope["method"] != endpoint.method:
            other_use = unserved(scope["method"], scope["path"])
            raise ApiError(405, "method_not_allowed", other_use.message if other_use else "This route takes POST.")
        if query := scope["query_string"]:
            headers[QUERY] = query.decode("latin-1")
        caller = gateway.access.check_client(headers)
        session = session_of(from_path, headers)
        tags = checked_tags(headers[TAGS_HEADER]) if TAGS_HEADER in headers else ""
        trial = await gateway.pinner.trial(gateway.routing, session, caller.trial_key) if caller.trial_key else None
        if endpoint not in ENDPOINTS:
            endpoint.check_query(headers)
            await hold_request(0)
            await relay_stored(gateway, endpoint, await self._pins_of(caller, session, trial, headers), headers, send)
            return
        request = endpoint.parse(await read_body(receive, headers, gateway.settings.limits.body_mb * MIB, MIB))
        if session is None and (session := endpoint.session_in(request)) is not None:
            checked_session(session)
        routing = gateway.routing
        if endpoint is EMBEDDINGS:  # A role's header is for the block's conversations, and does not hold here.
            agent, named = embedding_model(routing, endpoint, request.model)
            agent, role = await self._payer(caller, agent, named.key, session, trial, headers), EMBEDDINGS_ROLE
        else:
            (agent, role), named = role_for(caller, routing, _named_role(headers) or request.model), None
        cap = routing.settings.agents[agent].daily_budget_usd
        if (
            cap is not None
            and trial is None
            and endpoint.is_billed
            and not await self._is_keyless_trial(agent, session)
        ):
            self._caps.check(agent, cap)  # Before the pin and the trace, so that a refusal is no combo's error.
        spec = routing.settings.agents[agent]
        segmenter = partial(segment_of, spec, headers, request) if spec.segments else None
        if named and _has_segment_rules(spec) and SEGMENT_HEADER not in headers:
            segmenter = None
            has_pin = session is not None and await self._has_pin(agent, session)
            cached = await self._pin(routing, agent, role, session, trial, tags, None) if has_pin else None
        else:
            cached = await self._pin(routing, agent, role, session, trial, tags, segmenter)
        if spec.shadow and cached and cached.pin.search_id is not None:
            cached.pin = await gateway.recorder.draw_trial(routing, cached.pin)
        segment = cached.pin.segment if cached else segmenter and segmenter()
        keys = gateway.access.provider_keys
        call = ProxiedCall(gateway, routing, request, agent, role, cached, keys, self._erasures, tags, segment, named)
        endpoint.check_candidate(call.tracer.candidate)
        if more := parsed_memory(request, call.tracer.candidate) + _BYTES_A_STREAM * request.stream:
            await hold_more(more, call.tracer.candidate)
        if cached is None and session is not None:
            call.tracer.purpose = call.tracer.purpose._replace(session=session)
        if spec.budgets.limits and cached and endpoint.is_billed and not (cached.pin.ended and cached.pin.search_id):
            call.reservation = await gateway.accounts.admit(cached, spec.budgets.limits, call.tracer)
            lost_time.set(call.reservation.waited)
        try:
            if call.tracer.purpose.search_id is not None and endpoint.is_billed:
                await self._admit(call)
            await Relay(call, send).run(headers, scope[DEPARTURE])
        finally:
            if call.reservation:
                call.reservation.close()
                lost_time.set(None)
            if call.shared:
                await call.shared.close()
            if share.size > _WATCHED_BYTES:
                is_litellm = call.tracer.candidate.protocol == "litellm"
                gateway.upstream.in_flight.note_ended(None if is_litellm else request, share.size)

    async def _pin(
        self,
        routing: Routing,
        agent: str,
        role: str,
        session: str | None,
        trial: Pin | None,
        tags: str,
        segmenter: Segmenter | None,
    ) -> CachedPin | None:
        if session is None:
            return None
        if trial and trial.agent != agent:
            raise wrong_trial_key()
        gateway, spec = self._gateway, routing.settings.agents[agent]
        if trial:
            cached = CachedPin(trial, stored=True)
        else:
            asked_at, pinned_for = gateway.clock(), next(iter(spec.roles)) if role == EMBEDDINGS_ROLE else role
            cached = await gateway.pinner.pin(routing, agent, pinned_for, session, tags, segmenter)
            self._check_not_a_trial(cached)
            if routing.embedders and cached.pin.pinned_at >= asked_at and _has_segment_rules(spec):
                with suppress(Unavailable):
                    await asyncio.to_thread(adopt_early_calls, gateway.database, agent, session)
        # A trial's pin does not move when a role is added.
        if role not in cached.pin.lineup.candidates and role != EMBEDDINGS_ROLE:
            raise _trial_over()
        return cached

    def _check_not_a_trial(self, cached: CachedPin) -> None:
        if self._gateway.access.has_client_keys and _may_be_trial(cached):
            raise ApiError(403, "trial_key_needed", "This is an eval trial's session. Send that trial's own key.")

    async def _has_pin(self, agent: str, session: str) -> bool:
        """False while the database is down, so that the call is still served."""
        with suppress(Unavailable):
            return await self._gateway.pinner.stored(agent, session) is not None
        return False

    def _agents_meant(self, caller: Caller, named: str | None, trial: Pin | None, headers: dict[str, str]) -> list[str]:
        """The agents that a request with no role may be for."""
        if agent := named or unquote(headers.get("x-rolecast-agent", "")) or (trial and trial.agent):
            caller.check(agent)
            if trial and trial.agent != agent:
                raise wrong_trial_key()
            return [known_agent(self._gateway, agent)]
        return [name for name in self._gateway.settings.agents if caller.may_use(name)]

    async def _payer(
        self,
        caller: Caller,
        named: str | None,
        key: str,
        session: str | None,
        trial: Pin | None,
        headers: dict[str, str],
    ) -> str:
        """The agent that an embeddings call is billed to. Of several, it is the only one that has the session."""
        agents = meant = self._agents_meant(caller, named, trial, headers)
        if len(meant) > 1 and session is not None:
            agents = [agent for agent in meant if await self._gateway.pinner.stored(agent, session)]
        if len(agents) != 1:
            raise unknown_payer(key, meant)
        return agents[0]

    async def _pins_of(
        self, caller: Caller, session: str | None, trial: Pin | None, headers: dict[str, str]
    ) -> dict[str, CachedPin | None]:
        """By agent, the session's pins. With none, each agent's champion stands in. No session begins here."""
        agents, pins = self._agents_meant(caller, None, trial, headers), dict[str, CachedPin | None]()
        for agent in agents:
            if pin := trial or (session and await self._gateway.pinner.stored(agent, session)):
                pins[agent] = cached = CachedPin(pin, stored=True)
                if trial is None:
                    self._check_not_a_trial(cached)
        return pins or dict.fromkeys(agents)

    async def _is_keyless_trial(self, agent: str, session: str | None) -> bool:
        """On a gateway without client keys, a trial may be known by its unguessable session alone."""
        if session is None or self._gateway.access.has_client_keys or not TRIAL_SESSION.fullmatch(session):
            return False
        pin = await self._gateway.pinner.stored(agent, session)
        return pin is not None and pin.search_id is not None

    async def _admit(self, call: ProxiedCall) -> None:
        """Stops an agent that outlives its trial, or that runs on when its search's money is gone."""
        purpose = call.tracer.purpose
        spending = await self._trial_calls.run((purpose.agent, purpose.session or "", purpose.tags))
        if spending is None:
            raise _trial_over()
        budget, spent = spending
        if spent >= budget and spent > 0:
            await call.trace(402, "over_budget")
            raise ApiError(402, "budget_spent", "The search has spent its budget_usd.")


def _route_of(scope: Scope) -> tuple[Endpoint | None, bytes | None]:
    """The request's endpoint, if it is served here, and the session in its path."""
    if route := _ROUTE.fullmatch(scope["raw_path"]):
        return _ENDPOINTS[route[2]], route[1]
    if route := _OTHER_ROUTE.fullmatch(scope["raw_path"]):
        return stored_route(scope["method"], route[2].decode("latin-1")), route[1]
    return None, None


def _has_segment_rules(agent: Agent) -> bool:
    """Such rules read a session's first conversation. So an embeddings call that comes earlier does not pin it."""
    return any(segment.has_rules for segment in agent.segments.values())


def _may_be_trial(cached: CachedPin) -> bool:
    """Whether the session may be an eval trial's. While the database is down, that is judged by the form of its id."""
    return cached.pin.search_id is not None if cached.stored else bool(TRIAL_SESSION.fullmatch(cached.pin.session))


def _named_role(headers: dict[str, str]) -> str | None:
    """`rolecast.client` names the role in headers, as a framework's model name is often fixed."""
    if not (role := headers.get("x-rolecast-role")):
        return None
    agent = headers.get("x-rolecast-agent")
    return unquote(f"{agent}/{role}" if agent else role)


def _trial_over() -> ApiError:
    return ApiError(403, "trial_over", "This eval trial is over, and its session takes no more calls.")
