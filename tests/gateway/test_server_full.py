"""What players meet on a full server."""

import asyncio

from tests.support.waiting import until


async def test_a_full_server_opens_no_room_and_lets_all_else_go_on(serve):
    site = await serve(max_rooms=1)
    mina, joon, sora = await site.player(), await site.player(), await site.player(locale="ko")
    create = {"id": "create", "heroId": mina.hero_id, "mode": "arena"}
    room = await mina.ok("create_room", **create)

    error = await sora.ask("create_room", heroId=sora.hero_id, mode="arena")
    assert (error["code"], error["retryable"]) == ("SERVER_FULL", False)
    assert "서버가 가득" in error["message"]
    assert await sora.refused("quick_join", heroId=sora.hero_id, mode="boss") == "SERVER_FULL"
    assert (await joon.ok("quick_join", heroId=joon.hero_id, mode="arena"))["id"] == room["id"]
    started = await mina.ok("start_match", roomId=room["id"])
    mina = await site.connect(mina)
    assert mina.welcome["room"]["matchId"] == started["matchId"]

    await mina.ok("leave_room", roomId=room["id"])
    assert await mina.ok("create_room", **create) == room
    assert await mina.refused("create_room", **create | {"id": "another"}) == "SERVER_FULL"


async def test_a_resend_that_overtakes_its_create_gets_the_ack(serve, monkeypatch):
    site = await serve(max_rooms=1)
    mina, world = await site.player(), site.server.node.world
    write, stalled, go_on = world.writer.write, asyncio.Event(), asyncio.Event()

    async def slowly(changes):
        stalled.set()
        await go_on.wait()
        await write(changes)

    monkeypatch.setattr(world.writer, "write", slowly)
    create = {"id": "create", "heroId": mina.hero_id, "mode": "arena"}
    await mina.send("create_room", **create)
    await stalled.wait()
    mina = await site.connect(mina)
    await mina.send("create_room", **create)
    await until(world.admission._turn.locked)
    go_on.set()
    assert (await mina.reply("create"))["type"] == "ack"
