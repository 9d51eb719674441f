"""Does a timeline page cost at most twice as much in a store that is ten times the size?

Both stores hold made-up matches of 100 commits, sealed and projected as a server would. Ten heroes
take turns, so the hero's own history grows tenfold too. Exits 1 if a ratio is over the limit.
"""

import asyncio
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from events.base import Commit, Event
from events.combat import Damaged, Moved
from events.hero import XpGained, hero_stream
from events.match import MatchEnded, MatchStarted, XpAwarded
from events.room import PlayerJoined, PlayerLeft, RoomClosed, RoomCreated
from events.streams import room_stream
from ops.content import builtin
from ops.game.heroes import page
from ops.game.story.words import Words
from persistence.db.changes import Change, apply
from persistence.db.database import Access, Database
from persistence.projector.running import catch_up
from persistence.streams import log
from persistence.streams.rows import Head, seal
from rules.hero.commands import CreateHero
from rules.hero.decisions import decide
from rules.hero.state import fold

SIZES = (100_000, 1_000_000)
COMMITS_A_MATCH = 100
HEROES = 10
ROUNDS = 50
MAX_RATIO = 2
CONTENT = builtin()


class Forge:
    """Writes commits straight into a store, 50 ms apart."""

    def __init__(self) -> None:
        self.at = 0
        self._heads: dict[str, Head] = {}
        self._characters = {}

    def commit(self, stream: str, *events: Event, t: int | None = None) -> Change:
        self.at += 50
        head = self._heads.get(stream, Head())
        commit = Commit(stream, head.version + 1, self.at, t, events)
        row = seal(commit, head, CONTENT.version, None)
        self._heads[stream] = row.head
        return log.append(row)[0]

    def match(self, number: int) -> Iterator[Change]:
        hero, room_id = f"h{number % HEROES}", f"r{number}"
        own, room, match_id = hero_stream(hero), room_stream(room_id), f"{room_id}-1"
        if hero not in self._characters:
            born = tuple(decide(None, CreateHero(hero, "p", "warrior"), CONTENT))
            self._characters[hero] = fold(None, Commit(own, 1, 0, None, born)).character
            yield self.commit(own, *born)
        joined = PlayerJoined("p", hero, self._characters[hero])
        yield self.commit(room, RoomCreated(room_id, "CODE23", "arena"), joined)
        yield self.commit(room, MatchStarted(match_id, "arena", CONTENT.version, 3000, 2000), t=0)
        for t in range(1, COMMITS_A_MATCH - 4):
            blow = Damaged(hero, "e1", 45, 55, 100, "basic")
            yield self.commit(room, Moved(hero, t, t) if t % 20 else blow, t=t * 50)
        yield self.commit(room, XpAwarded(hero, 1), MatchEnded("victory"), t=5000)
        yield self.commit(own, XpGained(1, number // HEROES + 1, "match", match_id))
        yield self.commit(room, PlayerLeft("p", hero, "left"), RoomClosed())

    def fill(self, database: Database, commits: int) -> None:
        with database.writing() as connection:
            for number in range(commits // COMMITS_A_MATCH):
                apply(connection, self.match(number))
            apply(connection, (log.move_head(*each) for each in self._heads.items()))
        asyncio.run(catch_up(database))


def cost_ms(database: Database, options: dict[str, object]) -> float:
    """CPU time, so that other work on the machine does not count."""
    began = time.process_time()
    with database.reading() as connection:
        entries = page(connection, "h0", Words(CONTENT), **options).entries
    if not entries or any(entry.kind == "damaged" for entry in entries):
        raise SystemExit(f"the page for {options} is empty or damaged")
    return (time.process_time() - began) * 1000


def main() -> None:
    with TemporaryDirectory() as folder, ExitStack() as stack:
        stores = []
        for size in SIZES:
            print(f"Making a store of {size:,} commits", file=sys.stderr)
            database = stack.enter_context(Database(str(Path(folder, str(size))), Access.WRITE))
            (forge := Forge()).fill(database, size)
            pages = {
                "newest": {},
                "half way back": {"until": forge.at // 2},
                "one rare kind": {"kind": "class"},
                "one match": {"match_id": "r10-1"},
            }
            stores.append((database, pages))
        print(f"{'Page':<16}{SIZES[0]:>12,}{SIZES[1]:>12,}{'Ratio':>8}")
        worst = 0.0
        for name in stores[0][1]:
            rounds = [[cost_ms(db, pages[name]) for db, pages in stores] for _ in range(ROUNDS)]
            small, large = map(median, zip(*rounds, strict=True))
            worst = max(worst, large / small)
            print(f"{name:<16}{small:>9.2f} ms{large:>9.2f} ms{large / small:>8.2f}")
    sys.exit(worst > MAX_RATIO)


if __name__ == "__main__":
    main()
