"""Two nodes in this process, on real PostgreSQL and NATS."""

import asyncio

import msgspec
import pytest

from actors.cluster import directory
from actors.cluster.feed import ClusterFeed
from actors.cluster.lease_keeper import LeaseKeeper
from actors.cluster.nats_bus import NatsBus
from actors.cluster.ownership import Ownership
from actors.hero import read_hero
from actors.runtime.containment import seal_off
from actors.runtime.messages import UNAVAILABLE, Read
from gateway.game.names import HeroNames
from persistence.errors import Damaged
from persistence.nodes import leases
from tests.actors.cluster.nodes import SHARING_NODES, far_player
from tests.support import stores
from tests.support.accounts import Device, by_staff, ends_with, guest
from tests.support.staff import correct, staff_get
from tests.support.waiting import until
from tests.support.wire import ADMIN_TOKEN

pytestmark = SHARING_NODES


async def far_guest(site):
    """One whose account lives on the other node."""
    while True:
        if not site.server.node.directory.owns(f"account-{(device := await guest(site)).id}"):
            return device


def lose(monkeypatch, word):
    """NATS drops each message with this word in it. Gives the list of those dropped."""
    publish, lost = NatsBus.publish, []

    def unless_it_has_the_word(bus, subject, message):
        return lost.append(message) if word in message else publish(bus, subject, message)

    monkeypatch.setattr(NatsBus, "publish", unless_it_has_the_word)
    return lost


@pytest.mark.parametrize("mode", ["arena", "boss"])
async def test_players_on_different_nodes_share_a_room(pair, mode):
    host, visitor = [await far_player(site) for site in pair]
    room = await host.ok("create_room", heroId=host.hero_id, mode=mode)
    assert [listed["id"] for listed in await visitor.ok("list_rooms")] == [room["id"]]
    assert (await visitor.ok("quick_join", heroId=visitor.hero_id, mode=mode))["id"] == room["id"]
    await host.message("player_info", playerId=visitor.id)
    await host.ok("start_match", roomId=room["id"])

    for mover, watcher in ((host, visitor), (visitor, host)):
        await mover.ok("advancement_request", heroId=mover.hero_id, advancedClass="guardian")
        await watcher.message("player_advanced", playerId=mover.id)
        await mover.send("move", x=1, y=0, seq=7)
        await watcher.event("Moved", body=mover.hero_id, seq=7)
        await mover.ok("use_skill", slot="e", x=0, y=0)
        assert await mover.refused("use_skill", slot="e", x=0, y=0) == "ON_COOLDOWN"
    assert "PlayerDisconnected" not in str(host.seen)
    if mode == "boss":
        await asyncio.gather(host.event("Telegraphed"), visitor.event("Telegraphed"))
    await visitor.socket.close()
    await host.event("PlayerDisconnected", playerId=visitor.id)


async def test_a_token_and_a_command_id_hold_on_every_node_and_the_newest_connection_wins(pair):
    old = await far_player(pair[0])
    spend = {"id": "once", "heroId": old.hero_id, "stat": "hp", "points": 1}
    first = await old.ask("spend_sp", **spend)

    new = await pair[1].connect(old)

    await old.closed()
    assert old.seen[-1]["code"] == "SESSION_REPLACED"
    assert await new.ask("spend_sp", **spend) == first


async def test_a_feed_is_whole_and_a_command_acts_once_when_nats_drops_and_repeats(
    pair, monkeypatch
):
    mina, publish = await far_player(pair[0]), NatsBus.publish

    def unreliably(bus, subject, message):
        for _ in range(0 if ".feed." in subject else 2):
            publish(bus, subject, message)

    monkeypatch.setattr(NatsBus, "publish", unreliably)
    await mina.ok("spend_sp", heroId=mina.hero_id, stat="hp", points=1)
    for _ in range(2):
        await pair[1].grant(mina.hero_id, 1)

    await mina.message("events", version=5)
    assert [commit["version"] for commit in mina.commits(f"hero-{mina.hero_id}")] == [1, 2, 3, 4, 5]


