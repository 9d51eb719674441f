"""Who is connected to any node.

Each node tells the others of its own players, and numbers its changes. A node that finds it has
missed one asks for the sender's whole list of players again.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable

from actors.cluster.peers import Peers
from actors.runtime.presence import Dismiss, Presence
from events.base import Value
from rules.refusal import Refusal


class Arrival(Value, frozen=True, array_like=True):
    at: int
    instance: str | None


class RollChanged(Value, frozen=True):
    number: int
    """How many times the sender's list of players has changed."""
    player_id: str | None = None
    """None if the message only announces that count."""
    arrival: Arrival | None = None
    """None if the player has gone."""


class RollWanted(Value, frozen=True):
    pass


class Roll(Value, frozen=True):
    number: int
    arrivals: dict[str, Arrival]


class Dismissal(Value, frozen=True):
    player_id: str
    reason: Refusal


class ClusterPresence(Presence):
    def __init__(self, peers: Peers, now_ms: Callable[[], int]) -> None:
        """`now_ms` is the database's clock, on which all nodes agree."""
        super().__init__()
        self.on_many_changes: Callable[[], None] = lambda: None
        self._peers, self._now_ms = peers, now_ms
        self._changes = 0
        self._arrivals: dict[str, Arrival] = {}
        self._rolls: defaultdict[str, dict[str, Arrival]] = defaultdict(dict)
        self._listed: Counter[str] = Counter()
        """How many rolls have each player. Rooms ask on every tick, so they cannot search."""
        self._numbers: dict[str, int] = {}
        peers.on(RollChanged, self._note_change)
        peers.on(RollWanted, lambda node, _: peers.send(node, Roll(self._changes, self._arrivals)))
        peers.on(Roll, self._note_roll)
        peers.on(Dismissal, lambda _, told: Presence.dismiss(self, told.player_id, told.reason))

    def is_online(self, player_id: str) -> bool:
        return super().is_online(player_id) or player_id in self._listed

    def arrive(self, player_id: str, dismiss: Dismiss, instance: str | None = None) -> None:
        super().arrive(player_id, dismiss, instance)
        known = (self._rolls[node][player_id].at + 1 for node in self._nodes_with(player_id))
        self._arrivals[player_id] = Arrival(max([self._now_ms(), *known]), instance)
        self._announce(player_id)

    def depart(self, player_id: str, dismiss: Dismiss) -> None:
        super().depart(player_id, dismiss)
        if player_id not in self._connections and self._arrivals.pop(player_id, None) is not None:
            self._announce(player_id)

    def dismiss(self, player_id: str, reason: Refusal) -> None:
        super().dismiss(player_id, reason)
        self._peers.send_to_all(Dismissal(player_id, reason))

    def keep_up(self, live_nodes: Collection[str]) -> None:
        """Call this regularly. The players of a node that has gone are offline."""
        self._peers.send_to_all(RollChanged(self._changes))
        gone = [node for node in self._rolls if node not in live_nodes]
        for node in gone:
            self._unlist(self._rolls.pop(node))
            self._numbers.pop(node, None)
        if gone:
            self.on_many_changes()

    def _nodes_with(self, player_id: str) -> list[str]:
        return [node for node, roll in self._rolls.items() if player_id in roll]

    def _unlist(self, player_ids: Iterable[str]) -> None:
        for player_id in player_ids:
            self._listed[player_id] -= 1
            if not self._listed[player_id]:
                del self._listed[player_id]

    def _announce(self, player_id: str) -> None:
        self._changes += 1
        self._peers.send_to_all(
            RollChanged(self._changes, player_id, self._arrivals.get(player_id))
        )

    def _note_change(self, node: str, change: RollChanged) -> None:
        if change.player_id is None:
            if change.number != self._numbers.get(node, 0):
                self._peers.send(node, RollWanted())
            return
        if change.number == self._numbers.get(node, 0) + 1:
            self._numbers[node] = change.number
        if self._rolls[node].pop(change.player_id, None) is not None:
            self._unlist([change.player_id])
        if change.arrival is not None:
            self._rolls[node][change.player_id] = change.arrival
            self._listed[change.player_id] += 1
            self._yield_to(node, change.player_id)

    def _note_roll(self, node: str, roll: Roll) -> None:
        self._unlist(self._rolls[node])
        self._listed.update(roll.arrivals.keys())
        self._rolls[node], self._numbers[node] = roll.arrivals, roll.number
        for player_id in roll.arrivals.keys() & self._arrivals.keys():
            self._yield_to(node, player_id)
        self.on_many_changes()

    def _yield_to(self, node: str, player_id: str) -> None:
        """For a player on two nodes. Both compare the same values, so only one disconnects."""
        mine, theirs = self._arrivals.get(player_id), self._rolls[node][player_id]
        if mine is not None and (mine.at, self._peers.me) < (theirs.at, node):
            self._replace(player_id, theirs.instance)
