"""What the evidence says about scores, costs and latencies, and which arm the objective therefore chooses."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .amounts import AmountModel, Amounts
from .evidence import Evidence
from .objective import Objective
from .scores import ScoreModel, Scores
from .space import Arm, Floats, Space

DRAWS = 2000


@dataclass(frozen=True)
class View:
    """The beliefs about a list of arms."""

    arms: list[Arm]
    trials: Floats
    scores: Scores
    costs: Amounts
    latencies: Amounts

    def point(self, at: int) -> tuple[float, float | None, float | None]:
        cost, latency = (float(of.mean[at]) if of.known[at] else None for of in (self.costs, self.latencies))
        return float(self.scores.mean[at]), cost, latency

    def choice(self, objective: Objective) -> int | None:
        """The position of the objective's choice among the arms that were measured."""
        return objective.choose({at: self.point(at) for at in np.flatnonzero(self.trials).tolist()})

    def penalty(self, objective: Objective) -> Floats:
        """What cost and latency take off each arm's score."""
        costs, latencies = (of.mean * of.known for of in (self.costs, self.latencies))
        return objective.cost_weight * costs + objective.latency_weight * latencies

    def chances(self, objective: Objective, rng: np.random.Generator) -> Floats:
        """How often each arm is the objective's choice in draws from the beliefs."""
        shape = (DRAWS, len(self.arms))
        covariance = self.scores.covariance.copy()
        np.fill_diagonal(covariance, self.scores.variance)
        values, vectors = np.linalg.eigh(covariance)
        score = self.scores.mean + rng.standard_normal(shape) @ (vectors * np.sqrt(values * (values > 1e-12))).T
        cost, latency = (
            of.mean * of.known * np.exp(of.log_sd * rng.standard_normal(shape)) for of in (self.costs, self.latencies)
        )
        allowed = score >= (-np.inf if objective.min_score is None else objective.min_score - 1e-9)
        for amount, limit in ((cost, objective.max_cost_usd), (latency, objective.max_latency_s)):
            if limit is not None:
                allowed &= amount <= limit * (1 + 1e-9)
        utility = np.where(allowed, score - objective.cost_weight * cost - objective.latency_weight * latency, -np.inf)
        near = allowed & (utility >= utility.max(axis=1, keepdims=True) - (objective.tolerance or 0.0) - 1e-9)
        cheapest = near & (cost <= np.where(near, cost, np.inf).min(axis=1, keepdims=True) * (1 + 1e-9))
        winners = np.where(cheapest, utility, -np.inf).argmax(axis=1)[allowed.any(axis=1)]
        return np.bincount(winners, minlength=len(self.arms)) / DRAWS


class Beliefs:
    """The models, fitted to the evidence of one moment."""

    def __init__(self, space: Space, evidence: Evidence) -> None:
        cells = evidence.cells()
        self._space = space
        self.trials = dict(zip(cells.arms, np.bincount(cells.row).tolist(), strict=True))
        """How many scores each measured arm has."""
        self.crowd = np.bincount(cells.item, minlength=evidence.item_count)
        """How many scores each item has."""
        self.scores = ScoreModel(space, cells, evidence.item_count)
        self.costs = AmountModel(space, cells, cells.cost, evidence.item_count, priced=True)
        self.latencies = AmountModel(space, cells, cells.latency, evidence.item_count, priced=False)

    def view(self, arms: list[Arm]) -> View:
        stacked = self._space.stack(arms)
        trials = np.array([self.trials.get(arm, 0) for arm in arms], dtype=float)
        models = (self.scores.predict(stacked), self.costs.predict(stacked), self.latencies.predict(stacked))
        return View(arms, trials, *models)

    @cached_property
    def measured(self) -> View:
        return self.view(list(self.trials))
