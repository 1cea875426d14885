"""The steps of a search: find the best combo, compare it with the champion, then do the same for each segment."""

import asyncio
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from msgspec.structs import astuple, replace

from ....bandit import Estimate, Objective, Search, Trial
from ....config.prices import NANO
from ....config.rules import Rulebook
from ....config.settings import Combo, combo_key
from ....evaluator.trials.blame import OUT_OF_BUDGET, Fault
from ....evaluator.trials.budget import TrialBudget
from ....evaluator.trials.engine import Ask
from ....evaluator.trials.plan import EvalPlan
from ....evaluator.trials.screening import Screening
from ....evaluator.trials.starvation import Starved
from ...rollout.search_outcome import Findings
from ...rollout.state import Comparison, Measured, SetAside
from .cells import SearchCells
from .comparison import MOST_COMPARED, compare, is_cut_short
from .contenders import contenders, neighbours
from .guardrails import Drops, NamedScores, broken_guardrail, drops_of, with_guardrails, without
from .request import SearchRequest
from .segments import SegmentSearch
from .soundness import SoundnessCheck, are_all_right, has_crashed

_ROUNDS = 4
_MOST_SET_ASIDE = 200
_SEGMENTS_SHARE = 0.2
_COST_MARGIN = 1.1
_COMPARISON_SHARE = 0.8
_SHORT_OF_MONEY = "The budget ran out before every combo had its chance, so a larger `eval.budget_usd` may help too."
_TRIES_TO_FINISH = 2
_LEAST_TRIALS_OF_A_SEGMENT = 20