async def test_staff_correct_ban_and_erase_through_any_node(pair, monkeypatch):
    """The shared's node has neither the hero nor the connection."""
    shared, other = pair
    mina = await far_player(shared)
    mina = await other.connect(mina)
    for fields in ({"kind": "take_back_xp", "xp": 250, "expectedVersion": 2}, {"kind": "note"}):
        assert (await correct(shared, mina.hero_id, **fields)).get("hero", {}).get("xp") == 5000
    stale = await correct(shared, mina.hero_id, kind="grant_xp", xp=1, expectedVersion=2)
    assert stale["code"] == "STATE_CHANGED"

    for dismissal_is_lost in (False, True):
        if dismissal_is_lost:
            lose(monkeypatch, b"Dismissal")
        await correct(shared, mina.hero_id, kind="ban", hours=1)
        await mina.closed()
        assert mina.seen[-1]["code"] == "BANNED"
        await correct(shared, mina.hero_id, kind="unban")
        mina.token = (await other.call("/v1/auth/guest", {"deviceId": mina.device}))[1]["token"]
        mina = await other.connect(mina)

    status, _ = await shared.call(f"/v1/staff/players/{mina.id}/erase", {}, ADMIN_TOKEN)
    await mina.closed()
    assert (status, mina.seen[-1]["code"]) == (200, "UNAUTHORIZED")
    for site in pair:
        assert "Mina" not in str(await HeroNames(site.server.services).of([mina.hero_id]))


async def test_an_actor_that_missed_the_news_of_its_quarantine_stops_all_the_same(pair):
    mina = await far_player(pair[0])
    stream, far = f"hero-{mina.hero_id}", pair[1].server.node.directory
    assert stream in far.refs

    await seal_off(pair[0].server.node.world, Damaged(stream, 1, "found on another node"))

    await until(lambda: stream not in far.refs, within_s=10)
    assert await mina.refused("reset_sp", heroId=mina.hero_id) == "QUARANTINED"


async def test_a_held_move_outlasts_a_lost_message_and_a_moment_of_being_counted_away(
    pair, monkeypatch
):
    room, mina, _ = await pair[0].party(2)
    home, far = sorted(pair, key=lambda s: not s.server.node.directory.owns(f"room-{room['id']}"))
    mina = await far.connect(mina)
    await mina.ok("start_match", roomId=room["id"])

    with monkeypatch.context() as patch:
        lost = lose(patch, b"Press")
        await mina.send("move", x=1, y=0)
        await until(lambda: lost)
    await mina.event("Steered", dx=1000)

    with monkeypatch.context() as patch:
        patch.setattr(home.server.node.world.presence, "is_online", lambda id: id != mina.id)
        await mina.event("PlayerDisconnected", playerId=mina.id)
        assert not (await mina.event("Steered")).get("dx")
    await mina.event("Steered", dx=1000)


async def test_a_command_that_comes_late_over_nats_does_not_undo_the_refusal_of_its_resend(
    pair, monkeypatch
):
    mina, publish, held = await far_player(pair[0]), NatsBus.publish, []
    await mina.ok("spend_sp", heroId=mina.hero_id, stat="hp", points=14)
    spend = {"id": "late", "heroId": mina.hero_id, "stat": "hp", "points": 1}

    def hold_up(bus, subject, message):
        """All that the first node says, so that nothing overtakes the command."""
        if held[0][0] is bus if held else b"SpendSp" in message:
            held.append((bus, subject, message))
        else:
            publish(bus, subject, message)

    with monkeypatch.context() as patch:
        patch.setattr("actors.cluster.directory.PEER_REPLY_S", 0.2)
        patch.setattr(NatsBus, "publish", hold_up)
        assert await mina.refused("spend_sp", **spend) == "UNAVAILABLE"
        mina = await pair[1].connect(mina)
        assert await mina.refused("spend_sp", **spend) == "NOT_ENOUGH_SP"
        await mina.ok("reset_sp", heroId=mina.hero_id)
    for late in held:
        publish(*late)

    assert (await read_hero(pair[0].server.node.directory, mina.hero_id)).character.sp == 14


