"""Connections to SQLite: a pool for reading, and one connection that all of a process's writes share."""

import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event

from ..errors import Unavailable

_BUSY_S = 3
_QUICK_TRIES, _QUICK_WAIT_S = 100, 0.0002
_ROWS_A_STATEMENT = 25
"""Few enough that the driver keeps a prepared statement for each size."""


def sqlite_engine(url: URL) -> Engine:
    engine = create_engine(url, connect_args={"timeout": _BUSY_S}, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: Any) -> None:
        connection.isolation_level = None
        # Commits survive the death of the process. A power cut can lose the last few, but corrupts nothing.
        connection.execute("PRAGMA synchronous=NORMAL")
        connection.execute("PRAGMA secure_delete=ON")  # Else moving a row leaves a copy that no erasure finds.

    return engine


class SqliteWriter:
    """Runs a process's write transactions one at a time, on one connection.

    SQLite makes a blocked writer sleep and poll, where a lock hands over at once. And a connection drops its cached
    pages whenever another one has written.
    """

    def __init__(self, engine: Engine) -> None:
        self.lock = threading.Lock()
        self._engine = engine
        self._connection: Connection | None = None

    @contextmanager
    def begin(self) -> Iterator[Connection]:
        if not self.lock.acquire(timeout=_BUSY_S):
            raise Unavailable("database is locked")
        try:
            connection = self._connection = self._connection or self._connect()
            with connection.begin():
                _take_write_lock(driver_of(connection))  # A transaction that reads first cannot wait for it later.
                yield connection
        except BaseException:
            self._disconnect()  # After a failed commit, its transaction may still be open.
            raise
        finally:
            self.lock.release()

    def close(self) -> None:
        if self.lock.acquire(timeout=_BUSY_S):
            try:
                self._disconnect()
            finally:
                self.lock.release()

    def _connect(self) -> Connection:
        connection = self._engine.connect()
        driver = driver_of(connection)
        connection.detach()  # It has its own timeout, so it must never go back to the pool.
        driver.execute("PRAGMA busy_timeout=0")
        return connection

    def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.close()


def driver_of(connection: Connection) -> sqlite3.Connection:
    driver: Any = connection.connection.dbapi_connection
    return driver


def insert_rows(connection: Connection, head: str, rows: Sequence[Sequence[Any]]) -> int:
    """Runs an INSERT that ends before its values. Gives the number of rows that clashed with no stored one."""
    driver, marks, inserted = driver_of(connection), f"({', '.join('?' * len(rows[0]))})", 0
    for start in range(0, len(rows), _ROWS_A_STATEMENT):
        some = rows[start : start + _ROWS_A_STATEMENT]
        sql = f"{head} VALUES {', '.join([marks] * len(some))} ON CONFLICT DO NOTHING"
        inserted += driver.execute(sql, tuple(chain.from_iterable(some))).rowcount
    return inserted


def _take_write_lock(driver: sqlite3.Connection) -> None:
    """Another process's write mostly ends within a millisecond or two. SQLite's own wait would oversleep that."""
    for _ in range(_QUICK_TRIES):
        try:
            driver.execute("BEGIN IMMEDIATE")
            return
        except sqlite3.Error:
            time.sleep(_QUICK_WAIT_S)
    driver.execute(f"PRAGMA busy_timeout={1000 * _BUSY_S}")
    try:
        driver.execute("BEGIN IMMEDIATE")
    finally:
        driver.execute("PRAGMA busy_timeout=0")
