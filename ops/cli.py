"""The `sagwan` command."""

import importlib
import io
import pkgutil
import sys

import typer

from ops import commands
from ops.command_line.terminal import Failure, complain
from persistence.errors import StoreError


def build() -> typer.Typer:
    app = typer.Typer(
        name="sagwan",
        help="An event-sourced game server. Settings are also SAGWAN_ environment variables.",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,  # Its boxes would break an error across lines.
        # A traceback with local variables could show a token or a database password.
        pretty_exceptions_enable=False,
    )
    for module in pkgutil.iter_modules(commands.__path__, "ops.commands."):
        app.add_typer(importlib.import_module(module.name).app)
    return app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A terminal with no Hangul must not end a run.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        # On Windows, Click would turn the `*` of a query into the names of files.
        build()(prog_name="sagwan", windows_expand_args=False)
    except (Failure, StoreError) as error:
        complain(str(error))
        sys.exit(1)
    except UnicodeEncodeError as error:
        if error.encoding != "utf-8":
            raise
        # Python keeps such bytes as surrogates, which only a file's name may hold.
        complain("an argument is not UTF-8 text; check the terminal's encoding")
        sys.exit(2)
