"""Read-only SQL, and the upkeep of the projections that it reads."""

from events.base import Value
from ops.analytics import queries
from ops.analytics.formats import FORMATS
from ops.analytics.queries import FormatName, Sql
from ops.staff.calls import Call
from ops.staff.routing import Routes
from persistence.apps import app_of
from persistence.db.changes import Change, apply
from persistence.db.database import Connection
from persistence.projector import requests
from persistence.projector.catalog import catalog_of
from persistence.projector.install import install
from persistence.projector.status import Status, status
from persistence.query.answer import Cell
from persistence.streams import backfill

routes = Routes()


class Query(Value, frozen=True):
    sql: Sql
    format: FormatName | None = None
    timestamps: bool = False
    """In Parquet, times and days are then timestamps and dates, and not text."""


class Rebuild(Value, frozen=True):
    caches: bool = False
    """Also make the keyframes and stays that streams lack, and answer only after that."""


class QueryResult(Value, frozen=True):
    columns: list[str]
    rows: list[list[Cell]]
    truncated: bool
    status: Status


FILES = tuple(one.media_type for one in FORMATS.values())


@routes.post("/v1/staff/query", role="analyst", body=Query, reply=QueryResult, media=FILES)
async def query(call: Call, asked: Query) -> object:
    """Run read-only SQL on the projections. With a `format`, the reply is a file."""
    if asked.format is not None:
        return await queries.export(call, asked.sql, asked.format, asked.timestamps)
    freshness = await how_current(call)
    answer = await queries.ask(call, asked.sql, queries.EXPORT)
    return QueryResult(answer.columns, answer.rows, answer.truncated, freshness)


@routes.get("/v1/staff/projections", role="staff", reply=Status)
async def how_current(call: Call) -> Status:
    """Tell how current the projections are."""
    return await call.database.read(status, call.world.now_ms())


@routes.post("/v1/staff/projections/rebuild", role="admin", query=Rebuild, reply=Status)
async def rebuild(call: Call, asked: Rebuild) -> Status:
    """Rebuild the projections. They go on after the answer, until `rebuilding` is false again."""
    await call.database.write(_start_rebuild, call.audit("rebuild"))
    if asked.caches:
        await backfill.run(call.database)
    return await how_current(call)


def _start_rebuild(connection: Connection, audit: Change) -> None:
    install(connection, catalog_of(app_of(connection)))
    requests.rebuild(connection)
    apply(connection, [audit])
