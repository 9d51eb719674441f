"""The routes on which any player can watch the match behind an entry, and no other."""

from aiohttp import web
from cachetools import LRUCache

from gateway import recordings
from gateway.endpoints import AppCatalog, Endpoints
from gateway.http import Refused, bearer_token
from gateway.limits import RATE_LIMITED, TokenBucket
from gateway.recordings import CommitsPage, Cursor
from gateway.services import Services
from persistence.db.database import Connection
from persistence.leaderboards import standings
from persistence.rooms.recordings import has_ended
from rules.leaderboards.weeks import period_of

REQUESTS_PER_S = 5
"""For each player. A page costs a thousand commits to read, so this is far below `Limits.rate`."""
MAX_TRACKED_PLAYERS = 10_000

endpoints = Endpoints()


class WatchRoutes:
    def __init__(self, services: Services) -> None:
        self._services, self._world = services, services.world
        self._buckets: LRUCache[str, TokenBucket] = LRUCache(MAX_TRACKED_PLAYERS)

    def add_to(self, app: web.Application) -> None:
        endpoints.add_to(app, self)

    @endpoints.route(
        "GET", "/v1/matches/{id}/commits", query=Cursor, reply=CommitsPage, needs_token=True
    )
    async def _commits(self, request: web.Request, cursor: Cursor) -> web.Response:
        """Read a page of the commits of a match that is on a leaderboard."""
        match_id = await self._admitted(request)
        return recordings.reply(await recordings.page(self._world, match_id, cursor.after))

    @endpoints.route("GET", "/v1/matches/{id}/catalog", reply=AppCatalog, needs_token=True)
    async def _catalog(self, request: web.Request) -> object:
        """Read the catalog that such a match began with."""
        return await recordings.catalog(self._world, await self._admitted(request))

    async def _admitted(self, request: web.Request) -> str:
        """The match's id, if the caller may watch it now."""
        logins, match_id = self._services.logins, request.match_info["id"]
        grant = logins.grant_of(bearer_token(request) or "")
        bucket = TokenBucket(min(REQUESTS_PER_S, self._services.limits.rate))
        if grant and not self._buckets.setdefault(grant.player_id, bucket).take():
            raise Refused(RATE_LIMITED)
        if (reason := await logins.refusal_of(grant)) is not None:
            raise Refused(reason)
        if not (match_id.isprintable() and await self._world.database.read(self._open, match_id)):
            raise Refused(recordings.NO_SUCH_MATCH)
        return match_id

    def _open(self, connection: Connection, match_id: str) -> bool:
        """A score may be posted in mid-match, and then a watcher could help those who play."""
        now = self._world.now_ms()
        shown = {
            (board.id, period_of(week))
            for board in self._world.app.leaderboards.values()
            for week in (None, board.week_at(now), board.week_at(now) - 1)
        }
        is_listed = not shown.isdisjoint(standings.listings_of(connection, match_id))
        return is_listed and has_ended(connection, match_id)
