"""The routes that list, show and erase an agent's sessions."""

from math import isfinite
from typing import Annotated, Literal

from fastapi import Path, Query, Request
from fastapi.concurrency import run_in_threadpool
from msgspec import Struct
from pydantic import Field

from ....config.errors import InputError
from ....config.settings import combo_key, parse_combo
from ....router.errors import ApiError
from ....router.http.asgi import hold_request
from ....router.http.client_api import no_session
from ....router.http.identity import checked_session
from ....store.queries import listing
from ....store.queries.traffic import Cursor
from ....store.retention import erase_session
from ...rollout.orders import checked_reason
from ..commands import note_erasure
from ..sessions import SessionDetail, SessionPage, call_page, session_detail, session_summary
from ..timestamps import iso
from .base import UNSET_IF_BLANK, Admin, AdminRoutes, AgentName, Flag, Key, order_from
from .commands import OrderBody, read_reason

_PAGE = 50
_SessionId = Annotated[str, Path(description="The session's id.")]
_Score = Annotated[Annotated[float, Field(ge=0, le=1)] | None, UNSET_IF_BLANK]
_Limit = Annotated[Annotated[int, Field(ge=1, le=500)] | None, UNSET_IF_BLANK]
_Reason = Literal["", "champion", "explore", "canary", "eval", "fallback", "repinned"]
_UNKNOWN = {404: "There is no such agent or session."}

routes = AdminRoutes()


class ErasedSession(Struct, frozen=True):
    """Confirms that a session is erased."""

    agent: str
    session: str
    erased: bool


@routes.add("GET", "/agents/{agent}/sessions")
async def list_sessions(
    admin: Admin,
    agent: AgentName,
    search: Annotated[str, Query(description="Only ids that start with this. A whole id finds a trial too.")] = "",
    reason: Annotated[_Reason, Query(description="Why it got its combo. Trials have the reason `eval`.")] = "",
    model: Annotated[str, Query(description="Only sessions whose combo has this model.")] = "",
    combo: Annotated[str, Query(description="Only sessions of this combo, as ROLE=MODEL,ROLE=MODEL.")] = "",
    segment: Annotated[str, Query(description="Only sessions of this segment.")] = "",
    min_score: Annotated[_Score, Query(description="Only sessions that scored at least this.")] = None,
    max_score: Annotated[_Score, Query(description="Only sessions that scored at most this.")] = None,
    errors: Annotated[Flag, Query(description="If true, only sessions that had errors.")] = None,
    judged: Annotated[Flag, Query(description="If true, only sessions that the judge has scored.")] = None,
    breached: Annotated[Flag, Query(description="If true, only sessions that broke a budget.")] = None,
    cursor: Annotated[str, Query(description="The `next` of the page before.")] = "",
    limit: Annotated[_Limit, Query(description=f"The most sessions on a page. Unset, {_PAGE}.")] = None,
) -> SessionPage:
    """Lists an agent's sessions, the newest first, a page at a time."""
    spec = admin.gateway.settings.agents[agent]
    named = spec.segment_named(segment) or segment
    try:
        key = combo and combo_key(parse_combo(combo, "`combo`"))
    except InputError as error:
        raise ApiError(400, "invalid_request", str(error)) from None
    wanted = listing.Filter(
        search.strip(), reason, model, min_score, max_score, bool(errors), bool(judged), named, bool(breached), key
    )
    source, before = spec.objective.source, _parse_cursor(cursor) if cursor else None
    rows, end = await admin.after_flush(
        listing.list_sessions, admin.database, agent, source, wanted, before, limit or _PAGE
    )
    is_id = wanted.prefix and await run_in_threadpool(listing.has_session, admin.database, agent, wanted.prefix)
    return SessionPage(
        sessions=[session_summary(row, spec.roles) for row in rows],
        next=end and f"{end[0]!r}_{end[1]}",
        searched_to=iso(end[0]) if end and len(rows) < (limit or _PAGE) else None,
        exact_id=wanted.prefix if is_id else None,
    )


@routes.add("GET", "/agents/{agent}/sessions/{session:path}", errors=_UNKNOWN)
async def get_session(
    admin: Admin,
    agent: AgentName,
    session: _SessionId,
    offset: Annotated[int, Query(ge=0, le=2**31, description="Skip this many calls.")] = 0,
) -> SessionDetail:
    """Gives a session with its combo, its scores and its calls: up to 10,000 at a time, with 64 MiB of text."""
    page = await admin.after_flush(call_page, admin.database, agent, checked_session(session), offset)
    await hold_request(page.memory)
    found = await run_in_threadpool(session_detail, admin.database, admin.gateway.settings, agent, session, page)
    if found is None:
        raise no_session(agent, session)
    return found


@routes.add(
    "DELETE", "/agents/{agent}/sessions/{session:path}", body=OrderBody, errors=_UNKNOWN | {409: "It is an eval trial."}
)
async def delete_session(
    admin: Admin, key: Key, agent: AgentName, session: _SessionId, request: Request
) -> ErasedSession:
    """Erases a session's pin, calls, text and scores, while what it cost stays in the totals."""
    session, gateway = checked_session(session), admin.gateway
    order = order_from(request, key, checked_reason((await read_reason(request)).reason))
    try:
        found = await admin.after_flush(erase_session, admin.database, agent, session, gateway.clock())
    except InputError as error:
        raise ApiError(409, "eval_session", str(error), "session") from None
    gateway.pinner.forget(agent, session)
    if not found:
        raise no_session(agent, session)
    await run_in_threadpool(note_erasure, admin.database, gateway.settings, agent, session, order, gateway.clock())
    return ErasedSession(agent, session, erased=True)


def _parse_cursor(cursor: str) -> Cursor:
    at, _, serial = cursor.partition("_")
    try:
        if isfinite(float(at)) and 0 <= int(serial) < 2**63:
            return float(at), int(serial)
    except ValueError:
        pass
    raise ApiError(400, "invalid_request", "`cursor` must be the `next` of an earlier page.", "cursor")
