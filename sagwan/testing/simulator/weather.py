"""Which faults a seed has, and how often. Each seed leaves some out, so that the rest go deeper."""

import math
from collections import Counter
from collections.abc import Mapping
from random import Random

# The chance of each fault, at the most, every time that it has the occasion.
WORST = {
    "failed read": 0.02,
    "slow read": 0.05,
    "failed commit": 0.04,
    "slow commit": 0.02,
    "commit reported as failed": 0.04,
    "commit after its failure": 0.04,
    "lost request": 0.2,
    "lost reply": 0.2,
    "cut connection": 0.004,
    "silent connection": 0.001,
    "late frame": 0.003,
    "late hello": 0.2,
    "cut before an ack": 0.15,
    "repeated command": 0.2,
    "lost bus message": 0.05,
    "late bus message": 0.03,
    "repeated bus message": 0.1,
}


class Weather:
    def __init__(self, rng: Random, chances: Mapping[str, float] | None = None) -> None:
        """`chances` replaces the seed's own choice of faults."""
        self.rng = rng
        self.stormy = True
        self.struck = Counter[str]()
        self._chances = chances or {
            fault: worst * rng.choice((0, 0.1, 0.3, 1)) for fault, worst in WORST.items()
        }

    def strikes(self, fault: str) -> bool:
        if self.stormy and self.rng.random() < self._chances.get(fault, 0):
            self.struck[fault] += 1
            return True
        return False

    def delay_s(self, fault: str | None = None) -> float:
        """A few ms, which varies who comes first. When the fault strikes, up to several seconds."""
        if fault is not None and self.strikes(fault):
            return self.long_delay_s()
        return self.rng.uniform(0.0001, 0.004)

    def long_delay_s(self) -> float:
        return 0.02 * math.pow(250, self.rng.random())
