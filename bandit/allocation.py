"""What live sessions say about every combo, those never tried included, and where the next ones should go.

A combo's mean is modelled as a Gaussian process: a common level, an effect for each role's model, one for each pair of
them, and one of the combo's own. So a session informs every combo that shares a model with it, and the data decide how
far. Combos get sessions by their chance of being the objective's choice.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from random import Random

import numpy as np
from numpy.typing import NDArray

from .objective import Objective
from .sequential import Moments

Arm = tuple[str, ...]
"""A model for each role, in the order of the roles."""
Array = NDArray[np.float64]

_MOST_ARMS = 300
_DRAWS = 600
_MOST_EXPLORED = 64
_FOCUS = 1.6
"""Chances are raised to this power. With few sessions for many combos, the likeliest are better told apart."""
_SPREADS = tuple(product((0.05, 0.12, 0.25), (0.03, 0.07, 0.15)))
"""The standard deviations that are tried for the models' effects together, and for their interplay."""
_LOG_SPREADS = ((0.8, 0.3),)


@dataclass(frozen=True, slots=True)
class Observed:
    score: Moments
    cost_usd: Moments
    latency_s: Moments


@dataclass(frozen=True, slots=True)
class Belief:
    score: float
    cost_usd: float
    latency_s: float
    chance: float
    """Of being the objective's choice."""


class Posterior:
    def __init__(
        self,
        pool: Sequence[Arm],
        observed: Mapping[Arm, Observed],
        price: Callable[[Arm], float],
        objective: Objective,
        random: Random,
    ) -> None:
        """Only the arms of `pool` can be chosen. `price` is any positive guess at their relative cost."""
        others = sorted(observed.keys() - set(pool), key=lambda arm: (-observed[arm].score.count, arm))
        arms = [*pool, *others[:_MOST_ARMS]]
        self._at = {arm: at for at, arm in enumerate(pool)}
        empty = Observed(Moments(), Moments(), Moments())
        seen = [observed.get(arm, empty) for arm in arms]
        process = _Process(arms, len(pool), np.random.default_rng(random.getrandbits(64)))

        scores = [each.score for each in seen]
        within = sum(score.variance * max(0.0, score.count - 1) for score in scores)
        self.score_variance = max(0.0025, (within + 1) / (sum(max(0.0, score.count - 1) for score in scores) + 5))
        """Of one session about its combo's mean."""
        counts, means = np.array([[score.count, score.mean] for score in scores]).T
        score, self._scores = process.fit(means - 0.5, counts / self.score_variance, 0.3, _SPREADS)
        self._scores += 0.5
        cost, self._costs = process.fit_amounts([each.cost_usd for each in seen], np.array([*map(price, arms)]))
        latency, self._latencies = process.fit_amounts([each.latency_s for each in seen], np.ones(len(arms)))

        if objective.min_score is not None and np.mean(self._scores.max(axis=0) >= objective.min_score) < 0.1:
            objective = replace(objective, min_score=None)
        self.objective = objective
        """Without its `min_score` where no arm meets that, since the best one is still worth finding."""
        self._utilities = self._scores - objective.cost_weight * self._costs
        self._utilities -= objective.latency_weight * self._latencies
        self._allowed = self._within_constraints()
        chances = np.bincount(self._choices(), minlength=len(pool)) / _DRAWS
        rows = np.column_stack((np.clip(score + 0.5, 0, 1), cost, latency, chances)).tolist()
        self.beliefs = {arm: Belief(*row) for arm, row in zip(pool, rows, strict=True)}

    def chance_of_gain(self, arm: Arm, over: Arm, bar: float) -> float:
        return float(np.mean(self._utilities[self._at[arm]] - self._utilities[self._at[over]] > bar))

    def chance_of_breach(self, arm: Arm) -> float:
        return 1 - float(np.mean(self._allowed[self._at[arm]]))

    def shares(self, champion: Arm) -> dict[Arm, float]:
        """Of all sessions, for the other arms. One that won fewer than two draws gets none."""
        ranked = sorted(self.beliefs.items(), key=lambda entry: -entry[1].chance)[:_MOST_EXPLORED]
        chances = {arm: belief.chance for arm, belief in ranked if belief.chance * _DRAWS > 1.5 and arm != champion}
        # The root keeps a small chance of something better, such as a new model's, from waiting for ever.
        total, weight = sum(chances.values()) ** 0.5, sum(chance**_FOCUS for chance in chances.values())
        return {arm: total * chance**_FOCUS / weight for arm, chance in chances.items()}

    def _within_constraints(self) -> NDArray[np.bool_]:
        objective, allowed = self.objective, np.ones(self._scores.shape, bool)
        if objective.min_score is not None:
            allowed &= self._scores >= objective.min_score
        for draws, limit in ((self._costs, objective.max_cost_usd), (self._latencies, objective.max_latency_s)):
            if limit is not None:
                allowed &= draws <= limit
        return allowed

    def _choices(self) -> NDArray[np.intp]:
        """The objective's choice in each draw that has one."""
        utilities = np.where(self._allowed, self._utilities, -np.inf)
        near = utilities >= utilities.max(axis=0) - (self.objective.tolerance or 0.0)
        return np.where(near, self._costs, np.inf).argmin(axis=0)[self._allowed.any(axis=0)]


