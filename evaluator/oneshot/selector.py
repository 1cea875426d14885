"""`ModelSelector`: the whole search for one agent function, in one call."""

import asyncio
import os
import warnings
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from ...bandit import Search, Trial
from ...config.errors import InputError
from ...config.prices import dollars
from ...config.schema import ObjectiveEntry
from ...config.settings import Combo, combo_label, digest
from .capture import capturing
from .inputs import Dataset, PriceList, Prices, fingerprint, items_in, scorer_of
from .journal import Journal
from .selection import Selection
from .trials import Measurement, Trials

_PATIENCE = 16
"""If this many trials bring no score from a working agent, the fault is not a model's."""


class ModelSelector:
    """Finds the best model for each role of `agent(combo, input)`, a sync or async function that calls its providers.

    `models` maps each role to its candidates. `eval_fn(output, expected)` scores an answer from 0 to 1. `dataset` is a
    file, or a list of (input, expected) pairs or of dicts. Other keyword arguments go to `rolecast.bandit.Search`.
    """

    def __init__(
        self,
        agent: Callable[[dict[str, str], Any], Any],
        models: Mapping[str, Sequence[str]],
        eval_fn: Callable[[Any, Any], Any] | str,
        dataset: Dataset,
        *,
        prices: Prices | None = None,
        budget_usd: float | None = None,
        concurrency: int = 8,
        cache: bool | str | os.PathLike[str] = True,
        version: str = "",
        progress: bool = True,
        **search: Any,
    ) -> None:
        if not callable(agent):
            raise InputError("agent must be a function (combo, input) that returns its answer.")
        if not isinstance(models, Mapping):
            raise InputError("models must map each role to its candidates: {'solver': ['small', 'large']}.")
        if isinstance(concurrency, bool) or not isinstance(concurrency, int) or concurrency < 1:
            raise InputError(f"concurrency must be a whole number, 1 or more, not {concurrency!r}.")
        self._agent = agent
        self._models = models
        self._scorer = scorer_of(eval_fn)
        self._items = {item.id: item for item in items_in(dataset)}
        self._prices = PriceList(prices or {})
        self._budget_usd = budget_usd
        self._concurrency = concurrency
        self._cache = cache
        self._agent_hash = digest(fingerprint(agent), version)
        self._progress = progress
        self._options: dict[str, Any] = {"batch_size": concurrency} | search
        self._new_search({})  # Refuses wrong arguments before anything is spent.

    def select_best(self) -> Selection:
        """Runs the agent, and so spends money and runs its tools."""
        try:
            asyncio.get_running_loop()
        except RuntimeError:
            pass
        else:
            return _beside_the_running_loop(self.select_best_async)
        return asyncio.run(self.select_best_async())

    async def select_best_async(self) -> Selection:
        """The same on the caller's event loop, for an agent whose clients are bound to it."""
        known = {model: self._prices.find(model) for models in self._models.values() for model in models}
        search = self._new_search({m: (float(p.base.input), float(p.base.output)) for m, p in known.items() if p})
        journal = Journal(self._cache_path())
        trials = Trials(self._agent, self._agent_hash, self._scorer, self._prices, journal, self._concurrency)
        reused = trials.cached(self._offers, self._items.values())
        for measurement in reused:
            _tell(search, measurement)
        with capturing():
            try:
                fresh = await self._run(search, trials, proven=bool(reused))
            finally:
                await trials.close()
        if self._cache is True:
            journal.delete()
        _warn(fresh)
        stated = {
            name: self._options[name] for name in ObjectiveEntry.model_fields if self._options.get(name) is not None
        }
        # With no objective the highest score wins here, while the gateway's default is a tolerance.
        objective = stated if "tolerance" in stated else {"cost_weight": 0} | stated
        return Selection(search, self._models, self._items.values(), reused, fresh, self._prices, objective)

    def _new_search(self, prices: Mapping[str, tuple[float, float]]) -> Search:
        return Search(self._models, self._items, prices, budget_usd=self._budget_usd, **self._options)

    def _cache_path(self) -> Path | None:
        if self._cache is True:
            return Path.cwd() / ".rolecast" / f"{digest(self._agent_hash, self._models, list(self._items))}.jsonl"
        return Path.cwd() / self._cache if self._cache else None

    def _offers(self, combo: Combo) -> bool:
        return combo.keys() == self._models.keys() and all(combo[role] in self._models[role] for role in combo)

    async def _run(self, search: Search, trials: Trials, proven: bool) -> list[Measurement]:
        waiting: deque[Trial] = deque()
        running: set[asyncio.Task[Measurement]] = set()
        done: list[Measurement] = []
        paid = 0.0
        with _progress_bar(self._progress) as bar:
            line = bar.add_task("Starting", total=self._budget_usd)
            try:
                while True:
                    # Asking again before the last trials end keeps one slow trial from idling the others' places.
                    if not waiting and len(running) <= self._concurrency // 2:
                        self._limit(search, paid)
                        waiting += await asyncio.to_thread(search.ask)
                    while waiting and len(running) < self._concurrency and not self._overspent(paid):
                        trial = waiting.popleft()
                        running.add(asyncio.create_task(trials.measure(trial.combo, self._items[str(trial.item)])))
                    if not running:
                        break
                    ended, running = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
                    for measurement in await asyncio.gather(*ended):
                        _tell(search, measurement)
                        done.append(measurement)
                        paid += measurement.paid_usd
                        proven = proven or measurement.problem is None
                    if not proven and len(done) >= _PATIENCE:
                        break
                    last = combo_label(done[-1].combo)
                    bar.update(line, completed=paid, description=f"{len(done)} trials, {dollars(paid)}, now {last}")
            finally:
                for task in running:
                    task.cancel()
                await asyncio.gather(*running, return_exceptions=True)
        if done and not proven:
            problem = done[-1].problem
            cause = problem if isinstance(problem, BaseException) else None
            reason = repr(cause) if cause else getattr(problem, "reason", "")
            raise InputError(f"None of {len(done)} trials gave a scored answer. The last one: {reason}") from cause
        return done

    def _limit(self, search: Search, paid: float) -> None:
        """The search sees only the agent's cost, so its budget shrinks by the share that the scorer has taken."""
        if self._budget_usd is not None and paid > search.spent_usd > 0:
            search.budget_usd = self._budget_usd * search.spent_usd / paid

    def _overspent(self, paid: float) -> bool:
        return self._budget_usd is not None and paid > 0 and paid >= self._budget_usd


