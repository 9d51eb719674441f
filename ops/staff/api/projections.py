"""Read-only SQL, and the upkeep of the projections that it reads."""

from events.base import Value
from ops.analytics import queries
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
from persistence.streams import backfill

routes = Routes()


class Query(Value, frozen=True):
    sql: Sql
    format: FormatName | None = None


class Rebuild(Value, frozen=True):
    caches: bool = False
    """Also make the keyframes and stays that streams lack, and answer only after that."""


@routes.post("/v1/staff/query", role="analyst")
async def query(call: Call) -> object:
    asked = await call.body(Query)
    if asked.format is not None:
        return await queries.export(call, asked.sql, asked.format)
    freshness = await how_current(call)
    answer = await queries.ask(call, asked.sql, queries.EXPORT)
    return answer._asdict() | {"status": freshness}


@routes.get("/v1/staff/projections", role="staff")
async def how_current(call: Call) -> Status:
    return await call.database.read(status, call.world.now_ms())


@routes.post("/v1/staff/projections/rebuild", role="admin")
async def rebuild(call: Call) -> Status:
    """The projections go on after the answer, until `rebuilding` is false again."""
    asked = call.query(Rebuild)
    await call.database.write(_start_rebuild, call.audit("rebuild"))
    if asked.caches:
        await backfill.run(call.database)
    return await how_current(call)


def _start_rebuild(connection: Connection, audit: Change) -> None:
    install(connection, catalog_of(app_of(connection)))
    requests.rebuild(connection)
    apply(connection, [audit])
