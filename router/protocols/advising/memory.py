"""What one process keeps from one advised call to the next."""

from dataclasses import dataclass, field
from typing import NamedTuple

_MOST_BYTES, _BYTES_AN_ID = 24 * 2**20, 100
"""About 50,000 continuations."""


class Continuation(NamedTuple):
    """How to go on from a response that the provider has stored with more in it than the client saw."""

    response_id: str
    unanswered: tuple[str, ...]
    """The ids of calls to the advisor, whose outputs the provider waits for."""


@dataclass
class AdvisorMemory:
    """What advised calls have learned about providers and their stored responses."""

    not_native: set[tuple[str | None, str, str]] = field(default_factory=set)
    """The address, executor and advisor for which a provider has refused its own advisor tool."""
    continuations: dict[str, Continuation] = field(default_factory=dict)
    """By the id that the client has: a response's, or a conversation's."""
    _bytes: int = 0

    def keep(self, known_as: str, continuation: Continuation) -> None:
        self.forget(known_as)
        self.continuations[known_as] = continuation
        self._bytes += _size(known_as, continuation)
        while self._bytes > _MOST_BYTES:
            self.forget(next(iter(self.continuations)))

    def forget(self, known_as: str) -> None:
        if continuation := self.continuations.pop(known_as, None):
            self._bytes -= _size(known_as, continuation)


def _size(known_as: str, continuation: Continuation) -> int:
    return sum(_BYTES_AN_ID + id.__sizeof__() for id in (known_as, continuation.response_id, *continuation.unanswered))