def _tell(search: Search, measurement: Measurement) -> None:
    cost = measurement.cost_usd if measurement.score is not None else measurement.paid_usd
    latency = measurement.run.latency_s if measurement.run else None
    search.tell(measurement.combo, measurement.item.id, measurement.score, cost or 0.0, latency)


def _progress_bar(wanted: bool) -> Progress:
    console = Console(stderr=True)
    columns = (BarColumn(20), TimeElapsedColumn(), TextColumn("{task.description}", markup=False))
    shown = wanted and (console.is_terminal or console.is_jupyter)
    return Progress(*columns, console=console, transient=True, disable=not shown)


def _warn(fresh: Sequence[Measurement]) -> None:
    runs = [measurement.run for measurement in fresh if measurement.run]
    if runs and not any(run.calls for run in runs):
        message = "No model call was seen, so every combo counts as free. Only calls through httpx or httpx2 are seen."
        warnings.warn(message, stacklevel=2)
    elif guessed := sum(call.estimated for run in runs for call in run.calls):
        warnings.warn(f"{guessed} calls reported no usage, so their tokens are estimated.", stacklevel=2)


def _beside_the_running_loop(select: Callable[[], Any]) -> Selection:
    """A notebook's loop is busy with this very call, so the search gets a loop and a thread of its own."""
    runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
    loop = runner.get_loop()
    task = loop.create_task(select())

    def run() -> Selection:
        with runner:
            return loop.run_until_complete(task)

    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(run).result()
        finally:
            if not task.done():
                loop.call_soon_threadsafe(task.cancel)
