"""Letters between actors. The sender's commit adds one, and the receiver's removes it."""

from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, bindparam, func, select

from events.base import Commit
from events.mail import Bounced, Letter
from persistence.db.changes import Change, deletes, inserts
from persistence.db.schema import outbox, quarantine
from persistence.streams.rows import Cause
from rules.features.app import App

LETTERS_PER_READ = 64

BOUNCE = "bounce:"
"""Prefixes a bounce's sender. No commit sends a bounce, so it reuses its letter's numbers."""

_post = inserts(outbox)
_remove = deletes(outbox)

# A quarantined room sends its last letters as version 0. They sort after all its others.
_senders_order = (outbox.c.version == 0, outbox.c.version, outbox.c.number)
# Letters of different senders are ordered by time. A wrong clock can make a sender's times go
# backwards, so their running maximum is used, which keeps each sender's own order.
_turn = func.max(outbox.c.at).over(partition_by=outbox.c.sender, order_by=_senders_order)
_WAITING = (
    select(outbox.c.receiver, outbox.c.sender, outbox.c.version, outbox.c.number, outbox.c.letter)
    .where(outbox.c.receiver == bindparam("receiver"))
    .order_by(_turn, outbox.c.sender, *_senders_order)
    .limit(LETTERS_PER_READ)
)
_RECEIVERS = (
    select(outbox.c.receiver, func.min(outbox.c.at))
    .where(outbox.c.receiver.not_in(select(quarantine.c.stream)))
    .group_by(outbox.c.receiver)
    .order_by(outbox.c.receiver)
)


class Posted(NamedTuple):
    receiver: str
    sender: str
    version: int
    number: int
    text: str
    """`App.decode_letter` raises `msgspec.DecodeError` if it is damaged, or of a newer release."""

    @property
    def is_bounce(self) -> bool:
        return self.sender.startswith(BOUNCE)

    @property
    def cause(self) -> Cause:
        """Its position in its sender's stream is its command id, so it takes effect only once."""
        place = f"{self.version}.{self.number}"
        return Cause(self.sender, f"{self.receiver}.{place}" if self.is_bounce else place)

    def bounce(self, app: App, code: str, message: dict[str, str] | None = None) -> "Posted":
        bounced = Bounced(app.decode_letter(self.text), self.receiver, code, message)
        text = msgspec.json.encode(bounced).decode()
        return Posted(self.sender, BOUNCE + self.receiver, self.version, self.number, text)


def post(commit: Commit, number: int, receiver: str, letter: Letter) -> Change:
    return add(drafted(commit, number, receiver, letter), commit.at)


def drafted(commit: Commit, number: int, receiver: str, letter: Letter) -> Posted:
    return Posted(
        receiver, commit.stream, commit.version, number, msgspec.json.encode(letter).decode()
    )


def add(posted: Posted, at: int) -> Change:
    return _post(*posted[:4], at, posted.text)


def remove(posted: Posted) -> Change:
    return _remove(*posted[:4])


def waiting_for(connection: Connection, receiver: str) -> list[Posted]:
    return [Posted(*found) for found in connection.execute(_WAITING, {"receiver": receiver})]


def receivers(connection: Connection) -> dict[str, int]:
    """Who has mail, and since when. Mail for a quarantined stream waits until it is repaired."""
    return dict(connection.execute(_RECEIVERS).all())
