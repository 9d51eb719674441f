"""Letters between actors. The sender's commit adds one, and the receiver's removes it."""

from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, bindparam, func, select

from events.base import Commit
from events.letters import Letter
from persistence.changes import Change, deletes, inserts
from persistence.schema import outbox, quarantine

LETTERS_PER_READ = 64

_post = inserts(outbox)
_remove = deletes(outbox)
_decode = msgspec.json.Decoder(Letter).decode

_WAITING = (
    select(outbox.c.receiver, outbox.c.sender, outbox.c.version, outbox.c.number, outbox.c.letter)
    .where(outbox.c.receiver == bindparam("receiver"))
    # Time never falls within a stream, so this keeps each sender's order.
    .order_by(outbox.c.at, outbox.c.sender, outbox.c.version, outbox.c.number)
    .limit(LETTERS_PER_READ)
)


class Posted(NamedTuple):
    receiver: str
    sender: str
    version: int
    number: int
    text: str

    @property
    def letter(self) -> Letter:
        letter: Letter = _decode(self.text)
        return letter


def post(commit: Commit, number: int, receiver: str, letter: Letter) -> Change:
    text = msgspec.json.encode(letter).decode()
    return _post(receiver, commit.stream, commit.version, number, commit.at, text)


def remove(posted: Posted) -> Change:
    return _remove(*posted[:4])


def waiting_for(connection: Connection, receiver: str) -> list[Posted]:
    return [Posted(*found) for found in connection.execute(_WAITING, {"receiver": receiver})]


def receivers(connection: Connection) -> dict[str, int]:
    """Who has mail, and since when. Mail for a quarantined stream waits until it is repaired."""
    query = (
        select(outbox.c.receiver, func.min(outbox.c.at))
        .where(outbox.c.receiver.not_in(select(quarantine.c.stream)))
        .group_by(outbox.c.receiver)
        .order_by(outbox.c.receiver)
    )
    return dict(connection.execute(query).all())
