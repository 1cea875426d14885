"""What the admin API and `rolecast status` show, as JSON-ready values."""

import json
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

import msgspec

from ..config.prices import NANO
from ..config.settings import Settings
from ..store.calls import Call, calls_of
from ..store.database import Database
from ..store.plans import Event
from ..store.searches import find_search, total_spend
from ..store.sessions import session_row, totals_by_combo
from ..store.trials import count_trials
from .ledger import read_state
from .state import State, phase_of


def iso(at: float | None) -> str | None:
    return None if at is None else datetime.fromtimestamp(at, UTC).isoformat(timespec="milliseconds")


def agent_view(database: Database, settings: Settings, name: str) -> dict[str, Any]:
    agent, state = settings.agents[name], read_state(database, settings, name)
    champion, challenge = agent.hold or state.champion, state.challenge
    combos = sorted(totals_by_combo(database, name, agent.objective.source), key=lambda totals: -totals.sessions)
    return {
        "agent": name,
        "champion": champion,
        "configured_champion": agent.champion if agent.champion != champion else None,
        "challenger": challenge.combo if challenge else None,
        "comparison": msgspec.to_builtins(challenge.comparison) if challenge else None,
        "phase": phase_of(state, agent),
        "search": _search_view(database, name, state),
        "problem": state.problem,
        "eval_spent_usd": total_spend(database, name) / NANO,
        "regressions": [],
        "combos": [asdict(totals) for totals in combos],
    }


def _search_view(database: Database, name: str, state: State) -> dict[str, Any] | None:
    record = find_search(database, name, state.search.number) if state.search else None
    if record is None:
        return None
    return {
        "number": record.number,
        "trials": count_trials(database, record.id),
        "spent_usd": record.spent_nano / NANO,
        "budget_usd": record.budget_nano / NANO,
    }


def session_view(database: Database, settings: Settings, name: str, session: str) -> dict[str, Any] | None:
    row = session_row(database, name, session, settings.agents[name].objective.source)
    if row is None:
        return None
    judge = {"state": row.judge_state, "score": row.judge_score, "reason": row.judge_reason}
    return {
        "session": session,
        "combo": json.loads(row.combo),
        "reason": row.reason,
        "probability": row.probability,
        "plan_version": row.plan_version,
        "counted": row.counted,
        "started_at": iso(row.created_at),
        "ended_at": iso(row.ended_at),
        "score": row.score,
        "feedback": row.feedback_score,
        "judge": judge if row.judge_state else None,
        "cost_usd": row.cost_nano / NANO,
        "latency_s": row.latency_s,
        "calls": [_call_view(call) for call in calls_of(database, name, session)],
    }


def _call_view(call: Call) -> dict[str, Any]:
    return {
        "request_id": call.request_id,
        "at": iso(call.started_at),
        "role": call.role,
        "model": call.model,
        "served_model": call.served_model,
        "status": call.status,
        "outcome": call.outcome,
        "usage": asdict(call.usage) if call.usage else None,
        "cost_usd": call.cost_nano / NANO,
        "estimated": call.estimated,
        "latency_s": call.latency_s,
        "first_token_s": call.first_token_s,
    }


def event_view(event: Event) -> dict[str, Any]:
    return {"id": event.id, "at": iso(event.at), "kind": event.kind, "detail": event.detail}
