"""Connections and transactions, on SQLite or PostgreSQL."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from operator import itemgetter
from pathlib import Path
from typing import Any

import msgspec
from sqlalchemy import Connection, Engine, Table, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DatabaseError, DataError, IntegrityError, InterfaceError, ProgrammingError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from ...config.errors import InputError
from ..errors import Unavailable
from .outage import OutageDetector
from .sqlite import SqliteWriter, driver_of, insert_rows, sqlite_engine

_FAULTS_OF_A_STATEMENT = (
    DataError, IntegrityError, ProgrammingError, sqlite3.DataError, sqlite3.IntegrityError, sqlite3.ProgrammingError
)  # fmt: skip


class Database:
    """Hands out transactions, which raise `Unavailable` when the database cannot serve them."""

    def __init__(self, url: str) -> None:
        try:
            self.url = make_url(url)
        except ValueError:
            raise InputError("`database` is not a valid address. Write postgresql://USER@HOST:PORT/DATABASE.") from None
        self.file = Path(self.url.database or "") if self.url.get_backend_name() == "sqlite" else None
        self._closed = threading.Event()
        self.engine = sqlite_engine(self.url) if self.file else self._postgresql()
        self._writer = SqliteWriter(self.engine) if self.file else None
        self.reads = OutageDetector("reads", self.read, self._closed)
        self.writes = OutageDetector("writes", self.write, self._closed)

    def __str__(self) -> str:
        return str(self.file) if self.file else self.url.set(query={}).render_as_string(hide_password=True)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self.reads.guard(), _as_unavailable(), self.engine.connect() as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        with self.writes.guard(), _as_unavailable(), (self._writer or self.engine).begin() as connection:
            yield connection

    def upsert(self, table: Table) -> sqlite.Insert | postgresql.Insert:
        """An INSERT that has the `on_conflict_…` methods."""
        return sqlite.insert(table) if self.file else postgresql.insert(table)

    def insert_values(
        self,
        connection: Connection,
        table: Table,
        columns: tuple[str, ...],
        rows: Sequence[Sequence[Any]],
        returning: Sequence[str],
    ) -> list[tuple[Any, ...]]:
        """Inserts rows, but for those that clash with a stored one, and gives the former's `returning` columns.

        There must be at least one row, and each has its values in the order of `columns`.

        The SQL is written here because SQLAlchemy's handling of each value costs several times the insert itself.
        """
        head, wanted = f"INSERT INTO {table.name} ({_quoted(columns)})", _quoted(tuple(returning))
        if not self.file:  # One value, because psycopg's handling of each is as costly.
            values = f"SELECT {_quoted(columns)} FROM json_populate_recordset(NULL::{table.name}, %s::json)"
            text = msgspec.json.encode([dict(zip(columns, row, strict=True)) for row in rows]).decode()
            sql = f"{head} {values} ON CONFLICT DO NOTHING RETURNING {wanted}"
            return [*map(tuple, connection.exec_driver_sql(sql, (text,)).all())]
        # No RETURNING, because the driver gives up the interpreter's lock several times for each row that it reads.
        if (inserted := insert_rows(connection, head, rows)) == len(rows):
            return [*zip(*[map(itemgetter(columns.index(name)), rows) for name in returning], strict=True)]
        newest = f"SELECT {wanted} FROM {table.name} ORDER BY rowid DESC LIMIT ?"
        return driver_of(connection).execute(newest, (inserted,)).fetchall()

    def execute_each(self, connection: Connection, sql: str, rows: list[tuple[Any, ...]]) -> int:
        """Runs SQL that has a `?` for each value once for each row, at a fraction of SQLAlchemy's cost.

        Gives the number of stored rows that it changed.
        """
        if not rows:
            return 0
        if self.file:
            return driver_of(connection).executemany(sql, rows).rowcount
        return connection.exec_driver_sql(sql.replace("?", "%s"), rows).rowcount

    def close(self) -> None:
        self._closed.set()
        if self._writer:
            self._writer.close()
        self.engine.dispose()

    def _postgresql(self) -> Engine:
        try:
            from .postgres import postgres_engine

            return postgres_engine(self.url, self._closed)
        except ImportError:
            raise InputError("PostgreSQL needs a driver. Install it with: pip install 'psycopg[binary]'") from None


def upsert_sql(table: Table, key: Sequence[str], columns: Sequence[str], change: str = "{0} = excluded.{0}") -> str:
    """For `execute_each`. SQLAlchemy compiles an upsert anew each time, while holding the write lock."""
    changes = ", ".join(change.format(f'"{column}"') for column in columns if column not in key)
    head = f"INSERT INTO {table.name} ({_quoted(tuple(columns))}) VALUES ({', '.join('?' * len(columns))})"
    return f"{head} ON CONFLICT ({_quoted(tuple(key))}) DO UPDATE SET {changes}"


@cache
def _quoted(columns: tuple[str, ...]) -> str:
    return ", ".join(f'"{column}"' for column in columns)


@contextmanager
def _as_unavailable() -> Iterator[None]:
    try:
        yield
    except _FAULTS_OF_A_STATEMENT:
        raise
    except (DatabaseError, InterfaceError, PoolTimeout, sqlite3.Error) as error:
        raise Unavailable(str(getattr(error, "orig", error)).strip().partition("\n")[0]) from error


def clean(text: str) -> str:
    """Text that both databases take: no NUL and no lone surrogate."""
    return text.encode("utf-8", "replace").decode().replace("\0", "\ufffd")
