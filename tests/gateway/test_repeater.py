import asyncio
from collections import Counter
from contextlib import ExitStack
from functools import partial

from gateway.repeater import GROUP_SIZE, Repeater
from tests.support.game import on_virtual_time


@on_virtual_time
async def test_each_is_called_once_an_interval_until_it_leaves_and_a_group_at_one_instant():
    repeater, loop, calls = Repeater(1), asyncio.get_running_loop(), []

    def note(number):
        calls.append((number, loop.time()))

    with ExitStack() as staying:
        for number in range(GROUP_SIZE + 1):
            staying.enter_context(repeater.calling(partial(note, number)))
            await asyncio.sleep(0.01)
        await asyncio.sleep(2.5)
    await asyncio.sleep(5)
    assert Counter(number for number, _ in calls) == dict.fromkeys(range(GROUP_SIZE + 1), 2)
    assert len({at for _, at in calls}) == 4

    calls.clear()
    with repeater.calling(partial(note, "later")):
        await asyncio.sleep(1.5)
    assert [number for number, _ in calls] == ["later"]
