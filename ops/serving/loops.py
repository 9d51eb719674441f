"""The two event loops: a fast real one, and one on a virtual clock."""

import asyncio
import gc
import selectors
import sys
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

T = TypeVar("T")

SWITCH_INTERVAL_S = 0.001
"""How long a database thread may wait for the GIL. Python's own 5 ms would dominate a commit."""
YOUNG_OBJECTS = 20_000
"""How many new objects start a garbage collection. At Python's own 700, objects that wait for a
commit survive several collections, and end up in the oldest generation, the slowest to collect."""


def run(main: Coroutine[Any, Any, T]) -> T:
    sys.setswitchinterval(SWITCH_INTERVAL_S)
    gc.set_threshold(YOUNG_OBJECTS)
    gc.freeze()  # A full collection would trace every module, for a tenth of a second.
    try:
        if sys.platform == "win32":
            return asyncio.run(main)
        import uvloop

        return uvloop.run(main)
    finally:
        gc.unfreeze()


def run_virtually(main: Coroutine[Any, Any, T]) -> T:
    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        return runner.run(main)


class VirtualLoop(asyncio.SelectorEventLoop):
    """Time starts at 0, and jumps to the next timer when nothing else is ready.

    It does no I/O and waits for no thread, so use it with a `Database` that runs inline.
    """

    def __init__(self) -> None:
        self._clock = _JumpingSelector()
        super().__init__(self._clock)

    def time(self) -> float:
        return self._clock.now

    def call_at(
        self, when: float, callback: Callable[..., object], *args: object, context: Any = None
    ) -> asyncio.TimerHandle:
        def ring() -> None:
            # asyncio fires up to 1 ns early. An actor would then set the same timer for ever.
            self._clock.now = max(self._clock.now, when)
            callback(*args)

        return super().call_at(when, ring, context=context)


class _JumpingSelector(selectors.SelectSelector):
    now = 0.0

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if timeout is None:
            raise RuntimeError("the simulation is stuck: everything waits, and no timer is set")
        self.now += timeout
        return []
