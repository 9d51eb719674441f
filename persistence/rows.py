"""A commit as a row of the log, and the hash that chains it to the one before."""

from contextlib import suppress
from hashlib import sha256
from typing import NamedTuple

from msgspec.structs import astuple

from events.base import Commit, Value
from events.codec import CODEC, UnreadableEvents
from events.recovery import recovery_in
from events.streams import kind_of
from persistence.errors import Damaged
from persistence.packing import pack, unpack
from persistence.schema import commits


class Cause(Value, frozen=True):
    """Who asked for a commit. `(caller, command_id)` is unique in the whole log."""

    caller: str
    """`player:ID`, `staff:NAME`, or the stream that sent a letter."""
    command_id: str
    digest: bytes | None = None
    """Of the command's body without its personal text, which the digest could give away."""
    personal: dict[str, str] | None = None
    """Names and notes, by field. They are stored beside the commit, where they can be erased."""


class Head(NamedTuple):
    """A stream's last commit."""

    version: int = 0
    hash: bytes = b""
    at: int = 0


class Row(NamedTuple):
    stream: str
    version: int
    at: int
    t: int | None
    content: int
    """The content version, whose twelve hex digits take less room as a number."""
    caller: str | None
    command_id: str | None
    digest: bytes | None
    hash: bytes
    events: str | None
    packed: bytes | None

    @property
    def head(self) -> Head:
        return Head(self.version, self.hash, self.at)

    @property
    def content_version(self) -> str:
        return f"{self.content:012x}"


COLUMNS = tuple(commits.c[name] for name in Row._fields)


def seal(commit: Commit, previous: Head, content_version: str, cause: Cause | None) -> Row:
    caller, command_id, digest = astuple(cause)[:3] if cause else (None, None, None)
    content = int(content_version, 16)
    header = (
        commit.stream,
        commit.version,
        commit.at,
        commit.t,
        content,
        caller,
        command_id,
        digest,
    )
    events = CODEC.encode(commit.events)
    link = _link(previous.hash, events, *header)
    if kind_of(commit.stream) == "hero":
        return Row(*header, link, events.decode(), None)
    return Row(*header, link, None, pack(events))


def unseal(row: Row, previous: Head) -> Commit:
    """Raises `Damaged` unless the row is, to the byte, the one written after `previous`."""
    if row.version == previous.version + 1:
        return _checked(row, previous)
    # Only a lossy repair may skip versions, and it says which.
    with suppress(Damaged):
        commit = _checked(row, previous)
        if (recovery := recovery_in(commit)) and recovery.lost_from == previous.version + 1:
            return commit
    raise Damaged(row.stream, previous.version + 1, "the commit is missing")


def _checked(row: Row, previous: Head) -> Commit:
    try:
        events = unpack(row.packed) if row.packed is not None else str(row.events).encode()
        if row.packed is not None and row.events is not None:
            raise ValueError("it holds its events twice")
        if _link(previous.hash, events, *row[:8]) != row.hash:
            raise ValueError("its hash does not match")
        return Commit(row.stream, row.version, row.at, row.t, CODEC.decode(events))
    except UnreadableEvents as error:
        raise Damaged(row.stream, row.version, f"it holds an unknown event: {error}") from error
    except (ValueError, TypeError, AttributeError) as error:  # SQLite lets any type into a column.
        raise Damaged(row.stream, row.version, str(error)) from error


def _link(
    previous: bytes,
    events: bytes,
    stream: str,
    version: int,
    at: int,
    t: int | None,
    content: int,
    caller: str | None,
    command_id: str | None,
    digest: bytes | None,
) -> bytes:
    """The stored format: this can never change. No field may hold a NUL, so NUL parts them."""
    clock = "" if t is None else t
    who = f"{caller or ''}\0{command_id or ''}\0{digest.hex() if digest else ''}"
    header = f"{stream}\0{version}\0{at}\0{clock}\0{content}\0{who}\0"
    return sha256(previous + header.encode() + events).digest()
