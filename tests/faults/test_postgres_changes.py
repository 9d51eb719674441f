"""PostgreSQL is replaced, or hangs, under a running server."""

import asyncio
import signal
import sys

import pytest
from msgspec.structs import replace
from structlog.testing import capture_logs

from actors.runtime import upkeep
from actors.runtime.messages import UNAVAILABLE, Nudge
from actors.runtime.receipts import outcome_of_letter
from actors.runtime.world import Timings
from events.base import Commit
from events.hero import Seated
from events.letters import PayXp
from ops.cluster.programs import Postgres
from ops.serving.server_process import ServerProcess
from persistence.db import postgres, settings
from persistence.db.database import Access, Database
from persistence.db.writer import Writer
from persistence.errors import ParentMissing, Unavailable
from persistence.mail import fates, outbox
from persistence.projector.running import caught_up
from persistence.streams import log
from persistence.streams.rows import Head
from rules.hero.commands import GrantXp
from rules.room.commands import OpenRoom
from sagwan_client import Client
from tests.faults.test_operations import BRISK, metrics_of, reads
from tests.persistence.test_log import rows_of
from tests.support import postgres as operations
from tests.support.game import game_on
from tests.support.programs import installed
from tests.support.stores import damage, findings, rows, whole_log
from tests.support.waiting import until


@pytest.fixture(scope="module")
def own():
    with installed(Postgres) as server:
        yield server


async def test_an_append_is_refused_unless_its_parent_is_the_head(database):
    writer, (first, second, third) = Writer(database), rows_of("hero-a", 3)
    await writer.write(log.append(first, Head()))
    wrong = [
        log.append(third, second.head),
        log.append(second, first.head._replace(hash=b"of another history")),
        log.append(rows_of("hero-b", 2)[1], first.head),
    ]
    for changes in wrong:
        sound = log.append(rows_of(f"hero-{id(changes)}", 1)[0], Head())
        outcomes = await asyncio.gather(
            *map(writer.write, (changes, sound)), return_exceptions=True
        )
        assert [type(outcome) for outcome in outcomes] == [ParentMissing, type(None)]
    await writer.write(log.append(second, first.head))
    assert await database.read(log.recorded_head, "hero-a") == Head(2, second.hash)


async def test_a_promoted_standby_that_lacks_commits_leaves_a_sound_log(serve, own):
    db = own.new_database()
    site = await serve(db=db, timings=BRISK)
    lost_before = (await metrics_of(site))["sagwan_lost_commits_total"]
    async with Client(site.url, device_id="the device of a player") as client:
        hero = await client.create_hero("Mina", "warrior")
        await site.grant(hero.id, 6000)
        await asyncio.to_thread(operations.copy, own)
        assert (await client.spend_sp(hero.id, "hp", 1)).version == 3
        gone = await client.create_hero("Jun", "mage")

        with capture_logs() as logs:
            await asyncio.to_thread(operations.promote_the_copy, own)
            await until(lambda: gone.id not in client.heroes)
            assert client.heroes[hero.id].version == 2
            again = await client.spend_sp(hero.id, "attack", 1)

    assert (again.version, again.sp_upgrades.hp, again.sp_upgrades.attack) == (3, 0, 1)
    losses = [line for line in logs if line["event"] == "acked commits were lost"]
    assert {(line["stream"], line["log_level"]) for line in losses} == {
        (hero.stream, "error"),
        (gone.stream, "error"),
    }
    assert (await metrics_of(site))["sagwan_lost_commits_total"] == lost_before + 2
    await site.stop()
    assert [row[3] for row in whole_log(db)] == [1, 2, 3]
    assert findings(db) == []


async def test_no_actor_answers_from_lost_commits_once_one_has_met_the_loss(either_db):
    async with game_on(either_db) as game:
        for _ in range(3):
            await game.new_hero(xp=5)
        first = "(SELECT hash FROM commits WHERE stream = heads.stream AND version = 1)"
        damage(
            either_db,
            "DELETE FROM commits WHERE version = 2 AND stream < 'hero-h3'",
            f"UPDATE heads SET version = 1, hash = {first} WHERE stream < 'hero-h3'",
        )
        assert await game.directory.send("hero-h1", GrantXp(1)) == UNAVAILABLE
        assert [(await game.character(f"h{n}")).xp for n in (1, 2, 3)] == [0, 0, 5]
        assert (await game.do("hero-h1", GrantXp(1))).character.version == 2


async def test_no_write_that_was_queued_before_a_loss_was_found_is_stored(either_db):
    with Database(either_db, Access.WRITE) as database:
        writer = Writer(database)
        lost, queued, later = (log.append(*rows_of(f"hero-{name}", 1)) for name in "abc")
        await writer.write(lost)
        damage(either_db, "DELETE FROM commits", "DELETE FROM heads")
        probing = asyncio.create_task(writer.probe())
        with pytest.raises(Unavailable, match="lost commits"):
            await writer.write(queued)
        await probing
        await writer.write(later)
    assert rows(either_db, "SELECT stream FROM commits") == [("hero-c",)]


