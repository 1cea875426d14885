"""The roll of running gateway processes, and the number of the latest roll call that each has answered."""

from typing import NamedTuple

import msgspec
from sqlalchemy import BigInteger, String, cast, delete, select

from .db.database import Database
from .notes import Note, load_note, save_note
from .tables import notes

_NUMBER, _MEMBER = "roll-call", "process/"
_IS_MEMBER = notes.c.name.startswith(_MEMBER)


class Member(NamedTuple):
    """A process on the roll."""

    id: str
    host: str
    pid: int
    answered: int


def call_roll(database: Database, now: float) -> int:
    """Gives the new roll call's number, which is higher than any before."""
    following = cast(cast(notes.c.value, BigInteger) + 1, String)
    first = database.upsert(notes).values(name=_NUMBER, at=now, value="1")
    change = first.on_conflict_do_update(index_elements=["name"], set_={"at": now, "value": following})
    with database.write() as connection:
        return int(connection.execute(change.returning(notes.c.value)).scalar_one())


def latest_roll_call(database: Database) -> int:
    return int(note.value) if (note := load_note(database, _NUMBER)) else 0


def save_member(database: Database, member: Member, now: float) -> None:
    save_note(database, _MEMBER + member.id, Note(now, msgspec.json.encode(member).decode()))


def load_members(database: Database) -> list[Member]:
    with database.read() as connection:
        stored = connection.scalars(select(notes.c.value).where(_IS_MEMBER)).all()
    return [msgspec.json.decode(value, type=Member) for value in stored]


def drop_member(database: Database, id: str) -> None:
    with database.write() as connection:
        connection.execute(delete(notes).where(notes.c.name == _MEMBER + id))


def drop_silent_members(database: Database, since: float) -> None:
    with database.write() as connection:
        connection.execute(delete(notes).where(_IS_MEMBER, notes.c.at < since))
