"""Who is turned away from a full node. On the virtual clock, `sleep` is instant."""

import asyncio
from collections import Counter

import pytest
from prometheus_client import REGISTRY

from actors.room import RoomActor
from actors.rooms.admission import Admission
from actors.rooms.overload import Overload
from actors.runtime.messages import UNAVAILABLE, Accepted
from actors.runtime.world import Timings
from persistence.db.writer import Writer
from persistence.errors import Unavailable
from rules.room.commands import Join, Leave, OpenRoom, StartMatch
from rules.room.refusals import NOT_HOST, SERVER_FULL
from tests.support.game import game_on, on_virtual_time


def refusals(reason):
    return REGISTRY.get_sample_value("sagwan_admission_refusals_total", {"reason": reason})


async def opening(game, room_id):
    hero = await game.new_hero()
    game.connect(hero.player_id, room_id)
    return f"room-{room_id}", OpenRoom(room_id, room_id, "arena", hero.player_id, hero.character)


async def open_room(game, room_id):
    return await game.directory.send(*await opening(game, room_id))


def delay_writes(monkeypatch, seconds):
    write = Writer.write

    async def slowly(writer, changes):
        await asyncio.sleep(seconds)
        await write(writer, changes)

    monkeypatch.setattr(Writer, "write", slowly)


async def test_the_limit_holds_exactly_when_creates_race(either_db):
    async with game_on(either_db, admission=Admission(7)) as game:
        openings = [await opening(game, f"r{number}") for number in range(30)]
        before = refusals("max_rooms")
        outcomes = await asyncio.gather(*(game.directory.send(*one) for one in openings))
        assert Counter(outcome == SERVER_FULL for outcome in outcomes) == {False: 7, True: 23}
        assert sum(isinstance(outcome, Accepted) for outcome in outcomes) == 7
        assert refusals("max_rooms") == before + 23


@on_virtual_time
async def test_a_room_holds_its_place_without_an_actor_and_until_it_closes(db):
    async with game_on(db, admission=Admission(1), timings=Timings(idle_s=1)) as game:
        await game.new_room(1)
        await asyncio.sleep(5)
        assert "room-r" not in game.directory.refs
        assert await open_room(game, "b") == SERVER_FULL

        await game.do("room-r", Join("p2", await game.character("h2")))
        assert (await game.start()).status == "playing"
        for player in ("p1", "p2"):
            await game.do("room-r", Leave(player))
        assert isinstance(await open_room(game, "b"), Accepted)


@on_virtual_time
async def test_a_create_that_fails_keeps_nobody_out(db, monkeypatch):
    async def fail_once(*_):
        monkeypatch.undo()
        await asyncio.sleep(0.1)
        raise Unavailable("the connection broke")

    async with game_on(db, admission=Admission(1)) as game:
        openings = [await opening(game, room_id) for room_id in "ab"]
        monkeypatch.setattr(Writer, "write", fail_once)
        first, second = await asyncio.gather(*(game.directory.send(*one) for one in openings))
        assert (first, type(second)) == (UNAVAILABLE, Accepted)


@on_virtual_time
async def test_a_node_with_more_rooms_than_its_limit_runs_only_that_many_matches(db, monkeypatch):
    async with game_on(db) as game:
        for room_id in "abc":
            await open_room(game, room_id)
    async with game_on(db, admission=Admission(2)) as game:
        delay_writes(monkeypatch, 0.01)
        starts = {f"room-{room}": StartMatch(f"p{n}", 1) for n, room in enumerate("abc", 1)}
        outcomes = await asyncio.gather(*(game.directory.send(*one) for one in starts.items()))
        assert [outcome == SERVER_FULL for outcome in outcomes] == [False, False, True]

        await game.do("room-a", Leave("p1"))
        assert (await game.start("p3", "c")).status == "playing"


