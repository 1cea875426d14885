"""The target of the gateway's searches: it pins a session, runs the agent, and reads the session's calls."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import httpx

from ...config.schema import Judge
from ...config.settings import Candidate, Combo, Settings
from ...router.access import key_hash, new_trial_key
from ...router.metering.tracing import CallPurpose
from ...router.periodic import Scheduler
from ...router.reuse.rules import scope_of
from ...router.upstream.client import Upstream
from ...router.upstream.deployments import spread
from ...router.upstream.throttles import Throttles
from ...store.calls import Call, calls_of, save_calls
from ...store.db.database import Database
from ...store.pins import Lineup, Pin, PinStore, new_trial_session
from ...store.rate_limits import drop_waits, load_waits
from ...store.replies import drop_occurrences
from ...store.scores import report
from ...store.searches import open_calls
from ...store.sessions import session_row
from ...store.trials import Billed, LongOutput, TrialRecord, read_output
from ..datasets.items import Item
from ..scoring.judge import Verdict, ask_judge, cautious_cost, trial_record
from ..scoring.judge_input import JudgeInput
from ..scoring.scorers import Scorer
from ..scoring.unscored import Unscored
from .blame import Fault, blame
from .engine import Attempt
from .plan import EvalPlan, item_hash
from .reuse import ReusePolicy
from .session_budgets import breach_reason, budgets_mark, demand_of
from .starvation import starvation, starved_of
from .targets import Answered, Failed, TrialAccess, call_url, run_command, without_secrets
from .time_limit import time_waited

_POLLS, _POLL_S = 100, 0.05


class GatewayTarget:
    """Runs a command or a URL that calls its models through the gateway. Create and close it inside its event loop."""

    def __init__(
        self,
        settings: Settings,
        agent: str,
        plan: EvalPlan,
        database: Database,
        search_id: int,
        gateway_url: str,
        clock: Callable[[], float],
        reuse: ReusePolicy | None = None,
    ) -> None:
        self._reuse = reuse
        self._settings = settings
        self._agent = agent
        self._plan = plan
        self.database = database
        self._pins = PinStore(database)
        self._search_id = search_id
        self._gateway_url = gateway_url
        self._clock = clock
        self._environment = without_secrets(os.environ, settings)
        self._working: set[str] = set()
        # Threads of their own, so that a scorer that hangs does not hold up the database work.
        self._scoring = ThreadPoolExecutor(plan.spec.concurrency)
        self._throttles = Throttles(lambda: settings, clock)
        self._upstream = Upstream(throttles=self._throttles)
        self._scheduler = Scheduler()
        if plan.asks_the_judge:  # The judge's calls leave from this process, and must give way to the gateway's too.
            self._scheduler.add(self._throttles.periodic_task(database))
            self._scheduler.start()
        self._http = httpx.AsyncClient(
            timeout=httpx.Timeout(None, connect=10), limits=httpx.Limits(max_connections=None, keepalive_expiry=1)
        )

    async def close(self) -> None:
        self._scheduler.stop()
        await self._http.aclose()
        await self._upstream.close()

    async def run(self, combo: Combo, item: Item, save: Callable[[TrialRecord], None]) -> Attempt[TrialRecord]:
        return await self._run(combo, item, save, self._reuse)

    async def run_afresh(self, combo: Combo, item: Item) -> Attempt[TrialRecord]:
        """Repeats a trial to see what happens today. It reuses no reply, and is not stored."""
        return await self._run(combo, item, lambda _: None, None)

    async def _run(
        self, combo: Combo, item: Item, save: Callable[[TrialRecord], None], reuse: ReusePolicy | None
    ) -> Attempt[TrialRecord]:
        arm = self._settings.arm(self._agent, combo)
        session, result = await self._run_agent(combo, arm, item, reuse)
        complete = await self._calls_ended(session)
        calls = await asyncio.to_thread(calls_of, self.database, self._agent, session)
        await asyncio.to_thread(drop_waits, self.database, session)
        if reuse:
            await asyncio.to_thread(drop_occurrences, self.database, session)
        self._working |= {call.model for call in calls if call.outcome == "ok"}
        if breach := await self._breach(session, calls):  # Whatever else went wrong, and whatever it answered.
            result, fault = Failed(breach_reason(breach)), None
        elif not complete:
            fault = Fault("a model call was still open long after the trial's end. Raise eval.timeout if it is slow")
        elif isinstance(result, Failed) and not await self._gateway_is_up():
            fault = Fault("the gateway stopped during the trial")
        else:
            fault = blame(result, calls, self._working, self._plan.spec.timeout, self._agent)
            fault = starvation(result, calls, fault) or fault
        result = Unscored(fault.reason) if fault else result
        timed_out = isinstance(result, Failed) and result.timed_out
        status = "answered" if isinstance(result, Answered) else "unmeasured" if fault else "failed"
        trial = TrialRecord(
            agent=self._agent,
            arm=arm,
            combo=combo,
            item=item.id,
            item_hash=item_hash(item),
            search_id=self._search_id,
            session=session,
            status=status,
            output=result.output if isinstance(result, Answered) else None,
            score=0.0 if isinstance(result, Failed) else None,
            reason=None if isinstance(result, Answered) else result.reason,
            scorer_hash=self._plan.timeout_mark if timed_out else self._plan.scorer_hash(item),
            usage=tuple(Billed(call.role, call.model, call.usage) for call in calls if call.usage),
            cost_nano=sum(call.cost_nano for call in calls),
            latency_s=sum(call.latency_s for call in calls),
            # It lapses with the oldest reply that it rests on.
            finished_at=min([self._clock(), *(call.reused_from for call in calls if call.reused_from is not None)]),
            breach=breach,
            budgets=budgets_mark(self._settings, self._agent, combo),
            demand=demand_of(calls),
        )
        await asyncio.to_thread(save, trial)
        paid = sum(call.paid_nano for call in calls)
        return Attempt(trial, status, trial.score, fault, [call.model for call in trial.usage], paid)

    async def score(self, trial: TrialRecord, item: Item, save: Callable[[TrialRecord], None]) -> Attempt[TrialRecord]:
        """Scores a stored answer with today's scorer."""
        verdict, paid, starved = await self.verdict(trial, item, self._plan.scorer)
        score = verdict.score if isinstance(verdict, Verdict) else None
        trial = replace(trial, score=score, reason=verdict.reason or None, scorer_hash=self._plan.scorer_hash(item))
        await asyncio.to_thread(save, trial)
        # Only a judge may do better at a second try: the other scorers would say the same.
        fault = (starved or Fault(verdict.reason, may_pass=self._plan.scorer is None)) if score is None else None
        return Attempt(trial, "answered", score, fault, [call.model for call in trial.usage], scorer_nano=paid)

    async def verdict(
        self, trial: TrialRecord, item: Item, scorer: Scorer | None, rubric: str | None = None
    ) -> tuple[Verdict | Unscored, int, Fault | None]:
        """Gives what the scorer says of a stored answer, what that cost, and the fault if a rate limit was in the way.

        With no scorer the judge is asked, on `rubric` or else on its own.
        """
        is_long = isinstance(trial.output, LongOutput)
        output = await asyncio.to_thread(read_output, trial.output) if is_long else trial.output
        if scorer:
            loop = asyncio.get_running_loop()
            scoring = loop.run_in_executor(self._scoring, scorer.score, output, item.expected)
            try:
                value = await asyncio.wait_for(scoring, self._plan.spec.timeout)
            except TimeoutError:
                value = Unscored("the scorer gave no score within eval.timeout")
            return value if isinstance(value, Unscored) else Verdict(value, ""), 0, None
        purpose = CallPurpose(self._agent, "judge", "judge", trial.session, self._search_id)
        verdict, call = await ask_judge(self._upstream, *self._question(output, item, rubric), purpose, self._clock)
        await asyncio.to_thread(save_calls, self.database, [call])
        self._throttles.count_output(call)
        return verdict, call.cost_nano, starved_of(call.model) if call.cause == "rate_limited" else None

    def cautious_nano(self, output: Any, item: Item, rubric: str | None) -> int:
        """The most that the judge's verdict on this answer is likely to cost."""
        return cautious_cost(*self._question(read_output(output), item, rubric))

    def _question(self, output: Any, item: Item, rubric: str | None) -> tuple[Judge, Candidate, JudgeInput]:
        judge = self._settings.agents[self._agent].judge
        assert judge, "loading the config checks that an agent with a rubric or `scorer: judge` has one"
        judge = judge.model_copy(update={"rubric": rubric}) if rubric else judge
        return judge, self._settings.models[judge.model], trial_record(item.input, item.expected, output)

    async def _run_agent(
        self, combo: Combo, arm: str, item: Item, reuse: ReusePolicy | None
    ) -> tuple[str, Answered | Failed | Unscored]:
        spec, now = self._plan.spec, self._clock()
        address = self._settings.public_url if spec.url and self._settings.public_url else self._gateway_url
        access = TrialAccess(new_trial_session(item_hash(item)), new_trial_key(), address)
        lineup = spread(Lineup(self._settings.candidates(combo)), self._settings, access.session)
        pin = Pin(
            self._agent, access.session, lineup, "eval", arm, 0, 1.0, now, now,
            counted=False, search_id=self._search_id, key_hash=key_hash(access.key),
        )  # fmt: skip
        if reuse:
            scope = scope_of(self._agent, self._settings.agents[self._agent].version, item_hash(item))
            pin = replace(pin, reuse_scope=scope, reuse_since=reuse.since(combo))
        await asyncio.to_thread(self._pins.claim, pin)

        async def waited() -> float:
            return time_waited(await asyncio.to_thread(load_waits, self.database, access.session), self._clock())

        try:
            if spec.url:
                result = await call_url(spec, self._http, item, access, waited)
            else:
                result = await run_command(spec, self._settings.folder, self._environment, item, access, waited)
        finally:
            await asyncio.to_thread(
                report, self.database, self._agent, access.session, self._clock(), score=None, end=True
            )
        return access.session, result

    async def _breach(self, session: str, calls: list[Call]) -> str | None:
        if not any(call.outcome == "breach" for call in calls):
            return None
        row = await asyncio.to_thread(session_row, self.database, self._agent, session, None)
        return row.breach if row else None

    async def _calls_ended(self, session: str) -> bool:
        """Waits for the session's open calls, because an agent may answer before its last stream's usage has come."""
        for _ in range(_POLLS):
            if not await asyncio.to_thread(open_calls, self.database, self._agent, session):
                return True
            await asyncio.sleep(_POLL_S)
        return False

    async def _gateway_is_up(self) -> bool:
        try:
            return (await self._http.get(f"{self._gateway_url}/readyz", timeout=10)).is_success
        except httpx.HTTPError:
            return False
