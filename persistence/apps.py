"""Which app a program runs. A store is always opened for one, since it must read its events."""

import os
import pkgutil
import sys
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType

from sqlalchemy import Connection

from rules.features.app import App
from rules.features.folding import BadApp

VARIABLE = "SAGWAN_APP"
DEFAULT_APP = "sagwan.game:app"
OPTION = "sagwan_app"
"""The execution option under which a connection carries its store's app."""

_HOME = Path(__file__).resolve().parents[1]
PACKAGES = ("actors", "events", "gateway", "migrations", "ops", "persistence", "rules", "sagwan")


def chosen_app() -> App:
    """The app that `SAGWAN_APP` or `--app` names, or the default, for a caller that has none."""
    return load_app(os.environ.get(VARIABLE) or DEFAULT_APP)


def app_of(connection: Connection) -> App:
    return connection.get_execution_options().get(OPTION) or chosen_app()


@cache
def load_app(name: str) -> App:
    """Imports `MODULE:ATTRIBUTE`. The working folder is searched after all that is installed."""
    module, _, attribute = name.partition(":")
    if not all(part.isidentifier() for part in (*module.split("."), attribute)):
        raise BadApp(f"--app takes MODULE:ATTRIBUTE, such as game:app, and not {name!r}")
    if name != DEFAULT_APP:
        _search_working_folder(module.partition(".")[0])
    try:
        loaded = import_module(module)
    except ModuleNotFoundError as error:
        if (top := str(error.name).partition(".")[0]) in PACKAGES and _is_loose(top):
            raise _clash(Path(top).resolve(), top) from error
        if not f"{module}.".startswith(f"{error.name}."):
            raise
        raise BadApp(f"--app {name}: no module {module} is installed or in this folder") from None
    if not isinstance(found := getattr(loaded, attribute, None), App):
        file = getattr(loaded, "__file__", None) or module
        raise BadApp(f"--app {name}: {file} has no App called {attribute}")
    return found


def modules_in(name: str) -> Iterator[ModuleType]:
    """The module of this name or, if it is a package, each module in it."""
    top = import_module(name)
    inside = pkgutil.iter_modules(top.__path__, f"{name}.") if hasattr(top, "__path__") else None
    return iter([top]) if inside is None else (import_module(module.name) for module in inside)


def _search_working_folder(package: str) -> None:
    here = Path.cwd().resolve()
    if here == _HOME or PathFinder.find_spec(package, [str(here)]) is None:
        return
    for name in PACKAGES:
        spec = PathFinder.find_spec(name, [str(here)])
        if spec is not None and spec.origin is not None:
            raise _clash(spec.origin, name)
    sys.path.append(str(here))


def _is_loose(folder: str) -> bool:
    """A folder with no `__init__.py` hides nothing, but our package of that name hides it."""
    return Path.cwd().resolve() != _HOME and Path(folder).is_dir()


def _clash(path: object, package: str) -> BadApp:
    return BadApp(
        f"{path} has the name of Sagwan's own package `{package}`, so only one of them can be "
        "imported; rename it, or move it into your game's package"
    )
