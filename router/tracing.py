"""Turns what happened on a call into its trace. No I/O."""

import json
import os
import re
from collections.abc import Callable
from dataclasses import dataclass

from ..config.prices import Price
from ..config.settings import Candidate
from ..store.calls import Call, Kind, Outcome
from .chat import ChatReply, ChatRequest, tools_fingerprint, transcript

CLIENT_GONE = 499
_NOT_THE_REQUESTS_FAULT = (401, 402, 403, 404, 408, 409, 429)
_ABOUT_THE_ACCOUNT = re.compile(rb"(?i)credit balance|billing_\w|usage limits|insufficient.(quota|funds|balance)")
"""Some providers answer 400 when the account is out of money."""
_KEPT_CHARACTERS = 8000
_KEPT_FIRST, _KEPT_LAST = 4, 40


def outcome_of(status: int, body: bytes) -> Outcome:
    if status < 300:
        return "ok"
    theirs = status >= 500 or status in _NOT_THE_REQUESTS_FAULT or _ABOUT_THE_ACCOUNT.search(body[:2000])
    return "provider_error" if theirs else "refused"


def clip(text: str, limit: int) -> str:
    """Cuts the middle out: a task stands at the start, and its answer at the end."""
    if len(text) <= limit:
        return text
    return f"{text[: limit // 2]}\n[… {len(text) - limit} characters left out …]\n{text[-(limit // 2) :]}"


@dataclass(frozen=True, slots=True)
class Purpose:
    """Whom a call is made for."""

    agent: str
    role: str
    kind: Kind
    session: str | None = None
    search_id: int | None = None
    keep_content: bool = False
    off_pin: bool = False
    version: str | None = None
    """The agent's version that the request's tools belong to. None where they are not watched."""


class Tracer:
    """Follows one call, from just before it is sent."""

    def __init__(
        self, purpose: Purpose, candidate: Candidate, price: Price, request: ChatRequest, clock: Callable[[], float]
    ) -> None:
        self.request_id = os.urandom(12).hex()
        self.purpose = purpose
        self.candidate = candidate
        self.request = request
        self.reply = ChatReply(request)
        self._price = price
        self._clock = clock
        self._started = clock()
        self._first_token: float | None = None

    def saw_event(self) -> None:
        if self._first_token is None:
            self._first_token = max(0.0, self._clock() - self._started)

    def take_whole(self, status: int, body: bytes) -> tuple[int, Outcome]:
        """Reads a reply that is not streamed. An error inside a 200 is traced as a 502."""
        if status < 300:
            self.reply.take_body(body)
        status = 502 if self.reply.failed else status
        return status, outcome_of(status, body)

    def finish(self, status: int, outcome: Outcome) -> Call:
        purpose, reply = self.purpose, self.reply
        billed = outcome in ("ok", "cut", "client_gone") or self._first_token is not None
        usage = reply.usage or (reply.estimate() if billed else None)
        return Call(
            request_id=self.request_id,
            agent=purpose.agent,
            session=purpose.session,
            kind=purpose.kind,
            search_id=purpose.search_id,
            role=purpose.role,
            model=self.candidate.key,
            candidate=self.candidate.identity,
            billed_model=self.candidate.name,
            served_model=reply.model,
            protocol="chat",
            streamed=self.request.stream,
            status=status,
            outcome=outcome,
            usage=usage,
            cost_nano=self._price.nanodollars(usage) if usage else 0,
            estimated=billed and reply.usage is None,
            started_at=self._started,
            latency_s=max(0.0, self._clock() - self._started),
            first_token_s=self._first_token,
            content=self._content() if purpose.keep_content else None,
            off_pin=purpose.off_pin,
            tools=tools_fingerprint(self.request) if purpose.version is not None and outcome == "ok" else None,
            version=purpose.version or "",
        )

    def _content(self) -> str:
        messages = transcript(self.request)
        # Agents resend their history on every call, so the middle is already in the traces of earlier ones.
        del messages[_KEPT_FIRST:-_KEPT_LAST]
        kept = [(speaker[:40], clip(text, _KEPT_CHARACTERS)) for speaker, text in messages]
        return json.dumps({"messages": kept, "reply": clip(self.reply.text, _KEPT_CHARACTERS)})
