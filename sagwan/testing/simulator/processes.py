"""Several processes on one virtual loop, each of which can be frozen between any two steps.

Tasks and timers inherit the context of whoever made them, and the context names their process.
A killed process is one that is frozen for good: none of its `finally` blocks runs.
"""

import asyncio
from collections.abc import Callable, Coroutine
from contextvars import Context, ContextVar, copy_context
from typing import Any, TypeVar

from ops.serving.loops import VirtualLoop

T = TypeVar("T")
Callback = Callable[..., object]

_OWNER: ContextVar["Process | None"] = ContextVar("owner", default=None)


class Process:
    def __init__(self) -> None:
        self.frozen = False
        self._held: list[tuple[Callback, tuple[object, ...], Context]] = []
        self._steps_left = 0
        self._strike: Callback | None = None

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        context = Context()
        context.run(_OWNER.set, self)
        return asyncio.get_running_loop().create_task(work, context=context)

    def after_steps(self, count: int, strike: Callback) -> None:
        """Calls `strike` just before the step after the next `count`."""
        self._steps_left, self._strike = count, strike

    def freeze(self) -> None:
        self.frozen, self._strike = True, None

    def thaw(self) -> None:
        self.frozen = False
        held, self._held = self._held, []
        for callback, arguments, context in held:
            asyncio.get_running_loop().call_soon(callback, *arguments, context=context)

    def step(
        self, callback: Callback, arguments: tuple[object, ...], context: Context | None
    ) -> None:
        if self._strike is not None:
            self._steps_left -= 1
            if self._steps_left < 0:
                strike, self._strike = self._strike, None
                Context().run(strike)
        if self.frozen:
            self._held.append((callback, arguments, context or copy_context()))
        else:
            callback(*arguments)


def outside(delay_s: float, callback: Callback, *arguments: object) -> None:
    """For what goes on whatever becomes of the caller: a frame on the wire, a commit under way."""
    asyncio.get_running_loop().call_later(delay_s, callback, *arguments, context=Context())


class ProcessLoop(VirtualLoop):
    def __init__(self) -> None:
        super().__init__()
        # Were a dead process's task collected as garbage, that would run its cleanup.
        self._tasks: dict[asyncio.Task[Any], None] = {}

    def create_task(self, coro: Any, **options: Any) -> asyncio.Task[Any]:
        task = super().create_task(coro, **options)
        self._tasks[task] = None
        task.add_done_callback(self._tasks.pop, context=Context())
        return task

    def call_soon(
        self, callback: Callback, *arguments: object, context: Any = None
    ) -> asyncio.Handle:
        owner = _OWNER.get() if context is None else context.get(_OWNER)
        if owner is None:
            return super().call_soon(callback, *arguments, context=context)
        return super().call_soon(owner.step, callback, arguments, context, context=context)

    def call_at(
        self, when: float, callback: Callback, *arguments: object, context: Any = None
    ) -> asyncio.TimerHandle:
        owner = _OWNER.get() if context is None else context.get(_OWNER)
        if owner is None:
            return super().call_at(when, callback, *arguments, context=context)

        def ring() -> None:
            if not timer.cancelled():  # It may have been cancelled while it was held.
                callback(*arguments)

        timer = super().call_at(when, owner.step, ring, (), context, context=context)
        return timer
