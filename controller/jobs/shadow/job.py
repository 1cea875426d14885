"""Starts a shadow run when one is due, and puts what the latest run found into the agent's state."""

import asyncio

from ....config.prices import NANO
from ....config.settings import Settings
from ....evaluator.shadow.run import ShadowRunner
from ....router.gateway import Gateway
from ....store.db.database import Database
from ....store.queries.spend import DAY_S
from ....store.recordings import count_open, recorded_sessions
from ....store.shadow import last_finished_at
from ...rollout.live_state import ShadowProposal
from ...rollout.state import Transaction, is_paused
from ...runtime.state_store import read_state
from ..base import Job
from .proposal import propose
from .runs import RunRequest, carry_out, latest_findings, lease, next_number, stored_runs, terms_of
from .wording import summary

_AFTER_AN_OUTAGE_S = 3600
_QUIET_S = 60
"""Most agents never end a session, and `session_idle` is too long to wait for a first report."""


class ShadowJob(Job):
    """Carries out the runs that `shadow` in the config asks for. It takes up those of `rolecast shadow` too."""

    name = "shadow"

    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway
        self._finished: set[str] = set()
        self._proposals: dict[str, tuple[object, ShadowProposal, str]] = {}
        """By agent: what the proposal was worked out from, the proposal, and its summary."""

    async def attend_agent(self, agent: str) -> None:
        gateway, settings = self._gateway, self._gateway.settings
        if agent not in settings.agents or settings.agents[agent].shadow is None:
            return
        if not await asyncio.to_thread(due_run, gateway.database, settings, agent, gateway.clock()):
            return
        async with lease(gateway, agent) as is_held:

            async def goes_on(_runner: ShadowRunner) -> bool:
                is_same = is_held() and gateway.settings.fingerprint == settings.fingerprint
                return is_same and not await asyncio.to_thread(_is_paused, gateway.database, settings, agent)

            # Asked again, since another process may have finished a run just before it gave up the lease.
            request = await asyncio.to_thread(due_run, gateway.database, settings, agent, gateway.clock())
            if request and is_held():
                await carry_out(gateway, settings, agent, request, goes_on)
                self._finished.add(agent)

    def needs_a_step(self, agent: str) -> bool:
        return agent in self._finished

    def before_step(self, agent: str) -> None:
        self._finished.discard(agent)

    def decide(self, txn: Transaction) -> None:
        live, database, name = txn.state.live, self._gateway.database, txn.name
        if (finished_at := last_finished_at(database, name)) is None:
            return
        source = finished_at, txn.settings.fingerprint, txn.settings.prices_digest
        if name not in self._proposals or self._proposals[name][0] != source:
            if (latest := latest_findings(database, name)) is None:
                return
            run, findings = latest
            evidence = [each.evidence(txn.settings) for each in findings.current(txn.settings, name)]
            proposal = propose(txn.settings, name, findings.champion, evidence, run.number, finished_at)
            self._proposals[name] = source, proposal, summary(run, findings, evidence)
        _, proposal, message = self._proposals[name]
        if proposal == live.shadow:
            return
        if live.shadow is None or (live.shadow.at != proposal.at and _verdicts(live.shadow) != _verdicts(proposal)):
            txn.note("shadow_finished", message, run=proposal.run, estimates=proposal.estimates)
        live.shadow = proposal
        for state in txn.state.with_segments:
            state.live.invalidate_allocation()


def due_run(database: Database, settings: Settings, name: str, now: float) -> RunRequest | None:
    """The run to start or to take up again now, if there is one."""
    agent = settings.agents[name]
    if (shadow := agent.shadow) is None or _is_paused(database, settings, name):
        return None
    budget = round(shadow.budget_usd * NANO)
    for run, outcome in stored_runs(database, name):
        findings = outcome.findings
        if outcome.by_hand and (findings is None or findings.sessions < shadow.min_sessions):
            continue
        if terms_of(settings, name).isdisjoint(outcome.terms):  # As under a new version, whose sessions it lacks.
            break
        if run.finished_at is None or findings is None:
            return RunRequest(run.number, budget, by_hand=False)
        if not terms_of(settings, name) <= outcome.terms:
            break
        has_more = findings.is_out_of_budget and budget > run.budget_nano
        is_retried = findings.met_an_outage and run.finished_at + _AFTER_AN_OUTAGE_S <= now < run.started_at + DAY_S
        return RunRequest(run.number, budget, by_hand=False) if has_more or is_retried else None
    recorded = len(recorded_sessions(database, name, agent.version))
    if recorded - count_open(database, name, agent.version, now - _QUIET_S) < shadow.min_sessions:
        return None
    return RunRequest(next_number(database, name), budget, by_hand=False)


def _is_paused(database: Database, settings: Settings, name: str) -> bool:
    return is_paused(read_state(database, settings, name), settings.agents[name])


def _verdicts(proposal: ShadowProposal) -> object:
    return proposal.run, [(each.role, each.model, each.verdict) for each in proposal.estimates]
