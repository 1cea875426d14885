"""What a provider says of a call's tokens, and the interface through which each protocol reads it. No I/O."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from ...config.prices import Part, Usage

STANDARD = (None, "", "standard", "default", "auto", "on_demand", "global", "not_available")
"""The service tiers, speeds and regions that cost the list price."""
TIER_HEADER = "x-gemini-service-tier"
"""Where Gemini says on which service tier it served a call."""
_MOST_REASONS = 32
_NUMBERS = (int, float)
_NAME = re.compile(r"[!-~]{1,128}")


class Itemized(NamedTuple):
    """A call whose parts are priced separately, such as by different models."""

    parts: list[Part]
    billed: list[Part]
    """The parts that are charged for."""
    is_listed: bool
    """Whether the provider listed the parts. If not, the one part is the whole call."""
    is_certain: bool


class UsageFormat(ABC):
    """How one kind of usage object is read, and the billing rules that go with it."""

    output_field: ClassVar[str]
    uncounted_fields: ClassVar[tuple[str, ...]] = ()
    """Request fields that bring a charge which the usage does not show."""

    @abstractmethod
    def read(self, usage: Any) -> Usage | None:
        """Token counts that do not overlap, or None if the object has no input count."""

    def has_unknown_charges(self, metered: "Metered") -> bool:
        """Whether the reply shows something that is charged for, but not by the counts that `read` gives."""
        return False

    def itemize(self, metered: "Metered", usage: Usage, called: str) -> Itemized | None:
        """None for a call that is billed whole. `called` is the provider's name for the model."""
        return None


@dataclass(slots=True)
class Metered:
    """What a provider has said so far that bears on a call's bill, or on whose fault its failure is."""

    format: UsageFormat
    usage: dict[str, Any] | None = None
    is_final: bool = False
    details: dict[str, Any] = field(default_factory=dict)
    """`service_tier`, `stop_reason`, `stop_details`, a message's `fallback_triggers`, a response's
    `output_types` and `web_searches`, and `has_unpriced` for any other charge that the counts do not show."""
    unseen_characters: int = 0
    """Of streamed reasoning, which is billed but is no part of the reply's text."""
    error: bytes = b""
    """The body, or the event's data, in which the provider reported an error."""
    finish_reasons: tuple[str, ...] = ()
    """In the provider's own words."""

    def note_finish(self, reasons: list[str]) -> None:
        """Keeps each reason once, and only so many, since a stream may give one with every event."""
        self.finish_reasons = tuple(dict.fromkeys((*self.finish_reasons, *reasons)))[:_MOST_REASONS]


def has_count(holder: Any, name: str) -> bool:
    value: Any = holder.get(name) if isinstance(holder, dict) else None
    return type(value) in _NUMBERS and 0 <= value < 2**32


def count(holder: Any, name: str) -> int:
    """0 for anything that cannot be a count."""
    if isinstance(holder, dict) and (value := holder.get(name)) and type(value) in _NUMBERS and 0 < value < 2**32:
        return int(value)
    return 0


def storable_name(value: Any) -> str:
    """A provider's name for a model or a tier, or `unknown` if it could not be stored."""
    return value if isinstance(value, str) and _NAME.fullmatch(value) else "unknown"
