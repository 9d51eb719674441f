import importlib.util
import sys
from pathlib import Path

import pytest
from prometheus_client import REGISTRY
from sqlalchemy import inspect, text
from structlog.testing import capture_logs

from events.character import SpUpgrades, Stats
from events.hero import SpSpent
from persistence.db.changes import apply
from persistence.db.database import Access, Database
from persistence.errors import Damaged, Unavailable
from persistence.integrity import quarantine
from persistence.projector import requests, running
from persistence.projector.catalog import Catalog, builtin, builtin_modules
from persistence.projector.drift import drifted
from persistence.projector.install import install
from persistence.projector.running import catch_up, caught_up, projecting
from persistence.streams import log
from tests.support.damage import tamper
from tests.support.projections import append, ask, filled, hero_rows
from tests.support.waiting import until

GAINS = """
from typing import ClassVar
from events.hero import XpGained
from persistence.projector.definition import Projection, TableRow, on

class Gain(TableRow):
    table = "gains"
    key = ("hero_id", "version")
    hero_id: str
    version: int
    {column}: int

class Gains(Projection):
    follows: ClassVar[str] = "hero"

    @on(XpGained)
    def gained(self, event, stamp):
        yield Gain(stamp.stream[5:], stamp.version, {value})
"""


@pytest.fixture
def with_gains(tmp_path_factory, monkeypatch):
    """Runs the projector with one more file among the projections."""

    def project(database, value, column="amount", source=GAINS):
        path = tmp_path_factory.mktemp("projection") / "gains.py"
        path.write_text(source.format(value=value, column=column))
        spec = importlib.util.spec_from_file_location("gains", path)
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, "gains", module)
        spec.loader.exec_module(module)
        catalog = Catalog([*builtin_modules(), module])
        return projecting(database, lambda: 0, every_s=0.005, drain_s=30, catalog=catalog)

    return project


def xp(database):
    return dict(ask(database, "SELECT hero_id, xp FROM heroes"))


def problems(database):
    return ask(database, "SELECT stream, cause, version FROM projection_problems")


async def test_a_projection_fills_itself_when_added_or_changed_and_goes_when_removed(
    database, with_gains
):
    rows = hero_rows("a", 1, 2, 4)
    await filled(database, rows[:3])
    async with with_gains(database, "event.amount"):
        await database.write(append, rows[3:])
    assert ask(database, "SELECT sum(amount) FROM gains") == [(7,)]
    async with with_gains(database, "event.amount * 10"):
        pass
    assert ask(database, "SELECT sum(amount) FROM gains") == [(70,)]
    async with with_gains(database, "event.xp", column="total"):
        pass
    assert ask(database, "SELECT max(total) FROM gains") == [(7,)]
    await catch_up(database)
    assert not await database.read(lambda connection: inspect(connection).has_table("gains"))
    assert xp(database) == {"a": 7}


async def test_the_projection_in_the_guide_works(database, with_gains):
    guide = (Path(__file__).parents[3] / "docs" / "analytics.md").read_text(encoding="utf-8")
    source = guide.rpartition("```python")[2].partition("```")[0]
    spent = SpSpent("hp", 2, 0, SpUpgrades(hp=2), Stats(1, 1, 1, 1, 1))
    await filled(database, hero_rows("a", (2_500, spent)))
    async with with_gains(database, None, source=source):
        pass
    assert ask(database, "SELECT * FROM spendings") == [
        ("a", 2, "1970-01-01T00:00:02.500Z", "hp", 2)
    ]


@pytest.mark.parametrize(
    ("bug", "named"),
    [
        ("100 // (event.amount - 13)", "failed on XpGained: ZeroDivisionError"),
        ("2**70 if event.amount == 13 else 1", "a row of gains is unfit"),
    ],
)
async def test_a_projection_that_fails_on_one_event_loses_only_that_stream(
    database, with_gains, bug, named
):
    def failures():
        return (
            REGISTRY.get_sample_value("sagwan_projection_failures_total", {"cause": "gains"}) or 0
        )

    before, unlucky = failures(), hero_rows("a", 1, 13, 1)
    with capture_logs() as logs:
        async with with_gains(database, bug):
            for rows in (unlucky[:2], unlucky[2:3] + hero_rows("b", 14), unlucky[3:]):
                await database.write(append, rows)
                await caught_up(database)
    assert xp(database) == {"a": 15, "b": 14}
    assert ask(database, "SELECT hero_id FROM gains") == [("b",)]
    assert problems(database) == [("hero-a", "gains", 3)]
    assert failures() == before + 1
    assert [(line["stream"], named in line["problem"]) for line in logs] == [("hero-a", True)]

    async with with_gains(database, "event.amount"):
        pass
    assert ask(database, "SELECT sum(amount) FROM gains") == [(29,)]
    assert problems(database) == []


