"""One trial from start to end: pin a session, run the agent, read its traces, score it, store it."""

import asyncio
import os
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import httpx

from ..config.settings import Combo, Settings
from ..router.access import key_hash, new_trial_key
from ..router.tracing import Purpose
from ..router.upstream import Upstream
from ..store.calls import INTERRUPTIONS, Call, calls_of, save_calls
from ..store.database import Database
from ..store.pins import Lineup, Pin, PinStore
from ..store.scores import report
from ..store.trials import Billed, TrialRecord, save_trial
from .datasets import Item
from .judge import Verdict, ask_judge, trial_record
from .outcome import Unscored
from .plan import EvalPlan, item_hash
from .targets import Answered, Failed, Ticket, call_url, run_command, without_secrets


@dataclass(frozen=True)
class Attempt:
    trial: TrialRecord
    agent_nano: int = 0
    judge_nano: int = 0
    """What this attempt paid. A trial that is only scored again pays nothing for the agent."""
    blamed: str | None = None
    """The model whose provider spoiled the attempt."""


def interruption(calls: Sequence[Call]) -> Call | None:
    """A role's last call, if it was interrupted. A fault that the agent's retry got past does not spoil a trial."""
    last = {call.role: call for call in calls}
    return next((call for call in last.values() if call.outcome in INTERRUPTIONS), None)


class TrialRunner:
    """Create and close it inside the event loop that uses it."""

    def __init__(
        self,
        settings: Settings,
        agent: str,
        plan: EvalPlan,
        database: Database,
        search_id: int,
        gateway_url: str,
        clock: Callable[[], float],
    ) -> None:
        self._settings = settings
        self._agent = agent
        self._plan = plan
        self._database = database
        self._pins = PinStore(database)
        self._search_id = search_id
        self._gateway_url = gateway_url
        self._clock = clock
        self._environment = without_secrets(os.environ, settings)
        self._upstream = Upstream()
        self._http = httpx.AsyncClient(
            timeout=httpx.Timeout(None, connect=10), limits=httpx.Limits(max_connections=None, keepalive_expiry=1)
        )

    async def close(self) -> None:
        await self._http.aclose()
        await self._upstream.close()

    async def run(self, combo: Combo, item: Item) -> Attempt:
        arm = self._settings.arm(self._agent, combo)
        session, result = await self._run_agent(combo, arm, item)
        calls = await asyncio.to_thread(calls_of, self._database, self._agent, session)
        spoiled = interruption(calls)
        if spoiled:
            result = Unscored(
                "the search's budget ran out during the trial"
                if spoiled.outcome == "over_budget"
                else f"the provider of '{spoiled.model}' failed with status {spoiled.status}"
            )
        elif not calls and not isinstance(result, Unscored):
            advice = f'It must call the base URL that it is given, with model "{self._agent}/<role>"'
            cause = result.reason if isinstance(result, Failed) else advice
            result = Unscored(f"the agent made no model call through the gateway. {cause[0].upper()}{cause[1:]}")
        elif isinstance(result, Failed) and not await self._gateway_is_up():
            result = Unscored("the gateway stopped during the trial")
        trial = TrialRecord(
            agent=self._agent,
            arm=arm,
            combo=combo,
            item=item.id,
            item_hash=item_hash(item),
            search_id=self._search_id,
            session=session,
            status={Answered: "answered", Failed: "failed", Unscored: "unmeasured"}[type(result)],  # pyright: ignore
            output=result.output if isinstance(result, Answered) else None,
            score=0.0 if isinstance(result, Failed) else None,
            reason=None if isinstance(result, Answered) else result.reason,
            scorer_hash=self._plan.scorer_hash(item),
            usage=tuple(Billed(call.role, call.model, call.usage) for call in calls if call.usage),
            cost_nano=sum(call.cost_nano for call in calls),
            latency_s=sum(call.latency_s for call in calls),
            finished_at=self._clock(),
        )
        # Stored before it is scored, so that a paid answer survives a crash or a failed judge.
        await asyncio.to_thread(save_trial, self._database, trial)
        attempt = await self.score(trial, item) if trial.status == "answered" else Attempt(trial)
        blamed = spoiled.model if spoiled and spoiled.outcome != "over_budget" else None
        return replace(attempt, agent_nano=trial.cost_nano, blamed=blamed)

    async def score(self, trial: TrialRecord, item: Item) -> Attempt:
        """Scores a stored answer with today's scorer."""
        paid = 0
        if self._plan.scorer:
            value = await asyncio.to_thread(self._plan.scorer.score, trial.output, item.expected)
            verdict = value if isinstance(value, Unscored) else Verdict(value, "")
        else:
            judge = self._settings.agents[self._agent].judge
            assert judge, "loading the config checks that an agent with `scorer: judge` has one"
            purpose = Purpose(self._agent, "judge", "judge", trial.session, self._search_id)
            record = trial_record(item.input, item.expected, trial.output)
            candidate = self._settings.models[judge.model]
            verdict, call = await ask_judge(self._upstream, judge, candidate, record, purpose, self._clock)
            await asyncio.to_thread(save_calls, self._database, [call])
            paid = call.cost_nano
        score = verdict.score if isinstance(verdict, Verdict) else None
        trial = replace(trial, score=score, reason=verdict.reason or None, scorer_hash=self._plan.scorer_hash(item))
        await asyncio.to_thread(save_trial, self._database, trial)
        return Attempt(trial, judge_nano=paid)

    async def _run_agent(self, combo: Combo, arm: str, item: Item) -> tuple[str, Answered | Failed | Unscored]:
        spec, now = self._plan.spec, self._clock()
        address = self._settings.public_url if spec.url and self._settings.public_url else self._gateway_url
        ticket = Ticket(f"eval-{secrets.token_hex(12)}", new_trial_key(), address)
        pin = Pin(
            self._agent, ticket.session, Lineup(self._settings.candidates(combo)), "eval", arm, 0, 1.0, now, now,
            counted=False, search_id=self._search_id, key_hash=key_hash(ticket.key),
        )  # fmt: skip
        await asyncio.to_thread(self._pins.claim, pin)
        try:
            if spec.url:
                result = await call_url(spec, self._http, item, ticket)
            else:
                result = await run_command(spec, self._settings.folder, self._environment, item, ticket)
        finally:
            await asyncio.to_thread(
                report, self._database, self._agent, ticket.session, self._clock(), score=None, end=True
            )
        if isinstance(result, Failed) and self._clock() - now >= spec.timeout:
            await asyncio.sleep(0.5)  # For the gateway to trace the call that the agent was waiting for.
        return ticket.session, result

    async def _gateway_is_up(self) -> bool:
        try:
            return (await self._http.get(f"{self._gateway_url}/readyz", timeout=10)).is_success
        except httpx.HTTPError:
            return False
