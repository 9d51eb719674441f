"""The village on real stores: its dashboard, upgrades and damage."""

import asyncio

from persistence.nodes import formats
from persistence.projector.running import caught_up
from sagwan.game import app
from tests.support import stores
from tests.support.accounts import by_staff
from tests.support.matches import CONTENT
from tests.support.short_content import short_content
from tests.support.staff import staff_get

PRICE = CONTENT.traits["peach_sword"].prices[0]


async def correct(site, player, kind, **fields):
    await by_staff(site, player.id, "corrections", kind=kind, **fields)


async def village_of(player):
    return (await player.ask("get_village"))["village"]


async def win(player, room):
    started = await player.ok("start_match", roomId=room["id"])
    await player.event("MatchEnded", outcome="victory")
    return started["matchId"]


async def test_the_dashboard_says_where_gold_comes_from_and_goes(serve, either_db):
    site = await serve(db=either_db, content=short_content())
    room, mina = await site.party(1, base_class="mage")
    await win(mina, room)
    earned = (await mina.event("GoldEarned"))["gold"]
    await correct(site, mina, "grant_gold", gold=5000)
    await correct(site, mina, "take_back_gold", gold=1000)
    await mina.ask("buy_trait", trait="peach_sword")
    await caught_up(site.server.node.world.database)

    rows = {name: one["rows"] for name, one in (await staff_get(site, "gold")).items()}
    assert rows["sources"] == [["grant", None, 5000, 1], ["match", "arena", earned, 1]]
    assert rows["sinks"] == [["take_back", None, 1000, 1], ["trait", "peach_sword", PRICE, 1]]
    assert rows["difficulties"] == [["arena", 1, earned, 1]]
    net = sum(gained - spent for _, gained, spent in rows["days"])
    assert net == (await village_of(mina))["gold"]
    for period in ({"until": "2020-01-01"}, {"since": "0001-01-01", "until": "0001-01-02"}):
        assert (await staff_get(site, "gold", **period))["days"]["rows"] == []


async def test_a_match_that_starts_beside_an_older_node_plays_and_pays_no_gold(serve, db):
    site = await serve(content=short_content())
    room, mina = await site.party(1, base_class="mage")
    writer = site.server.node.world.writer
    writer.withheld = formats.newer(app)
    await mina.ok("start_match", roomId=room["id"])
    writer.withheld = frozenset()  # The deploy is over before the match is.
    await mina.event("MatchEnded", outcome="victory")
    paying = await win(mina, room)
    assert (await mina.event("GoldEarned"))["matchId"] == paying


async def test_a_damaged_village_stops_no_match_and_its_ledger_is_right_after_the_repair(
    serve, db, sagwan
):
    site = await serve(content=short_content())
    room, mina = await site.party(1, base_class="mage")
    for gold in (1, 20, 300):
        await correct(site, mina, "grant_gold", gold=gold)
    stores.spoil(db, stream := f"village-{mina.id}", 2)
    await asyncio.to_thread(sagwan, "repair", "--db", db)
    await mina.message("stream_info", stream=stream, view=None)
    assert await mina.refused("get_village") == "QUARANTINED"
    await win(mina, room)
    repair = await asyncio.to_thread(sagwan, "repair", "--db", db, "--accept-loss", stream)
    assert repair.status == 0
    await mina.take(lambda message: "lastPay" in (message.get("view") or {}))
    held = await village_of(mina)
    assert held["gold"] == 1 + held["lastPay"]["gold"]
    await caught_up(site.server.node.world.database)
    assert stores.rows(db, "SELECT sum(amount) FROM gold_ledger") == [(held["gold"],)]
