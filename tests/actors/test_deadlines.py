import asyncio

from actors.runtime.deadlines import Deadlines
from actors.runtime.loop_actor import LoopFuture
from tests.support.game import on_virtual_time


@on_virtual_time
async def test_each_wait_ends_at_its_own_time_unless_it_is_answered():
    loop, deadlines = asyncio.get_running_loop(), Deadlines(10, otherwise="late")

    async def wait(begins_at, answered_at=None):
        await asyncio.sleep(begins_at)
        deadlines.watch(reply := LoopFuture())
        if answered_at:
            loop.call_at(answered_at, reply.set, "answer")
        outcome = await reply
        deadlines.forget(reply)
        return outcome, round(loop.time())

    assert await asyncio.gather(wait(0, 1), wait(2), wait(3, 12), wait(5), wait(40)) == [
        ("answer", 1),
        ("late", 12),
        ("answer", 12),
        ("late", 15),
        ("late", 50),
    ]
