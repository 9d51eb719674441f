"""The `sagwan` command."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from ops.command_line.terminal import Failure, complain
from ops.serving.loops import YOUNG_OBJECTS
from persistence.apps import DEFAULT_APP, VARIABLE, chosen_app, modules_in
from persistence.errors import StoreError
from rules.features.folding import BadApp

AppName = Annotated[
    str, typer.Option("--app", envvar=VARIABLE, metavar="MODULE:ATTRIBUTE", help="The game to run.")
]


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
    features = chosen_app().features.values()
    for source in ["ops.commands", *(name for one in features for name in one.sources["commands"])]:
        for module in modules_in(source):
            app.add_typer(module.app)
    return app


def main() -> None:
    gc.set_threshold(YOUNG_OBJECTS)  # Before most imports, of which it saves a fifth.
    if isinstance(sys.stdout, io.TextIOWrapper):  # A terminal with no Hangul must not end a run.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with _app_from_arguments():
            command = _taking_app(typer.main.get_command(build()))
            # On Windows, Click would turn the `*` of a query into the names of files.
            command(prog_name="sagwan", windows_expand_args=False)
    except (BadApp, Failure, StoreError) as error:
        complain(str(error))
        sys.exit(1)
    except UnicodeEncodeError as error:
        if error.encoding != "utf-8":
            raise
        # Python keeps such bytes as surrogates, which only a file's name may hold.
        complain("an argument is not UTF-8 text; check the terminal's encoding")
        sys.exit(2)


@contextmanager
def _app_from_arguments() -> Iterator[None]:
    """`--app` is read ahead of the rest, since the app says which commands there are."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--app", nargs="?")
    before = os.environ.get(VARIABLE, "")
    os.environ[VARIABLE] = parser.parse_known_args()[0].app or before
    try:
        yield
    finally:
        os.environ[VARIABLE] = before


def _taking_app(command: Any) -> Any:
    """Lists the option on every command, which then ignores it."""
    carrier = typer.Typer(add_completion=False)

    @carrier.command()
    def _(app: AppName = DEFAULT_APP) -> None: ...

    [option] = typer.main.get_command(carrier).params
    option.expose_value = False
    commands = [command]
    for each in commands:
        each.params.append(option)
        commands += getattr(each, "commands", {}).values()
    return command
