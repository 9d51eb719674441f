"""A link's socket, on aiohttp."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from struct import pack

from aiohttp import WSMsgType, web
from aiohttp.abc import AbstractStreamWriter

from gateway.limits import TokenBucket

PONGS_A_SECOND = 5

_WHOLE_TEXT = 0x81


class WebSocket:
    def __init__(
        self,
        socket: web.WebSocketResponse,
        writer: AbstractStreamWriter,
        transport: asyncio.Transport | None,
    ) -> None:
        self._socket, self._writer, self._transport = socket, writer, transport
        self._pongs = TokenBucket(PONGS_A_SECOND)

    async def receive(self) -> str | bytes | None:
        while (message := await self._socket.receive()).type in (WSMsgType.PING, WSMsgType.PONG):
            if message.type is WSMsgType.PING and self._pongs.take():
                with suppress(ConnectionError):  # The next `receive` reports the end.
                    await self._socket.pong(message.data)
        if message.type is WSMsgType.TEXT or message.type is WSMsgType.BINARY:
            frame: str | bytes = message.data
            return frame
        return None

    async def send(self, texts: Sequence[bytes]) -> None:
        if self._socket.closed:
            raise ConnectionResetError("the WebSocket is closed")
        await self._writer.write(_framed(texts))

    def try_send(self, texts: Sequence[bytes]) -> bool:
        transport = self._transport
        if transport is None or transport.is_closing() or self._socket.closed:
            return False
        if transport.get_write_buffer_size():
            return False
        transport.write(_framed(texts))
        return True

    async def close(self, code: int) -> None:
        await self._socket.close(code=code)

    def abort(self) -> None:
        if self._transport is not None:
            self._transport.abort()


def _framed(texts: Sequence[bytes]) -> bytes:
    """aiohttp makes a system call for each frame, and those are a fifth of a server's work."""
    return b"".join([_header(len(text)) + text for text in texts])


@lru_cache(maxsize=4096)
def _header(length: int) -> bytes:
    """RFC 6455, section 5.2. A server's frames are not masked."""
    if length < 126:
        return pack("!BB", _WHOLE_TEXT, length)
    if length < 2**16:
        return pack("!BBH", _WHOLE_TEXT, 126, length)
    return pack("!BBQ", _WHOLE_TEXT, 127, length)
