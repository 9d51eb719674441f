"""Withdraws commands that may still be on their way, so that they can no longer commit.

In a cluster each command bears its sender's name and a stamp, by the database's clock. A row of
`settings` gives the lowest stamp that a sender's commands may still have.
"""

from collections.abc import Sequence
from itertools import chain
from zlib import crc32

from sqlalchemy import Connection, bindparam, select, text

from persistence.db import settings
from persistence.db.changes import Change, deletes
from persistence.db.schema import settings as table
from persistence.errors import CommandIdTaken
from persistence.nodes.leases import Clock, FencedWriter

KEPT_MS = 3_600_000
MAX_AHEAD_MS = 60_000
"""A stamp further in the future came from a wrong clock, and would block its sender's commands."""

_PREFIX = "withdrawn "
_LOCKS = 64
"""Senders share this many advisory locks, since PostgreSQL's lock table is limited."""

unless_withdrawn = deletes(table, "name", "value")
"""Takes a sender and a stamp. `WithdrawingWriter` checks it as a condition, and never runs it."""

_ROWS = select(table).where(table.c.name.in_(bindparam("names", expanding=True)))


def withdraw(connection: Connection, sender: str, stamp: int, new_stamp: int) -> bool:
    """Withdraws all stamps below `new_stamp`. False if `stamp` itself was withdrawn already."""
    _lock(connection, "pg_advisory_xact_lock", [sender])
    if _any_withdrawn(connection, [(sender, stamp)]):
        return False
    settings.put(connection, _PREFIX + sender, _padded(new_stamp))
    return True


def forget_old(connection: Connection, clock: Clock) -> None:
    now = clock(connection)
    current = table.c.value.between(_padded(now - KEPT_MS), _padded(now + MAX_AHEAD_MS))
    connection.execute(table.delete().where(table.c.name.startswith(_PREFIX), ~current))


class WithdrawingWriter(FencedWriter):
    """Refuses a withdrawn command as it would a repeated one: nothing was written."""

    def _apply(self, connection: Connection, writes: list[Sequence[Change]]) -> None:
        stamps = [
            (str(values[0]), int(str(values[1])))
            for statement, values in chain(*writes)
            if statement is unless_withdrawn
        ]
        if stamps:
            # Locked until commit, so a withdrawal precedes this check or sees our commits.
            _lock(connection, "pg_advisory_xact_lock_shared", [sender for sender, _ in stamps])
            if _any_withdrawn(connection, stamps):
                raise CommandIdTaken("the command was withdrawn")
            writes = [[each for each in all if each[0] is not unless_withdrawn] for all in writes]
        super()._apply(connection, writes)


def _any_withdrawn(connection: Connection, stamps: Sequence[tuple[str, int]]) -> bool:
    names = [_PREFIX + sender for sender, _ in stamps]
    lowest: dict[str, str] = dict(connection.execute(_ROWS, {"names": names}).all())
    return any(stamp < int(lowest.get(_PREFIX + sender, 0)) for sender, stamp in stamps)


def _lock(connection: Connection, function: str, senders: Sequence[str]) -> None:
    if connection.dialect.name == "postgresql":  # SQLite has one writer at a time.
        # In one order everywhere, so that no two transactions wait for each other.
        numbers = sorted({crc32(sender.encode()) % _LOCKS for sender in senders})
        each = f"SELECT {function}({_LOCKS}, n) FROM unnest(CAST(:numbers AS integer[])) AS n"
        connection.execute(text(each), {"numbers": numbers})


def _padded(stamp: int) -> str:
    """So that stamps compare as text."""
    return f"{stamp:015}"