class SearchRunner:
    """Runs one search on an agent's eval set, and gives its findings."""

    def __init__(self, request: SearchRequest, plan: EvalPlan, cells: SearchCells, budget: TrialBudget) -> None:
        self._request = request
        self._cells = cells
        self._budget = budget
        self._agent = agent = request.settings.agents[request.agent]
        self._objective = Objective(**agent.objective.terms())
        self._by_segment: dict[str | None, list[str]] = {}
        for key, item in plan.items.items():
            self._by_segment.setdefault(item.segment, []).append(key)
        with_own_champion = [name for name, segment in request.segments.items() if segment.is_own]
        apart = {key for name in with_own_champion for key in self._by_segment.get(name, ())}
        self._served = {key: item for key, item in plan.items.items() if key not in apart} or plan.items
        """The items that the agent's own champion is chosen on."""
        self._compared_items = [*self._served][:MOST_COMPARED]
        self._batch_size = plan.spec.concurrency
        self._set_aside: dict[str, SetAside] = {}
        self._search = self._whole = self._new_search(agent.rulebook)
        """The first leaves out the combos that are set aside. The second can estimate any combo."""
        self._screening = Screening(self._search, agent.rulebook.each(), [*self._served])
        self._soundness = SoundnessCheck(request.settings, plan, cells)
        self._lost: dict[tuple[str, str], Fault] = {}
        """By combo key and item: why a trial of this search ended without a score."""

    def _new_search(self, rulebook: Rulebook) -> Search:
        models = {key: self._request.settings.models[key] for keys in rulebook.roles.values() for key in keys}
        return Search(
            rulebook.roles,
            self._served,
            prices={key: (float(each.price.base.input), float(each.price.base.output)) for key, each in models.items()},
            seed=self._request.number,
            rules={"same": rulebook.same, "different": rulebook.different, "forbid": rulebook.forbid},
            families={key: each.family for key, each in models.items()},
            batch_size=self._batch_size,
            **self._agent.objective.terms(),
        )

    async def run(self) -> Findings:
        await self._cells.score_again()
        self._tell_stored()
        if not any(self._by_segment):
            return self._with_totals(await self._choose())
        kept = round(_SEGMENTS_SHARE * self._budget.budget)
        self._budget.budget -= kept
        findings = await self._choose()
        self._budget.budget += kept
        if findings.flaw and await self._soundness.flawed(self._soundness.records(self._cells.items)):
            return self._with_totals(findings)
        search = SegmentSearch(self._request, self._by_segment, self._cells, self._budget, findings.set_aside)
        segments = await search.run(self._compare_in_segment)
        for name, found in segments.items():
            records = self._soundness.records(self._by_segment[name])
            if not found.flaw and len(records) >= _LEAST_TRIALS_OF_A_SEGMENT and not are_all_right(records):
                segments[name] = await self._soundness.flawed(records) or found
        return self._with_totals(replace(findings, segments=segments))

    def _tell_stored(self) -> None:
        for record in self._cells.store.records:
            is_wanted = record.item_hash in self._served and combo_key(record.combo) not in self._set_aside
            if is_wanted and (known := self._cells.known(record.combo, record.item_hash)):
                self._search.tell(record.combo, record.item_hash, *astuple(known))
                self._screening.tell(record.combo, record.item_hash, known.score, failed=has_crashed(record))

    async def _choose(self) -> Findings:
        """Explores, and compares the best combo with the champion, until the comparison leaves the best in place."""
        champion, items = self._request.champion, self._compared_items
        stop_reason, best, comparison = None, None, None
        rounds = 0
        while rounds < _ROUNDS:
            short_of_money = comparison is not None and comparison.items < len(items)
            if best is None or (stop_reason == "budget" and not short_of_money):
                stop_reason = await self._explore()
            if self._screening.has_found_a_flaw:
                break
            best, comparison = self._best(), None
            if best and best != champion:
                comparison = await self._compare(best, champion, items)
            if await self._sets_aside(best):
                best, comparison = None, None
                continue
            # The comparison adds evidence, and a winner picked from many often looks worse with more of it.
            if best is None or (stop_reason != "budget" if best == champion else self._best() == best):
                break
            rounds += 1
        records = self._soundness.records(self._served)
        if flawed := await self._soundness.flawed(records):
            only = champion if self._agent.combos == 1 else None
            flawed = replace(flawed, best=only, estimate=_measured(self._whole.estimate(champion)))
            if stop_reason == "budget":
                return replace(flawed, stop_reason=stop_reason, problem=f"{flawed.problem} {_SHORT_OF_MONEY}")
            return replace(flawed, stop_reason="uninformative")
        was_run = (last := self._best()) == best
        if not was_run:
            best, comparison = last, self._comparison(last, champion, items, 1) if last and last != champion else None
        if best is None and self._request.to_succeed and self._set_aside:  # The champion needs a successor even so.
            best = min(self._set_aside.values(), key=lambda each: each.guardrail.drop or 0.0).combo
        found = Findings(best)
        if best and best != champion:
            found = await self._checked(best, champion, items, comparison, was_run=was_run)
        estimate = _measured(self._whole.estimate(found.best)) if found.best else None
        return replace(
            found,
            estimate=estimate,
            stop_reason="budget" if self._cells.guardrails.ran_out_of_money else stop_reason,
            set_aside=tuple(self._set_aside.values()),
            contenders=self._contenders(best),
            too_easy=are_all_right(records) and self._agent.combos > 1,
        )

    async def _sets_aside(self, best: Combo | None) -> bool:
        """Takes the combos that break a guardrail out of the search, and says whether `best` is one of them.

        The judge is paid only for `best` and the champion. The others go by the scores that are free or stored.
        """
        if not self._agent.guardrails or best is None or len(self._set_aside) >= _MOST_SET_ASIDE:
            return False
        champion, items, records = self._request.champion, self._compared_items, self._cells.store.records
        await self._cells.score_guardrails(((each.combo, each.item_hash) for each in records), pays=False)
        await self._cells.score_guardrails((combo, item) for item in items for combo in (best, champion))
        for key, combo in {combo_key(each.combo): each.combo for each in records}.items():
            if key not in self._set_aside and (combo != champion or self._request.to_succeed):
                drops = self._drops(combo, champion, items)
                if broken := broken_guardrail(drops, self._agent, is_early=combo != best):
                    self._set_aside[key] = SetAside(combo, broken)
        if combo_key(best) not in self._set_aside:
            return False
        rulebook = without(self._agent.rulebook, [each.combo for each in self._set_aside.values()])
        if rulebook.first():
            self._search = self._new_search(rulebook)
            self._screening = Screening(self._search, rulebook.each(), [*self._served])
            self._tell_stored()
        return True

    def _drops(self, challenger: Combo, champion: Combo, items: Sequence[str], tests: int = 1) -> Drops:
        def scores(combo: Combo) -> NamedScores:
            return {item: self._cells.named_scores(combo, item) for item in items if self._agent.guardrails}

        against = (champion == self._request.champion and self._request.to_succeed) or scores(champion)
        return drops_of(self._agent, scores(challenger), against, tests * (self._agent.combos - 1))

    async def _compare_in_segment(self, challenger: Combo, champion: Combo, items: Sequence[str]) -> Findings:
        comparison = await self._compare(challenger, champion, items, tests := len(self._agent.segments))
        if broken := broken_guardrail(self._drops(challenger, champion, items, tests), self._agent):
            return Findings(set_aside=(SetAside(challenger, broken),))
        return await self._checked(challenger, champion, items, comparison, was_run=True)

    async def _checked(
        self, challenger: Combo, champion: Combo, items: Sequence[str], comparison: Comparison | None, *, was_run: bool
    ) -> Findings:
        """Gives findings with the comparison, unless faults cut it short or its scores cannot tell the two apart."""
        sides = (challenger, champion)
        unknown = [(combo_key(c), item) for item in items for c in sides if not self._cells.known(c, item)]
        lost = {cell: self._lost[cell] for cell in unknown if cell in self._lost}
        was_stopped = self._cells.problem and (self._cells.has_given_up or not was_run)
        if missing := len({item for _, item in (unknown if was_stopped else lost)}):
            is_early = self._request.attempt < _TRIES_TO_FINISH and any(fault.may_pass for fault in lost.values())
            is_starved = any(isinstance(fault, Starved) for fault in lost.values())
            comparison = comparison and replace(comparison, missing=missing)
            if comparison is None or is_cut_short(comparison, is_starved=is_starved, may_finish=is_early):
                reason = next((fault.reason for fault in lost.values()), self._cells.problem)
                problem = f"{missing} of the {len(items)} items to compare on have no score, because {reason}"
                return Findings(challenger, problem=problem, flaw="cut_short")
        if comparison is None:
            return Findings(challenger)
        records = self._soundness.records(items, sides)
        if flawed := await self._soundness.flawed(records):
            return flawed
        return Findings(challenger, comparison=replace(comparison, too_easy=are_all_right(records)))

    async def _explore(self) -> str | None:
        """Runs what the bandit asks for, keeping money back for the comparison, and gives the reason for stopping."""
        most_kept = self._budget.left_usd / 2
        asked = 0

        def ask() -> list[Trial]:
            nonlocal asked
            leaders = [self._request.champion, *filter(None, [self._search.best])]
            kept = min(most_kept, sum(self._missing_usd(combo) for combo in leaders) * _COST_MARGIN)
            self._search.budget_usd = self._search.spent_usd + max(0.0, self._budget.left_usd - kept)
            trials = self._screening.ask()
            asked += len(trials)
            return trials

        told = await self._measure(lambda: asyncio.to_thread(ask))
        return "budget" if told < asked and not self._cells.problem else self._search.stop_reason

    async def _measure(self, ask: Ask) -> int:
        """Tells the bandit each result, and gives their number."""
        told = 0
        async for result in self._cells.measure(ask):
            combo, item = result.trial.combo, str(result.trial.item)
            if item in self._served:
                known = self._cells.known(combo, item)
                told_of = astuple(known) if known else (None, result.paid_nano / NANO or None)
                for search in {self._whole, self._whole if combo_key(combo) in self._set_aside else self._search}:
                    search.tell(combo, item, *told_of)
                record = self._cells.store.find(combo, item)
                self._screening.tell(combo, item, known and known.score, failed=bool(record and has_crashed(record)))
            if (fault := result.attempt.fault) and fault != OUT_OF_BUDGET:
                self._lost[combo_key(combo), item] = fault
            told += 1
        return told

    def _best(self) -> Combo | None:
        """The objective's choice, among the combos that may be promoted."""
        best = self._search.best
        if best is None or self._may_serve(best):
            return best
        allowed = [estimate for estimate in self._search.estimates() if self._may_serve(estimate.combo)]
        chosen = self._objective.choose({at: (e.score, e.cost_usd, e.latency_s) for at, e in enumerate(allowed)})
        return None if chosen is None else allowed[chosen].combo

    def _may_serve(self, combo: Combo) -> bool:
        return self._request.may_serve(combo) and combo_key(combo) not in self._set_aside

    def _trial_usd(self, combo: Combo) -> float:
        return (self._whole.estimate(combo).cost_usd or 0.0) + self._budget.judge_usd

    def _missing_usd(self, combo: Combo) -> float:
        cells, items = self._cells, self._compared_items
        unrun, unjudged = (
            sum(not has(combo, item) for item in items) for has in (cells.store.find, cells.named_scores)
        )
        return self._trial_usd(combo) * unrun + cells.guardrails.trial_usd * unjudged

    async def _compare(
        self, challenger: Combo, champion: Combo, items: Sequence[str], tests: int = 1
    ) -> Comparison | None:
        """Runs both on the items in their fixed order, as far as the money goes. No score decides where that ends.

        This is one of `tests` comparisons that share their chance of an error. It runs nothing if the stored answers
        leave no doubt that the challenger breaks a guardrail.
        """
        sides = (challenger, champion)
        cells = [(combo, item) for item in items for combo in sides]
        await self._cells.score_guardrails(cells)
        if broken_guardrail(self._drops(challenger, champion, items), self._agent, is_early=True):
            return self._comparison(challenger, champion, items, tests)
        missing = [cell for cell in cells if not self._cells.known(*cell)]
        prices = {combo_key(combo): self._trial_usd(combo) + self._cells.guardrails.trial_usd for combo in sides}
        totals = list(accumulate(prices[combo_key(combo)] for combo, _ in missing))
        if totals and totals[-1] > self._budget.left_usd:
            # Some is kept for another challenger, in case this one does not hold up. The champion's cells serve both.
            del missing[max(2, bisect_right(totals, _COMPARISON_SHARE * self._budget.left_usd)) :]

        async def ask() -> list[Trial]:
            reserves = {combo_key(combo): self._reserve_usd(combo, items) for combo in sides}
            batch = missing[: 4 * self._cells.concurrency if None not in reserves.values() else 1]
            del missing[: len(batch)]
            return [Trial(combo, item, reserves[combo_key(combo)]) for combo, item in batch]

        await self._measure(ask)
        await self._cells.score_guardrails(cells)
        return self._comparison(challenger, champion, items, tests)

    def _reserve_usd(self, combo: Combo, items: Sequence[str]) -> float | None:
        costs = [known.cost_usd for item in items if (known := self._cells.known(combo, item))]
        if costs:
            return max(costs) * (1 + 2 / len(costs))
        guess = self._whole.estimate(combo).cost_usd
        return None if guess is None else 3 * guess

    def _comparison(self, challenger: Combo, champion: Combo, items: Sequence[str], tests: int) -> Comparison | None:
        pairs: list[tuple[Measured, Measured]] = []
        for item in items:
            ours, theirs = self._cells.known(challenger, item), self._cells.known(champion, item)
            if ours and theirs:
                pairs.append((ours, theirs))
        if not pairs:
            return None
        found = compare(pairs, self._objective, self._agent.margin, tests * (self._agent.combos - 1), len(items))
        return with_guardrails(found, self._drops(challenger, champion, items, tests), self._agent)

    def _with_totals(self, findings: Findings) -> Findings:
        records = [record for record in self._cells.store.records if record.score is not None]
        own = [record for record in records if record.search_id == self._request.search_id]
        if (top := self._search.best) and not self._request.may_serve(top):
            findings = replace(findings, barred_best=top, barred_estimate=_measured(self._search.estimate(top)))
        return replace(
            findings,
            trials=len(own),
            reused=len(records) - len(own),
            failed=sum(record.status == "failed" for record in own),
            unmeasured=self._cells.faults.unscored,
            spent_usd=self._budget.spent / NANO,
            problem=self._problem(findings),
            stop_reason="starved" if self._cells.faults.starved else findings.stop_reason,
        )

    def _problem(self, findings: Findings) -> str | None:
        """A fault that lasted to the end is the cause of a comparison that was cut short, and so is named instead."""
        if findings.flaw in (None, "cut_short"):
            return self._cells.problem or findings.problem or self._cells.guardrails.problem
        if findings.flaw == "failing" or not self._cells.problem:
            return findings.problem
        return f"{findings.problem} Some trials could not be measured: {self._cells.problem}"

    def _contenders(self, best: Combo | None) -> tuple[Combo, ...]:
        measured = [estimate for estimate in self._search.estimates() if self._may_serve(estimate.combo)]
        if not measured:
            return ()
        # During an outage, an untried combo may be one that cannot answer at all.
        near = () if self._cells.problem else neighbours(self._agent.rulebook, best or measured[0].combo)
        tried = {combo_key(estimate.combo) for estimate in measured}
        untried = (self._search.estimate(c) for c in near if combo_key(c) not in tried and self._may_serve(c))
        found = contenders(measured, untried, self._objective, len(self._served))
        return () if found == (self._request.champion,) else found


def _measured(estimate: Estimate) -> Measured:
    return Measured(estimate.score, estimate.cost_usd or 0.0, estimate.latency_s or 0.0)
