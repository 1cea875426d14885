"""The model routes. They are served ahead of the web framework, which gets every other request."""

import asyncio
import re
from urllib.parse import quote, unquote

from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send

from ..config.settings import arm_of
from ..store.errors import Unavailable
from ..store.pins import Pin
from ..store.searches import begin_trial_call
from .access import wrong_trial_key
from .asgi import headers_of, read_body, refuse
from .chat import ChatRequest
from .gateway import Gateway
from .identity import session_of
from .pinning import Held
from .refusal import Refusal, database_down
from .relay import Relay
from .routing import Routing
from .tracing import Purpose, Tracer

_ROUTE = re.compile(rb"(?:/s/(.+))?/v1/chat/completions/?")
_HEADER_SAFE = "".join(map(chr, range(0x20, 0x7F)))


class Proxy:
    def __init__(self, gateway: Gateway, rest: ASGIApp) -> None:
        self._gateway = gateway
        self._rest = rest

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        route = _ROUTE.fullmatch(scope["raw_path"]) if scope["type"] == "http" else None
        if route is None:
            await self._rest(scope, receive, send)
            return
        try:
            await self._chat(scope, receive, send, unquote(route[1]) if route[1] else None)
        except Refusal as refusal:
            self._gateway.metrics.refused(refusal.code)
            await refuse(send, refusal)
        except Unavailable:
            await refuse(send, database_down())
        except ClientDisconnect:
            pass

    async def _chat(self, scope: Scope, receive: Receive, send: Send, from_path: str | None) -> None:
        gateway, headers = self._gateway, headers_of(scope)
        if scope["method"] != "POST":
            raise Refusal(405, "method_not_allowed", "This route takes POST.")
        trial_key = gateway.access.check_client(headers)
        session = session_of(from_path, headers)
        trial = await gateway.pinner.trial(gateway.routing, session, trial_key) if trial_key else None
        request = ChatRequest.parse(await read_body(receive, headers))
        routing = gateway.routing
        agent, role = routing.resolve(request.model)
        held = await self._pin(routing, agent, role, session, trial)

        version = routing.settings.agents[agent].version
        if held is None:
            lineup, reason, purpose = routing.champion(agent), "champion", Purpose(agent, role, "live", version=version)
        else:
            pin = held.pin
            kind = "live" if pin.search_id is None else "eval"
            lineup, reason = pin.lineup, pin.reason
            # A session that began under an earlier version may still be run by that version's code.
            watched = kind == "live" and request.has_tools and pin.arm == arm_of(lineup.candidates, version)
            purpose = Purpose(
                agent, role, kind, session, pin.search_id, pin.judged, not held.stored, version if watched else None
            )
        candidate = lineup.candidates[role]
        tracer = Tracer(purpose, candidate, routing.settings.price_of(candidate), request, gateway.clock)
        if purpose.search_id is not None:
            await self._admit(tracer)
        tags = [
            (b"x-rolecast-model", candidate.key.encode()),
            (b"x-rolecast-combo", lineup.key.encode()),
            (b"x-rolecast-reason", reason.encode()),
            (b"x-rolecast-request-id", tracer.request_id.encode()),
        ]
        if session is not None:
            tags.append((b"x-rolecast-session", quote(session, safe=_HEADER_SAFE).encode()))
        await Relay(tracer, gateway.record, send, tags).run(gateway.upstream, headers, receive)

    async def _pin(
        self, routing: Routing, agent: str, role: str, session: str | None, trial: Pin | None
    ) -> Held | None:
        if session is None:
            return None
        if trial and trial.agent != agent:
            raise wrong_trial_key()
        held = Held(trial, stored=True) if trial else await self._gateway.pinner.pin(routing, agent, role, session)
        if role not in held.pin.lineup.candidates:  # A trial's pin does not move when a role is added.
            raise _trial_over()
        return held

    async def _admit(self, tracer: Tracer) -> None:
        """Stops an agent that outlives its trial, or that runs on when its search's money is gone."""
        purpose = tracer.purpose
        ledger = await asyncio.to_thread(begin_trial_call, self._gateway.database, purpose.agent, purpose.session or "")
        if ledger is None:
            raise _trial_over()
        budget, spent = ledger
        if spent >= budget and spent > 0:
            await self._gateway.record(tracer.finish(402, "over_budget"))
            raise Refusal(402, "budget_spent", "The search has spent its budget_usd.")


def _trial_over() -> Refusal:
    return Refusal(403, "trial_over", "This eval trial is over, and its session takes no more calls.")
