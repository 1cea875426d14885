"""The commands that an operator can give. Each either changes the state or raises a `CommandError`."""

from collections.abc import Callable
from itertools import chain

from ...config.checks.references import combo_problems
from ...config.errors import not_a_segment
from ...config.settings import Combo, combo_key, combo_label
from .bars import barred_combos, command_line
from .errors import CommandArgumentError, CommandConflictError
from .live.regressions import clear_all
from .promotion import dismiss, evidence_for, make_champion, roll_back_to
from .segments import segment_transactions, unbar
from .state import Comparison, Transaction, is_paused
from .wording import describe, describe_guardrail

EvidenceToday = Callable[[Transaction], Comparison | None]
"""Gives the challenger's comparison at today's prices and under today's config, or None if no evidence holds."""


def within(segment: str | None, command: Callable[[Transaction], None]) -> Callable[[Transaction], None]:
    """Gives the command as it applies to one segment, if one is named."""

    def decide(txn: Transaction) -> None:
        if (name := txn.agent.segment_named(segment)) is None:
            raise CommandArgumentError(not_a_segment(segment or "", txn.agent.segments), "segment")
        for scoped in segment_transactions(txn):
            if scoped.segment == name:
                command(scoped)

    return command if segment is None else decide


def reselect(txn: Transaction, discard_since: float | None = None) -> None:
    state, agent = txn.state, txn.agent
    if agent.eval is None and not agent.explore:
        raise CommandConflictError(
            f"Agent '{txn.name}' has nothing to select with. Give it an `eval`, or an `explore` above 0."
        )
    if is_paused(state, agent):
        causes = [("is frozen", "unfreeze it")] * state.frozen + [("has a `hold`", "remove `hold`")] * bool(agent.hold)
        cause, fix = map(" and ".join, zip(*causes, strict=True))
        raise CommandConflictError(f"Agent '{txn.name}' {cause}, so nothing is searched. First {fix}.")
    for scoped in chain([txn], segment_transactions(txn)):
        if discard_since is not None:
            _discard(scoped, discard_since)
        scoped.state.live.cooldown_until = {}
        scoped.state.live.forgive(txn.now)
        scoped.state.live.invalidate_allocation()
    if agent.eval is None:
        txn.note("exploration_resumed", "An operator asked for a new selection, so resting combos are tried again.")
    elif discard_since is not None or not state.is_searching:
        state.due.append("request")


def _discard(txn: Transaction, since: float) -> None:
    state = txn.state
    dismiss(txn, "its evidence was discarded")
    state.live.watch.series, state.live.lost_live = {}, []
    clear_all(txn, "its evidence was discarded", since)


def _stored_evidence(txn: Transaction) -> Comparison | None:
    return txn.state.challenge.comparison if txn.state.challenge else None


def approve(txn: Transaction, meant: Combo | None = None, evidence_today: EvidenceToday = _stored_evidence) -> None:
    """Promotes the challenger, unless it is not the one that is `meant`, or its evidence no longer holds."""
    _check_not_held(txn)
    if (challenge := txn.state.challenger) is None:
        if meant is not None:
            raise CommandConflictError(f"{_fate_of(txn, meant)}, so nothing was changed.")
        advice = _elsewhere(txn) or " To promote another combo, name it with --combo, or as `combo` in the API."
        raise CommandConflictError(f"There is no challenger to approve.{advice}")
    _check_still(meant, challenge.combo, "challenger")
    today = evidence_today(txn)
    if _is_outdated(challenge.comparison, today) and not txn.state.needs_successor:
        found = describe(today, txn.agent) if today else "None of its evidence holds now."
        raise CommandConflictError(
            f"The prices or the config have changed since {combo_label(challenge.combo)} was compared with the "
            f"champion, so it was not approved. {found} To promote it all the same, name it: "
            f"`{command_line('promote', txn, challenge.combo)}`."
        )
    promote(txn, challenge.combo, lambda _: today)


def _is_outdated(stored: Comparison | None, today: Comparison | None) -> bool:
    """Whether the challenger stands worse today than when it was proposed."""
    if stored is None or today == stored:
        return False
    return today is None or today.verdict == "behind" or (today.verdict == "unproven" and stored.verdict != "unproven")


def _fate_of(txn: Transaction, combo: Combo) -> str:
    if combo == txn.state.champion:
        return f"{combo_label(combo)} is the champion already"
    what = "has been rejected" if combo in barred_combos(txn) else "is no longer the challenger"
    return f"{combo_label(combo)} {what}"


def promote(txn: Transaction, combo: Combo | None, evidence_today: EvidenceToday = _stored_evidence) -> None:
    """Makes the combo the champion, whatever the evidence says. With no combo, it approves the challenger."""
    if combo is None:
        approve(txn, None, evidence_today)
        return
    _check_not_held(txn)
    _check_offered(txn, combo)
    if combo == txn.state.champion:
        return
    if why := _why_unusable(txn, combo):
        raise CommandConflictError(f"{why}, so nothing was changed. To serve it all the same, name it in `hold`.")
    for scoped in segment_transactions(txn):
        unbar(txn, scoped.state, combo)
    summary = ""
    if (challenge := txn.state.challenge) and challenge.combo == combo:
        challenge.comparison = evidence_today(txn)
        summary = evidence_for(txn, challenge.comparison) if challenge.comparison else ""
    if (broken := txn.state.broken_by(combo)) and not summary:
        summary = f"It breaks a guardrail on the eval set. {describe_guardrail(broken)}"
    ordered = {role: combo[role] for role in txn.agent.roles}
    make_champion(txn, ordered, f"An operator promoted it. {summary}".strip(), by="operator", summary=summary)


