"""A client's socket, behind a bounded queue: nobody ever waits for a slow reader."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Protocol

from actors.runtime.wakeup import Wakeup
from gateway import outbound
from gateway.flusher import Flusher
from gateway.limits import FRAMES_PER_TURN, Limits
from rules.languages import BUILT_IN, Languages
from rules.refusal import Refusal
from rules.text import LanguageTag

NORMAL = 1000
REFUSED = 1008
RESTARTING = 1012
TRY_AGAIN = 1013

GOODBYE_S = 2
"""How long a closing connection gets to take what is still queued."""

Taker = Callable[[str | bytes], bool | None]
"""Gets a client's frame, and says whether it wants the next."""


class Socket(Protocol):
    """It may also have two shortcuts that wake no task: `try_send(texts) -> bool`, which sends only
    if that needs no wait, and a `deliver(take)` that does what `Link.deliver` does."""

    async def receive(self) -> str | bytes | None:
        """None once the connection has ended."""

    async def send(self, texts: Sequence[bytes]) -> None:
        """Sends each as a text frame. Raises ConnectionError once the connection has ended."""

    async def close(self, code: int) -> None: ...

    def abort(self) -> None: ...


class Link:
    def __init__(
        self,
        socket: Socket,
        limits: Limits,
        languages: Languages = BUILT_IN,
        flusher: Flusher | None = None,
    ) -> None:
        self._socket, self._limits, self.languages = socket, limits, languages
        self.locale: LanguageTag = "en"
        self.address = ""
        """For limits on guessing. It is never stored."""
        self._frames: list[bytes] = []
        self._unsent_bytes = 0
        self._try_send = getattr(socket, "try_send", lambda _: False)
        self._has_frames, self._is_drained = Wakeup(), Wakeup()
        loop = asyncio.get_running_loop()
        self._clock, self._flusher = loop.time, flusher or Flusher()
        self._spoke_at = self._clock()
        self.closing: asyncio.Future[int] = loop.create_future()

    async def deliver(self, take: Taker) -> bool:
        """Gives `take` each frame, until it has had enough. False once the connection has ended."""
        if deliver := getattr(self._socket, "deliver", None):
            return bool(await deliver(take))
        while True:
            for _ in range(FRAMES_PER_TURN):
                if (frame := await self._socket.receive()) is None:
                    return False
                if not take(frame):
                    return True
            await asyncio.sleep(0)

    def send(self, message: outbound.Message) -> None:
        self.send_frame(outbound.encode(message))

    def refuse(self, command_id: str | None, reason: Refusal) -> None:
        text = reason.say(self.locale, self.languages)
        self.send(outbound.Error(command_id, reason.code, text, reason.retryable))

    def dismiss(self, reason: Refusal) -> None:
        self.refuse(None, reason)
        self.close(TRY_AGAIN if reason.retryable else REFUSED)

    def send_frame(self, frame: bytes) -> None:
        if self.closing.done():
            return
        if self._unsent_bytes > self._limits.unsent_bytes:
            self._frames.clear()
            self.close(TRY_AGAIN)
            return
        if not self._frames:
            self._flusher.soon(self._flush)
        self._frames.append(frame)
        self._unsent_bytes += len(frame)

    async def keep_alive(self) -> None:
        """Sends a heartbeat as a message, since a browser's script cannot see WebSocket pings."""
        while True:
            quiet_s = self._clock() - self._spoke_at
            if quiet_s >= self._limits.ping_s:
                self.send(outbound.Ping())
                quiet_s = 0
            await asyncio.sleep(max(0.001, self._limits.ping_s - quiet_s))

    async def make_room(self) -> None:
        """Waits for space in the queue. A catch-up can wait for its reader; live play cannot."""
        if self._unsent_bytes > self._limits.unsent_bytes // 2:
            async with asyncio.timeout(self._limits.silence_s):
                await self._is_drained.wait()

    def close(self, code: int) -> None:
        """What is queued is still sent."""
        if not self.closing.done():
            self.closing.set_result(code)
            self._has_frames.notify()

    async def pump(self) -> None:
        """Sends until the link is closed and its queue is empty."""
        with suppress(ConnectionError):
            while self._frames or not self.closing.done():
                if not self._frames:
                    await self._has_frames.wait()
                while self._frames:
                    frames, self._frames = self._frames, []
                    await self._socket.send(frames)
                    self._unsent_bytes -= sum(map(len, frames))
                self._spoke_at = self._clock()
                self._is_drained.notify()
        self.close(NORMAL)

    def _flush(self) -> None:
        """Wakes the pump only for a socket that is backed up, since waking a task costs more."""
        if self._frames and self._try_send(self._frames):
            self._unsent_bytes -= sum(map(len, self._frames))
            self._frames, self._spoke_at = [], self._clock()
            self._is_drained.notify()
        else:
            self._has_frames.notify()

    async def say_goodbye(self, pumping: asyncio.Task[None]) -> None:
        self.close(NORMAL)
        try:
            async with asyncio.timeout(GOODBYE_S):
                await pumping
                await self._socket.close(self.closing.result())
        except (TimeoutError, ConnectionError):
            self._socket.abort()
