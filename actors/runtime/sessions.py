"""Lets an account notice that the server which held its session has died.

An open session has a timer, which the node with the connection keeps putting off.
"""

import asyncio

from actors.runtime.world import World
from events.account import account_stream
from persistence.db.changes import Change, apply
from persistence.nodes import formats
from persistence.streams import timers

MISSED_NOTES = 3
TIMERS_PER_WRITE = 500


def keeps_accounts(world: World) -> bool:
    """False while a node of the cluster could not read an account's stream."""
    return formats.ACCOUNTS not in world.writer.withheld


def timer_for(world: World, stream: str) -> Change:
    return timers.change(stream, world.now_ms() + MISSED_NOTES * _interval_ms(world))


def end_of(world: World, due_at: int | None) -> int:
    """When a session with this timer has ended: now, or when its next note was due."""
    now = world.now_ms()
    return now if due_at is None else min(now, due_at - (MISSED_NOTES - 1) * _interval_ms(world))


class SessionTimers:
    def __init__(self, world: World) -> None:
        self._world, self._clock = world, asyncio.get_running_loop().time
        self._noted_at = self._clock()

    async def prolong(self) -> None:
        """Call this often. It writes only once in each interval."""
        world = self._world
        if self._clock() < self._noted_at + world.timings.session_s or not keeps_accounts(world):
            return
        self._noted_at, streams = self._clock(), [*map(account_stream, world.presence.here())]
        for start in range(0, len(streams), TIMERS_PER_WRITE):
            some = streams[start : start + TIMERS_PER_WRITE]
            await world.database.write(apply, [timer_for(world, stream) for stream in some])


def _interval_ms(world: World) -> int:
    return round(1000 * world.timings.session_s)
