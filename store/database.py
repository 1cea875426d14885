"""Connections and transactions, on SQLite or PostgreSQL."""

import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Engine, Table, create_engine, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DatabaseError, DataError, IntegrityError, InterfaceError, ProgrammingError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from ..config.errors import InputError
from .errors import Unavailable

_BUSY_SECONDS = 10
_ROWS_A_STATEMENT = 25
"""Few enough that the driver keeps a prepared statement for each size."""


class Database:
    def __init__(self, url: str) -> None:
        try:
            self.url = make_url(url)
        except ValueError:
            raise InputError("`database` is not a valid address. Write postgresql://USER@HOST:PORT/DATABASE.") from None
        self.file = Path(self.url.database or "") if self.url.get_backend_name() == "sqlite" else None
        self.engine = self._sqlite() if self.file else self._postgresql()
        # SQLite makes a blocked writer sleep and poll. Within one process, a lock hands over at once.
        self._one_writer = threading.Lock() if self.file else nullcontext()

    def __str__(self) -> str:
        return str(self.file) if self.file else self.url.set(query={}).render_as_string(hide_password=True)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with _outages(), self.engine.connect() as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        with _outages(), self._one_writer, self.engine.begin() as connection:
            if self.file:
                # A transaction that reads first cannot wait for the write lock later.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def upsert(self, table: Table) -> sqlite.Insert | postgresql.Insert:
        """An INSERT that has the `on_conflict_…` methods."""
        return sqlite.insert(table) if self.file else postgresql.insert(table)

    def insert_new(
        self, connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]], returning: Sequence[str]
    ) -> list[tuple[Any, ...]]:
        """Inserts rows that have the same columns, but for those that clash with a stored one. Gives the former.

        The SQL is written here because SQLAlchemy's handling of each value costs several times the insert itself.
        """
        if not rows:
            return []
        columns, inserted = tuple(rows[0]), []
        marks = f"({', '.join(['?' if self.file else '%s'] * len(columns))})"
        head, tail = f"INSERT INTO {table.name} ({_quoted(columns)}) VALUES", f"RETURNING {_quoted(tuple(returning))}"
        values_of = itemgetter(*columns)
        for start in range(0, len(rows), _ROWS_A_STATEMENT):
            some = rows[start : start + _ROWS_A_STATEMENT]
            sql = f"{head} {', '.join([marks] * len(some))} ON CONFLICT DO NOTHING {tail}"
            inserted += map(tuple, connection.exec_driver_sql(sql, tuple(chain.from_iterable(map(values_of, some)))))
        return inserted

    def close(self) -> None:
        self.engine.dispose()

    def _sqlite(self) -> Engine:
        engine = create_engine(self.url, connect_args={"timeout": _BUSY_SECONDS}, hide_parameters=True)

        @event.listens_for(engine, "connect")
        def configure(connection: sqlite3.Connection, _record: Any) -> None:
            connection.isolation_level = None
            # Commits survive the death of the process. A power cut can lose the last few, but corrupts nothing.
            connection.execute("PRAGMA synchronous=NORMAL")

        return engine

    def _postgresql(self) -> Engine:
        try:
            return create_engine(
                self.url, pool_pre_ping=True, connect_args={"connect_timeout": 5}, hide_parameters=True
            )
        except ImportError:
            raise InputError("PostgreSQL needs a driver. Install it with: pip install 'psycopg[binary]'") from None


@cache
def _quoted(columns: tuple[str, ...]) -> str:
    return ", ".join(f'"{column}"' for column in columns)


@contextmanager
def _outages() -> Iterator[None]:
    try:
        yield
    except (DataError, IntegrityError, ProgrammingError):
        raise
    except (DatabaseError, InterfaceError, PoolTimeout) as error:
        raise Unavailable(str(getattr(error, "orig", error)).strip().partition("\n")[0]) from error


def clean(text: str) -> str:
    """Text that both databases take: no NUL and no lone surrogate."""
    return text.encode("utf-8", "replace").decode().replace("\0", "\ufffd")
