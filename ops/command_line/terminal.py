"""What the commands share: their common options, and how they print."""

import re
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

# What JSON may hold unescaped, but would break or turn a line: C1 codes, separators, bidi controls.
_UNRULY = re.compile(r"[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")


class Failure(Exception):
    """Ends a command with exit status 1. The message is all that the user sees."""


def print_json(line: object) -> None:
    """Always UTF-8, whatever the terminal's code page."""
    text = _UNRULY.sub(lambda found: f"\\u{ord(found[0]):04x}", msgspec.json.encode(line).decode())
    sys.stdout.buffer.write(text.encode() + b"\n")


def complain(message: str) -> None:
    err.print(f"Error: {message}", style="red", soft_wrap=True)


def one_line(text: str) -> str:
    """Typed text may hold line breaks, escape codes and bidi controls, which a terminal obeys."""
    from ops.staff.isolation import isolated

    return isolated(text)
