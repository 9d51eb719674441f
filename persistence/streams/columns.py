"""Fetches one stream page by page and by columns, for `unseal_columns` to check."""

import struct
from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from io import BytesIO
from typing import Any

import msgspec
from sqlalchemy import Connection
from sqlalchemy.exc import OperationalError

from persistence.db import driver
from persistence.streams.rows import Row

PAGE = 512
"""A much longer one would outgrow the CPU's cache."""

Columns = Sequence[Sequence[Any]]
"""Those of `Row` but for `stream`, or none if there is no row."""

# A range, since with a limit PostgreSQL may sort all the rest of a long stream for each page.
_STRETCH = "FROM commits WHERE stream = ? AND version > ? AND version <= ?"
_ROWS = f"SELECT {', '.join(Row._fields[1:])} {_STRETCH} ORDER BY version"
# In the order of the index. Any other order would fail the check, so nothing rests on that.
# So does the gap left by a hash that is no blob of 32 bytes. Blobs sort after all else.
_ONE_ROW = f"""SELECT
    json_group_array(version), json_group_array(at), json_group_array(t),
    json_group_array(content), json_group_array(caller), json_group_array(command_id),
    json_group_array(length(digest)), CAST(group_concat(digest, '') AS BLOB),
    json_group_array(length(packed)), CAST(group_concat(packed, '') AS BLOB),
    CAST(group_concat(hash, '') AS BLOB), group_concat(events, '\n')
{_STRETCH} AND length(hash) = 32 AND hash >= x''"""


def pages(
    connection: Connection, stream: str, after: int, last: int
) -> Generator[Columns, None, None]:
    """The next `PAGE` versions, again and again. Close it before you use the connection."""
    stretches = ((stream, start, min(start + PAGE, last)) for start in range(after, last, PAGE))
    for stretch in stretches:
        if connection.dialect.name == "sqlite":
            yield _fetch_from_sqlite(connection, stretch)
        elif len(rows := driver.execute(connection, _ROWS, stretch)) < PAGE:
            yield _columns(rows)  # Most streams need no more, and a pipeline costs a round trip.
        else:
            with closing(driver.execute_ahead(connection, rows, _ROWS, stretches)) as results:
                yield from map(_columns, results)


def _columns(rows: Sequence[Sequence[Any]]) -> Columns:
    return list(zip(*rows, strict=True))


def _fetch_from_sqlite(connection: Connection, stretch: tuple[str, int, int]) -> Columns:
    with suppress(OperationalError, ValueError):  # Damage can put anything into a column.
        return _split(*driver.execute(connection, _ONE_ROW, stretch))
    return _columns(driver.execute(connection, _ROWS, stretch))


def _split(found: tuple[Any, ...]) -> Columns:
    """SQLite's driver hands over the GIL for each value, so a column comes as one value."""
    header = list(map(msgspec.json.decode, found[:6]))
    digests, packed = _cut(*found[6:8]), _cut(*found[8:10])
    hashes = struct.unpack("32s" * len(digests), found[10] or b"")
    texts = [None] * len(hashes) if found[11] is None else found[11].split("\n")
    if len(texts) != len(hashes):
        raise ValueError("not every row has one line of events")
    return [*header, digests, hashes, texts, packed] if hashes else []


def _cut(lengths_json: str, joined: bytes | None) -> list[Any]:
    lengths: list[Any] = msgspec.json.decode(lengths_json)
    if joined is None:
        return lengths  # All are null.
    read = BytesIO(joined).read
    if "null" not in lengths_json:
        return [*map(read, lengths)]
    return [None if length is None else read(length) for length in lengths]
