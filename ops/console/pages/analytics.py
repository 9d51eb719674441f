"""The analysts' pages: dashboards, SQL and live rooms."""

from aiohttp import web

from events.base import Value
from events.times import to_datetime
from gateway.http import Refused, status_of
from ops.analytics import queries
from ops.analytics.formats import numeric_columns
from ops.analytics.freshness import describe
from ops.analytics.live import live_rooms
from ops.analytics.queries import FormatName, Sql
from ops.console.visit import Visit
from ops.game.charts import Charts, names_in
from ops.staff.routing import Routes, Tab
from persistence.game.dashboards import Cut
from persistence.projector.listing import readable
from persistence.projector.status import status

routes = Routes()

EXAMPLE = """SELECT played_as, mode, count(*) AS plays, round(avg(won), 2) AS win_rate
FROM plays
WHERE practice = 0
GROUP BY played_as, mode
ORDER BY plays DESC"""


class Draft(Value, frozen=True):
    sql: Sql = ""
    format: FormatName | None = None


@routes.get("/console/dashboards", role="analyst", tab=Tab(20, "Dashboards", "대시보드"))
async def dashboards(visit: Visit) -> web.Response:
    cut, freshness = visit.query(Cut), await _currency(visit)
    asked = await queries.dashboards(visit, cut)
    return visit.render(
        "dashboards.html",
        cut=cut,
        asked=asked,
        charts=Charts(asked, visit.world.content, visit.viewer),
        today=to_datetime(visit.world.now_ms()).date(),
        freshness=freshness,
    )


@routes.get("/console/query", role="analyst", tab=Tab(25, "Query", "쿼리"))
async def editor(visit: Visit) -> web.Response:
    """A link can fill in the SQL, but only a person can run it."""
    return await _query_page(visit, visit.query(Draft).sql or EXAMPLE)


@routes.post("/console/query", role="analyst")
async def run(visit: Visit) -> web.Response:
    draft = await visit.form(Draft)
    try:
        if draft.format is not None:
            return await queries.export(visit, draft.sql, draft.format)
        answer = await queries.ask(visit, draft.sql, queries.ON_A_PAGE)
    except Refused as refused:
        problem = refused.reason.message.say(visit.viewer.locale)
        return await _query_page(visit, draft.sql, status_of(refused.reason), problem=problem)
    return await _query_page(visit, draft.sql, answer=answer, numeric=numeric_columns(answer))


@routes.get("/console/live", role="staff", tab=Tab(30, "Live rooms", "실시간 방"))
async def rooms(visit: Visit) -> web.Response:
    return visit.render(
        "live_rooms.html",
        live=await live_rooms(visit.node.directory),
        names=names_in(visit.world.content, visit.viewer),
    )


async def _query_page(visit: Visit, sql: str, code: int = 200, **result: object) -> web.Response:
    freshness, tables = await _currency(visit), await visit.database.read(readable)
    return visit.render(
        "query.html", status=code, sql=sql, tables=tables, freshness=freshness, **result
    )


async def _currency(visit: Visit) -> str:
    return describe(await visit.database.read(status, visit.world.now_ms())).say(
        visit.viewer.locale
    )
