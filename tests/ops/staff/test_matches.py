import asyncio
import json

import pytest
from sqlalchemy import text

from events.streams import kind_of, room_id_of
from gateway import outbound
from ops.content import builtin
from ops.game.simulation.stage import Plan
from persistence.db.database import Access, Database
from persistence.rooms import recordings
from tests.support.damage import tamper
from tests.support.recordings import deadly, match_id_in, record
from tests.support.staff import Console, hire
from tests.support.wire import ADMIN_TOKEN

FIGHT = Plan("boss", ("knight", "mage"), 5, "skilled", 1, 8)


async def pages(site, match_id, after=None):
    """Up to the first that has no more to give."""
    query = f"?after={after}" if after else ""
    path = f"/v1/staff/matches/{match_id}/commits{query}"
    status, page = await site.call(path, token=ADMIN_TOKEN)
    assert status == 200, page
    return [page, *(await pages(site, match_id, page["after"]) if page["status"] == "more" else ())]


def commits_in(pages):
    return [commit for page in pages for commit in page["commits"]]


def kinds_in(commits):
    return [event["type"] for commit in commits for event in commit["events"]]


async def test_the_pages_are_what_the_players_were_sent(either_db, serve, monkeypatch):
    [played] = record(either_db, FIGHT)
    monkeypatch.setattr(recordings, "COMMITS_PER_PAGE", 25)
    found = await pages(await serve(db=either_db), match_id_in(played))

    assert len(found) > 2
    assert found[-1]["status"] == "ended"
    assert found[0]["names"] == {hero.id: f"{hero.base_class} bot" for hero in played.party}
    sent = [c for c in played.commits if c.t is not None and kind_of(c.stream) != "hero"]
    sent.sort(key=lambda commit: (commit.at, kind_of(commit.stream) == "boss"))
    commits = commits_in(found)
    assert commits == json.loads(outbound.encode(list(map(outbound.public, sent))))
    assert "Telegraphed" in kinds_in(commits)
    assert "Seeded" not in kinds_in(commits)


async def test_a_running_match_is_followed(site):
    room, host = await site.party(1)
    first = (await host.ok("start_match", roomId=room["id"]))["matchId"]
    [so_far] = await pages(site, first)
    assert so_far["status"] == "running"

    await host.send("move", x=1, y=0)
    await host.event("Steered")
    [later] = await pages(site, first, so_far["after"])
    assert later["commits"][0]["version"] == so_far["after"] + 1
    assert "Steered" in kinds_in(later["commits"])


async def test_the_matches_of_one_room_are_told_apart(serve):
    site = await serve(content=deadly(spawn_distance=50))
    room, host = await site.party(1)
    ends = []
    for _ in range(2):
        await host.ok("start_match", roomId=room["id"])
        ends.append(await host.take(lambda m: "events" in m and "MatchEnded" in kinds_in([m])))
    first, second = (f"{room['id']}-{number}" for number in (1, 2))

    for match_id, end in zip((first, second), ends, strict=True):
        commits = commits_in(await pages(site, match_id))
        started = [e for c in commits for e in c["events"] if e["type"] == "MatchStarted"]
        assert ([e["matchId"] for e in started], commits[-1]) == ([match_id], end)
        [beyond] = await pages(site, match_id, end["version"])
        assert (beyond["status"], beyond["commits"]) == ("ended", [])

    console = Console(site)
    await console.log_in()
    for path in (
        f"matches/{room['id']}-3",
        "matches/nothing",
        f"matches/{first}/commits?after={ends[1]['version']}",
        f"matches/{first}/commits?after=99999",
        f"matches/{first}/commits?after=1",
    ):
        assert (await console.get(f"/console/{path}")).status == 404, path


async def test_it_is_for_support_alone(site):
    analyst = await hire(site, "analyst")
    for part in ("commits", "catalog"):
        path = f"/v1/staff/matches/any-1/{part}"
        assert (await site.call(path))[0] == 401
        assert (await site.call(path, token=analyst["token"]))[0] == 403
        assert (await site.call(path, token=ADMIN_TOKEN))[0] == 404


@pytest.mark.parametrize("kind", ["room", "boss"])
async def test_a_damaged_match_is_served_up_to_the_damage_and_no_further(kind, db, serve):
    [played] = record(db, FIGHT)
    match_id = match_id_in(played)
    stream = f"boss-{match_id}" if kind == "boss" else f"room-{room_id_of(match_id)}"
    with Database(db, Access.WRITE) as database, database.writing() as connection:
        tamper(
            connection, "UPDATE commits SET t = t + 1 WHERE stream = :s AND version = 8", s=stream
        )

    [page] = await pages(await serve(), match_id)
    assert (page["status"], page["damage"]["stream"]) == ("damaged", stream)
    assert page["damage"]["version"] == 8
    assert [c["version"] for c in page["commits"] if c["stream"] == stream][-1] == 7


async def test_a_boss_that_was_deleted_whole_is_missed(db, serve):
    [played] = record(db, FIGHT)
    with Database(db, Access.WRITE) as database, database.writing() as connection:
        for table in ("commits", "heads"):
            tamper(connection, f"DELETE FROM {table} WHERE stream LIKE 'boss-%'")
    [page] = await pages(await serve(), match_id_in(played))
    assert (page["damage"]["stream"], page["damage"]["version"]) == (
        f"boss-{match_id_in(played)}",
        1,
    )


async def test_a_match_whose_end_was_given_up_ends_where_its_repair_closed_it(db, serve, sagwan):
    [played] = record(db, FIGHT)
    stream = f"room-{room_id_of(match_id_in(played))}"
    with Database(db, Access.WRITE) as database, database.writing() as connection:
        tamper(connection, "UPDATE commits SET t = 1 WHERE stream = :s AND version = 20", s=stream)
    repaired = await asyncio.to_thread(sagwan, "repair", "--db", db, "--accept-loss", "all")
    assert repaired.status == 0, repaired

    [page] = await pages(await serve(), match_id_in(played))
    assert page["status"] == "ended"
    assert "Recovered" in kinds_in(page["commits"])


async def test_a_match_has_the_catalog_of_its_own_content_while_that_can_be_read(db, serve):
    today, older = builtin(), deadly()
    [played] = record(db, Plan("arena", ("mage",), 1, "idle", 1, 1), content=older)
    site = await serve()
    path = f"/v1/staff/matches/{match_id_in(played)}/catalog"

    _, catalog = await site.call(path, token=ADMIN_TOKEN)
    assert (catalog["contentVersion"], catalog["enemies"]["melee"]["hp"]) == (older.version, 5000)

    unreadable = text("UPDATE contents SET content = '{}' WHERE version = '0123456789ab'")
    await site.server.node.world.database.write(lambda connection: connection.execute(unreadable))
    assert (await site.call(path, token=ADMIN_TOKEN))[1]["contentVersion"] == today.version
