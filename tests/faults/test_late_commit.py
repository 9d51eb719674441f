"""PostgreSQL can finish a commit after its client has been told that the connection broke."""

import asyncio

import psycopg
import pytest

from actors.hero import read_hero
from actors.runtime.messages import UNAVAILABLE
from actors.runtime.world import World
from ops.content import builtin
from ops.serving.node import running
from persistence.db.database import Access, Database
from persistence.db.writer import Writer
from rules.hero.commands import GrantXp
from rules.refusal import Refusal
from tests.support.game import Game
from tests.support.proxy import Proxy
from tests.support.waiting import until

HOLD_COMMITS = """
    CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
    CREATE CONSTRAINT TRIGGER hold AFTER INSERT ON commits INITIALLY DEFERRED
        FOR EACH ROW EXECUTE FUNCTION hold();
    SELECT pg_advisory_lock(1);
"""
HELD = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND objid = 1 AND NOT granted"


@pytest.mark.parametrize("access", [Access.WRITE, Access.SHARED])
async def test_an_actor_serves_no_state_while_its_last_commit_may_still_land(postgres, access):
    url = postgres.new_database()
    async with Proxy(url) as proxy:
        by_proxy = url.replace(f":{postgres.port}/", f":{proxy.url.rpartition(':')[2]}/")
        database = await asyncio.to_thread(Database, by_proxy, access)
        world = World(database, Writer(database), builtin())
        async with running(world) as node:
            await Game(node).new_hero()
            with psycopg.connect(url, autocommit=True) as admin:
                admin.execute(HOLD_COMMITS)
                granting = asyncio.create_task(node.directory.send("hero-h1", GrantXp(7)))
                await until(lambda: admin.execute(HELD).fetchone()[0])
                proxy.cut()
                assert await granting == UNAVAILABLE
                # Twice, since a reading connection must first find out that it was cut too.
                assert [await read_hero(node.directory, "h1") for _ in range(2)] == [
                    UNAVAILABLE
                ] * 2

            async def reloaded():
                hero = await read_hero(node.directory, "h1")
                return not isinstance(hero, Refusal) and hero

            assert (await until(reloaded)).character.xp == 7
        await asyncio.to_thread(database.close)
