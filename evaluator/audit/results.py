"""What an audit reads: the results of each combo, whether from a table, from trials or from live sessions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ...bandit.sequential import Moments
from ...config.prices import Price
from ...config.settings import Combo
from ...store.trials import Billed


class Run(NamedTuple):
    """One session's amounts."""

    cost_usd: float
    calls: tuple[Billed, ...] = ()
    blank: frozenset[str] = frozenset()
    """Roles whose tokens were not recorded. Any other role without tokens was not called."""
    item: str = ""
    score: float = 0.0
    latency_s: float | None = None

    def has_all_tokens(self, combo: Combo) -> bool:
        """A model in two roles may have all its tokens under one of them."""
        return not self.blank or {combo[role] for role in combo.keys() - self.blank} == set(combo.values())

    def called(self) -> set[str]:
        return {call.role for call in self.calls if call.usage.output_tokens or call.usage.prompt_tokens}


class Totals(NamedTuple):
    score: Moments
    cost_usd: Moments
    latency_s: Moments


@dataclass(frozen=True)
class Row:
    combo: Combo
    runs: Sequence[Run]
    totals: Totals | None = None
    """Of live sessions, which share no items. Then `runs` is a sample of them, for its tokens alone."""


@dataclass(frozen=True)
class Tariff:
    prices: Mapping[str, Price] = field(default_factory=dict)
    beside: Callable[[str, str], Price | None] = lambda model, name: None
    """The price of another model that takes part in a model's call, by the provider's name for it."""
    unsplit: frozenset[str] = frozenset()
    """Models whose price gives the right sums, but whose input and output rates are not known apart."""

    def by_role(self, calls: Iterable[Billed]) -> dict[str, int] | None:
        """Nanodollars. None if a model that was called has no price."""
        nano: dict[str, int] = {}
        for call in calls:
            if price := self.prices.get(call.model):
                cost = price.nanodollars(call.usage, lambda name, model=call.model: self.beside(model, name))
                nano[call.role] = nano.get(call.role, 0) + cost
            elif call.usage.output_tokens or call.usage.prompt_tokens:
                return None
        return nano

    def rates(self) -> dict[str, tuple[float, float]]:
        known = {model: price.base for model, price in self.prices.items() if model not in self.unsplit}
        return {model: (float(rates.input), float(rates.output)) for model, rates in known.items()}


@dataclass(frozen=True)
class Results:
    name: str
    source: Literal["table", "eval", "live"]
    roles: Mapping[str, Sequence[str]]
    rows: Sequence[Row]
    tariff: Tariff
    notes: tuple[str, ...] = ()
    """What the reader should know of where they came from. With no rows, what to do to get some."""

    @property
    def models(self) -> list[str]:
        return list(dict.fromkeys(model for models in self.roles.values() for model in models))
