"""The files of a SQLite store, and a watch that its writer keeps on them.

SQLite goes on writing to a file that was deleted or replaced, and all of that is gone at a restart.
"""

import os
import sqlite3
import sys
import time
from contextlib import suppress
from pathlib import Path

import structlog

from persistence.syncing import sync_file

if sys.platform != "win32":
    import fcntl

SUFFIXES = ("", "-wal", "-shm", ".lock")
FINE_STEP_NS, COARSE_STEP_NS = 50_000_000, 2_000_000_000
"""At most how far apart a file system's times are, if it keeps fractions of a second and if not."""

logger = structlog.get_logger()


def belongs_to(store: Path, path: Path) -> bool:
    """Whether `path` is one of the store's files, by any name or link.

    Check this before opening a path that a user gave. Closing any descriptor of a file drops all of
    the process's POSIX locks on it, and without SQLite's another program may delete the `-wal`.
    """
    for own in (Path(f"{store}{suffix}") for suffix in SUFFIXES):
        with suppress(OSError, RuntimeError):  # It does not exist, or is a loop of links.
            if path.resolve() == own or path.samefile(own):
                return True
    return False


def take_up_a_saved_copy(store: Path) -> None:
    """Replaces the store with the copy that `Watch` saved, which alone has every acked commit.

    Call this while holding the store's lock.
    """
    saved = Path(f"{store}.saved")
    if not saved.exists():
        return
    for suffix in ("-wal", "-shm"):  # They belong to the file that was lost.
        Path(f"{store}{suffix}").unlink(missing_ok=True)
    with suppress(FileNotFoundError):
        store.rename(f"{store}.replaced-{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}")
    saved.rename(store)
    logger.warning("going on from the copy that was saved", file=str(saved))


class Watch:
    """Notices that a store's file was deleted or replaced. Only the writing thread uses it.

    Windows needs none, since it lets nobody remove an open file.
    """

    def __init__(self, store: Path, connection: sqlite3.Connection) -> None:
        """Raises BlockingIOError if another writer has the store, whose `.lock` was deleted."""
        self._store, self._connection = store, connection
        self._page_bytes = self._pragma("page_size")
        self._pragma("schema_version")  # The first read makes the `-wal`.
        # SQLite takes no lock on this one, so it is safe to open and close.
        self._wal = os.open(f"{store}-wal", os.O_RDONLY)
        try:
            fcntl.flock(self._wal, fcntl.LOCK_EX | fcntl.LOCK_NB)
            self._files = {f"{store}{end}": Path(f"{store}{end}").stat() for end in SUFFIXES}
        except OSError:
            self.close()
            raise
        self._size = self._files[str(store)].st_size
        self._others_writes = self._pragma("data_version")
        self._name, self._folder = str(store), str(store.parent)
        self._folder_changed_ns: int | None = None
        self._is_saved = False
        self.problem: str | None = None
        """Once set, it stays: only a restart makes the files and the process agree again."""

    def close(self) -> None:
        os.close(self._wal)

    def check(self) -> None:
        """Call this after each transaction, and before anybody is told of it."""
        if self.problem is None and (problem := self._find_problem()):
            self.problem = f"{problem} while in use"
            logger.error("the store's files have changed", error=self.problem)
        if self.problem is not None and not self._is_saved:
            try:
                self._is_saved = self._save()
            except (sqlite3.Error, OSError) as error:
                self._is_saved = True
                logger.error("could not save the store's commits", error=str(error))

    def _find_problem(self) -> str | None:
        store = self._name
        for name in self._files if self._folder_may_have_changed() else (store,):
            if (now := self._stat_if_same(name)) is None:
                return f"{name} was deleted or replaced"
            if name == store and now.st_size != self._size:
                if not self._is_own_size(now.st_size):
                    return f"{name} was overwritten"
                self._size = now.st_size
        # If the file was truncated and SQLite wrote on, its header is now zeros.
        return f"{self._store}-wal was emptied" if os.pread(self._wal, 4, 0) == bytes(4) else None

    def _folder_may_have_changed(self) -> bool:
        """Spares a stat of the `-wal`, after which Linux takes a tenth longer for a lone commit.

        Removing or replacing a file changes its folder's time, unless both fall in one step of the
        file system's clock. So a time is trusted only once that step is over.
        """
        try:
            changed_ns = os.stat(self._folder).st_ctime_ns  # noqa: PTH116
        except OSError:
            return True
        if changed_ns == self._folder_changed_ns:
            return False
        step_ns = FINE_STEP_NS if changed_ns % 10**9 else COARSE_STEP_NS
        self._folder_changed_ns = changed_ns if time.time_ns() - changed_ns > step_ns else None
        return True

    def _stat_if_same(self, name: str) -> os.stat_result | None:
        try:
            now = os.stat(name)  # noqa: PTH116 (it runs for every transaction)
        except OSError:
            return None
        return now if os.path.samestat(now, self._files[name]) else None

    def _is_own_size(self, size: int) -> bool:
        """Whether SQLite itself could have given the file this size.

        A checkpoint moves the file's size towards the store's, by whole pages. Another program may
        have done that and then shrunk the store, as by a VACUUM.
        """
        low, high = sorted((self._size, self._pragma("page_count") * self._page_bytes))
        before, self._others_writes = self._others_writes, self._pragma("data_version")
        is_explained = low <= size <= high or before != self._others_writes
        return is_explained and size % self._page_bytes == 0

    def _save(self) -> bool:
        """Rescues acked commits that are only in deleted files. False means try again."""
        if self._stat_if_same(str(self._store)) is None:
            copy = Path(f"{self._store}.saved")
            logger.error("saving the store; do not stop the server yet", file=str(copy))
            (draft := Path(f"{copy}.partial")).unlink(missing_ok=True)
            draft.touch(0o600)
            self._connection.execute("VACUUM INTO ?", (str(draft),))
            sync_file(draft)
            draft.rename(copy)
            logger.error("saved the store; restart the server", file=str(copy))
        elif not all(self._stat_if_same(f"{self._store}{end}") for end in ("-wal", "-shm")):
            if self._pragma("wal_checkpoint(TRUNCATE)"):  # A reader is in the way.
                return False
            wal = f"{self._store}-wal"
            if not self._stat_if_same(wal):
                # The next start would replay this foreign `-wal` into the store.
                with suppress(FileNotFoundError):
                    Path(wal).replace(f"{wal}.replaced")
            logger.error("saved every commit; restart the server", file=str(self._store))
        return True

    def _pragma(self, name: str) -> int:
        return int(self._connection.execute(f"PRAGMA {name}").fetchone()[0])
