"""How current the tables are."""

from sqlalchemy import Connection, func, select

from events.base import Value
from events.times import to_iso
from persistence.db.schema import commits
from persistence.errors import StoreError
from persistence.projector import ledger
from persistence.streams import tail

MOST_COUNTED = 100_000


class Status(Value, frozen=True):
    behind: int
    """Commits that are not in the tables yet, counted up to `MOST_COUNTED`."""
    behind_ms: int
    """How long the oldest of them has waited."""
    complete_before: str | None
    """The time of the oldest of them."""
    rebuilding: bool
    rebuilt: int
    to_rebuild: int
    waiting: bool
    """Whether any stream waits to be folded afresh."""
    left_out: int
    """The streams in `projection_problems`."""


def status(connection: Connection, now_ms: int) -> Status:
    if not ledger.is_begun(connection):
        raise StoreError("this store has no projections yet; `sagwan rebuild` makes them")
    progress = ledger.read_progress(connection)
    rest = tail.after(connection, progress.position).with_only_columns(commits.c.at)
    times = rest.limit(MOST_COUNTED).subquery().c.at
    # A wrong clock may have stamped any of them in the future.
    behind, earliest = connection.execute(select(func.count(), func.min(times))).one()
    first_at = min(earliest, now_ms) if behind else None
    streams = select(func.count(ledger.problems.c.stream.distinct()))
    return Status(
        behind=behind,
        behind_ms=0 if first_at is None else now_ms - first_at,
        complete_before=None if first_at is None else to_iso(first_at),
        rebuilding=progress.rebuilt_to is not None,
        rebuilt=progress.rebuilt,
        to_rebuild=max(progress.rebuilt, progress.to_rebuild),
        waiting=bool(ledger.waiting(connection, 1)),
        left_out=connection.execute(streams).scalar_one(),
    )
