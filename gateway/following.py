"""What a `Follower` offers to the feeds that it holds, and to the handlers of commands."""

from collections.abc import Awaitable, Callable, Collection
from typing import Protocol

from gateway.cursors import Cursors
from gateway.link import Link
from gateway.services import Services

Chore = Callable[[], Awaitable[None]]


class Following(Protocol):
    services: Services
    link: Link
    cursors: Cursors
    player_id: str
    room_id: str | None

    def followed(self, feature: str) -> Collection[str]: ...

    def add_chore(self, chore: Chore) -> None:
        """Queues a coroutine on the connection's worker, unless it is queued already."""

    async def take_seat(self) -> None:
        """Follows the room in which the player now sits, if that is a new one."""
