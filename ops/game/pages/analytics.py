"""The dashboards, and what the game adds to the pages for SQL and live rooms."""

from aiohttp import web

from events.times import to_datetime
from ops.console.pages import analytics
from ops.console.visit import Visit
from ops.game.charts import Charts, names_in
from ops.game.dashboards import dashboards as ask_all
from ops.game.live import hero_in
from ops.staff.routing import Routes, Tab
from persistence.game.dashboards import Cut
from persistence.streams import releases

routes = Routes()

EXAMPLE = """SELECT played_as, mode, count(*) AS plays, round(avg(won), 2) AS win_rate
FROM plays
WHERE practice = 0
GROUP BY played_as, mode
ORDER BY plays DESC"""


@routes.get("/console/dashboards", role="analyst", tab=Tab(20, "Dashboards", "대시보드"))
async def dashboards(visit: Visit) -> web.Response:
    cut, freshness = visit.query(Cut), await analytics.freshness_of(visit)
    asked, names = await ask_all(visit, cut), await visit.database.read(releases.names)
    return visit.render(
        "dashboards.html",
        cut=cut,
        asked=asked,
        charts=Charts(asked, visit.world.content, visit.viewer, visit.viewer.languages, names),
        today=to_datetime(visit.world.now_ms()).date(),
        freshness=freshness,
    )


@routes.get("/console/query", role="analyst", replaces=True)
async def editor(visit: Visit) -> web.Response:
    return await analytics.editor(visit, EXAMPLE)


@routes.get("/console/live", role="staff", replaces=True)
async def rooms(visit: Visit) -> web.Response:
    names = names_in(visit.world.content, visit.viewer)
    return await analytics.rooms(visit, "sagwan/live_heroes.html", names=names, hero_in=hero_in)
