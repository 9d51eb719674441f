"""Percentiles of any number of waits, in bounded memory."""

from collections import Counter


class Latencies:
    """Each wait is kept to two significant figures."""

    def __init__(self) -> None:
        self._counts: Counter[float] = Counter()

    def __len__(self) -> int:
        return self._counts.total()

    def add(self, seconds: float) -> None:
        self._counts[float(f"{seconds * 1000:.2g}")] += 1

    def percentile_ms(self, percent: float) -> float | None:
        """The least wait that at least this share of all waits did not exceed."""
        below, wanted = 0, len(self) * percent / 100
        for wait_ms in sorted(self._counts):
            below += self._counts[wait_ms]
            if below >= wanted:
                return wait_ms
        return None

    def summary(self) -> dict[str, float | None]:
        percentiles = {f"p{percent}Ms": self.percentile_ms(percent) for percent in (50, 90, 99)}
        return {"count": len(self), **percentiles, "maxMs": self.percentile_ms(100)}
