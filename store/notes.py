"""Small things that the replicas share, by name."""

from dataclasses import dataclass

from sqlalchemy import bindparam, delete, inspect, select

from .db.database import Database
from .tables import notes

_FIND = select(notes.c.at, notes.c.value).where(notes.c.name == bindparam("name"))


@dataclass(frozen=True)
class Note:
    """A value that the replicas share, and when it was written."""

    at: float
    value: str


def can_hold_notes(database: Database) -> bool:
    """False until a gateway has made the tables. Asking creates nothing."""
    if database.file and not database.file.exists():
        return False
    with database.read() as connection:
        return inspect(connection).has_table(notes.name)


def load_note(database: Database, name: str) -> Note | None:
    with database.read() as connection:
        row = connection.execute(_FIND, {"name": name}).first()
    return Note(row.at, row.value) if row else None


def noted_at(database: Database, name: str) -> float | None:
    with database.read() as connection:
        return connection.scalar(select(notes.c.at).where(notes.c.name == name))


def save_note(database: Database, name: str, note: Note, *, overwrite: bool = True) -> None:
    row = {"at": note.at, "value": note.value}
    new = database.upsert(notes).values(name=name, **row)
    change = new.on_conflict_do_update(index_elements=["name"], set_=row) if overwrite else new.on_conflict_do_nothing()
    with database.write() as connection:
        connection.execute(change)


def drop_notes(database: Database, prefix: str) -> None:
    with database.write() as connection:
        connection.execute(delete(notes).where(notes.c.name.startswith(prefix, autoescape=True)))
