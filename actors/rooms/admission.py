"""Turns new rooms and matches away from a full node, so that those in play keep their speed."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Protocol, TypeVar

from prometheus_client import Counter

from actors.rooms.overload import Overload
from actors.runtime.messages import UNAVAILABLE
from events.streams import room_stream
from persistence.rooms import lobby
from rules.refusal import Refusal
from rules.room.refusals import SERVER_FULL
from rules.room.state import Status

T = TypeVar("T")

START_GAP_S = 0.005
START_WAIT_S = 2
"""Well within the time that an actor has to reply."""

_REFUSALS = Counter("sagwan_admission_refusals", "Commands refused with SERVER_FULL", ["reason"])
_AT_MAX_ROOMS, _OVERLOADED = _REFUSALS.labels("max_rooms"), _REFUSALS.labels("overload")


class Node(Protocol):
    """What admission needs of the registry, which is not imported: its world holds `Admission`."""

    @property
    def world(self) -> Any: ...

    def owns(self, stream: str) -> bool: ...


class Admission:
    """One for each node. Rooms are counted in the store, since an open one may have no actor."""

    def __init__(self, max_rooms: int | None = None, *, shed: bool = False) -> None:
        self.overload = Overload()
        self._max_rooms, self._shed = max_rooms, shed
        self._turn, self._starts = asyncio.Lock(), asyncio.Lock()
        self._next_start_at = 0.0
        self._committing: dict[str, asyncio.Event] = {}
        """By stream: the rooms that were admitted, and that the store may not show yet."""

    async def admit(
        self,
        directory: Node,
        stream: str,
        among: Status | None,
        commit: Callable[[], Awaitable[T]],
    ) -> T | Refusal:
        """Calls `commit` if there is capacity for one more room of this status (None: any)."""
        if self._shed and among == "playing" and not await self._wait_to_start():
            _OVERLOADED.inc()
            return SERVER_FULL
        async with self._turn:
            reason = await self._why_not(directory, among)
            if reason is not None and self._committing:
                # Wait for the commits in flight: one may fail and free its place, or be an earlier
                # copy of this command, which the resend must then find.
                for done in list(self._committing.values()):
                    await done.wait()
                reason = await self._why_not(directory, among)
            if self._max_rooms is not None and not directory.owns(stream):
                return UNAVAILABLE  # The node has lost its lease, so its count means nothing.
            if reason is not None:
                reason.inc()
                return SERVER_FULL
            self._committing[stream] = done = asyncio.Event()
        try:
            return await commit()
        finally:
            self._committing.pop(stream, None)
            done.set()

    async def _wait_to_start(self) -> bool:
        """Paces the starts of matches. Returns False if this one has waited too long.

        Overload takes seconds to show, and by then a whole burst of matches would be in play. So
        they start one by one, and only while the ticks keep up.
        """
        now = asyncio.get_running_loop().time
        with suppress(TimeoutError):
            async with asyncio.timeout(START_WAIT_S), self._starts:
                while now() < self._next_start_at or self.overload.is_behind(now()):
                    if self.overload.is_present(now()):
                        return False
                    await asyncio.sleep(START_GAP_S)
                self._next_start_at = now() + START_GAP_S
                return True
        return False

    async def _why_not(self, directory: Node, among: Status | None) -> Counter | None:
        if self._shed and self.overload.is_present(asyncio.get_running_loop().time()):
            return _OVERLOADED
        if self._max_rooms is None:
            return None
        taken = set(self._committing)  # Copied first, or a commit that ends mid-read is missed.
        await directory.world.writer.settle()
        stored = await directory.world.database.read(lobby.all_rooms, among)
        taken.update(filter(directory.owns, map(room_stream, stored)))
        return _AT_MAX_ROOMS if len(taken) >= self._max_rooms else None
