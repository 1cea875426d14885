"""Runs one search or recheck, in the child process that `SearchJob` starts."""

import asyncio
import math
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress

import msgspec

from ....config.errors import InputError
from ....config.prices import NANO
from ....evaluator.trials.budget import TrialBudget
from ....evaluator.trials.plan import EvalPlan, load_plan
from ....evaluator.trials.reuse import ReusePolicy, changes_of
from ....evaluator.trials.runner import GatewayTarget
from ....store.db.database import Database
from ....store.queries.fingerprints import load_fingerprints
from ....store.searches import SearchRecord, budget_and_spend, find_search, finish_search
from ....store.trials import load_trials, save_trials
from ...rollout.search_outcome import Findings, SearchOutcome
from ..child import Listener
from .cells import SearchCells
from .recheck import RecheckRunner
from .request import SearchRequest
from .runner import SearchRunner
from .stored import baselines, new_evidence, still_valid
from .versions import with_version_check

_Sleep = Callable[[float], Awaitable[None]]


def run_search(
    request: SearchRequest,
    database: Database,
    clock: Callable[[], float],
    listen: Listener,
    sleep: _Sleep = asyncio.sleep,
) -> None:
    """Runs the search, and stores its findings unless it was stopped before its end."""
    if findings := asyncio.run(_search(request, database, clock, listen, sleep)):
        record = _record(request, database)
        findings = msgspec.structs.replace(
            findings, reused_calls=record.reused_calls, saved_usd=record.reused_nano / NANO
        )
        finish_search(
            database, request.search_id, msgspec.json.encode(SearchOutcome(request.terms, findings)).decode(), clock()
        )


async def _search(
    request: SearchRequest, database: Database, clock: Callable[[], float], listen: Listener, sleep: _Sleep
) -> Findings | None:
    """None if it was stopped before its end."""
    budget, spent = budget_and_spend(database, request.search_id)
    try:
        plan = load_plan(request.settings, request.agent)
    except InputError as error:
        return Findings(problem=str(error), spent_usd=spent / NANO)
    assert plan, "searches are started only for agents with an eval"
    oldest = _oldest(request, plan, database)
    reuse = _reuse(request, plan, database, oldest)
    runner = GatewayTarget(
        request.settings, request.agent, plan, database, request.search_id, request.gateway_url, clock, reuse
    )
    trial_budget = TrialBudget(budget, spent, judged=plan.scorer is None)

    async def read_spend() -> int:
        return (await asyncio.to_thread(budget_and_spend, database, request.search_id))[1]

    stored = load_trials(database, request.agent)
    imported = new_evidence(stored, request.settings, request.agent, plan, clock())
    valid = still_valid([*stored, *imported], request.settings, request.agent, plan, request.stale, oldest)
    records, adopted = baselines(valid)
    save_trials(database, [*imported, *adopted])
    if request.recheck:
        recheck = RecheckRunner(request, plan, stored, valid, records)
        cells = SearchCells(
            request.settings, plan, recheck.begun, runner, trial_budget, read_spend, recheck.repeats, sleep=sleep
        )
        work = asyncio.create_task(recheck.run(cells, runner, trial_budget))
    else:
        cells = SearchCells(request.settings, plan, records, runner, trial_budget, read_spend, sleep=sleep)
        search = SearchRunner(request, plan, cells, trial_budget).run
        work = asyncio.create_task(with_version_check(request, plan, stored, cells, search))
    loop = asyncio.get_running_loop()

    def finish_up() -> None:
        cells.stopping = True

    def abort() -> None:
        with suppress(RuntimeError):  # The loop has closed already.
            loop.call_soon_threadsafe(work.cancel)

    threading.Thread(target=listen, args=(finish_up, abort), daemon=True).start()
    try:
        findings = await work
    except asyncio.CancelledError:
        return None
    finally:
        await runner.close()
    return None if cells.stopping else findings


def _record(request: SearchRequest, database: Database) -> SearchRecord:
    record = find_search(database, request.agent, request.number)
    assert record, "a search's record is opened before its process starts"
    return record


def _oldest(request: SearchRequest, plan: EvalPlan, database: Database) -> float:
    """Age is counted at the search's first start, so that resuming drops no more. A recheck needs the old trials."""
    if plan.spec.max_age is None or request.recheck:
        return -math.inf
    return _record(request, database).started_at - plan.spec.max_age


def _reuse(request: SearchRequest, plan: EvalPlan, database: Database, oldest: float) -> ReusePolicy | None:
    """A recheck is there to see what the models answer today."""
    if request.recheck or not plan.spec.reuse_calls:
        return None
    return ReusePolicy(oldest, changes_of(request.stale, load_fingerprints(database, request.agent)))
