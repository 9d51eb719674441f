"""How much a table may hold. A small file can hold millions of rows, and each one costs memory."""

from collections.abc import Iterable
from itertools import islice
from typing import TypeVar

from ops.files.text import Unreadable

MAX_ROWS = 250_000
MAX_TITLE_ROWS = 50
MAX_CELLS = 4_000_000
"""Or values of JSON. They are counted by their separators, before any is parsed."""

Item = TypeVar("Item")


class TooLarge(Unreadable):
    def __init__(self) -> None:
        limit = f"{MAX_ROWS:,} rows or {MAX_CELLS:,} values"
        super().__init__(f"has more than the limit of {limit}; split it into smaller files")


def limited(rows: Iterable[Item]) -> list[Item]:
    """Takes no more than one row past the limit."""
    taken = list(islice(rows, MAX_ROWS + 1))
    if len(taken) > MAX_ROWS:
        raise TooLarge
    return taken
