"""Compares the champion under a new `version` with its trials under the earlier one, at the start of a search."""

from collections.abc import Awaitable, Callable, Sequence
from math import inf
from statistics import fmean

from msgspec.structs import replace

from ....bandit import Trial
from ....bandit.objective import ROUNDING
from ....bandit.stats.sign_flip import p_value
from ....config.prices import NANO
from ....evaluator.trials.plan import EvalPlan
from ....store.trials import TrialRecord
from ...rollout.search_outcome import Findings, VersionComparison
from .cells import SearchCells
from .request import SearchRequest

_ALPHA, _LEAST_DROP = 0.02, 0.05
_MOST_ITEMS, _KEPT_ITEMS = 100, 60
_BUDGET_SHARE = 0.25
_COST_MARGIN = 2.0


async def with_version_check(
    request: SearchRequest,
    plan: EvalPlan,
    stored: Sequence[TrialRecord],
    cells: SearchCells,
    search: Callable[[], Awaitable[Findings]],
) -> Findings:
    """Runs `search`, after the champion has had the earlier version's items, so that it starts from those trials.

    A search may settle after a dozen trials of a champion that is far ahead, and an old version cannot be run again.
    So a version's first search then gives the champion enough trials for the next version to be compared with.
    """
    comparison = await _compare(request, plan, stored, cells) if request.earlier_arm else None
    findings = replace(await search(), version=comparison)
    arm = request.settings.arm(request.agent, request.champion)
    is_first = not any(
        each.arm == arm and each.search_id != request.search_id and each.score is not None for each in stored
    )
    is_settled = findings.best == request.champion and not findings.problem and findings.stop_reason != "budget"
    if not (is_first and is_settled and findings.trials):
        return findings
    scored = await _run_champion(request, cells, [*plan.items][:_KEPT_ITEMS])
    return replace(findings, trials=findings.trials + scored, spent_usd=_spent(cells) / NANO)


async def _compare(
    request: SearchRequest, plan: EvalPlan, stored: Sequence[TrialRecord], cells: SearchCells
) -> VersionComparison | None:
    """None if faults were in the way, so that a later search tries again."""
    earlier = await _earlier_scores(request, plan, stored, cells)
    items = [*earlier][:_MOST_ITEMS]
    await _run_champion(request, cells, items)
    pairs = [(earlier[item], known.score) for item in items if (known := cells.known(request.champion, item))]
    return None if items and (not pairs or cells.faults.unscored > len(pairs)) else compare_versions(pairs)


def compare_versions(pairs: Sequence[tuple[float, float]]) -> VersionComparison:
    """`pairs` has each item's score under the earlier version, and under the new one."""
    if not pairs:
        return VersionComparison(0, 0.0, 0.0, is_worse=False)
    before, after = (fmean(side) for side in zip(*pairs, strict=True))
    is_worse = before - after >= _LEAST_DROP - ROUNDING and p_value([old - new for old, new in pairs]) <= _ALPHA
    return VersionComparison(len(pairs), before, after, is_worse)


async def _earlier_scores(
    request: SearchRequest, plan: EvalPlan, stored: Sequence[TrialRecord], cells: SearchCells
) -> dict[str, float]:
    """By item, in the plan's order. An answer is scored again if the scorer has changed, unless that takes a judge."""
    records = {each.item_hash: each for each in stored if each.arm == request.earlier_arm and each.repeat == 0}
    scores = {}
    for key, item in plan.items.items():
        record = records.get(key)
        if not record or any(record.finished_at < request.stale.get(model, -inf) for model in record.combo.values()):
            continue
        score = record.score
        if record.status == "answered" and record.scorer_hash != plan.scorer_hash(item):
            score = (await cells.target.score(record, item, lambda _: None)).score if plan.scorer else None
        if score is not None:
            scores[key] = score
    return scores


async def _run_champion(request: SearchRequest, cells: SearchCells, items: Sequence[str]) -> int:
    """Stops at a share of the search's budget, and gives the number of trials that got a score."""
    waiting = [item for item in items if not cells.known(request.champion, item)]
    limit = _spent(cells) + _BUDGET_SHARE * (cells.budget.budget if cells.budget else inf)

    async def ask() -> list[Trial]:
        if _spent(cells) > limit or cells.faults.lasting_reason(cells.faults.outage_after):
            return []
        costs = [record.cost_nano / NANO for record in cells.store.records if record.combo == request.champion]
        batch = waiting[: cells.concurrency if costs else 1]
        del waiting[: len(batch)]
        return [Trial(request.champion, item, _COST_MARGIN * fmean(costs) if costs else None) for item in batch]

    return sum([result.attempt.score is not None async for result in cells.measure(ask)])


def _spent(cells: SearchCells) -> int:
    return cells.budget.spent if cells.budget else 0
