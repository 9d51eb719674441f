"""The host under failures and races. On the virtual clock, `sleep` takes no real time."""

import asyncio
import gc
import threading
from inspect import getclosurevars

import pykka
import pytest
from structlog.testing import capture_logs

from actors.hero import HeroActor, read_hero
from actors.runtime.messages import QUARANTINED, UNAVAILABLE, Accepted, Nudge
from actors.runtime.receipts import send_once
from actors.runtime.world import Timings
from events.hero import XpGained
from events.letters import PayXp
from persistence.db.writer import Writer
from persistence.errors import Unavailable
from persistence.integrity import quarantine
from persistence.mail import outbox
from persistence.projector.folding import Folding
from persistence.projector.running import caught_up
from persistence.rooms import lobby
from persistence.streams import log
from persistence.streams.rows import Cause
from rules.hero.commands import CreateHero, GrantXp, SpendSp
from tests.support.damage import tamper
from tests.support.game import game_on, on_virtual_time
from tests.support.waiting import until


def fail_next_write(game, monkeypatch, *, after_committing):
    async def once(changes):
        monkeypatch.undo()
        if after_committing:
            await game.world.writer.write(changes)
        raise Unavailable("the connection broke")

    monkeypatch.setattr(game.world.writer, "write", once)


async def test_nobody_hears_of_a_commit_before_it_is_on_disk(either_db):
    async with game_on(either_db) as game:
        stored = []

        def look(stream, version, commit):
            with game.world.database.reading() as connection:
                stored.append((version, len(log.read(connection, stream, 0))))

        game.world.feed.subscribe("hero-h1", look)
        await game.new_hero(xp=1)
    assert stored == [(0, 0), (1, 1), (2, 2)]


@on_virtual_time
async def test_a_hundred_first_commands_race_to_one_cold_actor_with_one_timer(db):
    async with game_on(db) as game:
        await game.new_hero()
        await asyncio.sleep(61)
        assert game.directory.refs == {}
        await asyncio.gather(*(game.do("hero-h1", GrantXp(1)) for _ in range(100)))

        assert (await game.character("h1")).xp == 100
        (ref,) = pykka.ActorRegistry.get_by_class(HeroActor)
        timers = [t for t in asyncio.get_running_loop()._scheduled if not t.cancelled()]
        # The virtual loop wraps each callback.
        callbacks = [getclosurevars(timer._callback).nonlocals["callback"] for timer in timers]
        owners = [getattr(callback, "__self__", None) for callback in callbacks]
        assert owners.count(ref._actor_weakref()) == 1


@on_virtual_time
async def test_a_full_mailbox_answers_unavailable_and_loses_nothing_that_it_accepted(db):
    async with game_on(db) as game:
        await game.new_hero()
        sends = (game.directory.send("hero-h1", GrantXp(1)) for _ in range(300))
        outcomes = await asyncio.gather(*sends)
        assert outcomes.count(UNAVAILABLE) == 300 - HeroActor.mailbox_limit
        assert (await game.character("h1")).xp == HeroActor.mailbox_limit


@on_virtual_time
async def test_a_caller_waits_ten_seconds_at_most(db, monkeypatch):
    async with game_on(db) as game:
        await game.new_hero()
        loop = asyncio.get_running_loop()
        stuck = loop.create_future()
        monkeypatch.setattr(Writer, "write", lambda *_: stuck)
        assert await game.directory.send("hero-h1", GrantXp(1)) == UNAVAILABLE
        assert loop.time() == pytest.approx(10)
        stuck.set_exception(Unavailable("gone"))


@on_virtual_time
async def test_a_handler_that_raises_is_logged_with_its_stream_and_the_state_is_reloaded(
    db, monkeypatch
):
    def corrupt_and_raise(actor, _command):
        actor.journal.state = None
        raise RuntimeError("a bug")

    async with game_on(db) as game:
        hero = await game.new_hero(xp=50)
        with monkeypatch.context() as patch, capture_logs() as logs:
            patch.setattr(HeroActor, "decide", corrupt_and_raise)
            outcome = await game.directory.send("hero-h1", GrantXp(1), Cause("staff:a", "c7"))
        assert outcome == UNAVAILABLE
        assert [(e["log_level"], e["stream"], e["command_id"]) for e in logs] == [
            ("error", "hero-h1", "c7")
        ]
        assert await read_hero(game.directory, "h1") == hero


@pytest.mark.parametrize("after_committing", [False, True])
@on_virtual_time
async def test_a_commit_of_unknown_result_takes_effect_once_when_resent(
    either_db, monkeypatch, after_committing
):
    async with game_on(either_db) as game:
        await game.new_hero(xp=150)
        heard = []
        game.world.feed.subscribe("hero-h1", lambda _, version, __: heard.append(version))
        command = ("hero-h1", SpendSp("p1", "hp", 1), Cause("player:p1", "c", b"body"))
        fail_next_write(game, monkeypatch, after_committing=after_committing)

        assert await send_once(game.directory, *command) == UNAVAILABLE
        outcome = await send_once(game.directory, *command)

        assert outcome.state.character == await game.character("h1")
        assert (outcome.state.character.sp, heard[-1]) == (1, 3)


