"""The cluster's bus, which loses, repeats and reorders messages, and loses whole nodes."""

import asyncio
from collections import defaultdict
from contextvars import copy_context

from tests.faults.simulator.processes import outside


class Broker:
    def __init__(self, weather):
        self.weather = weather
        self.subscribers = defaultdict(dict)

    def deliver(self, sender, subject, message):
        for bus, (receive, context) in self.subscribers[subject].items():
            if bus is not sender and bus.connected:
                asyncio.get_running_loop().call_soon(receive, message, context=context)


class Bus:
    """One node's connection."""

    def __init__(self, broker):
        self._broker, self._weather = broker, broker.weather
        self._clock = asyncio.get_running_loop().time
        self._busy_until = 0.0
        self.connected = True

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
