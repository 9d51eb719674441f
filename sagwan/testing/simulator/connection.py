"""Connections that keep their order, as TCP does, but may stall, break or fall silent."""

import asyncio
from collections import deque
from collections.abc import Sequence

from sagwan.testing.simulator.processes import outside
from sagwan.testing.simulator.weather import Weather
from sagwan.testing.simulator.witness import Witness


class _Pipe:
    """One direction of a connection. None stands for its end."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._on_the_wire, self._arrived = deque[str | None](), asyncio.Queue[str | None]()
        self._busy_until = 0.0
        self._sealed = False

    def put(self, frame: str | None, delay_s: float) -> None:
        if not self._sealed:
            self._busy_until = max(self._busy_until, self._loop.time() + delay_s)
            self._on_the_wire.append(frame)
            outside(self._busy_until - self._loop.time(), self._arrive)

    def lose_all(self) -> None:
        self._on_the_wire.clear()
        self._sealed = True

    def end_in(self, delay_s: float) -> None:
        outside(delay_s, self._arrived.put_nowait, None)

    async def get(self) -> str | None:
        if (frame := await self._arrived.get()) is None:
            self._arrived.put_nowait(None)
        return frame

    def _arrive(self) -> None:
        if self._on_the_wire:
            self._arrived.put_nowait(self._on_the_wire.popleft())


class Connection:
    """It is the client's socket, and `server` is the other end."""

    def __init__(self, weather: Weather, witness: Witness, silence_s: float) -> None:
        self.weather, self.testimony, self._silence_s = weather, witness.connection(), silence_s
        self.up, self.down = _Pipe(), _Pipe()
        self.server = _ServerEnd(self)

    def cut(self) -> None:
        for pipe in (self.up, self.down):
            pipe.lose_all()
            pipe.end_in(self.weather.delay_s("late frame"))

    def fall_silent(self) -> None:
        """The client must notice by itself. For the server, aiohttp's heartbeat would."""
        self.up.lose_all()
        self.down.lose_all()
        self.up.end_in(self._silence_s)

    def carry(self, pipe: _Pipe, frame: str) -> None:
        if self.weather.strikes("cut connection"):
            self.cut()
        elif self.weather.strikes("silent connection"):
            self.fall_silent()
        pipe.put(frame, self.weather.delay_s("late frame"))

    async def send(self, text: str) -> None:
        if '"type":"hello"' in text and self.weather.strikes("late hello"):
            self.up.put(text, self._silence_s * self.weather.rng.uniform(1, 2))
            return
        self.carry(self.up, text)
        if '"id":' in text and self.weather.strikes("repeated command"):
            self.carry(self.up, text)

    async def receive(self) -> str:
        if (frame := await self.down.get()) is None:
            raise ConnectionError("the connection has ended")
        return frame

    async def close(self) -> None:
        self.up.put(None, self.weather.delay_s("late frame"))


class _ServerEnd:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def receive(self) -> str | None:
        frame = await self._connection.up.get()
        if frame is not None:
            self._connection.testimony.heard(frame)
        return frame

    async def send(self, texts: Sequence[bytes]) -> None:
        self.try_send(texts)

    def try_send(self, texts: Sequence[bytes]) -> bool:
        for text in texts:
            self._send(text)
        return True

    def _send(self, text: bytes) -> None:
        connection = self._connection
        connection.testimony.said(text)
        if text.startswith(b'{"type":"ack"') and connection.weather.strikes("cut before an ack"):
            connection.cut()
        connection.carry(connection.down, text.decode())

    async def close(self, code: int) -> None:
        self._connection.down.put(None, self._connection.weather.delay_s())

    def abort(self) -> None:
        self._connection.cut()
