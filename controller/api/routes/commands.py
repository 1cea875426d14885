"""The routes that carry out an operator's commands. Those for an agent reply with what they did, and its status."""

import asyncio
import logging
from datetime import UTC, datetime
from difflib import get_close_matches
from functools import partial
from typing import Any, TypeVar, get_args

import msgspec
from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from msgspec import Struct, structs

from ....config.errors import InputError, suggest
from ....config.secrets import hide, known_keys
from ....config.settings import Combo
from ....router.access import AdminKey
from ....router.errors import ApiError
from ....router.http.client_api import json_body
from ....store.plans import load_events
from ...rollout.orders import checked_reason
from ..command_effects import CommandEffects
from ..commands import CommandName, OperatorCommand, carry_out, preview
from ..status.agent import AgentStatus
from .agents import get_status
from .base import Admin, AdminContext, AdminRoutes, AgentName, Key, order_from

log = logging.getLogger("rolecast")
_Body = TypeVar("_Body", bound=Struct)
_CONFLICT = {409: "The command does not fit the agent's present state, and nothing was changed."}
_EXPECTED = {
    "challenger": 'an object: {"<role>": "<model>"}',
    "command": f"one of {', '.join(get_args(CommandName))}",
    "combo": 'an object: {"<role>": "<model>"}',
    "discard_since": "a time such as 2026-01-31T09:00:00Z, or Unix seconds",
    "evict": "true or false",
    "reason": "text",
    "segment": "a segment's name",
}

routes = AdminRoutes()


class OrderBody(Struct, frozen=True, kw_only=True):
    """`reason` says why the order is given, in up to 500 characters. It is kept with the order."""

    reason: str | None = None


class ReselectBody(OrderBody, frozen=True, forbid_unknown_fields=True):
    """`discard_since` is an ISO 8601 time or Unix seconds. The evidence gathered since then is dropped first."""

    discard_since: str | float | None = None


class ComboBody(OrderBody, frozen=True, forbid_unknown_fields=True):
    """The combo that a command means, and the segment that it applies to in place of the whole agent."""

    combo: Combo | None = None
    segment: str | None = None


class RollbackBody(ComboBody, frozen=True):
    """The champion that is meant, and its segment. With `evict`, open sessions move to the restored champion too."""

    evict: bool = False


class PromoteBody(ComboBody, frozen=True):
    """`combo` is promoted whatever it is. `challenger` is approved only if it is still the challenger."""

    challenger: Combo | None = None


class PreviewBody(RollbackBody, frozen=True):
    """The name of a command, with the arguments that it would be given."""

    command: CommandName | None = None
    challenger: Combo | None = None


class CommandResult(AgentStatus, frozen=True, kw_only=True):
    """The agent's status after a command, and a sentence for each effect. If it had none, the sentence says why."""

    has_effect: bool
    effects: list[str]
    events_after: int
    """The events that follow from the command have a higher id than this."""


class ReloadedConfig(Struct, frozen=True):
    """The digest of the config that is now running."""

    config: str


@routes.add("POST", "/agents/{agent}/reselect", body=ReselectBody, errors=_CONFLICT)
async def reselect(admin: Admin, key: Key, agent: AgentName, request: Request) -> CommandResult:
    """Starts a search, and lets exploration try the combos that it had set aside."""
    return await _carry_out(admin, key, agent, request, "reselect", await _read_body(request, ReselectBody))


@routes.add("POST", "/agents/{agent}/promote", body=PromoteBody, errors=_CONFLICT)
async def promote(admin: Admin, key: Key, agent: AgentName, request: Request) -> CommandResult:
    """Makes `combo` the champion, or approves the challenger if no combo is given."""
    return await _carry_out(admin, key, agent, request, "promote", await _read_body(request, PromoteBody))


@routes.add("POST", "/agents/{agent}/rollback", body=RollbackBody, errors=_CONFLICT)
async def rollback(admin: Admin, key: Key, agent: AgentName, request: Request) -> CommandResult:
    """Restores the previous champion, unless `combo` is given and is no longer the champion."""
    return await _carry_out(admin, key, agent, request, "rollback", await _read_body(request, RollbackBody))


@routes.add("POST", "/agents/{agent}/reject", body=ComboBody, errors=_CONFLICT)
async def reject(admin: Admin, key: Key, agent: AgentName, request: Request) -> CommandResult:
    """Drops the challenger, unless `combo` is given and is no longer the challenger."""
    return await _carry_out(admin, key, agent, request, "reject", await _read_body(request, ComboBody))


@routes.add("POST", "/agents/{agent}/unbar", body=ComboBody, errors=_CONFLICT)
async def unbar(admin: Admin, key: Key, agent: AgentName, request: Request) -> CommandResult:
    """Lets a combo that was rejected or rolled back be promoted automatically again."""
    return await _carry_out(admin, key, agent, request, "unbar", await _read_body(request, ComboBody))


