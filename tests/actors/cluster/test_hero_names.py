from persistence.nodes import formats
from tests.actors.cluster.nodes import far_player, spread_is
from tests.support.staff import correct, staff_get
from tests.support.waiting import until


async def test_every_node_follows_a_rename_a_deletion_and_a_restoration(serve, store, nats):
    here, there = [await serve(db=store, nats=nats.url) for _ in range(2)]
    await until(lambda: spread_is(here, [32, 32]))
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


async def test_neither_is_written_while_an_older_node_runs(site):
    mina, world = await site.player(), site.server.node.world
    world.writer.withheld = formats.newer(world.app)
    assert await mina.refused("rename_hero", heroId=mina.hero_id, name="Sora") == "UNAVAILABLE"
    assert await mina.refused("delete_hero", heroId=mina.hero_id) == "UNAVAILABLE"
    assert (await mina.ok("reset_sp", heroId=mina.hero_id))["name"] == "Mina"
    assert not [each for each in mina.seen if each["type"] == "hero_info"]
