"""Starts an agent's searches and rechecks when they are due, and hands their findings to the rollout."""

import threading
from dataclasses import replace
from functools import partial

import msgspec

from ....config.prices import NANO
from ....config.settings import Combo
from ....store.queries.refusals import StoredRefusals
from ....store.queries.spend import spent_since
from ....store.searches import SearchRecord, find_search, load_queue, open_search, save_queue
from ....store.trials import count_trials
from ...availability.exclusions import usable_combo
from ...exploration.fitness import drop_unfit_challenger, explain_search, unfit_combos
from ...rollout.findings import conclude_search
from ...rollout.schedule import budget_of, month_of, search_terms, start_search
from ...rollout.search_outcome import Findings, SearchOutcome
from ...rollout.state import SearchRun, Transaction, is_paused
from ..child import ChildProcessJob
from .known import StoredResults
from .narrowing import against_champions, baseline_of, narrowed_settings
from .request import SearchRequest, SegmentChampion


class SearchJob(ChildProcessJob[SearchRequest]):
    """Keeps a child process running, or waiting for its turn, for as long as the agent's state has an open search."""

    name = "search"
    entry_point = f"{__package__}.worker:run_search"
    _publishing = threading.Lock()

    def decide(self, txn: Transaction) -> None:
        if txn.state.live.exclusions and not usable_combo(txn, txn.state.live.exclusions):
            # No combo can serve. A model that is added or comes back starts a search.
            txn.state.search, txn.state.due, txn.state.retry = None, [], None
            return
        start_search(txn, self._month_usd(txn.name) if txn.agent.eval else 0.0)
        if (search := txn.state.search) is None or is_paused(txn.state, txn.agent):
            return
        record = find_search(self.database, txn.name, search.number)
        if record and (findings := _findings(record, search_terms(txn.state)) or self._after_crash(record)):
            if findings.best and not txn.state.live.is_fit(findings.best):  # Beyond what `unfit_combos` could list.
                findings = msgspec.structs.replace(findings, comparison=None)
            if not search.is_recheck:
                findings = against_champions(txn, findings, StoredResults(self.database, txn))
            conclude_search(txn, findings, record.budget_nano / NANO)
            explain_search(txn, StoredRefusals(self.database, txn.name).in_search(record.id))
            drop_unfit_challenger(txn)

    def after_step(self, txn: Transaction) -> None:
        self._match_state(txn)
        with self._publishing:  # Status is read from the database, by any process.
            if (waiting := self.queue.waiting) != load_queue(self.database):
                save_queue(self.database, waiting, self.clock())

    def _match_state(self, txn: Transaction) -> None:
        name, state, agent, search = txn.name, txn.state, txn.agent, txn.state.search
        if search is None or agent.eval is None or is_paused(state, agent):
            self.finish_up(name)
            return
        terms = search_terms(state)
        if running := self.running.get(name):
            if terms != running.terms:
                self.finish_up(name)
            return
        earlier = find_search(self.database, name, search.number)
        budget = budget_of(search, agent.eval, earlier.spent_nano / NANO if earlier else 0.0, self._month_usd(name))
        record = open_search(self.database, name, search.number, round(budget * NANO), self.clock())
        if _findings(record, terms) is None:
            self.launch(name, txn.settings.limits.searches, partial(self._request, txn, search, record.id, terms))
        else:
            self.queue.leave(name)

    def _request(self, txn: Transaction, search: SearchRun, search_id: int, terms: str) -> SearchRequest:
        """A recheck runs the champions as they are. A search leaves the excluded models out."""
        state, unfit, known = txn.state, tuple(unfit_combos(txn)), StoredResults(self.database, txn)

        def champion(scoped: Transaction) -> Combo:
            return scoped.state.champion if search.is_recheck else baseline_of(scoped, known)

        segments = {
            name: SegmentChampion(
                champion(replace(txn, state=its.state, segment=name) if its.is_own else txn),
                (*its.state.barred, *unfit),
                its.is_own,
            )
            for name, its in state.segments.items()
        }
        settings = txn.settings if search.is_recheck else narrowed_settings(txn)
        is_compared = state.version_check_due and champion(txn) == state.champion
        return SearchRequest(
            settings, txn.name, search.number, search_id, champion(txn), (*state.barred, *unfit), terms,
            self.gateway_url, state.stale, search.is_recheck, segments, search.attempt,
            known.named_scores(txn, state.champion) if state.live.exclusion_of(state.champion) else {},
            earlier_arm=state.earlier_version.arm if state.earlier_version and is_compared else None,
        )  # fmt: skip

    def _after_crash(self, record: SearchRecord) -> Findings | None:
        if (crashed := self.crashed.get(record.agent)) is None or crashed.number != record.number:
            return None
        problem = "the search's process died. If the gateway's log has no error, it was killed, perhaps for its memory."
        return Findings(
            problem=problem, trials=count_trials(self.database, record.id), spent_usd=record.spent_nano / NANO
        )

    def _month_usd(self, agent: str) -> float:
        return spent_since(self.database, agent, "eval", month_of(self.clock())[0]) / NANO


def _findings(record: SearchRecord, terms: str) -> Findings | None:
    outcome = msgspec.json.decode(record.outcome, type=SearchOutcome) if record.outcome else None
    return outcome.findings if outcome and outcome.terms == terms else None
