"""Turns what happened on a call into its trace. No I/O."""

import json
import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from ...config.catalog import list_price
from ...config.prices import Cost, FindPrice, Price, Usage
from ...config.secrets import SHORTEST_KEY, hide
from ...config.settings import Candidate
from ...store.calls import Call, CallKind, CallOutcome
from ..protocols.base import Request
from ..protocols.usage import TIER_HEADER
from ..response import Response
from ..wire import object_in
from .billing import billed_usage, estimated_usage, has_uncounted_charge
from .ending import early_finish_reason, error_code, error_message
from .faults import BAD_OUTPUT, Attribution, fault_of, fault_with, is_malformed

CLIENT_GONE = 499
MOST_CHARACTERS = 60_000
"""As much as a judge reads. So much is kept of a reply, and of the long messages that are new in a call."""
_KEPT_CHARACTERS = 8000
"""Of a message that an earlier call has had."""
KEPT_FIRST, _KEPT_LAST = 4, 40
_LIST_PRICE = partial(list_price, None)
_TIER_HEADER = TIER_HEADER.encode()
_NOTHING = Cost(0, 0, is_exact=True)


def clip(text: str, limit: int) -> str:
    """Cuts the middle out: a task stands at the start, and its answer at the end."""
    if len(text) <= limit:
        return text
    return f"{text[: limit // 2]}\n[… {len(text) - limit} characters left out …]\n{text[-(limit // 2) :]}"


def is_clipped(text: str) -> bool:
    return len(text) > _KEPT_CHARACTERS and " characters left out …]\n" in text


