"""A refusal is final, wherever an earlier copy of its command may be waiting."""

import asyncio
from contextlib import AsyncExitStack

import psycopg
import pytest

from actors.cluster.nats_bus import NatsBus
from actors.hero import HeroActor, read_hero
from actors.runtime.ids import Ids
from actors.runtime.messages import UNAVAILABLE
from actors.runtime.receipts import send_once
from actors.runtime.world import Timings
from gateway.caller import Caller
from persistence.db import settings
from persistence.db.database import Access, Database
from persistence.nodes import leases, withdrawals
from persistence.streams.rows import Cause
from rules.hero.commands import SpendSp, TakeBackXp
from rules.hero.refusals import NOT_YOUR_HERO
from tests.actors.cluster.nodes import SHARING_NODES, far_player
from tests.faults.test_late_commit import HOLD_COMMITS
from tests.support.servers import starter
from tests.support.waiting import until

WAITING_FOR_LOCKS = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"

pytestmark = SHARING_NODES


@pytest.fixture(scope="module")
def pair_settings():
    """No wait and no term runs out, so that only the refusal can stop a copy."""
    return {"timings": Timings(lease_s=600, reply_s=600)}


@pytest.fixture(autouse=True)
def _patient_peers(monkeypatch):
    monkeypatch.setattr("actors.cluster.directory.PEER_REPLY_S", 3600)


class Delay:
    """NATS holds up a message with this word, and all that its node says after it."""

    def __init__(self, monkeypatch, word):
        self.held, self._publish, self._word = [], NatsBus.publish, word
        monkeypatch.setattr(NatsBus, "publish", lambda *call: self._pass_or_hold(*call))

    def _pass_or_hold(self, bus, subject, message):
        if self._word and (self.held[0][0] is bus if self.held else self._word in message):
            self.held.append((bus, subject, message))
        else:
            self._publish(bus, subject, message)

    def end(self):
        self._word = None
        for call in self.held:
            self._publish(*call)


def let_next_id_belong_to(owner, maker, kind, monkeypatch):
    owns, ids = owner.server.node.directory.owns, maker.server.node.world.ids
    chosen = next(id for id in iter(Ids().new, None) if owns(f"{kind}-{id}"))
    monkeypatch.setattr(ids, "new", lambda: chosen)
    return chosen


async def broke_player(site):
    mina = await far_player(site)
    await mina.ok("spend_sp", heroId=mina.hero_id, stat="hp", points=14)
    return mina, {"id": "late", "heroId": mina.hero_id, "stat": "hp", "points": 1}


async def test_a_copy_in_nats_does_nothing_once_its_resend_was_refused(pair, monkeypatch):
    mina, spend = await broke_player(pair[0])
    delay = Delay(monkeypatch, b"SpendSp")
    await mina.send("spend_sp", **spend)
    await until(lambda: delay.held)

    mina = await pair[1].connect(mina)
    assert await mina.refused("spend_sp", **spend) == "NOT_ENOUGH_SP"
    await mina.ok("reset_sp", heroId=mina.hero_id)
    delay.end()

    # This read follows the copy through NATS and the mailbox.
    assert (await read_hero(pair[0].server.node.directory, mina.hero_id)).character.sp == 14
    assert (await mina.ok("spend_sp", **spend))["sp"] == 13, "a refusal is not remembered"


async def test_nor_does_one_for_another_stream_whose_resend_the_gateway_refused(pair, monkeypatch):
    mina = await far_player(pair[0])
    create = {"id": "late", "heroId": mina.hero_id, "mode": "arena"}
    late_id = let_next_id_belong_to(pair[1], pair[0], "room", monkeypatch)
    delay = Delay(monkeypatch, b"OpenRoom")
    await mina.send("create_room", **create)
    await until(lambda: delay.held)

    mina = await pair[1].connect(mina)
    let_next_id_belong_to(pair[1], pair[1], "room", monkeypatch)
    room = await mina.ok("create_room", heroId=mina.hero_id, mode="arena")
    assert await mina.refused("create_room", **create) == "ALREADY_IN_ROOM"
    await mina.ok("leave_room", roomId=room["id"])
    delay.end()

    assert (await pair[0].server.node.directory.room(late_id)).code == "NOT_FOUND"


async def test_nor_does_one_in_a_mailbox_whose_resend_came_on_the_same_connection(
    pair, monkeypatch
):
    async def slowly(actor, command, *rest):
        if isinstance(command, SpendSp):
            await go_on.wait()
        return await execute(actor, command, *rest)

    async def refuse(*_):
        return NOT_YOUR_HERO

    mina, execute, go_on = await far_player(pair[0]), HeroActor.execute, asyncio.Event()
    spend = {"id": "late", "heroId": mina.hero_id, "stat": "hp", "points": 1}
    assert await mina.refused("spend_sp", **spend | {"points": 99}) == "NOT_ENOUGH_SP"
    monkeypatch.setattr(HeroActor, "execute", slowly)
    with monkeypatch.context() as patch:
        patch.setattr("actors.cluster.directory.PEER_REPLY_S", 0.05)
        assert await mina.refused("spend_sp", **spend) == "UNAVAILABLE"
        patch.setattr(Caller, "send", refuse)
        assert await mina.refused("spend_sp", **spend) == NOT_YOUR_HERO.code
    go_on.set()

    assert (await mina.ok("get_hero", heroId=mina.hero_id))["sp"] == 14


