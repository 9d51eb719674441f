"""Connections that keep their order, as TCP does, but may stall, break or fall silent."""

import asyncio
from collections import deque
from urllib.parse import urlsplit

from tests.faults.simulator.processes import outside

_END = None


class _Pipe:
    """One direction of a connection."""

    def __init__(self):
        self._loop = asyncio.get_running_loop()
        self._on_the_wire, self._arrived = deque(), asyncio.Queue()
        self._busy_until = 0.0
        self._sealed = False

    def put(self, frame, delay_s):
        if not self._sealed:
            self._busy_until = max(self._busy_until, self._loop.time() + delay_s)
            self._on_the_wire.append(frame)
            outside(self._busy_until - self._loop.time(), self._arrive)

    def lose_all(self):
        self._on_the_wire.clear()
        self._sealed = True

    def end_in(self, delay_s):
        outside(delay_s, self._arrived.put_nowait, _END)

    async def get(self):
        if (frame := await self._arrived.get()) is _END:
            self._arrived.put_nowait(_END)
        return frame

    def _arrive(self):
        if self._on_the_wire:
            self._arrived.put_nowait(self._on_the_wire.popleft())


class Connection:
    """It is the client's socket, and `server` is the other end."""

    def __init__(self, weather, witness, silence_s):
        self.weather, self.testimony, self._silence_s = weather, witness.connection(), silence_s
        self.up, self.down = _Pipe(), _Pipe()
        self.server = _ServerEnd(self)

    def cut(self):
        for pipe in (self.up, self.down):
            pipe.lose_all()
            pipe.end_in(self.weather.delay_s("late frame"))

    def fall_silent(self):
        """The client must notice by itself. For the server, aiohttp's heartbeat would."""
        self.up.lose_all()
        self.down.lose_all()
        self.up.end_in(self._silence_s)

    def carry(self, pipe, frame):
        if self.weather.strikes("cut connection"):
            self.cut()
        elif self.weather.strikes("silent connection"):
            self.fall_silent()
        pipe.put(frame, self.weather.delay_s("late frame"))

    async def send(self, text):
        if '"type":"hello"' in text and self.weather.strikes("late hello"):
            self.up.put(text, self._silence_s * self.weather.rng.uniform(1, 2))
            return
        self.carry(self.up, text)
        if '"id":' in text and self.weather.strikes("repeated command"):
            self.carry(self.up, text)

    async def receive(self):
        if (frame := await self.down.get()) is _END:
            raise ConnectionError("the connection has ended")
        return frame

    async def close(self):
        self.up.put(_END, self.weather.delay_s("late frame"))


class _ServerEnd:
    def __init__(self, connection):
        self._connection = connection

    async def receive(self):
        frame = await self._connection.up.get()
        if frame is not _END:
            self._connection.testimony.heard(frame)
        return frame

    async def send(self, texts):
        for text in texts:
            self._send(text)

    def _send(self, text):
        connection = self._connection
        connection.testimony.said(text)
        if text.startswith(b'{"type":"ack"') and connection.weather.strikes("cut before an ack"):
            connection.cut()
        connection.carry(connection.down, text.decode())

    async def close(self, code):
        self._connection.down.put(_END, self._connection.weather.delay_s())

    def abort(self):
        self._connection.cut()


class Network:
    """The clients' `Transport`. A URL's host names a machine."""

    def __init__(self, weather, witness, machines, silence_s):
        self._weather, self._witness, self._silence_s = weather, witness, silence_s
        self._machines = machines

    async def open(self, url):
        server = await self._reach(url)
        connection = Connection(self._weather, self._witness, self._silence_s)
        server.accept(connection)
        return connection

    async def request(self, method, url, body, token):
        server = await self._reach(url)
        answer = await asyncio.shield(server.request(urlsplit(url).path, body))
        await asyncio.sleep(self._weather.delay_s("late frame"))
        if self._weather.strikes("lost reply"):
            raise ConnectionError("the reply was lost")
        return answer

    async def _reach(self, url):
        await asyncio.sleep(self._weather.delay_s("late frame"))
        server = self._machines[urlsplit(url).hostname].server
        if server is None or not server.listening or self._weather.strikes("lost request"):
            raise ConnectionError("connection refused")
        return server
