"""Waits on a condition, for what has no message to wait for."""

import asyncio
import inspect

PATIENCE_S = 30


async def until(condition, within_s=PATIENCE_S, every_s=0.01):
    """Returns the first true result of `condition`, which may be a coroutine function."""
    async with asyncio.timeout(within_s):
        while True:
            result = condition()
            if result := await result if inspect.isawaitable(result) else result:
                return result
            await asyncio.sleep(every_s)
