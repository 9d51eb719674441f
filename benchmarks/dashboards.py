"""Do the dashboards of one week cost at most twice as much with ten times the history?

The projections' tables are filled with made-up days that are all alike. Work is counted as SQLite's
steps and as the rows that PostgreSQL reads. Exits 1 if a ratio of work is over the limit.
"""

import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from datetime import date, timedelta
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection, text

from ops.cluster.programs import Postgres
from persistence.db.changes import Change, apply
from persistence.db.database import Access, Database
from persistence.game.dashboards import VERSIONS, Cut, questions
from persistence.projector.catalog import builtin
from persistence.projector.install import install
from persistence.query import Limits, run_all
from persistence.query.postgres import BY_INDEX

DAYS = (60, 600)
HEROES_A_DAY = 100
AGES = (0, 1, 3, 7, 14, 30)
"""The days after its creation on which each hero plays a match."""
LAST_DAY = date(2026, 1, 1)
WEEK = Cut(since=LAST_DAY - timedelta(13), until=LAST_DAY - timedelta(7))
MAX_RATIO = 2
LIMITS = Limits(seconds=60, rows=20_000, bytes=10**8)

_LAYOUTS = {layout.name: layout for layout in builtin().layouts}
_ROWS_READ = text("""
    SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class
    WHERE relnamespace = 'public'::regnamespace
""")


def row(table: str, **given: object) -> Change:
    layout = _LAYOUTS[table]
    return layout.put(*(given.get(c.name, c.type.python_type()) for c in layout.table.c))


def hero(number: int, born: date) -> Iterator[Change]:
    who = {"hero_id": f"h{number}", "player_id": f"p{number}"}
    yield row("heroes", **who, created_at=f"{born}T12:00:00.000Z")
    for day in (day for age in AGES if (day := born + timedelta(age)) <= LAST_DAY):
        play = who | {"match_id": f"r{number}-{day}", "started_at": f"{day}T12:00:00.000Z"}
        yield row("hero_days", **who, day=str(day), day_number=day.toordinal(), active=1)
        yield row("matches", **play, outcome="victory", content_version=f"{day:%Y}")
        for table in ("match_players", "boss_damage", "boss_deaths", "card_offers", "awakenings"):
            yield row(table, **play)


def fill(database: Database, days: int, heroes_a_day: int) -> None:
    numbers = count()
    with database.writing() as connection:
        install(connection, builtin())
        for born in (LAST_DAY - timedelta(ago) for ago in reversed(range(days))):
            apply(connection, [c for _ in range(heroes_a_day) for c in hero(next(numbers), born)])
        if connection.dialect.name == "postgresql":
            connection.exec_driver_sql("ANALYZE")  # As autovacuum would.


def queries(cut: Cut) -> dict[str, str]:
    return questions(cut, (5, 10)) | {"versions": VERSIONS}


def work(database: Database, sql: str) -> int:
    if database.url.get_backend_name() == "postgresql":
        with database.reading() as connection:
            return _rows_read(connection, sql)
    steps = count()
    with closing(sqlite3.connect(str(database.url.database))) as connection:
        connection.execute("SELECT 1 FROM heroes LIMIT 1")  # Reading the schema takes steps too.
        connection.set_progress_handler(lambda: next(steps) < 0, 10)
        connection.execute(sql).fetchall()
    return next(steps) * 10


def _rows_read(connection: Connection, sql: str) -> int:
    connection.exec_driver_sql("SET LOCAL max_parallel_workers_per_gather = 0")
    connection.exec_driver_sql(BY_INDEX.replace("SET", "SET LOCAL"))
    before = connection.scalar(_ROWS_READ)
    connection.exec_driver_sql(sql)
    return int(connection.scalar(_ROWS_READ) - before)


def seconds(database: Database, cut: Cut) -> float:
    began = time.perf_counter()
    run_all(database.url, [*queries(cut).values()], LIMITS, by_index=bool(cut.since))
    return time.perf_counter() - began


def measure(location: str, days: int) -> tuple[int, float, float]:
    with Database(location, Access.WRITE) as database:
        fill(database, days, HEROES_A_DAY)
        week_s = min(seconds(database, WEEK) for _ in range(3))
        total = sum(work(database, sql) for sql in queries(WEEK).values())
        return total, week_s, seconds(database, Cut())


def main() -> None:
    worst = 0.0
    print(f"{'Store':<12}{'Days':>6}{'Work, a week':>14}{'A week':>10}{'No filter':>12}")
    with TemporaryDirectory() as folder, Postgres() as postgres:
        for kind in ("SQLite", "PostgreSQL"):
            works = []
            for days in DAYS:
                file = str(Path(folder, str(days)))
                done, week_s, all_s = measure(
                    file if kind == "SQLite" else postgres.new_database(), days
                )
                works.append(done)
                print(f"{kind:<12}{days:>6}{done:>14,}{week_s:>8.2f} s{all_s:>10.2f} s", flush=True)
            worst = max(worst, works[1] / works[0])
    sys.exit(worst > MAX_RATIO)


if __name__ == "__main__":
    main()
