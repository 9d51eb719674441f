"""`permessage-deflate` (RFC 7692), for one connection."""

import re
import zlib
from collections.abc import Iterable
from functools import cached_property

from gateway.frames import BAD_DATA, COMPRESSED, TEXT, TOO_BIG, BadFrame, framed
from gateway.limits import MAX_FRAME_BYTES

# 47 KB for a connection. zlib's defaults take 270 KB, to send a tenth to a sixth fewer bytes.
LEVEL, WINDOW_BITS, MEMORY_LEVEL = 6, 13, 4

_NAME = "permessage-deflate"
_BITS = "(?:[89]|1[0-5])"
_PARAMETER = re.compile(
    f"(server|client)_no_context_takeover|client_max_window_bits"
    f'|(server|client)_max_window_bits *= *(?:{_BITS}|"{_BITS}")'
)
_FAULTY_AGENT = re.compile(r" Version/15\.[0-3]\b| OS 15_[0-3][ _]")
"""Safari 15.0 to 15.3, and any browser on that iOS, fail with `client_no_context_takeover`."""
_END_OF_FLUSH = b"\x00\x00\xff\xff"
_COMMIT = b'{"type":"events"'
_ROOM_CODE = b'"code":'


class Deflate:
    """The length of a compressed message tells how much of it was said before. Whoever could put
    their own words beside a secret could so guess it, letter by letter.

    So only commits are compressed, which are nearly all of the bytes and hold no personal text, and
    not the one with a room's code. The client must compress each message by itself, since its first
    holds its token.
    """

    def __init__(self, window_bits: int | None = None, *, keeps_context: bool = True) -> None:
        self._window_bits = min(WINDOW_BITS, window_bits or WINDOW_BITS)
        self._flush = zlib.Z_SYNC_FLUSH if keeps_context else zlib.Z_FULL_FLUSH
        terms = [_NAME, "client_no_context_takeover"]
        if not keeps_context:
            terms.append("server_no_context_takeover")
        if window_bits is not None:
            terms.append(f"server_max_window_bits={self._window_bits}")
        self.terms = "; ".join(terms)
        """The answer to the client's offer."""

    def framed_texts(self, texts: Iterable[bytes]) -> bytes:
        return b"".join(map(self.framed, texts))

    def framed(self, text: bytes) -> bytes:
        """Every frame must then be sent, and in this order."""
        if not text.startswith(_COMMIT) or _ROOM_CODE in text:
            return framed(TEXT, text)
        compressor = self._compressor
        packed = compressor.compress(text) + compressor.flush(self._flush)
        return framed(TEXT | COMPRESSED, packed.removesuffix(_END_OF_FLUSH))

    @cached_property
    def _compressor(self) -> "zlib._Compress":
        # zlib has no window of 8 bits. With 9 it looks back 250 bytes, which 8 bits allow.
        return zlib.compressobj(LEVEL, wbits=-max(9, self._window_bits), memLevel=MEMORY_LEVEL)


def negotiate(headers: Iterable[str], user_agent: str = "") -> Deflate | None:
    """Takes the first sound offer in the `Sec-WebSocket-Extensions` headers of a request."""
    if _FAULTY_AGENT.search(user_agent):
        return None
    for offer in ",".join(headers).split(","):
        name, *parameters = map(str.strip, offer.split(";"))
        pairs = (parameter.partition("=") for parameter in parameters)
        asked = {key.strip(): value.strip(' "') for key, _, value in pairs}
        is_sound = len(asked) == len(parameters) and all(map(_PARAMETER.fullmatch, parameters))
        if name == _NAME and is_sound:
            bits = asked.get("server_max_window_bits")
            keeps_context = "server_no_context_takeover" not in asked
            return Deflate(int(bits) if bits else None, keeps_context=keeps_context)
    return None


def inflate(packed: bytes) -> bytes:
    """Stops at the first byte too many. Raises `BadFrame`."""
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    try:
        message = inflater.decompress(packed + _END_OF_FLUSH, MAX_FRAME_BYTES + 1)
    except zlib.error:
        raise BadFrame(BAD_DATA) from None
    if len(message) > MAX_FRAME_BYTES:
        raise BadFrame(TOO_BIG)
    return message
