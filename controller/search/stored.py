"""Which stored trials still hold, and which rows of an agent's `evidence` are new. No I/O."""

from collections.abc import Sequence
from functools import cache
from json import loads

from ...config.settings import Settings, combo_key
from ...evaluator.plan import TIMED_OUT, EvalPlan, item_hash
from ...store.trials import TrialRecord

Cell = tuple[str, str]
"""A combo's key and an item's hash."""


def still_valid(
    stored: Sequence[TrialRecord], settings: Settings, agent: str, plan: EvalPlan
) -> dict[Cell, TrialRecord]:
    @cache
    def arm(key: str) -> str | None:
        return settings.arm(agent, loads(key)) if settings.agents[agent].offers(loads(key)) else None

    def holds(record: TrialRecord) -> bool:
        item = plan.items.get(record.item_hash)
        if item is None or record.status == "unmeasured" or record.arm != arm(combo_key(record.combo)):
            return False
        if record.status == "imported":
            return record.scorer_hash == plan.scorer_hash(item)
        return not record.scorer_hash.startswith(TIMED_OUT) or record.scorer_hash == plan.timeout_mark

    valid = {(combo_key(record.combo), record.item_hash): record for record in stored if holds(record)}
    # Zeros from an agent that never worked say nothing about its models.
    return valid if any(record.status != "failed" for record in valid.values()) else {}


def new_evidence(
    stored: Sequence[TrialRecord], settings: Settings, agent: str, plan: EvalPlan, now: float
) -> list[TrialRecord]:
    """A row is taken in once, under that day's version and settings, so it goes stale as a trial of that day would."""
    taken, own = {record.session for record in stored}, still_valid(stored, settings, agent, plan)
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
            scorer_hash=plan.scorer_hash(known.item),
            usage=known.usage,
            cost_nano=known.cost_nano,
            latency_s=known.latency_s,
            finished_at=now,
        )
        for known in plan.evidence
        if known.mark not in taken and (combo_key(known.combo), item_hash(known.item)) not in own
    ]
