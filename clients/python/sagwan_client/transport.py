"""The client's only contact with the network. A simulator supplies a `Transport` of its own.

Every method reports a failure of the link as an `OSError`, and may be cancelled. None needs a
time-out: the client sets those.
"""

import zlib
from contextlib import suppress
from typing import Protocol
from urllib.parse import quote

import aiohttp

MAX_INCOMING_BYTES = 16 * 1024 * 1024


class Socket(Protocol):
    async def send(self, text: str) -> None: ...

    async def receive(self) -> str:
        """The next text frame. Raises `ConnectionError` once the socket has closed."""

    async def close(self) -> None: ...


class Transport(Protocol):
    async def open(self, url: str) -> Socket:
        """Opens the WebSocket at a full URL, such as `http://host/v1/ws`."""

    async def request(
        self, method: str, url: str, body: str | None, token: str | None
    ) -> tuple[int, bytes]:
        """Makes one HTTP request with a JSON body, and returns the reply's status and body."""


class AiohttpTransport:
    """The real network. It keeps nothing between calls, so there is nothing to close."""

    # For a subclass that does not call `__init__`.
    _locale: str | None = None
    _compress = True

    def __init__(self, locale: str | None = None, *, compress: bool = True) -> None:
        """`locale` is the language of HTTP errors. `compress` offers `permessage-deflate`."""
        self._locale, self._compress = locale, compress

    async def open(self, url: str) -> Socket:
        session, window_bits = aiohttp.ClientSession(), zlib.MAX_WBITS if self._compress else 0
        try:
            ws = await session.ws_connect(
                url, max_msg_size=MAX_INCOMING_BYTES, compress=window_bits
            )
            return _Socket(session, ws)
        except BaseException as error:
            await session.close()
            if isinstance(error, aiohttp.ClientError):
                raise ConnectionError(str(error)) from error
            raise

    async def request(
        self, method: str, url: str, body: str | None, token: str | None
    ) -> tuple[int, bytes]:
        headers = {"Content-Type": "application/json"}
        if self._locale is not None:
            headers["Accept-Language"] = quote(self._locale)
        if token is not None:
            headers["Authorization"] = f"Bearer {token}"
        try:
            async with aiohttp.request(method, url, data=body, headers=headers) as response:
                return response.status, await response.read()
        except aiohttp.ClientError as error:
            raise ConnectionError(str(error)) from error


class _Socket:
    def __init__(self, session: aiohttp.ClientSession, ws: aiohttp.ClientWebSocketResponse) -> None:
        self._session = session
        self._ws = ws
        # A client's messages are too short to shrink, and a compressor takes 270 KB. aiohttp has no
        # public way to compress in one direction only.
        with suppress(AttributeError):
            ws._writer.compress = 0

    async def send(self, text: str) -> None:
        await self._ws.send_str(text)

    async def receive(self) -> str:
        frame = await self._ws.receive()
        if frame.type is not aiohttp.WSMsgType.TEXT:
            raise ConnectionError(f"the connection closed with code {self._ws.close_code}")
        text: str = frame.data
        return text

    async def close(self) -> None:
        try:
            await self._ws.close()
        finally:
            await self._session.close()
