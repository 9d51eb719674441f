"""Work that goes on beside a block of code, and waits that may be given up."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any


@asynccontextmanager
async def in_background(*work: Coroutine[Any, Any, None]) -> AsyncIterator[None]:
    """Runs each as a task. Leaving cancels them, and returns once they have ended."""
    tasks = list(map(asyncio.create_task, work))
    try:
        yield
    finally:
        await stop(*tasks)


async def stop(*tasks: asyncio.Task[None]) -> None:
    for task in tasks:
        task.cancel()
    if tasks:
        await asyncio.wait(tasks)


async def wait_at_most(seconds: float, work: Awaitable[object]) -> bool:
    """Returns whether the work ended in time. If not, it is cancelled."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await work
        return True
    return False
