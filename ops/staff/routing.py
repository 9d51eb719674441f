"""The one way to declare a staff route or a console page. Each must name the role it needs."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from typing import Any, Literal, NamedTuple, TypeVar, cast

from gateway.endpoints import Handler, decoded
from gateway.limits import MAX_FRAME_BYTES
from ops.staff.roles import Need
from persistence.apps import chosen_app, modules_in
from rules.features.app import ENGINE, App, Claims

Method = Literal["GET", "POST"]
H = TypeVar("H", bound=Handler)

_PACKAGES = ("ops.staff.api", "ops.console.pages")


class Tab(NamedTuple):
    """A page's place in the console's navigation. The lowest order comes first."""

    order: int
    en: str
    ko: str


@dataclass(frozen=True)
class Route:
    method: Method
    path: str
    role: Need
    handler: Handler
    tab: Tab | None
    query: Any = None
    body: Any = None
    reply: Any = None
    replaces: bool = False
    media: tuple[str, ...] = ()
    max_bytes: int = MAX_FRAME_BYTES
    """Of the body."""

    @property
    def in_console(self) -> bool:
        return self.path.startswith("/console")


class Routes(list[Route]):
    """A handler takes a `Call`, or under /console a `Visit`. It returns a response, or its JSON.

    A declared `query` and `body` are decoded, and follow as its arguments in that order. `reply` is
    the type of its JSON, and `media` lists the types of its other replies. With `replaces`, a
    feature's route takes the place and the tab of the engine's route of that path.
    """

    def get(
        self,
        path: str,
        *,
        role: Need,
        tab: Tab | None = None,
        query: Any = None,
        reply: Any = None,
        replaces: bool = False,
        media: tuple[str, ...] = (),
    ) -> Callable[[H], H]:
        return self._declare("GET", path, role, tab, query, None, reply, replaces, media)

    def post(
        self,
        path: str,
        *,
        role: Need,
        query: Any = None,
        body: Any = None,
        reply: Any = None,
        media: tuple[str, ...] = (),
        max_bytes: int = MAX_FRAME_BYTES,
    ) -> Callable[[H], H]:
        return self._declare("POST", path, role, None, query, body, reply, False, media, max_bytes)

    def _declare(self, method: Method, path: str, role: Need, *options: Any) -> Callable[[H], H]:
        def declare(handler: H) -> H:
            route = Route(method, path, role, handler, *options)
            self.append(replace(route, handler=_decoding(route)))
            return cast(H, self[-1].handler)

        return declare


def _decoding(route: Route) -> Handler:
    """The handler, made to decode its own query and body when it is given the call alone."""
    if not (route.query or route.body):
        return route.handler

    async def handler(call: Any, *given: object) -> object:
        values = given or await decoded(
            call.request, route.query, route.body, form=route.in_console
        )
        return await route.handler(call, *values)

    handler.__doc__ = route.handler.__doc__
    return handler


def all_routes(app: App | None = None) -> tuple[Route, ...]:
    """The engine's and the features'. Raises `BadApp` if two claim the same."""
    return _routes_of(app or chosen_app())


@cache
def _routes_of(app: App) -> tuple[Route, ...]:
    sources = {name: feature.sources["routes"] for name, feature in app.features.items()}
    claims, routes = Claims("route"), dict[str, Route]()
    for owner, declared in ({ENGINE: list(_PACKAGES)} | sources).items():
        for route in chain.from_iterable(map(_routes_in, declared)):
            name, tab = f"{route.method} {route.path}", route.tab
            if route.replaces and claims.get(name) == ENGINE:
                del claims[name]
                tab = tab or routes[name].tab
            claims.add(name, owner)
            routes[name] = replace(route, tab=tab)
    return tuple(routes.values())


def _routes_in(source: Routes | str) -> list[Route]:
    if isinstance(source, str):
        return [route for module in modules_in(source) for route in module.routes]
    return source
