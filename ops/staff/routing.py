"""The one way to declare a staff route or a console page. Neither can be had without a role."""

import importlib
import pkgutil
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, NamedTuple, TypeVar

from ops.staff.roles import Need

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


@cache
def all_routes() -> tuple[Route, ...]:
    return tuple(
        route
        for package in _PACKAGES
        for module in pkgutil.iter_modules(importlib.import_module(package).__path__, f"{package}.")
        for route in importlib.import_module(module.name).routes
    )
