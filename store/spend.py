"""What was billed, by day."""

from sqlalchemy import func, select

from .database import Database
from .tables import spend

DAY_S = 86400


def spent_since(database: Database, agent: str, kind: str, since: float) -> int:
    """Nanodollars, from the start of the UTC day that `since` falls in."""
    query = select(func.sum(spend.c.cost_nano)).where(
        spend.c.agent == agent, spend.c.day >= int(since // DAY_S), spend.c.kind == kind
    )
    with database.read() as connection:
        return int(connection.scalar(query) or 0)
