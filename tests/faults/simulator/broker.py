"""The cluster's bus, which loses, repeats and reorders messages, freezes, and splits in two."""

import asyncio
from collections import defaultdict
from contextvars import copy_context
from math import inf

from tests.faults.simulator.processes import outside

UNANSWERED_PINGS_S = 1.8
"""How long a node takes to notice that its broker is frozen."""


class Broker:
    """Each machine has a broker of its own, with routes to the others."""

    def __init__(self, weather):
        self.weather = weather
        self.subscribers = defaultdict(dict)
        self.frozen_at = {}
        """By machine."""
        self._held = []
        self._splits = []

    def freeze(self, machines, for_s):
        """What they send and are sent is not lost, but comes all at once afterwards."""
        machines = [machine for machine in machines if machine not in self.frozen_at]
        self.frozen_at |= dict.fromkeys(machines, asyncio.get_running_loop().time())
        outside(for_s, self._thaw, machines)

    def split(self, machines, for_s):
        """They reach only each other, though every connection looks well."""
        self._splits.append(machines)
        outside(for_s, self._splits.remove, machines)

    def deliver(self, sender, subject, message):
        for bus, (receive, context) in self.subscribers[subject].items():
            if bus is not sender:
                self._pass_on(sender, bus, receive, message, context)

    def _pass_on(self, sender, bus, receive, message, context):
        if any((sender.machine in side) != (bus.machine in side) for side in self._splits):
            return
        if sender.machine in self.frozen_at or bus.machine in self.frozen_at:
            self._held.append((sender, bus, receive, message, context))
        elif bus.connected:
            asyncio.get_running_loop().call_soon(receive, message, context=context)

    def _thaw(self, machines):
        for machine in machines:
            del self.frozen_at[machine]
        held, self._held = self._held, []
        for delivery in held:
            self._pass_on(*delivery)


class Bus:
    """One node's connection."""

    def __init__(self, broker, machine):
        self._broker, self._weather, self.machine = broker, broker.weather, machine
        self._clock = asyncio.get_running_loop().time
        self._busy_until = 0.0
        self.reachable = True

    @property
    def connected(self):
        frozen_s = self._clock() - self._broker.frozen_at.get(self.machine, inf)
        return self.reachable and frozen_s < UNANSWERED_PINGS_S

    def publish(self, subject, message):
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

    def subscribe(self, subject, receive):
        self._broker.subscribers[subject][self] = receive, copy_context()

    def unsubscribe(self, subject):
        del self._broker.subscribers[subject][self]
