"""Watching a match again. The browser folds its commits and draws them, as it does in play."""

from aiohttp import web
from yarl import URL

from gateway.http import unless_refused
from ops.console.visit import Visit, redirect
from ops.staff.api import matches
from ops.staff.routing import Routes
from persistence import recordings

routes = Routes()

# The page's script has a cookie, and no token.
routes.get("/console/matches/{id}/commits", role="support")(matches.commits)
routes.get("/console/matches/{id}/catalog", role="support")(matches.catalog_of_match)


@routes.get("/console/matches/{id}", role="support")
async def watch(visit: Visit) -> web.Response:
    commit, started = await matches.opening(visit)
    return visit.render("replay.html", match=started, started_at=commit.at)


@routes.get("/console/moments/{stream}/{version}", role="support")
async def watch_commit(visit: Visit) -> web.Response:
    """For a link from a record, which does not name its match."""
    text = visit.part("version")
    version = int(text) if text.isdecimal() and len(text) < 10 else 0
    found = await visit.database.read(recordings.moment_of, visit.part("stream"), version)
    match_id, t = unless_refused(found or matches.NOT_IN_MATCH)
    page = URL("/console/matches") / match_id % dict(visit.request.query) % {"t": t}
    return redirect(str(page))
