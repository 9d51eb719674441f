"""Jobs, and the steps between their states. Each step holds only from the state before it."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, get_args

import msgspec
from sqlalchemy import ColumnElement, Connection, select
from sqlalchemy.dialects import postgresql, sqlite

from events.base import Value
from persistence.db.changes import Change, apply
from persistence.db.schema import staff_audit
from persistence.jobs.results import Outcome
from persistence.jobs.schema import job_lists, job_results, jobs

State = Literal["running", "stopping", "stopped", "done"]

OUTCOMES = get_args(Outcome)

_IS_ACTIVE = jobs.c.state.in_(["running", "stopping"])


class Job(Value, frozen=True):
    id: str
    audit_id: int
    at: int
    staff: str
    reason: str | None
    ticket: str | None
    correction: dict[str, Any]
    digest: bytes
    state: State
    listed: int
    counts: dict[Outcome, int]


def get(connection: Connection, id: str) -> Job | None:
    return next(iter(_where(connection, jobs.c.id == id)), None)


def newest(connection: Connection, limit: int, before: int | None) -> list[Job]:
    """`before` is the `audit_id` of the previous page's last job."""
    return _where(connection, jobs.c.audit_id < (before or 2**62), limit=limit)


def unfinished_like(connection: Connection, digest: bytes) -> list[Job]:
    return _where(connection, (jobs.c.digest == digest) & (jobs.c.state != "done"))


def active(connection: Connection) -> list[str]:
    """Those that a node has to work on."""
    return list(connection.scalars(select(jobs.c.id).where(_IS_ACTIVE)))


def ids_of(connection: Connection, id: str) -> list[str]:
    stored = connection.scalar(select(job_lists.c.ids).filter_by(job_id=id))
    return msgspec.json.decode(stored or "[]", type=list[str])


def add(
    connection: Connection,
    id: str,
    correction: Mapping[str, object],
    digest: bytes,
    ids: Sequence[str],
    case: Change,
) -> None:
    """Does nothing if the id is taken. `case` is its audit entry, whose details hold the id."""
    insert = (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(jobs)
    row = {"id": id, "audit_id": 0, "correction": _json(correction), "digest": digest}
    row |= {"state": "running", "listed": len(ids)} | dict.fromkeys(OUTCOMES, 0)
    if connection.scalar(insert.values(row).on_conflict_do_nothing().returning(jobs.c.id)):
        connection.execute(job_lists.insert().values(job_id=id, ids=_json(ids)))
        apply(connection, [case])
        entries = select(staff_audit.c.id).where(staff_audit.c.details.contains(id))
        entry = connection.scalar(entries.order_by(staff_audit.c.id.desc()).limit(1))
        _update(connection, id, audit_id=entry)


def ask_to_stop(connection: Connection, id: str, audit: Change) -> None:
    if _update(connection, id, jobs.c.state == "running", state="stopping"):
        apply(connection, [audit])


def resume(connection: Connection, id: str, audit: Change) -> None:
    """Those that failed are tried again."""
    has_more = (jobs.c.state == "stopped") | ((jobs.c.state == "done") & (jobs.c.failed > 0))
    if _update(connection, id, has_more, state="running", failed=0):
        connection.execute(job_results.delete().filter_by(job_id=id, outcome="failed"))
        apply(connection, [audit])


def end(connection: Connection, id: str, without_text: Mapping[str, object]) -> None:
    """The job is done if each id has its result, and else stopped if it was asked to."""
    is_whole = jobs.c.listed == sum(jobs.c[outcome] for outcome in OUTCOMES)
    if not _update(connection, id, _IS_ACTIVE, is_whole, state="done"):
        _update(connection, id, jobs.c.state == "stopping", state="stopped")
    elif _update(connection, id, jobs.c.failed == 0, correction=_json(without_text)):
        connection.execute(job_lists.delete().filter_by(job_id=id))


def _update(connection: Connection, id: str, *only_if: ColumnElement[bool], **values: Any) -> bool:
    update = jobs.update().where(jobs.c.id == id, *only_if).values(values)
    return bool(connection.execute(update).rowcount)


def _where(
    connection: Connection, condition: ColumnElement[bool], limit: int | None = None
) -> list[Job]:
    case = staff_audit.c
    query = select(jobs, *case["at", "staff", "reason", "ticket"]).where(condition)
    query = query.join(staff_audit, case.id == jobs.c.audit_id).order_by(jobs.c.audit_id.desc())
    return [
        Job(
            *(row.id, row.audit_id, row.at, row.staff, row.reason, row.ticket),
            *(msgspec.json.decode(row.correction), row.digest, row.state, row.listed),
            {outcome: getattr(row, outcome) for outcome in OUTCOMES},
        )
        for row in connection.execute(query.limit(limit))
    ]


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
