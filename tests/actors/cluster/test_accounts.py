"""Accounts, kicks and private rooms across nodes."""

from actors.cluster.feed import ClusterFeed
from tests.actors.cluster.nodes import spread_is
from tests.support import stores
from tests.support.accounts import Device, by_staff, ends_with, guest
from tests.support.staff import correct
from tests.support.waiting import until


async def two_nodes(serve, store, nats):
    sites = [await serve(db=store, nats=nats.url) for _ in "12"]
    await until(lambda: spread_is(sites[0], [32, 32]))
    return sites


async def far_guest(site):
    """One whose account lives on the other node."""
    while True:
        if not site.server.node.directory.owns(f"account-{(device := await guest(site)).id}"):
            return device


async def test_every_command_crosses_nodes_and_a_revocation_needs_no_message(
    serve, store, nats, monkeypatch
):
    here, there = await two_nodes(serve, store, nats)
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
    await until(lambda: not stores.rows(store, "SELECT * FROM seats"))
    await by_staff(here, phone.id, "corrections", kind="unban")

    monkeypatch.setattr(ClusterFeed, "_hear", lambda *_: None)
    online = await (await phone.log_in()).hello()
    await (await empty.log_in()).call("auth/logout", {"everywhere": True})
    assert await ends_with(online) == await phone.hello(there) == "LOGGED_OUT"