@routes.add("POST", "/agents/{agent}/freeze", body=OrderBody)
async def freeze(admin: Admin, key: Key, agent: AgentName, request: Request) -> CommandResult:
    """Pauses an agent's searches, exploration and canaries, so that new sessions get the champion."""
    return await _carry_out(admin, key, agent, request, "freeze", await read_reason(request))


@routes.add("POST", "/agents/{agent}/unfreeze", body=OrderBody)
async def unfreeze(admin: Admin, key: Key, agent: AgentName, request: Request) -> CommandResult:
    """Resumes an agent's searches, exploration and canaries."""
    return await _carry_out(admin, key, agent, request, "unfreeze", await read_reason(request))


@routes.add(
    "POST",
    "/agents/{agent}/preview",
    body=PreviewBody,
    errors={409: "The command would be refused."},
    changes_nothing=True,
)
async def preview_command(admin: Admin, agent: AgentName, request: Request) -> CommandEffects:
    """Says what a command would do, or why it would be refused. Nothing is changed."""
    body = await _read_body(request, PreviewBody)
    if body.command is None:
        raise _invalid("command")
    if body.segment is not None and body.command in ("reselect", "freeze", "unfreeze"):
        raise ApiError(
            400, "invalid_request", f"`{body.command}` applies to the whole agent. Drop `segment`.", "segment"
        )
    checked_reason(body.reason)
    command = _command(body.command, body)
    return await asyncio.to_thread(lambda: preview(command, admin.database, admin.snapshot(agent)))


@routes.add("POST", "/reload", body=OrderBody, errors={400: "The config has faults, so the running config stays."})
async def reload_config(admin: Admin, key: Key, request: Request) -> ReloadedConfig:
    """Reads the config file again and puts it into service."""
    order = order_from(request, key, checked_reason((await read_reason(request)).reason))
    log.info("A reload was asked for. %s", hide(order.sentence, known_keys(admin.gateway.settings)))
    try:
        await run_in_threadpool(admin.controller.reload)
    except InputError as error:
        raise ApiError(400, "invalid_config", f"{error}\nThe running config stays.") from None
    return ReloadedConfig(admin.controller.config_hash)


def _command(name: CommandName, body: OrderBody) -> OperatorCommand:
    if isinstance(body, ReselectBody):
        return OperatorCommand(name, discard_since=_parse_time(body.discard_since))
    arguments = {field: value for field, value in structs.asdict(body).items() if field not in ("command", "reason")}
    command = OperatorCommand(name, **arguments)
    if command.combo is not None and command.challenger is not None:
        raise ApiError(400, "invalid_request", "Give `combo` or `challenger`, not both.", "challenger")
    return command


async def _carry_out(
    admin: AdminContext, key: AdminKey, agent: str, request: Request, name: CommandName, body: OrderBody
) -> CommandResult:
    command, order = _command(name, body), order_from(request, key, checked_reason(body.reason))
    latest = await asyncio.to_thread(load_events, admin.database, agent, last=1)
    done = await asyncio.to_thread(carry_out, command, admin.database, partial(admin.controller.command, agent), order)
    status = await get_status(admin, key, agent)
    return CommandResult(**structs.asdict(status), **structs.asdict(done), events_after=latest[0].id if latest else 0)


async def _read_body(request: Request, kind: type[_Body]) -> _Body:
    """Reads a command's arguments. A misspelt field is refused, since ignoring it would change the command."""
    return _parse_body(await json_body(request), kind)


async def read_reason(request: Request) -> OrderBody:
    """For the commands that have no arguments. Programs may send them any body, and all but `reason` is ignored."""
    try:
        body = await json_body(request)
    except ApiError as error:
        if error.code != "invalid_json":
            raise
        body = {}
    return _parse_body({"reason": body.get("reason")}, OrderBody)


def _parse_body(body: dict[str, Any], kind: type[_Body]) -> _Body:
    types = {field.name: field.type for field in msgspec.structs.fields(kind)}
    if unknown := [name for name in body if name not in types]:
        name = unknown[0][:100]
        # The choices are the command's own arguments. `reason` is none, so it is offered only for a misspelling of it.
        choices = get_close_matches(name.lower(), ["reason"]) or types.keys() - {"reason"}
        raise ApiError(400, "invalid_request", f"Unknown field '{name}'. {suggest(name, choices)}")
    for name in sorted(body):
        try:
            msgspec.convert(body[name], types[name])
        except msgspec.ValidationError:
            raise _invalid(name) from None
    return kind(**body)


def _parse_time(value: str | float | None) -> float | None:
    if value is None:
        return None
    try:
        moment = datetime.fromisoformat(value) if isinstance(value, str) else datetime.fromtimestamp(value, UTC)
    except (ValueError, OverflowError, OSError):
        raise _invalid("discard_since") from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _invalid(name: str) -> ApiError:
    return ApiError(400, "invalid_request", f"`{name}` must be {_EXPECTED[name]}.", name)
