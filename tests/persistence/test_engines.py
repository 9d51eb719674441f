"""Databases and URLs as operators really have them."""

import os
import shutil
import socket
import sqlite3
import subprocess
from contextlib import contextmanager, suppress
from inspect import unwrap

import pytest
from sqlalchemy import text

from ops.cluster.programs import free_port
from persistence.db import migrate
from persistence.db.database import Access, Database
from persistence.db.locations import describe, parse_location
from persistence.errors import StoreError
from persistence.projector.running import catch_up
from persistence.query import run
from tests.persistence.query.test_query import LIMITS
from tests.persistence.test_leases import SURE_MS, Node
from tests.support.postgres import execute
from tests.support.programs import missing
from tests.support.waiting import until


@pytest.mark.parametrize(
    "form",
    [
        "postgres://sagwan:two%20words@127.0.0.1:{port}/{name}",
        "postgresql://sagwan@127.0.0.1:{port}/{name}?options=-c%20work_mem%3D5MB",
        "postgresql://sagwan@127.0.0.1:{dead},127.0.0.1:{port}/{name}",
        "postgresql://sagwan@127.0.0.1,localhost/{name}?port={port}",
        "postgresql:///{name}?user=sagwan&host=127.0.0.1,127.0.0.1&port={dead},{port}",
        "postgresql+psycopg://sagwan@/{name}?host=127.0.0.1:{dead}&host=127.0.0.1:{port}",
    ],
)
async def test_a_libpq_url_serves_and_answers_queries(postgres, form):
    name = postgres.new_database().rpartition("/")[2]
    location = form.format(port=postgres.port, dead=free_port(), name=name)
    with Database(location, Access.WRITE) as database:
        await catch_up(database)
        assert run(database.url, "SELECT count(*) FROM heroes", LIMITS).rows == [[0]]
        assert str(postgres.port) in database.name
        assert "words" not in database.name


@pytest.mark.parametrize(
    "location",
    [
        "postgresql://me:a%20b%2Fc%40d,e@db/game?options=-c%20a%3Db",
        "postgresql://me@[::1]:5433,db2,db3:5434/game?sslmode=require",
        "postgresql://%2Fvar%2Frun%2Fpostgresql/game",
        "postgresql://db/game?password=a+b%2Bc",
    ],
)
def test_a_url_means_what_it_means_to_libpq(location):
    from psycopg.conninfo import conninfo_to_dict

    url = parse_location(location)
    _, ours = url.get_dialect()().create_connect_args(url)
    assert {name: str(value) for name, value in ours.items()} == conninfo_to_dict(location)
    assert "a+b" not in describe(url)


@pytest.fixture
def pooler(postgres):
    program = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
    if program is None:
        missing("pgbouncer is not installed")

    @contextmanager
    def start(*settings):
        port, file = free_port(), postgres.folder / "pgbouncer.ini"
        lines = [
            f"[databases]\n* = host=127.0.0.1 port={postgres.port} user=sagwan\n[pgbouncer]",
            f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any",
        ]
        file.write_text("\n".join([*lines, *settings]))
        user = "nobody" if os.geteuid() == 0 else None
        with subprocess.Popen([program, "-q", file], user=user) as process:
            try:
                yield port, postgres.new_database().replace(str(postgres.port), str(port))
            finally:
                process.kill()

    return start


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


@pytest.mark.parametrize("round_robin", [0, 1])
async def test_a_pooler_in_transaction_mode_is_refused(pooler, round_robin):
    settings = ("pool_mode = transaction", f"server_round_robin = {round_robin}")
    with pooler(*settings, "min_pool_size = 2") as (port, url):
        await until(lambda: is_listening(port))
        for _ in range(3):
            with pytest.raises(StoreError, match="pooler in transaction mode"):
                Database(url, Access.WRITE)


async def test_a_pooler_in_session_mode_serves(pooler):
    with pooler("pool_mode = session") as (port, url):
        await until(lambda: is_listening(port))
        with Database(url, Access.WRITE) as database, database.reading() as connection:
            assert migrate.known_revision(connection) == migrate.revisions()[-1]


async def test_behind_a_pooler_a_late_node_is_kept_and_one_that_has_ended_is_replaced(pooler):
    async def has_taken_over():
        return await b.renew(at=SURE_MS + 1) == 64

    with pooler("pool_mode = session") as (port, url):
        await until(lambda: is_listening(port))
        with Database(url, Access.SHARED) as stays:
            with Database(url, Access.SHARED) as ends:
                a, b = Node(ends, "a"), Node(stays, "b")
                assert (await a.renew(at=0), await b.renew(at=0)) == (64, 0)
                assert not await has_taken_over()
            await until(has_taken_over)  # The pooler keeps the session, but frees its locks.


def test_a_role_that_cannot_create_indexs_is_told_so(postgres, sagwan):
    url = postgres.new_database()
    execute(url, "CREATE ROLE lowly LOGIN", "REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    result = sagwan("serve", "--port", "0", "--db", url.replace("sagwan@", "lowly@"))
    assert (result.status, "the role must own the database" in result.err) == (1, True)


def test_a_database_that_cannot_hold_korean_is_refused_untouched(postgres):
    execute(postgres.url("postgres"), "CREATE DATABASE latin ENCODING LATIN1 TEMPLATE template0")
    with pytest.raises(StoreError, match="encoding LATIN1"):
        Database(postgres.url("latin"), Access.WRITE)
    assert execute(postgres.url("latin"), "SELECT to_regclass('commits')") == [(None,)]


def test_a_nodes_migration_may_pause_but_its_other_transactions_may_not(postgres, monkeypatch):
    from alembic import command, op

    def note_the_limit(*arguments, **options):
        limits.add(op.get_bind().scalar(text(show)))
        create_index(*arguments, **options)

    show, limits, create_index = "SHOW idle_in_transaction_session_timeout", set(), op.create_index
    monkeypatch.setattr(op, "create_index", note_the_limit)
    monkeypatch.setattr(command, "upgrade", unwrap(command.upgrade))  # Not the recorded SQL.
    with Database(postgres.new_database(), Access.SHARED) as node, node.writing() as connection:
        assert (limits, connection.scalar(text(show))) == ({"1min"}, "3s")


def test_an_old_sqlite_is_named(db, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.31.1")
    with pytest.raises(StoreError, match=r"needs SQLite 3\.32 or later.*3\.31\.1"):
        Database(db, Access.WRITE)


def test_sqlite_is_told_to_flush_the_drives_cache_on_macos(db):
    with Database(db, Access.WRITE) as database, database.writing() as connection:
        assert connection.scalar(text("PRAGMA fullfsync")) == 1
