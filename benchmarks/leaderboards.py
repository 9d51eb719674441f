"""Do a page and a player's own rank cost about the same with a hundred times the entries?

Each store has two ladders of made-up entries: one with scores spread over a million values, and one
on which all are equal. The two sizes are read in turn, so that noise hits them alike. Times are of
the CPU, with PostgreSQL's own. Exits 1 if a read takes more than twice as long on the larger.
"""

import asyncio
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from random import Random
from statistics import median

from sqlalchemy import Connection, text

from benchmarks.harness import Stores, stores
from events.base import Commit
from events.scores import BestScoreSet, Score, scores_stream
from persistence.db.changes import apply
from persistence.db.database import Access, Database
from persistence.db.engines import allow_long_work
from persistence.leaderboards import standings
from persistence.leaderboards.leaderboard_entries import ladder_of
from persistence.projector.running import catch_up
from persistence.streams import log
from persistence.streams.rows import Head, seal
from sagwan import App, Feature, Text

SIZES = (10_000, 1_000_000)
READS, PAGE, MAX_RATIO = 300, 20, 2
ROUNDS, POSTS_A_ROUND = 5, 400
SCORES = {"spread": "n * 618034 % 999983", "tied": "7"}
AT = "2026-01-01T00:00:00.000Z"
BACKENDS = text(
    "SELECT pid FROM pg_stat_activity "
    "WHERE datname = current_database() AND backend_type = 'client backend'"
)

feature = Feature("bench")
for board in SCORES:
    feature.leaderboard(board, Text(board, board), lowest_first=True)
app, rng = App(feature), Random(0)

SPREAD, TIED = (ladder_of(board, 1, 1, None) for board in SCORES)
Read = Callable[[Connection, str], object]
"""Takes the id of a player who has an entry."""
READINGS: dict[str, Read] = {
    "The top page": lambda store, _: standings.page(store, SPREAD, "", PAGE, standings.TOP),
    "A page in the last tenth": lambda store, _: standings.page(
        store, SPREAD, "", PAGE, (rng.randrange(900_000, 990_000), AT, "")
    ),
    "The top entry and one's own rank": lambda store, player: standings.page(
        store, SPREAD, player, 1, standings.TOP
    ),
    "The page around oneself": lambda store, player: standings.page(
        store, SPREAD, player, PAGE, None
    ),
    "The same, with all scores equal": lambda store, player: standings.page(
        store, TIED, player, PAGE, None
    ),
}


def fill(connection: Connection, size: int) -> None:
    """The triggers count these rows, as they do the projector's."""
    allow_long_work(connection)
    for board, score in SCORES.items():
        ladder = ladder_of(board, 1, 1, None)
        rows = f"""
            WITH RECURSIVE numbers(n) AS (
                SELECT CAST(1 AS bigint) UNION ALL SELECT n + 1 FROM numbers WHERE n < {size}
            )
            INSERT INTO leaderboard_entries
            SELECT 'p' || n, '{ladder}', '{board}', 1, 1, 'all', {score}, :at, 'm' || n, NULL,
                :stream || n || :field, 'listed', '{ladder}', {score}
            FROM numbers
        """
        connection.execute(text(rows), {"at": AT, "stream": "personal:bench-p", "field": ":1:name"})


class Store:
    def __init__(self, database: Database, size: int) -> None:
        self._database, self._size, self._backends = database, size, []
        asyncio.run(catch_up(database))
        with database.writing() as connection:
            fill(connection, size)
            if connection.dialect.name == "postgresql":
                self._backends = list(connection.scalars(BACKENDS))

    def read_us(self, read: Read) -> float:
        player, began = f"p{rng.randint(1, self._size)}", self._cpu_us()
        with self._database.reading() as connection:
            read(connection, player)
        return self._cpu_us() - began

    def project_us(self) -> float:
        """For each entry, from reading its commit to having written its row and its counts."""
        rows = []
        for _ in range(POSTS_A_ROUND):
            score = Score("spread", 1, 1, rng.randrange(10**6), True, 0, "m")
            events = BestScoreSet(score), BestScoreSet(score, 0)
            commit = Commit(scores_stream(f"q{rng.getrandbits(64)}"), 1, 0, None, events)
            rows.append(seal(commit, Head(), "0" * 12, None, app))
        with self._database.writing() as connection:
            apply(connection, [change for row in rows for change in log.append(row)])
        began = self._cpu_us()
        asyncio.run(catch_up(self._database))
        return (self._cpu_us() - began) / (2 * POSTS_A_ROUND)

    def _cpu_us(self) -> float:
        theirs = (Path(f"/proc/{pid}/schedstat").read_text().split()[0] for pid in self._backends)
        return (time.thread_time_ns() + sum(map(int, theirs))) / 1000


def report(work: str, pairs: list[list[float]]) -> float:
    small, large = map(median, zip(*pairs, strict=True))
    print(f"{work:<36}{small:>9,.0f} µs{large:>9,.0f} µs{large / small:>8.2f}×", flush=True)
    return large / small


def measure(locations: list[str]) -> float:
    """Returns the worst ratio of a read."""
    with ExitStack() as stack:
        both = [
            Store(stack.enter_context(Database(location, Access.WRITE, inline=True, app=app)), size)
            for size, location in zip(SIZES, locations, strict=True)
        ]
        ratios = [
            report(work, [[store.read_us(read) for store in both] for _ in range(READS)])
            for work, read in READINGS.items()
        ]
        report("Projecting an entry", [[*map(Store.project_us, both)] for _ in range(ROUNDS)])
    return max(ratios)


def main() -> None:
    worst = 0.0
    with stores() as made:
        for kind in Stores.KINDS:
            print(f"{kind:<36}{SIZES[0]:>12,}{SIZES[1]:>12,}", flush=True)
            worst = max(worst, measure([made.new(kind) for _ in SIZES]))
    sys.exit(worst > MAX_RATIO)


if __name__ == "__main__":
    main()
