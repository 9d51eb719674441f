"""The routes of game clients: their account, the catalog, replays and the WebSocket."""

from typing import Annotated

from aiohttp import web
from msgspec import Meta

from events.base import Value
from gateway.accounts import routes as accounts
from gateway.accounts.routes import AccountRoutes
from gateway.endpoints import AppCatalog, Endpoint, Endpoints
from gateway.http import client_address, unless_refused
from gateway.leaderboards import watching
from gateway.leaderboards.watching import WatchRoutes
from gateway.link import RESTARTING
from gateway.services import Services
from gateway.session import Session
from gateway.websocket import WebSocket
from rules.features.app import App
from rules.refusal import refusal

CROSS_ORIGIN_PATHS = (
    *(f"/v1/auth/{name}" for name in ("guest", "oidc", "recover", "recovery-codes", "logout")),
    *("/v1/account", "/v1/account/", "/v1/catalog", "/v1/matches/"),
)

NO_SUCH_CONTENT = refusal("NOT_FOUND", "There is no such content version.")

endpoints = Endpoints()


def endpoints_of(app: App) -> list[Endpoint]:
    return [*accounts.endpoints, *(watching.endpoints if app.leaderboards else ()), *endpoints]


class WhichCatalog(Value, frozen=True):
    content_version: Annotated[str, Meta(pattern=r"^[0-9a-f]{12}$", max_length=12)] | None = None
    """Without it, the live one."""


class GameRoutes:
    def __init__(self, services: Services) -> None:
        self._services, self._limits = services, services.limits
        services.contents.catalog(services.world.content)  # A faulty one fails the start.
        self._sessions: set[Session] = set()

    def add_to(self, app: web.Application) -> None:
        AccountRoutes(self._services).add_to(app)
        if self._services.world.app.leaderboards:
            WatchRoutes(self._services).add_to(app)
        endpoints.add_to(app, self)
        app.on_shutdown.append(self._close_sessions)

    @endpoints.route(
        "GET", "/v1/catalog", query=WhichCatalog, reply=AppCatalog, errors=(400, 404, 409, 503)
    )
    async def _show_catalog(self, _request: web.Request, which: WhichCatalog) -> web.Response:
        """Read what clients need of the live content, or of one version."""
        contents, version = self._services.contents, which.content_version
        content = await contents.of(version) if version else self._services.world.content
        return web.Response(
            body=contents.catalog(unless_refused(content or NO_SUCH_CONTENT)),
            content_type="application/json",
            headers={"Cache-Control": "no-cache"},
        )

    @endpoints.route("GET", "/v1/ws", reply=web.WebSocketResponse, errors=(400,))
    async def _connect(self, request: web.Request) -> web.WebSocketResponse:
        """Open the game's WebSocket. `sagwan protocol` describes its frames."""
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
