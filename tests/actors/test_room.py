"""A room's time: ticks, holds and the host's role. On the virtual clock, `sleep` is instant."""

import asyncio

import pytest
from msgspec.structs import replace

from actors.hero import read_hero
from actors.runtime.messages import Nudge
from events.combat import Damaged, Died, Moved
from events.hero import Rebalanced, XpGained
from events.match import MatchEnded, MatchStarted, XpAwarded
from events.room import HostChanged, PlayerLeft, RoomClosed
from ops.content import builtin
from persistence.errors import Unavailable
from persistence.mail import outbox
from persistence.rooms import lobby
from persistence.streams.replay import replay
from rules.hero.commands import GrantXp
from rules.match.commands import Input, UseSkill
from rules.room.commands import Act, Leave, StartMatch
from rules.room.inputs import Press
from tests.support.builtin import ROOM
from tests.support.game import game_on, on_virtual_time

LEVEL_15 = 5250


async def reach(game, stage):
    if stage != "lobby":
        await game.start()
        await asyncio.sleep(1)
    if stage == "ended":
        await reach_the_end(game)


async def reach_the_end(game):
    while (await game.room()).status != "ended":  # noqa: ASYNC110
        await asyncio.sleep(5)


@pytest.mark.parametrize("stage", ["lobby", "playing", "ended"])
@pytest.mark.parametrize("how", ["leaves", "drops"])
@on_virtual_time
async def test_the_host_passes_to_the_longest_seated_player_who_is_connected(db, stage, how):
    async with game_on(db) as game:
        await game.new_room(4, base_class="mage")
        await reach(game, stage)
        game.disconnect("p2")
        if how == "leaves":
            await game.do("room-r", Leave("p1"))
        else:
            game.disconnect("p1")
            await asyncio.sleep(4.9)
            assert (await game.room()).host_id == "p1"
            await asyncio.sleep(0.2)
            game.connect("p1")

        room = await game.room()
        assert (room.host_id, room.status) == ("p3", stage)
        old = await game.directory.send("room-r", StartMatch("p1", 1))
        assert old.code == ("FORBIDDEN" if how == "leaves" else "NOT_HOST")
        if stage != "playing":
            assert (await game.start("p3")).status == "playing"


@on_virtual_time
async def test_a_host_who_is_back_within_five_seconds_stays_host(db):
    async with game_on(db) as game:
        await game.new_room(2)
        for _ in range(2):
            game.disconnect("p1")
            await asyncio.sleep(4)
            game.connect("p1")
            await asyncio.sleep(1)
        await asyncio.sleep(120)
        assert await game.events("room-r", HostChanged) == [HostChanged("p1")]


@on_virtual_time
async def test_when_all_are_away_the_first_to_return_becomes_host(db):
    async with game_on(db) as game:
        await game.new_room(3)
        for player in ("p1", "p2", "p3"):
            game.disconnect(player)
        await asyncio.sleep(30)
        game.connect("p3")
        assert (await game.room()).host_id == "p3"


@on_virtual_time
async def test_a_seat_is_held_for_a_minute_and_the_last_to_go_ends_the_room_and_its_actor(db):
    async with game_on(db) as game:
        await game.new_room(2)
        await game.start()
        game.disconnect("p1")
        game.disconnect("p2")
        await asyncio.sleep(59.9)
        assert len((await game.room()).seats) == 2
        await asyncio.sleep(0.2)

        last = (await game.commits("room-r"))[-1].events
        assert last[:2] == (PlayerLeft("p1", "h1", "timeout"), PlayerLeft("p2", "h2", "timeout"))
        assert last[-2:] == (MatchEnded("abandoned"), RoomClosed())
        assert await game.world.database.read(lobby.room_of, "p1") is None
        assert (await read_hero(game.directory, "h1")).rooms == ()
        await asyncio.sleep(61)
        assert game.directory.refs == {}


@on_virtual_time
async def test_the_clock_runs_at_20_hz_and_stands_still_while_nobody_is_connected(db):
    async with game_on(db) as game:
        await game.new_room(1)
        await game.start()
        await asyncio.sleep(2.01)
        game.disconnect("p1")
        await asyncio.sleep(30)
        assert (await game.room()).t == 2000
        game.connect("p1")
        game.directory.tell("room-r", Press("p1", Input(move=(1, 0), seq=1)))
        await asyncio.sleep(0.06)
        last = (await game.commits("room-r"))[-1]
        assert (last.t, next(e.seq for e in last.events if isinstance(e, Moved))) == (2050, 1)


@on_virtual_time
async def test_a_dropped_players_hero_stops_running(db):
    async with game_on(db) as game:
        await game.new_room(2)
        await game.start()
        game.directory.tell("room-r", Press("p2", Input(move=(1, 0))))
        await asyncio.sleep(0.5)
        game.disconnect("p2")
        await asyncio.sleep(0.5)
        moves = [moved.vx for moved in await game.events("room-r", Moved) if moved.body == "h2"]
        assert moves == [168, 0]


