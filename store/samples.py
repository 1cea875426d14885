"""The tokens of an agent's latest live sessions. The query is bounded, however many are stored."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from sqlalchemy import func, select

from ..config.prices import COUNTS
from .calls import usage_in
from .database import Database
from .tables import calls, sessions
from .traffic import WINDOWS, Reading, score_from
from .trials import Billed

_CALLS = 20_000
"""About how many are read, in equal parts for the arms."""
_LEAST_SESSIONS, _BATCH = 10, 500


class Sampled(NamedTuple):
    cost_nano: int
    calls: tuple[Billed, ...]


def sample_sessions(
    database: Database, agent: str, reading: Reading, since: Mapping[str, float], segment: str | None, share: float
) -> dict[str, list[Sampled]]:
    """For each arm in `since`, the latest of the sessions that `StoredTraffic.tallies` adds up, from that time on.

    It reads `share` of the usual number of calls.
    """
    chosen = _latest(database, agent, reading, since, segment, share * _CALLS)
    billed: defaultdict[str, list[Billed]] = defaultdict(list)
    names = list(chosen)
    query = select(calls.c.session, calls.c.role, calls.c.model, *(calls.c[name] for name in (*COUNTS, "parts")))
    query = query.where(calls.c.agent == agent, calls.c.kind == "live")
    traced: Counter[str] = Counter()
    with database.read() as connection:
        for start in range(0, len(names), _BATCH):
            for row in connection.execute(query.where(calls.c.session.in_(names[start : start + _BATCH]))).mappings():
                traced[row["session"]] += 1
                if usage := usage_in(row):
                    billed[row["session"]].append(Billed(row["role"], row["model"], usage))
    samples: dict[str, list[Sampled]] = {arm: [] for arm in since}
    for name, (arm, cost_nano, count) in chosen.items():
        if traced[name] == count:  # Else retention has taken some of its calls.
            samples[arm].append(Sampled(cost_nano, tuple(billed[name])))
    return samples


def _latest(
    database: Database, agent: str, reading: Reading, since: Mapping[str, float], segment: str | None, most: float
) -> dict[str, tuple[str, int, int]]:
    """By session: its arm, its cost and its number of calls."""
    c = sessions.c
    score = score_from(reading.source)
    is_over = score.is_not(None) | (func.coalesce(c.ended_at, c.last_seen_at + reading.idle_s) <= reading.now)
    query = (
        select(c.created_at, c.session, c.arm, c.cost_nano + c.repricing_nano, c.calls, is_over & (c.moves == 0))
        .where(c.agent == agent, c.counted, c.created_at >= reading.since)
        .where(*([c.segment == segment] if segment else []))
        .where(*([c.segment.is_(None) | c.segment.not_in(reading.without)] if reading.without else []))
        .order_by(c.created_at.desc())
    )
    with database.read() as connection:
        windows = [query.where(c.assigned_reason == reason).limit(limit) for reason, limit in WINDOWS.items()]
        rows: list[tuple[Any, ...]] = [tuple(row) for window in windows for row in connection.execute(window)]
    chosen, taken, read = {}, Counter[str](), Counter[str]()
    for created_at, name, arm, cost_nano, count, is_whole in sorted(rows, reverse=True):
        if not (is_whole and count and arm in since and created_at >= since[arm]):
            continue
        if taken[arm] < _LEAST_SESSIONS or read[arm] < most / len(since):
            chosen[name] = arm, cost_nano, count
            taken[arm] += 1
            read[arm] += count
    return chosen