async def test_commands_that_race_an_idle_stop_are_all_accepted_once(either_db):
    async with game_on(either_db, timings=Timings(idle_s=0)) as game:
        await game.new_hero()
        actors = set()

        async def keep_granting(turns_between):
            for _ in range(15):
                await game.do("hero-h1", GrantXp(1))
                for _ in range(turns_between):
                    await asyncio.sleep(0)
                    actors.add(game.directory.refs.get("hero-h1"))

        for turns in range(1, 4):
            await asyncio.gather(keep_granting(turns), keep_granting(turns + 40))
        assert (await game.character("h1")).xp == 90
        assert None in actors


async def test_commands_that_race_a_shutdown_are_finished_or_may_be_retried(either_db):
    async with game_on(either_db) as game:
        await game.new_hero()
        sends = [game.directory.send("hero-h1", GrantXp(1)) for _ in range(20)]
        outcomes = await asyncio.gather(*sends[:10], game.directory.stop(), *sends[10:])
        assert all(isinstance(outcome, Accepted) for outcome in outcomes[:10])
        assert outcomes[11:] == [UNAVAILABLE] * 10
        assert len(await game.events("hero-h1", XpGained)) == 10


async def test_ten_thousand_heroes_come_and_go_and_leave_nothing_behind(db):
    def foldings():
        return [one for one in gc.get_objects() if type(one) is Folding]

    of_other_tests = foldings()
    async with game_on(db, timings=Timings(idle_s=0.05)) as game:

        async def come_and_go(first, count):
            for start in range(first, first + count, 500):
                ids = [f"h{number}" for number in range(start, start + 500)]
                await asyncio.gather(
                    *(game.do(f"hero-{i}", CreateHero(i, "p", "mage")) for i in ids)
                )
            await until(lambda: not pykka.ActorRegistry.get_by_class(HeroActor))
            await caught_up(game.world.database)
            # The projector keeps a round's streams until its next round.
            await until(lambda: len(foldings()) == len(of_other_tests), every_s=0.1)
            gc.collect()
            return threading.active_count(), len(gc.get_objects())

        threads, objects = await come_and_go(0, 1000)
        threads_after, objects_after = await come_and_go(1000, 10_000)
        assert game.directory.refs == {}
        assert threads_after == threads
        assert objects_after - objects < 5000


@on_virtual_time
async def test_asking_after_a_stream_that_does_not_exist_keeps_no_actor(db):
    async with game_on(db) as game:
        assert (await read_hero(game.directory, "nobody")).code == "NOT_FOUND"
        assert game.directory.refs == {}


@on_virtual_time
async def test_damage_quarantines_its_hero_alone_whose_letters_wait(either_db):
    async with game_on(either_db) as game:
        for _ in range(2):
            await game.new_hero()
        await game.world.database.write(
            tamper, "UPDATE commits SET at = 0 WHERE stream = 'hero-h1'"
        )
        await asyncio.sleep(61)
        sender = (await game.commits("hero-h2"))[0]
        letters = [outbox.post(sender, 0, f"hero-{hero}", PayXp(7, "m")) for hero in ("h1", "h2")]
        await game.world.writer.write(letters)
        await asyncio.sleep(5)

        assert await game.directory.send("hero-h1", GrantXp(1)) == QUARANTINED
        assert (await game.character("h2")).xp == 7
        with game.world.database.reading() as connection:
            assert "hash" in quarantine.finding(connection, "hero-h1").problem
            assert len(outbox.waiting_for(connection, "hero-h1")) == 1
            assert outbox.receivers(connection) == {}


@on_virtual_time
async def test_quarantining_a_room_frees_its_seats(either_db):
    async with game_on(either_db) as game:
        await game.new_room(2)
        await game.world.database.write(tamper, "UPDATE commits SET at = 0 WHERE stream = 'room-r'")
        game.directory.tell("room-r", Nudge.RELOAD)
        assert await game.room() == QUARANTINED
        with game.world.database.reading() as connection:
            assert (lobby.room_of(connection, "p2"), lobby.all_rooms(connection)) == (None, [])


@pytest.mark.parametrize("after_committing", [False, True])
@on_virtual_time
async def test_letters_arrive_once_and_in_order_whatever_becomes_of_a_write(
    either_db, monkeypatch, after_committing
):
    async with game_on(either_db) as game:
        for _ in range(2):
            await game.new_hero()
        sender, amounts = (await game.commits("hero-h2"))[0], list(range(1, 101))
        letters = [outbox.post(sender, n, "hero-h1", PayXp(n, "m")) for n in amounts]
        await game.world.writer.write([*letters, outbox.post(sender, 0, "hero-x", PayXp(1, "m"))])
        fail_next_write(game, monkeypatch, after_committing=after_committing)
        await asyncio.sleep(3)

        assert [gain.amount for gain in await game.events("hero-h1", XpGained)] == amounts
        assert await game.world.database.read(outbox.receivers) == {}


@on_virtual_time
async def test_an_actor_waits_for_the_one_that_did_not_stop_in_time(db, monkeypatch):
    async with game_on(db) as game:
        await game.new_hero()
        disk, write = asyncio.Event(), game.world.writer.write

        async def slowly(changes):
            await disk.wait()
            await write(changes)

        monkeypatch.setattr(game.world.writer, "write", slowly)
        granting = asyncio.create_task(game.do("hero-h1", GrantXp(5)))
        await asyncio.sleep(0.1)
        await game.directory._stop_actors(["hero-h1"], within_s=1)  # As at a handover.
        reading = asyncio.create_task(game.character("h1"))
        await asyncio.sleep(1)
        disk.set()
        await granting
        assert (await reading).xp == (await game.character("h1")).xp == 5
        assert game.directory.stopping == {}
