"""One shadow run: it keeps a few comparisons going, each for the model that is most worth one, until none is."""

import asyncio
from collections import Counter, deque
from collections.abc import Awaitable, Callable, Collection
from statistics import fmean

from ...config.prices import Usage
from ...config.settings import Candidate, Combo, Settings
from ...router.gateway import Gateway
from ...store.shadow import ShadowRun
from .budget import Budget, OverBudget
from .costs import Measurement, session_latency, typical_calls
from .elimination import CallComparison, ModelEvidence, worth_replaying
from .findings import ModelFindings, ReplayResult, ShadowFindings
from .judging import JudgeFlaw, judge_flaw, preference_in, verdict_kind
from .replayer import AT_ONCE, ChampionRefused, NotCompared, Replayer, stored_results
from .requests import why_not_asked
from .sample import RecordedCall, Sample, load_sample

_CALLS_FOR_A_COST = 3
"""All that a role with one candidate gets."""
_PAIRS_FOR_A_FLAWED_JUDGE = 10
"""For each model. After so many, a judge that has told no models apart is paid no more."""
_VERDICT_TOKENS = 200


class _Replays:
    """One model's replays in one role: those that are done, and those to come."""

    def __init__(self, role: str, candidate: Candidate, earlier: ModelFindings | None) -> None:
        self.role = role
        self.candidate = candidate
        self.earlier = earlier
        """An earlier run's findings, which stand in place of any replay."""
        self.waiting: deque[RecordedCall] = deque()
        self.done: list[tuple[RecordedCall, ReplayResult]] = []
        self.not_asked: str | None = None
        self.likely_cost = 0.0
        self.verdicts = Counter[str]()
        self.with_judge = ModelEvidence(role, candidate.key, earlier.comparisons if earlier else [])
        self.without_judge = self.with_judge if earlier else ModelEvidence(role, candidate.key)
        self._numbers: dict[str, str] = {}

    def add(self, call: RecordedCall, result: ReplayResult) -> None:
        self.done.append((call, result))
        if result.differs and result.scores:
            self.verdicts[verdict_kind(result.scores)] += 1
        if result.outcome != "limited":
            session = self._numbers.setdefault(call.session, str(len(self._numbers)))
            comparison = CallComparison(session, None, result.same_action, result.outcome == "refused")
            self.without_judge.comparisons.append(comparison)
            self.with_judge.comparisons.append(comparison._replace(preference=_preference(result)))


