"""Command ids. They begin with the time, because ids that rise are cheaper to store."""

import asyncio
import random
import time

# Ids are scoped to the player and are no secret, so they need only differ.
_RANDOM_BITS = 52


def new_command_id() -> str:
    """24 hex digits: 11 for the ms since 1970, then 13 random ones."""
    return _id_of(time.time_ns() // 1_000_000, random.getrandbits(_RANDOM_BITS))


def seeded_command_id(rng: random.Random) -> str:
    """By the loop's clock: the wall clock would keep a simulation from repeating."""
    return _id_of(int(asyncio.get_running_loop().time() * 1000), rng.getrandbits(_RANDOM_BITS))


def _id_of(ms: int, bits: int) -> str:
    return f"{ms:011x}{bits:013x}"
