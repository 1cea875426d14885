"""Decides what follows from the end of a search or a recheck: a challenger, a retry or an alarm."""

from collections.abc import Iterable

import msgspec

from ...config.prices import dollars
from ...config.settings import Combo, combo_label
from ...config.words import counted
from .bars import passed_over
from .live.regressions import raise_alarm
from .machine import RolloutEvent, fire
from .problems import set_search_problem
from .promotion import ask_for_approval, begin_ab_test, begin_canary, dismiss, pause_probation, propose_successor
from .schedule import note_cap
from .search_outcome import Findings
from .segments import segment_transactions
from .state import Comparison, Retry, RolloutState, SearchRun, Transaction, is_exploring
from .versions import describe_version_regression, review_version
from .wording import describe, describe_guardrail

_LONGEST_RETRY_WAIT_S = 6 * 3600
_ENOUGH_DESPITE_A_PROBLEM = 10
_MOST_NAMED = 3


def conclude_search(txn: Transaction, findings: Findings, budget_usd: float) -> None:
    """`budget_usd` is what the search had, which the monthly cap may have cut."""
    state, spec = txn.state, txn.agent.eval
    assert state.search, "only a running search can conclude"
    running, state.search = state.search, None
    if running.is_recheck:
        _conclude_recheck(txn, findings)
        return
    state.searched_at, state.rechecked_at = txn.now, state.rechecked_at or txn.now
    state.contenders, state.set_aside = findings.contenders, findings.set_aside
    state.live.invalidate_allocation()
    if findings.version:
        review_version(txn, findings.version)
    message = f"Search {running.number} finished. {_summary(txn, findings)}"
    txn.note("search_finished", message, search=running.number, **msgspec.to_builtins(findings))
    set_search_problem(txn, findings)
    again, has_money = SearchRun(running.number, running.attempt + 1), findings.spent_usd < budget_usd or not budget_usd
    if findings.stop_reason == "budget" and spec and budget_usd < spec.budget_usd - 1e-9:
        note_cap(txn)
        state.retry = Retry(again, state.capped_until)
    elif findings.flaw in ("floor", "constant") and not findings.unmeasured:
        state.retry = Retry(again, None)  # The same trials would give the same scores.
    elif (findings.problem or _is_unfinished(findings.segments.values())) and has_money:
        wait = min(_LONGEST_RETRY_WAIT_S, txn.agent.interval * 2 ** min(running.attempt, 30))
        state.retry = Retry(again, txn.now + wait)
    elif findings.problem or findings.stop_reason == "budget":
        state.retry = Retry(again, None)

    champion, state.segment_search = state.champion, running if findings.segments else None
    _act_on(txn, findings)
    for scoped in segment_transactions(txn):
        found = findings.segments.get(scoped.segment or "", Findings())
        scoped.state.contenders, scoped.state.set_aside = found.contenders, found.set_aside or findings.set_aside
        scoped.state.live.invalidate_allocation()
        set_search_problem(scoped, found)
        if (
            state.champion == champion or state.segments[scoped.segment or ""].is_own
        ):  # Else its comparison is outdated.
            flaw = found.flaw if findings.segments else findings.flaw
            _act_on(scoped, msgspec.structs.replace(found, problem=found.problem or findings.problem, flaw=flaw))


def _is_unfinished(segments: Iterable[Findings]) -> bool:
    return any(found.flaw in ("cut_short", "failing") for found in segments)


def _act_on(txn: Transaction, findings: Findings) -> None:
    state, best, comparison = txn.state, findings.best, findings.comparison
    if state.challenge and not state.needs_successor and (broken := state.broken_by(state.challenge.combo)):
        dismiss(txn, f"it breaks a guardrail on the eval set. {describe_guardrail(broken).removesuffix('.')}")
    if findings.flaw == "cut_short":
        return
    if findings.flaw:
        if state.challenge and state.challenge.purpose == "eval":
            dismiss(txn, "the eval set's scores cannot tell combos apart")
    elif best and state.needs_successor:
        is_measured = comparison is not None and comparison.items >= _ENOUGH_DESPITE_A_PROBLEM
        if not findings.problem or (is_measured and findings.stop_reason != "starved"):
            _propose_successor(txn, best, comparison)
    elif best is None or best == state.champion or (comparison and comparison.verdict == "behind"):
        if state.challenge and state.challenge.purpose == "eval":
            dismiss(txn, "a newer search did not choose it")
    elif comparison is not None or not findings.problem:
        _challenge(txn, best, comparison)


def _propose_successor(txn: Transaction, combo: Combo, comparison: Comparison | None) -> None:
    """A successor need not match the champion's score, but only an operator may let it break a guardrail."""
    state, checks = txn.state, comparison.guardrails if comparison else ()
    if not state.broken_by(combo) and not any(each.broken for each in checks):
        propose_successor(txn, combo, comparison)
    elif not (state.rollout is RolloutState.AWAITING_APPROVAL and state.challenge and state.challenge.combo == combo):
        dismiss(txn, "another combo is to succeed the champion")
        fire(txn, RolloutEvent.LEADS_WITHOUT_SCORES, combo, comparison)
        ask_for_approval(txn, "No successor was found that keeps the guardrails.")