@pytest.mark.parametrize("when", ["following", "rebuilding"])
@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE commits SET events = replace(events, '20', '99') WHERE {}",
        "UPDATE commits SET events = replace(events, 'XpGained', 'FromTheFuture') WHERE {}",
        "DELETE FROM commits WHERE {}",
    ],
)
async def test_a_damaged_stream_is_left_out_alone_and_returns_once_repaired(database, when, damage):
    rows, spot = hero_rows("a", 10, 20, 30), "stream = 'hero-a' AND version = 3"
    await filled(database, rows[:2])
    await database.write(append, rows[2:] + hero_rows("b", 5))
    await database.write(tamper, damage.format(spot))
    await catch_up(database, rebuild=when == "rebuilding")
    assert xp(database) == {"b": 5}
    assert problems(database) == [("hero-a", "damage", 3)]

    def repair(connection):
        tamper(connection, f"DELETE FROM commits WHERE {spot}")
        apply(connection, log.append(rows[2])[:1])
        requests.refold(connection, ["hero-a"])

    await database.write(repair)
    await catch_up(database)
    assert xp(database) == {"a": 60, "b": 5}
    assert problems(database) == []
    assert list(drifted(database)) == []


@pytest.mark.parametrize("lost_from", [1, 3])
async def test_a_rebuild_does_not_take_a_stream_that_lost_its_tail_for_whole(database, lost_from):
    await filled(database, hero_rows("a", 1, 2) + hero_rows("b", 5))
    lose = f"DELETE FROM commits WHERE stream = 'hero-a' AND version >= {lost_from}"
    await database.write(tamper, lose)
    await catch_up(database, rebuild=True)
    assert xp(database) == {"b": 5}
    assert problems(database) == [("hero-a", "damage", lost_from)]


async def test_rows_leave_with_a_quarantine_and_return_when_it_is_lifted(database):
    await filled(database, hero_rows("a", 1) + hero_rows("b", 5))
    await database.write(apply, quarantine.impose(Damaged("hero-a", 2, "bad"), 0))
    for rebuild in (False, True):
        await catch_up(database, rebuild=rebuild)
        assert (xp(database), problems(database)) == ({"b": 5}, [("hero-a", "quarantine", 2)])
    await database.write(lambda connection: connection.execute(text("DELETE FROM quarantine")))
    await catch_up(database)
    assert (xp(database), problems(database)) == ({"a": 1, "b": 5}, [])


async def test_a_table_dropped_under_a_running_projector_comes_back_full(db):
    with Database(db, Access.WRITE) as database:
        async with projecting(database, lambda: 0, every_s=0.005, drain_s=30):
            await database.write(append, hero_rows("a", 1))
            await caught_up(database)
            await database.write(lambda connection: connection.execute(text("DROP TABLE heroes")))
            await database.write(append, hero_rows("b", 5))
        assert xp(database) == {"a": 1, "b": 5}


async def test_projections_go_on_after_the_database_restarts(postgres):
    with Database(postgres.new_database(), Access.WRITE) as database, capture_logs() as logs:
        async with projecting(database, lambda: 0, every_s=0.005, drain_s=30):
            await database.write(append, hero_rows("a", 1))
            postgres.stop("fast")
            try:
                await until(lambda: logs)
            finally:
                postgres.start()
            await until(lambda: try_to(database.write(append, hero_rows("b", 5))))
        assert xp(database) == {"a": 1, "b": 5}


async def try_to(write):
    try:
        await write
    except Unavailable:
        return False
    return True


async def test_a_projection_with_an_edition_is_rebuilt_only_when_that_changes(database, with_gains):
    async def total(edition, value):
        source = GAINS.replace('= "hero"', f'= "hero"\n    edition = {edition}')
        async with with_gains(database, value, source=source):
            pass
        return ask(database, "SELECT sum(amount) FROM gains")[0][0]

    await filled(database, hero_rows("a", 1, 2))
    assert await total(1, "event.amount") == 3
    assert await total(1, "event.amount * 10") == 3
    assert await total(2, "event.amount * 10") == 30


async def test_a_projection_may_still_remember_a_field_called_edition(database, with_gains):
    source = GAINS.replace('= "hero"', '= "hero"\n    edition: int = 1')
    await filled(database, hero_rows("a", 1, 2))
    for factor in (1, 10):
        async with with_gains(database, f"self.edition * {factor}", source=source):
            pass
        assert ask(database, "SELECT sum(amount) FROM gains") == [(2 * factor,)]


def test_no_builtin_projection_depends_on_the_text_of_its_file(monkeypatch):
    before = builtin().edition
    monkeypatch.setattr("inspect.getsource", lambda _: "# Another comment")
    assert Catalog().edition == before


async def test_a_projector_takes_its_tables_back_from_a_release_that_does_not_project(
    database, monkeypatch
):
    """As when `rebuild` reaches an older node in the middle of a deploy."""
    monkeypatch.setattr(running, "MAX_RETRY_S", 0.02)
    older = Catalog(module for module in builtin_modules() if "skill" not in module.__name__)
    async with projecting(database, lambda: 0, every_s=0.005, drain_s=30):
        await database.write(install, older)
        await database.write(append, hero_rows("a", 1))
        await until(lambda: xp(database))
    assert ask(database, "SELECT * FROM skill_use") == []
