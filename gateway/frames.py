"""WebSocket frames (RFC 6455, section 5), with no I/O.

aiohttp's reader inflates all that has arrived, and wakes a task for each message. This one takes a
frame only when it is asked for one, so its caller sets the pace.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from struct import pack

from gateway.limits import MAX_FRAME_BYTES

CONTINUATION, TEXT, BINARY, CLOSE, PING, PONG = 0, 1, 2, 8, 9, 10
COMPRESSED = 0x40
PROTOCOL_ERROR, BAD_DATA, TOO_BIG = 1002, 1007, 1009

MAX_COMPRESSED_BYTES = MAX_FRAME_BYTES + 1024
"""Deflate makes what it cannot shrink a little longer."""

_FINAL = _MASKED = 0x80
_MAX_CONTROL_BYTES = 125


class BadFrame(Exception):
    """Ends the connection with a close code."""

    def __init__(self, code: int) -> None:
        super().__init__(code)
        self.code = code


def framed(kind: int, payload: bytes) -> bytes:
    return _header(kind, len(payload)) + payload


def framed_texts(texts: Iterable[bytes]) -> bytes:
    pieces: list[bytes] = []
    for text in texts:
        pieces += _text_header(len(text)), text
    return b"".join(pieces)


def _header(kind: int, length: int) -> bytes:
    """A server's frames are whole, and not masked."""
    if length < 126:
        return pack("!BB", _FINAL | kind, length)
    if length < 2**16:
        return pack("!BBH", _FINAL | kind, 126, length)
    return pack("!BBQ", _FINAL | kind, 127, length)


_text_header = lru_cache(maxsize=4096)(partial(_header, TEXT))


def text_of(payload: bytes) -> str:
    try:
        return payload.decode()
    except UnicodeError:
        raise BadFrame(BAD_DATA) from None


def check_close(payload: bytes) -> None:
    """Raises `BadFrame` unless it is empty, or a code that may be sent and then any text."""
    code = int.from_bytes(payload[:2])
    if payload and not (1000 <= code <= 1003 or 1007 <= code <= 1014 or 3000 <= code <= 4999):
        raise BadFrame(PROTOCOL_ERROR)
    text_of(payload[2:])


class FrameReader:
    def __init__(self, inflate: Callable[[bytes], bytes] | None = None) -> None:
        self.unread = bytearray()
        """Add to it whatever arrives."""
        self._inflate = inflate
        self._openings = {TEXT, BINARY}
        if inflate is not None:
            self._openings |= {TEXT | COMPRESSED, BINARY | COMPRESSED}
        self._begun, self._pieces = CONTINUATION, bytearray()
        """The kind of the message that is coming in pieces, if any, and those so far."""

    def take(self) -> tuple[int, bytes] | None:
        """The next frame's kind and payload, or None until all of it has come. Raises `BadFrame`.

        The pieces of a message are empty continuations, but for the last, which is the message.
        """
        unread = self.unread
        if len(unread) < 2:
            return None
        first, second = unread[0], unread[1]
        is_final, kind = first >= _FINAL, first & 0x7F
        start, length = 2, second & 0x7F
        if length >= 126:
            start = 4 if length == 126 else 10
            if len(unread) < start:
                return None
            length = int.from_bytes(unread[2:start])
        is_usual = first == _FINAL | TEXT and length <= MAX_FRAME_BYTES and not self._begun
        if not is_usual:
            kind = self._checked(kind, is_final, length)
        if second >= _MASKED:
            start += 4
        end = start + length
        if len(unread) < end:
            return None
        if second >= _MASKED:  # As two long numbers, since that is one step.
            mask = (unread[start - 4 : start] * (length // 4 + 1))[:length]
            payload = (int.from_bytes(unread[start:end]) ^ int.from_bytes(mask)).to_bytes(length)
        else:  # The RFC forbids this, but the first release took it.
            payload = bytes(unread[start:end])
        del unread[:end]
        if is_usual or kind in (CLOSE, PING, PONG):
            return kind, payload
        return self._joined(kind, is_final, payload)

    def _checked(self, kind: int, is_final: bool, length: int) -> int:
        """Judges a frame by its header, so that one that is too long is never buffered."""
        if kind in (CLOSE, PING, PONG):
            if not is_final or length > _MAX_CONTROL_BYTES:
                raise BadFrame(PROTOCOL_ERROR)
            return kind
        if kind != CONTINUATION if self._begun else kind not in self._openings:
            raise BadFrame(PROTOCOL_ERROR)
        kind = self._begun or kind
        limit = MAX_COMPRESSED_BYTES if kind & COMPRESSED else MAX_FRAME_BYTES
        if len(self._pieces) + length > limit:
            raise BadFrame(TOO_BIG)
        return kind

    def _joined(self, kind: int, is_final: bool, payload: bytes) -> tuple[int, bytes]:
        if not is_final:
            self._begun = kind
            self._pieces += payload
            return CONTINUATION, b""
        if self._begun:
            payload = bytes(self._pieces) + payload
            self._begun, self._pieces = CONTINUATION, bytearray()
        if kind & COMPRESSED and self._inflate is not None:
            return kind & ~COMPRESSED, self._inflate(payload)
        return kind, payload
