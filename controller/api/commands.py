"""Carries out or previews an operator's command, in the same way for the admin API and the command line."""

import logging
import re
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

from msgspec import structs

from ...config.prices import NANO
from ...config.secrets import hide, known_keys
from ...config.settings import Combo, Settings
from ...store.db.database import Database
from ...store.plans import Event, add_event
from ...store.queries.spend import spent_since
from ...store.recordings import IMPORT_PREFIX
from ...store.sessions import discard_evidence
from ..figures.challenger import evidence_today
from ..rollout import commands
from ..rollout.orders import ERASED, Order, event_text, one_line
from ..rollout.schedule import month_of
from ..rollout.segments import align_segments
from ..rollout.state import Transaction
from .command_effects import CommandEffects, effects_of
from .timestamps import iso

log = logging.getLogger("rolecast")
CommandName = Literal["promote", "reject", "rollback", "unbar", "reselect", "freeze", "unfreeze"]
StateChanger = Callable[[Callable[[Transaction], None]], object]
"""Applies a decision to the agent's stored state."""


@dataclass(frozen=True)
class OperatorCommand:
    """A command with its arguments. Each command reads only those that its route documents."""

    name: CommandName
    combo: Combo | None = None
    challenger: Combo | None = None
    segment: str | None = None
    evict: bool = False
    discard_since: float | None = None


def preview(command: OperatorCommand, database: Database, snapshot: Transaction) -> CommandEffects:
    """Gives what the command would do, or raises what it would raise. Only the snapshot is changed."""
    return _apply(command, database, snapshot)


def carry_out(command: OperatorCommand, database: Database, change: StateChanger, order: Order) -> CommandEffects:
    """Every event that the command leads to records the `order`."""
    attempts: list[CommandEffects] = []

    def decide(txn: Transaction) -> None:
        attempts.append(_apply(command, database, txn))
        for event in txn.events:
            event.detail["order"] = _as_stored(order, txn.settings)
        if command.discard_since is not None:
            discard_evidence(database, txn.name, command.discard_since)

    change(decide)
    return attempts[-1]


def note_erasure(database: Database, settings: Settings, agent: str, session: str, order: Order, now: float) -> None:
    """Records who erased a session. Events are kept for good, so not even the reason may say which."""
    stored = _as_stored(order, settings)
    if order.reason and (as_written := one_line(session.removeprefix(IMPORT_PREFIX))):
        stored["reason"] = re.sub(rf"(?i)(?<![^\W_]){re.escape(as_written)}(?![^\W_])", "[session]", stored["reason"])
    detail = {"message": "An operator erased a session.", "order": stored}
    add_event(database, agent, Event(now, ERASED, detail))
    log.info("%s: %s", agent, event_text(detail))


def _as_stored(order: Order, settings: Settings) -> dict[str, Any]:
    return structs.asdict(order) | {"reason": order.reason and hide(order.reason, known_keys(settings))}


def _apply(command: OperatorCommand, database: Database, txn: Transaction) -> CommandEffects:
    before = replace(txn, state=deepcopy(txn.state), events=[])
    align_segments(before)
    commands.within(command.segment, partial(_decide, command, database))(txn)
    align_segments(txn)
    month_usd = spent_since(database, txn.name, "eval", month_of(txn.now)[0]) / NANO
    return effects_of(command.name, before, txn, month_usd)


def _decide(command: OperatorCommand, database: Database, txn: Transaction) -> None:
    match command.name:
        case "promote" if command.combo is None:
            commands.approve(txn, command.challenger, partial(evidence_today, database))
        case "promote":
            commands.promote(txn, command.combo, partial(evidence_today, database))
        case "reject":
            commands.reject(txn, command.combo)
        case "rollback":
            commands.rollback(txn, command.evict, command.combo)
        case "unbar":
            commands.lift_bar(txn, command.combo)
        case "reselect":
            commands.reselect(txn, command.discard_since)
            if txn.agent.eval:  # The search starts at the loop's next step, which no longer knows who asked.
                discarded = (
                    ""
                    if command.discard_since is None
                    else f" The evidence since {iso(command.discard_since)} is discarded."
                )
                txn.note("search_requested", f"An operator asked for a search.{discarded}")
        case "freeze":
            commands.freeze(txn)
        case "unfreeze":
            commands.unfreeze(txn)
