"""Watching a match again. The browser folds its commits and draws them, as it does in play."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from aiohttp import web

from events.base import Commit
from events.combat import Spawned
from gateway.game.names import HeroNames
from ops.console.pages.streams import open_match
from ops.console.visit import Visit
from ops.staff.api import matches
from ops.staff.calls import Call
from ops.staff.isolation import legible
from ops.staff.routing import Routes
from rules.match.room_mode import FightMode

routes = Routes()

_FILES = {path.name: path for path in (Path(__file__).parents[1] / "static" / "replay").iterdir()}


async def _names_in(call: Call, commits: list[Commit]) -> Mapping[str, str]:
    events = (event for commit in commits for event in commit.events)
    heroes = [e.body for e in events if isinstance(e, Spawned) and e.team == "heroes"]
    return await HeroNames(call.services).of(heroes)


async def _names_to_draw(call: Call, commits: list[Commit]) -> Mapping[str, str]:
    return {hero: legible(name) for hero, name in (await _names_in(call, commits)).items()}


commits = partial(matches.commits, names_in=_names_in)
routes.get("/v1/staff/matches/{id}/commits", role="support", replaces=True)(commits)
# The same under /console, since the page's script has a cookie and no bearer token.
routes.get("/console/matches/{id}/commits", role="support")(
    partial(matches.commits, names_in=_names_to_draw)
)
routes.get("/console/matches/{id}/catalog", role="support")(matches.catalog_of_match)


@routes.get("/console/matches/{id}", role="support", replaces=True)
async def watch(visit: Visit) -> web.Response:
    commit, started = await matches.opening(visit)
    if not isinstance(visit.world.app.rooms.modes[started.mode], FightMode):
        return await open_match(visit)
    return visit.render("replay.html", match=started, started_at=commit.at)


@routes.get("/console/static/replay/{name}", role="support")
async def script(visit: Visit) -> web.FileResponse:
    if visit.part("name") not in _FILES:
        raise web.HTTPNotFound
    return web.FileResponse(_FILES[visit.part("name")])
