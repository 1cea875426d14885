"""The loop's metrics. They are read from the database at each scrape, so every process reports the same."""

from collections.abc import Iterator
from contextlib import suppress

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from ..config.prices import NANO
from ..router.gateway import Gateway
from ..store.errors import Unavailable
from ..store.searches import total_spend
from .controller import Controller
from .ledger import read_state
from .state import PHASES, phase_of


class LoopMetrics(Collector):
    def __init__(self, gateway: Gateway, controller: Controller) -> None:
        self._gateway = gateway
        self._controller = controller

    def collect(self) -> Iterator[Metric]:
        gateway, settings = self._gateway, self._gateway.settings
        champion = GaugeMetricFamily(
            "rolecast_champion", "1 for the champion's model in each role.", labels=("agent", "role", "model")
        )
        phase = GaugeMetricFamily("rolecast_phase", "1 for the phase that the loop is in.", labels=("agent", "phase"))
        spend = CounterMetricFamily("rolecast_eval_spent_usd", "Dollars that searches have spent.", labels=("agent",))
        stepped = GaugeMetricFamily(
            "rolecast_last_step_timestamp_seconds", "When this process last took a step.", labels=("agent",)
        )
        for name, agent in settings.agents.items():
            serving = gateway.routing.champion(name).combo
            for role, models in agent.roles.items():
                for model in models:
                    champion.add_metric((name, role, model), serving.get(role) == model)
            if name in self._controller.last_steps:
                stepped.add_metric((name,), self._controller.last_steps[name])
            with suppress(Unavailable):
                current = phase_of(read_state(gateway.database, settings, name), agent)
                for each in PHASES:
                    phase.add_metric((name, each), each == current)
                spend.add_metric((name,), total_spend(gateway.database, name) / NANO)
        yield from (champion, phase, spend, stepped)
        failed = self._controller.reload_error is not None
        yield GaugeMetricFamily("rolecast_config_reload_failed", "1 while the config on disk is refused.", failed)
        yield GaugeMetricFamily("rolecast_trace_backlog", "Traces not yet stored.", gateway.writer.backlog)
        yield CounterMetricFamily("rolecast_traces_dropped", "Traces that were lost.", gateway.writer.dropped)
