"""The work that has no peer but the baseline."""

from collections.abc import Iterator

from benchmarks.baseline import TODAY
from benchmarks.harness import Result, Stores, compare


def matches(stores: Stores) -> Iterator[Result]:
    for mode in ("arena", "boss"):
        work = f"Match-minutes a CPU second, 25 {mode} rooms"
        yield _against_baseline(stores, work, ("match_minutes", mode), "min", must=1.5)


def crowds(stores: Stores) -> Iterator[Result]:
    for timed in ("logins", "quick joins"):
        work = f"{timed.capitalize()}, 500 at once, SQLite"
        yield _against_baseline(stores, work, ("crowd", timed), "/s", must=1)


def _against_baseline(
    stores: Stores, name: str, work: tuple[str, ...], unit: str, must: float
) -> Result:
    ours, theirs = (stores.timing(tree, "SQLite", *work) for tree in (TODAY, stores.baseline))
    return compare(name, ours, theirs, unit, must)
