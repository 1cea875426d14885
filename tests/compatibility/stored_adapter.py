"""The one place where the tests of stored data use rolecast's internal names.

When code is moved or renamed, change this file so that it asks the product the same questions. Never compute an
answer here, and never change the saved values.
"""

import json
from contextlib import closing, contextmanager
from random import Random
from types import SimpleNamespace
from unittest.mock import patch

import msgspec

from rolecast.config.catalog import usable_prices
from rolecast.config.digests import digest
from rolecast.controller.api.status.agent import agent_status
from rolecast.controller.exploration import fitness
from rolecast.controller.exploration.shares import plan_of
from rolecast.controller.jobs import judge as judging
from rolecast.controller.jobs import prices as price_refresh
from rolecast.controller.jobs import webhook
from rolecast.controller.jobs.search.job import SearchJob
from rolecast.controller.rollout import commands
from rolecast.controller.rollout.errors import CommandError
from rolecast.controller.rollout.schedule import search_terms
from rolecast.controller.rollout.search_outcome import SearchOutcome
from rolecast.controller.rollout.state import State, Transaction
from rolecast.controller.rollout.triggers import notice_changes
from rolecast.controller.runtime import loop
from rolecast.controller.runtime.configuration import prepare
from rolecast.controller.runtime.state_store import change_state, read_state
from rolecast.evaluator.datasets.from_traces import input_id
from rolecast.evaluator.scoring.judge import rubric_hash
from rolecast.evaluator.scoring.scorers import load_scorer
from rolecast.evaluator.selector.inputs import fingerprint, items_in
from rolecast.evaluator.trials.plan import item_hash, load_plan
from rolecast.evaluator.trials.session_budgets import budgets_mark
from rolecast.router.access import key_hash
from rolecast.router.metering.tool_fingerprint import tools_fingerprint
from rolecast.store.active_config import ActiveConfig
from rolecast.store.db.schema import open_database
from rolecast.store.pins import Lineup
from rolecast.store.plans import load_events, load_plans
from rolecast.store.queries.fingerprints import tools_scope
from rolecast.store.searches import find_search

AGENT = "agent"

TEXT_DIGESTS = {"trial key": key_hash, "sightings scope": tools_scope, "harvested item id": input_id}


def _builtins(value):
    return json.loads(msgspec.json.encode(value))


def config_digests(path, combos, price_table):
    """Gives the digests that follow from a config, by name. `combos` has one combo for each agent."""
    configuration = prepare(path)
    settings = configuration.settings
    found = {"config text": settings.fingerprint, "config hash": configuration.hash, "prices": settings.prices_digest}
    found["prices with a download"] = configuration.repriced(usable_prices(price_table)).settings.prices_digest
    found |= {f"identity of {key}": model.identity for key, model in settings.models.items()}
    for name, combo in combos.items():
        agent, lineup = settings.agents[name], Lineup(settings.candidates(combo))
        txn = Transaction(name, settings, State(agent.first_champion), 0.0)
        notice_changes(txn, configuration.eval_sets.get(name))
        its = {
            "arm": settings.arm(name, combo),
            "lineup id": lineup.id,
            "lineup text": lineup.text,
            "budgets mark": budgets_mark(settings, name, combo),
            "fitness scope": fitness._scope(txn, "solver", combo["solver"]),
            **{f"seen {key}": value for key, value in _builtins(txn.state.seen).items()},
        }
        if agent.judge:
            its["judge rubric"] = rubric_hash(agent.judge, settings.models[agent.judge.model])
            its["judge budget key"] = judging._budget_key(settings, agent.judge)
        if plan := load_plan(settings, name):
            its["items"] = [[item.id, key, plan.imported_hash(item)] for key, item in plan.items.items()]
            its["evidence marks"] = [known.mark for known in plan.evidence]
            its["timeout mark"] = plan.timeout_mark
        found |= {f"{name}: {key}": value for key, value in its.items()}
    return found


def scorer_digest(name, folder):
    """The key of imported results and of the eval set last seen. See test_rescoring.py for stored answers."""
    return load_scorer(name, folder).identity


def function_digest(function):
    return fingerprint(function)


def listed_items(dataset):
    """Gives the id and the hash of each item of a list that is passed to `ModelSelector`."""
    return [[item.id, item_hash(item)] for item in items_in(dataset, "exact")]


def tools_digest(field, tools):
    return tools_fingerprint(SimpleNamespace(fields={field: msgspec.Raw(json.dumps(tools).encode())}))


@contextmanager
def opened(config_path, now):
    configuration = prepare(config_path)
    with closing(open_database(configuration.settings.database)) as database:
        yield Opened(configuration, database, now)


class Opened:
    """A database and its config, as a gateway has them after a restart. Every answer is in the release's JSON form."""

    def __init__(self, configuration, database, now):
        self._eval_set, self._settings = configuration.eval_sets.get(AGENT), configuration.settings
        self._configuration, self._database, self._now = configuration, database, now

    def _state(self):
        return read_state(self._database, self._settings, AGENT)

    def _change(self, decide):
        return change_state(self._database, self._settings, AGENT, self._now, decide)

    def state(self):
        return _builtins(self._state())

    def stored_plan(self):
        return _builtins(load_plans(self._database)[AGENT])

    def derived_plan(self, version):
        return _builtins(plan_of(self._state(), self._settings.agents[AGENT], version))

    def status(self):
        return _builtins(agent_status(self._database, self._settings, AGENT, self._now))

    def search_terms(self):
        return search_terms(self._state())

    def search_outcome(self, number):
        return _builtins(msgspec.json.decode(find_search(self._database, AGENT, number).outcome, type=SearchOutcome))

    def changes_noticed(self):
        """Gives the kinds of the events that comparing the config with the stored state leads to."""
        return [event.kind for event in self._change(lambda txn: notice_changes(txn, self._eval_set)).events]

    def step(self):
        """Takes one step of the controller, and gives the kinds of its events."""
        events = len(self._event_kinds())
        search = SearchJob(self._database, lambda: self._now, "http://gateway.test", launch=None)
        agent_loop = loop.AgentLoop(AGENT, self._database, lambda: self._now, Random(), [search])
        try:
            with patch.object(search, "after_step"):  # No search process is started.
                agent_loop.step(lambda: self._configuration)
        finally:
            agent_loop.stop()
        return self._event_kinds()[events:]

    def _event_kinds(self):
        return [event.kind for event in load_events(self._database, AGENT)]

    def order(self, name, segment=None):
        """Gives the kinds of the events that an operator's order leads to, or None if it is refused."""
        decide = {
            "approve": lambda txn: commands.promote(txn, None),
            "reject": commands.reject,
            "rollback": lambda txn: commands.rollback(txn, False),
            "unfreeze": commands.unfreeze,
        }[name]
        try:
            return [event.kind for event in self._change(commands.within(segment, decide)).events]
        except CommandError:
            return None

    def notes(self, price_url):
        download = price_refresh._load(self._database)
        return {
            "prices": _builtins(download),
            "prices are from this address": download.source == digest(price_url),
            "config": _builtins(ActiveConfig(self._database, lambda: self._now)._load()[1]),
            "webhook cursor": webhook.Webhook(self._database, lambda: self._now)._cursor(AGENT),
        }
