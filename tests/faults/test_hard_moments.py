"""Moments too rare to leave to the simulator's dice, each gone through in full."""

import asyncio
from itertools import count
from random import Random

import pytest

from actors.runtime.world import World
from events.boss import PhaseChanged
from events.hero import XpGained
from events.match import MatchEnded, XpAwarded
from events.room import PlayerDisconnected, PlayerReconnected
from ops.serving.loops import run_virtually
from ops.serving.node import running
from persistence.db.writer import Writer
from persistence.streams.replay import replay
from rules.hero.commands import Advance, GrantXp, RefundSp, SpendSp, TakeBackXp
from rules.room.commands import Join, Leave, OpenRoom, StartMatch
from sagwan.game import app
from sagwan.testing import History
from sagwan.testing.simulator.processes import Process, ProcessLoop
from sagwan.testing.simulator.store import FaultyDatabase, scratch_disk
from sagwan.testing.simulator.weather import Weather
from sagwan_client import Client, PlayerAdvanced
from tests.support.builtin import ROOM
from tests.support.feeds import read_through
from tests.support.game import Game, game_on, on_virtual_time
from tests.support.proxy import Proxy
from tests.support.short_content import short_content

LEVEL_15 = 5250


async def until_room(game, fits):
    async with asyncio.timeout(600):
        while not fits(room := await game.room()):  # noqa: ASYNC110 (the clock is virtual)
            await asyncio.sleep(0.05)
    return room


@pytest.mark.parametrize("how", ["leaves", "drops"])
@pytest.mark.parametrize("when", ["lobby", "fight", "phase change", "after the end"])
@on_virtual_time
async def test_whenever_the_host_goes_the_heir_can_start_and_the_old_host_cannot(db, when, how):
    async with game_on(db, short_content()) as game:
        await game.new_room(3, mode="boss", base_class="archer")
        if when != "lobby":
            await game.start()
            await asyncio.sleep(0.2)
        while when == "phase change" and not await game.events("boss-r-1", PhaseChanged):  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        if when == "after the end":
            await until_room(game, lambda room: room.status == "ended")
        status = {"lobby": "lobby", "after the end": "ended"}.get(when, "playing")
        assert (await game.room()).status == status

        if how == "leaves":
            await game.do("room-r", Leave("p1"))
        else:
            game.disconnect("p1")
        await until_room(game, lambda room: room.host_id == "p2" and room.status != "playing")
        game.connect("p1")
        if how == "leaves":
            await game.do("room-r", Join("p1", await game.character("h1")))
        await until_room(game, lambda room: room.seat_of("p1").connected)

        assert (await game.directory.send("room-r", StartMatch("p1", 1))).code == "NOT_HOST"
        assert (await game.start("p2")).status == "playing"


@on_virtual_time
async def test_a_replay_shows_a_player_as_away_and_then_as_back(db):
    async with game_on(db) as game:
        await game.new_room(2)
        await game.start()
        for change in (game.disconnect, game.connect):
            change("p2")
            await asyncio.sleep(1)
        shown = [
            await game.world.database.read(replay, ROOM, "room-r", version=commit.version)
            for commit in await game.commits("room-r")
            if isinstance(commit.events[0], PlayerDisconnected | PlayerReconnected)
        ]
    assert [then.state.seat_of("p2").connected for then in shown] == [False, True]


def test_whatever_commit_after_a_matchs_end_is_the_servers_last_everyone_is_paid_once():
    def world_on(disk, on_commits):
        database = FaultyDatabase(disk, Weather(Random(1), {"none": 0}), on_commits)
        return World(database, Writer(database), short_content())

    def xp_in(disk):
        history = History(disk)
        awards = (e for _, e in history.events(XpAwarded))
        gains = history.events(XpGained)
        ended = bool(history.events(MatchEnded))
        earned = sorted((e.hero, e.amount) for e in awards)
        return ended, earned, sorted((id, e.amount) for id, e in gains)

    async def die_and_recover(disk, commits_after_the_end):
        def on_commits(added):
            if added and xp_in(disk)[0] and next(since_the_end) == commits_after_the_end:
                process.freeze()

        async def play():
            async with running(world_on(disk, on_commits)) as node:
                await (game := Game(node)).new_room(4, base_class="archer")
                await game.start()
                await asyncio.sleep(60)

        process, since_the_end = Process(), count()
        process.spawn(play())
        await asyncio.sleep(10)
        ended, earned, paid = xp_in(disk)
        assert (process.frozen, ended, len(earned)) == (True, True, 8)
        async with running(world_on(disk, lambda _: None)):
            await asyncio.sleep(2)
        assert xp_in(disk)[2] == earned
        process.thaw()
        return paid == earned

    with scratch_disk(app) as disk:
        for commits in count():
            disk.wipe()
            with asyncio.Runner(loop_factory=ProcessLoop) as runner:
                if runner.run(die_and_recover(disk, commits)):
                    break
    assert commits >= 1, "the server never died with XP unpaid"


