"""The soak's clients. They note all that the gateway acknowledges, and every error that they see."""

import asyncio
import itertools
import json
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

import aiohttp
from overhead_stacks import HEADERS
from soak_cluster import AGENTS
from soak_provider import MODELS, ROLES, SIGNATURE

_PATHS = {"completions": "chat/completions", "messages": "messages", "responses": "responses"}
_STREAM_ENDS = {"completions": "[DONE]", "messages": "message_stop", "responses": "response.completed"}
_CALL_TRIES, _REPORT_TRIES = 3, 60
"""The vendors' SDKs try a call three times. A report is kept until the database is back."""
_UNKNOWN_SHARE = 0.03
_LONG_SHARE = 0.1
"""Of sessions that pause for long enough to outlive the processes that served them."""


class Answer(NamedTuple):
    """A call that was answered in full. `model` is the one that signed the reply."""

    role: str
    model: str
    replica: str
    protocol: str
    is_streamed: bool
    is_translated: bool
    began: float
    ended: float


class Error(NamedTuple):
    """One try that failed. `request` is `call` or `report`."""

    request: str
    what: str
    began: float
    ended: float


@dataclass
class Session:
    """`score` and `is_ended` are set once the gateway has acknowledged them."""

    agent: str
    id: str
    answers: list[Answer] = field(default_factory=list)
    score: float | None = None
    is_ended: bool = False


@dataclass
class Traffic:
    """All that the clients have seen."""

    sessions: list[Session] = field(default_factory=list)
    errors: list[Error] = field(default_factory=list)
    given_up: Counter[str] = field(default_factory=Counter)
    """Requests that never succeeded."""
    unknown: Counter[str] = field(default_factory=Counter)
    """The answers to feedback for sessions that do not exist."""


class _TryFailed(Exception):
    """It says what the client saw."""

    def __init__(self, what: str, retry_after_s: float | None = 0.5) -> None:
        """With no `retry_after_s`, it is final."""
        super().__init__(what)
        self.retry_after_s = retry_after_s


class Clients:
    """Starts sessions at a fixed rate, however slow the gateway is. Each request goes to a replica at random."""

    def __init__(self, urls: Callable[[], dict[str, str]], random: Random) -> None:
        """`urls` gives the replicas that are in service, by name."""
        self.traffic = Traffic()
        self._urls = urls
        self._random = random

    async def run(self, seconds: float, sessions_a_second: float) -> None:
        began = time.monotonic()
        async with asyncio.TaskGroup() as sessions:
            for number in range(round(seconds * sessions_a_second)):
                await asyncio.sleep(began + number / sessions_a_second - time.monotonic())
                sessions.create_task(self._converse(f"s{number}", Random(self._random.random()), began + seconds))

    async def _converse(self, id: str, random: Random, until: float) -> None:
        session, protocol = Session(random.choice(AGENTS), id), random.choice(list(_PATHS))
        longest_pause_s, history = 20 if random.random() < _LONG_SHARE else 1.5, []
        self.traffic.sessions.append(session)
        async with aiohttp.ClientSession(headers=HEADERS, timeout=aiohttp.ClientTimeout(60)) as http:
            for turn, role in zip(range(random.randint(2, 6)), itertools.cycle(ROLES)):
                if turn and time.monotonic() < until:
                    await asyncio.sleep(random.uniform(0, longest_pause_s))
                history.append({"role": "user", "content": f"{id} " + "word " * random.choice([40, 400, 2000])})
                arguments = (http, session, role, protocol, history, random.random() < 0.5)
                await self._retrying("call", _CALL_TRIES, random, self._call, *arguments)
                history.append({"role": "assistant", "content": "Done."})
            if session.answers:
                await self._conclude(http, session, random)
            if random.random() < _UNKNOWN_SHARE:
                await self._score_unknown(http, session, random)

    async def _conclude(self, http: aiohttp.ClientSession, session: Session, random: Random) -> None:
        """Sends a score, and half the time the end with it."""
        skill = sum(MODELS[answer.model].skill for answer in session.answers) / len(session.answers)
        score, ends = min(1.0, max(0.0, random.gauss(skill, 0.15))), random.random() < 0.5
        body = {"agent": session.agent, "session": session.id, "score": score}
        if await self._retrying(
            "report", _REPORT_TRIES, random, _post, http, "sessions/end" if ends else "feedback", body
        ):
            session.score, session.is_ended = score, ends

    async def _score_unknown(self, http: aiohttp.ClientSession, beside: Session, random: Random) -> None:
        body = {"agent": beside.agent, "session": f"never-{beside.id}", "score": 1}
        try:
            await _post(self._pick(random), http, "feedback", body)
            self.traffic.unknown["200"] += 1
        except _TryFailed as failure:
            self.traffic.unknown[str(failure)] += 1

    async def _retrying(self, request: str, tries: int, random: Random, send: Callable[..., Any], *rest: Any) -> bool:
        for _ in range(tries):
            began = time.time()
            try:
                await send(self._pick(random), *rest)
                return True
            except _TryFailed as failure:
                self.traffic.errors.append(Error(request, str(failure), began, time.time()))
                if failure.retry_after_s is None:
                    break
                await asyncio.sleep(failure.retry_after_s)
        self.traffic.given_up[request] += 1
        return False

    def _pick(self, random: Random) -> tuple[str, str]:
        return random.choice(list(self._urls().items()))

    async def _call(
        self,
        replica: tuple[str, str],
        http: aiohttp.ClientSession,
        session: Session,
        role: str,
        protocol: str,
        history: list[dict[str, str]],
        is_streamed: bool,
    ) -> None:
        fields = {"input": history} if protocol == "responses" else {"messages": history, "max_tokens": 1000}
        body, began = {"model": f"{session.agent}/{role}", "stream": is_streamed} | fields, time.time()
        text = await _post(replica, http, _PATHS[protocol], body, {"x-session-id": session.id})
        if (signed := SIGNATURE.search(text)) is None or (is_streamed and _STREAM_ENDS[protocol] not in text):
            raise _TryFailed("incomplete reply")
        model, is_translated = signed[1], signed[2] != protocol
        session.answers.append(
            Answer(role, model, replica[0], protocol, is_streamed, is_translated, began, time.time())
        )


async def _post(
    replica: tuple[str, str],
    http: aiohttp.ClientSession,
    path: str,
    body: dict[str, Any],
    headers: dict[str, str] | None = None,
) -> str:
    try:
        async with http.post(f"{replica[1]}/v1/{path}", data=json.dumps(body), headers=headers) as reply:
            text = await reply.text()
    except TimeoutError:
        raise _TryFailed("timeout") from None
    except aiohttp.ClientError:
        raise _TryFailed("broken connection") from None
    if reply.status != 200:
        retry_after_s = float(reply.headers.get("retry-after", 0.5)) if reply.status >= 500 else None
        raise _TryFailed(str(reply.status), retry_after_s)
    return text
