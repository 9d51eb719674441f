"""Reads the feed of a `sagwan_client.Client` up to something that a test waits for."""

import asyncio

from sagwan_client import Commit
from tests.support.waiting import PATIENCE_S


async def read_through(client, kind, fits=lambda _: True):
    """Every unread message, up to and with the first of this kind that fits."""
    messages = []
    async with asyncio.timeout(PATIENCE_S):
        async for message in client.feed:
            messages.append(message)
            if isinstance(message, kind) and fits(message):
                return messages
    raise AssertionError(f"the feed ended after {messages[-3:]}")


async def read_through_event(client, type, **fields):
    wanted = {"type": type, **fields}.items()
    return await read_through(client, Commit, lambda c: any(wanted <= e.items() for e in c.events))


async def unread(client):
    return [await anext(client.feed) for _ in range(len(client.feed))]


def versions(messages, stream):
    return [m.version for m in messages if isinstance(m, Commit) and m.stream == stream]
