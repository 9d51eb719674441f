"""Room and boss as real actors on a real store. On the virtual clock, `sleep` takes no time."""

import asyncio
import itertools

import pytest
from msgspec.structs import replace

from actors.boss import BossActor
from actors.rooms.companion import Written
from actors.runtime.messages import QUARANTINED, Nudge, Read
from actors.runtime.world import Timings
from events.boss import BOSS, BallThrown, BossAnswered, PhaseChanged, Telegraphed
from events.combat import Damaged, Died
from events.hero import XpGained
from events.match import MatchEnded
from events.room import CharacterChanged
from persistence.apps import chosen_app
from persistence.db.writer import Writer
from persistence.errors import Unavailable
from persistence.game.history import history
from persistence.integrity import quarantine
from rules.hero.commands import Advance, GrantXp
from rules.room.commands import Leave, StartMatch
from tests.support.damage import tamper
from tests.support.game import game_on, on_virtual_time
from tests.support.lair import NORCIEL, frail, with_boss
from tests.support.rewind import copy_store
from tests.support.waiting import until

ROOM, NORCIELS = "room-r", "boss-r-1"
# Idle archers shoot a boss that stands this near.
NEAR = replace(NORCIEL.choice, close_px=100, mid_px=120)


def quick(hp):
    content = frail(hp)
    never_dashes = replace(NORCIEL.patterns["dash"], weights={"far": 0})
    patterns = NORCIEL.patterns | {"dash": never_dashes}
    return with_boss(content.boss.roster["norciel"], choice=NEAR, patterns=patterns)


async def begin(game, size=1, base_class="archer"):
    await game.new_room(size, mode="boss", base_class=base_class, xp=5250)
    await game.start()


async def happened(game, kind, stream=NORCIELS):
    """Returns within the tick in which it is committed."""
    seen = asyncio.Event()

    def listen(_stream, _version, commit):
        if commit and any(isinstance(event, kind) for event in commit.events):
            seen.set()

    game.world.feed.subscribe(stream, listen)
    await asyncio.wait_for(seen.wait(), 120)


async def ended(game):
    async with asyncio.timeout(120):
        outcome = None
        while outcome is None:
            await asyncio.sleep(3)
            outcome = (await game.room()).match.outcome
    await asyncio.sleep(3)  # For letters, and the sweep that finds lost ones.
    return outcome


async def story(game):
    """Both streams without their wall times, having checked that they agree."""
    room, boss = await game.commits(ROOM), await game.commits(NORCIELS)
    heard = [(c.t, e.version) for c in room for e in c.events if isinstance(e, BossAnswered)]
    assert heard == [(commit.t, commit.version) for commit in boss]
    told = [(commit.t, event) for commit in (*room, *boss) for event in commit.events]
    # A hero's answer to a letter comes when it comes.
    return [(t, event) for t, event in told if not isinstance(event, CharacterChanged)]


async def rewards(game, hero):
    _, *earned = await game.events(f"hero-{hero}", XpGained)
    return [event.amount for event in earned]


async def undisturbed(db, content):
    async with game_on(db + ".twin", content) as game:
        await begin(game)
        await ended(game)
        return await story(game)


@pytest.mark.parametrize(
    ("kind", "stream"), [(Telegraphed, NORCIELS), (BallThrown, ROOM), (PhaseChanged, NORCIELS)]
)
@on_virtual_time
async def test_a_restart_comes_back_to_the_very_same_fight_under_its_own_content(db, kind, stream):
    content = quick(100)
    async with game_on(db, content) as game:
        await begin(game)
        await happened(game, kind, stream)
    async with game_on(db, with_boss(speed=999, transition_ms=5000)) as game:
        game.connect("p1")
        assert (await game.room()).status == "playing"
        await ended(game)
        assert await story(game) == await undisturbed(db, content)


@pytest.mark.parametrize("after_committing", [False, True])
@on_virtual_time
async def test_failed_writes_leave_both_commits_or_neither_and_everyone_is_paid_once(
    db, monkeypatch, after_committing
):
    content = quick(30)
    expected, write, writes = await undisturbed(db, content), Writer.write, itertools.count()

    async def every_other_fails(writer, changes):
        if next(writes) % 2:
            return await write(writer, changes)
        if after_committing:
            await write(writer, changes)
        raise Unavailable("the connection broke")

    async with game_on(db, content) as game:
        await begin(game)
        monkeypatch.setattr(Writer, "write", every_other_fails)
        assert await ended(game) == "victory"
        assert await story(game) == expected
        assert await rewards(game, "h1") == [300, 500, 1000]


@on_virtual_time
async def test_the_boss_shows_nothing_that_is_not_on_disk(db, monkeypatch):
    async with game_on(db, quick(10_000), timings=Timings(idle_s=1)) as game:
        await begin(game)
        await happened(game, Damaged)
        await asyncio.sleep(0.01)
        write, stalled, go_on = game.world.writer.write, asyncio.Event(), asyncio.Event()

        async def slowly(changes):
            if any(NORCIELS in values for _, values in changes):
                stalled.set()
                await go_on.wait()
            await write(changes)

        monkeypatch.setattr(game.world.writer, "write", slowly)
        await stalled.wait()
        on_disk = len(await game.commits(NORCIELS))
        assert (await game.directory.ask(NORCIELS, Read())).version == on_disk

        await asyncio.sleep(2)
        assert NORCIELS not in game.directory.refs
        go_on.set()
        await asyncio.sleep(1)
        assert (await game.directory.ask(NORCIELS, Read())).version > on_disk
        assert await story(game)


