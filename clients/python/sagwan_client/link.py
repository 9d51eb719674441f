"""One socket, from its opening to its loss: a send queue, heartbeats and a watch for silence."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress

from sagwan_client.transport import Socket

MAX_QUEUED_FRAMES = 1024
CLOSE_S = 1.0

_PING = '{"type":"ping"}'


class Link:
    def __init__(self, socket: Socket, silence_s: float) -> None:
        self._socket = socket
        self._silence_s = silence_s
        self._loop = asyncio.get_running_loop()
        self._queue: deque[str] = deque()
        self._late_held: str | None = None
        self._queued = asyncio.Event()
        self._heard_at = self._loop.time()
        self._deadline = asyncio.timeout(silence_s)
        self._reading = False
        self.dropped: str | None = None
        """Why the client gave the link up. No frame counts after that."""

    def send(self, text: str) -> None:
        self._queue.append(text)
        self._queued.set()

    def send_input(self, text: str) -> None:
        if len(self._queue) < MAX_QUEUED_FRAMES:
            self.send(text)

    def send_held(self, text: str) -> None:
        """Never dropped, or a player could keep moving. If the queue is full, the latest waits."""
        if self._late_held is None and len(self._queue) < MAX_QUEUED_FRAMES:
            self.send(text)
        else:
            self._late_held = text

    send_move = send_held  # Its name in the first release.

    def heard(self) -> None:
        """Extends the silence deadline, but not for every frame: that costs more than decoding."""
        now = self._loop.time()
        if now - self._heard_at > self._silence_s / 30:
            self._heard_at = now
            self._deadline.reschedule(now + self._silence_s)

    def drop(self, reason: str) -> None:
        self.dropped = reason
        if self._reading and not self._deadline.expired():
            self._deadline.reschedule(self._loop.time())

    async def run(self, read: Callable[[Socket], Awaitable[None]]) -> None:
        """Runs `read` until it ends or the server falls silent, and then closes the socket."""
        # No TaskGroup: it cancels in the order of a set, which a simulator could not repeat.
        helpers = [asyncio.create_task(self._write()), asyncio.create_task(self._ping())]
        try:
            async with self._deadline:
                if self.dropped is not None:
                    raise ConnectionError(self.dropped)
                self._reading = True
                await read(self._socket)
        except TimeoutError:
            silence = f"nothing heard for {self._silence_s:g} s"
            raise ConnectionError(self.dropped or silence) from None
        finally:
            self._reading = False
            for helper in helpers:
                helper.cancel()
            with suppress(OSError):
                async with asyncio.timeout(CLOSE_S):
                    await self._socket.close()

    async def _write(self) -> None:
        # A dead link is left for the reader to report, since an unread frame may give the cause.
        with suppress(OSError):
            while True:
                await self._queued.wait()
                while self._queue:
                    await self._socket.send(self._queue.popleft())
                    if self._late_held is not None:
                        self._queue.append(self._late_held)
                        self._late_held = None
                self._queued.clear()

    async def _ping(self) -> None:
        while True:
            await asyncio.sleep(self._silence_s / 3)
            if not self._queue:
                self.send(_PING)
