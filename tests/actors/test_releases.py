"""Two releases on one store: neither takes the other's writing for damage."""

import asyncio

import pytest
from structlog.testing import capture_logs

from actors.runtime import host
from actors.runtime.messages import UNAVAILABLE, Nudge
from events.codec import Codec
from events.hero import XpGained
from events.letters import PayXp
from persistence.errors import Withheld
from persistence.mail import outbox, parked
from persistence.nodes import formats
from rules.hero.commands import GrantXp
from sagwan.game import app
from tests.actors.test_mail import letter
from tests.support import stores
from tests.support.builtin import CODEC
from tests.support.game import game_on, on_virtual_time

NODE = "INSERT INTO nodes (node, expires_at, url, connections, actors, formats) VALUES"
OLDER_NODE = f"{NODE} ('old', 0, '', 0, 0, NULL)"


@pytest.fixture
def older_release(monkeypatch):
    """Calling it takes `XpGained` from the reader, until `monkeypatch.undo()`."""
    known = [form for kind, form in CODEC.forms.items() if kind is not XpGained]
    return lambda: monkeypatch.setattr(app, "codec", Codec(known, {}))


@on_virtual_time
async def test_a_newer_event_makes_its_stream_unavailable_until_the_newer_release_is_back(
    either_db, older_release, monkeypatch
):
    async with game_on(either_db) as game:
        await game.new_hero(xp=5)
        await game.new_hero()
        older_release()
        game.directory.tell("hero-h1", Nudge.RELOAD)
        await game.world.writer.write([letter(1, PayXp(7, "m"))])
        host._report_once.cache_clear()
        with capture_logs() as logs:
            await asyncio.sleep(20)
            assert await game.directory.send("hero-h1", GrantXp(1)) == UNAVAILABLE
        assert sum("needs a newer release" in line.get("error", "") for line in logs) == 1
        assert (await game.character("h2")).xp == 0
        assert stores.rows(either_db, "SELECT * FROM quarantine") == []
        assert await game.world.database.read(parked.counts) == {}

        monkeypatch.undo()
        await asyncio.sleep(2)
        assert (await game.character("h1")).xp == 12


def test_verify_repair_and_restore_ask_for_the_newer_release_and_change_nothing(
    either_db, older_release, sagwan, tmp_path
):
    async def play():
        async with game_on(either_db) as game:
            await game.new_hero(xp=5)

    asyncio.run(play())
    before, backup = stores.whole_log(either_db), str(tmp_path / "newer.backup")
    older_release()
    assert stores.findings(either_db) == [("hero-h1", 2, "release")]
    verified = sagwan("verify", "--db", either_db)
    assert (verified.status, "a newer release is needed" in verified.out) == (1, True)
    assert "repair" not in verified.out
    repaired = sagwan("repair", "--db", either_db, "--accept-loss", "all")
    assert (repaired.status, "upgrade Sagwan" in repaired.out) == (1, True)
    assert "accept-loss" not in repaired.out
    assert stores.whole_log(either_db) == before
    assert stores.rows(either_db, "SELECT * FROM quarantine") == []
    sagwan("backup", backup, "--db", either_db)
    assert "from a newer release" in sagwan("restore", backup, "--db", str(tmp_path / "new")).err


def test_the_first_releases_formats_are_all_still_read():
    read = {f"event:{name}/1" for name in CODEC.types}
    assert {name for name in formats.FIRST_RELEASE if name.startswith("event:")} <= read
    assert "letter:Bounced" in formats.newer(app)


def test_a_format_is_withheld_while_any_node_lacks_it(database):
    with database.writing() as connection:
        formats.require(connection, "letter:Bounced")
        newer = f"{NODE} ('new', 0, '', 0, 0, '{formats.recorded(connection)} later')"
        connection.exec_driver_sql(newer)
        assert formats.withheld(connection) == set()
        connection.exec_driver_sql(OLDER_NODE)
        assert formats.withheld(connection) == formats.newer(app)
        with pytest.raises(Withheld, match="letter:Bounced"):
            formats.require(connection, "letter:Bounced")


def as_newer(monkeypatch, name):
    names = formats.newer(app) | {name}
    monkeypatch.setattr(formats, "newer", lambda _: names)


@on_virtual_time
async def test_a_letter_that_a_live_node_cannot_read_waits_and_holds_up_no_commit(
    either_db, monkeypatch
):
    as_newer(monkeypatch, "letter:RefreshCharacter")
    async with game_on(either_db) as game:
        await game.new_room(1)
        stores.damage(either_db, OLDER_NODE)
        await asyncio.sleep(2)
        await game.do("hero-h1", GrantXp(1))
        await asyncio.sleep(2)
        assert await game.world.database.read(parked.counts) == {"letter:RefreshCharacter": 1}
        assert (await game.directory.room("r")).seats[0].character.xp == 0
        stores.damage(either_db, "DELETE FROM nodes")
        await asyncio.sleep(4)
        assert (await game.directory.room("r")).seats[0].character.xp == 1


@on_virtual_time
async def test_no_event_is_written_that_a_live_node_cannot_read(either_db, monkeypatch):
    as_newer(monkeypatch, "event:XpGained/1")
    async with game_on(either_db) as game:
        await game.new_room(1)
        stores.damage(either_db, OLDER_NODE)
        await asyncio.sleep(2)
        assert await game.directory.send("hero-h1", GrantXp(1)) == UNAVAILABLE
        await game.new_hero()
        stores.damage(either_db, "DELETE FROM nodes")
        await asyncio.sleep(2)
        assert (await game.do("hero-h1", GrantXp(1))).character.xp == 1


@on_virtual_time
async def test_a_bounce_waits_until_the_older_node_has_gone(either_db):
    async with game_on(either_db) as game:
        stores.damage(either_db, OLDER_NODE)
        await asyncio.sleep(2)
        await game.world.writer.write([letter(1, PayXp(1, "m"), "hero-nobody", "elsewhere-x")])
        await asyncio.sleep(5)
        assert await game.world.database.read(outbox.receivers) == {}
        assert await game.world.database.read(parked.counts) == {"letter:Bounced": 1}
        stores.damage(either_db, "DELETE FROM nodes")
        await asyncio.sleep(2)
        assert await game.world.database.read(parked.counts) == {}
        assert list(await game.world.database.read(outbox.receivers)) == ["elsewhere-x"]
