"""Snapshots that are kept, so that reading an old moment need not begin at version 1.

Like snapshots they are a cache, and one that is in any doubt is passed over.
"""

import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec
from sqlalchemy import BigInteger, Connection, Row, bindparam, select

from persistence.db.changes import Change, deletes, upserts
from persistence.db.schema import commits, is_present, keyframes
from persistence.streams import snapshots
from persistence.streams.log import NO_END
from persistence.streams.periods import Period
from persistence.streams.rows import Head
from rules.features.model import Model

S = TypeVar("S")

SNAPSHOTS_PER_KEYFRAME = 5

discard = deletes(keyframes, "stream")

_save = upserts(keyframes)

_its_commit = (commits.c.stream == keyframes.c.stream) & (commits.c.version == keyframes.c.version)
_ALL = (
    select(keyframes, commits.c.hash, commits.c.at)
    .join_from(keyframes, commits, _its_commit, isouter=True)
    .where(keyframes.c.stream == bindparam("stream"))
)
_LAST = (
    _ALL.where(
        keyframes.c.version <= bindparam("version", type_=BigInteger),
        keyframes.c.latest <= bindparam("latest"),
        commits.c.at <= bindparam("at"),
    )
    .order_by(keyframes.c.version.desc())
    .limit(1)
)


class Keyframe(NamedTuple, Generic[S]):
    state: S
    head: Head
    period: Period
    """The period of all the stream's commits up to this one."""


def save(model: Model[S], stream: str, keyframe: Keyframe[S]) -> Change:
    state, head, period = keyframe
    encoded = msgspec.json.encode(state)
    checksum = snapshots.checksum(model.shape, head, encoded, period)
    deflate = zlib.compressobj(wbits=12, memLevel=4)  # The default's tables take long to set up.
    packed = deflate.compress(encoded) + deflate.flush()
    return _save(stream, head.version, *period, packed, checksum)


def last(
    connection: Connection,
    model: Model[S],
    stream: str,
    *,
    version: int = NO_END,
    at: int = NO_END,
    latest: int = NO_END,
) -> Keyframe[S] | None:
    """The last keyframe within the bounds.

    `at` bounds the time of its own commit, and `latest` that of every commit up to it.
    """
    if is_present(connection, keyframes):
        bounds = {"stream": stream, "version": version, "at": at, "latest": latest}
        if found := connection.execute(_LAST, bounds).first():
            with suppress(ValueError):
                return _checked(model, found)
    return None


def read_all(
    connection: Connection, model: Model[S], stream: str
) -> Iterator[tuple[int, Keyframe[S] | ValueError]]:
    """Each keyframe by version, or what is wrong with it. Another release's are left out."""
    if not is_present(connection, keyframes):
        return
    for found in connection.execute(_ALL.order_by(keyframes.c.version), {"stream": stream}).all():
        version = found.version if isinstance(found.version, int) else 0
        try:
            if keyframe := _checked(model, found):
                yield version, keyframe
        except ValueError as error:
            yield version, error


def _checked(model: Model[S], found: Row[Any]) -> Keyframe[S] | None:
    head, period = Head(found.version, found.hash, found.at), Period(found.earliest, found.latest)
    try:
        encoded = zlib.decompress(found.state)
    except (zlib.error, TypeError) as error:
        raise ValueError("the snapshot cannot be unpacked") from error
    state = snapshots.checked(model, head, found.checksum, encoded, period)
    return None if state is None else Keyframe(state, head, period)
