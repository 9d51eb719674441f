"""The one way to declare a staff route or a console page. Neither can be had without a role."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Any, Literal, NamedTuple, TypeVar

from ops.staff.roles import Need
from persistence.apps import chosen_app, modules_in
from rules.features.app import ENGINE, App, Claims

Method = Literal["GET", "POST"]
Handler = Callable[[Any], Awaitable[object]]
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

    @property
    def in_console(self) -> bool:
        return self.path.startswith("/console")


class Routes(list[Route]):
    """A handler takes a `Call`, or under /console a `Visit`. It returns a response, or its JSON."""

    def get(self, path: str, *, role: Need, tab: Tab | None = None) -> Callable[[H], H]:
        return self._declare("GET", path, role, tab)

    def post(self, path: str, *, role: Need) -> Callable[[H], H]:
        return self._declare("POST", path, role, None)

    def _declare(self, method: Method, path: str, role: Need, tab: Tab | None) -> Callable[[H], H]:
        def declare(handler: H) -> H:
            self.append(Route(method, path, role, handler, tab))
            return handler

        return declare


def all_routes(app: App | None = None) -> tuple[Route, ...]:
    """The engine's and the features'. Raises `BadApp` if two claim the same."""
    return _routes_of(app or chosen_app())


@cache
def _routes_of(app: App) -> tuple[Route, ...]:
    sources = {name: feature.sources["routes"] for name, feature in app.features.items()}
    claims, routes = Claims("route"), list[Route]()
    for owner, declared in ({ENGINE: list(_PACKAGES)} | sources).items():
        for route in chain.from_iterable(map(_routes_in, declared)):
            claims.add(f"{route.method} {route.path}", owner)
            routes.append(route)
    return tuple(routes)


def _routes_in(source: Routes | str) -> list[Route]:
    if isinstance(source, str):
        return [route for module in modules_in(source) for route in module.routes]
    return source
