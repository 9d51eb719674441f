import asyncio

from persistence.tasks import in_background, wait_at_most


async def test_background_work_has_cleaned_up_once_the_block_is_left():
    started, steps = asyncio.Event(), []

    async def work():
        try:
            started.set()
            await asyncio.Future()
        finally:
            await asyncio.to_thread(steps.append, "cleaned up")

    async with in_background(work()):
        await started.wait()
    assert steps == ["cleaned up"]


async def test_a_wait_says_whether_the_work_ended_and_otherwise_cancels_it():
    done, never = asyncio.Event(), asyncio.Future()
    done.set()
    assert await wait_at_most(60, done.wait())
    assert not await wait_at_most(0, never)
    assert never.cancelled()
