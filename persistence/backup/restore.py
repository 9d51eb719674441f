"""Loads a backup into an empty store of either kind."""

from itertools import islice
from pathlib import Path
from uuid import uuid4

from sqlalchemy import Connection, func, select

from persistence.archive import order
from persistence.backup import files, tables
from persistence.db import engines, settings
from persistence.db.changes import apply
from persistence.db.database import Access, Database
from persistence.db.locations import parse_location
from persistence.db.schema import archives, commits
from persistence.errors import StoreError
from persistence.event_feed.cursors import RESTORE_ID
from persistence.integrity.verify import Finding, Progress, unwatched, verify_log
from persistence.streams import backfill, caches
from persistence.webhooks.restoring import pause_all

RESTORED_THROUGH = "restored_through"
"""The setting that holds the last id which a restore loaded. Rows up to it have txid 0."""

MAX_NAMED = 10

_MADE_BY_A_START = {"settings", "contents"}
"""A server writes these at its start, so a store with rows only in them counts as empty."""


def restore(path: Path, location: str, progress: Progress = unwatched) -> int:
    """All or nothing, once the backup has passed its checks. Returns the number of commits."""
    if engines.is_own_file(parse_location(location), path):
        raise StoreError(f"{path} cannot be restored into itself; choose another --db")
    with files.opened(path) as backup:
        bad_snapshots = _check(backup, path, progress)
        with (
            Database(location, Access.WRITE) as store,
            store.writing() as target,
            backup.reading() as source,
        ):
            _load(source, target, store.name, progress)
            apply(target, [each for stream in bad_snapshots for each in caches.discard(stream)])
            for stream in backfill.wanting(target):
                apply(target, backfill.of(target, stream))
            return _count(target)


def _count(connection: Connection) -> int:
    """A row that an archive covers is about to be deleted, and does not count twice."""
    covered = select(archives.c.stream).filter_by(stream=commits.c.stream)
    covered = covered.where(archives.c.last_version >= commits.c.version)
    rows = connection.execute(select(func.count()).select_from(commits).where(~covered.exists()))
    return rows.scalar_one() + int(connection.scalar(select(func.sum(archives.c.commits))) or 0)


def _check(backup: Database, path: Path, progress: Progress) -> list[str]:
    """Refuses damage to anything but a cache. Returns the streams whose snapshots must go."""
    with backup.reading() as connection:
        if connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar() != "ok":
            raise StoreError(f"{path} is damaged: SQLite's own check of the file fails")
    findings = list(verify_log(backup, progress))
    if newer := [each for each in findings if each.part == "release"]:
        named = "".join(map(_line, islice(newer, MAX_NAMED)))
        raise StoreError(f"{path} is from a newer release, so nothing was restored:{named}")
    if damage := [each for each in findings if each.part in ("log", "content")]:
        named = "".join(map(_line, islice(damage, MAX_NAMED)))
        raise StoreError(
            f"{path} holds damage, so nothing was restored:{named}\n"
            "Use another backup, or run `sagwan repair` on a copy of this one and back that up."
        )
    return [each.stream for each in findings if each.part == "snapshot"]


def _line(finding: Finding) -> str:
    return f"\n  {finding.stream} at version {finding.version}: {finding.problem}"


def _load(source: Connection, target: Connection, name: str, progress: Progress) -> None:
    engines.allow_long_work(target)
    wanted = files.tables_to_copy()
    copied = [table for table in tables.tables_of(target) if table.name in wanted]
    if any(tables.has_rows(target, table) for table in wanted - _MADE_BY_A_START):
        raise StoreError(f"{name} is not empty; restore into a new store")
    # Transaction ids from another server mean nothing here, so they become 0. Restored commits then
    # keep their order by id, and sort before every commit written later.
    ends = [(archives.name, "first_txid"), (archives.name, "last_txid")]
    tables.copy(source, target, copied, progress, zeroed=(commits.name, "txid"), also_zeroed=ends)
    settings.put(target, RESTORED_THROUGH, str(order.keep_ids_used(target)))
    settings.put(target, RESTORE_ID, uuid4().hex)
    pause_all(source, target)
