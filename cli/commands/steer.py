"""The commands that change what is stored, such as `promote` and `erase`. Running gateways follow within a second."""

import os
import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...config.errors import ConfigError, InputError
from ..options import DEFAULT_CONFIG, AgentArgument, ConfigOption, one_agent, printable
from .status import status_text

if TYPE_CHECKING:
    from ...controller.api.commands import CommandName
    from ...controller.rollout.orders import Order

SegmentOption = Annotated[str | None, typer.Option(help="Act on this segment alone.")]
ReasonOption = Annotated[str | None, typer.Option(help="Why, in up to 500 characters. It is kept with your user name.")]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Say what it would do, and change nothing.")]


def promote(
    agent: AgentArgument = None,
    combo: Annotated[
        str | None, typer.Option(help="The combo, such as planner=small,solver=large. Default: the challenger.")
    ] = None,
    challenger: Annotated[str | None, typer.Option(help="Approve only if this combo is still the challenger.")] = None,
    segment: SegmentOption = None,
    reason: ReasonOption = None,
    dry_run: DryRunOption = False,
    config: ConfigOption = DEFAULT_CONFIG,
) -> None:
    """Approve the challenger, or make any combo the champion."""
    if combo and challenger:
        raise InputError("Give --combo or --challenger, not both.")
    combos = {"combo": _parse_combo(combo, "--combo"), "challenger": _parse_combo(challenger, "--challenger")}
    _carry_out(config, agent, "promote", reason, dry_run, segment=segment, **combos)


def rollback(
    agent: AgentArgument = None,
    evict: Annotated[bool, typer.Option("--evict", help="Move the champion's open sessions too.")] = False,
    segment: SegmentOption = None,
    reason: ReasonOption = None,
    dry_run: DryRunOption = False,
    config: ConfigOption = DEFAULT_CONFIG,
) -> None:
    """Bring back the previous champion, and drop any challenger. The present champion is barred until `unbar`."""
    _carry_out(config, agent, "rollback", reason, dry_run, segment=segment, evict=evict)


def reject(
    agent: AgentArgument = None,
    segment: SegmentOption = None,
    reason: ReasonOption = None,
    dry_run: DryRunOption = False,
    config: ConfigOption = DEFAULT_CONFIG,
) -> None:
    """Drop the challenger. It is barred until `unbar`, or until its models or the agent's version change."""
    _carry_out(config, agent, "reject", reason, dry_run, segment=segment)


def unbar(
    agent: AgentArgument = None,
    combo: Annotated[
        str | None, typer.Option(help="The combo, such as planner=small,solver=large. Default: the only barred one.")
    ] = None,
    segment: SegmentOption = None,
    reason: ReasonOption = None,
    dry_run: DryRunOption = False,
    config: ConfigOption = DEFAULT_CONFIG,
) -> None:
    """Let a combo that was rejected or rolled back compete again."""
    _carry_out(config, agent, "unbar", reason, dry_run, segment=segment, combo=_parse_combo(combo, "--combo"))


def freeze(
    agent: AgentArgument = None,
    reason: ReasonOption = None,
    dry_run: DryRunOption = False,
    config: ConfigOption = DEFAULT_CONFIG,
) -> None:
    """Give every new session the champion, and pause searches."""
    _carry_out(config, agent, "freeze", reason, dry_run)


def unfreeze(
    agent: AgentArgument = None,
    reason: ReasonOption = None,
    dry_run: DryRunOption = False,
    config: ConfigOption = DEFAULT_CONFIG,
) -> None:
    """Resume searches, exploration and promotions after a freeze."""
    _carry_out(config, agent, "unfreeze", reason, dry_run)


def erase(
    agent: Annotated[str, typer.Argument(help="The agent, also one that has left the config.")],
    session: Annotated[str, typer.Argument(help="The session's id.")],
    reason: ReasonOption = None,
    config: ConfigOption = DEFAULT_CONFIG,
) -> None:
    """Erase a session's pin, calls, text and scores. What it cost stays in the totals."""
    from ...config.load import load
    from ...controller.api.commands import note_erasure
    from ...controller.jobs.prices import stored_prices
    from ...router.errors import ApiError
    from ...router.http.identity import checked_session
    from ...store.db.schema import open_database
    from ...store.recordings import hashed_import_id
    from ...store.retention import erase_session

    settings, order = load(config, stored_prices), order_by_user(reason)
    try:
        stored_id = checked_session(session)
    except ApiError:  # Only an imported session can have such an id.
        stored_id = hashed_import_id(session)
    database = open_database(settings.database)
    if not erase_session(database, agent, stored_id, time.time()):
        raise InputError(f"Agent '{one_agent(agent, settings.agents)}' has no session '{session}'.")
    note_erasure(database, settings, agent, session, order, time.time())
    print(f"Erased session '{session}' of {agent}.")


def order_by_user(reason: str | None) -> "Order":
    """The command line has no key, so the order is that of the account which runs it. $USER could say anything."""
    import pwd

    from ...controller.rollout.orders import Order, checked_reason

    try:
        user = pwd.getpwuid(os.getuid()).pw_name
    except KeyError:  # A container may run under a number that has no name.
        user = str(os.getuid())
    return Order(user, "cli", checked_reason(reason))


def _parse_combo(text: str | None, option: str) -> dict[str, str] | None:
    from ...config.settings import parse_combo

    return parse_combo(text, option) if text else None


def _carry_out(
    config: Path, agent: str | None, verb: "CommandName", reason: str | None, dry_run: bool, **arguments: Any
) -> None:
    from ...config.load import load
    from ...controller.api.commands import OperatorCommand, carry_out, preview
    from ...controller.api.snapshot import read_snapshot
    from ...controller.api.status.agent import agent_status
    from ...controller.jobs.prices import stored_prices
    from ...controller.runtime.state_store import change_state
    from ...store.db.schema import open_database, open_to_read

    try:
        settings = load(config, stored_prices)
    except ConfigError as error:
        way_out = "A running gateway has kept its last good config, and takes this order at POST /api/agents/AGENT/…"
        raise InputError(f"{error}\n{way_out}") from None
    name, command = one_agent(agent, settings.agents), OperatorCommand(verb, **arguments)
    order = order_by_user(reason)
    if dry_run:
        with open_to_read(settings.database) as database:
            planned = preview(command, database, read_snapshot(database, settings, name, time.time()))
        print("\n".join(["A dry run, so nothing was changed. Without --dry-run:", *map(printable, planned.effects)]))
        return
    database = open_database(settings.database)
    done = carry_out(command, database, partial(change_state, database, settings, name, time.time()), order)
    print(status_text(agent_status(database, settings, name, time.time())), end="\n\n")
    print("\n".join(map(printable, done.effects)))
