"""Simulated variants of a model, and tied roles, added to a world of the selection benchmark."""

from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
from selection_synthetic import Combo, World

VARIANT = "variant"
KINDS = ("the same", "far better", "far worse")
REDRAWN = 0.3
LEAD = 0.05


def with_variant(world: World, kind: str, seed: int) -> tuple[World, str]:
    """The world with a variant in its first role, and the model that it is of and costs the same as.

    Seeds take the models in turn. "The same" has its model's scores, with 30% of them shuffled among the items.
    "Far worse" also loses half of them. "Far better" is of one of the three weakest models, and scores as the best does
    beside the same partners, and 5 points more.
    """
    role, *others = world.roles
    partners = [dict(zip(others, models, strict=True)) for models in product(*(world.roles[other] for other in others))]
    tops = {model: max(world.mean({role: model, **rest})[0] for rest in partners) for model in world.roles[role]}
    ranked = sorted(tops, key=tops.__getitem__)
    model = ranked[seed % 3] if kind == "far better" else ranked[seed % len(ranked)]
    positions = {item: at for at, item in enumerate(world.items)}

    @cache
    def scores(partner: int) -> np.ndarray:
        rng = np.random.default_rng([seed, 4, partner])
        like = {role: ranked[-1] if kind == "far better" else model, **partners[partner]}
        found = np.array([world.cell(like, item)[0] for item in world.items], dtype=float)
        found = np.nan_to_num(found, nan=float(np.nanmean(found)))
        moved = rng.permutation(len(found))[: round(REDRAWN * len(found))]
        found[moved] = found[rng.permutation(moved)]
        order = rng.permutation(len(found))
        if kind == "far better":
            found[order[np.cumsum(1 - found[order]) <= LEAD * len(found)]] = 1
        elif kind == "far worse":
            found[order[::2]] = 0
        return found

    def scores_of(combo: Combo) -> np.ndarray:
        return scores(partners.index({other: combo[other] for other in others}))

    def cell(combo: Combo, item: object) -> tuple[float | None, float | None]:
        if combo[role] != VARIANT:
            return world.cell(combo, item)
        score, cost = world.cell({**combo, role: model}, item)
        return None if score is None else float(scores_of(combo)[positions[item]]), cost

    def mean(combo: Combo) -> tuple[float, float]:
        if combo[role] != VARIANT:
            return world.mean(combo)
        return float(scores_of(combo).mean()), world.mean({**combo, role: model})[1]

    top = max(world.top_score, *(mean({role: VARIANT, **rest})[0] for rest in partners))
    roles = world.roles | {role: [*world.roles[role], VARIANT]}
    prices = world.prices and world.prices | {VARIANT: world.prices[model]}
    return replace(world, roles=roles, prices=prices, cell=cell, mean=mean, top_score=top), model


def two_tied(world: World) -> tuple[World, dict[str, list[str]]]:
    """The world with its first two roles tied, and that rule. Only the top score changes."""
    first, second, *others = world.roles
    allowed = product(world.roles[first], *(world.roles[other] for other in others))
    top = max(world.mean(dict(zip(world.roles, (tied, tied, *rest), strict=True)))[0] for tied, *rest in allowed)
    return replace(world, top_score=top), {"same": [first, second]}
