"""The hero commands that the benchmarks send: spend a point, then take it back."""

import asyncio
from collections.abc import Callable
from random import getrandbits

from actors.directory import Directory
from actors.runtime.messages import Accepted
from actors.runtime.receipts import digest_of, send_once
from events.hero import hero_stream
from persistence.streams.rows import Cause
from rules.hero.commands import CreateHero, GrantXp, ResetSp, SpendSp
from sagwan_client import new_command_id


def random_id() -> str:
    """As a client without an SDK may make them. They cost the index more."""
    return f"{getrandbits(96):024x}"


async def create(directory: Directory, hero_ids: list[str]) -> None:
    async def one(hero_id: str) -> None:
        await _send(directory, hero_id, CreateHero(hero_id, hero_id, "warrior"), new_command_id())
        await _send(directory, hero_id, GrantXp(5250), new_command_id())

    await asyncio.gather(*map(one, hero_ids))


async def command(
    directory: Directory, hero_id: str, times: int, new_id: Callable[[], str] = new_command_id
) -> None:
    orders = (SpendSp(hero_id, "hp", 1), ResetSp(hero_id))
    for number in range(times):
        await _send(directory, hero_id, orders[number % 2], new_id())


async def _send(directory: Directory, hero_id: str, order: object, command_id: str) -> None:
    cause = Cause(f"player:{hero_id}", command_id, digest_of(order))
    outcome = await send_once(directory, hero_stream(hero_id), order, cause)
    if not isinstance(outcome, Accepted):
        raise RuntimeError(f"the benchmark's command was refused: {outcome}")
