"""Decides which `version` of the agent a new one is held against, and raises or ends the regression of a version."""

import shlex

from msgspec.structs import replace

from .live.regressions import clear
from .search_outcome import VersionComparison
from .state import EarlierVersion, Regression, State, Transaction


def note_new_version(txn: Transaction, previous: str) -> None:
    """Call it before the watch follows the new version.

    A version that regressed, or that was never compared, does not become the one to match. Otherwise a bad version
    would be excused by following it with another.
    """
    state = txn.state
    if not (state.version_check_due or state.version_regression) and state.live.watch.arm:
        state.earlier_version = EarlierVersion(previous, state.live.watch.arm)
    earlier = state.earlier_version
    state.version_check_due = earlier is not None and earlier.version != txn.agent.version and bool(txn.agent.eval)
    if state.version_regression and not state.version_check_due:
        clear(txn, "quality", "the version that scored lower has been replaced")


def review_version(txn: Transaction, found: VersionComparison) -> None:
    """No other combo is recalled and no evidence is dropped, because the models are not what changed."""
    state, earlier = txn.state, txn.state.earlier_version
    if not (state.version_check_due and earlier):
        return
    state.version_check_due, alarm = False, state.version_regression
    if found.is_worse and alarm and alarm.version == txn.agent.version:  # Another champion, and no recovery.
        state.regressions["quality"] = replace(alarm, before=found.before, after=found.after)
    elif found.is_worse:
        state.regressions["quality"] = Regression(
            txn.now, "eval", found.before, found.after, txn.now, version=txn.agent.version
        )
        message = (
            f"{describe_version_regression(state)} Both ran the same {found.items} eval items, which "
            f"`rolecast compare {txn.name} --against-version {shlex.quote(earlier.version)}` shows."
        )
        txn.note(
            "regression", message, kind="quality", source="eval", combo=state.champion, before=found.before,
            after=found.after, count=found.items, since=txn.now, version=txn.agent.version,
            previous_version=earlier.version,
        )  # fmt: skip
    elif alarm and found.items and found.before - found.after < (alarm.before - alarm.after) / 2:
        clear(
            txn, "quality", f"{_name(txn.agent.version)} scores {found.after:.1%}, against {found.before:.1%} earlier"
        )


def describe_version_regression(state: State) -> str | None:
    """None unless one is open."""
    alarm, earlier = state.version_regression, state.earlier_version
    if alarm is None or earlier is None:
        return None
    return (
        f"The agent has regressed: {_name(alarm.version)} scores {alarm.after:.1%}, "
        f"where {_name(earlier.version)} scored {alarm.before:.1%}."
    )


def _name(version: str | None) -> str:
    return f"version '{version}'" if version else "the unnamed version"
