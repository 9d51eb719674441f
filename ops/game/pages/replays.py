"""Watching a match again. The browser folds its commits and draws them, as it does in play."""

from pathlib import Path

from aiohttp import web
from msgspec.structs import replace

from gateway import recordings
from ops.console.pages.streams import open_match
from ops.console.visit import Visit
from ops.staff.api import matches
from ops.staff.calls import Call
from ops.staff.isolation import legible
from ops.staff.routing import Routes
from persistence.streams import releases
from rules.match.room_mode import FightMode

routes = Routes()

_FILES = {path.name: path for path in (Path(__file__).parents[1] / "static" / "replay").iterdir()}


# As in the staff API, but under /console, since the page's script has a cookie and no bearer token.
@routes.get("/console/matches/{id}/commits", role="support")
async def commits(call: Call) -> web.Response:
    page = await matches.page(call)
    names = {hero: legible(name) for hero, name in page.names.items()}
    return recordings.reply(replace(page, names=names))


routes.get("/console/matches/{id}/catalog", role="support")(matches.catalog_of_match)


@routes.get("/console/matches/{id}", role="support", replaces=True)
async def watch(visit: Visit) -> web.Response:
    commit, started = await matches.opening(visit)
    if not isinstance(visit.world.app.rooms.modes[started.mode], FightMode):
        return await open_match(visit)
    name = (await visit.database.read(releases.names)).get(started.content_version)
    return visit.render("replay.html", match=started, started_at=commit.at, content_name=name)


@routes.get("/console/static/replay/{name}", role="support")
async def script(visit: Visit) -> web.FileResponse:
    if visit.part("name") not in _FILES:
        raise web.HTTPNotFound
    return web.FileResponse(_FILES[visit.part("name")])