@on_virtual_time
async def test_a_boss_is_not_asked_when_it_is_idle_and_fights_as_if_it_were(db, monkeypatch):
    asked, propose, stories = [], BossActor._propose, []

    async def counting(actor, report):
        asked[-1] += 1
        return await propose(actor, report)

    monkeypatch.setattr(BossActor, "_propose", counting)
    mode = chosen_app().rooms.modes["boss"]
    for companion in (mode.companion, mode.companion._replace(is_idle=lambda *_: False)):
        monkeypatch.setattr(mode, "companion", companion)
        asked.append(0)
        stories.append(await undisturbed(f"{db}-{len(asked)}", quick(100)))
    assert stories[0] == stories[1]
    assert asked[0] < asked[1] / 2


@on_virtual_time
async def test_a_boss_that_fails_or_never_hears_of_its_commits_catches_up(db, monkeypatch):
    content = quick(30)
    expected, handle, calls = await undisturbed(db, content), BossActor.handle, itertools.count()

    async def unreliably(actor, message):
        if next(calls) == 20:
            raise RuntimeError("a bug")
        return None if isinstance(message, Written) else await handle(actor, message)

    monkeypatch.setattr(BossActor, "handle", unreliably)
    async with game_on(db, content) as game:
        await begin(game)
        await ended(game)
        assert await story(game) == expected


@pytest.mark.parametrize(
    "harm",
    [
        ["UPDATE commits SET at = 0 WHERE stream = 'boss-r-1' AND version = 2"],
        [f"DELETE FROM {table} WHERE stream = 'boss-r-1'" for table in ("commits", "heads")],
    ],
)
@on_virtual_time
async def test_a_damaged_boss_is_quarantined_alone_and_its_players_retry(db, harm):
    async with game_on(db, quick(100)) as game:
        await begin(game)
        await happened(game, PhaseChanged)
        await asyncio.sleep(0.01)
        for statement in harm:
            await game.world.database.write(tamper, statement)
        game.directory.tell(NORCIELS, Nudge.RELOAD)

        assert await ended(game) == "abandoned"
        assert await game.directory.ask(NORCIELS, Read()) == QUARANTINED
        assert await game.world.database.read(quarantine.count) == 1
        await game.start()
        assert await ended(game) == "victory"
        assert await rewards(game, "h1") == [300, 500, 1000]


@on_virtual_time
async def test_a_boss_that_learns_first_that_the_store_went_back_is_not_damaged(db):
    async with game_on(db, quick(100), timings=Timings(sweep_s=3600)) as game:
        await begin(game)
        await asyncio.sleep(0.2)
        copy_store(db, f"{db}.standby")
        await happened(game, PhaseChanged)
        await asyncio.sleep(0.01)
        copy_store(f"{db}.standby", db)
        game.directory.tell(NORCIELS, Nudge.RELOAD)

        assert await ended(game) == "victory"
        assert await game.world.database.read(quarantine.count) == 0


@on_virtual_time
async def test_lethal_hits_on_one_tick_and_a_stop_pay_everyone_once_even_if_away(db):
    async with game_on(db, quick(1)) as game:
        await begin(game, size=4, base_class="mage")
        await happened(game, PhaseChanged)
        game.disconnect("p4")
        await happened(game, MatchEnded, ROOM)
    async with game_on(db) as game:
        assert await ended(game) == "victory"
        assert len(await game.events(NORCIELS, Died)) == 1
        for hero in ("h1", "h2", "h3", "h4"):
            assert await rewards(game, hero) == [300, 500, 1000]


@on_virtual_time
async def test_the_host_leaves_in_a_phase_change_and_the_heir_fights_on(db):
    async with game_on(db, quick(1), timings=Timings(idle_s=1)) as game:
        await begin(game, size=2)
        await happened(game, PhaseChanged)
        assert (await game.do(ROOM, Leave("p1"))).host_id == "p2"

        assert await ended(game) == "victory"
        assert (await rewards(game, "h1"), await rewards(game, "h2")) == ([300], [300, 500, 1000])
        assert (await game.directory.send(ROOM, StartMatch("p1", 1))).code == "FORBIDDEN"
        await game.start("p2")
        await game.do(ROOM, Leave("p2"))
        await asyncio.sleep(3)
        assert game.directory.refs == {}


async def test_hero_room_and_boss_message_each_other_at_once(either_db):
    async with game_on(either_db, quick(1)) as game:
        await begin(game, size=4)
        heroes = [f"hero-h{n}" for n in range(1, 5)]
        await asyncio.gather(
            happened(game, PhaseChanged),
            *(game.do(hero, Advance(f"p{hero[-1]}", "ranger")) for hero in heroes),
            *(game.do(hero, GrantXp(900)) for hero in heroes * 10),
            *(game.directory.ask(stream, Read()) for stream in [ROOM, NORCIELS] * 20),
        )

        async def all_have_heard():
            seats = (await game.room()).seats
            return all(seat.character.xp == 5250 + 9000 + 300 for seat in seats)

        await until(all_have_heard)
        assert {body.build.kind for body in (await game.room()).match.team("heroes")} == {"ranger"}


@on_virtual_time
async def test_a_heros_history_has_what_the_boss_recorded_of_that_hero_alone(db):
    async with game_on(db, quick(100)) as game:
        await begin(game, size=2)
        await ended(game)
        records = await game.world.database.read(lambda db: list(history(db, "h1")))
        blows = await game.events(NORCIELS, Damaged)

    from_boss = [record.event for record in records if record.stream == NORCIELS]
    mine = [blow for blow in blows if (blow.source, blow.target) == ("h1", BOSS)]
    assert [event for event in from_boss if isinstance(event, Damaged)] == mine != blows
    assert [event.phase for event in from_boss if isinstance(event, PhaseChanged)] == [2, 3]
    clock = [record.t for record in records if record.t is not None]
    assert clock == sorted(clock)
