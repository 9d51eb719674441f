"""When a room starts its match by itself, so that no quick joiner waits long for others."""

from actors.runtime.world import World
from rules.room.state import Room

RETRY_S = 5


class QuickStart:
    def __init__(self, world: World) -> None:
        self._world = world
        self._since: int | None = None
        self._at = 0.0

    def due_at(self, room: Room, now: float) -> float | None:
        """By the loop's clock. None unless a quick joiner is here, and waits."""
        waiting = [seat for seat in room.seats if seat.quick_since is not None]
        since = min((seat.quick_since or 0 for seat in waiting), default=None)
        if since is not None and since != self._since:
            timings = self._world.timings
            left_s = timings.quick_wait_s - max(0, self._world.now_ms() - since) / 1000
            # After a restart, the others get time to come back.
            self._at = now + max(left_s, min(timings.host_grace_s, timings.quick_wait_s))
        self._since = since
        return self._at if any(seat.connected for seat in waiting) else None

    def put_off(self, now: float) -> None:
        self._at = now + RETRY_S
