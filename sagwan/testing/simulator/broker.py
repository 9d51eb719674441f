"""The cluster's bus, which loses, repeats and reorders messages, freezes, and splits in two."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Collection
from contextvars import Context, copy_context
from math import inf
from typing import Any

from sagwan.testing.simulator.processes import outside
from sagwan.testing.simulator.weather import Weather

Receive = Callable[[bytes], None]

UNANSWERED_PINGS_S = 1.8
"""How long a node takes to notice that its broker is frozen."""


class Broker:
    """Each machine has a broker of its own, with routes to the others."""

    def __init__(self, weather: Weather) -> None:
        self.weather = weather
        self.subscribers: dict[str, dict[Bus, tuple[Receive, Context]]] = defaultdict(dict)
        self.frozen_at: dict[object, float] = {}
        """By machine."""
        self._held: list[tuple[Any, ...]] = []
        self._splits: list[Collection[object]] = []

    def freeze(self, machines: Collection[object], for_s: float) -> None:
        """What they send and are sent is not lost, but comes all at once afterwards."""
        machines = [machine for machine in machines if machine not in self.frozen_at]
        self.frozen_at |= dict.fromkeys(machines, asyncio.get_running_loop().time())
        outside(for_s, self._thaw, machines)

    def split(self, machines: Collection[object], for_s: float) -> None:
        """They reach only each other, though every connection looks well."""
        self._splits.append(machines)
        outside(for_s, self._splits.remove, machines)

    def deliver(self, sender: "Bus", subject: str, message: bytes) -> None:
        for bus, (receive, context) in self.subscribers[subject].items():
            if bus is not sender:
                self._pass_on(sender, bus, receive, message, context)

    def _pass_on(
        self, sender: "Bus", bus: "Bus", receive: Receive, message: bytes, context: Context
    ) -> None:
        if any((sender.machine in side) != (bus.machine in side) for side in self._splits):
            return
        if sender.machine in self.frozen_at or bus.machine in self.frozen_at:
            self._held.append((sender, bus, receive, message, context))
        elif bus.connected:
            asyncio.get_running_loop().call_soon(receive, message, context=context)

    def _thaw(self, machines: Collection[object]) -> None:
        for machine in machines:
            del self.frozen_at[machine]
        held, self._held = self._held, []
        for delivery in held:
            self._pass_on(*delivery)


class Bus:
    """One node's connection."""

    def __init__(self, broker: Broker, machine: object) -> None:
        self._broker, self._weather, self.machine = broker, broker.weather, machine
        self._clock = asyncio.get_running_loop().time
        self._busy_until = 0.0
        self.reachable = True

    @property
    def connected(self) -> bool:
        frozen_s = self._clock() - self._broker.frozen_at.get(self.machine, inf)
        return self.reachable and frozen_s < UNANSWERED_PINGS_S

    def publish(self, subject: str, message: bytes) -> None:
        weather, now = self._weather, self._clock()
        if not self.connected or weather.strikes("lost bus message"):
            return
        self._busy_until = max(self._busy_until + 1e-6, now + weather.delay_s())
        delays_s = [self._busy_until - now]
        if weather.strikes("late bus message"):
            delays_s = [weather.long_delay_s()]
        if weather.strikes("repeated bus message"):
            delays_s.append(weather.long_delay_s())
        for delay_s in delays_s:
            outside(delay_s, self._broker.deliver, self, subject, message)

    def subscribe(self, subject: str, receive: Receive) -> None:
        self._broker.subscribers[subject][self] = receive, copy_context()

    def unsubscribe(self, subject: str) -> None:
        del self._broker.subscribers[subject][self]
