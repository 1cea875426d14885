"""An agent's headline figures: how its champion does, and what has been saved."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import msgspec

from ..config.prices import NANO
from ..config.settings import Combo, combo_key
from ..evaluator.intervals import interval
from ..store.database import Database
from ..store.served import load_served
from ..store.sessions import Moments, moments_of
from ..store.spend import spent_in_all
from ..store.traffic import StoredTraffic
from ..store.trials import load_trials, trial_costs
from .live.pace import source_of
from .savings import estimate
from .state import Turn

_ENOUGH_LIVE_SCORES = 10
"""With fewer, the eval set's figures are shown, if it has more."""


def overview(database: Database, turn: Turn) -> dict[str, Any]:
    agent, state = turn.agent, turn.state
    restorable = (combo for combo in map(agent.carried_over, reversed(state.former)) if combo != state.champion)
    return {
        "champion": _champion(database, turn, agent.hold or state.champion),
        "savings": _savings(database, turn),
        "roles": {role: list(models) for role, models in agent.roles.items()},
        "has_eval": agent.eval is not None,
        "previous": None if agent.hold else next(filter(None, restorable), None),
    }


def _champion(database: Database, turn: Turn, combo: Combo) -> dict[str, Any]:
    source, figures = "live", moments_of(database, turn.name, combo, score_source(database, turn))
    if (
        figures[0].size < _ENOUGH_LIVE_SCORES
        and (tried := _on_eval_set(database, turn, combo))[0].size > figures[0].size
    ):
        source, figures = "eval", tried
    score, cost, latency = figures
    intervals = {
        "score": interval(*score, is_score=True) if score.size else None,
        "cost_usd": interval(*cost) if cost.size else None,
        "latency_s": interval(*latency) if latency.size else None,
    }
    head = {"combo": combo, "source": source if cost.size else None, "count": score.size or cost.size}
    return head | msgspec.to_builtins(intervals)


def score_source(database: Database, turn: Turn) -> str:
    return source_of(turn, StoredTraffic(database, turn.name))[0]


def _on_eval_set(database: Database, turn: Turn, combo: Combo) -> list[Moments]:
    """Each item's latest scored trial under today's settings, at today's prices."""
    settings = turn.settings
    records = load_trials(database, turn.name, arm=settings.arm(turn.name, combo)) if turn.agent.offers(combo) else []
    since = max(turn.state.stale.get(model, 0.0) for model in combo.values())
    by_item = {}
    for record in sorted(records, key=lambda record: record.finished_at):
        holds = record.combo == combo and record.status != "unmeasured" and record.finished_at >= since
        if holds and record.score is not None:
            nano = sum(settings.nanodollars(call.model, call.usage) for call in record.usage)
            by_item[record.item] = record.score, (nano if record.usage else record.cost_nano) / NANO, record.latency_s
    return [_moments([each[place] for each in by_item.values()]) for place in range(3)]


def _moments(values: Sequence[float]) -> Moments:
    return Moments.of_sums(len(values), sum(values), sum(value * value for value in values))


def _savings(database: Database, turn: Turn) -> dict[str, Any]:
    name, first = turn.name, turn.state.first_champion or turn.state.champion
    served = load_served(database, name)
    keys = {combo_key(first), combo_key(turn.agent.carried_over(first) or first)}
    found = estimate(sorted(keys), served, partial(trial_costs, database, name))
    evals, judging = (spent_in_all(database, name, kind).cost_nano for kind in ("eval", "judge"))
    return {
        "first_champion": first,
        "baseline_cost_usd": None if found.baseline_nano is None else found.baseline_nano / NANO,
        "baseline_source": found.source,
        "sessions": sum(each.sessions for each in served.values()),
        "gross_usd": None if found.gross_nano is None else found.gross_nano / NANO,
        "eval_usd": evals / NANO,
        "judge_usd": judging / NANO,
        "net_usd": None if found.gross_nano is None else (found.gross_nano - evals - judging) / NANO,
        "note": found.note,
    }
