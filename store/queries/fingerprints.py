"""What live calls have shown of things that ought to stay the same: a role's tools, and the model behind a name."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from operator import attrgetter
from typing import Literal

from sqlalchemy import Connection, delete, select

from ...config.digests import digest
from ...config.embeddings import EMBEDDINGS_ROLE
from ..calls import Call
from ..db.database import Database, clean
from ..tables import sightings
from .profiles import ProfileRecorder

_PER_SUBJECT, _PER_AGENT = 16, 1000
"""Values come from clients and providers, so only the latest are kept."""
_REMEMBERED = 10_000
_what_shows = attrgetter(
    "kind", "outcome", "agent", "role", "tools", "version", "model", "candidate", "served_model", "streamed"
)
"""Calls that agree in these have the same fingerprints."""
_start = attrgetter("started_at")


@dataclass(frozen=True, order=True, slots=True)
class Fingerprint:
    """A value that calls showed for something that ought to stay the same, such as a role's tools."""

    agent: str
    kind: Literal["tools", "served_model"]
    subject: str
    """A role, or a model's key."""
    scope: str
    """From `tools_scope` or `model_scope`."""
    value: str
    first_at: float = field(compare=False)


@lru_cache
def tools_scope(version: str) -> str:
    """A version may be any text, and a key's length is limited."""
    return digest(version)


def model_scope(identity: str, streamed: bool) -> str:
    """A provider may spell one model differently in streams and in whole replies."""
    return f"{identity} {'stream' if streamed else 'whole'}"


def load_fingerprints(database: Database, agent: str) -> list[Fingerprint]:
    """Oldest first."""
    with database.read() as connection:
        return _load(connection, agent)


class FingerprintRecorder:
    """Stores what calls show. Steady traffic costs no query."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._stored: set[Fingerprint] = set()
        self._profiles = ProfileRecorder(database)

    def watch(self, batch: Sequence[Call]) -> None:
        earliest = {_what_shows(call): call for call in reversed(batch)}
        shown = dict.fromkeys(each for call in sorted(earliest.values(), key=_start) for each in _shown_by(call))
        fresh = [each for each in shown if each not in self._stored]
        for agent in sorted({each.agent for each in fresh}):
            self._save(agent, _latest(each for each in fresh if each.agent == agent))
        if len(self._stored) > _REMEMBERED:
            self._stored.clear()
        self._stored.update(fresh)
        self._profiles.watch(batch)

    def _save(self, agent: str, fresh: set[Fingerprint]) -> None:
        insert = self._database.upsert(sightings).on_conflict_do_nothing()
        with self._database.write() as connection:
            connection.execute(insert, [asdict(each) for each in sorted(fresh)])
        # In a transaction of its own, so that each takes its locks in the order of the keys.
        with self._database.write() as connection:
            known = _load(connection, agent)
            for old in sorted(set(known) - _latest(known)):
                key = {column.name: getattr(old, column.name) for column in sightings.primary_key}
                connection.execute(delete(sightings).filter_by(**key))


def _load(connection: Connection, agent: str) -> list[Fingerprint]:
    query = select(sightings).where(sightings.c.agent == agent, sightings.c.kind.in_(("tools", "served_model")))
    query = query.order_by(sightings.c.first_at, sightings.c.value)
    return [Fingerprint(**row) for row in connection.execute(query).mappings()]


def _shown_by(call: Call) -> Iterator[Fingerprint]:
    if call.kind != "live" or call.outcome != "ok" or call.role == EMBEDDINGS_ROLE:
        return
    if call.tools:
        yield Fingerprint(call.agent, "tools", call.role, tools_scope(call.version), call.tools, call.started_at)
    if call.served_model:
        scope, name = model_scope(call.candidate, call.streamed), clean(call.served_model[:200])
        yield Fingerprint(call.agent, "served_model", call.model, scope, name, call.started_at)


def _latest(of_one_agent: Iterable[Fingerprint]) -> set[Fingerprint]:
    counts: Counter[tuple[str, str]] = Counter()
    kept: set[Fingerprint] = set()
    for each in sorted(of_one_agent, key=lambda each: -each.first_at):
        counts[each.kind, each.subject] += 1
        if counts[each.kind, each.subject] <= _PER_SUBJECT and len(kept) < _PER_AGENT:
            kept.add(each)
    return kept
