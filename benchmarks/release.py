"""The work that has no peer but the baseline."""

from collections.abc import Callable, Iterator

from benchmarks.baseline import TODAY
from benchmarks.harness import Result, Stores, compare, compare_at_once


def matches(stores: Stores) -> Iterator[Result]:
    for mode in ("arena", "boss"):
        work = f"Match-minutes a CPU second, 25 {mode} rooms"
        yield compare_at_once(work, *_both(stores, "match_minutes", mode), "min", must=1.5)


def crowds(stores: Stores) -> Iterator[Result]:
    for timed in ("logins", "quick joins"):
        work = f"{timed.capitalize()}, 500 at once, SQLite"
        yield compare(work, *_both(stores, "crowd", timed), "/s", must=1)


def _both(stores: Stores, *work: str) -> tuple[Callable[[], float], Callable[[], float]]:
    return stores.timing(TODAY, "SQLite", *work), stores.timing(stores.baseline, "SQLite", *work)
