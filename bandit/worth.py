"""What more trials of an arm are worth: the expected gain in the utility of the final choice.

This is the knowledge gradient for correlated beliefs (Frazier, Powell and Dayanik, 2009), taken against the one
rival that matters most. It looks several trials ahead, because one trial alone seldom changes a choice.
"""

import numpy as np
from scipy.special import ndtr

from .amounts import Amounts
from .beliefs import View
from .objective import Objective
from .space import Floats, Ints

# The loss, in score, of choosing an arm that turns out to break a constraint.
BREACH = 0.1
TINY = 1e-12


def expected_gain(gap: Floats, sd: Floats) -> Floats:
    """E[max(0, X - |gap|)] for X normal with mean 0."""
    z = np.minimum(np.abs(gap) / np.maximum(sd, TINY), 30.0)
    return sd * (np.exp(-z * z / 2) / np.sqrt(2 * np.pi) - z * ndtr(-z))


class Worth:
    def __init__(self, view: View, objective: Objective, item_count: int) -> None:
        self._view, self._objective, self._item_count = view, objective, item_count
        scores = view.scores
        self._fits = _chance_within(view.costs, objective.max_cost_usd)
        self._fits *= _chance_within(view.latencies, objective.max_latency_s)
        self.leader = leader = view.choice(objective)
        utility = scores.mean - view.penalty(objective)
        if leader is None:
            self.gap = np.maximum((objective.min_score or 0.0) - scores.mean, 0.0)
            self._moves = scores.covariance
        else:
            self.gap = utility[leader] - utility
            if objective.tolerance is not None:
                top = scores.mean[(view.trials > 0) & (self._fits >= 0.5)].max(initial=scores.mean[leader])
                cheaper = view.costs.mean < view.costs.mean[leader]
                dearer = view.costs.mean > view.costs.mean[leader]
                self.gap = np.where(cheaper, top - objective.tolerance - scores.mean, self.gap)
                self.gap += objective.tolerance * dearer
            if objective.min_score is not None:
                self.gap = np.maximum(self.gap, objective.min_score - scores.mean)
            self._moves = scores.covariance - scores.covariance[leader]

    def of(self, trials: Floats) -> tuple[Floats, Ints]:
        """The worth of that many more trials of each arm, and the rival whose standing they would test."""
        view, scores, objective = self._view, self._view.scores, self._objective
        unseen = np.maximum(self._item_count - view.trials, 1)
        # The trials read the arm's mean with this error, which is nil when they are all that it has left.
        error = (unseen / self._item_count) ** 2 * scores.item_variance * (1 / np.maximum(trials, TINY) - 1 / unseen)
        error = np.maximum(error, 0.0) + TINY
        variance = np.maximum(np.diag(scores.covariance), 0.0)
        moves = np.abs(self._moves) / np.sqrt(variance + error)
        own = np.hypot(np.diag(moves), self._penalty_move(trials))
        np.fill_diagonal(moves, own)
        gains = self._fits[:, None] * expected_gain(self.gap[:, None], moves)
        if self.leader is not None:
            gains[self.leader] = 0.0
        gain, rival = gains.max(axis=0), gains.argmax(axis=0)

        chance, wide = scores.surprise_chance, variance + scores.surprise_variance
        move = np.hypot(np.abs(np.diag(self._moves)) + scores.surprise_variance, 0) / np.sqrt(wide + error)
        surprise = expected_gain(self.gap - (1 - chance) * scores.surprise_shift, move) * self._fits
        if self.leader is not None:
            surprise[self.leader] = 0.0
        gain = gain + chance * surprise

        # An arm that looks better than the leader is held back only by a constraint or by having no score yet.
        resolved = trials / (trials + view.trials + TINY)
        ahead = np.maximum(-self.gap, 0.0) if self.leader is not None else BREACH * (self.gap == 0)
        gain += self._fits * ahead * resolved
        if self.leader is not None:
            at = self.leader
            gain[at] += BREACH * (1 - self._fits[at]) * resolved[at]
            if objective.min_score is not None:
                move = variance / np.sqrt(variance + error)
                gain[at] += expected_gain(scores.mean - objective.min_score, move)[at]
        return gain * (trials > 0), rival

    def _penalty_move(self, trials: Floats) -> Floats:
        """How far the trials may move what each arm's cost and latency take off its score."""
        view, objective = self._view, self._objective
        variance = np.zeros(len(trials))
        for of, weight in ((view.costs, objective.cost_weight), (view.latencies, objective.latency_weight)):
            # The fall that would help an arm is less than its whole amount, however unsure that is.
            sd = weight * of.mean * of.known * -np.expm1(-2 * of.log_sd) / 2
            variance += sd**2 * trials / (trials + of.count + TINY)
        return np.sqrt(variance)


def _chance_within(amounts: Amounts, limit: float | None) -> Floats:
    if limit is None:
        return np.ones(len(amounts.mean))
    room = np.log((limit * (1 + 1e-9) + TINY) / (amounts.mean + TINY))
    return np.where(amounts.known, ndtr(room / np.maximum(amounts.log_sd, TINY)), 1.0)
