"""Damage and repair under a running server, as its players meet them."""

import pytest
from msgspec.structs import replace

from ops.content import builtin
from sagwan_client import Client
from tests.support.staff import hire
from tests.support.stores import damage, findings, rows, spoil, whole_log
from tests.support.waiting import until
from tests.support.wire import ADMIN_TOKEN


async def veteran(site, grants=3):
    player = await site.player()
    for number in range(grants):
        await site.grant(player.hero_id, 100, id=f"{player.hero_id}-{number}")
    return player, f"hero-{player.hero_id}"


def versions(player, stream):
    return [commit["version"] for commit in player.commits(stream)]


async def test_repair_finds_damage_under_a_live_actor_and_keeps_what_came_since(
    either_db, serve, beside, tmp_path
):
    site, db = await serve(db=either_db), either_db
    player, stream = await veteran(site)
    assert (await beside("backup", tmp_path / "b", db=db)).status == 0
    await site.grant(player.hero_id, 1000)
    before = whole_log(db)
    spoil(db, stream, 2)

    assert (await beside("repair", db=db)).status == 1
    await player.message("hero_info", heroId=player.hero_id, hero=None)
    assert await player.refused("reset_sp", heroId=player.hero_id) == "QUARANTINED"
    await site.player(xp=100)

    assert (await beside("repair", "--from", tmp_path / "b", db=db)).status == 0
    assert (await player.message("hero_info"))["hero"]["xp"] == 1300
    assert whole_log(db)[:5] == before
    await player.ok("spend_sp", heroId=player.hero_id, stat="hp", points=1)
    assert versions(player, stream) == [1, 2, 3, 4, 5, 6]
    assert findings(db) == []


async def test_damage_met_while_resuming_is_quarantined_and_the_feed_goes_on_after_repair(
    site, db, beside, tmp_path
):
    player, stream = await veteran(site)
    await beside("backup", tmp_path / "b")
    spoil(db, stream, 3)
    player = await site.connect(player, resume={stream: 1})
    await player.message("hero_info", hero=None)
    assert rows(db, "SELECT stream, version FROM quarantine") == [(stream, 3)]
    await beside("repair", "--from", tmp_path / "b")
    await player.message("hero_info")
    assert versions(player, stream) == [2, 3, 4]


async def test_a_feed_crosses_a_lost_range_one_version_at_a_time(site, db, beside):
    player, stream = await veteran(site)
    spoil(db, stream, 3)
    await beside("repair", "--accept-loss", stream)
    assert (await player.event("Recovered"))["character"]["xp"] == 100
    await site.grant(player.hero_id, 5)
    for seen in (0, 3):
        again = await site.connect(player, resume={stream: seen})
        assert versions(again, stream) == list(range(seen + 1, 7))
        assert again.welcome["heroes"][0]["xp"] == 105
    for version, status in ((2, 200), (3, 404), (5, 200), (7, 404)):
        path = f"/v1/staff/heroes/{player.hero_id}?version={version}"
        assert (await site.call(path, token=ADMIN_TOKEN))[0] == status


async def test_a_grant_whose_effect_was_kept_is_not_paid_again(site, db, beside):
    player, stream = await veteran(site, grants=35)
    spoil(db, stream, 2)
    await beside("repair", "--accept-loss", stream)
    assert (await site.grant(player.hero_id, 100, id=f"{player.hero_id}-20"))["xp"] == 3500
    assert findings(db) == []


async def test_a_hero_that_was_deleted_whole_is_quarantined_not_forgotten(serve, db):
    player, _ = await veteran(site := await serve())
    await site.stop()
    damage(db, "DELETE FROM commits", "DELETE FROM heads")
    assert (await (await serve()).connect(player)).welcome["quarantined"] == [player.hero_id]


async def test_letters_wait_for_a_quarantined_hero_and_arrive_after_its_repair(
    site, db, beside, tmp_path
):
    room, _, guest = await site.party(2, xp=100)
    await guest.event("Seated")
    await beside("backup", tmp_path / "b")
    spoil(db, stream := f"hero-{guest.hero_id}", 2)
    await beside("repair")
    await guest.ok("leave_room", roomId=room["id"])
    _, seen = await site.call("/v1/staff/recovery", token=(await hire(site, "support"))["token"])
    assert [(each["stream"], each["letters"]) for each in seen["quarantined"]] == [(stream, 1)]
    assert [each["letter"]["type"] for each in seen["letters"]] == ["ForgetSeat"]

    order = {"backup": str(tmp_path / "b")}
    _, done = await site.call("/v1/staff/repairs", order, ADMIN_TOKEN)
    assert {outcome["result"] for outcome in done["outcomes"]} == {"repaired"}
    await guest.event("Unseated")
    _, seen = await site.call("/v1/staff/recovery", token=ADMIN_TOKEN)
    assert (seen["quarantined"], seen["letters"]) == ([], [])
    assert [each["staff"] for each in seen["repairs"]] == ["admin", "admin"]


