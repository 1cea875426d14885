"""One step of the loop for one agent: gather what happened, decide, store, and keep the search's process in line."""

import threading
from collections.abc import Callable

import msgspec

from ..config.prices import NANO
from ..config.settings import Settings, digest
from ..store.database import Database
from ..store.searches import SearchRecord, find_search, open_search
from ..store.sessions import has_feedback, latest_sessions
from .configuration import Configuration
from .guard import Served, Traffic, review_canary
from .ledger import change_state
from .promotion import conclude_search
from .search.process import Order, SearchProcess
from .state import Findings, Outcome, State, Turn, is_paused
from .triggers import notice_changes, start_search

_RECENT_S = 7 * 86400
_MOST_SESSIONS = 2000


class AgentLoop:
    def __init__(self, name: str, database: Database, gateway_url: str, clock: Callable[[], float]) -> None:
        self._name = name
        self._database = database
        self._gateway_url = gateway_url
        self._clock = clock
        self._process: SearchProcess | None = None
        self._lock = threading.Lock()

    @property
    def needs_a_step(self) -> bool:
        process = self._process
        return process is not None and process.is_over

    def step(self, current: Callable[[], Configuration | None]) -> None:
        """Safe to repeat, and to interrupt anywhere.

        The config is fetched once it is this step's turn: one that waited must not undo a reload with an older config.
        """
        with self._lock:
            if (configuration := current()) is None:
                return
            settings, eval_set = configuration.settings, configuration.eval_sets.get(self._name)
            crashed = self._reap()

            def decide(turn: Turn) -> None:
                notice_changes(turn, eval_set)
                start_search(turn)
                if not is_paused(turn.state, turn.agent):
                    self._conclude(turn, crashed)
                    challenge = turn.state.challenge
                    if challenge and challenge.stage == "canary":
                        review_canary(turn, self._traffic(turn, challenge.arm, challenge.since))

            state = change_state(self._database, settings, self._name, self._clock(), decide)
            self._supervise(settings, state)

    def finish_up(self) -> None:
        if process := self._process:
            process.finish_up()

    def stop(self, patience_s: float = 0.0) -> None:
        with self._lock:
            if self._process:
                self._process.close(patience_s)
                self._process = None

    def _reap(self) -> int | None:
        """The number of the search whose process has just died, if one has."""
        process = self._process
        if process is None or not process.is_over:
            return None
        crashed = process.exit_code != 0 and not process.told_to_stop
        process.close()
        self._process = None
        return process.order.number if crashed else None

    def _conclude(self, turn: Turn, crashed: int | None) -> None:
        running = turn.state.search
        record = find_search(self._database, self._name, running.number) if running else None
        if record and (findings := _findings(record, _terms(turn.state), crashed)):
            conclude_search(turn, findings, record.budget_nano / NANO)

    def _supervise(self, settings: Settings, state: State) -> None:
        agent, running = settings.agents[self._name], state.search
        if running is None or agent.eval is None or is_paused(state, agent):
            self.finish_up()
            return
        terms = _terms(state)
        if self._process:
            if terms != self._process.order.terms:
                self.finish_up()
            return
        budget = round(agent.eval.budget_usd * NANO)
        record = open_search(self._database, self._name, running.number, budget, self._clock())
        if _findings(record, terms, None) is None:
            self._process = SearchProcess(
                Order(
                    settings, self._name, running.number, record.id, state.champion, tuple(state.barred), terms,
                    self._gateway_url,
                )
            )  # fmt: skip

    def _traffic(self, turn: Turn, arm: str, since: float) -> Traffic:
        agent = turn.agent

        def served(arm: str, since: float) -> list[Served]:
            sessions = []
            for row in latest_sessions(self._database, self._name, arm, agent.objective.source, since, limit):
                ended_at = row.ended_at or row.last_seen_at + agent.session_idle
                overdue = row.score is None and turn.now >= ended_at + agent.score_delay
                score = agent.missing_score if overdue else row.score
                sessions.append(Served(score, row.errors > 0, row.cost_nano / NANO, row.latency_s))
            return sessions

        limit = max(_MOST_SESSIONS, 100 * agent.guard.sessions)
        challenger, champion_arm = served(arm, since), turn.settings.arm(self._name, turn.state.champion)
        champion = served(champion_arm, since)
        if len(champion) < len(challenger):  # Too few ran beside the canary, so the week before stands in.
            champion = served(champion_arm, since - _RECENT_S)
        judged = agent.judge is not None and agent.judge.sample > 0
        return Traffic(challenger, champion, judged or has_feedback(self._database, self._name, since - _RECENT_S))


def _terms(state: State) -> str:
    """When these change, the search starts over from its stored trials."""
    return digest(state.search, state.champion, state.barred, state.seen and state.seen.harness)


def _findings(record: SearchRecord, terms: str, crashed: int | None) -> Findings | None:
    outcome = msgspec.json.decode(record.outcome, type=Outcome) if record.outcome else None
    if outcome and outcome.terms == terms:
        return outcome.findings
    if crashed == record.number:
        problem = "the search's process died. The gateway's log has its last words."
        return Findings(problem=problem, spent_usd=record.spent_nano / NANO)
    return None