@on_virtual_time
async def test_after_a_restart_the_hold_starts_afresh_and_the_clock_goes_on(either_db):
    async with game_on(either_db) as game:
        await game.new_room(2)
        await game.start()
        game.disconnect("p2")
        await asyncio.sleep(20)
        before = await game.room()
    await asyncio.sleep(3600)

    async with game_on(either_db) as game:
        await asyncio.sleep(59)
        after = await game.room()
        assert (after.t, after.match) == (before.t, before.match)
        assert [seat.connected for seat in after.seats] == [False, False]
        game.connect("p2")
        await asyncio.sleep(2)
        room = await game.room()
        assert ([seat.player_id for seat in room.seats], room.host_id) == (["p2"], "p2")
        assert before.t < room.t <= before.t + 2000


async def fight_commits(db, restart_after_s):
    """The events of a fight's first 15 s, in which a hero runs, casts and is hit."""
    async with game_on(db) as game:
        await game.new_room(1, base_class="mage", xp=LEVEL_15)
        await game.start()
        game.directory.tell("room-r", Press("p1", Input(move=(0.1, 0))))
        await asyncio.sleep(4.01)
        for slot in "we":
            await game.do("room-r", Act("p1", UseSkill(slot, 1600, 800)))
            await asyncio.sleep(0.3)
        await asyncio.sleep(restart_after_s)
    async with game_on(db) as game:
        game.connect("p1")
        await asyncio.sleep(15)
        commits = await game.commits("room-r")
    ticks = [c for c in commits if c.t and c.t <= 15_000 and "connected" not in str(c.events)]
    return [(commit.t, commit.events) for commit in ticks]


@on_virtual_time
async def test_wherever_a_fight_is_cut_it_goes_on_to_the_same_events(tmp_path):
    whole = await fight_commits(str(tmp_path / "whole.db"), restart_after_s=12)
    assert any(isinstance(event, Died) for _, events in whole for event in events)
    for seconds in (0, 0.7, 2.9):
        assert await fight_commits(str(tmp_path / f"{seconds}.db"), seconds) == whole


@on_virtual_time
async def test_a_tick_that_cannot_be_written_is_never_shown_and_play_goes_on(db, monkeypatch):
    async def disk_is_full(_changes):
        raise Unavailable("the disk is full")

    async with game_on(db) as game:
        await game.new_room(1)
        await game.start()
        await asyncio.sleep(5)
        shown = []
        game.world.feed.subscribe("room-r", lambda *told: told[2] and shown.append(told[2]))
        with monkeypatch.context() as patch:
            patch.setattr(game.world.writer, "write", disk_is_full)
            await asyncio.sleep(20)
        assert shown == []
        await asyncio.sleep(10)

        assert shown[0].t < 6000
        assert await game.events("room-r", Damaged)
        stored = await game.world.database.read(replay, ROOM, "room-r", use_snapshot=False)
        assert stored.state == await game.room()


@on_virtual_time
async def test_a_waves_xp_reaches_every_hero_once_though_one_is_away_and_the_server_stops(
    either_db, monkeypatch
):
    async with game_on(either_db) as game:
        await game.new_room(2)
        await asyncio.sleep(1)
        with monkeypatch.context() as patch:
            patch.setattr(outbox, "waiting_for", lambda *_: [])
            await game.start()
            game.disconnect("p2")
            while not await game.events("room-r", XpAwarded):  # noqa: ASYNC110
                await asyncio.sleep(1)
            assert (await game.character("h1")).xp == 0
            await game.directory.stop()

    async with game_on(either_db) as game:
        await asyncio.sleep(5)
        for hero in ("hero-h1", "hero-h2"):
            assert await game.events(hero, XpGained) == [XpGained(40, 40, "match", "r-1")]


@on_virtual_time
async def test_heroes_and_their_room_message_each_other_at_once_and_nothing_waits(db):
    async with game_on(db) as game:
        await game.new_room(4)
        await game.start()
        grants = (game.do(f"hero-h{n}", GrantXp(50)) for _ in range(100) for n in range(1, 5))
        await asyncio.gather(*grants, game.do("room-r", Leave("p4")))
        await asyncio.sleep(0.01)
        assert asyncio.get_running_loop().time() < 0.05
        assert [seat.character.xp for seat in (await game.room()).seats] == [5000] * 3
        assert await game.world.database.read(outbox.receivers) == {}


@on_virtual_time
async def test_a_match_finishes_under_its_own_content_and_history_does_not_change(either_db):
    old = builtin()
    harder = {id: replace(enemy, attack=999) for id, enemy in old.enemies.items()}
    sturdier = old.classes | {"warrior": replace(old.classes["warrior"], hp=999)}
    new = replace(old, version="0000000000ff", enemies=harder, classes=sturdier)
    async with game_on(either_db) as game:
        await game.new_room(1)
        await game.start()
        await asyncio.sleep(0.5)
        hero = await game.character("h1")

    async with game_on(either_db, content=new) as game:
        assert await game.character("h1") == hero
        game.connect("p1")
        await reach_the_end(game)
        blows = [blow for blow in await game.events("room-r", Damaged) if blow.target == "h1"]
        assert max(blow.amount for blow in blows) < 100
        assert len(await game.events("hero-h1", Rebalanced)) == 1
        await game.start()
        game.directory.tell("room-r", Nudge.RELOAD)
        await reach_the_end(game)
        started = await game.events("room-r", MatchStarted)
        assert [match.content_version for match in started] == [old.version, new.version]
        assert 999 in [blow.amount for blow in await game.events("room-r", Damaged)]
