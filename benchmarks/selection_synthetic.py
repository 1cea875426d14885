"""Simulated agents for the selection benchmark, whose true best combo is known."""

import itertools
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

Combo = Mapping[str, str]
ITEMS = 200


@dataclass(frozen=True)
class World:
    roles: dict[str, list[str]]
    items: list
    prices: dict[str, tuple[float, float]] | None
    cell: Callable[[Combo, object], tuple[float | None, float | None]]
    """The score and cost of a trial."""
    mean: Callable[[Combo], tuple[float, float]]
    """The true mean score and cost."""
    top_score: float


def position(combo: Combo) -> tuple[int, ...]:
    return tuple(int(model[1:]) for model in combo.values())


def lone_pair(seed: int, model_sd: float = 0.0, *, anywhere: bool = False) -> World:
    """81 pairs with 0/1 scores, of which one scores 15 points more on the eval set than its models suggest.

    With `model_sd` the models differ too, and the pair is a random one of those that the 15 points put
    at least 5 ahead of the rest. With `anywhere` it is any pair, however weak its models, and 15 ahead of the rest.
    """
    rng = np.random.default_rng([seed, 1])
    models = [f"m{at}" for at in range(9)]
    means = 0.55 + rng.normal(0, model_sd, (9, 1)) + rng.normal(0, model_sd, (1, 9))
    if anywhere:
        means[tuple(rng.integers(9, size=2))] = means.max() + 0.15
    else:
        means[tuple(rng.choice(np.argwhere(means >= means.max() - 0.10)))] += 0.15
    ease = rng.normal(0, 0.7, ITEMS) + rng.normal(0, 1, (9, 9, ITEMS))
    scores = ease.argsort(axis=2).argsort(axis=2) >= np.round((1 - means[:, :, None]) * ITEMS)
    return World(
        {"planner": models, "solver": models},
        list(range(ITEMS)),
        None,
        lambda combo, item: (float(scores[position(combo)][item]), 0.001),
        lambda combo: (float(scores[position(combo)].mean()), 0.001),
        float(scores.mean(axis=2).max()),
    )


def five_roles(seed: int, *, graded: bool) -> World:
    """100,000 combos. Models, pairs of models and items add up on the logit scale.

    A score is 0 or 1 with that chance or, if `graded`, the chance itself with noise of 0.1 either way.
    The true mean is the expected score.
    """
    rng = np.random.default_rng([seed, 2])
    models = [f"m{at}" for at in range(10)]
    axes = np.ix_(*[range(10)] * 5)
    logits = -1.0 + sum(rng.normal(0, 0.25, 10)[axis] for axis in axes)
    for first, second in itertools.combinations(axes, 2):
        logits = logits + rng.normal(0, 0.08, (10, 10))[first, second]
    ease = rng.normal(0, 1.0, ITEMS)
    prices = np.exp(rng.normal(0, 1, 10))

    def cost(combo: Combo) -> float:
        return float(prices[list(position(combo))].sum() * 1e-3)

    def cell(combo: Combo, item: object) -> tuple[float, float]:
        at = position(combo)
        draw = np.random.default_rng([seed, *at, item])
        chance = expit(logits[at] + ease[item])
        score = np.clip(chance + draw.normal(0, 0.1), 0, 1) if graded else draw.random() < chance
        return float(score), cost(combo) * draw.lognormal(-0.045, 0.3)

    return World(
        {f"role{at}": models for at in range(5)},
        list(range(ITEMS)),
        {model: (price, price) for model, price in zip(models, prices.tolist(), strict=True)},
        cell,
        lambda combo: (float(expit(logits[position(combo)] + ease).mean()), cost(combo)),
        float(expit(logits.max() + ease).mean()),
    )
