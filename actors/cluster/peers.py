"""Messages from one node to another: each at most once, and in order, but some not at all."""

from collections.abc import Callable
from itertools import count
from typing import Any, TypeVar

import msgspec
from cachetools import LRUCache

from actors.cluster.bus import Bus
from events.base import Value

M = TypeVar("M", bound=Value)

MAX_REMEMBERED_NODES = 4096

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(tuple[str, int, str, msgspec.Raw]).decode


class Peers:
    def __init__(self, bus: Bus, me: str) -> None:
        self.me = me
        self.others: list[str] = []
        self._bus = bus
        self._numbers = count(1)
        self._last_heard: LRUCache[str, int] = LRUCache(MAX_REMEMBERED_NODES)
        self._handlers: dict[str, tuple[type[Value], Callable[[str, Any], None]]] = {}
        bus.subscribe(f"node.{me}", self._receive)

    def on(self, kind: type[M], handle: Callable[[str, M], None]) -> None:
        """`handle` gets the sender and the message."""
        self._handlers[kind.__name__] = (kind, handle)

    def send(self, node: str, message: Value) -> None:
        envelope = (self.me, next(self._numbers), type(message).__name__, message)
        self._bus.publish(f"node.{node}", _encode(envelope))

    def send_to_all(self, message: Value) -> None:
        for node in self.others:
            self.send(node, message)

    def _receive(self, envelope: bytes) -> None:
        sender, number, name, body = _decode(envelope)
        # Drop repeats, or a command could be accepted after its sender was told of a refusal.
        if number <= self._last_heard.get(sender, 0):
            return
        self._last_heard[sender] = number
        if name in self._handlers:  # During a deploy, a newer node may send unknown kinds.
            kind, handle = self._handlers[name]
            handle(sender, msgspec.msgpack.decode(body, type=kind))
