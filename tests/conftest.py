import gc
import os
from contextlib import AsyncExitStack
from functools import partial

import aiohttp
import pytest
import structlog

from ops.cluster.programs import Postgres
from persistence.db.database import Access, Database
from tests.support import cli
from tests.support.programs import installed
from tests.support.servers import starter

pytest_plugins = ["tests.support.browser", "tests.support.economies"]

os.environ["SAGWAN_NO_SHED"] = "1"  # Other tests make a server's ticks late.


def pytest_collection_finish():
    gc.freeze()  # Or every full collection walks through all that the tests have imported.
    gc.set_threshold(50_000)


@pytest.fixture(scope="session")
def postgres():
    # Tests kill processes and never the machine, so syncs would prove nothing. With a database for
    # each test they take minutes, as does vacuuming.
    with installed(partial(Postgres, "fsync=off", "autovacuum=off")) as server:
        yield server


@pytest.fixture
def db(tmp_path):
    """A SQLite store that does not exist yet."""
    return str(tmp_path / "test.db")


@pytest.fixture(params=["sqlite", "postgresql"])
def either_db(request, db):
    """Runs the test once on each database."""
    return db if request.param == "sqlite" else request.getfixturevalue("postgres").new_database()


@pytest.fixture
def database(either_db):
    with Database(either_db, Access.WRITE) as opened:
        yield opened


@pytest.fixture
async def http():
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        yield session


@pytest.fixture
async def serve(db):
    """Starts a server in this process, with any `Settings`. `await site.stop()` ends it early."""
    async with AsyncExitStack() as everything:
        yield starter(everything, db)


@pytest.fixture
async def site(serve):
    return await serve()


@pytest.fixture
def sagwan(capsys, monkeypatch):
    """`sagwan("show", "Mina")` gives `.status`, `.out`, `.err`, and `.lines` for JSON."""
    yield partial(cli.run, capsys, monkeypatch)
    structlog.reset_defaults()
