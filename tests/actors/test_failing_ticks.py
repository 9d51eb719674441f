"""A bug in a tick ends its match, and nothing else. On the virtual clock, `sleep` is instant."""

import asyncio
import itertools

import pytest
from structlog.testing import capture_logs

from actors.boss import BossActor
from actors.room import TICK_TRIES
from actors.runtime.messages import QUARANTINED
from events.combat import Steered
from events.hero import XpGained
from events.match import MatchEnded, XpAwarded
from events.survivor import RunXpGained
from persistence.db.writer import Writer
from persistence.errors import Unavailable
from persistence.integrity import quarantine
from persistence.rooms import lobby
from rules import match as matches
from rules.boss import decisions as boss_decisions
from rules.combat.numbers import percent
from rules.match.commands import Input
from rules.match.modes import MODES
from rules.room.inputs import Press
from sagwan.game import app
from tests.support.game import game_on, on_virtual_time

ROOM = "room-r"


@pytest.fixture(autouse=True)
def logs():
    """Also spares the time that the default logger takes to draw a traceback."""
    with capture_logs() as lines:
        yield lines


def break_when(monkeypatch, owner, name, condition=lambda *_: True):
    """Returns a list of the calls that raised."""
    sound, raised = getattr(owner, name), []

    def broken(*arguments):
        if condition(*arguments):
            raised.append(arguments)
            raise RuntimeError("a bug")
        return sound(*arguments)

    monkeypatch.setattr(owner, name, broken)
    return raised


async def begin(game, mode="arena", size=1):
    await game.new_room(size, mode=mode, base_class="mage", xp=5250)
    await game.start()


async def outcome_after(game, seconds):
    await asyncio.sleep(seconds)
    return (await game.room()).match.outcome


async def play_until(game, kind):
    async with asyncio.timeout(120):
        while not await game.events(ROOM, kind):  # noqa: ASYNC110
            await asyncio.sleep(1)


@pytest.mark.parametrize("mode", MODES)
@on_virtual_time
async def test_a_tick_that_always_raises_ends_its_match_and_the_room_plays_another(
    db, monkeypatch, logs, mode
):
    async with game_on(db) as game:
        # In the arena, no tick before this one has made a commit.
        raised = break_when(monkeypatch, MODES[mode], "tick", lambda scene, _: scene.t == 900)
        await begin(game, mode)
        assert await outcome_after(game, 3) == "abandoned"
        assert len(raised) == TICK_TRIES
        (told,) = (line for line in logs if "abandoning" in line["event"])
        assert (told["log_level"], told["match"]) == ("error", "r-1")

        await game.start()
        assert await outcome_after(game, 3) == "abandoned"
        assert len(raised) == 2 * TICK_TRIES

        monkeypatch.undo()
        await game.start()
        assert await outcome_after(game, 3) is None
        assert await game.world.database.read(quarantine.count) == 0


@pytest.mark.parametrize(
    ("mode", "owner", "name", "condition"),
    [
        ("boss", boss_decisions, "decide", lambda _, report, __: report.t > 500),
        ("boss", BossActor, "handle", lambda *_: True),
        ("boss", BossActor, "draft", lambda *_: True),
        (
            "boss",
            app.rooms.modes["boss"],
            "fold",
            lambda _, events, t: t and MatchEnded not in map(type, events),
        ),
        ("arena", MODES["arena"], "evolve", lambda _, e, t: t and not isinstance(e, MatchEnded)),
    ],
)
@on_virtual_time
async def test_so_does_a_bug_in_the_boss_or_in_a_fold(
    db, monkeypatch, mode, owner, name, condition
):
    async with game_on(db) as game:
        break_when(monkeypatch, owner, name, condition)
        await begin(game, mode)
        assert await outcome_after(game, 5) == "abandoned"
        assert await game.world.database.read(quarantine.count) == 0


@on_virtual_time
async def test_so_does_a_bug_in_freeing_the_seat_of_a_player_who_stayed_away(db, monkeypatch):
    async with game_on(db) as game:
        await begin(game, size=2)
        break_when(monkeypatch, matches, "remove_hero")
        monkeypatch.setattr(MODES["arena"], "tick", lambda *_: None)
        game.disconnect("p2")
        assert await outcome_after(game, 65) == "abandoned"
        assert [seat.player_id for seat in (await game.room()).seats] == ["p1"]


