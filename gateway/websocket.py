"""A link's socket. aiohttp makes the handshake, and this then takes the connection over."""

import asyncio
from collections.abc import Sequence
from typing import Self

from aiohttp import hdrs, web
from aiohttp.abc import AbstractStreamWriter

from gateway.deflate import Deflate, inflate, negotiate
from gateway.frames import (
    BINARY,
    CLOSE,
    PING,
    PONG,
    TEXT,
    BadFrame,
    FrameReader,
    check_close,
    framed,
    framed_texts,
    text_of,
)
from gateway.limits import (
    FRAMES_PER_TURN,
    INFLATED_BYTES_A_SECOND,
    MAX_FRAME_BYTES,
    Limits,
    TokenBucket,
)
from gateway.link import NORMAL, Taker

PONGS_A_SECOND = 5
LEAST_INFLATED_BYTES = 128
"""What a compressed message counts for, however short it is."""
LEAST_REST_S = 0.05
"""Or a flood of short messages would set a timer for each."""


class WebSocket(asyncio.Protocol):
    """It takes frames only while somebody waits in `deliver`, and else soon stops reading."""

    def __init__(
        self,
        socket: web.WebSocketResponse,
        writer: AbstractStreamWriter,
        transport: asyncio.Transport | None,
        deflate: Deflate | None = None,
        silence_s: float = Limits.silence_s,
    ) -> None:
        if transport is None or transport.is_closing():
            raise ConnectionResetError("the client left during the handshake")
        if getattr(socket, "_heartbeat", None):  # As the first release set it. It would starve.
            socket._cancel_heartbeat()
        self._writer, self._transport, self._silence_s = writer, transport, silence_s
        self._loop = asyncio.get_running_loop()
        self._framed = deflate.framed_texts if deflate else framed_texts
        self._frames = FrameReader(self._inflate if deflate else None)
        self._pongs = TokenBucket(PONGS_A_SECOND)
        self._inflated = TokenBucket(INFLATED_BYTES_A_SECOND)
        self._take: Taker | None = None
        self._taken: asyncio.Future[bool] = self._loop.create_future()
        self._rest: asyncio.TimerHandle | None = None
        self._is_paused = self._is_backed_up = False
        self._has_said_close = self._is_deaf = False
        self._lost: asyncio.Future[None] = self._loop.create_future()
        self._heard_at = self._loop.time()
        self._watch = self._loop.call_soon(self._watch_for_silence)
        self._http = transport.get_protocol()
        transport.set_protocol(self)

    @classmethod
    async def accept(
        cls, request: web.Request, response: web.WebSocketResponse, limits: Limits
    ) -> Self:
        offers = request.headers.getall(hdrs.SEC_WEBSOCKET_EXTENSIONS, ())
        agent = request.headers.get(hdrs.USER_AGENT, "")
        if deflate := negotiate(offers, agent) if limits.compress else None:
            response.headers[hdrs.SEC_WEBSOCKET_EXTENSIONS] = deflate.terms
        writer = await response.prepare(request)
        return cls(response, writer, request.transport, deflate, limits.silence_s)

    async def deliver(self, take: Taker) -> bool:
        self._take, self._taken = take, self._loop.create_future()
        try:
            self._read()
            return await self._taken
        finally:
            if self._take is take:  # A cancelled reader may end after `close` has begun to read.
                self._take = None

    async def receive(self) -> str | bytes | None:
        messages: list[str | bytes] = []
        return messages[0] if await self.deliver(messages.append) else None

    async def send(self, texts: Sequence[bytes]) -> None:
        if self._has_said_close:
            raise ConnectionResetError("the WebSocket is closed")
        await self._writer.write(self._framed(texts))

    def try_send(self, texts: Sequence[bytes]) -> bool:
        if self._has_said_close or self._is_backed_up or self._transport.is_closing():
            return False
        self._transport.write(self._framed(texts))
        return True

    async def close(self, code: int) -> None:
        """Waits for the client to answer or to hang up, so give it a time limit."""
        self._say_close(code)
        await self.deliver(lambda _: True)
        await asyncio.shield(self._lost)

    def abort(self) -> None:
        self._transport.abort()

    # What the transport calls. aiohttp must still learn of all but the data.

    def data_received(self, data: bytes) -> None:
        self._heard_at = self._loop.time()
        if not self._is_deaf:
            self._frames.unread += data
            self._read()

    def pause_writing(self) -> None:
        self._is_backed_up = True
        self._http.pause_writing()

    def resume_writing(self) -> None:
        self._is_backed_up = False
        self._http.resume_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        self._watch.cancel()
        self._lost.set_result(None)
        self._http.connection_lost(exc)
        self._read()

    def _read(self) -> None:
        frames = self._frames
        for _ in range(FRAMES_PER_TURN):
            if self._take is None or self._taken.done() or self._rest is not None:
                break
            try:
                if not frames.unread or (frame := frames.take()) is None:
                    self._await_more()
                    return
                self._handle(*frame, self._take)
            except BadFrame as error:
                self._stop_listening(error.code)
            except Exception as error:
                self._taken.set_exception(error)
        else:
            self._rest_for(0)
        if len(frames.unread) > MAX_FRAME_BYTES and not self._transport.is_closing():
            self._is_paused = True
            self._transport.pause_reading()

    def _handle(self, kind: int, payload: bytes, take: Taker) -> None:
        if kind in (TEXT, BINARY):
            if not take(text_of(payload) if kind == TEXT else payload):
                self._taken.set_result(True)
        elif kind == PING and not self._is_backed_up and self._pongs.take():
            self._say(PONG, payload)
        elif kind == CLOSE:
            check_close(payload)
            self._stop_listening(NORMAL)
            self._transport.close()

    def _await_more(self) -> None:
        if self._is_deaf or self._lost.done():
            self._taken.set_result(False)
        if self._is_paused and not self._transport.is_closing():
            self._is_paused = False
            self._transport.resume_reading()

    def _inflate(self, packed: bytes) -> bytes:
        """A short message can inflate to much, and a long one to nothing. Both are work."""
        message = inflate(packed)
        if wait_s := self._inflated.borrow(max(len(packed), len(message), LEAST_INFLATED_BYTES)):
            self._rest_for(max(wait_s, LEAST_REST_S))
        return message

    def _rest_for(self, seconds: float) -> None:
        if self._rest is None:
            self._rest = self._loop.call_later(seconds, self._end_rest)

    def _end_rest(self) -> None:
        self._rest, self._heard_at = None, self._loop.time()  # The silence was our own doing.
        self._read()

    def _watch_for_silence(self, pinged_after: float | None = None) -> None:
        """Pings after two thirds of the time."""
        heard_at, third_s = self._heard_at, self._silence_s / 3
        if heard_at == pinged_after:
            self.abort()
        elif (left_s := heard_at + 2 * third_s - self._loop.time()) > 0.001:
            self._watch = self._loop.call_later(left_s, self._watch_for_silence)
        else:
            self._say(PING, b"")
            self._watch = self._loop.call_later(third_s, self._watch_for_silence, heard_at)

    def _stop_listening(self, code: int) -> None:
        """What comes after this is dropped. Hanging up on it could lose the close code."""
        self._is_deaf = True
        self._frames.unread.clear()
        self._say_close(code)

    def _say_close(self, code: int) -> None:
        self._say(CLOSE, code.to_bytes(2))
        self._has_said_close = True

    def _say(self, kind: int, payload: bytes) -> None:
        if not self._has_said_close and not self._transport.is_closing():
            self._transport.write(framed(kind, payload))
