"""What is still answered once a connection has used up its rate limit."""

import asyncio

import pytest
from aiohttp import WSMsgType

from gateway.limits import Limits
from gateway.websocket import PONGS_A_SECOND

RATE = 5


@pytest.fixture
async def wire(serve):
    return await (await serve(limits=Limits(rate=RATE))).connect()


@pytest.mark.parametrize(
    "frame", ['{"type":"ping"}', "{", '{"type":"fly","id":"a"}', '{"type":"hello","token":"t"}']
)
async def test_a_flood_of_frames_that_are_no_commands_is_answered_only_within_the_limit(
    wire, frame
):
    clock = asyncio.get_running_loop().time
    began_at = clock()
    for _ in range(500):
        await wire.socket.send_str(frame)
    await wire.ask("list_rooms")
    replies = [m for m in wire.seen if m["type"] == "pong" or m.get("code") == "BAD_MESSAGE"]
    assert 2 * RATE <= len(replies) <= (RATE + 1) * (2 + clock() - began_at)


async def test_a_client_whose_inputs_use_up_the_limit_keeps_its_heartbeat(wire):
    for _ in range(100):
        await wire.send("move", x=1, y=0)
    await wire.send("ping")
    await wire.message("pong")


async def test_a_flood_of_websocket_pings_is_answered_only_within_its_limit(site):
    wire = await site.open(await site.log_in(), autoping=False)
    clock, pongs = asyncio.get_running_loop().time, 0
    began_at = clock()
    for _ in range(500):
        await wire.socket.ping()
    await wire.send("hello", token=wire.token)
    while (await wire.socket.receive()).type is WSMsgType.PONG:
        pongs += 1
    assert 2 * PONGS_A_SECOND <= pongs <= PONGS_A_SECOND * (2 + clock() - began_at)