async def test_a_refusal_waits_for_a_copy_that_is_being_committed_and_turns_into_its_ack(
    pair, shared_store, monkeypatch
):
    mina, create = await pair[0].connect(), {"id": "late", "name": "Mina", "class": "mage"}
    late_id = let_next_id_belong_to(pair[0], pair[0], "hero", monkeypatch)
    with psycopg.connect(shared_store, autocommit=True) as admin:
        admin.execute(HOLD_COMMITS)
        await mina.send("create_hero", **create)
        await until(lambda: admin.execute(WAITING_FOR_LOCKS).fetchone() == (1,))
        mina = await pair[1].connect(mina)
        monkeypatch.setattr("gateway.game.commands.MAX_HEROES", 0)
        await mina.send("create_hero", **create)
        await until(lambda: admin.execute(WAITING_FOR_LOCKS).fetchone() == (2,))

    assert (await mina.reply("late"))["hero"]["id"] == late_id


async def test_a_copy_that_is_read_late_from_an_old_connection_ends_that_connection(
    pair, monkeypatch
):
    old, spend = await broke_player(pair[0])
    monkeypatch.setattr(pair[0].server.node.world.presence, "_replace", lambda *_: None)
    mina = await pair[1].connect(old)
    assert await mina.refused("spend_sp", **spend) == "NOT_ENOUGH_SP"
    await mina.ok("reset_sp", heroId=mina.hero_id)

    assert await old.refused("spend_sp", **spend) == "UNAVAILABLE"

    await old.closed()
    assert (await mina.ok("get_hero", heroId=mina.hero_id))["sp"] == 14


@pytest.mark.parametrize(("slow", "bound"), [(0, "_asked_at"), (1, "_adopted_at")])
async def test_a_slow_renewal_does_not_make_a_new_connection_look_old(
    pair, monkeypatch, slow, bound
):
    """A node knows the database's clock only to within the time that its last renewal took."""

    async def time_out(*_):
        return UNAVAILABLE

    ownership = pair[slow].server.lease_keeper._ownership
    monkeypatch.setattr(ownership, bound, getattr(ownership, bound) + (5 if slow else -5))
    mina, spend = await broke_player(pair[0])
    assert await mina.refused("spend_sp", **spend) == "NOT_ENOUGH_SP"
    with monkeypatch.context() as patch:
        patch.setattr(Caller, "send", time_out)
        assert await mina.refused("spend_sp", **spend) == "UNAVAILABLE"
    assert await mina.refused("spend_sp", **spend) == "NOT_ENOUGH_SP"

    mina = await pair[1].connect(mina)

    assert await mina.refused("spend_sp", **spend) == "NOT_ENOUGH_SP"
    await mina.ok("reset_sp", heroId=mina.hero_id)


async def test_a_staff_command_stays_refused_though_its_partition_changes_owner(pair, monkeypatch):
    def take_back(site):
        cause = Cause("staff:kim", "late")
        return send_once(
            site.server.node.directory, f"hero-{mina.hero_id}", TakeBackXp(6000), cause
        )

    mina = await far_player(pair[0])
    delay = Delay(monkeypatch, b"TakeBackXp")
    first = asyncio.create_task(take_back(pair[0]))
    await until(lambda: delay.held)
    assert not (await take_back(pair[1])).retryable
    await pair[1].grant(mina.hero_id, 1000)

    # The old owner sends the copy back, and the first node then carries it out itself.
    with monkeypatch.context() as patch:
        patch.setattr(pair[0].server.node.directory, "stop_waiting_for_the_departed", lambda _: 0)
        patch.setattr(owner := pair[1].server.lease_keeper, "_take_turn", owner._step_down)
        await owner._step_down()
        await until(lambda: pair[0].server.node.directory.owns(f"hero-{mina.hero_id}"))
        delay.end()
        assert await first == UNAVAILABLE
    owner._look_again.set()  # Its next turn is a minute away.

    assert (await read_hero(pair[0].server.node.directory, mina.hero_id)).character.xp == 6250


async def test_only_a_connections_first_refusal_writes_and_none_on_a_lone_server(
    pair, db, monkeypatch
):
    def counted(*arguments):
        written.append(arguments[1])
        return withdraw(*arguments)

    written, withdraw = [], withdrawals.withdraw
    monkeypatch.setattr(withdrawals, "withdraw", counted)
    async with AsyncExitStack() as stack:
        players = [await site.player() for site in (pair[0], await starter(stack, db)())]
        for player in players * 5:
            spend = {"heroId": player.hero_id, "stat": "hp", "points": 1}
            assert await player.refused("spend_sp", **spend) == "NOT_ENOUGH_SP"

    assert written == [f"player:{players[0].id}"]


async def test_a_withdrawal_is_forgotten_when_it_is_old_or_from_the_future(store):
    with Database(store, Access.WRITE) as database, database.writing() as connection:
        now = leases.database_clock(connection)
        stamps = {"old": now - withdrawals.KEPT_MS - 1, "recent": now, "ahead": now + 86_400_000}
        for sender, stamp in stamps.items():
            assert withdrawals.withdraw(connection, sender, 0, stamp)

        withdrawals.forget_old(connection, leases.database_clock)

        held = [name for name in stamps if not withdrawals.withdraw(connection, name, 0, 1)]
        assert held == ["recent"]
        assert settings.get(connection, "store_id")
