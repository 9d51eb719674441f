"""The routes of game clients: login, the catalog and the WebSocket."""

from typing import Annotated

from aiohttp import web
from cachetools import LRUCache
from msgspec import Meta

from events.base import Value
from gateway.http import Refused, client_address, json_body, json_reply
from gateway.limits import MAX_FRAME_BYTES, TokenBucket
from gateway.link import GOODBYE_S, RESTARTING
from gateway.services import Services
from gateway.session import RATE_LIMITED, Session
from gateway.websocket import WebSocket

CROSS_ORIGIN_PATHS = ("/v1/auth/guest", "/v1/catalog")
MAX_TRACKED_ADDRESSES = 10_000


class GuestLogin(Value, frozen=True):
    device_id: Annotated[str, Meta(min_length=16, max_length=128)]


class GameRoutes:
    def __init__(self, services: Services) -> None:
        self._services, self._limits = services, services.limits
        self._catalog = services.world.app.catalog(services.world.content)
        self._login_buckets: LRUCache[str, TokenBucket] = LRUCache(MAX_TRACKED_ADDRESSES)
        self._sessions: set[Session] = set()

    def add_to(self, app: web.Application) -> None:
        app.router.add_post("/v1/auth/guest", self._log_in_guest)
        app.router.add_get("/v1/catalog", self._show_catalog)
        app.router.add_get("/v1/ws", self._connect)
        app.on_shutdown.append(self._close_sessions)

    async def _log_in_guest(self, request: web.Request) -> web.Response:
        address = client_address(request, self._limits.proxies)
        bucket = self._login_buckets.setdefault(address, TokenBucket(self._limits.rate))
        if not bucket.take():
            raise Refused(RATE_LIMITED)
        body = await json_body(request, GuestLogin)
        return json_reply(await self._services.logins.guest(body.device_id))

    async def _show_catalog(self, _request: web.Request) -> web.Response:
        return json_reply(self._catalog)

    async def _connect(self, request: web.Request) -> web.WebSocketResponse:
        response = web.WebSocketResponse(
            # aiohttp pings after this much silence, and gives up after half as long again.
            heartbeat=self._limits.silence_s / 1.5,
            max_msg_size=MAX_FRAME_BYTES + 1,  # aiohttp refuses a message of exactly this size.
            compress=False,
            autoping=False,  # aiohttp would answer any number.
            timeout=GOODBYE_S,
        )
        writer = await response.prepare(request)
        session = Session(self._services, WebSocket(response, writer, request.transport))
        self._sessions.add(session)
        try:
            await session.run()
        finally:
            self._sessions.discard(session)
        return response

    async def _close_sessions(self, _app: web.Application) -> None:
        for session in self._sessions:
            session.link.close(RESTARTING)