async def test_a_letter_that_was_read_before_the_store_went_back_takes_no_effect(db, monkeypatch):
    async with game_on(db) as game:
        await game.new_hero()
        letter = outbox.post(Commit("room-r", 1, 0, None, ()), 0, "hero-h1", PayXp(7, "m"))
        await game.world.writer.write([letter])

        def read_and_go_back(connection, stream):
            mail = waiting_for(connection, stream)
            damage(db, "DELETE FROM outbox")
            game.world.writer.epoch += 1
            return mail

        waiting_for = outbox.waiting_for
        monkeypatch.setattr(outbox, "waiting_for", read_and_go_back)
        await game.directory.ask("hero-h1", Nudge.MAIL)
        assert (await game.character("h1")).xp == 0


async def test_a_seat_gives_up_a_character_that_the_store_has_lost(db):
    async with game_on(db) as game:
        await game.new_hero()
        lost = replace(await game.character("h1"), version=9)
        await game.do("room-r", OpenRoom("r", "CODE", "arena", "p1", lost))
        await until(lambda: game.events("hero-h1", Seated))
        await game.do("hero-h1", GrantXp(7))

        async def seated_xp():
            return (await game.room()).seats[0].character.xp

        assert await until(seated_xp) == 7


async def test_no_match_begins_under_content_that_the_store_has_lost(db):
    async with game_on(db, timings=Timings(sweep_s=3600)) as game:
        await game.new_room(1)
        damage(db, "DELETE FROM contents")
        game.world.writer.epoch += 1
        await game.start()
        assert rows(db, "SELECT version FROM contents") == [(game.world.content.version,)]


async def test_a_letter_whose_commit_is_lost_while_it_is_awaited_is_an_outage(db, monkeypatch):
    async with game_on(db) as game:
        await game.new_hero()
        monkeypatch.setattr(fates, "of_first_letter", lambda *_: fates.Fate("hero-h1", 2))
        with pytest.raises(Unavailable, match="lost version 2 of hero-h1"):
            await outcome_of_letter(game.directory, Commit("village-p1", 1, 0, None, ()))


async def test_projections_miss_nothing_on_a_server_with_lower_transaction_ids(serve, own):
    db = own.new_database()
    operations.set_txid_epoch(own, 1)
    site = await serve(db=db, timings=BRISK)
    database = site.server.node.world.database
    await site.player()
    await caught_up(database)
    await asyncio.to_thread(operations.set_txid_epoch, own, 0)

    async def has_written():
        try:  # Past the actors, so that the projector can learn of it only from the log.
            await site.server.node.world.writer.write(log.append(*rows_of("hero-late", 1)))
        except Unavailable:
            return False
        return True

    await until(has_written)
    early, late = (row[1] for row in whole_log(db))
    assert early < late
    await until(lambda: rows(db, "SELECT 1 FROM projection_cursors WHERE stream = 'hero-late'"))


@pytest.mark.parametrize("hang", [operations.stopped, operations.standby_away])
async def test_a_database_that_hangs_is_down_until_it_answers(serve, own, monkeypatch, hang):
    site = await serve(db=own.new_database(), timings=BRISK)
    player = await site.player()
    with monkeypatch.context() as patch, hang(own):
        patch.setattr(upkeep, "SILENCE_S", 0.5)
        await reads(site, "store_up", lambda up: up == 0)
        assert (await site.call("/readyz"))[0] == 503
    await reads(site, "store_up", lambda up: up == 1)
    await player.ok("create_room", heroId=player.hero_id, mode="arena")


async def test_a_call_that_gets_no_answer_ends_and_the_next_connects_anew(own, monkeypatch):
    with Database(own.new_database(), Access.WRITE) as database:
        with monkeypatch.context() as patch, operations.stopped(own):
            patch.setattr(postgres, "CALL_TIMEOUT_S", 0.2)
            for call in (database.read, database.write):
                with pytest.raises(Unavailable, match="no answer within"):
                    await call(settings.ping)
        await database.write(settings.put, "a", "b")
        assert await database.read(settings.get, "a") == "b"
        with database.writing() as connection:
            assert connection.connection.driver_connection.info.get_parameters()["keepalives_idle"]


async def test_sigterm_ends_a_server_whose_database_hangs(own):
    async with ServerProcess(own.new_database()) as server:
        with operations.stopped(own):
            assert await server.stop() == 0
        assert "the store does not answer" in server.log


async def test_sigterm_ends_a_start_that_waits_for_the_database(own):
    db, command = own.new_database(), (sys.executable, "-m", "ops", "serve", "--port=0")
    with operations.standby_away(own):
        server = await asyncio.create_subprocess_exec(*command, "--db", db)
        try:
            await until(
                lambda: rows(db, "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'SyncRep'")
            )
        finally:
            server.terminate()
        assert await server.wait() == -signal.SIGTERM


async def test_a_store_whose_tables_are_away_is_down_until_they_are_back(serve, own):
    site = await serve(db=(db := own.new_database()), timings=BRISK)
    with capture_logs():
        operations.execute(db, "ALTER TABLE outbox RENAME TO away")
        await reads(site, "store_up", lambda up: up == 0)
    operations.execute(db, "ALTER TABLE away RENAME TO outbox")
    await reads(site, "store_up", lambda up: up == 1)
