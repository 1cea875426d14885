"""From a search's findings to a new champion, or not. No I/O."""

from math import isclose
from typing import Any

import msgspec

from ..config.prices import dollars
from ..config.settings import Combo, combo_key, combo_label
from .state import Challenge, Comparison, Findings, Retry, Running, Turn

_REMEMBERED_CHAMPIONS = 20
_LONGEST_RETRY_WAIT_S = 6 * 3600


def conclude_search(turn: Turn, findings: Findings, budget_usd: float) -> None:
    state = turn.state
    assert state.search, "only a running search can conclude"
    running, state.search, state.problem = state.search, None, findings.problem
    message = f"Search {running.number} finished. {_summary(turn, findings)}"
    turn.note("search_finished", message, search=running.number, **msgspec.to_builtins(findings))
    again, has_money = Running(running.number, running.attempt + 1), findings.spent_usd < budget_usd or not budget_usd
    if findings.problem and has_money:
        wait = min(_LONGEST_RETRY_WAIT_S, turn.agent.interval * 2 ** min(running.attempt, 30))
        state.retry = Retry(again, turn.now + wait)
    elif findings.problem or findings.stop_reason == "budget":
        state.retry = Retry(again, None)

    best, comparison = findings.best, findings.comparison
    if best is None or best == state.champion or (comparison and comparison.verdict == "behind"):
        dismiss(turn, "a newer search did not choose it")
    elif comparison is not None or not findings.problem:
        _challenge(turn, best, comparison)


def _summary(turn: Turn, findings: Findings) -> str:
    if findings.best and findings.estimate:
        who = "The champion is still the best" if findings.best == turn.state.champion else "The best"
        found = (
            f"{who}: {combo_label(findings.best)}, scoring {findings.estimate.score:.1%} "
            f"at {dollars(findings.estimate.cost_usd)} a session."
        )
    else:
        found = "No combo meets the constraints." if findings.stop_reason == "infeasible" else "Nothing was measured."
    parts = [found, f"It ran {findings.trials} trials for {dollars(findings.spent_usd)} and reused {findings.reused}."]
    if findings.failed:
        parts.append(f"The agent failed in {findings.failed}, which score 0.")
    if findings.stop_reason == "budget":
        parts.append("The budget ran out before the search was sure.")
    if findings.comparison and findings.comparison.verdict == "behind":
        parts.append(f"The champion stays. {describe(findings.comparison)}")
    if findings.problem:
        parts.append(f"Some trials could not be measured: {findings.problem}")
    return " ".join(parts)


def describe(comparison: Comparison | None) -> str:
    if comparison is None:
        return "The budget did not cover a comparison with the champion."
    new, old = comparison.challenger, comparison.champion
    unit = "" if isclose(comparison.gain, new.score - old.score, abs_tol=1e-9) else " of utility"
    text = (
        f"On {comparison.items} eval items it scores {new.score:.1%} at {dollars(new.cost_usd)} a session, against the "
        f"champion's {old.score:.1%} at {dollars(old.cost_usd)}. Its gain is {comparison.gain * 100:+.1f} points{unit}"
    )
    if comparison.verdict == "meets_constraints":
        return f"{text}, and it meets the constraints that the champion breaks."
    return f"{text}, with a lower bound of {comparison.lower_bound * 100:+.1f}; above {comparison.bar * 100:g} passes."


def _challenge(turn: Turn, combo: Combo, comparison: Comparison | None) -> None:
    state, agent = turn.state, turn.agent
    passed = comparison is not None and comparison.verdict != "unproven"
    same = state.challenge if state.challenge and state.challenge.combo == combo else None
    if same and same.stage == ("canary" if passed else "awaiting_approval"):
        same.comparison = comparison
        return
    if not same:
        dismiss(turn, "a newer search chose another combo")
    state.challenge = Challenge(combo, turn.settings.arm(turn.name, combo), "canary", turn.now, comparison)
    if not passed:
        await_approval(turn, "It leads, but the eval set does not prove it.")
    elif agent.guard.sessions and agent.explore:
        message = f"{combo_label(combo)} passed, and serves {agent.guard.sessions} sessions as a canary."
        turn.note("canary_started", f"{message} {describe(comparison)}", **_evidence(state.challenge))
    else:
        accept(turn, "")


def accept(turn: Turn, why: str, **detail: Any) -> None:
    """The challenger has passed every test."""
    challenge = turn.state.challenge
    assert challenge
    if turn.agent.promotion == "approve":
        await_approval(turn, f"It passed, and `promotion` is `approve`. {why}".strip(), **detail)
    else:
        crown(turn, challenge.combo, f"{describe(challenge.comparison)} {why}".strip(), by="test", **detail)


def await_approval(turn: Turn, why: str, **detail: Any) -> None:
    challenge = turn.state.challenge
    assert challenge
    challenge.stage = "awaiting_approval"
    message = f"{combo_label(challenge.combo)} awaits approval. {why} {describe(challenge.comparison)}"
    turn.note("awaiting_approval", message, **_evidence(challenge), **detail)


def crown(turn: Turn, combo: Combo, why: str, **detail: Any) -> None:
    state = turn.state
    if state.challenge and state.challenge.combo != combo:
        dismiss(turn, "another combo was promoted")
    evidence = _evidence(state.challenge) if state.challenge else {"combo": combo}
    previous, state.champion, state.challenge = state.champion, combo, None
    state.former = [*state.former, previous][-_REMEMBERED_CHAMPIONS:]
    state.barred = [key for key in state.barred if key not in (combo_key(combo), turn.settings.arm(turn.name, combo))]
    turn.note("promoted", f"{combo_label(combo)} is the new champion. {why}", previous=previous, **evidence, **detail)


def dismiss(turn: Turn, why: str, *, bar: bool = False, **detail: Any) -> None:
    """Drops the challenger, if there is one."""
    challenge, turn.state.challenge = turn.state.challenge, None
    if challenge:
        if bar:
            turn.state.barred.append(challenge.arm)
        turn.note("rejected", f"{combo_label(challenge.combo)} is dropped: {why}.", combo=challenge.combo, **detail)


def _evidence(challenge: Challenge) -> dict[str, Any]:
    return {"combo": challenge.combo, "comparison": msgspec.to_builtins(challenge.comparison)}
