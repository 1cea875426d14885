"""How each protocol makes a history acceptable to a model that did not write all of it. No I/O."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ...config.digests import digest
from .base import Json
from .seals import bare_id


@dataclass(frozen=True, slots=True)
class HistoryRules:
    """What one model takes in a history. The defaults are for a model of which nothing is known."""

    ids: re.Pattern[str] = re.compile(r".+", re.S)
    """The tool call ids that it takes."""
    fields: Collection[str] | None = None
    """The kinds of reasoning that it takes, each by its field in a Chat message. None if it may take any."""
    details_format: str | None = None
    """How the `format` of its own `reasoning_details` starts."""
    signature_field: str | None = None
    """Where it needs a Gemini thought signature beside a tool call."""
    distinct_ids: bool = False
    """Whether no turn may use an id of an earlier turn, where its protocol would otherwise allow that."""
    refused: Collection[str] = ()
    """The digests of signatures and item ids that its provider has refused."""

    def has_refused(self, signature: object) -> bool:
        return bool(self.refused) and digest(signature) in self.refused


class Skimmed(NamedTuple):
    """What a quick reading of a history found."""

    ids: list[str]
    """Those of its tool calls."""
    may_need_changes: bool


class History(ABC):
    """Adapts the history in one protocol's requests.

    What becomes of a message depends only on that message and those before it, so prompt caches keep working.
    """

    field = "messages"
    """The request's field that holds the history."""
    signed_marks: tuple[bytes, ...]
    """One of these stands in the JSON of every history that has a signature."""

    @abstractmethod
    def skim(self, text: memoryview, rules: HistoryRules) -> Skimmed:
        """Whether a JSON list is worth parsing. Raises `msgspec.DecodeError` for one of an unexpected shape.

        It runs on every call, so it reads only ids and signatures, and skips over all text.
        """

    @abstractmethod
    def adapted(self, entries: list[Json], rules: HistoryRules) -> list[Json]:
        """The history as the model takes it. `entries` are left as they are."""

    @abstractmethod
    def signatures(self, entries: list[Json]) -> Iterator[object]:
        """The values in the history that only their author's provider can verify."""


class CallIds:
    """Gives a history's tool calls distinct ids that the model takes, and each result the id of its call."""

    def __init__(self, pattern: re.Pattern[str]) -> None:
        self._pattern = pattern
        self._count = 0
        self._used: set[str] = set()
        self._unanswered: dict[str, list[str]] = {}
        self._latest: dict[str, str] = {}

    def start_turn(self, may_repeat: bool) -> None:
        """`may_repeat` lets the turn's calls keep ids that earlier turns have used."""
        self._unanswered.clear()
        if may_repeat:
            self._used.clear()

    def call(self, given: object) -> str:
        new = old = bare_id(given)
        attempt = 0
        while new in self._used or not self._pattern.fullmatch(new):
            # Nine letters and digits is the one form that every vendor takes.
            new, attempt = digest(old, self._count, attempt)[:9], attempt + 1
        self._count += 1
        self._used.add(new)
        self._unanswered.setdefault(old, []).append(new)
        self._latest[old] = new
        return new

    def result(self, given: object) -> str:
        """Results with one id answer the calls with that id in order."""
        old = bare_id(given)
        waiting = self._unanswered.get(old)
        return waiting.pop(0) if waiting else self._latest.get(old, old)


def are_usable(ids: list[str], pattern: re.Pattern[str]) -> bool:
    """Whether the ids are distinct, carry no reasoning, and have the form that the model takes."""
    if not ids:
        return True
    return len(set(ids)) == len(ids) and all(map(pattern.fullmatch, ids)) and bare_id(text := " ".join(ids)) == text
