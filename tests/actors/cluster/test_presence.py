"""Who counts as connected, by what other nodes have said."""

from actors.cluster.peers import Peers
from actors.cluster.presence import ClusterPresence


class LossyBus:
    connected = True

    def __init__(self):
        self._receivers = {}

    def subscribe(self, subject, receive):
        self._receivers[subject] = receive

    def publish(self, subject, message):
        if self.connected:
            self._receivers[subject](message)


def ignore(_reason):
    pass


def test_a_player_is_online_for_as_long_as_any_live_node_lists_them():
    def presence_of(name):
        peers = Peers(bus, name)
        peers.others = [other for other in "abc" if other != name]
        return ClusterPresence(peers, lambda: 0)

    def online():
        return [player for player in ("jun", "mina", "sora") if a.is_online(player)]

    bus = LossyBus()
    a, b, c = map(presence_of, "abc")
    for node in (b, b, c):
        node.arrive("mina", ignore)
    b.arrive("jun", ignore)
    b.depart("mina", ignore)
    assert online() == ["jun", "mina"]

    bus.connected = False
    b.depart("jun", ignore)
    b.arrive("sora", ignore)
    bus.connected = True
    b.keep_up("ac")
    assert online() == ["mina", "sora"]

    c.depart("mina", ignore)
    assert online() == ["sora"]
    a.keep_up("c")
    assert online() == []
