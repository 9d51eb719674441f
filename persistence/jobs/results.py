"""What came of each id in a job's list."""

from collections import Counter
from collections.abc import Sequence
from operator import attrgetter
from typing import Literal

import msgspec
from msgspec.structs import astuple
from sqlalchemy import Connection, bindparam, select

from events.base import Value
from persistence.db.bulk import all_rows
from persistence.db.changes import apply, inserts
from persistence.jobs.schema import job_results, jobs
from rules.refusal import Refusal

Outcome = Literal["corrected", "unchanged", "duplicate", "refused", "failed"]

_insert = inserts(job_results)
_columns = job_results.c
_PAGE = (
    select(*list(_columns)[1:])
    .where(_columns.job_id == bindparam("job_id"), _columns.number > bindparam("after"))
    .where(_columns.outcome.like(bindparam("outcome")))
    .order_by(_columns.number)
    .limit(bindparam("limit"))
)


class Result(Value, frozen=True):
    number: int
    """Its place in the list, from 1."""
    id: str
    outcome: Outcome
    stream: str | None = None
    player_id: str | None = None
    version: int | None = None
    """Of the commit that corrected the stream."""
    refusal: Refusal | None = None


def record(connection: Connection, job_id: str, results: Sequence[Result]) -> None:
    """The first result of an id stands: two nodes may both run a job while it changes hands."""
    this_job = jobs.update().filter_by(id=job_id)
    connection.execute(this_job.values(id=job_id))  # Locks it.
    numbers = _columns.number.in_([one.number for one in results])
    known = set(connection.scalars(select(_columns.number).filter_by(job_id=job_id).where(numbers)))
    if new := [one for one in results if one.number not in known]:
        apply(connection, [_insert(job_id, *astuple(one)[:-1], _stored(one)) for one in new])
        counts = Counter(one.outcome for one in new)
        connection.execute(this_job.values({name: jobs.c[name] + counts[name] for name in counts}))


def page(
    connection: Connection, job_id: str, limit: int, after: int = 0, outcome: Outcome | None = None
) -> list[Result]:
    """In the order of the list. `after` is a number."""
    asked = {"job_id": job_id, "after": after, "outcome": outcome or "%", "limit": limit}
    found = (
        Result(*row[:-1], refusal=row[-1] and msgspec.json.decode(row[-1], type=Refusal))  # type: ignore[misc]
        for row in all_rows(connection, _PAGE, **asked)
    )
    return sorted(found, key=attrgetter("number"))


def _stored(result: Result) -> str | None:
    """Whole, so that each reader gets it in their own language."""
    return msgspec.json.encode(result.refusal).decode() if result.refusal else None
