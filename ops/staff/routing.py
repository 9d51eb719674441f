"""The one way to declare a staff route or a console page. Each must name the role it needs."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from typing import Any, Literal, NamedTuple, TypeVar

from ops.staff.roles import Need
from persistence.apps import chosen_app, modules_in
from rules.features.app import ENGINE, App, Claims

Method = Literal["GET", "POST"]
Handler = Callable[..., Awaitable[object]]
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

    @property
    def in_console(self) -> bool:
        return self.path.startswith("/console")


class Routes(list[Route]):
    """A handler takes a `Call`, or under /console a `Visit`. It returns a response, or its JSON.

    A declared `query` and `body` are decoded, and follow as its arguments in that order. With
    `replaces`, a feature's route takes the place and the tab of the engine's route of that path.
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
    ) -> Callable[[H], H]:
        return self._declare("GET", path, role, tab, query, None, reply, replaces)

    def post(
        self, path: str, *, role: Need, query: Any = None, body: Any = None, reply: Any = None
    ) -> Callable[[H], H]:
        return self._declare("POST", path, role, None, query, body, reply)

    def _declare(self, method: Method, path: str, role: Need, *options: Any) -> Callable[[H], H]:
        def declare(handler: H) -> H:
            self.append(Route(method, path, role, handler, *options))
            return handler

        return declare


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
