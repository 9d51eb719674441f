"""Watching a match again. The browser folds its commits and draws them, as it does in play."""

from aiohttp import web

from ops.console.visit import Visit
from ops.staff.api import matches
from ops.staff.routing import Routes

routes = Routes()

# The page's script has a cookie, and no token.
routes.get("/console/matches/{id}/commits", role="support")(matches.commits)
routes.get("/console/matches/{id}/catalog", role="support")(matches.catalog_of_match)


@routes.get("/console/matches/{id}", role="support")
async def watch(visit: Visit) -> web.Response:
    commit, started = await matches.opening(visit)
    return visit.render("replay.html", match=started, started_at=commit.at)
