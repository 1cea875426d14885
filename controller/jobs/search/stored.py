"""Which stored trials still hold, and which rows of an agent's `evidence` are new. No I/O."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from json import loads

from ....config.prices import NANO
from ....config.settings import Settings, combo_key
from ....evaluator.trials.database_store import CellKey
from ....evaluator.trials.plan import TIMED_OUT, EvalPlan, item_hash
from ....evaluator.trials.session_budgets import budgets_mark, under_budgets
from ....store.trials import IMPORTED, TrialRecord, read_output
from ...rollout.state import Measured


def still_valid(
    stored: Sequence[TrialRecord],
    settings: Settings,
    agent: str,
    plan: EvalPlan,
    stale: Mapping[str, float],
    oldest: float,
) -> list[TrialRecord]:
    """Gives the trials that still count. None is older than `oldest`, or than the `stale` time of one of its models."""

    @cache
    def arm(key: str) -> str | None:
        return settings.arm(agent, loads(key)) if settings.agents[agent].offers(loads(key)) else None

    def holds(record: TrialRecord) -> bool:
        item = plan.items.get(record.item_hash)
        if item is None or record.status == "unmeasured" or record.arm != arm(combo_key(record.combo)):
            return False
        if record.finished_at < max(oldest, *(stale.get(model, oldest) for model in record.combo.values())):
            return False
        if record.status == "imported":
            return record.scorer_hash == plan.imported_hash(item)
        return not record.scorer_hash.startswith(TIMED_OUT) or record.scorer_hash == plan.timeout_mark

    valid = [today for record in stored if holds(record) and (today := under_budgets(record, settings, agent))]
    # Zeros from an agent that never worked say nothing about its models.
    return valid if any(record.status != "failed" or record.breach for record in valid) else []


def baselines(valid: Sequence[TrialRecord]) -> tuple[dict[CellKey, TrialRecord], list[TrialRecord]]:
    """Each cell's evidence: its own trial, else an imported one, else its latest repeat.

    The list holds the repeats that have become baselines, which are to be stored as such.
    """
    ranked = sorted(valid, key=lambda record: (record.repeat == 0, record.repeat == IMPORTED, record.finished_at))
    chosen = {(combo_key(record.combo), record.item_hash): record for record in ranked}
    adopted = {cell: replace(record, repeat=0) for cell, record in chosen.items() if record.repeat > 0}
    return chosen | adopted, list(adopted.values())


def rescored(record: TrialRecord, plan: EvalPlan) -> TrialRecord:
    """Gives a stored answer today's score, where that takes no time. The next search stores it, and does the rest."""
    item, scorer = plan.items.get(record.item_hash), plan.scorer
    if not (item and scorer and scorer.is_quick) or record.status != "answered":
        return record
    if record.scorer_hash == (today := plan.scorer_hash(item)):
        return record
    score = scorer.score(read_output(record.output), item.expected)
    return replace(record, score=score if isinstance(score, float) else None, scorer_hash=today)


def as_of_today(record: TrialRecord, settings: Settings, plan: EvalPlan) -> Measured | None:
    """The trial's result at today's prices. None unless today's scorer gave its score."""
    if record.score is None:
        return None
    if record.status == "answered" and record.scorer_hash != plan.scorer_hash(plan.items[record.item_hash]):
        return None
    return Measured(record.score, cost_today(record, settings), record.latency_s)


def cost_today(record: TrialRecord, settings: Settings) -> float:
    """In dollars. A trial with no token counts keeps the cost that it was stored with."""
    nano = sum(settings.nanodollars(call.model, call.usage) for call in record.usage)
    return (nano if record.usage else record.cost_nano) / NANO


def new_evidence(
    stored: Sequence[TrialRecord], settings: Settings, agent: str, plan: EvalPlan, now: float
) -> list[TrialRecord]:
    """Turns the rows that are not yet stored into trials of today, which go stale as any trial of today would."""
    taken = {record.session for record in stored}
    return [
        TrialRecord(
            agent=agent,
            arm=settings.arm(agent, known.combo),
            combo=known.combo,
            item=known.item.id,
            item_hash=item_hash(known.item),
            search_id=0,
            session=known.mark,
            status="imported",
            output=None,
            score=known.score,
            reason=None,
            scorer_hash=plan.imported_hash(known.item),
            usage=known.usage,
            cost_nano=known.cost_nano,
            latency_s=known.latency_s,
            finished_at=now,
            repeat=IMPORTED,
            budgets=budgets_mark(settings, agent, known.combo),
        )
        for known in plan.evidence
        if known.mark not in taken
    ]
