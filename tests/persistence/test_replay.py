import asyncio

import pytest
from sqlalchemy import text

from persistence.db.changes import apply
from persistence.game.models import HERO
from persistence.streams import snapshots
from persistence.streams.replay import replay
from rules.hero.commands import GrantXp
from tests.support.builtin import ROOM
from tests.support.game import game_on, on_virtual_time


@on_virtual_time
async def test_for_every_k_the_snapshot_at_k_plus_the_tail_equals_the_full_replay(either_db):
    async with game_on(either_db) as game:
        await game.new_room(2, xp=5250)
        await game.start()
        await asyncio.sleep(12)
        with game.world.database.writing() as connection:
            for model, stream in [(HERO, "hero-h1"), (ROOM, "room-r")]:
                whole = replay(connection, model, stream, use_snapshot=False)
                assert whole.head.version >= 3
                for k in range(1, whole.head.version + 1):
                    at_k = replay(connection, model, stream, version=k, use_snapshot=False)
                    apply(connection, [snapshots.save(model, stream, at_k.state, at_k.head)])
                    resumed = replay(connection, model, stream)
                    assert (resumed.snapshot_version, resumed.state) == (k, whole.state)


@pytest.mark.parametrize(
    "doubt",
    [
        "UPDATE snapshots SET state = replace(state, 'warrior', 'knight')",
        "UPDATE snapshots SET state = 'rubbish'",
        "UPDATE snapshots SET version = version - 1",
        "UPDATE snapshots SET version = 999",
        "DELETE FROM snapshots",
    ],
)
@on_virtual_time
async def test_a_doubtful_snapshot_is_ignored(either_db, doubt):
    async with game_on(either_db) as game:
        await game.new_hero()
        for _ in range(40):
            hero = await game.do("hero-h1", GrantXp(10))
        with game.world.database.writing() as connection:
            assert replay(connection, HERO, "hero-h1").snapshot_version == 32
            connection.execute(text(doubt))
            replayed = replay(connection, HERO, "hero-h1")
        assert (replayed.snapshot_version, replayed.state) == (0, hero)


@on_virtual_time
async def test_a_moment_includes_its_millisecond_and_all_that_came_before_its_last_commit(db):
    now = [1000]
    async with game_on(db, now_ms=lambda: now[0]) as game:
        await game.new_hero()
        for now[0] in (2000, 1500, 3000):
            await game.do("hero-h1", GrantXp(1))
        with game.world.database.reading() as connection:
            moments = (999, 1000, 1499, 1500, 2000, 3000)
            seen = [replay(connection, HERO, "hero-h1", at=at).head.version for at in moments]
    assert seen == [0, 1, 1, 3, 3, 4]
