"""The routes of game clients: their account, the catalog, replays and the WebSocket."""

from aiohttp import web

from gateway.accounts.routes import AccountRoutes
from gateway.http import client_address, json_reply
from gateway.leaderboards.watching import WatchRoutes
from gateway.link import RESTARTING
from gateway.services import Services
from gateway.session import Session
from gateway.websocket import WebSocket

CROSS_ORIGIN_PATHS = (
    *(f"/v1/auth/{name}" for name in ("guest", "oidc", "recover", "recovery-codes", "logout")),
    *("/v1/account", "/v1/account/", "/v1/catalog", "/v1/matches/"),
)


class GameRoutes:
    def __init__(self, services: Services) -> None:
        self._services, self._limits = services, services.limits
        self._catalog = services.world.app.catalog(services.world.content)
        self._sessions: set[Session] = set()

    def add_to(self, app: web.Application) -> None:
        AccountRoutes(self._services).add_to(app)
        if self._services.world.app.leaderboards:
            WatchRoutes(self._services).add_to(app)
        app.router.add_get("/v1/catalog", self._show_catalog)
        app.router.add_get("/v1/ws", self._connect)
        app.on_shutdown.append(self._close_sessions)

    async def _show_catalog(self, _request: web.Request) -> web.Response:
        return json_reply(self._catalog)

    async def _connect(self, request: web.Request) -> web.WebSocketResponse:
        response = web.WebSocketResponse(compress=False)
        try:
            socket = await WebSocket.accept(request, response, self._limits)
        except ConnectionError:  # The client has given up, which is no error of ours to log.
            raise web.HTTPRequestTimeout from None
        session = Session(self._services, socket)
        session.link.address = client_address(request, self._limits.proxies)
        self._sessions.add(session)
        try:
            await session.run()
        finally:
            self._sessions.discard(session)
        return response

    async def _close_sessions(self, _app: web.Application) -> None:
        for session in self._sessions:
            session.link.close(RESTARTING)
