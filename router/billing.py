"""What a call costs. No I/O."""

from dataclasses import dataclass

from ..config.prices import Price, Usage
from .usage import Metered, chat_usage, messages_usage, responses_usage

_READERS = {"chat": chat_usage, "messages": messages_usage, "responses": responses_usage}


@dataclass(frozen=True, slots=True)
class Bill:
    usage: Usage
    cost_nano: int
    estimated: bool


def bill_for(metered: Metered, estimate: Usage | None, price: Price) -> Bill | None:
    """`estimate` is None for a call that the provider does not charge for unless it says so."""
    reported = _READERS[metered.protocol](metered.usage)
    usage = reported or estimate
    return usage and Bill(usage, price.nanodollars(usage), reported is None or not metered.is_final)
