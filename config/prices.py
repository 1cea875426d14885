"""Token counts, and what they cost."""

from dataclasses import dataclass
from decimal import Decimal

NANO = 10**9
"""Money is stored and summed as whole billionths of a dollar."""


@dataclass(frozen=True, slots=True)
class Usage:
    """One call's tokens. The input counts do not overlap; reasoning is a part of output."""

    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    cache_write_1h_tokens: int = 0
    reasoning_tokens: int = 0

    @property
    def prompt_tokens(self) -> int:
        return self.input_tokens + self.cache_read_tokens + self.cache_write_tokens + self.cache_write_1h_tokens


@dataclass(frozen=True, slots=True)
class Rates:
    """Dollars per million tokens."""

    input: Decimal
    output: Decimal
    cache_read: Decimal
    cache_write: Decimal
    cache_write_1h: Decimal

    @classmethod
    def of(
        cls,
        input: float | Decimal,
        output: float | Decimal,
        cache_read: float | Decimal | None = None,
        cache_write: float | Decimal | None = None,
        cache_write_1h: float | Decimal | None = None,
    ) -> "Rates":
        read = input if cache_read is None else cache_read
        write = input if cache_write is None else cache_write
        write_1h = write if cache_write_1h is None else cache_write_1h
        return cls(*(Decimal(str(rate)) for rate in (input, output, read, write, write_1h)))


@dataclass(frozen=True, slots=True)
class Price:
    base: Rates
    tiers: tuple[tuple[int, Rates], ...] = ()
    """In rising order: a call whose prompt is longer than the threshold is billed whole at these rates."""

    def nanodollars(self, usage: Usage) -> int:
        rates = self.base
        for threshold, higher in self.tiers:
            if usage.prompt_tokens > threshold:
                rates = higher
        per_million = (
            usage.input_tokens * rates.input
            + usage.output_tokens * rates.output
            + usage.cache_read_tokens * rates.cache_read
            + usage.cache_write_tokens * rates.cache_write
            + usage.cache_write_1h_tokens * rates.cache_write_1h
        )
        return round(per_million * 1000)


def dollars(amount: float) -> str:
    """Cents from a dollar up; below that, three digits that count, and never an exponent."""
    return f"${amount:,.2f}" if amount >= 1 else f"${Decimal(f'{amount:.3g}'):f}"
