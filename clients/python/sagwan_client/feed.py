"""The bounded queue between the connection and the program that watches the game."""

import asyncio
from collections import deque
from typing import Protocol, Self

from sagwan_client.errors import Stopped
from sagwan_client.messages import Message, Missed


class Feed(Protocol):
    """An async iterator of messages, for one reader. A loop may leave it and come back.

    It never holds the connection up. When it is full the oldest message goes, and the reader
    gets a `Missed` in its place. It ends after `close()`, and raises `Stopped` after any other end.
    """

    def __aiter__(self) -> Self: ...

    async def __anext__(self) -> Message: ...

    def __len__(self) -> int:
        """How many messages can be read without waiting."""


class FeedQueue:
    """A `Feed`, with the end that the session writes to."""

    def __init__(self, limit: int) -> None:
        if limit < 1:
            raise ValueError(f"feed_limit must be at least 1, not {limit}.")
        self._limit = limit
        self._messages: deque[Message] = deque(maxlen=limit)
        self._missed = 0
        self._changed = asyncio.Event()
        self._ended = False
        self._failure: Stopped | None = None

    def __len__(self) -> int:
        return len(self._messages) + bool(self._missed)

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Message:
        while not self._messages:
            if self._ended:
                raise self._failure or StopAsyncIteration
            self._changed.clear()
            await self._changed.wait()
        if self._missed:
            count, self._missed = self._missed, 0
            return Missed(count)
        return self._messages.popleft()

    @property
    def crowded(self) -> bool:
        return len(self._messages) * 2 >= self._limit

    def put(self, message: Message) -> None:
        if len(self._messages) == self._limit:
            self._missed += 1
        self._messages.append(message)
        self._changed.set()

    def end(self, failure: Stopped | None) -> None:
        self._ended = True
        self._failure = failure
        self._changed.set()
