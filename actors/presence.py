"""Who is connected.

Rooms look here whenever they wake, rather than count arrivals and departures. So a lost or late
message cannot leave a room with the wrong idea, and after a restart everyone is simply away.
"""

from collections.abc import Callable

from rules.refusal import Refusal, refusal

Dismiss = Callable[[Refusal], None]
"""Closes a player's connection, and tells them why."""

SESSION_REPLACED = refusal(
    "SESSION_REPLACED",
    "You have connected from somewhere else.",
    "다른 곳에서 접속하여 연결이 종료되었습니다.",
)


class Presence:
    def __init__(self) -> None:
        self._connections: dict[str, Dismiss] = {}

    def __len__(self) -> int:
        return len(self._connections)

    def is_online(self, player_id: str) -> bool:
        return player_id in self._connections

    def arrive(self, player_id: str, dismiss: Dismiss) -> None:
        """A player's newest connection wins."""
        self.dismiss(player_id, SESSION_REPLACED)
        self._connections[player_id] = dismiss

    def depart(self, player_id: str, dismiss: Dismiss) -> None:
        if self._connections.get(player_id) == dismiss:
            del self._connections[player_id]

    def dismiss(self, player_id: str, reason: Refusal) -> None:
        if player_id in self._connections:
            self._connections[player_id](reason)
