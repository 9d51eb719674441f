"""Staff accounts and their console sessions. Only hashes of secrets are kept."""

from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, select

from persistence.db.changes import apply, deletes, inserts
from persistence.db.schema import staff, staff_sessions

add = inserts(staff)
end_session = deletes(staff_sessions)

_begin_session = inserts(staff_sessions)


class Account(NamedTuple):
    name: str
    roles: str
    """Separated by spaces."""
    password_hash: str | None
    token_hash: str | None
    created_at: int
    revoked_at: int | None


class Session(NamedTuple):
    session_hash: str
    name: str
    credential: str
    expires_at: int


def accounts(connection: Connection) -> list[Account]:
    return [Account(*found) for found in connection.execute(select(staff).order_by(staff.c.name))]


def named(connection: Connection, name: str) -> Account | None:
    return _one(connection, staff.c.name == name)


def with_token(connection: Connection, token_hash: str) -> Account | None:
    return _one(connection, staff.c.token_hash == token_hash)


def change(connection: Connection, name: str, **columns: object) -> Account | None:
    """The account afterwards, or None if there is none of this name that has not been revoked."""
    active = (staff.c.name == name) & staff.c.revoked_at.is_(None)
    update = staff.update().where(active).values(columns).returning(*staff.c)
    found = connection.execute(update).first()
    return Account._make(found) if found else None


def begin_session(connection: Connection, session: Session, now: int) -> None:
    connection.execute(staff_sessions.delete().where(staff_sessions.c.expires_at <= now))
    apply(connection, [_begin_session(*session)])


def session(connection: Connection, session_hash: str, now: int) -> Session | None:
    query = select(staff_sessions).where(
        staff_sessions.c.session_hash == session_hash, staff_sessions.c.expires_at > now
    )
    found = connection.execute(query).first()
    return Session(*found) if found else None


def _one(connection: Connection, where: ColumnElement[bool]) -> Account | None:
    found = connection.execute(select(staff).where(where)).first()
    return Account(*found) if found else None