def ends_of(text: str) -> str:
    """Identifies a message, however much of its middle was clipped."""
    return text[: _KEPT_CHARACTERS // 2] + text[_KEPT_CHARACTERS // 2 :][-(_KEPT_CHARACTERS // 2) :]


def may_have_gap(stored: int, start: int) -> bool:
    """Whether messages may be missing from so many stored ones, just before the position `start` or after it."""
    return stored == KEPT_FIRST + _KEPT_LAST and start <= KEPT_FIRST


class CallPurpose(NamedTuple):
    """Whom a call is made for."""

    agent: str
    role: str
    kind: CallKind
    session: str | None = None
    search_id: int | None = None
    keep_content: bool = False
    off_pin: bool = False
    tags: str = ""


class Tracer:
    """Follows one call, from just before it is sent."""

    bill: Callable[[], tuple[Usage | None, bool]] | None = None
    """In place of `billed`, for a call that is made of several."""

    def __init__(
        self,
        purpose: CallPurpose,
        candidate: Candidate,
        price: Price,
        request: Request,
        clock: Callable[[], float],
        others: FindPrice = _LIST_PRICE,
        keys: tuple[str, ...] = (),
    ) -> None:
        """`keys` are kept out of the trace, should the prompt or the reply hold one."""
        self.request_id = os.urandom(12).hex()
        self.purpose = purpose
        self.candidate = candidate
        self.request = request
        self.reply = request.endpoint.reply(request)
        self.first_token_s: float | None = None
        self.is_finished = False
        self._metered = self.reply.metered
        self._response: Response | None = None
        self._fault: Attribution | None = None
        self._error = b""
        self._price = price
        self._others = others
        self._keys = keys
        self._clock = clock
        self._started = clock()

    @property
    def has_usage(self) -> bool:
        """Whether the call can be billed with no estimate."""
        return billed_usage(self._metered, self.candidate.name, lambda: Usage(1, 1))[1]

    def start_later(self, seconds: float) -> None:
        """Leaves time that passed before the call was sent out of its latency."""
        self._started += seconds

    def saw_event(self) -> None:
        self.first_token_s = max(0.0, self._clock() - self._started)

    def take(self, response: Response) -> None:
        """A translation may lose what the provider said of its usage, so that is read at the source."""
        self._metered, self._response = response.metered or self._metered, response
        for name, value in response.headers:
            if name == _TIER_HEADER:
                self._metered.details["service_tier"] = value.decode("latin-1").lower()

    def take_whole(self, response: Response) -> tuple[int, CallOutcome]:
        """Reads a reply that is not streamed. An error inside a 200 is traced as a 502."""
        if response.status < 300:
            self.reply.take_body(object_in(response.body))
            self.reply.failed |= self.request.stream  # Its client would take it for an empty stream.
        if response.status < 300 and not self.reply.failed and not is_malformed(self._metered.finish_reasons):
            return response.status, response.outcome or "ok"
        self._fault = self._fault_in(response)
        if response.status >= 300 or self.reply.failed:
            self._error = self._metered.error or response.body
        status = 502 if response.status < 300 else response.status
        return status, response.outcome or self._fault.outcome

    def saw_error(self, data: bytes) -> None:
        """Takes the data of an event that reports an error. The first one tells the reason."""
        self._error = self._error or self._metered.error or data
        self._fault = self._fault or fault_of(200, self._metered.error or data, self.candidate.name)

    def stream_outcome(self, otherwise: CallOutcome) -> tuple[int, CallOutcome]:
        """The status and outcome of a stream that has ended: `otherwise`, unless the provider said what went wrong."""
        if is_malformed(self._metered.finish_reasons):
            self._fault = BAD_OUTPUT
        outcome = self._fault.outcome if self._fault else otherwise
        return 200 if outcome == "ok" else 502, outcome

    def beside(self, candidate: Candidate, request: Request) -> "Tracer":
        """For a call that is a part of this one, and is only ever asked for what is `billed`."""
        return Tracer(self.purpose, candidate, candidate.price, request, self._clock)

    def billed(self, status: int, outcome: CallOutcome) -> tuple[Usage | None, bool]:
        """The usage, and whether it is certain."""
        return billed_usage(self._metered, self.candidate.name, lambda: self._guess(status, outcome))

    def finish(self, status: int, outcome: CallOutcome) -> Call:
        purpose, reply, self.is_finished = self.purpose, self.reply, True
        usage, is_certain = self.bill() if self.bill else self.billed(status, outcome)
        ended = self._clock()
        cost = self._price.bill(usage, self._others, self._started, ended) if usage else _NOTHING
        if usage and has_uncounted_charge(self._metered, usage, self.request.fields):
            is_certain = False
        call = Call(
            request_id=self.request_id,
            agent=purpose.agent,
            session=purpose.session,
            kind=purpose.kind,
            search_id=purpose.search_id,
            role=purpose.role,
            model=self.candidate.key,
            candidate=self.candidate.identity,
            billed_model=self.candidate.name,
            served_model=reply.model and hide(reply.model, self._keys),
            protocol=self.request.endpoint.name,
            streamed=self.request.stream,
            status=status,
            outcome=outcome,
            usage=usage,
            cost_nano=cost.nano,
            saved_nano=cost.saved_nano,
            estimated=not (is_certain and cost.is_exact),
            started_at=self._started,
            latency_s=max(0.0, ended - self._started),
            first_token_s=self.first_token_s,
            content=self._content() if purpose.keep_content else None,
            off_pin=purpose.off_pin,
            tags=purpose.tags,
        )
        if reason := early_finish_reason(self._metered, reply.metered):
            call.finish_reason = hide(reason, self._keys)
        if self._error and (code := error_code(self._error)):
            call.error_code = self._without_keys(code)
        if usage and (usage.parts or self._price.off_peak):
            call.repricing_nano = self._price.nanodollars(usage, self._others) - cost.nano
        if response := self._response:
            call.fitted, call.deployment = ",".join(response.fitted) or None, response.deployment
            call.cause = response.cause
        if self._fault and self._fault.outcome == outcome:
            call.cause = call.cause or self._fault.cause
        return call

    def _fault_in(self, response: Response) -> Attribution:
        """A translated error has lost the provider's codes, so its own body is preferred."""
        if response.cause:
            return fault_with(response.cause)
        if is_malformed(self._metered.finish_reasons):
            return BAD_OUTPUT
        own = self._metered.error
        was_inside_200 = bool(own) and response.final and response.status == 502
        return fault_of(200 if was_inside_200 else response.status, own or response.body, self.candidate.name)

    def _guess(self, status: int, outcome: CallOutcome) -> Usage | None:
        timed_out = (status, outcome) == (504, "unreachable")
        if outcome not in ("ok", "cut", "client_gone") and not timed_out and self.first_token_s is None:
            return None
        pieces = self.reply.pieces
        unseen = max(self.reply.metered.unseen_characters, self._metered.unseen_characters)
        return estimated_usage(self.request.size, sum(map(len, pieces)) + unseen, len(pieces))

    def _content(self) -> str:
        try:
            messages = self.request.endpoint.transcript(self.request)
        except RecursionError:
            messages = []
        # Agents resend their history on every call, so the middle is already in the traces of earlier ones.
        count = len(messages)
        del messages[KEPT_FIRST:-_KEPT_LAST]
        kept = [
            (hide(speaker, self._keys)[:40], self._kept(text, limit))
            for (speaker, text), limit in zip(messages, _limits(messages), strict=True)
        ]
        reply = self._kept(self.reply.text, MOST_CHARACTERS)
        content = {"messages": kept, "reply": reply, "left_out": count - len(kept)}
        if self.candidate.instructions and messages:
            content["instructions"] = self._kept(self.candidate.instructions)
        if self._error:
            content["error"] = clip(self._without_keys(error_message(self._error)), _KEPT_CHARACTERS)
        return json.dumps(content)

    def _without_keys(self, error: str) -> str:
        """Some providers quote the key in their errors. A pin's own key may be one that the config no longer names."""
        own = self.candidate.api_key or ""
        return hide(error, (*self._keys, own) if len(own) >= SHORTEST_KEY else self._keys)

    def _kept(self, text: str, limit: int = _KEPT_CHARACTERS) -> str:
        return clip(hide(text, self._keys), limit)


def _limits(messages: Sequence[tuple[str, str]]) -> list[int]:
    """How much to keep of each message. Those after the model's last turn are new, and the long ones share the room."""
    old = max((at + 1 for at, (speaker, _) in enumerate(messages[:-1]) if speaker == "assistant"), default=0)
    long = sum(len(text) > _KEPT_CHARACTERS for _, text in messages[old:])
    return [_KEPT_CHARACTERS] * old + [max(_KEPT_CHARACTERS, MOST_CHARACTERS // max(long, 1))] * (len(messages) - old)
