"""Published content reaches every node."""

import asyncio
from functools import partial

from actors.runtime.world import Timings
from ops.content import load
from tests.support import publishing
from tests.support.publishing import price_folder, prices, publish, sword_at
from tests.support.staff import staff_get
from tests.support.waiting import until


async def until_all_sell_at(sites, price):
    async def is_so():
        return [await sword_at(site) for site in sites] == [price] * len(sites)

    await until(is_so)


async def test_every_node_follows_whatever_it_heard_and_whenever_it_began(
    serve, store, nats, tmp_path
):
    def folder(sword):
        return load(price_folder(tmp_path, sword), publishing.app)

    node = partial(serve, db=store, nats=nats.url, app=publishing.app, content=folder(31))
    first, second = await node(), await node(timings=Timings(sweep_s=3600))
    await until(lambda: first.server.lease_keeper.peers.others)
    mina = await second.connect()

    # The second node does not look by itself, and the first is not told.
    second.server.node.content.tell_peers = lambda: None
    live = await publish(first, prices(40), "spring")
    await mina.message("catalog_changed", contentVersion=live["after"]["version"])
    await publish(second, prices(50), "summer")
    await until_all_sell_at([first, second], 50)

    await second.stop()
    second = await node()
    assert await sword_at(second) == 50
    sites = [first, second]
    at_once = await asyncio.gather(*(publish(sites[n % 2], prices(n), f"v{n}") for n in range(4)))
    names = [one["name"] for one in (await staff_get(first, "content"))["releases"]]
    assert sorted(names[:4]) == ["v0", "v1", "v2", "v3"]
    replaced = {one["after"]["name"]: one["before"]["name"] for one in at_once}
    assert [replaced[name] for name in names[:4]] == names[1:5]
    await until_all_sell_at(sites, int(names[0][1:]))

    sites.append(await node(content=folder(32)))
    await until_all_sell_at(sites, 32)