def _conclude_recheck(txn: Transaction, findings: Findings) -> None:
    found = "It has changed." if findings.shifts else "No change is shown."
    message = f"The champion was run again on {findings.trials} eval items, for {dollars(findings.spent_usd)}. {found}"
    if findings.problem:
        message += f" Some trials could not be measured: {findings.problem}"
    detail = {"trials": findings.trials, "spent_usd": findings.spent_usd, "problem": findings.problem}
    txn.note("recheck_finished", message, estimate=findings.estimate, **detail)
    for shift in findings.shifts:
        raise_alarm(txn, shift, "eval", txn.now)


def _summary(txn: Transaction, findings: Findings) -> str:
    decides_nothing = findings.flaw not in (None, "cut_short")
    barred = "" if decides_nothing else passed_over(txn, findings)
    regression = describe_version_regression(txn.state)
    if decides_nothing:
        found = "Its scores cannot tell combos apart, so it chooses none. `rolecast status` shows the problem."
    elif findings.best and findings.estimate:
        who = "The champion is still the best" if findings.best == txn.state.champion else "The best"
        who = "No other combo does better than the champion" if regression and who != "The best" else who
        who = "The best that keeps the guardrails" if findings.set_aside and who == "The best" else who
        who = "The best that is not barred" if barred else who
        found = (
            f"{who}: {combo_label(findings.best)}, scoring {findings.estimate.score:.1%} "
            f"at {dollars(findings.estimate.cost_usd)} a session."
        )
    elif findings.stop_reason == "infeasible":
        found = "No combo meets the constraints."
    else:
        found = "It chose no combo." if findings.trials else "Nothing was measured."
    stored = f", and used {counted(findings.reused, 'stored trial')}" if findings.reused else ""
    parts = [found, f"It ran {findings.trials} trials for {dollars(findings.spent_usd)}{stored}."]
    if findings.reused_calls:
        parts.append(f"Reusing {counted(findings.reused_calls, 'call')} saved {dollars(findings.saved_usd)}.")
    if barred:
        parts.append(barred)
    for each in findings.set_aside[:_MOST_NAMED]:
        parts.append(f"{combo_label(each.combo)} is set aside. {describe_guardrail(each.guardrail)}")
    if more := findings.set_aside[_MOST_NAMED:]:
        parts.append(f"A guardrail also rules out {counted(len(more), 'other combo')}.")
    if findings.failed:
        how = "failed or broke a budget" if txn.agent.budgets.limits else "failed"
        parts.append(f"The agent {how} in {findings.failed}, which score 0.")
    if findings.stop_reason == "budget":
        parts.append("The budget ran out before the search was sure.")
    if findings.comparison and findings.comparison.verdict == "behind" and not txn.state.needs_successor:
        parts.append(f"The champion stays. {describe(findings.comparison, txn.agent)}")
    if left_out := dict.fromkeys(each.model for each in txn.state.live.exclusions):
        parts.append(f"It left out {', '.join(left_out)}; `rolecast status` says why.")
    if findings.too_easy:
        parts.append("Every trial scored 1, so the eval set is too easy to show a loss. Add harder items.")
    if findings.flaw == "cut_short":
        parts.append("Its comparison with the champion was cut short, and decides nothing until it is finished.")
    if findings.problem and not decides_nothing:
        parts.append(f"Some trials could not be measured: {findings.problem}")
    return " ".join(filter(None, [regression, *parts]))


def _challenge(txn: Transaction, combo: Combo, comparison: Comparison | None) -> None:
    state, agent, arm = txn.state, txn.agent, txn.settings.arm(txn.name, combo)
    # Where the eval set and live traffic disagree, the two would otherwise take turns for ever.
    is_disputed = arm in state.live.cooldown_until or (arm in state.live.lost_live and not state.regressed)
    passed = comparison is not None and comparison.verdict != "unproven" and not is_disputed
    present = state.challenger
    if not passed and ((present and present.purpose != "eval") or arm in state.live.cooldown_until):
        return
    if present and present.combo == combo and passed == (state.rollout is RolloutState.CANARY):
        present.comparison = comparison
        return
    if not present or present.combo != combo:
        pause_probation(txn)
        dismiss(txn, "a newer search chose another combo")
    if passed:
        begin_canary(txn, combo, RolloutEvent.PROVEN_ON_EVAL, comparison)
    elif is_exploring(state, agent):
        why = f"The eval set does not settle it. {describe(comparison, agent)}"
        begin_ab_test(txn, combo, "eval", why, comparison)
    else:
        fire(txn, RolloutEvent.LEADS_WITHOUT_SCORES, combo, comparison)
        disputed = "It leads on the eval set, but it has lost in live traffic before."
        ask_for_approval(txn, disputed if is_disputed else "It leads, but the eval set does not prove it.")
