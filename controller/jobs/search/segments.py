"""After the search for the agent's own champion, looks for a better one on each segment's items."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from random import Random

from msgspec.structs import replace

from ....bandit import Trial
from ....bandit.allocation import pool_of
from ....bandit.models.live import ModelTuple, Observed
from ....bandit.stats.sequential import Moments
from ....config.settings import Combo, combo_key
from ....evaluator.trials.budget import TrialBudget
from ....evaluator.trials.engine import ask_once
from ...exploration.pool import CandidatePool, arm_of, combo_of, fullest, live_posterior_of
from ...rollout.search_outcome import Findings
from ...rollout.state import Measured, SetAside
from .cells import SearchCells
from .comparison import MOST_COMPARED
from .request import SearchRequest

_ROUNDS = 40
_EXPLORATION_SHARE = 0.25
"""Of what the trials so far cost, for combos that are not yet seen to be better in a segment."""
_MIN_CHANCE, _MIN_CHANCE_WITH_OWN_CHAMPION, _MIN_CHANCE_TO_CONTEND = 0.15, 0.03, 0.01
_BATCH_SIZE = 12
_MOST_CONTENDERS = 15

Compare = Callable[[Combo, Combo, Sequence[str]], Awaitable[Findings]]
"""Runs a challenger and a champion on some items, and gives their comparison or the flaw that it has."""


class SegmentSearch:
    """Explores within each segment, then compares the segment's leader with its champion."""

    def __init__(
        self,
        request: SearchRequest,
        items: Mapping[str | None, Sequence[str]],
        cells: SearchCells,
        budget: TrialBudget,
        set_aside: Sequence[SetAside] = (),
    ) -> None:
        """`items` has the hashes by segment. What the agent's search has `set_aside` is out in every segment."""
        self._set_aside = {name: [*set_aside] for name in items}
        self._request, self._items, self._cells, self._budget = request, items, cells, budget
        self._agent = request.settings.agents[request.agent]
        self._random = Random(request.number)
        self._served = [0 if name and request.segments[name].is_own else len(its) for name, its in items.items()]

    async def run(self, compare: Compare) -> dict[str, Findings]:
        await self._explore()
        pools = await asyncio.to_thread(self._pools)
        return {name: await self._choose(name, pool, compare) for name, pool in pools.items()}

    async def _choose(self, name: str, pool: CandidatePool, compare: Compare) -> Findings:
        """Goes on to the segment's next best for as long as its leader breaks a guardrail."""
        found = await self._conclude(name, pool, compare)
        while found.set_aside:
            self._set_aside[name] += found.set_aside
            await self._explore()
            found = await self._conclude(name, (await asyncio.to_thread(self._pools))[name], compare)
        return replace(found, set_aside=tuple(self._set_aside[name]))

    async def _explore(self) -> None:
        """Tries each segment's likeliest combos, round by round, until a round measures nothing."""
        known = (self._cells.known(record.combo, record.item_hash) for record in self._cells.store.records)
        room_usd = _EXPLORATION_SHARE * sum(each.cost_usd for each in known if each)
        for _ in range(_ROUNDS):
            trials = {}
            for name, pool in (await asyncio.to_thread(self._pools)).items():
                is_own = self._request.segments[name].is_own
                for trial, usual_usd in self._next_trials(name, pool):
                    if is_own or usual_usd <= room_usd:
                        trials[combo_key(trial.combo), trial.item] = trial
                        room_usd -= 0 if is_own else usual_usd
            results = [result async for result in self._cells.measure(ask_once([*trials.values()]))]
            if all(result.attempt.score is None for result in results):
                return

    async def _conclude(self, name: str, pool: CandidatePool, compare: Compare) -> Findings:
        segment, leader, beliefs = self._request.segments[name], pool.leader(), pool.posterior.beliefs
        likely = sorted(
            (arm for arm in beliefs if beliefs[arm].chance >= _MIN_CHANCE_TO_CONTEND), key=lambda a: -beliefs[a].chance
        )
        contenders = tuple(combo_of(self._agent, arm) for arm in likely[:_MOST_CONTENDERS])
        if leader is None or not (segment.is_own or pool.is_special(leader, self._others(name))):
            return Findings(contenders=contenders)
        found = await compare(leader.combo, segment.champion, self._items[name][:MOST_COMPARED])
        if found.best is None:
            return found
        estimate = Measured(leader.score, leader.cost_usd, leader.latency_s)
        return replace(found, estimate=estimate, contenders=contenders)

    def _next_trials(self, name: str, pool: CandidatePool) -> Iterator[tuple[Trial, float]]:
        """For the likeliest combos that have items left, and the champion beside them. Each with its usual cost."""
        segment, beliefs = self._request.segments[name], pool.posterior.beliefs
        least = _MIN_CHANCE_WITH_OWN_CHAMPION if segment.is_own else _MIN_CHANCE
        champion = arm_of(self._agent, segment.champion)
        for arm in sorted(beliefs, key=lambda arm: -beliefs[arm].chance)[:3]:
            if arm == champion or beliefs[arm].chance < least:
                continue
            sides = [(combo_of(self._agent, side), beliefs[side].cost_usd) for side in (arm, champion)]
            missing = [
                (*side, item) for item in self._items[name] for side in sides if not self._cells.known(side[0], item)
            ]
            for combo, usd, item in missing[:_BATCH_SIZE]:
                yield Trial(combo, item, 3 * usd or None), usd + self._budget.judge_usd

    def _pools(self) -> dict[str, CandidatePool]:
        request, agent, groups = self._request, self._agent, self._groups()
        offered = pool_of(agent.rulebook, fullest(groups), lambda arm: agent.offers(combo_of(agent, arm)), self._random)
        posterior = live_posterior_of(request.settings, agent, groups, set(offered))
        pools = {}
        for name in filter(None, self._items):
            out = {arm_of(agent, each.combo) for each in self._set_aside[name]}
            allowed = (arm for arm in offered if arm not in out and request.may_serve(combo_of(agent, arm), name))
            arms = [*dict.fromkeys([arm_of(agent, request.segments[name].champion), *allowed])]
            pools[name] = CandidatePool(
                agent, posterior, groups, arms, [name == each for each in self._items], self._random
            )
        return pools

    def _groups(self) -> list[dict[ModelTuple, Observed]]:
        groups = [
            defaultdict[ModelTuple, Observed](lambda: Observed(Moments(), Moments(), Moments())) for _ in self._items
        ]
        group_of = {item: group for group, items in zip(groups, self._items.values(), strict=True) for item in items}
        for record in self._cells.store.records:
            if known := self._cells.known(record.combo, record.item_hash):
                observed = group_of[record.item_hash][arm_of(self._agent, record.combo)]
                observed.score.add(known.score)
                observed.cost_usd.add(known.cost_usd)
                observed.latency_s.add(known.latency_s)
        return [*map(dict, groups)]

    def _others(self, name: str) -> list[float]:
        return [0 if each == name else count for each, count in zip(self._items, self._served, strict=True)]
