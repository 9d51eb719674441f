"""Who is connected.

Rooms look here whenever they wake, rather than count arrivals and departures. So a lost or late
message cannot leave a room with the wrong idea, and after a restart everyone is simply away.
"""

from collections.abc import Callable

from actors.runtime.messages import UNAVAILABLE
from rules.refusal import Refusal, refusal

Dismiss = Callable[[Refusal], None]
"""Closes a player's connection, and tells them why."""

SESSION_REPLACED = refusal("SESSION_REPLACED", "You have connected from somewhere else.")


class Presence:
    def __init__(self) -> None:
        self._connections: dict[str, Dismiss] = {}
        self._instances: dict[str, str | None] = {}

    def __len__(self) -> int:
        return len(self._connections)

    def here(self) -> list[str]:
        """The players who are connected to this node."""
        return list(self._connections)

    def is_online(self, player_id: str) -> bool:
        return player_id in self._connections

    def arrive(self, player_id: str, dismiss: Dismiss, instance: str | None = None) -> None:
        """A player's newest connection wins.

        The `hello` of a connection that a client gave up may arrive after that of its next one.
        So a client that replaces itself is only told to try again, never to stop.
        """
        self._replace(player_id, instance)
        self._connections[player_id], self._instances[player_id] = dismiss, instance

    def depart(self, player_id: str, dismiss: Dismiss) -> None:
        if self._connections.get(player_id) == dismiss:
            del self._connections[player_id], self._instances[player_id]

    def dismiss(self, player_id: str, reason: Refusal) -> None:
        if player_id in self._connections:
            self._connections[player_id](reason)

    def dismiss_all(self, reason: Refusal) -> None:
        """Only those who are connected to this node."""
        for dismiss in list(self._connections.values()):
            dismiss(reason)

    def _replace(self, player_id: str, by_instance: str | None) -> None:
        if player_id in self._connections:
            is_itself = by_instance is not None and by_instance == self._instances[player_id]
            self._connections[player_id](UNAVAILABLE if is_itself else SESSION_REPLACED)