def lift_bar(txn: Transaction, combo: Combo | None) -> None:
    """Lets a combo that was rejected or rolled back be promoted automatically again. For the agent, in segments too.

    The combo need not be named if only one is barred.
    """
    barred = [each for scoped in chain([txn], segment_transactions(txn)) for each in barred_combos(scoped)]
    labels = "; ".join(dict.fromkeys(map(combo_label, barred)))
    if not barred:
        raise CommandConflictError("No combo is barred, so there is no bar to lift.")
    if combo is None and any(each != barred[0] for each in barred):
        raise CommandArgumentError(f"Several combos are barred, so name one: {labels}.", "combo")
    combo = combo or barred[0]
    _check_offered(txn, combo)
    if combo not in barred:
        raise CommandConflictError(f"{combo_label(combo)} is not barred. These are: {labels}.")
    combo = barred[barred.index(combo)]
    for scoped in chain([txn], segment_transactions(txn)):
        unbar(txn, scoped.state, combo)
        scoped.state.live.invalidate_allocation()
    txn.note("bar_lifted", f"An operator lifted the bar on {combo_label(combo)}, so it may compete again.", combo=combo)


def _check_offered(txn: Transaction, combo: Combo) -> None:
    if problems := [problem.message for problem in combo_problems(txn.agent, combo)]:
        raise CommandArgumentError(" ".join(problems), "combo")


def reject(txn: Transaction, meant: Combo | None = None) -> None:
    if txn.state.challenger is None:
        raise CommandConflictError(f"There is no challenger to reject.{_elsewhere(txn)}")
    _check_still(meant, txn.state.challenger.combo, "challenger")
    _bar_in_segments(txn, txn.state.challenger.combo, txn.state.challenger.arm)
    dismiss(txn, "an operator rejected it", bar=True)


def rollback(txn: Transaction, evict: bool, meant: Combo | None = None) -> None:
    _check_not_held(txn)
    _check_still(meant, txn.state.champion, "champion")
    state, restored = txn.state, None
    while state.former and restored in (None, state.champion):
        restored = txn.agent.carried_over(state.former.pop())
        if restored and (why := _why_unusable(txn, restored)):
            raise CommandConflictError(f"{why}, so the previous champion cannot come back. Promote a combo instead.")
    if txn.segment and restored is None:
        raise CommandConflictError(
            f"The segment {txn.segment} has no champion of its own. Roll the agent back instead."
        )
    if restored is None or restored == state.champion:
        raise CommandConflictError(
            "There is no earlier champion that the config still allows. Promote a combo instead."
        )
    if evict:
        state.evicted[combo_key(state.champion)] = txn.version
    _bar_in_segments(txn, state.champion, combo_key(state.champion))
    sessions = "Open sessions move too." if evict else "Open sessions keep their pins."
    roll_back_to(txn, restored, f"an operator rolled it back. {sessions}", by="operator", evict=evict)


def freeze(txn: Transaction) -> None:
    if not txn.state.frozen:
        txn.state.frozen = True
        txn.note("frozen", "An operator froze the agent: new sessions get the champion, and nothing is searched.")


def unfreeze(txn: Transaction) -> None:
    if txn.state.frozen:
        txn.state.frozen = False
        held = " `hold` in the config keeps it paused." if txn.agent.hold else ""
        txn.note("unfrozen", f"An operator unfroze the agent.{held}")


def _why_unusable(txn: Transaction, combo: Combo) -> str | None:
    """An operator may choose a model that retires soon, but not one whose calls would fail."""
    if found := txn.state.live.exclusion_of(combo, "gone"):
        return f"The provider says that {found.model} is gone"
    if found := txn.state.live.exclusion_of(combo, "unable"):
        return f"{found.model} cannot serve what the calls of {found.role} use"
    return None


def _elsewhere(txn: Transaction) -> str:
    name = next((name for name, segment in txn.state.segments.items() if segment.state.challenger), None)
    return f' A segment has one: add `--segment {name}`, or "segment": "{name}".' if name else ""


def _bar_in_segments(txn: Transaction, combo: Combo, name: str) -> None:
    """Bars a combo in every segment, so that what an operator turned down does not return one segment at a time."""
    for scoped in segment_transactions(txn):
        scoped.state.barred.append(name)
        if name != combo_key(combo):
            scoped.state.rejected[name] = combo
        scoped.state.live.invalidate_allocation()
        if scoped.state.challenge and scoped.state.challenge.combo == combo:
            dismiss(scoped, "an operator turned it down for the whole agent")


def _check_not_held(txn: Transaction) -> None:
    if txn.agent.hold is not None:
        raise CommandConflictError(
            f"`hold` in the config overrules the champion of '{txn.name}'. Change or remove it there."
        )


def _check_still(meant: Combo | None, actual: Combo, title: str) -> None:
    if meant is not None and meant != actual:
        raise CommandConflictError(
            f"The {title} is now {combo_label(actual)}, so nothing was changed. Look again, then decide."
        )
