"""Letters that cannot be read, that raise, or that are refused."""

import asyncio
from itertools import count

import pytest
from structlog.testing import capture_logs

from actors.hero import HeroActor, read_hero
from events.base import Commit
from events.hero import Seated, XpGained
from events.letters import ForgetSeat, NoteSeat, PayXp
from events.mail import Bounced
from persistence.db.changes import apply
from persistence.errors import Damaged, Unavailable
from persistence.integrity.quarantine import enter
from persistence.mail import outbox, parked
from persistence.mail.outbox import Posted
from rules.hero.commands import GrantXp
from rules.room.commands import Leave
from tests.support.game import game_on, on_virtual_time
from tests.support.staff import Console, staff_get
from tests.support.stores import rows
from tests.support.waiting import until
from tests.support.wire import ADMIN_TOKEN


def letter(version, content, receiver="hero-h1", sender="room-r", at=0):
    if isinstance(content, str):
        return outbox.add(Posted(receiver, sender, version, 0, content), at)
    return outbox.post(Commit(sender, version, at, None, ()), 0, receiver, content)


async def gains(game, stream="hero-h1"):
    return [gain.amount for gain in await game.events(stream, XpGained)]


@pytest.mark.parametrize(
    ("bad", "problem"),
    [("{not JSON", "malformed"), ('{"type":"Gift"}', "Gift"), (PayXp(-1, "m"), "must be positive")],
)
@on_virtual_time
async def test_a_bad_letter_is_parked_and_those_behind_it_arrive(either_db, bad, problem):
    async with game_on(either_db) as game:
        await game.new_hero()
        await game.world.writer.write(
            [letter(1, PayXp(1, "m")), letter(2, bad), letter(3, PayXp(3, "m"))]
        )
        with capture_logs() as logs:
            await asyncio.sleep(3)
        assert await gains(game) == [1, 3]
        (found,) = await game.world.database.read(parked.listed, 10)
        assert found.version == 2
        assert problem in found.problem
        assert [line["log_level"] for line in logs if line["event"] == "letter parked"] == ["error"]
        assert await game.world.database.read(outbox.receivers) == {}


@on_virtual_time
async def test_a_bad_letter_to_a_stream_that_does_not_exist_is_parked_too(db):
    async with game_on(db) as game:
        await game.world.writer.write([letter(1, "{")])
        await asyncio.sleep(3)
        assert await game.world.database.read(parked.counts) == {None: 1}


@on_virtual_time
async def test_an_outage_parks_nothing(db, monkeypatch):
    async def down(_changes):
        raise Unavailable("down")

    async with game_on(db) as game:
        await game.new_hero()
        await game.world.writer.write([letter(1, PayXp(1, "m"))])
        with monkeypatch.context() as patch:
            patch.setattr(game.world.writer, "write", down)
            await asyncio.sleep(30)
        await asyncio.sleep(3)
        assert await gains(game) == [1]


@pytest.mark.parametrize("failing_write", range(4))
@pytest.mark.parametrize("after_committing", [False, True])
@on_virtual_time
async def test_a_refused_transfer_is_undone_once_whichever_write_fails(
    db, monkeypatch, failing_write, after_committing
):
    def refund(self, bounced):
        assert (bounced.receiver, bounced.code) == ("hero-nobody", "NOT_FOUND")
        return self.decide(GrantXp(bounced.letter.amount))

    async def flaky(changes):
        fails = next(writes) == failing_write
        if after_committing or not fails:
            await write(changes)
        if fails:
            raise Unavailable("the connection broke")

    monkeypatch.setattr(HeroActor, "undo", refund)
    async with game_on(db) as game:
        for _ in range(2):
            await game.new_hero()
        write, writes = game.world.writer.write, count()
        # The same version and number, so that the two bounces differ only in their receiver.
        await write([letter(1, PayXp(n, "m"), "hero-nobody", f"hero-h{n}") for n in (1, 2)])
        monkeypatch.setattr(game.world.writer, "write", flaky)
        await asyncio.sleep(5)
        assert (await gains(game, "hero-h1"), await gains(game, "hero-h2")) == ([1], [2])
        assert rows(db, "SELECT * FROM outbox") == []