@on_virtual_time
async def test_a_hero_advances_while_the_run_stands_still_and_it_stays_still(db):
    async with game_on(db, short_content()) as game:
        await game.new_room(1, mode="survivor", xp=LEVEL_15)
        await game.start()
        paused = await until_room(game, lambda room: room.match.paused)
        hero = await game.do("hero-h1", Advance("p1", "guardian"))
        await asyncio.sleep(1)
        room = await game.room()
    assert room.match.bodies["h1"].build.image == hero.character.image
    assert (room.t, room.match.progress.offer) == (paused.t, paused.match.progress.offer)


async def test_at_200_ms_an_advancement_reaches_the_room_a_newcomer_and_its_owner_again(site):
    room, host = await site.party(1, xp=LEVEL_15)
    async with Proxy(site.url) as proxy, Client(proxy.url, device_id="a far device....") as far:
        await far.join_room(room["id"], (await far.create_hero("Jun", "mage")).id)
        proxy.delay_s = 0.1
        await host.ok("advancement_request", heroId=host.hero_id, advancedClass="guardian")
        await read_through(far, PlayerAdvanced)
        assert far.room.players[0].character.advanced_class == "guardian"

    newcomer = await site.player()
    await newcomer.ok("join_room", roomId=room["id"], heroId=newcomer.hero_id)
    for wire in (newcomer, await site.connect(host)):
        assert (await wire.message("game_state_sync"))["heroes"][host.id][
            "advancedClass"
        ] == "guardian"


async def test_two_devices_advance_one_hero_at_once_and_it_takes_one_path(site):
    first = await site.player(xp=LEVEL_15)
    second, request = await site.open({"token": None}), {"heroId": first.hero_id}
    await asyncio.gather(
        first.send("advancement_request", id="a", advancedClass="guardian", **request),
        second.send("hello", token=first.token, resume={f"hero-{first.hero_id}": 0}),
        second.send("advancement_request", id="b", advancedClass="berserker", **request),
    )
    reply = await second.reply("b")
    hero = await second.ok("get_hero", **request)
    told = [e for commit in second.commits(f"hero-{first.hero_id}") for e in commit["events"]]
    assert [e["advancedClass"] for e in told if e["type"] == "Advanced"] == [hero["advancedClass"]]
    assert reply.get("code") == {"guardian": "ALREADY_ADVANCED"}.get(hero["advancedClass"])


def test_the_history_accounts_for_every_point_of_xp_and_sp(db, sagwan, tmp_path):
    async def play(imported):
        async with game_on(db, short_content()) as game:
            stream = f"hero-{imported['id']}"
            hero = await game.do(stream, GrantXp(900))
            await game.do(stream, SpendSp(hero.player_id, "hp", 2))
            await game.do(stream, TakeBackXp(400))
            await game.do(stream, RefundSp())
            game.connect(hero.player_id)
            await game.do("room-r", OpenRoom("r", "R", "arena", hero.player_id, hero.character))
            await game.start(hero.player_id)
            await asyncio.sleep(20)

    (saved := tmp_path / "saved.json").write_text(
        '[{"id": "m", "externalId": "m", "name": "Mina", "class": "archer", "level": 3}]'
    )
    run_virtually(play(sagwan("import", saved, "--db", db, "--json").lines[0]["hero"]))
    (hero,) = sagwan("show", "Mina", "--db", db, "--json").lines
    events = [line["event"] for line in sagwan("history", "Mina", "--db", db, "--json").lines]

    def total(kind, field):
        return sum(event[field] for event in events if event["type"] == kind)

    assert {e["source"] for e in events if e["type"] == "XpGained"} == {"import", "staff", "match"}
    assert total("XpGained", "amount") - total("XpTakenBack", "amount") == hero["xp"]
    assert total("SpSpent", "points") == total("SpReset", "refunded") == 2
    assert [event["sp"] for event in events if "sp" in event][-1] == hero["sp"]
