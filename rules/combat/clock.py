"""The match clock. What falls due between two ticks happens on the next."""

from rules.room.mode import TICK_MS as TICK_MS


def on_tick(ms: int) -> int:
    """The first tick at or after a time."""
    return -(-ms // TICK_MS) * TICK_MS


def due_times(first_at: int, every_ms: int, times: int, after: int, until: int) -> range:
    """When a repeating timer falls due, later than `after` and no later than `until`.

    Timers are worked out from their start, so they need neither state nor events, and never drift.
    """
    start = max(0, (after - first_at) // every_ms + 1)
    stop = min(times, (until - first_at) // every_ms + 1)
    return range(first_at + start * every_ms, first_at + stop * every_ms, every_ms)


def next_due(ready_at: int, interval_ms: int, t: int) -> int:
    """Restarts a timer from when it fell due, unless it has been waiting for a tick or more."""
    return (ready_at if t - ready_at < TICK_MS else t) + interval_ms
