"""What processes tell each other about providers' rate limits: their traffic, and how long trials have waited."""

from sqlalchemy import bindparam, delete, func, select

from .db.database import Database
from .notes import Note, drop_notes, save_note
from .tables import notes

_REPORT, _WAIT = "throttle ", "trial_wait "
_FRESH_S, _KEPT_S = 10.0, 86400.0
_FIND = select(notes.c.name, notes.c.at, notes.c.value).where(
    func.substr(notes.c.name, 1, bindparam("length")) == bindparam("prefix")
)


def exchange_reports(database: Database, process: str, report: str | None, now: float) -> list[str]:
    """Stores this process's report, if it has one, and gives the recent ones of the others."""
    if report is not None:
        save_note(database, _REPORT + process, Note(now, report))
    found = _load(database, _REPORT)
    if any(note.at < now - _KEPT_S for note in found.values()):  # Left by processes that have ended.
        with database.write() as connection:
            is_ours = notes.c.name.startswith(_REPORT) | notes.c.name.startswith(_WAIT, autoescape=True)
            connection.execute(delete(notes).where(is_ours, notes.c.at < now - _KEPT_S))
    return [note.value for name, note in found.items() if name != _REPORT + process and note.at > now - _FRESH_S]


def save_wait(database: Database, session: str, request_id: str, began: float, ended: float | None) -> None:
    """Records that a trial's call is waiting for a rate limit, and later when that wait ended."""
    save_note(database, f"{_WAIT}{session} {request_id} {began}", Note(began, "" if ended is None else str(ended)))


def load_waits(database: Database, session: str) -> list[tuple[float, float | None]]:
    """The start and the end of each wait. One that still goes on has no end."""
    found = _load(database, f"{_WAIT}{session} ").values()
    return [(note.at, float(note.value) if note.value else None) for note in found]


def drop_waits(database: Database, session: str) -> None:
    if load_waits(database, session):
        drop_notes(database, f"{_WAIT}{session} ")


def _load(database: Database, prefix: str) -> dict[str, Note]:
    with database.read() as connection:
        rows = connection.execute(_FIND, {"prefix": prefix, "length": len(prefix)})
        return {row.name: Note(row.at, row.value) for row in rows}
