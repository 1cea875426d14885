"""Who gave an operator's order, from where and why, as each of the order's events records it."""

from collections.abc import Mapping
from typing import Any, Literal

import msgspec
from msgspec import Struct

from .errors import CommandArgumentError

LONGEST_REASON = 500
ERASED = "session_erased"
"""The kind of an erasure's event."""
_JOINERS = "\u200c\u200d"
"""They are not printable, but some scripts and emoji are spelled with them."""
_PLACES = {"api": "through the API", "dashboard": "on the dashboard", "cli": "on the command line"}


class Order(Struct, frozen=True):
    """Who gave an order, from where, and why."""

    who: str | None
    """The admin key's name, or on the command line the system's user name. None for a key that has no name."""
    via: Literal["api", "dashboard", "cli"]
    reason: str | None = None

    @property
    def giver(self) -> str:
        """Words that can follow a verb, such as "by ops on the dashboard"."""
        if self.who is None:
            return f"{_PLACES[self.via]}, with no named key"
        return f"by {'the system user ' if self.via == 'cli' else ''}{self.who} {_PLACES[self.via]}"

    @property
    def sentence(self) -> str:
        return f"Ordered {self.giver}." + (f' Reason: "{self.reason}"' if self.reason else "")


def checked_reason(text: str | None) -> str | None:
    """Gives the reason as one line of printable text, so that it cannot pass for a line of a log."""
    if text and len(text) > LONGEST_REASON:
        message = f"The reason has {len(text):,} characters, and may have {LONGEST_REASON}. Shorten it."
        raise CommandArgumentError(message, "reason")
    return one_line(text or "") or None


def one_line(text: str) -> str:
    return " ".join("".join(each if each.isprintable() or each in _JOINERS else " " for each in text).split())


def order_of(detail: Mapping[str, Any]) -> Order | None:
    """The order that led to an event, if one did."""
    return msgspec.convert(detail.get("order"), Order | None)


def event_text(detail: Mapping[str, Any]) -> str:
    """An event's message, followed by who ordered it, if anyone did."""
    order = order_of(detail)
    return f"{detail['message']} {order.sentence}" if order else detail["message"]
