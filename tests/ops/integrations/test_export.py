import asyncio
import io
import shutil
import sys
from datetime import UTC, date, datetime
from itertools import count
from pathlib import Path
from typing import ClassVar

import duckdb
import pyarrow.parquet
import pytest

import guilds
from events.hero import HeroCreated, HeroDeleted
from ops.export import events, folder, tables
from persistence.backup.files import back_up
from persistence.backup.restore import restore
from persistence.db.database import Access, Database
from persistence.projector.catalog import builtin
from persistence.projector.running import caught_up
from sagwan import App, Feature, Projection, TableRow, on
from sagwan.game import FEATURES
from tests.support.projections import filled, hero_rows, recorded
from tests.support.stores import damage, rows, spoil
from tests.support.wire import ADMIN_TOKEN

DAY_MS = 86_400_000
MARCH_4 = 1_772_659_800_123
"""2026-03-04 21:30:00.123 UTC."""


def play(db, commits):
    with Database(db, Access.WRITE) as database:
        asyncio.run(filled(database, commits))


def read(root, what, columns="*", rest=""):
    query = f"SELECT {columns} FROM '{root}/{what}/**/*.parquet' {rest}"
    return [tuple(row.values()) for row in duckdb.sql(query).to_arrow_table().to_pylist()]


def files_in(root):
    return {str(file.relative_to(root)): file.stat().st_ino for file in root.rglob("*.parquet")}


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def store(db):
    play(db, hero_rows("a", 5, at=MARCH_4) + hero_rows("b", 7, at=MARCH_4 + DAY_MS))
    return db


def test_duckdb_finds_every_event_and_every_row_with_real_times(sagwan, either_db, out):
    play(either_db, [*recorded()[0], *hero_rows("a", 5, at=MARCH_4)])
    [done] = sagwan("export", out, "--db", either_db, "--json").lines
    stored = rows(either_db, "SELECT stream, version FROM commits")
    assert sorted(read(out, "events", "DISTINCT stream, version")) == sorted(stored)
    assert read(out, "events", "count(*)") == [(done["events"],)]
    moment = datetime(2026, 3, 4, 21, 30, 0, 123_000, UTC)
    mine = "WHERE kind = 'hero' AND stream_id = 'a' AND type = 'XpGained'"
    assert read(out, "events", "day, \"at\", data->>'amount'", mine) == [
        (moment.date(), moment, "5")
    ]
    hero = read(out, "tables/heroes", "day, created_at, typeof(deleted_at)", "WHERE hero_id = 'a'")
    assert hero == [(moment.date(), moment, "TIMESTAMP WITH TIME ZONE")]
    for name in builtin().readable:
        counted = rows(either_db, f"SELECT count(*) FROM {name}")
        assert read(out, f"tables/{name}", "count(*)") == counted, name
    played = "SELECT match_id, hero_id, day, damage_dealt FROM plays ORDER BY 1, 2"
    assert rows(either_db, played) == read(
        out, "tables/plays", "match_id, hero_id, day::text, damage_dealt", "ORDER BY 1, 2"
    )
    assert read(out, "tables/skill_use", "DISTINCT day") == read(
        out, "tables/rooms", "DISTINCT day"
    )
    assert read(out, "tables/plays", "avg(won)") == [(None,)]  # No match was won or lost.
    assert pyarrow.parquet.read_table(out / "tables/hero_days").num_rows


def test_it_goes_on_with_new_events_and_replaces_only_the_days_that_changed(sagwan, store, out):
    sagwan("export", out, "--db", store)
    before = files_in(out)
    nothing = {"commits": 0, "events": 0, "tableFiles": 0, "damaged": []}
    again = sagwan("export", out, "--db", store, "--json")
    assert (again.lines, files_in(out)) == ([nothing], before)

    play(store, hero_rows("a", 5, (MARCH_4 + 2 * DAY_MS, HeroDeleted()), at=MARCH_4)[2:])
    assert "New events: 1." in sagwan("export", out, "--db", store).out
    changed = {name for name, inode in files_in(out).items() if before.get(name) != inode}
    assert {name for name in changed if name.startswith(("events", "tables/heroes/"))} == {
        "events/day=2026-03-06/part-000002.parquet",
        "tables/heroes/day=2026-03-04/data.parquet",
    }
    deleted = read(out, "tables/heroes", "hero_id, deleted_at IS NOT NULL", "ORDER BY 1")
    assert deleted == [("a", True), ("b", False)]

    spoil(store, "hero-b", 1)
    sagwan("rebuild", "--db", store)
    sagwan("export", out, "--db", store)
    assert read(out, "tables/heroes", "hero_id") == [("a",)]
    assert read(out, "tables/projection_problems", "stream") == [("hero-b",)]


