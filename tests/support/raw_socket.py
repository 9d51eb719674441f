"""A WebSocket client that hides no frame, and sends whatever it is given."""

import asyncio
import json
import os
import zlib
from contextlib import asynccontextmanager
from itertools import cycle
from struct import pack

from yarl import URL

from tests.support.waiting import PATIENCE_S

OFFER = "permessage-deflate"
TEXT, PACKED, CLOSE = 0x81, 0xC1, 0x88
"""First bytes of whole frames."""
END_OF_FLUSH = b"\x00\x00\xff\xff"


def frame(first, payload=b""):
    length, mask = len(payload), os.urandom(4)
    if length < 126:
        header = pack("!BB", first, 0x80 | length)
    elif length < 2**16:
        header = pack("!BBH", first, 0xFE, length)
    else:
        header = pack("!BBQ", first, 0xFF, length)
    return header + mask + bytes(a ^ b for a, b in zip(payload, cycle(mask)))


def deflated(text, level=9):
    compressor = zlib.compressobj(level, wbits=-15)
    return (compressor.compress(text) + compressor.flush(zlib.Z_SYNC_FLUSH))[:-4]


def message(type, **fields):
    return json.dumps({"type": type, **fields}).encode()


class RawSocket:
    def __init__(self, reader, writer, terms):
        self.reader, self.write, self.terms = reader, writer.write, terms
        self.transport = writer.transport

    async def frame(self):
        """Its first byte, and its payload."""
        async with asyncio.timeout(PATIENCE_S):
            first, length = await self.reader.readexactly(2)
            if length >= 126:
                length = int.from_bytes(await self.reader.readexactly(2 if length == 126 else 8))
            return first, await self.reader.readexactly(length)

    async def through(self, text):
        """The frames up to the plain one that holds this."""
        frames = [await self.frame()]
        while frames[-1][0] != TEXT or text not in frames[-1][1]:
            frames.append(await self.frame())
        return frames

    async def close_code(self):
        while (last := await self.frame())[0] != CLOSE:
            pass
        return int.from_bytes(last[1])


@asynccontextmanager
async def raw_socket(site, *offers, token=None):
    """Says hello, as a new player unless a `token` is given."""
    token = token or (await site.log_in())["token"]
    reader, writer = await asyncio.open_connection("127.0.0.1", URL(site.url).port)
    lines = [
        *("GET /v1/ws HTTP/1.1", "Host: test", "Connection: Upgrade", "Upgrade: websocket"),
        *("Sec-WebSocket-Version: 13", "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ=="),
        *(f"Sec-WebSocket-Extensions: {offer}" for offer in offers),
    ]
    try:
        writer.write("\r\n".join([*lines, "", ""]).encode())
        status, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        assert " 101 " in status
        headers = dict(line.lower().split(": ", 1) for line in lines)
        socket = RawSocket(reader, writer, headers.get("sec-websocket-extensions"))
        socket.write(frame(TEXT, message("hello", token=token)))
        await socket.through(b'"caught_up"')
        yield socket
    finally:
        writer.transport.abort()
