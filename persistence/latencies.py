"""A histogram for what is timed in every command."""

import time
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate

from prometheus_client import REGISTRY, Metric
from prometheus_client.core import HistogramMetricFamily
from prometheus_client.registry import Collector
from prometheus_client.utils import INF, floatToGoString

LATENCY_BUCKETS_S = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)


class LatencyHistogram(Collector):
    """For the event loop's thread only. The library's own takes locks, and 3% of a command."""

    def __init__(self, name: str, about: str) -> None:
        self._name, self._about, self._created = name, about, time.time()
        self._counts, self._sum = [0] * (len(LATENCY_BUCKETS_S) + 1), 0.0
        REGISTRY.register(self)

    def observe(self, seconds: float) -> None:
        self._counts[bisect_left(LATENCY_BUCKETS_S, seconds)] += 1
        self._sum += seconds

    def collect(self) -> Iterator[Metric]:
        bounds = map(floatToGoString, (*LATENCY_BUCKETS_S, INF))
        buckets = list(zip(bounds, accumulate(self._counts), strict=True))
        family = HistogramMetricFamily(self._name, self._about, buckets, self._sum)
        family.add_sample(f"{self._name}_created", {}, self._created)
        yield family
