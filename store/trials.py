"""Eval trials: the evidence that searches start from."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

import msgspec
from sqlalchemy import case, func, select

from ..config.prices import Usage
from ..config.settings import Combo, combo_key
from .db.database import Database, clean, upsert_sql
from .tables import trials

Status = Literal["answered", "failed", "unmeasured", "imported"]
"""`failed` is the agent's fault and scores 0. `unmeasured` is the harness's or a provider's, and is run again.
`imported` comes from a result table, and has a score but no output."""

IMPORTED = -1
"""The `repeat` of an imported trial. No run replaces it, so it is never mistaken for a new row."""
_LONGEST_HELD = 2000
"""In characters of JSON. A longer output stays in the database until it is needed."""


@dataclass(frozen=True, slots=True)
class Billed:
    """One call of a trial."""

    role: str
    model: str
    usage: Usage


@dataclass(frozen=True, slots=True)
class NamedScore:
    """A trial's score on one guardrail."""

    score: float | None
    """None if the scorer or the judge gave none. `reason` then says why."""
    scorer_hash: str
    reason: str | None = None


@dataclass(frozen=True, slots=True)
class LongOutput:
    """Stands for a stored output, so that thousands of trials fit in memory however much each has printed."""

    database: Database
    agent: str
    arm: str
    item_hash: str
    session: str


def read_output(output: Any) -> Any:
    """Gives what a record's `output` stands for, which may block. None if a later trial has replaced a long one."""
    if not isinstance(output, LongOutput):
        return output
    row = {"agent": output.agent, "arm": output.arm, "item_hash": output.item_hash, "session": output.session}
    with output.database.read() as connection:
        return json.loads(connection.scalar(select(trials.c.output).filter_by(**row).limit(1)) or "null")


@dataclass(frozen=True, slots=True)
class TrialRecord:
    """One run of a combo on an eval item, as it is stored."""

    agent: str
    arm: str
    combo: Combo
    item: str
    item_hash: str
    search_id: int
    session: str
    status: Status
    output: Any
    """May be a `LongOutput`, so get it with `read_output`."""
    score: float | None
    reason: str | None
    scorer_hash: str
    usage: tuple[Billed, ...]
    cost_nano: int
    latency_s: float
    finished_at: float
    repeat: int = 0
    """0 for a cell's baseline, which searches use. A recheck's trial has the recheck's number."""
    breach: str | None = None
    """The budget that refused one of its calls. Such a trial has `failed`."""
    budgets: str = ""
    """A digest of those that it ran under."""
    demand: dict[str, float] = field(default_factory=dict)
    """By budget, how much it had used when it last asked for a call. Zeros are left out."""
    named_scores: dict[str, NamedScore] = field(default_factory=dict)
    """By the guardrail's name."""


_COLUMNS = tuple(each.name for each in fields(TrialRecord))
_AS_JSON = ("combo", "output", "usage", "demand", "named_scores")
_REPLACE = upsert_sql(trials, ("agent", "arm", "item_hash", "repeat"), _COLUMNS)


def save_trials(database: Database, batch: Sequence[TrialRecord]) -> None:
    """Each replaces an earlier record of the same cell and repeat."""
    if rows := [tuple(_row(trial).values()) for trial in batch]:
        with database.write() as connection:
            database.execute_each(connection, _REPLACE, rows)


def without_long_output(database: Database, saved: TrialRecord) -> TrialRecord:
    """The record as `load_trials` would give it."""
    if isinstance(saved.output, LongOutput) or len(json.dumps(saved.output)) <= _LONGEST_HELD:
        return saved
    return replace(saved, output=LongOutput(database, saved.agent, saved.arm, saved.item_hash, saved.session))


def _row(trial: TrialRecord) -> dict[str, Any]:
    named = {key: replace(each, reason=each.reason and clean(each.reason)) for key, each in trial.named_scores.items()}
    return {name: getattr(trial, name) for name in _COLUMNS} | {
        "combo": combo_key(trial.combo),
        "item": clean(trial.item),
        "output": json.dumps(read_output(trial.output)),
        "reason": trial.reason and clean(trial.reason),
        "usage": msgspec.json.encode(trial.usage).decode(),
        "demand": json.dumps(trial.demand),
        "named_scores": msgspec.json.encode(named).decode() if named else None,
    }


def load_trials(database: Database, agent: str, **equal: str) -> list[TrialRecord]:
    """Oldest first. `equal` narrows them by columns, such as `arm`."""
    c = trials.c
    short = case((func.length(c.output) <= _LONGEST_HELD, c.output)).label("short")
    query = select(*(c[name] for name in _COLUMNS if name != "output"), short).order_by(c.serial)
    query = query.where(c.agent == agent, *(c[name] == value for name, value in equal.items()))
    usage, named = msgspec.json.Decoder(tuple[Billed, ...]), msgspec.json.Decoder(dict[str, NamedScore])
    with database.read() as connection:
        return [
            TrialRecord(
                **{name: row[name] for name in _COLUMNS if name not in _AS_JSON},
                combo=json.loads(row["combo"]),
                output=json.loads(row["short"])
                if row["short"]
                else LongOutput(database, agent, row["arm"], row["item_hash"], row["session"]),
                usage=usage.decode(row["usage"]),
                demand=json.loads(row["demand"]),
                named_scores=named.decode(row["named_scores"] or "{}"),
            )
            for row in connection.execute(query).mappings()
        ]


def trial_costs(database: Database, agent: str, combos: Sequence[str]) -> dict[str, dict[str, int]]:
    """By combo key and item hash: what the latest measured trial was billed."""
    c, costs = trials.c, {combo: {} for combo in combos}
    query = select(c.combo, c.item_hash, c.cost_nano).where(c.agent == agent, c.combo.in_(combos))
    with database.read() as connection:
        for combo, item, nano in connection.execute(query.where(c.status != "unmeasured").order_by(c.finished_at)):
            costs[combo][item] = nano
    return costs


def count_trials(database: Database, search_id: int) -> int:
    query = select(func.count()).where(trials.c.search_id == search_id, trials.c.score.is_not(None))
    with database.read() as connection:
        return connection.execute(query).scalar_one()
