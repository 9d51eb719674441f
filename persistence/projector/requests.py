"""What others can ask of the projector. A request is a write, so it reaches any node, any time."""

from collections.abc import Iterable

from sqlalchemy import Connection, inspect, update

from persistence.db.changes import apply
from persistence.projector import ledger, shares

_step = ledger.progress.c.step


def rebuild(connection: Connection) -> None:
    """Fold every stream afresh."""
    if ledger.has_shares_table(connection):
        shares.merge(connection)
    start = {"step": _step + 1, "rebuilt_to": "", "rebuilt": 0, "to_rebuild": 0}
    connection.execute(update(ledger.progress).values(start))


def refold(connection: Connection, streams: Iterable[str]) -> None:
    """Fold these streams afresh. Call it in the transaction that repairs them."""
    if inspect(connection).has_table(ledger.progress.name):
        connection.execute(update(ledger.progress).values(step=_step + 1))
        if ledger.has_shares_table(connection):
            shares.interrupt(connection)
        apply(connection, (ledger.enqueue(stream, "asked") for stream in set(streams)))
