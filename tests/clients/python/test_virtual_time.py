"""The documented times, to the millisecond, on a clock that jumps whenever all is quiet."""

import asyncio
import selectors
from itertools import pairwise
from random import Random

import pytest

from sagwan_client import Client, Staff, TimedOut


class JumpingSelector(selectors.SelectSelector):
    now = 0.0

    def select(self, timeout=None):
        self.now += timeout
        return []


class Nowhere:
    """A network on which every attempt fails, or with `hanging` never ends."""

    def __init__(self, hanging=False):
        self.hanging, self.attempts = hanging, []

    async def open(self, url):
        self.attempts.append((asyncio.get_running_loop().time(), url))
        if self.hanging:
            await asyncio.Event().wait()
        raise ConnectionError("unreachable")

    async def request(self, method, url, body, token):
        await self.open(url)


def time_out(call):
    """When the call gave up, and with what."""
    selector = JumpingSelector()
    loop = asyncio.SelectorEventLoop(selector)
    loop.time = lambda: selector.now
    with asyncio.Runner(loop_factory=lambda: loop) as runner, pytest.raises(TimedOut) as timeout:
        runner.run(call)
    return selector.now, timeout.value


def attempt_times(seed):
    network = Nowhere()
    client = Client("http://a.invalid", token="t", transport=network, rng=Random(seed))
    ended_at, error = time_out(client.connect())
    assert (ended_at, "a.invalid: unreachable" in error.message) == (30, True)
    return [at for at, _ in network.attempts]


def test_retries_begin_fast_and_are_never_more_than_two_seconds_apart():
    gaps = [later - earlier for earlier, later in pairwise(attempt_times(seed=1))]
    assert gaps[0] <= 0.05
    assert sum(gaps[:4]) <= 0.75
    assert 1 <= min(gaps[6:]) < max(gaps) <= 2


def test_the_seed_alone_decides_the_jitter():
    assert attempt_times(seed=1) == attempt_times(seed=1) != attempt_times(seed=2)


def test_the_seed_and_the_loops_clock_alone_decide_an_id():
    async def grant_later(seed):
        await asyncio.sleep(2)
        staff = Staff("http://a.invalid", "t", transport=Nowhere(), rng=Random(seed))
        await staff.grant("h", 1, "a test")

    first, again, other = (time_out(grant_later(seed))[1].command_id for seed in (1, 1, 2))
    assert first == again != other
    assert (len(first), int(first[:11], 16)) == (24, 2000)


def test_a_server_that_hangs_gets_five_seconds_and_a_grant_ends_with_its_id():
    network = Nowhere(hanging=True)
    staff = Staff(["http://a.invalid", "http://b.invalid"], "t", transport=network)
    ended_at, error = time_out(staff.grant("h", 1, "a test", id="order-1"))
    assert (ended_at, error.command_id) == (30, "order-1")
    assert [(round(at), url[7]) for at, url in network.attempts[:3]] == [
        (0, "a"),
        (5, "b"),
        (10, "a"),
    ]
