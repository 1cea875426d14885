"""Checks that a search's trials can tell combos apart, before anything is concluded from them."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import islice

from ....bandit.stats.flaws import ComboScores, Flaw, flaw_of, is_at_ceiling
from ....config.prices import NANO
from ....config.secrets import known_keys
from ....config.settings import Combo, Settings, combo_key
from ....evaluator.trials.diagnosis import Diagnosis, ScoredTrial
from ....evaluator.trials.plan import EvalPlan
from ....evaluator.trials.screening import combo_scores
from ....store.replies import drop_replies_of
from ....store.trials import TrialRecord, read_output
from ...rollout.search_outcome import Findings
from .cells import SearchCells

_NON_ANSWER = "I have no idea."
_LEAST_TO_DOUBT = 10
_LEAST_CRASHES, _CONTROLS = 4, 3


class SoundnessCheck:
    """Looks for a flaw in the scored trials of one search, and words the problem."""

    def __init__(self, settings: Settings, plan: EvalPlan, cells: SearchCells) -> None:
        self._plan, self._cells = plan, cells
        keys = known_keys(settings)
        self._diagnosis = Diagnosis(plan.spec.scorer, "`scorer: {}`", settings.traces.content != "none", keys)
        self._accepts_anything: bool | None = None
        self._stored = {record.session: record for record in cells.store.records}
        """The trials from before this search."""
        self._breakdown: Findings | None = None
        self._has_run_controls = False

    def records(self, items: Iterable[str], combos: Collection[Combo] | None = None) -> list[TrialRecord]:
        """Gives the trials on these items that today's scorer has scored, for some combos or for all."""
        wanted = set(items)
        return [
            record
            for record in self._cells.store.records
            if record.item_hash in wanted
            and (combos is None or record.combo in combos)
            and self._cells.known(record.combo, record.item_hash)
        ]

    async def flawed(self, records: list[TrialRecord]) -> Findings | None:
        """Gives the findings that choose nothing and say why, or None if these trials are sound."""
        flaw: Flaw | None = flaw_of(_by_combo(records))
        if flaw != "failing" and (breakdown := await self._broken_since_stored()):
            return breakdown
        if flaw is None and are_all_right(records) and await self._is_lenient(records):
            flaw = "constant"
        if flaw is None:
            return None
        if flaw == "failing":
            self._forget_failures(records)
        return self._explained(flaw, records)

    async def _broken_since_stored(self) -> Findings | None:
        """Good trials in the store hide a harness that has broken since, so this search's own are looked at apart."""
        new = [record for record in self.records(self._cells.items) if record.session not in self._stored]
        is_suspect = sum(map(has_crashed, new)) >= _LEAST_CRASHES and flaw_of(_by_combo(new)) == "failing"
        if is_suspect and not self._has_run_controls:
            self._has_run_controls = True
            self._breakdown = self._explained("failing", new) if await self._controls_crash() else None
        if self._breakdown:
            self._forget_failures(new)
        return self._breakdown

    async def _controls_crash(self) -> bool:
        """A new model may be what crashes the agent. So a few trials that worked are run again, and are not stored."""
        budget, items = self._cells.budget, self._plan.items
        worked = (each for each in reversed(self._stored.values()) if each.status == "answered")
        crashes = 0
        for record in islice((each for each in worked if each.item_hash in items), _CONTROLS):
            if self._cells.stopping or (budget and budget.left_usd * NANO < record.cost_nano):
                break
            attempt = await self._cells.target.run_afresh(record.combo, items[record.item_hash])
            await self._count_spend()
            if attempt.status == "answered":
                return False
            crashes += has_crashed(attempt.record)
        return crashes > 0

    async def _count_spend(self) -> None:
        if self._cells.budget and self._cells.read_spend:
            self._cells.budget.spent = await self._cells.read_spend()

    def _explained(self, flaw: Flaw, records: list[TrialRecord]) -> Findings:
        trials = [
            ScoredTrial(
                self._plan.items[record.item_hash],
                record.score or 0.0,
                record.output,
                (record.reason or "no reason was given") if has_crashed(record) else None,
            )
            for record in records
        ]
        return Findings(problem=self._diagnosis.explain(flaw, trials), flaw=flaw)

    def _forget_failures(self, records: Iterable[TrialRecord]) -> None:
        """Stores a failing harness's zeros as unmeasured, so that they count against no model once it is mended."""
        for record in filter(has_crashed, records):
            self._cells.store.write(replace(record, status="unmeasured", score=None))
            # A provider's unusable replies may be what broke it.
            drop_replies_of(self._cells.target.database, record.agent, record.session)

    async def _is_lenient(self, records: list[TrialRecord]) -> bool:
        """Whether a judge or the user's function also gives 1 to wrong answers. A built-in scorer never does."""
        answered, scorer = [record for record in records if record.status == "answered"], self._plan.scorer
        if len(answered) < _LEAST_TO_DOUBT or (scorer and scorer.is_built_in) or len(_by_combo(records)) < 2:
            return False
        if self._accepts_anything is None:
            wrong = self._wrong_answers(answered[0], answered)
            self._accepts_anything = bool(wrong) and not await self._rejects_one(answered[0], wrong)
        return self._accepts_anything

    async def _rejects_one(self, trial: TrialRecord, outputs: list[object]) -> bool:
        """A function that raises has not accepted the answer. A judge that fails, or cannot be paid, shows nothing."""
        budget, item = self._cells.budget, self._plan.items[trial.item_hash]
        for output in outputs:
            if budget and budget.left_usd < budget.judge_usd:
                break
            score = (await self._cells.target.score(replace(trial, output=output), item, lambda _: None)).score
            await self._count_spend()
            if score != 1 and (score is not None or self._plan.scorer):
                return True
        return False

    def _wrong_answers(self, first: TrialRecord, answered: list[TrialRecord]) -> list[object]:
        """A non-answer, and another item's answer. A function that has no `expected` may rightly accept both."""
        items = self._plan.items
        expected = items[first.item_hash].expected
        if self._plan.scorer and expected is None:
            return []
        others = (each for each in answered if expected is None or items[each.item_hash].expected != expected)
        own = read_output(first.output)
        other = next((output for each in others if (output := read_output(each.output)) != own), None)
        return [_NON_ANSWER] if other is None else [_NON_ANSWER, other]


def has_crashed(record: TrialRecord) -> bool:
    """Whether the agent crashed or timed out. A broken budget is the combo's doing, and not the harness's."""
    return record.status == "failed" and not record.breach


def are_all_right(records: Iterable[TrialRecord]) -> bool:
    return is_at_ceiling([each.moments for each in _by_combo(records)])


def _by_combo(records: Iterable[TrialRecord]) -> list[ComboScores]:
    results: defaultdict[str, list[tuple[float, bool]]] = defaultdict(list)
    for record in records:
        results[combo_key(record.combo)].append((record.score or 0.0, has_crashed(record)))
    return [*map(combo_scores, results.values())]
