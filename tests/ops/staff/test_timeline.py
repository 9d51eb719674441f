import unicodedata

import pytest

from ops.game import heroes
from tests.support.damage import tamper
from tests.support.staff import HOSTILE, Console, correct, staff_get
from tests.support.waiting import PATIENCE_S


@pytest.fixture
async def site(serve, either_db, monkeypatch):
    monkeypatch.setattr(heroes, "CATCH_UP_S", PATIENCE_S)
    return await serve(db=either_db)


async def timeline(site, hero_id, **query):
    return await staff_get(site, f"heroes/{hero_id}/timeline", **query)


async def test_search_goes_by_any_part_of_a_name_by_ids_and_by_a_closed_rooms_code(site):
    names = ["Minari", "mina", "김민아", HOSTILE, "Amina"]
    players = [await site.player(name=name) for name in names]
    room = await players[2].ok("create_room", heroId=players[2].hero_id, mode="arena")
    await players[2].ok("leave_room", roomId=room["id"])
    for text, found in {
        " MINA ": ["mina", "Minari", "Amina"],
        unicodedata.normalize("NFD", "민아"): ["김민아"],
        "%": [HOSTILE],
        "_": [HOSTILE],
        "' OR ''='": [],
        players[0].hero_id.upper(): ["Minari"],
        players[1].id: ["mina"],
        room["code"].lower(): ["김민아"],
    }.items():
        assert [
            each["name"] for each in (await staff_get(site, "heroes", q=text))["found"]
        ] == found


async def test_pages_hold_every_entry_once_while_more_are_written(site, monkeypatch):
    monkeypatch.setattr(heroes, "PAGE", 3)
    mina = await site.player(xp=5250)
    room = await mina.ok("create_room", heroId=mina.hero_id, mode="arena")
    await mina.ok("spend_sp", heroId=mina.hero_id, stat="hp", points=2)
    await correct(site, mina.hero_id, kind="refund_sp", reason="a slip", ticket="T-2")
    await mina.ok("start_match", roomId=room["id"])
    await mina.ok("leave_room", roomId=room["id"])

    entries, older = [], {}
    while older is not None:
        page = await timeline(site, mina.hero_id, **older)
        entries += page["entries"]
        older = page["next"] and {"before": page["next"]}
        await site.grant(mina.hero_id, 1)
    kinds = [entry["kind"] for entry in reversed(entries)]
    assert sorted(kinds) == ["class", "match", "room", "room", "sp", "staff", "staff"]
    assert [entry["at"] for entry in entries] == sorted((e["at"] for e in entries), reverse=True)
    assert entries[-2]["sentences"][1:] == [
        "Reached level 15",
        "May now advance to Berserker or Guardian",
    ]

    refund, spending = (await timeline(site, mina.hero_id, kind="sp"))["entries"]
    assert refund["remark"] == {"staff": "admin", "reason": "a slip", "ticket": "T-2"}
    moment = {"since": spending["at"], "until": spending["at"]}
    found = (await timeline(site, mina.hero_id, **moment))["entries"]
    assert spending in found
    assert {entry["at"] for entry in found} == {spending["at"]}
    span = await staff_get(site, f"heroes/{mina.hero_id}/diff", **{"from": spending["at"]})
    assert {"field": "stats.hp", "label": "HP", "before": 440, "after": 400} in span["differences"]


async def test_a_damaged_commit_is_marked_and_the_rest_is_still_shown(site):
    mina = await site.player(xp=5250)
    await site.grant(mina.hero_id, 7)
    await timeline(site, mina.hero_id)
    forgery = "UPDATE commits SET events = replace(events, '5250', '9250')"
    await site.server.node.world.database.write(tamper, forgery)
    entries = (await timeline(site, mina.hero_id))["entries"]
    assert [entry["kind"] for entry in entries] == ["staff", "damaged", "class"]
    console = Console(site)
    await console.log_in()
    assert "This record is damaged" in (await console.get(f"/console/heroes/{mina.hero_id}")).html
    for query in ("since=yesterday", "before=x", "kind=fun", "match=%00", "until=0000-01-01"):
        assert (await console.get(f"/console/heroes/{mina.hero_id}?{query}")).status == 400
