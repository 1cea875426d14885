"""Gathers the files' spans into sessions. A session may be spread over many lines and files, in any order."""

import pickle
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from ...config.errors import InputError
from ...router.protocols.base import Json
from .calls import MISSHAPEN, misshapen
from .files import EXAMPLE, values_in
from .formats import FORMATS
from .formats.chat import CHAT
from .messages import is_message
from .spans import Format, LoggedCall, Score, Span

_WRAPPERS = ("data", "runs", "traces", "observations", "scores", "feedback", "sessions", "items", "results")
_MOST_ANCESTORS = 200
_FILLED_IN = ("trace", "parent", "session", "name", "agent", "started_at")


@dataclass(slots=True)
class PlacedSpan:
    """A span with where it was read, and where its text waits."""

    span: Span
    format: Format
    place: str
    offsets: list[int] = field(default_factory=list)


class History:
    """The files' spans and scores. Their text waits in `spool`, a temporary file, until its session is wanted."""

    def __init__(self, spool: IO[bytes]) -> None:
        self.notes: list[str] = []
        self.formats: Counter[str] = Counter()
        """How many files had each format."""
        self._spool = spool
        self._spans: dict[str, PlacedSpan] = {}
        self._scores: dict[object, tuple[Score, str]] = {}
        self._sessions_of_traces: dict[str, str] = {}
        self._transcripts: dict[str, str] = {}

    def read(self, path: Path) -> None:
        found: set[str] = set()
        for place, value in values_in(path, self.notes):
            try:
                for format, record in _records(value, place):
                    found.add(format.name)
                    for each in format.read(record):
                        self._add(each, format, place)
            except InputError:
                raise
            except MISSHAPEN as error:
                raise InputError(f"{place}: {misshapen(error)}. Correct or remove this record.") from None
        self.formats.update(found)
        if not found:
            self.notes.append(f"{path} is empty.")

    def sessions(self) -> dict[str, list[PlacedSpan]]:
        """Each session's model calls in their order, newest session first. Without times, later in a file is newer."""
        found: dict[str, list[PlacedSpan]] = defaultdict(list)
        for placed in self._spans.values():
            if placed.span.is_call:
                found[self._session_of(placed.span)].append(placed)
        for calls in found.values():
            calls.sort(key=lambda placed: placed.span.started_at or 0)
        return dict(sorted(found.items(), key=lambda entry: entry[1][-1].span.started_at or 0)[::-1])

    def scores(self) -> Iterator[tuple[str | None, Score, str]]:
        """Each score, after its session and before its place."""
        for score, place in self._scores.values():
            if placed := self._spans.get(score.span or ""):
                yield self._session_of(placed.span), score, place
            else:
                yield self._sessions_of_traces.get(score.trace or "") or score.session or score.trace, score, place

    def lineage(self, span: Span) -> list[Span]:
        """The span, its parent, and so on upwards."""
        found = {span.id: span}
        for _ in range(_MOST_ANCESTORS):
            if not (parent := self._spans.get(span.parent or "")) or parent.span.id in found:
                break
            span = found[parent.span.id] = parent.span
        return list(found.values())

    def calls_in(self, placed: PlacedSpan) -> list[LoggedCall]:
        bodies: list[Json] = []
        for offset in placed.offsets:
            self._spool.seek(offset)
            if (body := pickle.load(self._spool)) not in bodies:
                bodies.append(body)
        return placed.format.calls(bodies)

    def _add(self, found: Span | Score, format: Format, place: str) -> None:
        if isinstance(found, Score):
            if found.value is not None:
                self._scores[found.id or (found.name, found.span, found.trace, repr(found.value))] = found, place
            return
        if format is CHAT and self._transcripts.setdefault(found.trace or "", found.id) != found.id:
            found.trace = f"{found.trace}#{found.id[-8:]}"  # Another transcript has its id, as repeats of a task do.
        placed = self._spans.setdefault(found.id, PlacedSpan(found, format, place))
        for name in _FILLED_IN:
            setattr(placed.span, name, getattr(placed.span, name) or getattr(found, name))
        placed.span.is_call |= found.is_call
        if found.body is not None:
            placed.offsets.append(self._spool.seek(0, 2))
            pickle.dump(found.body, self._spool)
            found.body = None
        if found.trace and found.session and format is not CHAT:
            self._sessions_of_traces.setdefault(found.trace, found.session)

    def _session_of(self, span: Span) -> str:
        """A trace that names no session is one of its own."""
        lineage = self.lineage(span)
        trace = next((each.trace for each in lineage if each.trace), lineage[-1].id)
        return next((each.session for each in lineage if each.session), self._sessions_of_traces.get(trace, trace))


def _records(value: Any, place: str) -> Iterator[tuple[Format, Json]]:
    """Looks inside the lists and the pages of an API's replies."""
    if isinstance(value, list) and not any(map(is_message, value[:1])):
        for each in value:
            yield from _records(each, place)
        return
    record = {"messages": value} if isinstance(value, list) else value
    if not isinstance(record, dict):
        raise InputError(f"{place}: this is not a JSON object. A session looks like {EXAMPLE}.")
    if format := next((each for each in FORMATS if each.recognises(record)), None):
        yield format, record
    elif wrapped := [record[name] for name in _WRAPPERS if isinstance(record.get(name), list)]:
        yield from _records(wrapped, place)
    else:
        names = ", ".join(name[:30] for name in list(record)[:8]) or "none"
        raise InputError(
            f"{place}: this record has no `messages`, and is not from Langfuse, LangSmith or OTLP. Its fields are: "
            f"{names}. A session looks like {EXAMPLE}."
        )
