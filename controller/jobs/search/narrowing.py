"""Keeps excluded models out of a search, even when the champion has one."""

from dataclasses import replace

from msgspec import structs

from ....config.errors import InputError
from ....config.settings import Combo, Settings
from ....evaluator.trials.plan import load_plan
from ...availability.best_known import best_known
from ...availability.exclusions import usable_combo
from ...rollout.search_outcome import Findings
from ...rollout.segments import is_barred, segment_transactions
from ...rollout.state import Transaction
from .known import StoredResults


def narrowed_settings(txn: Transaction) -> Settings:
    """Gives the settings with the excluded models taken off their roles, so that no trial of them is run or read."""
    if not txn.state.live.exclusions:
        return txn.settings
    out, rules = {(each.role, each.model) for each in txn.state.live.exclusions}, txn.agent.rules
    roles = {role: tuple(key for key in keys if (role, key) not in out) for role, keys in txn.agent.roles.items()}
    forbid = tuple(rule for rule in rules.forbid if out.isdisjoint(rule.items()))
    agent = txn.agent.model_copy(update={"roles": roles, "rules": rules.model_copy(update={"forbid": forbid})})
    agent.learn_families({key: model.family for key, model in txn.settings.models.items()})
    settings = replace(txn.settings, agents=txn.settings.agents | {txn.name: agent})
    try:
        if agent.evidence:
            load_plan(settings, txn.name)
    except InputError:  # A result table is refused if it has only excluded combos, and the search needs none of those.
        settings.agents[txn.name] = agent.model_copy(update={"evidence": None})
    return settings


def baseline_of(txn: Transaction, known: StoredResults) -> Combo:
    """Gives the combo that a search compares with: the champion, or if that is excluded, the best known other one."""
    state = txn.state
    if not state.live.exclusion_of(state.champion):
        return state.champion
    return best_known(txn, known) or usable_combo(txn, state.live.exclusions, state.champion) or state.champion


def against_champions(txn: Transaction, findings: Findings, known: StoredResults) -> Findings:
    """Where the search had another baseline than the champion, compares its choice with the champion instead."""
    segments = dict(findings.segments)
    for scoped in segment_transactions(txn):
        name = scoped.segment or ""
        if scoped.state.live.exclusion_of(scoped.state.champion):
            found = segments.get(name, Findings())
            # A segment that follows the agent's champion follows its successor too.
            best = (found.best or best_known(scoped, known)) if txn.state.segments[name].is_own else None
            segments[name] = _compared(scoped, found, best, known)
    if txn.state.live.exclusion_of(txn.state.champion):
        findings = _compared(txn, findings, findings.best, known)
    return structs.replace(findings, segments=segments)


def _compared(txn: Transaction, findings: Findings, best: Combo | None, known: StoredResults) -> Findings:
    best = best if best and not is_barred(txn, txn.state, best) else None
    return structs.replace(findings, best=best, comparison=known.comparison(txn, best) if best else None)
