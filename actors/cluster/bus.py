"""What a cluster needs of its message broker."""

from collections.abc import Callable
from hashlib import blake2b
from hmac import compare_digest
from typing import Protocol

Receiver = Callable[[bytes], None]

_MAC_BYTES = 16


class Bus(Protocol):
    """No call waits, and calls reach the broker in the order made. Delivery is not promised."""

    @property
    def connected(self) -> bool: ...

    def publish(self, subject: str, message: bytes) -> None: ...

    def subscribe(self, subject: str, receive: Receiver) -> None: ...

    def unsubscribe(self, subject: str) -> None: ...


class SignedBus:
    """Signs messages with the store's key, so that several stores can share a broker and nobody
    else on it can forge a message."""

    def __init__(self, bus: Bus, secret: str) -> None:
        self._bus, self._key = bus, blake2b(secret.encode()).digest()
        self._prefix = f"sagwan.{self._mac('', b'').hex()[:8]}."

    @property
    def connected(self) -> bool:
        return self._bus.connected

    def publish(self, subject: str, message: bytes) -> None:
        self._bus.publish(self._prefix + subject, self._mac(subject, message) + message)

    def subscribe(self, subject: str, receive: Receiver) -> None:
        def check(signed: bytes) -> None:
            mac, message = signed[:_MAC_BYTES], signed[_MAC_BYTES:]
            if compare_digest(mac, self._mac(subject, message)):
                receive(message)

        self._bus.subscribe(self._prefix + subject, check)

    def unsubscribe(self, subject: str) -> None:
        self._bus.unsubscribe(self._prefix + subject)

    def _mac(self, subject: str, message: bytes) -> bytes:
        signed = subject.encode() + b"\0" + message
        return blake2b(signed, key=self._key, digest_size=_MAC_BYTES).digest()
