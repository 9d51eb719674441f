"""What staff want to know about damage: the letters that it holds up, and past repairs."""

from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection, select

from persistence.accounts import audit_log
from persistence.db.schema import outbox, quarantine

AUDIT_ACTION = "repair"


class WaitingLetter(NamedTuple):
    receiver: str
    sender: str
    at: int
    letter: dict[str, Any]


class PastRepair(NamedTuple):
    at: int
    staff: str
    details: dict[str, Any]


def waiting_letters(connection: Connection, limit: int) -> list[WaitingLetter]:
    """The letters to quarantined streams, oldest first."""
    query = (
        select(outbox.c.receiver, outbox.c.sender, outbox.c.at, outbox.c.letter)
        .where(outbox.c.receiver.in_(select(quarantine.c.stream)))
        .order_by(outbox.c.at, outbox.c.sender, outbox.c.version, outbox.c.number)
    )
    return [
        WaitingLetter(receiver, sender, at, _fields_of(letter))
        for receiver, sender, at, letter in connection.execute(query.limit(limit))
    ]


def past_repairs(connection: Connection, limit: int) -> list[PastRepair]:
    """The newest first."""
    entries = audit_log.entries(connection, limit, action=AUDIT_ACTION)
    return [PastRepair(entry.at, entry.staff, entry.details) for entry in entries]


def _fields_of(letter: str) -> dict[str, Any]:
    try:
        return msgspec.json.decode(letter, type=dict[str, Any])
    except msgspec.DecodeError:
        return {"type": "?"}
