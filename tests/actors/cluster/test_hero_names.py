from persistence.nodes import formats


async def test_neither_is_written_while_an_older_node_runs(site):
    mina, world = await site.player(), site.server.node.world
    world.writer.withheld = formats.newer(world.app)
    assert await mina.refused("rename_hero", heroId=mina.hero_id, name="Sora") == "UNAVAILABLE"
    assert await mina.refused("delete_hero", heroId=mina.hero_id) == "UNAVAILABLE"
    assert (await mina.ok("reset_sp", heroId=mina.hero_id))["name"] == "Mina"
    assert not [each for each in mina.seen if each["type"] == "hero_info"]
