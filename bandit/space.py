"""The combos that can be chosen, as tuples of candidate positions. The whole space is listed only when small."""

import itertools
import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from .objective import checked_amount

Arm = tuple[int, ...]
Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]
Prices = Mapping[str, Sequence[float] | None]

# Agents read far more tokens than they write. Measured costs soon overrule this guess.
INPUT_SHARE = 0.85


class Space:
    """Roles, their candidates and the candidates' list prices."""

    def __init__(self, roles: Mapping[str, Sequence[str]], prices: Prices | None) -> None:
        if not roles:
            raise ValueError("roles is empty: map each role to its candidate models")
        for role, models in roles.items():
            if isinstance(models, str) or len(models) == 0:
                raise ValueError(f"role {role!r} needs a list of one or more models, not {models!r}")
            if len(set(models)) < len(models):
                raise ValueError(f"role {role!r} lists a model twice: name each candidate once")
        self.roles = {role: list(models) for role, models in roles.items()}
        self.shape = tuple(len(models) for models in self.roles.values())
        self.size = math.prod(self.shape)
        self._positions = {role: {model: at for at, model in enumerate(models)} for role, models in roles.items()}
        # By role and candidate; NaN where there is no price.
        self.prices = [np.array([_blended(model, prices or {}) for model in models]) for models in roles.values()]
        paid = np.concatenate([price[price > 0] for price in self.prices])
        self._usual_price = float(np.median(paid)) if len(paid) else 1.0
        self.model_dearness = [_standardised_log(price) for price in self.prices]

    def arm(self, combo: Mapping[str, str]) -> Arm:
        if not isinstance(combo, Mapping) or combo.keys() != self.roles.keys():
            raise ValueError(f"a combo maps exactly the roles {list(self.roles)} to models; got {combo!r}")
        for role, model in combo.items():
            if model not in self._positions[role]:
                raise ValueError(f"{model!r} is not a candidate for role {role!r}: choose from {self.roles[role]}")
        return tuple(positions[combo[role]] for role, positions in self._positions.items())

    def combo(self, arm: Arm) -> dict[str, str]:
        return {role: models[at] for (role, models), at in zip(self.roles.items(), arm, strict=True)}

    def stack(self, arms: Sequence[Arm]) -> Ints:
        """The arms as an array with a column for each role."""
        return np.array(arms, dtype=np.intp).reshape(len(arms), len(self.shape))

    def sample(self, most: int, rng: np.random.Generator) -> list[Arm]:
        """Every arm, or about `most` random ones when there are more."""
        if self.size <= most:
            return list(itertools.product(*map(range, self.shape)))
        return list(dict.fromkeys(map(tuple, rng.integers(self.shape, size=(most, len(self.shape))).tolist())))

    def neighbours(self, arm: Arm, most_per_role: int, rng: np.random.Generator) -> list[Arm]:
        """Arms that differ from this one in one role."""
        return [
            (*arm[:role], model, *arm[role + 1 :])
            for role, count in enumerate(self.shape)
            for model in rng.permutation(count)[:most_per_role].tolist()
            if model != arm[role]
        ]

    def list_price(self, arms: Ints) -> Floats:
        """The sum of each arm's prices, with the usual price for a model that has none."""
        return np.nan_to_num(by_role(self.prices, arms), nan=self._usual_price).sum(axis=1)

    def dearness(self, arms: Ints) -> Floats:
        """How dear each of an arm's models is among its role's candidates, in standard deviations of log price."""
        return by_role(self.model_dearness, arms)


def by_role(tables: Sequence[NDArray], arms: Ints) -> NDArray:
    """Look up each arm's models in a table for each role."""
    return np.stack([table[arms[:, role]] for role, table in enumerate(tables)], axis=1)


def same_model(left: Ints, right: Ints) -> Flags:
    """By role, left arm and right arm: whether the two have the same model there."""
    return left.T[:, :, None] == right.T[:, None, :]


def _blended(model: str, prices: Prices) -> float:
    price = prices.get(model)
    if price is None or (isinstance(price, int | float) and price == 0):
        return math.nan if price is None else 0.0
    if not hasattr(price, "__len__") or isinstance(price, Mapping) or len(price) != 2:
        raise ValueError(f"the price of {model!r} must be (input, output) dollars per million tokens, not {price!r}")
    read, written = (checked_amount(f"the price of {model!r}", part) for part in price)
    return INPUT_SHARE * read + (1 - INPUT_SHARE) * written


def _standardised_log(prices: Floats) -> Floats:
    # A free model is usually one that the user hosts: its price says nothing about its quality.
    paid = prices > 0
    result = np.zeros(len(prices))
    if paid.any():
        logs = np.log(prices[paid])
        result[paid] = (logs - logs.mean()) / max(float(logs.std()), 1.0)
    return result
