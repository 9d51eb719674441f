import asyncio
from threading import BoundedSemaphore

from ops.analytics import queries
from persistence.projector.running import caught_up
from tests.support.projections import EVERY_MODE, append, recorded
from tests.support.wire import ADMIN_TOKEN

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT {} FROM n"


async def query(site, sql, **options):
    return await site.call("/v1/staff/query", {"sql": sql, **options}, ADMIN_TOKEN)


async def test_the_dashboards_answer_alike_on_both_databases_under_every_cut(serve, postgres):
    async def answers(site, cut):
        status, reply = await site.call(f"/v1/staff/dashboards?{cut}", token=ADMIN_TOKEN)
        assert status == 200, reply
        return {
            name: [[round(c, 6) if isinstance(c, float) else c for c in row] for row in one["rows"]]
            for name, one in reply.items()
        }

    sites = [await serve(), await serve(db=postgres.new_database())]
    for site in sites:
        await site.server.node.world.database.write(append, recorded(EVERY_MODE)[0])
        await caught_up(site.server.node.world.database)
    version = sites[0].server.node.world.content.version
    for cut, matches in (
        ("", 5),
        (f"since=2026-01-01&until=2026-01-01&contentVersion={version}&noPractice=1&mode=boss", 2),
        ("partySize=1&noGrants=1", 1),
        ("since=2026-01-02&noBots=1", 0),
    ):
        on_sqlite, on_postgres = [await answers(site, cut) for site in sites]
        assert on_sqlite == on_postgres
        assert on_sqlite["totals"][0][1] == matches


async def test_a_cut_that_is_made_of_sql_is_refused(site):
    for field in ("since", "contentVersion", "mode", "partySize"):
        path = f"/v1/staff/dashboards?{field}=' OR 1=1 --"
        status, error = await site.call(path, token=ADMIN_TOKEN)
        assert (status, field in error["message"]) == (400, True)


async def test_an_answer_says_if_it_is_cut_short_and_a_file_is_refused_instead(site, monkeypatch):
    monkeypatch.setattr(queries, "EXPORT", queries.EXPORT._replace(rows=2))
    _, answer = await query(site, ENDLESS.format("i"))
    assert (answer["columns"], answer["rows"], answer["truncated"]) == (["i"], [[1], [2]], True)
    assert answer["status"]["behind"] == 0
    status, error = await query(site, ENDLESS.format("i"), format="csv")
    assert (status, "over 2 rows" in error["message"]) == (400, True)


async def test_runaway_queries_wait_for_each_other_and_the_game_for_none(site, monkeypatch):
    monkeypatch.setattr(queries, "EXPORT", queries.EXPORT._replace(seconds=0.4))
    monkeypatch.setattr(queries, "_places", BoundedSemaphore(4))
    asked = [asyncio.create_task(query(site, ENDLESS.format("count(*)"))) for _ in range(5)]
    done, running = await asyncio.wait(asked, return_when=asyncio.FIRST_COMPLETED)
    assert done.pop().result()[1]["code"] == "RATE_LIMITED"
    await site.player(xp=100)
    assert not all(task.done() for task in running)
    assert all("time limit" in error["message"] for _, error in await asyncio.gather(*running))
    assert (await query(site, "SELECT 1"))[0] == 200
