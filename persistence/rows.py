"""A commit as a row of the log, and the hash that chains it to the one before."""

from contextlib import suppress
from functools import partial
from hashlib import sha256
from typing import Any, NamedTuple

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
        return _as_head((self.version, self.hash, self.at))

    @property
    def content_version(self) -> str:
        return f"{self.content:012x}"


# A named tuple's own constructor is written in Python, and these run for every commit.
as_row, _as_head = partial(tuple.__new__, Row), partial(tuple.__new__, Head)

COLUMNS = tuple(commits.c[name] for name in Row._fields)


def seal(commit: Commit, previous: Head, content_version: str, cause: Cause | None) -> Row:
    who = (cause.caller, cause.command_id, cause.digest) if cause else (None, None, None)
    header = (commit.stream, commit.version, commit.at, commit.t, int(content_version, 16), *who)
    events = CODEC.encode(commit.events)
    body = (events.decode(), None) if kind_of(commit.stream) == "hero" else (None, pack(events))
    return as_row((*header, _link(previous.hash, header, events), *body))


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
        if row.packed is None:
            events = str(row.events).encode()
        elif row.events is None:
            events = unpack(row.packed)
        else:
            raise ValueError("it holds its events twice")
        if _link(previous.hash, row[:8], events) != row.hash:
            raise ValueError("its hash does not match")
        return Commit(*row[:4], CODEC.decode(events))
    except UnreadableEvents as error:
        raise Damaged(row.stream, row.version, f"it holds an unknown event: {error}") from error
    except (ValueError, TypeError, AttributeError) as error:  # SQLite lets any type into a column.
        raise Damaged(row.stream, row.version, str(error)) from error


def _link(previous: bytes, header: tuple[Any, ...], events: bytes) -> bytes:
    """The stored format: this can never change. No field may hold a NUL, so NUL parts them."""
    stream, version, at, t, content, caller, command_id, digest = header
    fields = (
        f"{stream}\0{version}\0{at}\0{'' if t is None else t}\0{content}\0"
        f"{caller or ''}\0{command_id or ''}\0{digest.hex() if digest else ''}\0"
    )
    return sha256(previous + fields.encode() + events).digest()
