"""Measure per-segment champions on a simulated eval set, beside the same set with no segments listed.

python benchmarks/segments_eval.py [--runs 100] [--cases alike ...] [--items 100]

Each of two segments has `--items` items with 0/1 scores, drawn apart for each combo. The real search and the real
decisions run until no search is left to take up. Only the trials are simulated, and there is no canary.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import asyncio
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random
from statistics import fmean
from typing import Any, NamedTuple, cast

from live_world import AGENT, START, settings_for
from segments import SEGMENTS, Case, drawn, grid

from rolecast.config.prices import NANO
from rolecast.config.settings import Combo, Settings
from rolecast.controller.jobs.search.cells import SearchCells
from rolecast.controller.jobs.search.request import SearchRequest, SegmentChampion
from rolecast.controller.jobs.search.runner import SearchRunner
from rolecast.controller.rollout.findings import conclude_search
from rolecast.controller.rollout.schedule import start_search
from rolecast.controller.rollout.search_outcome import Findings
from rolecast.controller.rollout.segments import align_segments
from rolecast.controller.rollout.state import State, Transaction
from rolecast.controller.rollout.triggers import notice_changes
from rolecast.evaluator.datasets.items import Item
from rolecast.evaluator.scoring.scorers import load_scorer
from rolecast.evaluator.trials.budget import TrialBudget
from rolecast.evaluator.trials.engine import Attempt
from rolecast.evaluator.trials.plan import EvalPlan, item_hash
from rolecast.store.plans import Event
from rolecast.store.trials import TrialRecord

TRIAL_NANO = NANO // 100
MOST_SEARCHES = 20


class SearchSimulation:
    """An agent's searches and what follows from them, and the target that simulates their trials."""

    database = None

    def __init__(
        self, settings: Settings, items: dict[str, int], chance: Callable[[Combo, str], float], seed: int
    ) -> None:
        """`items` has how many there are, by segment."""
        agent = settings.agents[AGENT]
        assert agent.eval
        self.settings, self.state, self.spent_nano = settings, State(agent.first_champion), 0
        self.events: list[Event] = []
        self._chance, self._seed, self._spec, self._records = chance, seed, agent.eval, {}
        made = (
            Item(f"{name} {at}", name, "", at, agent.segment_named(name))
            for name, count in items.items()
            for at in range(count)
        )
        by_hash = dict(sorted((item_hash(item), item) for item in made))
        self._plan = EvalPlan(agent.eval, by_hash, load_scorer("exact", settings.folder), "", [])
        self.decide(lambda transaction: notice_changes(transaction, "items"))

    def decide(self, decision: Callable[[Transaction], None]) -> None:
        transaction = Transaction(AGENT, self.settings, self.state, START)
        decision(transaction)
        align_segments(transaction)
        self.events += transaction.events

    def search(self) -> bool:
        """Whether there was one to run."""
        self.decide(lambda transaction: start_search(transaction, 0.0))
        if self.state.search is None:
            return False
        findings = asyncio.run(self._find())
        self.decide(lambda transaction: conclude_search(transaction, findings, self._spec.budget_usd))
        return True

    async def run(self, combo: Combo, item: Item, save: Callable[[TrialRecord], None]) -> Attempt[TrialRecord]:
        score = float(Random(f"{self._seed} {item.id} {combo}").random() < self._chance(combo, item.input))
        self.spent_nano += TRIAL_NANO
        result = (score, None, self._plan.scorer_hash(item), (), TRIAL_NANO, 1.0, START)
        save(record := TrialRecord(AGENT, "", combo, item.id, item_hash(item), 1, "", "answered", "", *result))
        return Attempt(record, "answered")

    async def score(self, record: TrialRecord, *_: object) -> Attempt[TrialRecord]:
        return Attempt(record, "answered", record.score)

    async def _find(self) -> Findings:
        async def spent() -> int:
            return self.spent_nano

        state = self.state
        segments = {
            name: SegmentChampion(its.state.champion, (*its.state.barred,), its.is_own)
            for name, its in state.segments.items()
        }
        request = SearchRequest(
            self.settings, AGENT, self._seed, 1, state.champion, (*state.barred,), "", "", segments=segments
        )
        budget = TrialBudget(round(self._spec.budget_usd * NANO), self.spent_nano, judged=False)
        cells = SearchCells(self.settings, self._plan, self._records, cast(Any, self), budget, spent)
        return await SearchRunner(request, self._plan, cells, budget).run()


