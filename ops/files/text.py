"""From a file to its text, whatever the encoding."""

import codecs
import re
import tomllib
import unicodedata
from importlib.resources.abc import Traversable
from typing import Any

from ops.terminal import Failure

MAX_BYTES = 32 * 2**20

# UTF-32 comes first, because its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")


class Unreadable(Failure):
    """A file that cannot be read at all. The caller knows its name, and adds it."""

    def __init__(self, message: str, row: int | None = None) -> None:
        super().__init__(f"row {row}: {message}" if row else message)
        self.message = message
        self.row = row


def read_bytes(file: Traversable) -> bytes:
    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise Unreadable(f"cannot be read: {error.strerror or error}") from error
    if len(data) > MAX_BYTES:
        raise Unreadable(f"is larger than the limit of {MAX_BYTES // 2**20} MiB")
    return data


def decode(data: bytes) -> str:
    """Text with `\\n` for line ends, no byte order mark, and Hangul composed (macOS splits it)."""
    # Old Windows tools end a file with Ctrl-Z, and joining files leaves marks in the middle.
    text = _decode(data).replace("\ufeff", "").rstrip("\x1a")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if control := _CONTROL.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise Unreadable(f"is not plain text: line {line} has the control code {control[0]!r}")
    return unicodedata.normalize("NFC", text)


def parse_toml(data: bytes) -> dict[str, Any]:
    # Pasting from a web page, or a Korean keyboard's full-width mode, gives spaces TOML refuses.
    text = decode(data).replace("\xa0", " ").replace("\u3000", " ")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"is not valid TOML: {error}") from error


def _decode(data: bytes) -> str:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if encoding is None and data.count(0) > len(data) // 8:
        # UTF-16 without a mark: the zeros are the high halves of ASCII characters.
        encoding = "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding is None and (korean := _as_cp949(data)):
            return korean
        line = data.count(b"\n", 0, error.start) + 1
        raise Unreadable(
            f"line {line} is not UTF-8, UTF-16 or CP949 text; save the file as UTF-8"
        ) from error


def _as_cp949(data: bytes) -> str | None:
    try:
        text = data.decode("cp949")
    except UnicodeDecodeError:
        return None
    # Western text often decodes too, but into the rare syllables whose second byte is ASCII.
    second_bytes = re.findall(rb"[\x80-\xff](.)", data, re.DOTALL)
    common = sum(byte >= b"\xa1" for byte in second_bytes)
    return text if 2 * common > len(second_bytes) else None
