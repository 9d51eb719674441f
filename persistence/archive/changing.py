"""Every write that archiving makes. Each is one short transaction, and can be left at that."""

from collections.abc import Sequence

from sqlalchemy import Connection, select, text

from events.streams import kind_of
from persistence.apps import app_of
from persistence.archive import index
from persistence.archive.index import Archive
from persistence.db.changes import Change, apply
from persistence.db.schema import archives, commits, keyframes, snapshots
from persistence.nodes import formats
from persistence.projector import ledger
from persistence.projector.catalog import catalog_of

_LOCK = 0x5A67_0020
_COLUMNS = archives.c.keys()
_INSERT = text(
    f"INSERT INTO archives ({', '.join(_COLUMNS)}) "
    f"VALUES ({', '.join(f':{name}' for name in _COLUMNS)}) ON CONFLICT DO NOTHING"
)


def record(
    connection: Connection,
    archive: Archive,
    blob: bytes,
    previous: Archive | None,
    along: Sequence[Change],
) -> bool:
    """False if another node, a repair or a failover has changed the stream since it was read."""
    _lock(connection, shared=True)
    formats.require(connection, formats.ARCHIVES)
    stream, last = archive.stream, archive.last_version
    end = select(commits.c.id, commits.c.hash).filter_by(stream=stream, version=last)
    latest = index.last_begun(connection, stream)
    return (
        (latest and latest.head) == (previous and previous.head)
        and connection.execute(end).first() == (archive.last_id, archive.hash)
        and is_projected(connection, stream, last)
        and add(connection, archive, blob, along)
    )


def is_projected(connection: Connection, stream: str, version: int) -> bool:
    """The projector follows only `commits`, so it would never see what was archived before."""
    if kind_of(stream) not in catalog_of(app_of(connection)).followers:
        return True
    return any(cursor.version >= version for cursor in ledger.cursors_of(connection, [stream]))


def add(connection: Connection, archive: Archive, blob: bytes, along: Sequence[Change]) -> bool:
    """`along` are its commands, and the keyframe that replaces all the cached states within it."""
    values = archive._asdict() | {"blob": None if archive.location else blob}
    if not connection.execute(_INSERT, values).rowcount:
        return False
    for table, last in ((keyframes, archive.last_version - 1), (snapshots, archive.last_version)):
        within = table.c.version.between(archive.first_version, last)
        connection.execute(table.delete().where(table.c.stream == archive.stream, within))
    apply(connection, along)
    return True


def delete_rows(connection: Connection, positions: Sequence[tuple[int, int]]) -> None:
    """Those of these rows that an archive covers leave `commits`."""
    _lock(connection, shared=True)
    if connection.dialect.name == "postgresql":
        # By their addresses, which PostgreSQL visits in order. So two nodes cannot deadlock.
        given = "(txid, id) IN (SELECT * FROM unnest(%s::bigint[], %s::bigint[]))"
        chosen = f"ctid = ANY (ARRAY(SELECT ctid FROM commits WHERE {given}))"
        values: tuple[object, ...] = tuple(map(list, zip(*positions, strict=True)))
    else:
        chosen = f"id IN ({', '.join('?' * len(positions))})"
        values = tuple(id for _, id in positions)
    # A repair or a failover may have taken the archive away since it was read back.
    last = "(SELECT max(last_version) FROM archives a WHERE a.stream = commits.stream)"
    connection.exec_driver_sql(f"DELETE FROM commits WHERE {chosen} AND version <= {last}", values)


def move(connection: Connection, archive: Archive, to: str | bytes) -> None:
    """Notes that the blob is now in a folder or bucket or, given the blob, takes it in."""
    location, blob = (to, None) if isinstance(to, str) else (None, to)
    its = archives.update().where(index.row_of(archive), archives.c.checksum == archive.checksum)
    connection.execute(its.values(location=location, blob=blob))


def keep_others_out(connection: Connection) -> None:
    """For a repair: no node archives anything until this transaction ends."""
    _lock(connection, shared=False)


def _lock(connection: Connection, *, shared: bool) -> None:
    if connection.dialect.name == "postgresql":  # SQLite has one writer at a time.
        function = "pg_advisory_xact_lock_shared" if shared else "pg_advisory_xact_lock"
        connection.execute(text(f"SELECT {function}({_LOCK})"))
