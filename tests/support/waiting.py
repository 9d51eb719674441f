"""Waits on a condition, for what has no message to wait for."""

import asyncio
import inspect

PATIENCE_S = 30


async def until(condition, within_s=PATIENCE_S):
    """Returns the first true result of `condition`, which may be a coroutine function."""
    async with asyncio.timeout(within_s):
        while True:
            result = condition()
            if result := await result if inspect.isawaitable(result) else result:
                return result
            await asyncio.sleep(0.01)