@on_virtual_time
async def test_only_the_rooms_that_the_node_owns_count(db, monkeypatch):
    async with game_on(db, admission=Admission(1)) as game:
        await open_room(game, "a")
        monkeypatch.setattr(game.directory, "owns", lambda stream: stream != "room-a")
        assert isinstance(await open_room(game, "b"), Accepted)
        assert await open_room(game, "c") == SERVER_FULL

        monkeypatch.setattr(game.directory, "owns", lambda _: False)
        assert await open_room(game, "d") == UNAVAILABLE


@pytest.mark.parametrize("shed", [True, False])
@on_virtual_time
async def test_overload_turns_away_only_what_is_new_and_ends_by_itself(db, monkeypatch, shed):
    async with game_on(db, admission=Admission(shed=shed)) as game:
        await game.new_room(1, mode="boss")
        await game.new_room(2, "lobby")
        await game.start()
        tick = RoomActor._tick

        async def slow_tick(actor):
            await asyncio.sleep(0.1)
            await tick(actor)

        monkeypatch.setattr(RoomActor, "_tick", slow_tick)
        await asyncio.sleep(6)
        before, send = refusals("overload"), game.directory.send
        guest = await game.new_hero()
        await game.do("room-lobby", Join(guest.player_id, guest.character))
        assert await send("room-lobby", StartMatch("p3", 1)) == NOT_HOST
        outcomes = [await open_room(game, "new"), await send("room-lobby", StartMatch("p2", 1))]
        assert [outcome == SERVER_FULL for outcome in outcomes] == [shed, shed]
        assert refusals("overload") == before + 2 * shed

        monkeypatch.undo()
        await asyncio.sleep(4)
        assert isinstance(await open_room(game, "later"), Accepted)
        assert (await game.room()).status == "playing"


@pytest.mark.parametrize(("capacity", "admitted"), [(150, [150]), (10, range(10, 75))])
@on_virtual_time
async def test_a_burst_of_starts_gets_in_only_while_ticks_keep_up(
    db, monkeypatch, capacity, admitted
):
    async with game_on(db, admission=Admission(shed=True)) as game:
        for number in range(1, 151):
            await open_room(game, f"r{number}")
        playing = set()

        async def tick_that_is_slow_in_a_crowd(actor):
            playing.add(actor)
            await asyncio.sleep(0.08 if len(playing) > capacity else 0)

        monkeypatch.setattr(RoomActor, "_tick", tick_that_is_slow_in_a_crowd)
        starts = (game.directory.send(f"room-r{n}", StartMatch(f"p{n}", 1)) for n in range(1, 151))
        outcomes = await asyncio.gather(*starts)
        started = sum(isinstance(outcome, Accepted) for outcome in outcomes)
        assert started in admitted
        assert outcomes.count(SERVER_FULL) == 150 - started


@on_virtual_time
async def test_a_store_that_hung_is_no_overload(db, monkeypatch):
    async with game_on(db, admission=Admission(shed=True)) as game:
        for number in range(1, 25):
            await open_room(game, f"r{number}")
            await game.start(f"p{number}", f"r{number}")
        delay_writes(monkeypatch, 8)
        await asyncio.sleep(8)
        monkeypatch.undo()
        for number in range(8):
            await asyncio.sleep(0.4)
            assert isinstance(await open_room(game, f"later{number}"), Accepted)


@pytest.mark.parametrize(
    ("seconds", "expected"),
    [
        ([(50, 50)] * 5, True),
        ([(51, 49)] * 5, False),
        ([(0, 3)] * 5, False),
        ([(0, 0)] * 3 + [(0, 900)] * 2, False),
        ([(900, 0)] * 2 + [(0, 300)] * 3, False),
        ([(900, 0)] * 9 + [(0, 300)] * 4, True),
        ([(0, 900)] * 5 + [(0, 0)] * 3, False),
    ],
)
def test_overload_is_half_of_many_ticks_late_for_several_seconds(seconds, expected):
    overload = Overload()
    for now, (on_time, late) in enumerate(seconds):
        for lateness_s in [0.05] * on_time + [0.051] * late:
            overload.note_tick(now + 0.5, lateness_s)
    assert overload.is_present(len(seconds)) is expected
