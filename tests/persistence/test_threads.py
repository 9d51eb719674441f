import asyncio
import gc
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest
import uvloop

from persistence.db.threads import Threads

pytestmark = pytest.mark.parametrize("run", [asyncio.run, uvloop.run], ids=["asyncio", "uvloop"])


@pytest.fixture
def threads():
    with closing(Threads(2, "test")) as threads:
        yield threads


async def squares(threads, count):
    return [await threads.run(partial(pow, n, 2)) for n in range(count)]


def test_loops_that_share_threads_each_get_their_own_results(run, threads):
    with ThreadPoolExecutor(3) as pool:
        results = pool.map(run, [squares(threads, count) for count in (100, 200, 300)])
    assert list(results) == [[n * n for n in range(count)] for count in (100, 200, 300)]


def test_any_number_of_results_wait_for_a_busy_loop(run, threads):
    async def give_and_block():
        results = [threads.run(int) for _ in range(70_000)]
        threads.close()
        await results[-1]
        return sum(result.done() for result in results)

    assert run(give_and_block()) == 70_000


def test_a_job_that_outlives_its_loop_harms_no_later_one(run):
    gate = threading.Event()

    async def abandon(threads):
        threads.run(gate.wait)

    with closing(Threads(1, "test")) as threads:
        run(abandon(threads))
        gate.set()
        assert run(squares(threads, 3)) == [0, 1, 4]


def test_an_error_that_a_future_refuses_still_ends_its_job_and_no_other(run, threads):
    async def give_and_block():
        jobs = [threads.run(iter(()).__next__), threads.run(int)]
        threads.close()
        return await asyncio.gather(*jobs, return_exceptions=True)

    assert repr(run(give_and_block())) == "[RuntimeError('a job raised StopIteration()'), 0]"


def test_threads_still_serve_while_the_program_exits(run):
    program = f"""
import asyncio, atexit, {run.__module__.partition(".")[0]} as loops
loop = loops.new_event_loop()
atexit.register(lambda: print(loop.run_until_complete(job())))
from persistence.db.threads import Threads
threads = Threads(1, "test")
async def job():
    return await threads.run(int)
loop.run_until_complete(job())
"""
    assert subprocess.check_output([sys.executable, "-c", program], timeout=60) == b"0\n"


def test_closed_loops_keep_no_files_open(run, threads):
    def count_after_loops(count):
        for _ in range(count):
            run(squares(threads, 1))
        gc.collect()
        return len(os.listdir("/dev/fd"))  # noqa: PTH208

    before = count_after_loops(1)
    # Each thread may still hold its last job's pipe.
    assert count_after_loops(30) <= before + 4
