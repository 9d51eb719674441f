"""How the commands print, and how they fail."""

import re
import sys
from collections.abc import Iterable

import msgspec
from rich.console import Console, RenderableType
from rich.text import Text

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


def print_result(as_json: bool, result: object, shown: RenderableType) -> None:
    """The result for a program, or else what is shown to a person."""
    print_results(as_json, [result], shown)


def print_results(as_json: bool, results: Iterable[object], shown: RenderableType) -> None:
    if as_json:
        for result in results:
            print_json(result)
    else:  # A terminal can wrap text itself, and a path or an id then stays whole in a copy.
        out.print(shown, soft_wrap=isinstance(shown, str | Text))


def warn(message: str) -> None:
    err.print(message, style="yellow", soft_wrap=True)


def complain(message: str) -> None:
    err.print(f"Error: {message}", style="red", soft_wrap=True)


def one_line(text: str) -> str:
    """Typed text may hold line breaks, escape codes and bidi controls, which a terminal obeys."""
    from ops.staff.isolation import isolated

    return isolated(text)