class Killed(BaseException):
    pass


def test_a_kill_at_any_step_neither_repeats_nor_loses_an_event(sagwan, store, out, monkeypatch):
    monkeypatch.setattr(events, "COMMITS_PER_READ", 3)
    monkeypatch.setattr(events, "BYTES_PER_PART", 1)
    sagwan("export", out, "--db", store, "--no-tables")
    whole, replace = sorted(read(out, "events")), Path.replace
    for step in count():
        shutil.rmtree(out)
        steps = count()

        def die_in_turn(file, to, steps=steps, step=step):
            if next(steps) == step:
                raise Killed
            return replace(file, to)

        try:
            with monkeypatch.context() as patch:
                patch.setattr(Path, "replace", die_in_turn)
                sagwan("export", out, "--db", store, "--no-tables")
            break
        except Killed:
            assert sagwan("export", out, "--db", store, "--no-tables").status == 0
            assert sorted(read(out, "events")) == whole
            assert not (out / "_staging").exists()
    assert step == 5  # Two batches, whose three files each follow a new state.


def test_what_keeps_an_export_from_going_on_is_named(sagwan, store, out, tmp_path):
    def error(db=store, to=out):
        run = sagwan("export", to, "--db", db)
        assert run.status == 1
        return run.err

    sagwan("export", out, "--db", store)
    before = files_in(out)
    with folder.opened(out):
        assert "another export is writing" in error()
    back_up(store, backup := tmp_path / "backup")
    restore(backup, restored := str(tmp_path / "restored.db"))
    assert "before the store was restored; export into a new folder" in error(restored)
    assert "tables were left as they are" in error(backup)
    assert "cannot write to" in error(to=backup / "below")
    (out / folder.STATE).write_text("{")
    assert "is damaged" in error()
    (out / folder.STATE).unlink()
    assert "export into a new folder" in error()
    assert files_in(out) == before

    spoil(store, "hero-a", 2)
    assert "hero-a at version 2: its hash does not match" in error(to=tmp_path / "new")
    named = read(tmp_path / "new", "events", "stream, version, type", "WHERE problem IS NOT NULL")
    assert named == [("hero-a", 2, None)]


def test_commits_that_were_damaged_are_added_once_after_their_repair(
    sagwan, either_db, out, tmp_path
):
    def exported(to=out):
        sagwan("export", to, "--db", either_db, "--no-tables")
        return sorted(read(to, "events", "commit_id, number, day", "WHERE type IS NOT NULL"))

    a, b = (hero_rows(id, 1, 2, 3, 4, at=MARCH_4) for id in "ab")
    play(either_db, a[:4] + b)
    back_up(either_db, tmp_path / "backup")
    spoil(either_db, "hero-a", 2)
    damage(either_db, "DELETE FROM commits WHERE stream = 'hero-b' AND version IN (2, 3)")
    partly = exported()
    assert exported() == partly

    assert sagwan("repair", "--db", either_db, "--from", tmp_path / "backup").status == 0
    play(either_db, a[4:])
    assert exported() == exported() == exported(tmp_path / "new") != partly


async def test_an_admin_exports_through_the_api_and_the_console(serve, store, out):
    async def ask(directory):
        return await site.call("/v1/staff/export", {"directory": str(directory)}, ADMIN_TOKEN)

    site = await serve(db=store)
    for wrong in (out, out.parent, ""):
        assert (await ask(wrong))[0] == 400
    out.mkdir()
    _, done = await ask(out)
    assert read(out, "events", "count(*)") == [(done["events"],)]
    assert read(out, "tables/heroes", "hero_id", "ORDER BY 1") == [("a",), ("b",)]
    with folder.opened(out):
        assert "another export is writing" in (await ask(out))[1]["message"]

    form = {"data": {"directory": str(out)}, "headers": {"Authorization": f"Bearer {ADMIN_TOKEN}"}}
    async with site.http.post(site.url + "/console/events/export", **form) as reply:
        assert "New events</dt><dd>0<" in await reply.text()
    _, audit = await site.call("/v1/staff/audit", token=ADMIN_TOKEN)
    assert audit["entries"][0]["action"] == "export_parquet"


