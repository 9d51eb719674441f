import asyncio
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from actors.runtime.world import wall_clock_ms
from persistence.accounts import bans, privacy
from tests.support.staff import HOSTILE, correct, hire, staff_get
from tests.support.wire import ADMIN_TOKEN


async def test_a_correction_does_what_its_preview_said_once_and_reaches_the_room(serve, either_db):
    site = await serve(db=either_db)
    _, mina, other = await site.party(2, xp=5250)
    await mina.ok("advancement_request", heroId=mina.hero_id, advancedClass="guardian")
    token, path = (await hire(site, "support"))["token"], f"/v1/staff/heroes/{mina.hero_id}"
    proposal = {"kind": "take_back_xp", "xp": 1}
    _, preview = await site.call(f"{path}/previews", proposal, token)
    assert (await mina.ok("get_hero", heroId=mina.hero_id))["version"] == preview["version"]

    body = proposal | {"id": "1", "reason": HOSTILE, "ticket": "T-1"}
    body["expectedVersion"] = preview["version"]
    first, second = await asyncio.gather(
        *(site.call(f"{path}/corrections", body, token) for _ in "12")
    )
    assert first == second == (200, preview | {"hero": first[1]["hero"]})
    assert (first[1]["hero"]["xp"], first[1]["hero"]["advancedClass"]) == (5249, None)
    await mina.event("AdvancementUndone", advancedClass=None)
    await other.event(
        "CharacterChanged", character={k: v for k, v in first[1]["hero"].items() if k != "name"}
    )
    _, stale = await site.call(f"{path}/corrections", body | {"id": "2"}, token)
    assert stale["code"] == "STATE_CHANGED"

    (entry,) = (await staff_get(site, "audit", staff="support"))["entries"]
    assert (entry["action"], entry["details"]) == ("take_back_xp", {"xp": 1})
    assert (entry["playerId"], entry["reason"], entry["ticket"]) == (mina.id, HOSTILE, "T-1")


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ({"kind": "grant_xp"}, "needs `xp`"),
        ({"kind": "note", "hours": 1}, "no `hours`"),
        ({"kind": "note", "reason": " \n"}, "reason"),
        ({"kind": "unban"}, "not banned"),
        ({"kind": "grant_xp", "xp": 1, "expectedVersion": 9}, "since the preview"),
    ],
)
async def test_a_refused_correction_says_why_and_leaves_no_trace(site, body, said):
    mina = await site.player()
    assert said in (await correct(site, mina.hero_id, **body))["message"]
    assert (await staff_get(site, "audit"))["entries"] == []


async def test_a_ban_bites_at_once_at_hello_and_at_login_until_it_is_lifted(site):
    device = {"deviceId": "a device's own secret"}
    _, login = await site.call("/v1/auth/guest", device)

    async def hello():
        wire = await site.open(login)
        await wire.send("hello", token=wire.token)
        return wire

    online = await hello()
    hero_id = (await online.ok("create_hero", name="Mina", **{"class": "mage"}))["id"]
    await correct(site, hero_id, kind="note", reason="warned")
    await correct(site, hero_id, kind="ban", hours=2)
    for wire in (online, await hello()):
        assert "until" in (await wire.message("error", code="BANNED"))["message"]
        assert await wire.closed() == 1008
    assert not any(word in json.dumps(online.seen) for word in ("Noted", "warned", "Banned"))
    status, error = await site.call("/v1/auth/guest", device)
    assert (status, error["code"]) == (403, "BANNED")
    later = wall_clock_ms() + 2 * 3_600_000
    assert not await site.server.node.world.database.read(bans.in_force, online.id, later)

    assert await correct(site, hero_id, kind="unban", id="u") == await correct(
        site, hero_id, kind="unban", id="u"
    )
    await (await hello()).message("error", code="UNAUTHORIZED")
    _, login = await site.call("/v1/auth/guest", device)
    await (await hello()).message("welcome")


async def test_an_export_has_it_all_and_after_erasure_no_byte_of_it_is_left(
    serve, either_db, sagwan
):
    site = await serve(db=either_db)
    account = {"externalId": "secret-account"}
    _, login = await site.call("/v1/auth/custom", account, ADMIN_TOKEN)
    mina, other = await site.open(login), await site.player(name="Bystander")
    await mina.send("hello", token=mina.token)
    heroes = [
        await mina.ok("create_hero", name=f"secret-name-{n}", **{"class": "mage"}) for n in "12"
    ]
    room = await other.ok("create_room", heroId=other.hero_id, mode="arena")
    await mina.ok("join_room", roomId=room["id"], heroId=heroes[0]["id"])
    await correct(site, heroes[1]["id"], kind="note", reason="secret-note", ticket="secret-ticket")
    await correct(site, other.hero_id, kind="note", reason="stays")

    async def export():
        url, token = f"{site.url}/v1/staff/players/{mina.id}/export", f"Bearer {ADMIN_TOKEN}"
        return await (await site.http.get(url, headers={"Authorization": token})).text()

    exported = await export()
    for expected in ("account", "name-1", "name-2", "note", "ticket"):
        assert f"secret-{expected}" in exported
    assert "PlayerJoined" in exported
    assert "Bystander" not in exported

    for _ in "12":
        _, reply = await site.call(
            f"/v1/staff/players/{mina.id}/erase", {"ticket": "T-9"}, ADMIN_TOKEN
        )
        assert reply["player"]["erased"]
    await mina.message("error", code="UNAUTHORIZED")
    again = await site.open(login)
    await again.send("hello", token=again.token)
    await again.message("error", code="UNAUTHORIZED")
    audit = json.dumps(await staff_get(site, "audit"))
    assert "secret" not in await export() + audit + json.dumps(
        await other.ok("get_room", roomId=room["id"])
    )
    assert all(kept in audit for kept in ("stays", "T-9"))
    assert (await staff_get(site, "heroes", q="secret"))["found"] == []
    if "://" not in either_db:
        files = Path(either_db).parent.glob("test.db*")
        # Spelled out, since the setting called `secret` may have a value that begins with a dash.
        written = [f"secret-{one}".encode() for one in ("account", "name", "note", "ticket")]
        assert not any(text in file.read_bytes() for file in files for text in written)
    await site.stop()
    assert (await asyncio.to_thread(sagwan, "verify", "--db", either_db)).status == 0


async def test_erasure_outlasts_a_reader_that_still_sees_the_old_pages(serve, db, monkeypatch):
    site = await serve(db=db)
    mina = await site.player(name="secret-name")
    scrub = privacy.scrub
    with closing(sqlite3.connect(db, check_same_thread=False)) as reader:
        reader.executescript("BEGIN; SELECT * FROM personal")

        def scrub_and_then_end_the_read(connection):
            is_done = scrub(connection)
            reader.rollback()
            return is_done

        monkeypatch.setattr(privacy, "scrub", scrub_and_then_end_the_read)
        await site.call(f"/v1/staff/players/{mina.id}/erase", {}, ADMIN_TOKEN)
        files = Path(db).parent.glob("test.db*")
        # Spelled out, since the setting called `secret` may have a value that begins with a dash.
        written = [f"secret-{one}".encode() for one in ("account", "name", "note", "ticket")]
        assert not any(text in file.read_bytes() for file in files for text in written)