class _Process:
    def __init__(self, arms: Sequence[Arm], wanted: int, generator: np.random.Generator) -> None:
        codes = [np.unique(models, return_inverse=True)[1] for models in zip(*arms, strict=True)]
        varied = [code for code in codes if code.any()] or codes
        shared = sum((code[:, None] == code).astype(float) for code in varied)
        self._models = np.asarray(shared) / len(varied)
        pairs = shared * (shared - 1) / max(1, len(varied) * (len(varied) - 1))
        self._interplay = (pairs + np.eye(len(arms))) / (2 if len(varied) > 1 else 1)
        self._wanted = wanted
        self._generator = generator

    def fit(
        self, means: Array, precisions: Array, level: float, spreads: Sequence[tuple[float, float]]
    ) -> tuple[Array, Array]:
        """The wanted arms' posterior means and draws, under the spreads that explain the data best."""
        seen, wanted = np.flatnonzero(precisions > 0), slice(self._wanted)
        kernels = [level**2 + models**2 * self._models + own**2 * self._interplay for models, own in spreads]
        kernel = kernels[-2] if len(kernels) > 1 else kernels[0]
        noise, among = np.diag(1 / precisions[seen]), np.ix_(seen, seen)
        if len(seen) >= 10 and len(kernels) > 1:
            stack = np.array([each[among] + noise for each in kernels])
            misfit = np.linalg.solve(stack, means[seen][None, :, None])[..., 0] @ means[seen]
            kernel = kernels[int(np.argmin(misfit + np.linalg.slogdet(stack)[1]))]
        gain = np.linalg.solve(kernel[among] + noise, kernel[seen, wanted]).T
        mean = gain @ means[seen]
        root = np.linalg.cholesky(kernel[wanted, wanted] - gain @ kernel[seen, wanted] + 1e-9 * np.eye(self._wanted))
        return mean, mean[:, None] + root @ self._generator.standard_normal((self._wanted, _DRAWS))

    def fit_amounts(self, amounts: Sequence[Moments], guesses: Array) -> tuple[Array, Array]:
        """Costs or latencies, as multiples of the guesses, on a log scale."""
        counts, means, variances = np.array([[each.count, each.mean, each.variance] for each in amounts]).T
        paid = means > 0
        if not paid.any():
            return np.zeros(self._wanted), np.zeros((self._wanted, _DRAWS))
        ratios = np.log(np.where(paid, means, 1) / guesses)
        level = np.median(ratios[paid])
        spread = (variances / np.where(paid, means, 1) ** 2 * np.maximum(counts - 1, 0) + 1) / (counts + 1)
        mean, draws = self.fit(ratios - level, paid * counts / spread, 1.0, _LOG_SPREADS)
        scale = (guesses * np.exp(level) * (paid | (counts == 0)))[: self._wanted]
        return scale * np.exp(mean), scale[:, None] * np.exp(draws)


def pool_of(roles: Sequence[Sequence[str]], observed: Mapping[Arm, Observed], random: Random) -> list[Arm]:
    """Every arm, or where they are too many: the best so far, those one change away from them, and some at random."""
    if prod(map(len, roles)) <= _MOST_ARMS:
        return list(product(*roles))
    ranked = sorted(observed, key=lambda arm: -(observed[arm].score.total + 1) / (observed[arm].score.count + 3))
    pool = dict.fromkeys(ranked[: _MOST_ARMS // 3])
    for _ in range(2 * _MOST_ARMS // 3):
        arm = [random.choice(models) for models in roles]
        if ranked and random.random() < 0.7:
            base, changed = random.choice(ranked[:10]), random.randrange(len(roles))
            arm = [*base[:changed], arm[changed], *base[changed + 1 :]]
        pool[tuple(arm)] = None
    return list(pool)
