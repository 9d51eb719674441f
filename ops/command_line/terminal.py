"""What the commands share: their common options, and how they print."""

import sys
from typing import Annotated

import msgspec
import typer
from rich.console import Console

DEFAULT_DB = "sagwan.db"

Db = Annotated[
    str, typer.Option("--db", envvar="SAGWAN_DB", help="A SQLite file or a PostgreSQL URL.")
]
Json = Annotated[
    bool, typer.Option("--json", envvar="SAGWAN_JSON", help="Print one JSON object a line.")
]

# Markup is off, so that a player's text stays text. Style with `rich.text.Text`.
out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)


class Failure(Exception):
    """Ends a command with exit status 1. The message is all that the user sees."""


def print_json(line: object) -> None:
    """Always UTF-8, whatever the terminal's code page."""
    sys.stdout.buffer.write(msgspec.json.encode(line) + b"\n")


def complain(message: str) -> None:
    err.print(f"Error: {message}", style="red", soft_wrap=True)


def one_line(text: str) -> str:
    """Staff's text may hold line breaks and escape codes, which a terminal would act on."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
