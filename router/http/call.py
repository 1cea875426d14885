"""One client call on its way to an answer: to its pinned model, and in an outage to that model's fallbacks."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import lru_cache, partial
from urllib.parse import quote

from ...config.digests import digest
from ...config.secrets import SHORTEST_KEY, advisor_with_keys, hide, with_keys
from ...config.settings import Candidate
from ...store.calls import CallOutcome
from ...store.errors import Unavailable
from ...store.pins import Lineup
from ...store.rate_limits import save_wait
from ..advisor import AdvisedCall
from ..gateway import Gateway
from ..limits.session import BudgetReservation
from ..metering.tool_fingerprint import tools_fingerprint
from ..metering.tracing import CallPurpose, Tracer
from ..metering.traffic_profile import profile_of
from ..protocols.base import Request
from ..protocols.registry import PROTOCOLS
from ..recording.capture import Capture
from ..response import Response
from ..reuse.call import SharedCall
from ..sessions.erasures import ErasureFollower
from ..sessions.pinning import CachedPin
from ..sessions.routing import Routing
from ..streams import begins_well
from ..upstream.context import CallContext
from ..upstream.deployments import assigned
from ..upstream.fallbacks import allowed_fallbacks
from ..upstream.limit_signals import is_rate_limit
from .asgi import Headers

_HEADER_SAFE = "".join(map(chr, range(0x20, 0x7F)))
_cache_key = lru_cache(maxsize=4096)(digest)


@asynccontextmanager
async def _closed_on_error(response: Response) -> AsyncIterator[None]:
    try:
        yield
    except BaseException:
        if response.stream:
            await response.stream.close()
        raise


class ProxiedCall:
    """Sends a client's call to its model, falls back if that fails, and traces each attempt."""

    reservation: BudgetReservation | None = None
    """Set where the session has budgets."""
    capture: Capture | None = None
    """Set where the session is in the sample for shadow runs."""
    shared: SharedCall | None = None
    """Set where the session is a trial that shares replies."""

    def __init__(
        self,
        gateway: Gateway,
        routing: Routing,
        request: Request,
        agent: str,
        role: str,
        cached: CachedPin | None,
        keys: tuple[str, ...] = (),
        erasures: ErasureFollower | None = None,
        spend_tags: str = "",
        segment: str | None = None,
        named: Candidate | None = None,
    ) -> None:
        """`keys` are the providers', to be kept out of errors and traces. `named` is a model that fills no role."""
        self._gateway = gateway
        self._settings = routing.settings
        self._request = request
        self._cached = cached
        self._segment = segment
        self._asked_at = gateway.clock()
        self._keys = keys
        self._erasures = erasures
        self._traceparent: str | None = None
        content = self._settings.traces.content
        if cached is None:
            self._lineup, self._reason, self._purpose = (
                routing.champion(agent, segment),
                "champion",
                CallPurpose(agent, role, "live", keep_content=content == "all", tags=spend_tags),
            )
        else:
            pin = cached.pin
            self._lineup, self._reason = pin.lineup, pin.reason
            kind = "live" if pin.search_id is None else "eval"
            keep = content == "all" or (pin.judged and content == "judged")
            billed_to = spend_tags or pin.tags
            self._purpose = CallPurpose(
                agent, role, kind, pin.session, pin.search_id, keep, not cached.stored, billed_to
            )
        if named and self._purpose.session is not None:
            named = assigned(named, self._settings, self._purpose.session)
        self._context: CallContext | None = None
        self.tracer = self._tracer_for(named or self._lineup.candidates[role])
        """Of the call that is under way."""

    @property
    def tags(self) -> Headers:
        tags = [
            (b"x-rolecast-model", self.tracer.candidate.key.encode()),
            (b"x-rolecast-combo", self._lineup.key.encode()),
            (b"x-rolecast-reason", self._reason.encode()),
            (b"x-rolecast-request-id", self.tracer.request_id.encode()),
        ]
        if (session := self._purpose.session) is not None:  # An id has only printable characters.
            tags.append(
                (b"x-rolecast-session", (session if session.isascii() else quote(session, _HEADER_SAFE)).encode())
            )
        if self._segment is not None:
            tags.append((b"x-rolecast-segment", quote(self._segment).encode()))
        return tags

    def without_keys(self, data: bytes) -> bytes:
        """Some providers quote the key in their errors."""
        return hide(data.decode("latin-1"), self._all_keys()).encode("latin-1")

    async def trace(self, status: int, outcome: CallOutcome) -> None:
        """Records the call, once for each model that is tried."""
        tracer = self.tracer
        if not tracer.is_finished and self._request.endpoint.is_billed:
            context = self._context
            if context and context.is_waiting:  # The provider has not taken the call, so there is nothing to bill.
                call = tracer.finish(429, "provider_error")
                call.cause = "rate_limited"
            else:
                call = tracer.finish(status, outcome)
            if context:
                context.discount(call)
            if self.shared:
                self.shared.mark(call)
            call.traceparent = self._traceparent
            call.profile = profile_of(self._request, outcome)
            if self.reservation:
                self.reservation.charge(call)
            if outcome == "ok" and (tools := tools_fingerprint(self._request)) and self._is_of_this_version():
                call.tools, call.version = tools, self._settings.agents[call.agent].version
            if self._erasures:
                self._erasures.strip(call, self._asked_at)
            if self.capture and call.outcome == "ok" and call.session is not None:
                self._gateway.recorder.add(call, self.capture)
            await self._gateway.record(call)
            if self.shared:
                await self.shared.keep(call, self._all_keys())
                await self.shared.close()

    async def send(self, headers: Mapping[str, str]) -> Response:
        """A reply that is not streamed has been traced. If no model answers, it is the pinned one's failure."""
        pinned, response, self._traceparent = self.tracer.candidate, None, headers.get("traceparent")
        fallbacks = self._fallbacks(pinned)
        if not fallbacks or self._gateway.breakers.admits(pinned.identity, self._gateway.clock()):
            response = await self._call(headers, may_fall_back=bool(fallbacks))
            if response.deployment and response.outcome in (None, "ok"):
                async with _closed_on_error(response):
                    await self._keep_to(pinned, response.deployment)
            if response.outcome in (None, "ok", "refused") or not fallbacks or response.is_overload:
                return response
        else:
            self._excuse_if_crowded_out(pinned)
        own, rulebook = self.tracer, self._settings.agents[self._purpose.agent].rulebook
        for fallback in allowed_fallbacks(fallbacks, self._purpose.role, rulebook, self._lineup, self._cached):
            if self._gateway.breakers.admits(fallback.identity, self._gateway.clock()):
                self.tracer = self._tracer_for(assigned(fallback, self._settings, self._purpose.session or ""))
                if (answer := await self._call(headers, may_fall_back=True)).outcome in (None, "ok"):
                    async with _closed_on_error(answer):
                        await self._stay_with(replace(fallback, deployment=answer.deployment))
                    return answer
        self.tracer = own if response else self._tracer_for(pinned)
        return response or await self._call(headers, may_fall_back=True)

    async def _call(self, headers: Mapping[str, str], *, may_fall_back: bool) -> Response:
        tracer, purpose = self.tracer, self._purpose
        if self.reservation:
            self.reservation.open()
        if self._cached and self._cached.pin.sample_rank is not None:
            self.capture = self._new_capture()
        cache_key = None if purpose.session is None else _cache_key(purpose.agent, purpose.session, purpose.role)
        is_trial = purpose.kind == "eval"
        self._context = CallContext(is_trial, purpose.session, may_fall_back, self._save_wait if is_trial else None)
        send = partial(self._gateway.upstream.send, context=self._context)
        if is_trial and (stored := await self._stored_response(headers, self._context)):
            response = stored
        elif (advisor := tracer.candidate.advisor) and not self._request.endpoint.keeps_to_its_model:
            advisor = advisor_with_keys(advisor, self._settings.models)
            call = AdvisedCall(send, self._gateway.advisor_memory, tracer, advisor)
            response = await call.send(headers, cache_key)
        else:
            response = await send(tracer.candidate, self._request, headers, cache_key)
        if self.shared:
            self.shared.copy(response)
        tracer.take(response)
        if response.stream is None:
            if self.capture:
                self.capture.take(response.body)
            status, response.outcome = tracer.take_whole(response)
            if response.outcome != "ok":
                response.body = self.without_keys(response.body)
                response.headers = [(name, self.without_keys(value)) for name, value in response.headers]
            if may_fall_back and is_rate_limit(response):
                self._excuse_if_crowded_out(tracer.candidate)
            await self.trace(status, response.outcome)
        elif may_fall_back and not await begins_well(response.stream, self._request, tracer.saw_error):
            status, response.outcome = tracer.stream_outcome("provider_error")
            await self.trace(status, response.outcome)
        return response

    async def _stored_response(self, headers: Mapping[str, str], context: CallContext) -> Response | None:
        pin = self._cached.pin if self._cached and self._request.endpoint.is_billed else None
        if pin is None or pin.reuse_scope is None or self._settings.traces.content == "none":
            return None
        self.shared = SharedCall(self._gateway.database, pin, self.tracer, context, self._gateway.clock)
        return await self.shared.stored_response(headers)

    def _new_capture(self) -> Capture | None:
        agent = self._settings.agents[self._purpose.agent]
        if agent.shadow is None or self._request.endpoint not in PROTOCOLS:
            return None
        return Capture(self._request, agent.version, self._all_keys())

    def _all_keys(self) -> tuple[str, ...]:
        """A pin's own key may be one that the config no longer names."""
        own = self.tracer.candidate.api_key or ""
        return (*self._keys, own) if len(own) >= SHORTEST_KEY else self._keys

    def _excuse_if_crowded_out(self, candidate: Candidate) -> None:
        """Takes the session out of the statistics if background calls used up the limit, as no combo is to blame."""
        if self._gateway.throttles.of(candidate).is_crowded(self._gateway.clock(), candidate.name):
            self._purpose = self._purpose._replace(off_pin=True)
            self.tracer.purpose = self.tracer.purpose._replace(off_pin=True)

    async def _save_wait(self, began: float, ended: float | None) -> None:
        """The search may run in another process, and extends the trial's timeout by what it reads here."""
        with suppress(Unavailable):
            session, request_id = self._purpose.session or "", self.tracer.request_id
            await asyncio.to_thread(save_wait, self._gateway.database, session, request_id, began, ended)

    async def _keep_to(self, pinned: Candidate, deployment: str) -> None:
        if self._cached and deployment != (pinned.deployment or pinned.provider) and self._request.endpoint.is_billed:
            await self._gateway.pinner.keep_to(self._cached, pinned.key, pinned.deployment, deployment)

    def _fallbacks(self, pinned: Candidate) -> list[Candidate]:
        """A trial is there to measure its own combo."""
        today = self._settings.models.get(pinned.key)
        if today is None or not today.fallback or self._purpose.kind != "live" or not self._request.endpoint.is_billed:
            return []
        if self._request.endpoint.keeps_to_its_model:
            return []
        return [self._settings.models[key] for key in today.fallback]

    async def _stay_with(self, fallback: Candidate) -> None:
        role, failed = self._purpose.role, self._lineup.candidates[self._purpose.role]
        self._lineup, self._reason = Lineup(self._lineup.candidates | {role: fallback}), "fallback"
        self._gateway.metrics.fell_back(self._purpose.agent, role, failed.key)
        if self._cached:
            await self._gateway.pinner.fall_back(self._cached, role, fallback)

    def _tracer_for(self, candidate: Candidate) -> Tracer:
        if candidate.protocol == "litellm":
            candidate = with_keys(candidate, self._settings.models.get(candidate.key))
        price, others = self._settings.price_of(candidate), partial(self._settings.price_beside, candidate)
        return Tracer(self._purpose, candidate, price, self._request, self._gateway.clock, others, self._keys)

    def _is_of_this_version(self) -> bool:
        """A session that began under an earlier version may still be run by that version's code."""
        if self._cached is None:
            return True
        if any(key not in self._settings.models for key in self._lineup.combo.values()):  # Pinned by a newer config.
            return False
        return self._purpose.kind == "live" and self._cached.pin.arm == self._settings.arm(
            self._purpose.agent, self._lineup.combo
        )