def crossed(gap: float, _: Random) -> Case:
    return grid("ab", 2, lambda _: 0.9 - gap, billing={"aa": 0.9}, technical={"ab": 0.9})


CASES: dict[str, Callable[[Random], Case]] = {
    **{f"four combos, crossed by {points}": partial(crossed, points / 100) for points in (10, 20, 30)},
    "alike: four combos tie": lambda _: grid("ab", 2, lambda _: 0.7),
    "alike: the champion leads by 10": lambda _: grid("ab", 2, lambda arm: 0.8 if arm == ("a", "a") else 0.7),
    "alike: another leads by 20": lambda _: grid("ab", 2, lambda arm: 0.9 if arm == ("a", "b") else 0.7),
    "alike: nine combos": partial(drawn, differ=False, poor_start=True),
}


class Run(NamedTuple):
    score: float
    """Of the final champions."""
    split: bool
    waits: bool
    """A segment's challenger is left for a live test or a person."""
    spent: float
    searches: int


def simulate(case: Case, items: int, budget_usd: float, seed: int, listed: bool) -> Run:
    def chance(combo: Combo, segment: str) -> float:
        return case.means[segment][tuple(combo[role] for role in case.roles)]

    spec = {"dataset": "items.csv", "run": "agent", "budget_usd": budget_usd}
    settings = settings_for(case.roles, eval=spec, guard={"sessions": 0}, segments=SEGMENTS if listed else ())
    simulation = SearchSimulation(settings, dict.fromkeys(SEGMENTS, items), chance, seed)
    searches = sum(simulation.search() for _ in range(MOST_SEARCHES))
    segments = {name: simulation.state.segments[name].state if listed else simulation.state for name in SEGMENTS}
    split = any(event.kind == "promoted" and "segment" in event.detail for event in simulation.events)
    waits = listed and any(segment.challenge for segment in segments.values())
    score = fmean(chance(segment.champion, name) for name, segment in segments.items())
    return Run(score, split, waits, simulation.spent_nano / NANO, searches)


def pair(name: str, items: int, budget_usd: float, seed: int) -> tuple[Run, Run]:
    case = CASES[name](Random(f"case {seed}"))
    return simulate(case, items, budget_usd, seed, True), simulate(case, items, budget_usd, seed, False)


def summary(runs: list[tuple[Run, Run]]) -> str:
    ours, plain = (Run(*map(fmean, zip(*(run[side] for run in runs), strict=True))) for side in (0, 1))
    return (
        f"scores {ours.score:.1%} (no segments: {plain.score:.1%}); {ours.split:.0%} of runs split, and "
        f"{ours.waits:.0%} leave a segment's challenger unproven; spend {ours.spent / plain.spent:.2f}x; "
        f"at most ${max(run.spent for run, _ in runs):.2f} and {max(run.searches for run, _ in runs)} starts"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cases", nargs="+", default=[""], help="parts of their names")
    parser.add_argument("--items", type=int, default=100)
    parser.add_argument("--budget-usd", type=float, default=50, help="a trial costs a cent")
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    with ProcessPoolExecutor(options.jobs) as pool:
        for name in CASES:
            if any(part in name for part in options.cases):
                runs = pool.map(partial(pair, name, options.items, options.budget_usd), range(options.runs))
                print(f"{name}: {summary(list(runs))}", flush=True)


if __name__ == "__main__":
    main()
