"""Rooms that tick in groups."""

import asyncio
from collections import Counter
from itertools import pairwise

import pytest

from actors.rooms.ticker import (
    CATCH_UP_S,
    GROUP_SIZE,
    RECENT_TICKS,
    SLOW_GROUP_SIZE,
    TICK_S,
    TIMER_SLACK_S,
    Ticker,
    TickGroups,
)
from actors.runtime.messages import Nudge
from tests.support.game import game_on, on_virtual_time

QUICK, SLOW = [0.0002] * RECENT_TICKS, [0.00035] * RECENT_TICKS
"""What each room takes, tick by tick."""


def started(groups, now):
    ticker = Ticker(groups)
    ticker.start(now)
    return ticker


def phase_of(ticker):
    return round(ticker.next_at % TICK_S, 6)


def test_rooms_fill_one_group_after_another_and_the_groups_keep_apart():
    groups = TickGroups()
    tickers = [started(groups, 100.01 + number * 0.0137) for number in range(4 * GROUP_SIZE)]
    sizes = Counter(map(phase_of, tickers))
    assert list(sizes.values()) == [GROUP_SIZE] * 4
    assert min(later - earlier for earlier, later in pairwise(sorted(sizes))) > TICK_S / 5


@pytest.mark.parametrize(
    ("rooms", "stall_s", "paces_s", "joins"),
    [
        (SLOW_GROUP_SIZE, 0, QUICK, True),
        (SLOW_GROUP_SIZE, 0.03, QUICK, True),
        (SLOW_GROUP_SIZE, 0, SLOW[1:], True),
        (SLOW_GROUP_SIZE, 0, QUICK + SLOW[1:], True),
        (SLOW_GROUP_SIZE, 0, QUICK + SLOW, False),
        (SLOW_GROUP_SIZE, -TIMER_SLACK_S / 2, SLOW, False),
        (SLOW_GROUP_SIZE - 1, 0, [0.002] * RECENT_TICKS, True),
    ],
)
def test_a_group_whose_rooms_are_slow_takes_fewer(rooms, stall_s, paces_s, joins):
    groups = TickGroups()
    tickers = [started(groups, 100.01) for _ in range(rooms)]
    for each_s in paces_s:
        began_at = tickers[0].next_at + stall_s
        for number, ticker in enumerate(tickers):
            assert ticker.take(began_at + number * each_s) is not None
    assert (phase_of(started(groups, 101)) == phase_of(tickers[0])) == joins


def test_a_first_tick_is_at_most_one_tick_away():
    groups = TickGroups()
    for number in range(3 * GROUP_SIZE):
        now = 100 + number * 0.0137
        assert now < started(groups, now).next_at <= now + TICK_S + 1e-9


def test_a_room_takes_the_place_that_another_left():
    groups = TickGroups()
    first, *_ = [started(groups, 100.01) for _ in range(GROUP_SIZE + 1)]
    phase = phase_of(first)
    first.stop()
    assert phase_of(started(groups, 200.033)) == phase


def test_a_late_room_catches_up_and_a_very_late_one_rejoins_its_group():
    ticker = started(TickGroups(), 100.01)
    due, phase = ticker.next_at, phase_of(ticker)
    assert ticker.take(due - 0.01) is None
    assert ticker.take(due + 0.12) == pytest.approx(0.12)
    assert ticker.next_at == pytest.approx(due + TICK_S)
    ticker.take(now := ticker.next_at + CATCH_UP_S + 0.007)
    assert now < ticker.next_at <= now + TICK_S
    assert phase_of(ticker) == phase


@on_virtual_time
async def test_matches_that_began_apart_commit_together_and_give_their_places_back(db):
    clock = asyncio.get_running_loop().time
    async with game_on(db, now_ms=lambda: round(clock() * 1000)) as game:
        rooms = {"a": "p1", "b": "p2", "c": "p3"}
        for room_id, player_id in rooms.items():
            await game.new_room(1, room_id)
            await asyncio.sleep(0.013)
            await game.start(player_id, room_id)
        game.directory.tell("room-b", Nudge.RELOAD)
        await asyncio.sleep(5)
        ticks = [c for room_id in rooms for c in await game.commits(f"room-{room_id}") if c.t]
        assert {commit.stream for commit in ticks} == {"room-a", "room-b", "room-c"}
        assert len({commit.at % 50 for commit in ticks}) == 1
        for room_id, player_id in rooms.items():
            game.disconnect(player_id, room_id)
        await asyncio.sleep(1)
        assert not game.world.tick_groups._groups
