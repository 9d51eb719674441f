"""A match finishes under the content that it began with, and the next one takes the new."""

from msgspec.structs import replace

from actors.runtime.messages import Read
from events.combat import Refitted, Spawned
from events.hero import Rebalanced, Seated
from events.match import MatchEnded, MatchStarted
from events.room import CharacterChanged
from persistence.db.schema import players
from persistence.streams import contents, log
from rules.hero.commands import GrantXp
from tests.support.game import game_on, on_virtual_time
from tests.support.short_content import short_content
from tests.support.waiting import until

OLD = short_content()
NEW = replace(
    OLD,
    version="000000000e11",
    classes=OLD.classes | {"warrior": replace(OLD.classes["warrior"], hp=777)},
    rewards={id: replace(row, victory=9000, defeat=9000) for id, row in OLD.rewards.items()},
)


async def go_live(game, content):
    await game.world.database.write(contents.keep, content)
    game.world.switch_content(content)


async def versions_in(game, stream):
    entries = await game.world.database.read(lambda it: [*log.walk_from(it, stream, 1)])
    return {entry.row.content_version for entry in entries if entry.commit.t is not None}


async def open_room(game):
    """Its player has a row, without which a village takes no gold."""
    row = players.insert().values(player_id="p1", created_at=0)
    await game.world.database.write(lambda connection: connection.execute(row))
    await game.new_room(1, mode="boss")


async def gold_after_match(game, number):
    async def has_ended():
        room = await game.room()
        return (room.match_count, room.status) == (number, "ended")

    await until(has_ended, within_s=900, every_s=1)
    await game.node.upkeep.sweep()
    return (await game.directory.ask("village-p1", Read())).gold


@on_virtual_time
async def test_a_match_keeps_its_boss_figures_and_rewards_also_across_a_restart(db):
    async with game_on(db, OLD) as game:
        await open_room(game)
        await game.start()
        await go_live(game, NEW)
        await game.do("hero-h1", GrantXp(1))
        await until(lambda: game.events("room-r", CharacterChanged))
        assert await game.events("hero-h1", Rebalanced)
        assert not await game.events("room-r", MatchEnded)

    async with game_on(db, NEW) as game:
        game.connect("p1")
        assert 0 < await gold_after_match(game, 1) < 9000
        builds = [event.build for event in await game.events("room-r", (Spawned, Refitted))]
        assert {build.stats.hp for build in builds if build.kind == "warrior"} == {400}
        assert await versions_in(game, "room-r") == {OLD.version}
        assert await versions_in(game, "boss-r-1") == {OLD.version}

        await game.start()
        assert await gold_after_match(game, 2) > 9000


@on_virtual_time
async def test_a_hero_who_sat_down_before_a_publish_fights_with_the_new_figures(db):
    async with game_on(db, OLD) as game:
        await game.new_room(1)
        await until(lambda: game.events("hero-h1", Seated))
        await go_live(game, NEW)
        await game.start()
        [hero] = await game.events("room-r", Spawned)
        assert hero.build.stats.hp == 777


@on_virtual_time
async def test_a_publish_during_the_write_of_a_start_does_not_reach_that_match(db):
    async with game_on(db, OLD) as game:
        await open_room(game)

        def on_commit(_stream, _version, commit):
            if commit and MatchStarted in map(type, commit.events):
                game.world.switch_content(NEW)

        game.world.feed.subscribe("room-r", on_commit)
        await game.start()
        assert await gold_after_match(game, 1) < 9000
        assert await versions_in(game, "room-r") == {OLD.version}
