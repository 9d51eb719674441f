"""Analysts build their own views on projections, and a release makes those anew."""

from types import ModuleType

import psycopg
import pytest
from sqlalchemy import inspect, make_url, text
from structlog.testing import capture_logs

from persistence.db.database import Access, Database
from persistence.projector import install as installing
from persistence.projector.catalog import Catalog
from persistence.projector.definition import Projection, TableRow, View
from persistence.projector.install import install
from persistence.projector.running import catch_up
from tests.support.projections import ask, filled, hero_rows

SCORES = {"hero_id": str, "points": int, "rank": int}


def release(columns=SCORES, view="hero_id, points, rank", key=("hero_id",), indexes=()):
    """A table `scores`, and a view `board` of it."""
    module, home = ModuleType("scores"), {"__module__": "scores"}
    table = {"table": "scores", "key": key, "indexes": indexes, "__annotations__": columns}
    module.Score = type(TableRow)("Score", (TableRow,), home | table)
    follower = home | {"follows": "hero", "edition": 1}
    module.Scores = type(Projection)("Scores", (Projection,), follower)
    if view:
        module.BOARD = View("board", "", f"SELECT {view} FROM scores")
    return Catalog([module])


def run(url, *statements):
    with psycopg.connect(url, autocommit=True) as connection:
        for statement in statements:
            cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


@pytest.fixture
def studio(postgres):
    """The server's store, and the login of an analyst whose role the server cannot take."""
    url = make_url(admin := postgres.new_database())
    server, analyst = url.database, f"{url.database}_ana"
    run(
        admin,
        f"CREATE ROLE {server} LOGIN; CREATE ROLE {analyst} LOGIN",
        f"ALTER DATABASE {server} OWNER TO {server}; GRANT ALL ON SCHEMA public TO {analyst}",
        f"ALTER DEFAULT PRIVILEGES FOR ROLE {server} GRANT SELECT ON TABLES TO {analyst}",
    )
    with Database(url.set(username=server).render_as_string(), Access.WRITE) as database:
        yield database, url.set(username=analyst).render_as_string()


def lost(logs):
    return {line["view"] for line in logs if "view" in line}


async def test_views_of_another_role_survive_when_every_projection_is_made_anew(studio):
    database, analyst = studio
    await filled(database, hero_rows("a", 5))
    run(
        analyst,
        "CREATE VIEW wins AS SELECT played_as, avg(won) FROM plays GROUP BY 1",
        "CREATE VIEW mine AS SELECT hero_id, xp FROM heroes GROUP BY hero_id",
        "CREATE MATERIALIZED VIEW kept AS SELECT * FROM mine",
    )
    with database.writing() as connection:
        connection.execute(text("UPDATE projection_objects SET shape = 'older'"))
    with capture_logs() as logs:
        await filled(database, hero_rows("b", 7))
    assert logs == []
    assert run(analyst, "TABLE wins", "TABLE mine ORDER BY 1") == [("a", 5), ("b", 7)]
    assert run(analyst, "TABLE kept") == [("a", 5)]


@pytest.mark.parametrize(
    ("change", "gone"),
    [
        ({"columns": SCORES | {"wins": int}, "view": "hero_id, points, rank, wins"}, set()),
        ({"key": ("hero_id", "rank")}, set()),
        ({"columns": SCORES | {"rank": int | None}}, set()),
        ({"columns": SCORES | {"rank": str}, "view": "hero_id, points, 1::bigint rank"}, {"ranks"}),
        ({"view": "hero_id, points"}, {"top", "frozen"}),
        ({"view": None}, {"top", "frozen"}),
    ],
)
async def test_the_log_names_each_view_that_a_change_takes_with_it(studio, change, gone):
    database, analyst = studio
    await database.write(install, release())
    run(
        analyst,
        "CREATE VIEW sums AS SELECT sum(points) FROM scores",
        "CREATE VIEW ranks AS SELECT rank FROM scores",
        "CREATE VIEW top AS SELECT max(points) FROM board",
        "CREATE MATERIALIZED VIEW frozen AS TABLE top",
    )
    with capture_logs() as logs:
        await database.write(install, newer := release(**change))
    assert lost(logs) == {f"public.{name}" for name in gone}
    assert all("SELECT" in line["definition"] for line in logs if "view" in line)
    for name in {"sums", "ranks", "top", "frozen"} - gone:
        run(analyst, f"TABLE {name}")
    with database.reading() as connection:
        schema, wanted = inspect(connection), newer.table("scores")
        found = {(c["name"], str(c["type"]), c["nullable"]) for c in schema.get_columns("scores")}
        key = schema.get_pk_constraint("scores")["constrained_columns"]
    assert found == {(c.name, str(c.type), c.nullable) for c in wanted.c}
    assert key == wanted.primary_key.columns.keys()


