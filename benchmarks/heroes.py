"""The hero commands that the benchmarks send: spend a point, then take it back."""

import asyncio
from random import getrandbits
from time import time_ns

from actors.directory import Directory
from actors.messages import Accepted
from actors.receipts import digest_of, send_once
from events.streams import hero_stream
from persistence.rows import Cause
from rules.hero.commands import CreateHero, GrantXp, ResetSp, SpendSp


async def create(directory: Directory, hero_ids: list[str]) -> None:
    async def one(hero_id: str) -> None:
        await _send(directory, hero_id, CreateHero(hero_id, hero_id, "warrior"))
        await _send(directory, hero_id, GrantXp(5250))

    await asyncio.gather(*map(one, hero_ids))


async def command(directory: Directory, hero_id: str, times: int) -> None:
    orders = (SpendSp(hero_id, "hp", 1), ResetSp(hero_id))
    for number in range(times):
        await _send(directory, hero_id, orders[number % 2])


async def _send(directory: Directory, hero_id: str, order: object) -> None:
    # Scattered like the random ids of real clients, which cost the index more than a counter would.
    command_id = f"{time_ns() // 1_000_000:011x}{getrandbits(52):013x}"
    cause = Cause(f"player:{hero_id}", command_id, digest_of(order))
    outcome = await send_once(directory, hero_stream(hero_id), order, cause)
    if not isinstance(outcome, Accepted):
        raise RuntimeError(f"the benchmark's command was refused: {outcome}")
