"""The routes with which people label a random sample of the judged sessions."""

from random import SystemRandom
from typing import Annotated, Literal, TypeVar

import msgspec
from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from msgspec import Meta, Struct

from ....router.errors import ApiError
from ....router.http.client_api import json_body
from ....store.labels import save_label, undo_label
from ..review import Disagreement, Review, disagreements, review
from .base import Admin, AdminRoutes, AgentName, Key

_Body = TypeVar("_Body", bound=Struct)
_Id = Annotated[int, Meta(ge=0, le=2**62)]
_LABELS = {"good": 1.0, "bad": 0.0, "skip": None}
_NOT_DRAWN = (
    "That session does not await a label: it was never drawn, or has been answered or erased since. "
    "Only the session that the review shows can be labelled, which keeps the sample random."
)
_NOT_LAST = "Only the latest answer can be undone, and another has been given since."

routes = AdminRoutes()


class LabelBody(Struct, frozen=True, forbid_unknown_fields=True):
    """The `id` of the review's session, and what the reviewer makes of it."""

    id: _Id
    label: Literal["good", "bad", "skip"]


class UndoBody(Struct, frozen=True, forbid_unknown_fields=True):
    """`id` is the review's `last`."""

    id: _Id


@routes.add("POST", "/agents/{agent}/review/draw")
async def draw_session(admin: Admin, agent: AgentName) -> Review:
    """Gives the session that awaits a label. If none does, it draws one of the judged sessions at random."""
    return await admin.after_flush(lambda: review(admin.database, admin.snapshot(agent), SystemRandom()))


@routes.add("POST", "/agents/{agent}/review/label", body=LabelBody, errors={409: "The session awaits no label."})
async def label_session(admin: Admin, key: Key, agent: AgentName, request: Request) -> Review:
    """Labels or skips the session that was drawn, and draws the next."""
    body = await _read_body(request, LabelBody, '{"id": 17, "label": "good"}, where the label is good, bad or skip')
    if not await run_in_threadpool(
        save_label, admin.database, agent, body.id, _LABELS[body.label], admin.gateway.clock(), key.name
    ):
        raise ApiError(409, "not_drawn", _NOT_DRAWN, "id")
    return await draw_session(admin, agent)


@routes.add("POST", "/agents/{agent}/review/undo", body=UndoBody, errors={409: "It is not the latest answer."})
async def undo_last_label(admin: Admin, agent: AgentName, request: Request) -> Review:
    """Takes back the latest label or skip, and gives that session again."""
    body = await _read_body(request, UndoBody, '{"id": 17}, with the `last` of the review')
    if not await run_in_threadpool(undo_label, admin.database, agent, body.id):
        raise ApiError(409, "not_latest", _NOT_LAST, "id")
    return await draw_session(admin, agent)


@routes.add("GET", "/agents/{agent}/review/disagreements")
async def list_disagreements(admin: Admin, agent: AgentName) -> list[Disagreement]:
    """Lists the latest 200 labelled sessions on which the judge and the reviewer disagree, with the judge's reason."""
    return await run_in_threadpool(lambda: disagreements(admin.database, admin.snapshot(agent)))


async def _read_body(request: Request, kind: type[_Body], example: str) -> _Body:
    try:
        return msgspec.convert(await json_body(request), kind)
    except msgspec.ValidationError as error:
        raise ApiError(400, "invalid_request", f"{str(error)[:200]}. Send a body such as {example}.") from None
