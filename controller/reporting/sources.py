"""An agent's results, from the database: its trials that still hold, and its live sessions."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from ...bandit.objective import Objective
from ...config.errors import InputError
from ...config.prices import NANO
from ...config.settings import Combo, Settings, combo_key
from ...evaluator.audit.pricing import repriced
from ...evaluator.audit.report import Report, WhatIf
from ...evaluator.audit.results import Results, Row, Run, Tariff, Totals
from ...evaluator.plan import EvalPlan, load_plan
from ...store.database import Database
from ...store.samples import sample_sessions
from ...store.traffic import Reading, StoredTraffic
from ...store.trials import load_trials
from ..ledger import read_state
from ..live.evidence import gather, scored_share, with_zeros
from ..live.pace import take_pace
from ..live.traffic import Reader
from ..search.stored import as_of_today, baselines, new_evidence, still_valid
from ..state import Turn

_NO_LIVE = (
    "No live session has a score yet. Send calls with an X-Session-Id header, "
    "and score them with POST /v1/feedback or a `judge`."
)


@dataclass(frozen=True)
class Sources:
    champion: Combo
    objective: Objective
    results: dict[str, Results]

    def report(self, source: str | None, what_if: WhatIf) -> Report:
        from ...evaluator.audit.audit import audit  # numpy is loaded only once a report is asked for.

        filled = [name for name, results in self.results.items() if results.rows]
        results = self.results[source or next(iter(filled), "eval")]
        return audit(results, self.objective, what_if, self.champion, filled)


def read_turn(database: Database, settings: Settings, name: str, now: float) -> Turn:
    """A copy of the agent's state, which is never stored."""
    return Turn(name, settings, read_state(database, settings, name), now)


def champion_of(turn: Turn) -> Combo:
    agent = turn.agent
    return _in_order(turn, agent.hold or agent.carried_over(turn.state.champion) or agent.first_champion)


def try_plan(settings: Settings, name: str) -> EvalPlan | InputError | None:
    """Live results can be reported without the eval set."""
    try:
        return load_plan(settings, name)
    except InputError as error:
        return error


def read_sources(database: Database, turn: Turn, plan: EvalPlan | InputError | None) -> Sources:
    """`plan` is the agent's eval set, or why it cannot be read."""
    settings, agent = turn.settings, turn.agent
    prices = {model: settings.models[model].price for models in agent.roles.values() for model in models}
    tariff = Tariff(prices, lambda model, name: settings.price_beside(settings.models[model], name))
    trials = trial_rows(database, turn, plan) if isinstance(plan, EvalPlan) else []
    live = [repriced(row, tariff) or row for row in _live_rows(database, turn)]
    no_live = () if live else (_NO_LIVE,)
    no_trials = () if trials else (_why_no_trials(turn, plan),)
    unread = no_trials if isinstance(plan, InputError) else ()
    results = {
        "eval": Results(turn.name, "eval", agent.roles, trials, tariff, no_trials and no_trials + no_live),
        "live": Results(turn.name, "live", agent.roles, live, tariff, no_live + unread),
    }
    return Sources(champion_of(turn), Objective(**agent.objective.terms()), results)


def _why_no_trials(turn: Turn, plan: EvalPlan | InputError | None) -> str:
    if isinstance(plan, InputError):
        return f"The eval set cannot be read, so its trials are left out: {plan}"
    if plan is None:
        return "There are no eval results. Give the agent an `eval` in the config, and a search starts."
    return f"No eval results hold yet. `rolecast select {turn.name}` runs a search, as does `rolecast serve`."


def trial_rows(database: Database, turn: Turn, plan: EvalPlan) -> list[Row]:
    """What the next search would start from, at today's prices, with `evidence` that is still to be taken in."""
    settings, name, state = turn.settings, turn.name, turn.state
    stored = load_trials(database, name)
    stored += new_evidence(stored, settings, name, plan, turn.now)
    oldest = -math.inf if plan.spec.max_age is None else (state.searched_at or turn.now) - plan.spec.max_age
    records, _ = baselines(still_valid(stored, settings, name, plan, state.stale, oldest))
    rows: dict[str, tuple[Combo, list[Run]]] = {}
    for (key, item), record in sorted(records.items()):
        if today := as_of_today(record, settings, plan):
            is_imported = record.status == "imported"
            blank = frozenset(record.combo.keys() - {call.role for call in record.usage} if is_imported else ())
            latency = None if is_imported and not today.latency_s else today.latency_s
            run = Run(today.cost_usd, record.usage, blank, plan.items[item].id, today.score, latency)
            rows.setdefault(key, (record.combo, []))[1].append(run)
    return [Row(_in_order(turn, combo), runs) for combo, runs in rows.values()]


def _live_rows(database: Database, turn: Turn) -> Iterator[Row]:
    """Scored as exploration scores them, so that failing or going unscored does not pay."""
    traffic, agent, state = StoredTraffic(database, turn.name), turn.agent, turn.state
    take_pace(turn, traffic)
    records, pace = gather(turn, traffic), state.live.pace
    if not any(record.score.count for record in records.values()):
        return
    ours = [record for record in records.values() if record.combo == state.champion]
    others = [record for record in records.values() if record.combo != state.champion]
    usual = max(scored_share(ours) or 0.0, scored_share(others) or 0.0)
    is_imputed = Reader(agent, pace, turn.now).missing_score is not None
    since = {arm: max(state.stale.get(model, 0.0) for model in each.combo.values()) for arm, each in records.items()}
    reading = Reading(pace.source, turn.now, agent.session_idle, pace.wait_s, state.live.since, ())
    samples = sample_sessions(database, turn.name, reading, since)
    for arm, record in sorted(records.items(), key=lambda entry: combo_key(entry[1].combo)):
        score = record.score if is_imputed else with_zeros(record, usual)
        if score.count >= 1:
            runs = [Run(each.cost_nano / NANO, each.calls) for each in samples[arm]]
            yield Row(record.combo, runs, Totals(score, record.cost_usd, record.latency_s))


def _in_order(turn: Turn, combo: Combo) -> Combo:
    return {role: combo[role] for role in turn.agent.roles}
