"""On SQLite, the authorizer decides, and the compiled program is checked as well."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from sqlalchemy import URL

from persistence.engines import CONNECT_TIMEOUT_S
from persistence.projector.catalog import builtin
from persistence.query.answer import MAX_VALUE_BYTES, READ_ONLY, Found, Limits, QueryRefused

_PRIVATE_MODULES = ("sqlite_", "pragma_", "dbstat", "bytecode", "tables_used")
_UNSAFE_FUNCTIONS = ("load_extension", "fts3_tokenizer")


@contextmanager
def rows_of(url: URL, sql: str, limits: Limits) -> Iterator[Found]:
    path = f"{Path(str(url.database)).as_uri()}?mode=ro"
    with closing(sqlite3.connect(path, CONNECT_TIMEOUT_S, uri=True, isolation_level=None)) as db:
        db.text_factory = partial(str, encoding="utf-8", errors="replace")
        db.execute("BEGIN")
        # Their first use declares a virtual table, which the authorizer would take for a write.
        db.execute("SELECT 1 FROM json_each('[]'), json_tree('[]')").fetchall()
        guard, over = _Guard(db), threading.Event()
        watch = threading.Thread(target=_interrupt_when_late, args=(db, limits, over))
        watch.start()
        try:
            db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)
            db.set_authorizer(guard.authorize)
            guard.check_program(db.execute(f"EXPLAIN {sql}"))
            with closing(db.execute(sql)) as cursor:
                yield [column[0] for column in cursor.description], cursor
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", None)
            if code == sqlite3.SQLITE_INTERRUPT:
                raise limits.too_slow from None
            if code == sqlite3.SQLITE_TOOBIG:
                raise limits.too_large from None
            raise QueryRefused(guard.refusal or str(error)) from None
        finally:
            over.set()
            watch.join()


def _interrupt_when_late(db: sqlite3.Connection, limits: Limits, over: threading.Event) -> None:
    """Again and again, since an interrupt between two statements is lost."""
    wait_s = limits.seconds
    while not over.wait(wait_s):
        db.interrupt()
        wait_s = 0.01


class _Guard:
    def __init__(self, db: sqlite3.Connection) -> None:
        readable = builtin().readable
        objects = db.execute("SELECT lower(tbl_name), rootpage FROM sqlite_master").fetchall()
        self._private = {name for name, _ in objects if name not in readable}
        self._table_at = {page: name for name, page in objects}
        self._readable = readable
        self._selects = False
        self.refusal: str | None = None

    def authorize(self, action: int, subject: str | None, detail: str | None, *_: object) -> int:
        if action == sqlite3.SQLITE_READ:
            name = str(subject).lower()
            if name not in self._private and not name.startswith(_PRIVATE_MODULES):
                return sqlite3.SQLITE_OK
            self.refusal = self.refusal or _not_a_projection(name)
            return sqlite3.SQLITE_DENY
        self._selects |= action == sqlite3.SQLITE_SELECT
        reads = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_RECURSIVE, sqlite3.SQLITE_FUNCTION)
        if action in reads and detail not in _UNSAFE_FUNCTIONS:
            return sqlite3.SQLITE_OK
        self.refusal = READ_ONLY
        return sqlite3.SQLITE_DENY

    def check_program(self, program: sqlite3.Cursor) -> None:
        """The authorizer is not asked about the columns of a `USING` join, nor about `VACUUM`."""
        for _, opcode, _, page, *_ in program:
            if opcode == "Vacuum" or not self._selects:
                raise QueryRefused(READ_ONLY)
            name = self._table_at.get(page, "sqlite_master")
            if opcode in ("OpenRead", "ReopenIdx") and name not in self._readable:
                raise QueryRefused(_not_a_projection(name))


def _not_a_projection(table: str) -> str:
    return f"{table} is not a projection, so a query may not read it"