async def test_a_view_that_had_to_go_comes_back_as_it_was_if_the_server_may_do_that(postgres):
    admin = postgres.new_database()
    ana = f"{make_url(admin).database}_ana"
    facts = """SELECT relname, relowner::regrole::text, relacl::text, reloptions,
        obj_description(oid) FROM pg_class WHERE relname ~ '^(Top|frozen)' ORDER BY 1"""
    with Database(admin, Access.WRITE) as database:
        await database.write(install, release())
        run(
            admin,
            f"CREATE ROLE {ana}; ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO {ana}",
            """CREATE VIEW "Top 5%" WITH (security_barrier) AS
                SELECT points FROM board WHERE hero_id LIKE ':a%'""",
            """COMMENT ON VIEW "Top 5%" IS 'It''s mine'; GRANT SELECT ON "Top 5%" TO PUBLIC""",
            'CREATE MATERIALIZED VIEW frozen AS TABLE "Top 5%"; CREATE INDEX ON frozen (points)',
            f'ALTER VIEW "Top 5%" OWNER TO {ana}',
            "CREATE VIEW ranks AS SELECT rank FROM board",
            "CREATE FUNCTION best() RETURNS bigint RETURN (SELECT max(points) FROM board)",
        )
        before = run(admin, facts)
        with capture_logs() as logs:
            await database.write(install, release(view="points, hero_id"))
    assert run(admin, facts) == before
    assert run(admin, "REFRESH MATERIALIZED VIEW frozen", "TABLE frozen") == []
    told = {line["view"]: line["event"] for line in logs if "view" in line}
    assert told.keys() == {"public.ranks", "public.frozen"}
    assert "REFRESH" in told["public.frozen"]
    assert "best()" in str(logs)


async def test_a_foreign_key_to_a_projection_neither_stops_it_nor_empties_its_own_table(postgres):
    with Database(admin := postgres.new_database(), Access.WRITE) as database:
        await database.write(install, release())
        run(
            admin,
            "INSERT INTO scores VALUES ('a', 1, 1)",
            "CREATE TABLE notes (hero_id text REFERENCES scores); INSERT INTO notes VALUES ('a')",
        )
        with capture_logs() as logs:
            await database.write(install, release(SCORES | {"wins": int}))
    assert run(admin, "SELECT wins FROM scores", "TABLE board", "TABLE notes") == [("a",)]
    assert "notes_hero_id_fkey" in str(logs)


async def test_on_sqlite_the_log_names_a_view_that_no_longer_works(db):
    with Database(db, Access.WRITE) as database:
        await database.write(install, release())
        with database.writing() as connection:
            connection.execute(text("CREATE VIEW top AS SELECT max(points) FROM board"))
            connection.execute(text('CREATE VIEW "my ""ranks" AS SELECT rank FROM board'))
        with capture_logs() as logs:
            await database.write(install, release(view="points"))
        assert lost(logs) == {'my "ranks'}
        assert ask(database, "SELECT * FROM top") == [(None,)]


@pytest.mark.parametrize(("most_rows", "left"), [(1, [("a",)]), (0, [])])
async def test_a_new_index_keeps_the_rows_unless_building_it_would_hold_up_play(
    database, monkeypatch, most_rows, left
):
    monkeypatch.setattr(installing, "MOST_ROWS_TO_INDEX", most_rows)
    await database.write(install, release())
    await database.write(lambda c: c.execute(text("INSERT INTO scores VALUES ('a', 1, 1)")))
    await database.write(install, release(indexes=(("rank",),)))
    assert ask(database, "SELECT hero_id FROM board") == left
    indexes = await database.read(lambda connection: inspect(connection).get_indexes("scores"))
    assert [index["column_names"] for index in indexes] == [["rank"]]
    await catch_up(database)