class ShadowRunner:
    """Carries out a run. What it has paid for is stored at once, so another runner goes on where it stopped."""

    _sample: Sample
    _replayer: Replayer

    def __init__(self, gateway: Gateway, settings: Settings, run: ShadowRun, champion: Combo) -> None:
        self.budget = Budget(gateway.database, run)
        self._gateway = gateway
        self._settings = settings
        self._name = run.agent
        self._agent = settings.agents[run.agent]
        self._champion = champion
        self._models: list[_Replays] = []
        self._refused_by_champion: set[int] = set()
        self._is_out_of_budget = self._has_preferred_before = False

    @property
    def compared(self) -> int:
        return sum(len(each.done) for each in self._models)

    async def run(
        self,
        goes_on: Callable[[], Awaitable[bool]],
        excluded: Collection[tuple[str, str]] = (),
        earlier: ShadowFindings | None = None,
    ) -> ShadowFindings | None:
        """None if `goes_on` stopped it. Models that are `excluded` from a role, or that `earlier` has, get no calls."""
        await asyncio.to_thread(self._prepare, excluded, earlier)
        running: set[asyncio.Task[None]] = set()
        try:
            while is_wanted := await goes_on():
                while len(running) < AT_ONCE and (model := self._next()):
                    running.add(asyncio.create_task(self._compare(model, model.waiting.popleft())))
                if not running:
                    break
                ended, running = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
                await asyncio.gather(*ended)
            await asyncio.gather(*running)
        finally:
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)
        return await asyncio.to_thread(self._findings) if is_wanted else None

    def _prepare(self, excluded: Collection[tuple[str, str]], earlier: ShadowFindings | None) -> None:
        database, settings, champion = self._gateway.database, self._settings, self._settings.candidates(self._champion)
        self._sample = load_sample(database, self._name, self._agent.version, champion)
        self._replayer = Replayer(self._gateway, settings, self._name, champion, self._sample, self.budget)
        stored, standing = stored_results(database, self._name), self._still_standing(earlier)
        self._has_preferred_before = any(one.preference for each in standing.values() for one in each.comparisons)
        for role, keys in self._agent.roles.items():
            order = self._sample.in_order(role, {key.recording for key in stored})
            for key in keys:
                model = _Replays(role, settings.models[key], standing.get((role, key)))
                self._models.append(model)
                if why := why_not_asked(model.candidate) or why_not_asked(champion[role]):
                    model.not_asked = f"in its `params` or the champion's, {why}"
                elif (role, key) in excluded and key != self._champion[role]:
                    model.not_asked = "it is excluded from the role"
                elif not self._agent.rulebook.changed(self._champion, role, key):
                    model.not_asked = "the agent's `rules` allow it in no combo"
                elif not order:
                    model.not_asked = "the role has no call that can be sent again"
                if model.not_asked or model.earlier:
                    continue
                model.likely_cost = self._likely_cost(model)
                for call in order if len(keys) > 1 else order[:_CALLS_FOR_A_COST]:
                    result = stored.get(self._replayer.key_of(call, model.candidate))
                    if result and result.outcome != "limited" and self._replayer.is_complete(call, result):
                        model.add(call, result)
                    else:
                        model.waiting.append(call)

    def _still_standing(self, earlier: ShadowFindings | None) -> dict[tuple[str, str], ModelFindings]:
        if earlier is None or earlier.judge != self._replayer.judge or earlier.judge_unreached:
            return {}
        return {
            (each.role, each.model): each
            for each in earlier.current(self._settings, self._name)
            if each.comparisons and not each.unreached and earlier.champion[each.role] == self._champion[each.role]
        }

    def _judge_flaw(self) -> JudgeFlaw | None:
        flaw = judge_flaw([each.verdicts for each in self._models])
        return None if flaw != "failed" and self._has_preferred_before else flaw

    def _evidence(self) -> list[ModelEvidence]:
        trusts_judge = self._replayer.judge is not None and self._judge_flaw() is None
        return [each.with_judge if trusts_judge else each.without_judge for each in self._models]

    def _next(self) -> _Replays | None:
        models = {(each.role, each.candidate.key): each for each in self._models}
        costs = {
            pair: each.likely_cost
            for pair, each in models.items()
            if each.waiting and each.candidate.key not in self._replayer.unreached
        }
        wanted = worth_replaying(self._evidence(), self._champion, costs)
        return models[wanted[0].role, wanted[0].model] if wanted else None

    def _likely_cost(self, model: _Replays) -> float:
        """Of one more comparison, on a call of the role's mean size."""
        calls, judge = self._sample.calls[model.role], self._agent.judge
        prompt, reply = round(fmean(call.size for call in calls) / 4), round(fmean(c.reply_tokens for c in calls))
        verdict = judge and self._settings.nanodollars(judge.model, Usage(prompt + 2 * reply, _VERDICT_TOKENS))
        return model.candidate.price.nanodollars(Usage(prompt, reply)) + 2 * (verdict or 0)

    async def _compare(self, model: _Replays, call: RecordedCall) -> None:
        with_judge = model.verdicts.total() < _PAIRS_FOR_A_FLAWED_JUDGE or not self._judge_flaw()
        try:
            model.add(call, await self._replayer.compare(call, model.candidate, with_judge=with_judge))
        except OverBudget:
            # Going on with the calls that still fit would judge the model on short prompts alone.
            model.waiting.clear()
            self._is_out_of_budget = True
        except ChampionRefused:
            self._refused_by_champion.add(call.serial)
        except NotCompared:
            pass

    def _findings(self) -> ShadowFindings:
        sample, judge, replayer = self._sample, self._agent.judge, self._replayer
        refused = Counter({"the champion's model gave no reply to compare with": len(self._refused_by_champion)})
        pairs = zip(self._models, self._evidence(), strict=True)
        return ShadowFindings(
            champion=self._champion,
            version=self._agent.version,
            judge=replayer.judge,
            judge_flaw=self._judge_flaw(),
            judge_unreached=judge and replayer.unreached.get(judge.model),
            sessions=sample.sessions,
            imported=sample.imported,
            calls=sum(map(len, sample.calls.values())) + sample.not_replayed.total(),
            not_replayed=dict(sample.not_replayed + refused),
            is_out_of_budget=self._is_out_of_budget,
            models=[each.earlier or self._model_findings(each, evidence.comparisons) for each, evidence in pairs],
        )

    def _model_findings(self, model: _Replays, comparisons: list[CallComparison]) -> ModelFindings:
        results, candidate = [result for _, result in model.done], model.candidate
        measured = [Measurement(call.size, each.usage, each.latency_s) for call, each in model.done if each.usage]
        typical = typical_calls(candidate, measured, self._sample.calls[model.role], self._sample.sessions)
        return ModelFindings(
            role=model.role,
            model=candidate.key,
            candidate=candidate.identity,
            comparisons=comparisons,
            typical_calls=typical,
            latency_s=session_latency(measured, typical),
            refusals=dict(Counter(each.error for each in results if each.error)),
            hand_offs=sum(each.hands_off is not None for each in results),
            skipped_hand_offs=sum(each.hands_off is False for each in results),
            limited=sum(each.outcome == "limited" for each in results),
            unreached=None if model.not_asked else self._replayer.unreached.get(candidate.key),
            not_asked=model.not_asked,
        )


def _preference(result: ReplayResult) -> float | None:
    """Equal replies are a tie, for which no judge is paid."""
    if result.outcome != "ok":
        return None
    return preference_in(result.scores) if result.differs else 0.0
