import asyncio
import shutil
from functools import cache
from itertools import count

import pytest

from rules.hero.commands import Delete
from rules.room.commands import Leave, StartMatch
from tests.persistence.archive.support import START, asked_by
from tests.support.game import game_on, on_virtual_time
from tests.support.postgres import execute
from tests.support.recordings import deadly

_copies = count()


@on_virtual_time
async def play(db):
    """Room `long` has ended two matches and is in its third. Room `raid` has closed, and so has
    `lobby`, which never played. Hero `h4` is deleted. The rooms' commits are interleaved."""
    clock = asyncio.get_running_loop().time
    async with game_on(db, deadly(), now_ms=lambda: START + round(clock() * 1000)) as game:
        await game.new_room(1, "long")
        await game.new_room(2, "raid", "boss")
        await game.new_room(1, "lobby")
        await game.start("p2", "raid")
        for number in (1, 2, 3):
            start = StartMatch("p1", number)
            await game.directory.send("room-long", start, asked_by("p1", f"start{number}", start))
            while number < 3 and (await game.room("long")).running_match:  # noqa: ASYNC110
                await asyncio.sleep(0.5)
            if number == 2:
                for stream, player in (("raid", "p2"), ("raid", "p3"), ("lobby", "p4")):
                    await game.do(f"room-{stream}", Leave(player))
                await asyncio.sleep(1)
                await game.do("hero-h4", Delete("p4"))
        await asyncio.sleep(0.5)


@pytest.fixture(scope="session")
def played(request, tmp_path_factory):
    @cache
    def on(kind):
        if kind == "sqlite":
            db = str(tmp_path_factory.mktemp("played") / "played.db")
        else:
            db = request.getfixturevalue("postgres").new_database()
        play(db=db)
        return db

    return on


@pytest.fixture
def copy_of_played(request, played, tmp_path):
    def copy(kind):
        name = f"archived_{next(_copies)}"
        if kind == "sqlite":
            return str(shutil.copy(played(kind), tmp_path / f"{name}.db"))
        postgres, original = request.getfixturevalue("postgres"), played(kind).rpartition("/")[2]
        execute(postgres.url("postgres"), f"CREATE DATABASE {name} TEMPLATE {original}")
        return postgres.url(name)

    return copy


@pytest.fixture(params=["sqlite", "postgresql"])
def kind(request):
    return request.param


@pytest.fixture
def store(kind, copy_of_played):
    return copy_of_played(kind)


@pytest.fixture
def small_store(copy_of_played):
    return copy_of_played("sqlite")


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "archives"