def test_without_pyarrow_the_extra_is_named_and_nothing_is_made(sagwan, db, out, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    monkeypatch.delitem(sys.modules, "ops.analytics.parquet")
    run = sagwan("export", out, "--db", db)
    assert (run.status, "`parquet` extra" in run.err, out.exists()) == (1, True, False)


class Streak(TableRow):
    table = "streaks"
    key = ("hero_id",)

    hero_id: str
    day: int


class Streaks(Projection):
    follows: ClassVar[str] = "hero"
    edition = 1

    @on(HeroCreated)
    def created(self, event, stamp):
        yield Streak(stamp.id, 3)


def test_a_column_called_day_that_holds_no_dates_is_kept(db, out):
    (streaks := Feature("streaks")).projection(Streak)(Streaks)
    with Database(db, Access.WRITE, app=App(*FEATURES, streaks)) as database:
        asyncio.run(filled(database, hero_rows("a", at=MARCH_4)))
        with folder.opened(out) as opened, database.reading() as connection:
            tables.export(connection, opened)
    assert read(out, "tables/streaks", "day, export_day") == [(3, date(2026, 3, 4))]


async def test_a_studios_tables_are_exported_beside_its_server(serve, sagwan, db, out):
    site = await serve(app=guilds.app)
    mina = await site.player(name="Private Name")
    await mina.ok("create_guild", name="Private Club")
    await caught_up(site.server.node.world.database)
    run = await asyncio.to_thread(sagwan, "export", out, "--db", db, "--app", "guilds:app")
    assert run.status == 0, run.err
    members = read(out, "tables/guild_members", "player_id, typeof(left_at)")
    assert members == [(mina.id, "TIMESTAMP WITH TIME ZONE")]
    assert read(out, "events", "kind", "WHERE type = 'GuildFounded'") == [("guild",)]
    everything = [pyarrow.parquet.read_table(file).to_pylist() for file in out.rglob("*.parquet")]
    assert "Private" not in str(everything)


async def test_a_query_gives_real_times_by_its_option(serve, sagwan, either_db, tmp_path):
    await asyncio.to_thread(play, either_db, hero_rows("a", at=MARCH_4))
    sql = """SELECT created_at AS born, substr(created_at, 1, 10) AS date, deleted_at, xp,
        '2026-13-45' AS odd FROM heroes"""
    file = tmp_path / "heroes.parquet"
    sagwan("query", sql, "--db", either_db, "--output", file)
    assert pyarrow.parquet.read_table(file)["born"].to_pylist() == ["2026-03-04T21:30:00.123Z"]
    sagwan("query", sql, "--db", either_db, "--output", file, "--timestamps")
    types = ["TIMESTAMP WITH TIME ZONE", "DATE", "TIMESTAMP WITH TIME ZONE", "BIGINT", "VARCHAR"]
    assert duckdb.sql(f"FROM '{file}'").types == types
    table = pyarrow.parquet.read_table(file)
    assert table["born"].to_pylist() == [datetime(2026, 3, 4, 21, 30, 0, 123_000, UTC)]
    assert table["date"].to_pylist() == [date(2026, 3, 4)]
    assert sagwan("query", sql, "--db", either_db, "--timestamps").status == 2

    site, asked = await serve(db=either_db), {"sql": sql, "format": "parquet", "timestamps": True}
    headers = {"Authorization": f"Bearer {ADMIN_TOKEN}"}
    for path, body in (("/v1/staff/query", {"json": asked}), ("/console/query", {"data": asked})):
        async with site.http.post(site.url + path, headers=headers, **body) as reply:
            assert pyarrow.parquet.read_table(io.BytesIO(await reply.read())) == table
