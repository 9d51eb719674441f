"""What operations do to a PostgreSQL that a test has started for itself."""

import os
import shutil
import signal
from contextlib import contextmanager, suppress

import psycopg


def execute(url, *statements):
    with psycopg.connect(url, autocommit=True) as connection:
        for statement in statements:
            cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


def copy(postgres):
    """A standby that gets nothing more."""
    address = ("-h", "127.0.0.1", "-p", str(postgres.port), "-U", "sagwan")
    postgres._call("pg_basebackup", *address, "-D", "copy", "--checkpoint=fast", "--no-sync")


def promote_the_copy(postgres):
    postgres.stop()
    shutil.rmtree(postgres.folder / "data")
    (postgres.folder / "copy").rename(postgres.folder / "data")
    postgres.start()


def set_txid_epoch(postgres, epoch):
    """Each epoch is 2**32 transaction ids."""
    postgres.stop("fast")
    postgres._run("pg_resetwal", "-e", str(epoch))
    postgres.start()


@contextmanager
def stopped(postgres):
    """SIGSTOP for each of its processes: their sockets stay open, and nothing answers."""
    first = int((postgres.folder / "data" / "postmaster.pid").read_text().split()[0])
    pids = [pid for (pid,) in execute(postgres.url("postgres"), "SELECT pid FROM pg_stat_activity")]
    _signal([first, *pids], signal.SIGSTOP)
    try:
        yield
    finally:
        _signal([first, *pids], signal.SIGCONT)


@contextmanager
def standby_away(postgres):
    """Every commit waits for a synchronous standby."""
    url, reload = postgres.url("postgres"), "SELECT pg_reload_conf()"
    execute(url, "ALTER SYSTEM SET synchronous_standby_names = 'away'", reload)
    try:
        yield
    finally:
        execute(url, "ALTER SYSTEM RESET synchronous_standby_names", reload)


def _signal(pids, number):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)