@pytest.mark.parametrize("mode", ["arena", "boss"])
@pytest.mark.parametrize("exact", [True, False])
async def test_a_quarantined_room_lets_its_players_go_and_is_closed_by_its_repair(
    exact, mode, site, db, beside, tmp_path
):
    room, host, guest = await site.party(2, mode)
    await host.ok("start_match", roomId=room["id"])
    await beside("backup", tmp_path / "b")
    spoil(db, stream := f"room-{room['id']}", 3)
    await beside("repair")
    for player in (host, guest):
        await player.message("error", id=None, code="QUARANTINED")
        await player.event("Unseated", roomId=room["id"])
    other = await host.ok("create_room", heroId=host.hero_id, mode="arena")

    remedy = ["--from", tmp_path / "b"] if exact else ["--accept-loss", stream]
    assert (await beside("repair", *remedy)).status == 0
    assert rows(db, "SELECT room_id FROM open_rooms") == [(other["id"],)]
    assert rows(db, "SELECT player_id, room_id FROM seats") == [(host.id, other["id"])]
    assert await guest.refused("join_room", roomId=room["id"], heroId=guest.hero_id) == "NOT_FOUND"
    story = (await beside("history", guest.hero_id, "--type", "PlayerLeft")).lines
    assert [record["event"]["reason"] for record in story] == ["repair"]
    assert findings(db) == []


async def test_a_room_whose_content_is_damaged_is_quarantined_and_closed_by_the_repair(
    serve, db, beside, tmp_path
):
    site = await serve(content=replace(builtin(), version="0" * 12))
    room, host = await site.party(1)
    await host.ok("start_match", roomId=room["id"])
    await site.stop()
    await beside("backup", tmp_path / "b")
    damage(db, "UPDATE contents SET content = '[]'")

    site = await serve()
    await until(lambda: rows(db, "SELECT * FROM quarantine"))
    ((stream, problem),) = rows(db, "SELECT stream, problem FROM quarantine")
    assert (stream, "it needs content-000000000000" in problem) == (f"room-{room['id']}", True)
    host = await site.connect(host)
    assert host.welcome["room"] is None
    other = await host.ok("create_room", heroId=host.hero_id, mode="arena")

    assert (await beside("repair")).status == 1
    assert (await beside("repair", "--from", tmp_path / "b")).status == 0
    assert rows(db, "SELECT room_id FROM open_rooms") == [(other["id"],)]
    assert rows(db, "SELECT outcome FROM matches") == [("abandoned",)]
    assert findings(db) == []


async def test_a_match_plays_on_through_an_exact_repair(site, db, beside, tmp_path):
    room, host = await site.party(1)
    await host.ok("start_match", roomId=room["id"])
    await beside("backup", tmp_path / "b")
    spoil(db, f"room-{room['id']}", 1)
    assert (await beside("repair", "--from", tmp_path / "b")).status == 0
    await host.send("move", x=1, y=0, seq=77)
    await host.event("Moved", seq=77)
    assert findings(db) == []


async def test_a_room_with_a_damaged_backlog_does_not_lock_its_player_out(site, db):
    room, host, _ = await site.party(2)
    spoil(db, stream := f"room-{room['id']}", 2)
    host = await site.connect(host, resume={stream: 0})
    await host.message("error", id=None, code="QUARANTINED")
    await host.ok("create_room", heroId=host.hero_id, mode="arena")


async def test_a_boss_that_was_deleted_whole_is_missed_by_its_room(serve, db):
    room, host = await (site := await serve()).party(1, "boss")
    await host.ok("start_match", roomId=room["id"])
    await host.event("BossAwoke")
    await site.stop()
    damage(
        db, *(f"DELETE FROM {table} WHERE stream LIKE 'boss-%'" for table in ("commits", "heads"))
    )
    assert findings(db) == [(f"boss-{room['id']}-1", 1, "log")]


async def test_the_python_client_follows_a_hero_out_of_quarantine(site, db, beside):
    async with Client(site.url, device_id="a-device-of-sixteen") as client:
        hero = await client.create_hero("Mina", "mage")
        await site.grant(hero.id, 100)
        spoil(db, f"hero-{hero.id}", 2)
        await beside("repair")
        await until(lambda: hero.id not in client.heroes)
        await beside("repair", "--accept-loss", "all")
        await until(lambda: hero.id in client.heroes)
        assert (client.heroes[hero.id].xp, client.heroes[hero.id].version) == (0, 3)
