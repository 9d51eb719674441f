"""The same hero on the `eventsourcing` library, with its fastest documented settings."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from time import perf_counter
from urllib.parse import urlsplit
from uuid import UUID

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

CACHE = {
    "AGGREGATE_CACHE_MAXSIZE": "1000",
    "AGGREGATE_CACHE_FASTFORWARD": "n",
    "DEEPCOPY_FROM_AGGREGATE_CACHE": "n",
}
STATS = {"hp": 400, "attack": 45, "attackIntervalMs": 1000, "speed": 168, "range": 80}


class Hero(Aggregate):
    def __init__(self) -> None:
        self.sp, self.stats = 14, STATS

    @event("SpSpent")
    def spend(self, sp: int, stats: dict[str, int]) -> None:
        self.sp, self.stats = sp, stats

    @event("SpReset")
    def reset(self, sp: int, stats: dict[str, int]) -> None:
        self.sp, self.stats = sp, stats

    def obey(self, number: int) -> None:
        if number % 2:
            self.reset(14, STATS)
        else:
            self.spend(self.sp - 1, STATS | {"hp": 420})


@contextmanager
def application(db: str, settings: dict[str, str]) -> Iterator[Application[UUID]]:
    store = {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": db}
    if "://" in db:
        url = urlsplit(db)
        store = {
            "PERSISTENCE_MODULE": "eventsourcing.postgres",
            "POSTGRES_DBNAME": url.path[1:],
            "POSTGRES_HOST": str(url.hostname),
            "POSTGRES_PORT": str(url.port),
            "POSTGRES_USER": str(url.username),
            "POSTGRES_PASSWORD": "unused",
            "POSTGRES_POOL_SIZE": "8",
        }
    app = Application[UUID](env=store | settings)
    try:
        yield app
    finally:
        app.close()


def commands_a_second(db: str, heroes: int, threads: int, each: int) -> float:
    with application(db, CACHE) as app, ThreadPoolExecutor(threads) as pool:

        def command(hero_id: UUID) -> None:
            for number in range(each):
                hero: Hero = app.repository.get(hero_id)
                hero.obey(number)
                app.save(hero)

        made = [Hero() for _ in range(heroes)]
        app.save(*made)
        began_at = perf_counter()
        list(pool.map(command, [hero.id for hero in made]))
        return heroes * each / (perf_counter() - began_at)


def fill(db: str, commits: int) -> UUID:
    with application(db, {}) as app:
        hero = Hero()
        for number in range(commits - 1):
            hero.obey(number)
        app.save(hero)
        return hero.id


def replayed_a_second(db: str, hero_id: UUID) -> float:
    with application(db, {}) as app:
        began_at = perf_counter()
        hero: Hero = app.repository.get(hero_id)
        return hero.version / (perf_counter() - began_at)
