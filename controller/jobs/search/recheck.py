"""The steps of a recheck: draw a sample of items, run the champion on it again, and compare with its earlier trials."""

from collections.abc import Mapping, Sequence
from math import inf, nan
from statistics import fmean

import numpy as np
from msgspec.structs import astuple

from ....bandit import Trial
from ....config.prices import NANO
from ....config.settings import combo_key
from ....evaluator.trials.budget import TrialBudget
from ....evaluator.trials.database_store import CellKey
from ....evaluator.trials.plan import EvalPlan
from ....evaluator.trials.runner import GatewayTarget
from ....store.trials import TrialRecord
from ...rollout.search_outcome import Findings
from ...rollout.state import KINDS, Measured, Shift
from .cells import SearchCells
from .request import SearchRequest
from .shifts import POOLED, find_shifts, guardrail_shift
from .stored import as_of_today

_COST_MARGIN = 2.0


class RecheckRunner:
    """Runs one recheck, and gives the shifts in score, cost, latency or failures that it finds."""

    def __init__(
        self,
        request: SearchRequest,
        plan: EvalPlan,
        stored: Sequence[TrialRecord],
        valid: Sequence[TrialRecord],
        baselines: Mapping[CellKey, TrialRecord],
    ) -> None:
        """It plans from what there was before it first started, so that a resumed recheck has the same sample."""
        self._request = request
        self._plan = plan
        key, arm = combo_key(request.champion), request.settings.arm(request.agent, request.champion)
        self._baselines = {
            item: record
            for (combo, item), record in baselines.items()
            if combo == key and record.search_id != request.search_id
        }
        self._earlier = [
            record
            for record in valid
            if record.arm == arm
            and 0 < record.repeat != request.number
            and record.item_hash in self._baselines
            and record.finished_at > self._baselines[record.item_hash].finished_at
        ]
        self._sample = self._draw([r for r in stored if r.arm == arm and r.search_id != request.search_id])
        self.repeats = {item: request.number for item in self._sample if item in self._baselines}
        self.begun = {(key, r.item_hash): r for r in valid if r.arm == arm and r.search_id == request.search_id}
        """The trials that it has already paid for."""

    def _draw(self, tried: Sequence[TrialRecord]) -> list[str]:
        """Draws the least recently tried items. Those with no baseline show nothing, so they fill a third at most."""
        counted = (r for r in tried if r.repeat > 0 or r.item_hash not in self._baselines)
        last = {r.item_hash: r.finished_at for r in sorted(counted, key=lambda r: r.finished_at)}
        items, size = sorted(self._plan.items, key=lambda item: last.get(item, -inf)), self._plan.spec.recheck.items
        old, new = ([item for item in items if (item in self._baselines) == has] for has in (True, False))
        return [*old[: size - min(len(new), size // 3)], *new][:size]

    async def run(self, cells: SearchCells, target: GatewayTarget, budget: TrialBudget) -> Findings:
        champion = self._request.champion
        missing = [item for item in self._sample if not cells.known(champion, item)]
        wanted, tried = len(missing), await self._measure(cells, missing)
        own = cells.store.records
        repeats = [*self._earlier, *(r for r in own if r.repeat > 0 and r.item_hash in self._baselines)]
        measured = [known for record in own if (known := self._today(record))]
        shifts = await self._find_shifts(repeats, cells, target) if measured and not cells.stopping else ()
        problem = cells.problem or cells.guardrails.problem
        if wanted and not tried and not measured:
            problem = "a recheck's budget does not cover one trial. Raise eval.budget_usd."
        return Findings(
            best=champion if measured else None,
            estimate=Measured(*map(fmean, zip(*map(astuple, measured), strict=True))) if measured else None,
            stop_reason="budget" if tried < wanted and not cells.problem else None,
            trials=len(measured),
            failed=sum(record.status == "failed" for record in own),
            unmeasured=cells.faults.unscored,
            spent_usd=budget.spent / NANO,
            problem=problem,
            shifts=shifts,
        )

    async def _measure(self, cells: SearchCells, items: Sequence[str]) -> int:
        """Runs the champion on the items as far as the money goes, and gives the number of trials."""
        waiting = list(items)

        async def ask() -> list[Trial]:
            reserve = self._reserve_usd(cells)
            batch = waiting[: 1 if reserve is None else cells.concurrency]
            del waiting[: len(batch)]
            return [Trial(self._request.champion, item, reserve) for item in batch]

        tried = 0
        async for result in cells.measure(ask):  # Each is judged at once, or the trials would take all the money.
            await cells.score_guardrails([(result.trial.combo, str(result.trial.item))])
            tried += 1
        return tried

    def _today(self, record: TrialRecord) -> Measured | None:
        return as_of_today(record, self._request.settings, self._plan)

    def _reserve_usd(self, cells: SearchCells) -> float | None:
        """Estimates a trial's cost, from today's trials once there are some, as the cost may be what has changed."""
        for records in (cells.store.records, self._baselines.values()):
            if costs := [known.cost_usd for record in records if (known := self._today(record))]:
                return _COST_MARGIN * fmean(costs)
        return None

    async def _find_shifts(
        self, repeats: Sequence[TrialRecord], cells: SearchCells, target: GatewayTarget
    ) -> tuple[Shift, ...]:
        """Compares recent repeats with their baselines. Older repeats join the baseline, which evens out luck."""
        numbers = sorted({self._request.number, *(record.repeat for record in repeats)}, reverse=True)[:POOLED]
        pooled = [record for record in repeats if record.repeat in numbers]
        references = {record.item_hash: [self._baselines[record.item_hash]] for record in pooled}
        for record in sorted(repeats, key=lambda record: record.finished_at):
            if record.repeat not in numbers and record.item_hash in references:
                references[record.item_hash].append(record)

        names = [*self._plan.guardrails]
        for records in references.values():  # A search may have left the baselines without named scores.
            records[0] = await cells.with_named_scores(records[0])

        async def figures(record: TrialRecord) -> list[float]:
            if self._plan.scorer and not self._today(record):
                record = (await target.score(record, self._plan.items[record.item_hash], cells.store.write)).record
            named = self._plan.named_scores(record)
            return [*self._figures(record), *(nan if (score := named.get(name)) is None else score for name in names)]

        rows = {item: row for row, item in enumerate(references)}
        kinds = len(KINDS)
        earlier, recent = (np.full((kinds + len(names), len(rows), runs), nan) for runs in (1 + POOLED, len(numbers)))
        for item, records in references.items():
            for run, record in enumerate(records[: 1 + POOLED]):
                earlier[:, rows[item], run] = await figures(record)
        for record in pooled:
            recent[:, rows[record.item_hash], numbers.index(record.repeat)] = await figures(record)
        starts = [min((r.finished_at for r in pooled if r.repeat == number), default=inf) for number in numbers]
        drops = (
            guardrail_shift(name, self._plan.max_drops[name], earlier[at], recent[at], starts)
            for at, name in enumerate(names, kinds)
        )
        return (*find_shifts(earlier[:kinds], recent[:kinds], starts), *filter(None, drops))

    def _figures(self, record: TrialRecord) -> list[float]:
        """In the order of `KINDS`. Tokens are priced as uncached: a search warms caches that a recheck finds cold."""
        known, settings = self._today(record), self._request.settings
        nano = sum(settings.nanodollars(call.model, call.usage.uncached()) for call in record.usage)
        ran_here = [record.latency_s, float(record.status == "failed")] if record.status != "imported" else [nan, nan]
        return [known.score if known else nan, nano / NANO if record.usage else nan, *ran_here]
