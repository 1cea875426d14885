"""The `session` and `role` blocks."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial, wraps
from typing import Any, Self, SupportsFloat, TypeVar, cast
from urllib.parse import quote

from .hooks import Scope, install, log, proven, scopes
from .reports import ReportError, report
from .spend_tags import HEADER, from_values
from .tags import Tags

_Function = TypeVar("_Function", bound=Callable[..., Any])
_MAX_LENGTH = 256
_SCORE_TIMEOUT = 10.0
_END_TIMEOUT = 3.0


class Session:
    """One unit of work that gets one score. Made by `session`."""

    def __init__(self, tags: Tags, end: bool, again: Callable[[], "Session"]) -> None:
        self._tags = tags
        self._ends = end
        self._again = again

    @property
    def id(self) -> str:
        return self._tags.session

    @property
    def agent(self) -> str:
        return self._tags.agent

    def score(self, score: SupportsFloat, *, name: str | None = None) -> None:
        """Reports a score from 0 to 1, inside the block or after it. Raises `ReportError` if it is not taken.

        While the gateway answers 503, it is sent again for up to ten seconds.
        A score with a `name` is stored beside the session's main score, and has no part in choosing models.
        """
        if not isinstance(score, SupportsFloat) or not 0 <= float(score) <= 1:
            raise ValueError(f"A score is a number from 0 to 1, not {score!r}. Rescale it first.")
        if not self._tags.in_trial:  # A trial is scored by its search.
            fields = {"score": float(score)} | ({} if name is None else {"name": name})
            self._report("feedback", _SCORE_TIMEOUT, fields, retries=True)

    async def ascore(self, score: SupportsFloat, *, name: str | None = None) -> None:
        """`score`, without blocking the event loop."""
        await _off_loop(partial(self.score, score, name=name))

    def __repr__(self) -> str:
        return f"Session({self.agent!r}, id={self.id!r})"

    def __enter__(self) -> Self:
        install()
        scopes.set(Scope(self, self, self._tags, None, scopes.get()))
        return self

    def __exit__(self, *_: object) -> None:
        if self._leave():
            self._end()

    async def __aenter__(self) -> Self:
        return self.__enter__()

    async def __aexit__(self, *_: object) -> None:
        if self._leave():
            await _off_loop(self._end)

    def __call__(self, function: _Function) -> _Function:
        return _decorated(function, self._again)

    def _leave(self) -> bool:
        """True if the session is to be ended."""
        _leave(self)
        tags, scope = self._tags, scopes.get()
        while scope and (scope.tags.agent, scope.tags.session) != (self.agent, self.id):
            scope = scope.outer
        ours = scope is None and not tags.in_trial and not tags.borrowed
        return self._ends and ours and (tags.called or tags.named is not None)

    def _end(self) -> None:
        try:
            self._report("sessions/end", _END_TIMEOUT, {}, retries=False)  # Not worth holding up the agent.
        except Exception as error:
            if not (isinstance(error, ReportError) and error.code == "session_not_found"):
                log.warning("%r was not ended, and will end after `session_idle`. %s", self, error)

    def _report(self, route: str, timeout: float, fields: Mapping[str, object], *, retries: bool) -> None:
        body = {"agent": self.agent, "session": self.id, **fields}
        report(self._tags.gateway, route, self._tags.keys, body, timeout, retries=retries)


class Role:
    """The block that `role` gives. It holds no state, so that tasks and threads can share one."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __enter__(self) -> None:
        if (outer := scopes.get()) is None:
            raise RuntimeError(f'role("{self._name}") does not know its agent. Use it inside `with session("AGENT"):`.')
        scopes.set(outer._replace(block=self, role=self._name, outer=outer))

    def __exit__(self, *_: object) -> None:
        _leave(self)

    async def __aenter__(self) -> None:
        self.__enter__()

    async def __aexit__(self, *_: object) -> None:
        _leave(self)

    def __call__(self, function: _Function) -> _Function:
        return _decorated(function, lambda: self)


def session(
    agent: str,
    id: str | int | None = None,
    *,
    segment: str | None = None,
    tags: str | Iterable[str] | Mapping[str, object] | None = None,
    url: str | None = None,
    api_key: str | None = None,
    end: bool = True,
) -> Session:
    """A block, or a decorator, whose calls to the gateway belong to one session of `agent`.

    `id` is fresh unless given. `url` is the gateway's address, and `api_key` the key for the score and the end.
    With `end=False` the session stays open for a later block. `tags` are what `rolecast spend` reports by.
    `segment` is one of the agent's `segments`.
    """
    _check_name(agent, 'session("research")')
    name = os.urandom(16).hex() if id is None else str(id)
    if not 0 < len(name) <= _MAX_LENGTH or not name.isprintable() or name != name.strip():
        raise ValueError(f"A session id has 1 to {_MAX_LENGTH} printable characters, with no space at either end.")
    spend_tags = from_values(tags or "")
    again = partial(session, agent, id, segment=segment, tags=spend_tags, url=url, api_key=api_key, end=end)
    extras = {HEADER: spend_tags, "x-rolecast-segment": quote(str(segment or ""))}
    return Session(Tags(agent, name, url, api_key, os.environ, proven, extras), end, again)


def role(name: str) -> Role:
    """A block, or a decorator, whose calls go to this role of the session's agent, whatever model they name."""
    _check_name(name, 'role("planner")')
    return Role(name)


def current_session() -> Session | None:
    scope = scopes.get()
    return scope.session if scope else None


def _check_name(name: object, example: str) -> None:
    if not isinstance(name, str) or not name.isprintable() or name.split() != [name] or "/" in name:
        raise ValueError(f"{name!r} is not a name. Give one from the gateway's config, with no slash: {example}.")


def _leave(block: object) -> None:
    scope = scopes.get()
    while scope and scope.block is not block:
        scope = scope.outer
    if scope:
        scopes.set(scope.outer)


async def _off_loop(work: Callable[[], None]) -> None:
    import asyncio

    try:
        running = asyncio.get_running_loop().run_in_executor(None, work)
    except RuntimeError:  # Not asyncio, or a loop that is shutting down.
        work()
    else:
        await asyncio.shield(running)  # A report is sent even if its task is cancelled.


def _decorated(function: _Function, block: Callable[[], Session | Role]) -> _Function:
    import inspect

    if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
        raise TypeError("A generator runs after its call has returned. Put the `with` block around the loop over it.")

    def call(*args: Any, **kwargs: Any) -> Any:
        with block():
            return function(*args, **kwargs)

    async def async_call(*args: Any, **kwargs: Any) -> Any:
        async with block():
            return await function(*args, **kwargs)

    return cast(_Function, wraps(function)(async_call if inspect.iscoroutinefunction(function) else call))
