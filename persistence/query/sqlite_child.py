"""The program that runs queries on SQLite. The authorizer decides, and the plan is checked too.

It imports nothing of Sagwan, so that it starts in a few milliseconds. It reads one pickled job. For
each query it writes the list of columns, a tuple for each row, and None; or a refusal, as text.
"""

import os
import pickle
import sqlite3
import sys
from collections.abc import Collection, Iterator
from functools import partial
from itertools import islice
from threading import Timer

TOO_SLOW, TOO_LARGE, OUT_OF_MEMORY, NOT_A_SELECT = range(10, 14)
"""Exit statuses."""

_PRIVATE_MODULES = ("sqlite_", "pragma_", "dbstat", "bytecode", "tables_used")
_UNSAFE_FUNCTIONS = ("load_extension", "fts3_tokenizer")


def answers(
    *,
    uri: str,
    busy_s: float,
    queries: list[str],
    readable: Collection[str],
    seconds: float,
    rows: int,
    value_bytes: int,
    memory_bytes: int,
) -> Iterator[object]:
    for sql in queries:
        # This process ends itself, so the limit also holds if the server is killed meanwhile.
        alarm = Timer(seconds, os._exit, [TOO_SLOW])
        alarm.daemon = True
        alarm.start()
        guard = _Guard(readable)
        try:
            db = sqlite3.connect(uri, timeout=busy_s, uri=True, isolation_level=None)
            db.text_factory = partial(str, encoding="utf-8", errors="replace")
            # Sorts and subqueries stay in memory, so this one limit bounds them all.
            db.execute("PRAGMA temp_store = MEMORY")
            db.execute(f"PRAGMA hard_heap_limit = {memory_bytes}")
            db.execute("BEGIN")
            guard.watch(db)
            db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, value_bytes)
            guard.check_program(db.execute(f"EXPLAIN {sql}"))
            cursor = db.execute(sql)
            yield [column[0] for column in cursor.description]
            yield from islice(cursor, rows)
            cursor.close()
            db.close()
        except MemoryError:
            sys.exit(OUT_OF_MEMORY)
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_TOOBIG:
                sys.exit(TOO_LARGE)
            if guard.writes:
                sys.exit(NOT_A_SELECT)
            yield guard.refusal or str(error)
            return
        alarm.cancel()
        yield None


class _Guard:
    def __init__(self, readable: Collection[str]) -> None:
        self._readable = readable
        self._selects = self.writes = False
        self.refusal: str | None = None

    def watch(self, db: sqlite3.Connection) -> None:
        # Their first use declares a virtual table, which the authorizer would take for a write.
        db.execute("SELECT 1 FROM json_each('[]'), json_tree('[]')").fetchall()
        objects = db.execute("SELECT lower(tbl_name), rootpage FROM sqlite_master").fetchall()
        self._private = {name for name, _ in objects if name not in self._readable}
        self._table_at = {page: name for name, page in objects}
        db.set_authorizer(self._authorize)

    def _authorize(self, action: int, subject: str | None, detail: str | None, *_: object) -> int:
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
        self.writes = True
        return sqlite3.SQLITE_DENY

    def check_program(self, program: sqlite3.Cursor) -> None:
        """The authorizer is not asked about the columns of a `USING` join, nor about `VACUUM`."""
        for _, opcode, _, page, *_ in program:
            if opcode == "Vacuum" or not self._selects:
                sys.exit(NOT_A_SELECT)
            name = self._table_at.get(page, "sqlite_master")
            if opcode in ("OpenRead", "ReopenIdx") and name not in self._readable:
                raise sqlite3.DatabaseError(_not_a_projection(name))


def _not_a_projection(table: str) -> str:
    return f"{table} is not a projection, so a query may not read it"


if __name__ == "__main__":
    for message in answers(**pickle.load(sys.stdin.buffer)):
        pickle.dump(message, sys.stdout.buffer)
