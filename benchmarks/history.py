"""Does reading a little of a history cost at most twice as much when it is ten times as long?

One hero plays the same recorded boss fight over and over: each time in a new room, and then as
often again in one room. Exits 1 if a ratio is over the limit.
"""

import asyncio
import sys
import time
from collections.abc import Callable
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from msgspec.structs import replace

from events.base import Commit, Event
from events.boss import boss_stream
from events.hero import Seated, Unseated, XpGained
from events.match import MatchStarted
from events.room import HostChanged, PlayerLeft, RoomClosed, RoomCreated
from events.streams import kind_of, match_id_of, room_stream
from ops.content import builtin
from ops.game.audit import audit_match
from ops.game.simulation.stage import Plan, Played, stage
from ops.serving import logs
from ops.serving.loops import run_virtually
from persistence.db.changes import Change, apply
from persistence.db.database import Access, Connection, Database
from persistence.game import roster
from persistence.game.history import history
from persistence.projector.running import catch_up
from persistence.rooms import recordings
from persistence.streams import contents, log
from persistence.streams.caches import Schedule
from persistence.streams.replay import replay
from persistence.streams.rows import Head, seal
from sagwan import game

SIZES = (10, 100)
FIGHT = Plan("boss", ("knight",), 15, "skilled", 1, 30)
REWARDS_A_MATCH = 20
ROUNDS = 7
MAX_RATIO = 2
CONTENT = builtin()


def record(plan: Plan) -> Played:
    async def play(database: Database) -> Played:
        async with stage(database, CONTENT) as ready:
            return await ready.play(plan)

    with (
        TemporaryDirectory() as folder,
        Database(f"{folder}/fight", Access.WRITE, inline=True) as database,
    ):
        return run_virtually(play(database))


class Veteran:
    """Writes commits straight into a store, 50 ms apart, with the caches that an actor adds."""

    def __init__(self, played: Played, matches: int) -> None:
        self.hero_id, self.matches, self.at = played.party[0].id, matches, 0
        self.changes: list[Change] = []
        self.heads: dict[str, Head] = {}
        self._states: dict[str, Any] = {}
        self._caches: dict[str, Schedule[Any]] = {}
        self._played, self.stream = played, played.commits[0].stream
        self._commit(self.stream, *played.commits[0].events)
        self.changes.append(roster.enrol_hero(self.hero_id, self._states[self.stream].player_id, 0))
        for number in range(matches):
            self._open(room_id := f"r{number}")
            self._fight(room_id, 1)
            self._close(room_id)
        self._open("long")
        for number in range(1, matches + 1):
            self.last_match_at = self.at
            self._fight("long", number)

    def store(self, database: Database) -> None:
        with database.writing() as connection:
            contents.keep(connection, CONTENT)
            # One statement may change a stream's snapshot only once.
            for change in self.changes:
                apply(connection, [change])
            apply(connection, (log.move_head(*each) for each in self.heads.items()))
        asyncio.run(catch_up(database))

    def _commit(self, stream: str, *events: Event, t: int | None = None) -> None:
        self.at += 50
        model, head = game.app.model_of(stream), self.heads.get(stream, Head())
        commit = Commit(stream, head.version + 1, self.at, t, events)
        row = seal(commit, head, CONTENT.version, None)
        state = self._states[stream] = model.fold(self._states.get(stream), commit)
        every = game.app.model_of(stream).snapshot_every
        caches = self._caches.setdefault(stream, Schedule(model, stream, every))
        self.changes += [log.append(row)[0], *caches.changes(commit, state, row.head)]
        caches.advance(commit)
        self.heads[stream] = row.head

    def _open(self, room_id: str) -> None:
        first = next(c for c in self._played.commits if kind_of(c.stream) == "room")
        self._commit(room_stream(room_id), RoomCreated(room_id, "CODE", "boss"), *first.events[1:])
        self._commit(self.stream, Seated(room_id, 1))

    def _fight(self, room_id: str, number: int) -> None:
        match_id = match_id_of(room_id, number)
        streams = {"room": room_stream(room_id), "boss": boss_stream(match_id)}
        for commit in self._played.commits:
            if commit.t is not None:
                events = (
                    replace(event, match_id=match_id) if isinstance(event, MatchStarted) else event
                    for event in commit.events
                    if not isinstance(event, PlayerLeft | HostChanged | RoomClosed)
                )
                self._commit(streams[kind_of(commit.stream)], *events, t=commit.t)
        for _ in range(REWARDS_A_MATCH):
            xp = self._states[self.stream].character.xp + 1
            self._commit(self.stream, XpGained(1, xp, "match", match_id))

    def _close(self, room_id: str) -> None:
        stream, player_id = room_stream(room_id), self._states[self.stream].player_id
        self._commit(stream, PlayerLeft(player_id, self.hero_id, "left"), RoomClosed())
        self._commit(self.stream, Unseated(room_id, self.heads[stream].version))


def reads_of(veteran: Veteran) -> dict[str, Callable[[Connection], object]]:
    """Each gives something true unless it found nothing."""
    middle, last = (match_id_of("long", n) for n in (veteran.matches // 2, veteran.matches))

    def resends(stream: str) -> Callable[[Connection], object]:
        """Spread over the stream, since the cost depends on how near a keyframe is."""
        versions = [veteran.heads[stream].version * n // 11 for n in range(1, 11)]
        return lambda db: all(
            replay(db, game.app.model_of(stream), stream, version=v).state for v in versions
        )

    return {
        "history --since": lambda db: list(history(db, veteran.hero_id, veteran.last_match_at)),
        "finding a rematch": lambda db: recordings.opening_of(db, last),
        "a page of a match": lambda db: recordings.page_of(db, middle),
        "audit": lambda db: audit_match(db, middle),
        "10 resends, hero": resends(veteran.stream),
        "10 resends, room": resends(room_stream("long")),
    }


def cost_ms(database: Database, read: Callable[[Connection], object]) -> float:
    """CPU time, so that other work on the machine does not count."""
    began = time.process_time()
    with database.reading() as connection:
        if not read(connection):
            raise SystemExit("a read found nothing")
    return (time.process_time() - began) * 1000


def main() -> None:
    logs.configure("error")
    played, costs = record(FIGHT), []
    for size in SIZES:
        print(f"Making a store of {2 * size} matches", file=sys.stderr)
        with TemporaryDirectory() as folder, Database(f"{folder}/store", Access.WRITE) as database:
            (veteran := Veteran(played, size)).store(database)
            costs.append(
                {
                    name: median(cost_ms(database, read) for _ in range(ROUNDS))
                    for name, read in reads_of(veteran).items()
                }
            )
    small, large = costs
    print(f"{'Matches':<20}{2 * SIZES[0]:>12}{2 * SIZES[1]:>12}{'Ratio':>8}")
    for name, cost in small.items():
        print(f"{name:<20}{cost:>9.1f} ms{large[name]:>9.1f} ms{large[name] / cost:>8.2f}")
    sys.exit(any(large[name] > MAX_RATIO * cost for name, cost in small.items()))


if __name__ == "__main__":
    main()