@on_virtual_time
async def test_a_bounce_that_is_refused_does_not_bounce(db, monkeypatch):
    monkeypatch.setattr(HeroActor, "undo", lambda self, bounced: self.decide(bounced.letter))
    async with game_on(db) as game:
        await game.world.writer.write([letter(1, PayXp(1, "m"), "hero-a", "hero-b")])
        await asyncio.sleep(3)
        assert rows(db, "SELECT * FROM outbox") == rows(db, "SELECT * FROM parked_letters") == []


@on_virtual_time
async def test_a_seat_that_is_noted_after_its_room_has_closed_is_given_up_again(db):
    async with game_on(db) as game:
        await game.new_room(1)
        await game.do("room-r", Leave("p1"))
        await asyncio.sleep(1)
        await game.world.writer.write([letter(99, NoteSeat("r", 1))])
        await asyncio.sleep(3)
        assert len(await game.events("hero-h1", Seated)) == 2
        assert (await read_hero(game.directory, "h1")).rooms == ()


def test_a_senders_order_holds_when_its_time_falls_and_a_farewell_comes_last(database):
    day = 86_400_000
    with database.writing() as connection:
        connection.exec_driver_sql("INSERT INTO seats VALUES ('p1', 'r', 'h1')")
        apply(
            connection,
            [
                letter(1, NoteSeat("r", 1), at=10),
                letter(2, PayXp(2, "m"), at=day),
                letter(3, PayXp(3, "m"), at=30),
                letter(9, ForgetSeat("earlier", 9), sender="room-z", at=5),
            ],
        )
        enter(connection, Damaged("room-r", 4, "spoilt"), at=40)
        mail = outbox.waiting_for(connection, "hero-h1")
    assert [posted.version for posted in mail] == [9, 1, 2, 3, 0]


async def test_an_admin_retries_one_parked_letter_and_drops_another(site, db, monkeypatch):
    async def order(action, version):
        key = {"receiver": stream, "sender": sender, "version": version, "number": 0}
        return await site.call("/v1/staff/letters", {"action": action} | key, ADMIN_TOKEN)

    async def are_parked():
        return len((await staff_get(site, "recovery"))["parked"]) == 3

    player, other, bounces = await site.player(), await site.player(), []
    stream, sender = f"hero-{player.hero_id}", f"hero-{other.hero_id}"
    monkeypatch.setattr(HeroActor, "undo", lambda _, bounced: bounces.append(bounced) or [])
    with monkeypatch.context() as bug, capture_logs():
        bug.setattr(HeroActor, "decide", lambda *_: 1 / 0)
        texts = (PayXp(1, "m"), PayXp(2, "m"), "<img src=x>")
        await site.server.node.world.writer.write(
            [letter(version, text, stream, sender) for version, text in enumerate(texts, 1)]
        )
        await until(are_parked)
    console = Console(site)
    await console.log_in()
    page = (await console.get("/console/recovery")).html
    assert "ZeroDivisionError" in page
    assert "&lt;img src=x&gt;" in page

    assert (await order("retry", 1))[0] == 200
    await player.event("XpGained", amount=1)
    assert (await order("retry", 1))[0] == 404
    assert (await order("drop", 2))[0] == 200
    assert await until(lambda: bounces) == [Bounced(PayXp(2, "m"), stream, "DROPPED")]
    form = {"receiver": stream, "sender": sender, "version": "3", "number": "0"}
    assert (await console.post("/console/recovery/letters", action="drop", **form)).status == 303
    assert (await staff_get(site, "recovery"))["parked"] == []
    audited = rows(db, "SELECT action FROM staff_audit WHERE action LIKE '%letter' ORDER BY id")
    assert audited == [("retry_letter",), ("drop_letter",), ("drop_letter",)]