async def test_a_player_learns_of_a_quarantine_though_nats_lost_the_notice(pair, monkeypatch):
    monkeypatch.setattr("actors.cluster.lease_keeper.FEED_CHECK_S", 0.01)
    mina = await far_player(pair[0])
    lost = lose(monkeypatch, msgspec.msgpack.encode((0, None)))

    await seal_off(pair[1].server.node.world, Damaged(f"hero-{mina.hero_id}", 1, "found elsewhere"))

    await mina.message("hero_info", heroId=mina.hero_id, hero=None)
    assert lost


async def test_a_node_whose_renewal_is_late_answers_only_what_the_database_confirms(
    pair, monkeypatch
):
    node, mina = pair[0].server.node, await far_player(pair[1])
    stream = f"hero-{mina.hero_id}"
    monkeypatch.setattr(LeaseKeeper, "_take_turn", lambda _: asyncio.sleep(0))
    monkeypatch.setattr(Ownership, "is_good", True)
    monkeypatch.setattr(Ownership, "is_sure", False)
    monkeypatch.setattr(directory, "HANDOVER_WAIT_S", 0)
    assert await node.directory.ask(stream, Read()) != UNAVAILABLE
    await node.world.database.write(leases.leave, pair[0].server.lease_keeper.node)
    assert await node.directory.ask(stream, Read()) == UNAVAILABLE


async def test_account_commands_cross_nodes_and_a_revocation_needs_no_message(
    pair, shared_store, monkeypatch
):
    here, there = pair
    phone, empty = await far_guest(here), await guest(there)
    assert (await empty.log_in("recover", code=await phone.new_code())).id == phone.id
    tablet = await phone.second_device()
    online = await tablet.hello()
    await phone.call(f"account/links/{(await phone.links())[2]['id']}", method="DELETE")
    assert await ends_with(online) == "LOGGED_OUT"
    made = await by_staff(here, phone.id, "relink")
    assert (await Device(here).log_in("recover", **made)).id == phone.id

    online = await phone.with_hero()
    room = await online.ok("create_room", heroId=online.hero_id, mode="arena", private=True)
    jun = await there.player()
    await jun.ok("join_room", roomId=room["code"], heroId=jun.hero_id)
    await online.ok("kick", roomId=room["id"], playerId=jun.id)
    await jun.message("error", code="KICKED")
    await correct(here, online.hero_id, kind="ban")
    assert await ends_with(online) == "BANNED"
    await until(lambda: not stores.rows(shared_store, "SELECT * FROM seats"))
    await by_staff(here, phone.id, "corrections", kind="unban")

    monkeypatch.setattr(ClusterFeed, "_hear", lambda *_: None)
    online = await (await phone.log_in()).hello()
    await (await empty.log_in()).call("auth/logout", {"everywhere": True})
    assert await ends_with(online) == await phone.hello(there) == "LOGGED_OUT"


async def test_every_node_follows_a_rename_a_deletion_and_a_restoration(pair):
    here, there = pair
    mina, nami = await far_player(here), await there.player()
    its = {"heroId": mina.hero_id}
    room = await nami.ok("create_room", heroId=nami.hero_id, mode="arena")
    await mina.ok("join_room", roomId=room["id"], **its)
    await nami.message("player_info", playerId=mina.id)  # Both nodes have now cached the old name.

    await mina.ok("rename_hero", **its, name="Sora")

    assert (await mina.message("hero_info"))["hero"]["name"] == "Sora"
    assert (await nami.message("player_info", playerId=mina.id))["character"]["name"] == "Sora"
    assert (await staff_get(there, f"heroes/{mina.hero_id}"))["hero"]["name"] == "Sora"
    assert await mina.refused("delete_hero", **its) == "WRONG_STATE"
    await mina.ok("leave_room", roomId=room["id"])
    await mina.ok("delete_hero", **its)
    await mina.message("hero_info", deleted=True)
    await correct(there, mina.hero_id, kind="restore_hero")
    assert (await mina.message("hero_info"))["hero"]["name"] == "Sora"