@pytest.mark.parametrize("ending_is_broken_too", [False, True])
@on_virtual_time
async def test_a_cleared_wave_stays_paid(db, monkeypatch, ending_is_broken_too):
    async with game_on(db) as game:
        await begin(game)
        await play_until(game, XpAwarded)
        break_when(monkeypatch, MODES["arena"], "tick")
        if ending_is_broken_too:
            break_when(monkeypatch, matches, "break_off")

        assert await outcome_after(game, 3) == "abandoned"
        (award,) = await game.events(ROOM, XpAwarded)
        assert (await game.character("h1")).xp == 5250 + award.amount


@on_virtual_time
async def test_a_run_pays_for_the_kills_since_its_last_level(db, monkeypatch):
    async with game_on(db) as game:
        await begin(game, "survivor")
        await play_until(game, RunXpGained)
        break_when(monkeypatch, MODES["survivor"], "tick")
        assert await game.events(ROOM, XpAwarded) == []

        assert await outcome_after(game, 3) == "abandoned"
        share = game.world.content.survivor.growth.class_xp_pct
        earned = percent((await game.room()).match.progress.total_xp, share)
        _, paid = await game.events("hero-h1", XpGained)
        assert paid.amount == earned > 0


@on_virtual_time
async def test_a_match_that_cannot_even_be_ended_lets_its_players_go(db, monkeypatch):
    async with game_on(db) as game:
        await begin(game)
        break_when(monkeypatch, MODES["arena"], "evolve", lambda _, __, t: t > 0)
        await asyncio.sleep(5)
        assert await game.room() == QUARANTINED
        assert await game.world.database.read(lobby.room_of, "p1") is None


@on_virtual_time
async def test_a_held_input_that_raises_is_dropped_and_the_others_play_on(db, monkeypatch):
    async with game_on(db) as game:
        await begin(game, size=2)
        raised = break_when(monkeypatch, MODES["arena"], "tick", lambda _, inputs: "h1" in inputs)
        for _ in range(2 * TICK_TRIES):  # As often as a connection repeats a held direction.
            game.directory.tell(ROOM, Press("p1", Input(move=(1, 0))))
            await asyncio.sleep(0.5)
            game.directory.tell(ROOM, Press("p2", Input(move=(0, 1))))
            await asyncio.sleep(0.5)

        room = await game.room()
        assert (room.status, len(raised)) == ("playing", 2 * TICK_TRIES)
        assert room.t > 7000
        assert [event.body for event in await game.events(ROOM, Steered)] == ["h2"]


@on_virtual_time
async def test_a_flood_of_such_inputs_does_not_freeze_the_match(db, monkeypatch):
    async with game_on(db) as game:
        await begin(game)
        break_when(monkeypatch, MODES["arena"], "tick", lambda _, inputs: inputs)
        for _ in range(50):
            game.directory.tell(ROOM, Press("p1", Input(parry=True)))
            await asyncio.sleep(0.02)
        assert await outcome_after(game, 0) == "abandoned"


@on_virtual_time
async def test_ticks_that_pass_at_their_last_try_change_nothing(db, monkeypatch):
    async def story(path):
        async with game_on(path) as game:
            await begin(game)
            await asyncio.sleep(15)
            return [(c.t, c.events) for c in await game.commits(ROOM) if c.t and c.t <= 4000]

    expected, calls = await story(db + ".twin"), itertools.count(1)
    raised = break_when(
        monkeypatch,
        MODES["arena"],
        "tick",
        lambda scene, _: scene.t % 500 == 0 and next(calls) % TICK_TRIES,
    )
    assert await story(db) == expected != []
    assert len(raised) > 5 * TICK_TRIES


@pytest.mark.parametrize("mode", ["arena", "boss"])
@pytest.mark.parametrize("error", [Unavailable, PermissionError])
@on_virtual_time
async def test_a_store_that_is_down_ends_no_match(db, monkeypatch, mode, error):
    async def fail(*_):
        raise error("the store is down")

    async with game_on(db) as game:
        await begin(game, mode)
        await asyncio.sleep(2)
        stood_at = (await game.room()).t
        monkeypatch.setattr(Writer, "write", fail)
        await asyncio.sleep(20)
        monkeypatch.undo()

        assert await outcome_after(game, 5) is None
        assert (await game.room()).t > stood_at


@on_virtual_time
async def test_nor_does_a_boss_that_cannot_read_the_store(db, monkeypatch):
    async def fail(*_):
        raise Unavailable("the store is down")

    async with game_on(db) as game:
        monkeypatch.setattr(BossActor, "on_loaded", fail)
        await begin(game, "boss")
        assert await outcome_after(game, 20) is None
        monkeypatch.undo()
        assert await outcome_after(game, 5) is None
        assert await game.commits("boss-r-1")
