"""What a search hands to its caller."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

StopReason = Literal["settled", "exhausted", "budget", "infeasible", "unmeasured"]


@dataclass(frozen=True)
class Trial:
    """One combo to run on one item."""

    combo: dict[str, str]
    item: Hashable
    reserve_usd: float | None = None
    """A cautious upper estimate of its cost, held against the budget. None while nothing tells its cost."""


@dataclass(frozen=True)
class Estimate:
    """What a combo would average over the whole eval set."""

    combo: dict[str, str]
    trials: int
    """How many items it was scored on. With none, the figures come from the combos that share its models."""
    score: float
    score_low: float
    score_high: float
    """With `score_low`, a 95% credible interval. It closes to a point once every item is scored."""
    cost_usd: float | None
    latency_s: float | None
    chance_best: float
    """The chance that the objective would choose it over the measured combos if all their cells were known.

    It is 0 while nothing is measured.
    """
