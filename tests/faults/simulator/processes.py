"""Several processes on one virtual loop, each of which can be frozen between any two steps.

Tasks and timers inherit the context of whoever made them, and the context names their process.
A killed process is one that is frozen for good: none of its `finally` blocks runs.
"""

import asyncio
from contextvars import Context, ContextVar, copy_context

from ops.serving.loops import VirtualLoop

_OWNER = ContextVar("owner", default=None)


class Process:
    def __init__(self):
        self.frozen = False
        self._held = []
        self._countdown = None

    def spawn(self, work):
        context = Context()
        context.run(_OWNER.set, self)
        return asyncio.get_running_loop().create_task(work, context=context)

    def after_steps(self, count, strike):
        """Calls `strike` just before the step after the next `count`."""
        self._countdown = [count, strike]

    def freeze(self):
        self.frozen, self._countdown = True, None

    def thaw(self):
        self.frozen = False
        held, self._held = self._held, []
        for callback, arguments, context in held:
            asyncio.get_running_loop().call_soon(callback, *arguments, context=context)

    def step(self, callback, arguments, context):
        if self._countdown is not None:
            self._countdown[0] -= 1
            if self._countdown[0] < 0:
                strike, self._countdown = self._countdown[1], None
                Context().run(strike)
        if self.frozen:
            self._held.append((callback, arguments, context or copy_context()))
        else:
            callback(*arguments)


def outside(delay_s, callback, *arguments):
    """For what goes on whatever becomes of the caller: a frame on the wire, a commit under way."""
    asyncio.get_running_loop().call_later(delay_s, callback, *arguments, context=Context())


class ProcessLoop(VirtualLoop):
    def __init__(self):
        super().__init__()
        # Were a dead process's task collected as garbage, that would run its cleanup.
        self._tasks = {}

    def create_task(self, work, **options):
        task = super().create_task(work, **options)
        self._tasks[task] = None
        task.add_done_callback(self._tasks.pop, context=Context())
        return task

    def call_soon(self, callback, *arguments, context=None):
        owner = _OWNER.get() if context is None else context.get(_OWNER)
        if owner is None:
            return super().call_soon(callback, *arguments, context=context)
        return super().call_soon(owner.step, callback, arguments, context, context=context)

    def call_at(self, when, callback, *arguments, context=None):
        owner = _OWNER.get() if context is None else context.get(_OWNER)
        if owner is None:
            return super().call_at(when, callback, *arguments, context=context)

        def ring():
            if not timer.cancelled():  # It may have been cancelled while it was held.
                callback(*arguments)

        timer = super().call_at(when, owner.step, ring, (), context, context=context)
        return timer
