"""The questions that a report can be asked, as they are typed."""

from collections.abc import Iterable

from ...config.errors import InputError
from .report import WhatIf

_MOST = 10**12


def parse_what_if(prices: Iterable[str], cost_weight: float | None, monthly_sessions: int | None) -> WhatIf:
    parsed: dict[str, tuple[float, float]] = {}
    for text in prices:
        model, rates = _price(text)
        if parsed.setdefault(model, rates) != rates:
            raise InputError(f"'{model[:200]}' is given two prices. Keep one.")
    for name, value in (("The cost weight", cost_weight), ("The number of monthly sessions", monthly_sessions)):
        if value is not None and not 0 <= value <= _MOST:
            raise InputError(f"{name} must be a number from 0 to {_MOST:,}.")
    return WhatIf(parsed, cost_weight, monthly_sessions)


def _price(text: str) -> tuple[str, tuple[float, float]]:
    model, _, rates = text.rpartition("=")
    try:
        given, taken = (float(rate.strip().removeprefix("$")) for rate in rates.split(","))
    except ValueError:
        given = taken = -1.0
    if not (model.strip() and 0 <= given <= _MOST and 0 <= taken <= _MOST):
        raise InputError(
            f"'{text[:200]}' is not a price. Write MODEL=INPUT,OUTPUT in dollars per million tokens, as in small=0.5,2."
        )
    return model.strip(), (given, taken)
