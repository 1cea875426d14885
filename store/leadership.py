"""One controller at a time per database. Both kinds of lock end with their process, so takeover needs no timeout."""

import threading

from filelock import FileLock, Timeout
from sqlalchemy import Connection, text
from sqlalchemy.exc import SQLAlchemyError

from .database import Database

_ADVISORY_KEY = 0x726F6C6502


class Leadership:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._file = FileLock(f"{database.file}-controller.lock", thread_local=False) if database.file else None
        self._connection: Connection | None = None
        self._guard = threading.Lock()

    def held(self) -> bool:
        """Whether this process leads. Takes the lead if it is free."""
        with self._guard:
            if self._file is None:
                return self._hold_advisory_lock()
            try:
                if not self._file.is_locked:
                    self._file.acquire(blocking=False)
            except Timeout:
                return False
            return True

    def release(self) -> None:
        with self._guard:
            if self._file:
                self._file.release(force=True)
            self._disconnect()

    def _hold_advisory_lock(self) -> bool:
        try:
            if self._connection is not None:
                self._connection.execute(text("SELECT 1"))
                return True
            self._connection = self._database.engine.connect().execution_options(isolation_level="AUTOCOMMIT")
            if self._connection.scalar(text("SELECT pg_try_advisory_lock(:key)"), {"key": _ADVISORY_KEY}):
                return True
            self._connection.close()
            self._connection = None
        except SQLAlchemyError:
            self._disconnect()
        return False

    def _disconnect(self) -> None:
        if self._connection is not None:
            self._connection.invalidate()  # Back in the pool, it would keep the lock.
            self._connection.close()
            self._connection = None
