"""What the commands share: their common options, and how they print."""

import re
import sys
from typing import Annotated, Any

import msgspec
import typer
from rich.console import Console

DEFAULT_DB = "sagwan.db"


def setting(flag: str, help: str | None = None, **options: Any) -> Any:
    """An option that can also be given as a variable: `--max-rows` as SAGWAN_MAX_ROWS."""
    variable = "SAGWAN_" + flag.removeprefix("--").replace("-", "_").upper()
    return typer.Option(flag, envvar=variable, help=help, **options)


Db = Annotated[str, setting("--db", "A SQLite file or a PostgreSQL URL.")]
Json = Annotated[bool, setting("--json", "Print one JSON object a line.")]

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
