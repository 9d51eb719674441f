"""ISO weeks, counted from the one that holds 1 January 1970."""

from events.times import to_datetime

WEEK_MS = 7 * 24 * 3_600_000
_FIRST_MONDAY = -3 * 24 * 3_600_000


def week_of(at: int) -> int:
    return (at - _FIRST_MONDAY) // WEEK_MS


def start_of(week: int) -> int:
    return _FIRST_MONDAY + week * WEEK_MS


def period_of(week: int | None) -> str:
    """Such as `2026-W53`, or `all` for None."""
    return "all" if week is None else f"{to_datetime(start_of(week)):%G-W%V}"
