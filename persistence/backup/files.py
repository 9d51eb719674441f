"""Writes a backup, and opens one again."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from sqlalchemy import Connection, Table, func, select
from sqlalchemy.exc import DBAPIError

from persistence.archive import changing, index, opening, order
from persistence.backup import seal, tables
from persistence.db import engines, migrate, settings
from persistence.db.database import Access, Database
from persistence.db.locations import describe, parse_location
from persistence.db.schema import archives, is_present
from persistence.errors import Damaged, StoreError, first_line
from persistence.integrity.verify import Progress, unwatched
from persistence.syncing import sync_folder
from rules.features.app import App
from rules.text import worded

_SQLITE_MAGIC = b"SQLite format 3\0"
_OF_PROCESSES = {"servers", "nodes", "leases"}
"""These list the processes that serve the original store, so a backup leaves them out."""

_SYSTEM_WORDS = (worded("No such file or directory"), worded("Permission denied"))
"""Marked here so that they are translated."""


def back_up(
    location: str, path: Path, progress: Progress = unwatched, *, outside_archives: bool = True
) -> list[Damaged]:
    """Copies one moment of a store, of this release or an older one, without taking a lock.

    The file appears only when it is complete, and only its owner may read it. It returns what
    is wrong with each archive in a folder or bucket that it could not take in.
    """
    try:
        if os.path.lexists(path):
            raise FileExistsError
        if engines.is_own_file(parse_location(location), path):
            raise StoreError(f"{path} is a name that the store itself uses")
        with tempfile.TemporaryDirectory(".partial", f".{path.name}.", path.parent) as folder:
            draft = Path(folder, "backup")
            _copy_store(location, draft, progress)
            lacking = _take_in_archives(draft, progress) if outside_archives else []
            seal.put_on(draft)
            _publish(draft, path)
            return lacking
    except FileExistsError:
        raise StoreError(f"{path} exists already; a backup never overwrites a file") from None
    except OSError as error:
        raise StoreError(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def opened(path: Path, app: App | None = None) -> Iterator[Database]:
    """Opens a backup for reading. One from an older release is upgraded in a private copy."""
    require_intact(path)
    with ExitStack() as cleanup:
        with _reading(str(path)) as connection:
            revision = _revision_of(connection, str(path))
        if revision != migrate.revisions()[-1]:
            copy = Path(cleanup.enter_context(tempfile.TemporaryDirectory()), "upgraded")
            _copy_store(str(path), copy, unwatched)
            Database(str(copy), Access.WRITE, app=app).close()
            path = copy
        yield cleanup.enter_context(Database(str(path), Access.READ, app=app))


@contextmanager
def opened_for(store: Database, path: Path) -> Iterator[Database]:
    """Opens a backup for a repair, after checking that it is a backup of this store."""
    if engines.is_own_file(store.url, path):
        raise StoreError(
            worded("{path} is the live store itself; give a file from `sagwan backup`", path=path)
        )
    with opened(path, store.app) as backup:
        with backup.reading() as one, store.reading() as other:
            if settings.get(one, "store_id") != settings.get(other, "store_id"):
                raise StoreError(
                    worded(
                        "{path} is a backup of another store than {store}",
                        path=path,
                        store=store.name,
                    )
                )
        yield backup


def is_backup(store: Database) -> bool:
    return store.url.get_backend_name() == "sqlite" and seal.is_on(Path(store.name))


def tables_to_copy() -> set[str]:
    """The tables that this release's migrations create."""
    with _new_store(":memory:", "head") as (_, created):
        return {table.name for table in created}


def require_intact(path: Path) -> None:
    """Checks that the backup is undamaged, which reads the whole file."""
    try:
        with path.open("rb") as file:
            if file.read(len(_SQLITE_MAGIC)) != _SQLITE_MAGIC:
                raise StoreError(worded("{path} is not a Sagwan backup", path=path))
        if seal.is_broken(path):
            raise StoreError(
                worded("{path} is damaged or cut short: its checksum does not match", path=path)
            )
    except OSError as error:
        raise StoreError(
            worded("cannot read {path}: {error!s}", path=path, error=error.strerror)
        ) from None


def _copy_store(location: str, path: Path, progress: Progress) -> None:
    with _reading(location) as source:
        revision = _revision_of(source, describe(source.engine.url))
        path.touch(0o600)
        with _new_store(str(path), revision) as (target, created):
            tables.copy(source, target, created, progress)
            order.keep_ids_used(target)


def _take_in_archives(draft: Path, progress: Progress) -> list[Damaged]:
    """An archive never changes, so this can wait until the store's own moment has been copied."""
    lacking = []
    with _drafting(str(draft)) as connection:
        if not is_present(connection, archives):
            return []
        is_outside = archives.c.location.is_not(None)
        total = connection.execute(select(func.count()).where(is_outside)).scalar_one()
        query = index.ALL.where(is_outside).order_by(archives.c.last_id).limit(1)
        done = after = 0
        while found := connection.execute(query.where(archives.c.last_id > after)).first():
            archive = index.Archive._make(found)
            try:
                blob = opening.blob_of(connection, archive, patient=True)
                changing.move(connection, archive, blob)
            except Damaged as damage:
                lacking.append(damage)
            done, after = done + 1, archive.last_id
            progress(done, total)
    return lacking


def _revision_of(connection: Connection, name: str) -> str:
    revision = migrate.known_revision(connection)
    if revision is None:
        raise StoreError(f"{name} is not a Sagwan store or backup")
    return revision


@contextmanager
def _reading(location: str) -> Iterator[Connection]:
    """Unlike a `Database`, this opens a store of any revision."""
    url = parse_location(location)
    try:
        with engines.reading_engine(url).begin() as connection:
            engines.allow_long_calls(connection)
            yield connection
    except DBAPIError as error:
        raise StoreError(f"cannot copy {describe(url)}: {first_line(error)}") from error


@contextmanager
def _new_store(file: str, revision: str) -> Iterator[tuple[Connection, list[Table]]]:
    with _drafting(file) as connection:
        migrate.upgrade(connection, revision)
        yield connection, [t for t in tables.tables_of(connection) if t.name not in _OF_PROCESSES]


@contextmanager
def _drafting(file: str) -> Iterator[Connection]:
    """It has no journal: a draft that fails is thrown away, and a backup must be one file."""
    with engines.unpooled("sqlite://", lambda: sqlite3.connect(file)).begin() as connection:
        connection.exec_driver_sql("PRAGMA journal_mode = OFF")
        connection.exec_driver_sql("PRAGMA synchronous = OFF")
        yield connection


def _publish(draft: Path, path: Path) -> None:
    try:
        os.link(draft, path)  # Unlike a rename, it fails if the name has been taken meanwhile.
    except OSError:  # Some shares and memory sticks have no links.
        if os.path.lexists(path):
            raise FileExistsError from None
        draft.rename(path)
    try:
        sync_folder(path.parent)
    except OSError:  # It is reported as failed, and must not be in the way of another try.
        path.unlink()
        raise
