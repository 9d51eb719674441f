import asyncio
import shutil

import pytest

from persistence.backup.files import back_up
from persistence.backup.restore import restore
from rules.hero.commands import GrantXp
from rules.room.commands import Leave
from tests.support.game import game_on, on_virtual_time


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    """`h1` has 41 commits and a snapshot at 32, `h2` has 6, and `h3` has played in room `r`."""
    folder = tmp_path_factory.mktemp("played")

    @on_virtual_time
    async def play():
        async with game_on(str(folder / "played.db")) as game:
            for hero, grants in (("hero-h1", 40), ("hero-h2", 5)):
                await game.new_hero()
                for _ in range(grants):
                    await game.do(hero, GrantXp(100))
            await game.new_room(1)
            await game.start("p3")
            await asyncio.sleep(8)
            await game.do("room-r", Leave("p3"))
            await asyncio.sleep(1)

    play()
    back_up(str(folder / "played.db"), folder / "played.backup")
    return folder


@pytest.fixture
def backup(played):
    return played / "played.backup"


@pytest.fixture
def small_store(played, db):
    return str(shutil.copy(played / "played.db", db))


@pytest.fixture
def store(either_db, played, backup):
    """The played store, on each database."""
    if "://" not in either_db:
        return str(shutil.copy(played / "played.db", either_db))
    restore(backup, either_db)
    return either_db


@pytest.fixture
def beside(sagwan, db):
    """Runs a command while this test's server goes on."""
    return lambda *arguments, db=db: asyncio.to_thread(sagwan, *arguments, "--db", db, "--json")
