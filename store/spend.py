"""What was billed, by day."""

from collections import Counter
from collections.abc import Iterable

from sqlalchemy import Connection, func, select

from .database import Database
from .tables import spend

DAY_S = 86400
_KEY = ("agent", "day", "kind", "model")


def add_spend(database: Database, connection: Connection, bills: Iterable[tuple[str, float, str, str, int]]) -> None:
    """Each bill is one call's agent, time, kind, model and nanodollars. Rows are locked in the order of their keys."""
    counts: Counter[tuple[str, int, str, str]] = Counter()
    costs = counts.copy()
    for agent, at, kind, model, nano in bills:
        key = (agent, int(at // DAY_S), kind, model)
        counts[key] += 1
        costs[key] += nano
    insert = database.upsert(spend)
    sums = {name: spend.c[name] + insert.excluded[name] for name in ("calls", "cost_nano")}
    add = insert.on_conflict_do_update(index_elements=_KEY, set_=sums)
    rows = [dict(zip(_KEY, key, strict=True), calls=counts[key], cost_nano=costs[key]) for key in sorted(counts)]
    if rows:
        connection.execute(add, rows)


def spent_since(database: Database, agent: str, kind: str, since: float) -> int:
    """Nanodollars, from the start of the UTC day that `since` falls in."""
    query = select(func.sum(spend.c.cost_nano)).where(
        spend.c.agent == agent, spend.c.day >= int(since // DAY_S), spend.c.kind == kind
    )
    with database.read() as connection:
        return int(connection.scalar(query) or 0)
