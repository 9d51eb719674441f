"""What the macros of templates/charts.html draw."""

from collections.abc import Sequence
from typing import NamedTuple


class Bar(NamedTuple):
    label: str
    parts: Sequence[float]
    """Stacked, each in the colour of its place."""
    figure: str = ""
    note: str = ""


class Share(NamedTuple):
    rate: float
    of: int


class Grid(NamedTuple):
    columns: list[tuple[str, str]]
    """A heading, and a note under it."""
    rows: list[tuple[str, list[Share | None]]]
